// SPDX-License-Identifier: MIT
/* Who gets how much of the time. */

#include "fixture.h"

DEVICE_VARIANT(device, 256);

TEST_F(device, a_lone_job_has_it_all_and_is_never_stopped)
{
	struct queue *queue = busy_queue(plain_client(), 0, HUGE_JOB);

	plain_queue(plain_client());
	sim_measure(QUANTUM_NS, 30 * MS);
	EXPECT_LE(995, per_mille(queue->ran_ns, 30 * MS));
	EXPECT_EQ(0, queue->nr_yields);
}

TEST_F(device, a_lone_endless_job_is_never_stopped)
{
	struct queue *queue = busy_queue(plain_client(), 0, BOUNDLESS_JOB);

	machine_run(2 * GRACE_NS);
	EXPECT_EQ(variant->nr_cus, queue->nr_slices);
	EXPECT_EQ(0, queue->nr_yields);
}

TEST_F(device, slices_follow_the_cost_of_a_unit)
{
	struct job_model job = { .units = MANY_UNITS, .unit_ns = 50 * US };
	struct queue *queue = busy_queue(plain_client(), 0, job);
	u64 nr_slices;

	machine_run(QUANTUM_NS);
	nr_slices = queue->nr_slices;
	sim_measure(0, 20 * MS);
	nr_slices = queue->nr_slices - nr_slices;
	EXPECT_BETWEEN(QUANTUM_NS / 4, queue->ran_ns / (nr_slices ?: 1), QUANTUM_NS);
}

TEST_F(device, clients_are_equal_on_each_cu_whatever_their_queues)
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

TEST_F(device, a_thousand_queues_take_turns)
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

TEST_F(device, a_newcomer_has_bounded_credit)
{
	struct client *newcomer = plain_client();
	struct queue *old = busy_queue(plain_client(), 0, HUGE_JOB);

	machine_run(3 * CREDIT_NS);
	busy_queue(newcomer, 0, HUGE_JOB);
	sim_measure(SETTLE_NS, 20 * MS);
	EXPECT_GE(CREDIT_NS + 2 * (QUANTUM_NS + SWITCH_NS), queue_longest_wait(old));
	EXPECT_BETWEEN(430, per_mille(old->ran_ns, 20 * MS), 550);
}

/* What its priority gets on other CUs is of no use to a unit that is parked on this one. */
TEST_F(device, a_parked_unit_gets_its_share_of_its_cu)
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

TEST_F(device, a_guest_gains_its_client_nothing)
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

TEST_F(device, a_throttled_queue_leaves_its_part)
{
	throttle_leaves_its_part(_metadata, HUGE_JOB);
}

TEST_F(device, a_throttled_endless_job_leaves_its_part)
{
	throttle_leaves_its_part(_metadata, ENDLESS_JOB);
}

TEST_F(device, another_queue_uses_what_a_throttle_leaves)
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
