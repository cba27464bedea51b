// SPDX-License-Identifier: MIT
/* Shares that take long to show: the weights, and the ways in which one might starve. */

#include "fixture.h"

/* Two rounds of low, normal and high, at one quantum for each unit of weight. */
#define ROUNDS_NS (2 * 73 * QUANTUM_NS)

TEST_F(device, long_units_gain_a_client_nothing)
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

TEST_F(device, clients_share_by_weight)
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

TEST_F(device, queues_share_by_weight)
{
	queues_share_by_weight(_metadata, HUGE_JOB);
}

TEST_F(device, queues_of_endless_units_share_by_weight)
{
	queues_share_by_weight(_metadata, ENDLESS_JOB);
}

TEST_F(device, a_long_lone_unit_is_not_held_against_its_client)
{
	struct client *client = client_create((struct client_model){ .poll_ns = QUANTUM_NS / 2 });
	struct queue *old = busy_queue(client, 0, ENDLESS_JOB);

	machine_run(5 * CREDIT_NS);
	busy_queue(plain_client(), 0, HUGE_JOB);
	machine_run(2 * CREDIT_NS);
	EXPECT_GE(CREDIT_NS + 3 * QUANTUM_NS, queue_longest_wait(old));
}

TEST_F(device, a_long_lone_unit_is_not_held_against_its_priority)
{
	struct client *client = plain_client();
	struct queue *old = busy_queue(client, HALTER_PRIORITY_HIGH, ENDLESS_JOB);

	machine_run(10 * CREDIT_NS);
	busy_queue(client, HALTER_PRIORITY_NORMAL, HUGE_JOB);
	machine_run(2 * CREDIT_NS);
	EXPECT_GE(CREDIT_NS + 3 * QUANTUM_NS, queue_longest_wait(old));
}

TEST_F(device, a_succession_of_newcomers_starves_nobody)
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

TEST_F(device, a_client_that_is_slow_to_wake_pays_for_it)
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

TEST_HARNESS_MAIN
