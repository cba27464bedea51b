// SPDX-License-Identifier: MIT
/* Who gets how much of the time. */

#include "scenario.h"

#define SETTLE_NS (2 * CREDIT_NS)

/* Two rounds of low, normal and high, at one quantum for each unit of weight. */
#define ROUNDS_NS (2 * 73 * QUANTUM_NS)

DEVICE_FIXTURE(share);
DEVICE_VARIANT(share, 256);

/* For what takes long to show. */
DEVICE_FIXTURE(long_run);

TEST_F(share, a_lone_job_has_it_all_and_is_never_stopped)
{
	struct queue *queue = busy_queue(plain_client(), 0, HUGE_JOB);

	plain_queue(plain_client());
	sim_measure(QUANTUM_NS, 30 * MS);
	EXPECT_LE(995, per_mille(queue->ran_ns, 30 * MS));
	EXPECT_EQ(0, queue->nr_yields);
}

TEST_F(share, a_lone_endless_job_is_never_stopped)
{
	struct queue *queue = busy_queue(plain_client(), 0, BOUNDLESS_JOB);

	machine_run(2 * GRACE_NS);
	EXPECT_EQ(variant->nr_cus, queue->nr_slices);
	EXPECT_EQ(0, queue->nr_yields);
}

TEST_F(share, slices_follow_the_cost_of_a_unit)
{
	struct job_model job = { .units = MANY_UNITS, .unit_ns = 50 * US };
	struct queue *queue = busy_queue(plain_client(), 0, job);
	u64 nr_slices;

	machine_run(QUANTUM_NS);
	nr_slices = queue->nr_slices;
	sim_measure(0, 20 * MS);
	EXPECT_BETWEEN(QUANTUM_NS / 4, queue->ran_ns / (queue->nr_slices - nr_slices), QUANTUM_NS);
}

TEST_F(share, clients_are_equal_on_each_cu_whatever_their_queues)
{
	struct client *clients[] = { plain_client(), plain_client(), plain_client() };
	const u64 ns = 90 * MS;

	busy_queue(clients[0], 0, HUGE_JOB);
	for (int i = 0; i < 8; i++)
		busy_queue(clients[1], HALTER_PRIORITY_HIGH, HUGE_JOB);
	busy_queue(clients[2], HALTER_PRIORITY_LOW, HUGE_JOB);

	sim_measure(SETTLE_NS, ns);
	for (size_t i = 0; i < ARRAY_SIZE(clients); i++) {
		for (u32 cu = 0; cu < variant->nr_cus; cu++)
			EXPECT_BETWEEN(ns * 29 / 100, clients[i]->seats[cu].ran_ns, ns * 36 / 100);
	}
}

TEST_F(long_run, long_units_gain_a_client_nothing)
{
	struct client *parks = plain_client(), *plain = plain_client();
	struct client *overruns = client_create((struct client_model){ .never_parks = true });
	const u64 ns = 120 * MS;

	busy_queue(parks, 0, ENDLESS_JOB);
	busy_queue(plain, 0, HUGE_JOB);
	busy_queue(overruns, 0, (struct job_model){ .units = MANY_UNITS, .unit_ns = 5 * MS });

	sim_measure(SETTLE_NS, ns);
	EXPECT_BETWEEN(290, per_mille(parks->ran_ns, ns), 370);
	EXPECT_BETWEEN(290, per_mille(plain->ran_ns, ns), 370);
	EXPECT_BETWEEN(290, per_mille(overruns->ran_ns, ns), 370);
}

/* @ran_ns are the times of low, normal and high in ROUNDS_NS. One turn either way is fair. */
static void expect_weights(struct __test_metadata *_metadata, const u64 ran_ns[3])
{
	for (int priority = HALTER_PRIORITY_LOW; priority <= HALTER_PRIORITY_HIGH; priority++) {
		u64 fair_ns = ROUNDS_NS / 73 * WEIGHT(priority);
		u64 margin_ns = QUANTUM_NS + SWITCH_NS + fair_ns / 20;

		EXPECT_BETWEEN(fair_ns - margin_ns, ran_ns[priority + 1] / sim.options.nr_cus,
			       fair_ns + margin_ns);
	}
}

TEST_F(long_run, clients_share_by_weight)
{
	struct client *clients[3];

	for (int i = 0; i < 3; i++) {
		clients[i] = client_create((struct client_model){ .priority = i - 1 });
		busy_queue(clients[i], 0, HUGE_JOB);
	}
	sim_measure(ROUNDS_NS, ROUNDS_NS);
	expect_weights(_metadata,
		       (u64[]){ clients[0]->ran_ns, clients[1]->ran_ns, clients[2]->ran_ns });
	EXPECT_GE(ROUNDS_NS, queue_longest_wait(clients[0]->queues[0]));
}

static void queues_share_by_weight(struct __test_metadata *_metadata, struct job_model job)
{
	struct client *client = plain_client();
	struct queue *low = busy_queue(client, HALTER_PRIORITY_LOW, job);
	struct queue *normal = busy_queue(client, HALTER_PRIORITY_NORMAL, job);
	struct queue *another = busy_queue(client, HALTER_PRIORITY_NORMAL, job);
	struct queue *high = busy_queue(client, HALTER_PRIORITY_HIGH, job);

	sim_measure(ROUNDS_NS, ROUNDS_NS);
	expect_weights(_metadata,
		       (u64[]){ low->ran_ns, normal->ran_ns + another->ran_ns, high->ran_ns });
	EXPECT_BETWEEN(another->ran_ns * 3 / 4, normal->ran_ns, another->ran_ns * 4 / 3);
	EXPECT_GE(ROUNDS_NS, queue_longest_wait(low));
}

TEST_F(long_run, queues_share_by_weight)
{
	queues_share_by_weight(_metadata, HUGE_JOB);
}

TEST_F(long_run, queues_of_endless_units_share_by_weight)
{
	queues_share_by_weight(_metadata, ENDLESS_JOB);
}

TEST_F(share, a_thousand_queues_take_turns)
{
	struct client *client = plain_client();
	u64 round_ns = (1000 / variant->nr_cus + 1) * (QUANTUM_NS + SWITCH_NS);
	u64 fair_ns = 4 * round_ns * variant->nr_cus / 1000;

	for (int i = 0; i < 1000; i++)
		busy_queue(client, 0, HUGE_JOB);
	sim_measure(round_ns, 4 * round_ns);

	for (int i = 0; i < 1000; i++) {
		ASSERT_GE(round_ns + QUANTUM_NS, queue_longest_wait(client->queues[i]));
		ASSERT_LE(fair_ns / 2, client->queues[i]->ran_ns);
		ASSERT_GE(fair_ns * 2, client->queues[i]->ran_ns);
	}
}

TEST_F(share, a_newcomer_has_bounded_credit)
{
	struct client *newcomer = plain_client();
	struct queue *old = busy_queue(plain_client(), 0, HUGE_JOB);

	machine_run(3 * CREDIT_NS);
	busy_queue(newcomer, 0, HUGE_JOB);
	sim_measure(SETTLE_NS, 20 * MS);
	EXPECT_GE(CREDIT_NS + 2 * (QUANTUM_NS + SWITCH_NS), queue_longest_wait(old));
	EXPECT_BETWEEN(430, per_mille(old->ran_ns, 20 * MS), 550);
}

/* Time that nobody else wanted is no debt. */
TEST_F(share, a_long_lone_unit_is_not_held_against_its_client)
{
	struct client *client = client_create((struct client_model){ .poll_ns = QUANTUM_NS / 2 });
	struct queue *old = busy_queue(client, 0, ENDLESS_JOB);

	machine_run(5 * CREDIT_NS);
	busy_queue(plain_client(), 0, HUGE_JOB);
	machine_run(2 * CREDIT_NS);
	EXPECT_GE(CREDIT_NS + 3 * QUANTUM_NS, queue_longest_wait(old));
}

TEST_F(long_run, a_long_lone_unit_is_not_held_against_its_priority)
{
	struct client *client = plain_client();
	struct queue *old = busy_queue(client, HALTER_PRIORITY_HIGH, ENDLESS_JOB);

	machine_run(10 * CREDIT_NS);
	busy_queue(client, HALTER_PRIORITY_NORMAL, HUGE_JOB);
	machine_run(2 * CREDIT_NS);
	EXPECT_GE(CREDIT_NS + 3 * QUANTUM_NS, queue_longest_wait(old));
}

/* What its priority gets on other CUs is of no use to a unit that is parked on this one. */
TEST_F(share, a_parked_unit_gets_its_share_of_its_cu)
{
	struct job_model one_unit = { .units = 1, .unit_ns = ENDLESS_NS };
	struct client *client = client_create((struct client_model){ .nr_cus = 1 });
	struct queue *low = busy_queue(client, HALTER_PRIORITY_LOW, one_unit);

	busy_queue(client, HALTER_PRIORITY_NORMAL, one_unit);
	machine_run(2 * QUANTUM_NS);
	for (u32 cu = 1; cu < variant->nr_cus; cu++)
		client_add_resident(client, cu);
	busy_queue(client, HALTER_PRIORITY_LOW, HUGE_JOB);
	machine_run(4 * CREDIT_NS);
	EXPECT_GE(2 * CREDIT_NS, queue_longest_wait(low));
}

TEST_F(long_run, a_succession_of_newcomers_starves_nobody)
{
	struct queue *old = busy_queue(plain_client(), 0, HUGE_JOB);
	const u64 life_ns = CREDIT_NS / 2, nr_lives = 16;

	sim_measure(SETTLE_NS, 0);
	for (u64 i = 0; i < nr_lives; i++) {
		struct client *newcomer = plain_client();

		busy_queue(newcomer, 0, HUGE_JOB);
		machine_run(life_ns);
		client_kill(newcomer);
	}
	EXPECT_GE(3 * CREDIT_NS, queue_longest_wait(old));
	EXPECT_LE(200, per_mille(old->ran_ns, nr_lives * life_ns));
}

TEST_F(long_run, a_client_that_is_slow_to_wake_pays_for_it)
{
	struct client *slow = client_create((struct client_model){ .wake_ns = GRACE_NS / 4 });
	struct client *other = plain_client();
	const u64 ns = 100 * MS;

	busy_queue(slow, 0, HUGE_JOB);
	busy_queue(other, 0, HUGE_JOB);
	sim_measure(SETTLE_NS, ns);
	EXPECT_LE(430, per_mille(other->ran_ns, ns));
	EXPECT_LE(30, per_mille(slow->ran_ns, ns));
}

TEST_F(share, a_guest_gains_its_client_nothing)
{
	struct client *client = plain_client(), *other = plain_client();
	struct stream_model stream = { .job = HUGE_JOB, .nr_jobs = 1, .guest = true };

	stream_start(plain_queue(client), stream);
	machine_run(US);
	busy_queue(other, 0, HUGE_JOB);
	sim_measure(SETTLE_NS, 40 * MS);
	EXPECT_LT(0, client->queues[0]->nr_guest_slices);
	EXPECT_BETWEEN(450, per_mille(other->ran_ns, 40 * MS), 550);
}

static void throttle_leaves_its_part(struct __test_metadata *_metadata, struct job_model job)
{
	static const u32 throttles[] = { 25, 50, HALTER_MAX_THROTTLE };
	const u64 ns = 5 * THROTTLE_PERIOD_NS;
	struct client *client = plain_client();

	for (size_t i = 0; i < ARRAY_SIZE(throttles); i++) {
		struct queue *queue = queue_create(client, 0, throttles[i]);
		u64 allowed = 10 * (100 - throttles[i]);

		job_submit(queue, job);
		sim_measure(THROTTLE_PERIOD_NS, ns);
		EXPECT_BETWEEN(allowed - 30, per_mille(queue->ran_ns, ns), allowed + 30);
		queue_abort(queue);
	}
}

TEST_F(share, a_throttled_queue_leaves_its_part)
{
	throttle_leaves_its_part(_metadata, HUGE_JOB);
}

TEST_F(long_run, a_throttled_endless_job_leaves_its_part)
{
	throttle_leaves_its_part(_metadata, ENDLESS_JOB);
}

TEST_F(share, another_queue_uses_what_a_throttle_leaves)
{
	const u64 ns = 5 * THROTTLE_PERIOD_NS;
	struct client *client = plain_client();
	struct queue *throttled = queue_create(client, HALTER_PRIORITY_HIGH, 75);

	job_submit(throttled, HUGE_JOB);
	busy_queue(client, 0, HUGE_JOB);
	sim_measure(THROTTLE_PERIOD_NS, ns);
	EXPECT_BETWEEN(180, per_mille(throttled->ran_ns, ns), 280);
	EXPECT_LE(980, per_mille(client->ran_ns, ns));
}

TEST_HARNESS_MAIN
