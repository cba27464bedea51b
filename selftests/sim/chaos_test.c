// SPDX-License-Identifier: MIT
/*
 * Clients of every kind do everything at random, with races in the scheduler. All invariants are
 * checked meanwhile, and every job must end. SIM_SEEDS seeds are tried, from SIM_SEED on.
 */

#include "scenario.h"

#define NR_CLIENTS 5
#define NR_STEPS 120
/* Wide windows for races on a small device, without the lock saturating a large one. */
#define RACES_NS (25 * US)
#define FINISH_NS (20000 * MS)

static struct client *clients[NR_CLIENTS];

static bool one_in(u64 n)
{
	return machine_random(1, n) == 1;
}

/* Each power of two up to 2^@bits is as likely as any other. */
static u64 any_size(u64 bits)
{
	return machine_random(1, 1ULL << machine_random(0, bits));
}

static s32 any_priority(void)
{
	return one_in(2) ? HALTER_PRIORITY_NORMAL : (s32)machine_random(0, 2) - 1;
}

static struct client *any_client(void)
{
	struct client_model model = {
		.priority = any_priority(),
		.wake_ns = one_in(12) ? 2 * GRACE_NS : (2 + any_size(8)) * US,
		.poll_ns = machine_random(50, 300) * US,
		.patience_ns = one_in(5) ? (1 + any_size(4)) * MS : 0,
		.never_parks = one_in(6),
		.deaf = one_in(8),
	};
	struct client *client;

	if (one_in(3)) {
		model.first_cu = machine_random(0, sim.options.nr_cus - 1);
		model.nr_cus = machine_random(1, sim.options.nr_cus - model.first_cu);
	}
	client = client_create(model);
	for (u64 i = any_size(5); i; i--)
		queue_create(client, any_priority(), one_in(8) ? machine_random(1, 90) : 0);
	return client;
}

/* Cooperative units need a client that parks them, and that keeps its residents. */
static bool cooperates(const struct client *client)
{
	return client->id % 2 && !client->model.deaf && !client->model.never_parks;
}

static struct job_model any_job(const struct client *client)
{
	struct job_model job = { .units = any_size(4) * machine_random(1, client->model.nr_cus) };

	job.unit_ns = one_in(6) ? (1 + any_size(12)) * US * 8 / any_size(3) : any_size(8) * US;
	job.units = job.unit_ns > MS ? machine_random(1, client->model.nr_cus) : job.units;
	job.limit_ns = one_in(5) ? any_size(14) * US : 0;
	job.flags = one_in(4) ? HALTER_JOB_UNORDERED : 0;
	job.faulty = one_in(30);

	if (cooperates(client) && one_in(5)) {
		job.flags |= HALTER_JOB_COOPERATIVE;
		job.units = machine_random(1, client->model.nr_cus);
	} else {
		job.flags |= one_in(8) ? HALTER_JOB_INDIRECT : 0;
		job.grain = one_in(3) ? any_size(4) : 1;
	}
	return job;
}

static void submit_something(struct queue *queue)
{
	struct stream_model stream = { .job = any_job(queue->client) };

	if (one_in(3)) {
		stream.nr_jobs = stream.job.unit_ns > MS ? 1 : any_size(3);
		stream.pause_ns = any_size(11) * US;
		stream.guest = one_in(2);
		stream_start(queue, stream);
	} else {
		job_submit(queue, stream.job);
	}
}

static void take_a_step(struct client **place)
{
	struct client *client = *place;
	struct queue *queue = client->queues[machine_random(0, client->nr_queues - 1)];
	u32 cu = client->model.first_cu + machine_random(0, client->model.nr_cus - 1);

	if (one_in(60)) {
		client_kill(client);
		*place = any_client();
	} else if (client->process.stopped) {
		if (one_in(6))
			client_continue(client);
	} else if (one_in(30)) {
		client_stop(client);
	} else if (one_in(30)) {
		queue_abort(queue);
	} else if (one_in(30)) {
		client_set_priority(client, any_priority());
	} else if (one_in(10) && !cooperates(client)) {
		client_replace_resident(client, cu);
	} else if (one_in(6) && !list_empty(&queue->jobs)) {
		job_cancel(list_first_entry(&queue->jobs, struct job, node));
	} else {
		submit_something(queue);
	}
}

/* Returns the hash of what happened. */
static u64 chaos(u64 seed, u32 nr_cus)
{
	sim_start((struct sim_options){
		.seed = seed, .nr_cus = nr_cus, .race_ns = RACES_NS / nr_cus });
	for (int i = 0; i < NR_CLIENTS; i++)
		clients[i] = any_client();

	for (int i = 0; i < NR_STEPS; i++) {
		take_a_step(&clients[machine_random(0, NR_CLIENTS - 1)]);
		machine_run(any_size(12) * US);
	}

	for (int i = 0; i < NR_CLIENTS; i++)
		client_continue(clients[i]);
	sim_finish(FINISH_NS);
	sim_end();
	return sim.history;
}

FIXTURE(chaos){};

FIXTURE_VARIANT(chaos)
{
	u32 nr_cus;
};

DEVICE_VARIANT(chaos, 2);
DEVICE_VARIANT(chaos, 5);
DEVICE_VARIANT(chaos, 32);
DEVICE_VARIANT(chaos, 256);

FIXTURE_SETUP(chaos)
{
}

FIXTURE_TEARDOWN(chaos)
{
}

TEST_F_TIMEOUT(chaos, keeps_the_invariants, 3600)
{
	u64 first = setting("SIM_SEED", 1), count = setting("SIM_SEEDS", 1 + 64 / variant->nr_cus);

	for (u64 seed = first; seed < first + count; seed++) {
		chaos(seed, variant->nr_cus);
		EXPECT_LT(0, sim.nr_slices);
	}
}

/* A client with brief jobs keeps its turn, and that may end just as another executor looks. */
TEST(no_wake_is_lost_at_the_end_of_a_turn)
{
	struct client_model urgent = { .priority = HALTER_PRIORITY_HIGH, .wake_ns = 200 * US };
	struct client_model patient = { .wake_ns = 80 * US };
	struct job_model brief = { .units = 1, .unit_ns = QUANTUM_NS / 4 };
	struct queue *queue;

	sim_start((struct sim_options){
		.seed = setting("SIM_SEED", 1), .nr_cus = 1, .race_ns = 10 * US });
	stream_start(plain_queue(client_create(urgent)),
		     (struct stream_model){ brief, U64_MAX, 20 * US, false });
	queue = plain_queue(client_create(patient));
	stream_start(queue, (struct stream_model){ TINY_JOB, U64_MAX, 4 * MS, false });
	machine_run(5000 * MS);
	EXPECT_GE(GRACE_NS, queue_longest_wait(queue));
	sim_end();
}

TEST(the_seed_decides_everything)
{
	u64 history = chaos(1, 4);

	EXPECT_NE(history, chaos(2, 4));
	EXPECT_EQ(history, chaos(1, 4));
}

TEST_HARNESS_MAIN
