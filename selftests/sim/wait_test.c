// SPDX-License-Identifier: MIT
/* How long work waits: behind hogs, behind clients that do not answer, and for its own like. */

#include "fixture.h"

#define NR_PROBES 12

DEVICE_VARIANT(device, 256);

/* The longest wait of tiny jobs that come one at a time. */
static u64 probe(struct client *client, s32 priority, bool guest)
{
	struct queue *queue = queue_create(client, priority, 0);

	machine_run(3 * QUANTUM_NS);
	stream_start(queue, (struct stream_model){ TINY_JOB, NR_PROBES, 2 * QUANTUM_NS, guest });
	for (int i = 0; i < 1000 && sim.nr_streams; i++)
		machine_run(QUANTUM_NS);
	require(queue->nr_completed == NR_PROBES, "only %llu probes ran", queue->nr_completed);
	return queue_longest_wait(queue);
}

static void probe_behind(struct __test_metadata *_metadata, struct job_model job)
{
	struct client *client = plain_client();

	busy_queue(client, 0, job);
	EXPECT_GE(QUANTUM_NS + SWITCH_NS, probe(client, HALTER_PRIORITY_NORMAL, false));
	EXPECT_GE(QUANTUM_NS + SWITCH_NS, probe(client, HALTER_PRIORITY_NORMAL, true));
	EXPECT_GE(QUANTUM_NS + SWITCH_NS, probe(plain_client(), HALTER_PRIORITY_NORMAL, false));
	EXPECT_GE(SWITCH_NS, probe(client, HALTER_PRIORITY_HIGH, false));

	client = client_create((struct client_model){ .priority = HALTER_PRIORITY_HIGH });
	EXPECT_GE(SWITCH_NS, probe(client, HALTER_PRIORITY_NORMAL, false));
}

TEST_F(device, behind_a_huge_job)
{
	probe_behind(_metadata, HUGE_JOB);
}

TEST_F(device, behind_an_endless_unit_on_each_cu)
{
	probe_behind(_metadata, ENDLESS_JOB);
}

TEST_F(device, behind_endless_units_without_number)
{
	probe_behind(_metadata, BOUNDLESS_JOB);
}

TEST_F(device, behind_units_that_turn_slow)
{
	struct job_model job = HUGE_JOB;

	job.unit_ns = 10 * US;
	job.slow_from = 600 * variant->nr_cus;
	job.slow_ns = 7 * MS;
	probe_behind(_metadata, job);
}

TEST_F(device, on_the_one_cu_that_a_client_has)
{
	struct client_model model = { .first_cu = variant->nr_cus - 1 };

	busy_queue(plain_client(), 0, ENDLESS_JOB);
	EXPECT_GE(QUANTUM_NS + SWITCH_NS, probe(client_create(model), 0, false));
}

TEST_F(device, not_at_all_for_a_guest_on_an_idle_device)
{
	struct client *client = plain_client();

	EXPECT_EQ(0, probe(client, 0, true));
	EXPECT_EQ(NR_PROBES, client->queues[0]->nr_guest_slices);
}

TEST_F(device, not_for_a_cu_that_another_took_on_the_way)
{
	struct client *client = client_create((struct client_model){ .nr_cus = 2 });

	/* Whichever CU the client is woken for, one of these rivals gets there first. */
	for (u32 cu = 0; cu < 2; cu++) {
		struct client *rival =
			client_create((struct client_model){ .priority = HALTER_PRIORITY_HIGH,
							     .first_cu = cu,
							     .nr_cus = 1,
							     .wake_ns = US });
		struct queue *queue;

		machine_run(QUANTUM_NS);
		queue = busy_queue(client, 0, TINY_JOB);
		busy_queue(rival, 0, ENDLESS_JOB);
		machine_run(SWITCH_NS);
		EXPECT_EQ(1, queue->nr_completed);
		client_kill(rival);
	}
}

TEST_F(device, behind_an_endless_unit_when_the_executor_that_was_woken_leaves)
{
	struct job_model one_unit = { .units = 1, .unit_ns = ENDLESS_NS };
	struct client *client = client_create((struct client_model){ .nr_cus = 2 });
	struct queue *queue;

	busy_queue(client, 0, one_unit);
	machine_run(2 * QUANTUM_NS);
	queue = busy_queue(client, 0, TINY_JOB);
	client_replace_resident(client, sim.cus[0].holder ? 1 : 0);
	machine_run(SWITCH_NS);
	EXPECT_EQ(1, queue->nr_completed);
}

/* Another client has the whole device, once the grace is over. */
static void expect_takeover(struct __test_metadata *_metadata, u64 within_ns)
{
	struct queue *queue = busy_queue(plain_client(), 0, HUGE_JOB);

	sim_measure(within_ns + CREDIT_NS + 2 * QUANTUM_NS, 10 * MS);
	EXPECT_GE(within_ns, queue_longest_wait(queue));
	EXPECT_LE(980, per_mille(queue->ran_ns, 10 * MS));
	queue_abort(queue);
}

TEST_F(device, behind_a_deaf_client)
{
	struct client *deaf = client_create((struct client_model){ .deaf = true });

	busy_queue(deaf, 0, ENDLESS_JOB);
	machine_run(QUANTUM_NS);
	expect_takeover(_metadata, QUANTUM_NS + GRACE_NS + SWITCH_NS);
	EXPECT_EQ(variant->nr_cus, sim.nr_revoked);
}

TEST_F(device, behind_a_client_stopped_in_its_slices)
{
	struct client *client = plain_client();
	struct job_model model = { .units = 40 * variant->nr_cus, .unit_ns = UNIT_NS };
	struct job *job = job_submit(plain_queue(client), model);

	machine_run(QUANTUM_NS);
	client_stop(client);
	expect_takeover(_metadata, QUANTUM_NS + GRACE_NS + SWITCH_NS);
	client_continue(client);
	sim_finish(5 * QUANTUM_NS);
	EXPECT_EQ(HALTER_ERROR_NONE, job->error);
}

TEST_F(device, behind_a_client_stopped_in_its_sleep)
{
	struct client *client =
		client_create((struct client_model){ .priority = HALTER_PRIORITY_HIGH });
	struct job_model model = { .units = 40 * variant->nr_cus, .unit_ns = UNIT_NS };
	struct job *job;

	machine_run(QUANTUM_NS);
	client_stop(client);
	job = job_submit(plain_queue(client), model);
	expect_takeover(_metadata, GRACE_NS + SWITCH_NS);
	client_continue(client);
	sim_finish(6 * QUANTUM_NS);
	EXPECT_EQ(HALTER_ERROR_NONE, job->error);
}

TEST_F(device, behind_a_stopped_client_while_an_urgent_one_comes_and_goes)
{
	struct stream_model urgent = { .job = TINY_JOB,
				       .nr_jobs = 100,
				       .pause_ns = 3 * QUANTUM_NS };
	struct client_model impatient = { .priority = HALTER_PRIORITY_HIGH, .patience_ns = MS };
	struct client *stopped = plain_client();
	struct queue *queue = plain_queue(plain_client());

	urgent.job.units = variant->nr_cus;
	job_submit(queue, HUGE_JOB);
	busy_queue(stopped, 0, HUGE_JOB);
	machine_run(2 * CREDIT_NS);
	client_stop(stopped);
	stream_start(plain_queue(client_create(impatient)), urgent);
	sim_measure(GRACE_NS + 4 * QUANTUM_NS, 10 * MS);
	EXPECT_LE(900, per_mille(queue->ran_ns, 10 * MS));
}

TEST_F(device, behind_a_client_that_is_killed)
{
	struct client *client = client_create((struct client_model){ .deaf = true });
	struct queue *queue = plain_queue(plain_client());

	busy_queue(client, 0, ENDLESS_JOB);
	machine_run(QUANTUM_NS);
	job_submit(queue, HUGE_JOB);
	machine_run(3 * QUANTUM_NS);
	client_kill(client);
	machine_run(SWITCH_NS);
	EXPECT_EQ(variant->nr_cus, queue->nr_held);
}

TEST_F(device, behind_a_client_too_slow_to_wake)
{
	struct client *slow = client_create((struct client_model){ .wake_ns = 3 * GRACE_NS });
	struct queue *other;

	machine_run(QUANTUM_NS);
	busy_queue(slow, 0, HUGE_JOB);
	other = busy_queue(plain_client(), 0, HUGE_JOB);
	machine_run(5 * GRACE_NS);
	EXPECT_GE(GRACE_NS + SWITCH_NS, queue_longest_wait(other));

	queue_abort(other);
	machine_run(3 * GRACE_NS + SWITCH_NS);
	EXPECT_EQ(variant->nr_cus, slow->queues[0]->nr_held);
}

TEST_F(device, behind_two_clients_too_slow_to_wake)
{
	struct queue *other = busy_queue(plain_client(), 0, HUGE_JOB);

	for (int i = 0; i < 2; i++)
		busy_queue(client_create((struct client_model){ .wake_ns = 2 * GRACE_NS }), 0,
			   HUGE_JOB);
	sim_measure(2 * CREDIT_NS + 2 * GRACE_NS, 6 * GRACE_NS);
	EXPECT_LE(250, per_mille(other->ran_ns, 6 * GRACE_NS));
}

TEST_F(device, two_clients_too_slow_to_wake_do_not_shut_each_other_out)
{
	struct job_model job = { .units = 20 * variant->nr_cus, .unit_ns = UNIT_NS };
	struct client_model slow = { .wake_ns = 2 * GRACE_NS };
	struct client *clients[] = { client_create(slow), client_create(slow) };

	machine_run(QUANTUM_NS);
	for (size_t i = 0; i < ARRAY_SIZE(clients); i++)
		busy_queue(clients[i], 0, job);
	machine_run(8 * GRACE_NS);
	EXPECT_LT(0, clients[0]->ran_ns);
	EXPECT_LT(0, clients[1]->ran_ns);
}

TEST_F(device, cooperative_jobs_from_all_sides_finish)
{
	struct stream_model stream = {
		.job = { .unit_ns = 300 * US, .flags = HALTER_JOB_COOPERATIVE },
		.nr_jobs = 3,
		.pause_ns = QUANTUM_NS,
	};

	for (int i = 0; i < 3; i++) {
		struct client *client = plain_client();

		for (int j = 0; j < 3; j++) {
			stream.job.units = j ? variant->nr_cus : variant->nr_cus / 2 + 1;
			stream.guest = j == 2;
			stream_start(plain_queue(client), stream);
		}
	}
	sim_finish(200 * MS);
	EXPECT_EQ(0, sim.nr_revoked);
}

TEST_F(device, more_cooperative_jobs_than_slots_finish)
{
	struct job_model job = { variant->nr_cus, 2 * MS, .flags = HALTER_JOB_COOPERATIVE };
	struct client *client = plain_client();

	for (int i = 0; i < HALTER_PRIORITY_SLOTS + 4; i++)
		busy_queue(client, i % 3 - 1, job);
	sim_finish(400 * MS);
	for (u32 i = 0; i < client->nr_queues; i++)
		EXPECT_EQ(1, client->queues[i]->nr_completed);
}

TEST_F(device, more_parked_units_than_slots_finish)
{
	struct job_model job = { .units = variant->nr_cus, .unit_ns = 3 * QUANTUM_NS / 2 };
	struct client *client = plain_client();

	for (int i = 0; i < HALTER_PRIORITY_SLOTS + 4; i++)
		busy_queue(client, 0, job);
	sim_finish(2 * client->nr_queues * job.unit_ns);
	EXPECT_LT(0, client->queues[0]->nr_parks);
}

TEST_HARNESS_MAIN
