// SPDX-License-Identifier: MIT
/* How jobs are stopped. That no limit fires early, or late in leased time, is checked throughout. */

#include <malloc.h>

#include "fixture.h"
#include "meter.h"

#define LIMIT_NS (10 * MS)

DEVICE_VARIANT(device, 256);

static struct job *submit_limited(struct queue *queue, struct job_model model)
{
	model.limit_ns = LIMIT_NS;
	return job_submit(queue, model);
}

TEST_F(device, stops_a_lone_job)
{
	struct queue *queue = plain_queue(plain_client());
	struct job *endless = submit_limited(queue, ENDLESS_JOB);
	struct job *huge = submit_limited(queue, HUGE_JOB);

	sim_finish(3 * LIMIT_NS);
	EXPECT_EQ(HALTER_ERROR_TIMEOUT, endless->error);
	EXPECT_EQ(HALTER_ERROR_TIMEOUT, huge->error);
	EXPECT_BETWEEN(LIMIT_NS, endless->end_ns - endless->submit_ns, LIMIT_NS + 2 * SWITCH_NS);
	EXPECT_BETWEEN(LIMIT_NS - SWITCH_NS, huge->end_ns - endless->end_ns,
		       LIMIT_NS + 2 * SWITCH_NS);
}

TEST_F(device, stops_each_cu_once_though_all_run_out_together)
{
	struct meter_record record = {};

	submit_limited(plain_queue(plain_client()), ENDLESS_JOB);
	machine_run(QUANTUM_NS);
	meter = &record;
	sim_finish(2 * LIMIT_NS);
	meter = NULL;
	EXPECT_GE(4 * variant->nr_cus, record.nr_timer_starts);
}

TEST_F(device, does_not_count_time_parked)
{
	struct job *job = submit_limited(plain_queue(plain_client()), ENDLESS_JOB);

	busy_queue(plain_client(), 0, ENDLESS_JOB);
	busy_queue(plain_client(), 0, HUGE_JOB);
	machine_run(4 * LIMIT_NS);
	EXPECT_EQ(HALTER_ERROR_TIMEOUT, job->error);
	EXPECT_LE(5 * LIMIT_NS / 2, job->end_ns - job->submit_ns);
}

TEST_F(device, does_not_count_time_throttled)
{
	struct job *job = submit_limited(queue_create(plain_client(), 0, 75), ENDLESS_JOB);

	sim_finish(6 * LIMIT_NS);
	EXPECT_EQ(HALTER_ERROR_TIMEOUT, job->error);
	EXPECT_LE(3 * LIMIT_NS, job->end_ns - job->submit_ns);
}

TEST_F(device, does_not_count_time_after_a_revocation)
{
	struct job_model model = { variant->nr_cus, QUANTUM_NS, .limit_ns = 2 * GRACE_NS };
	struct client *client = plain_client();
	struct job *job = job_submit(plain_queue(client), model);
	struct queue *other;

	machine_run(QUANTUM_NS / 2);
	client_stop(client);
	other = busy_queue(plain_client(), 0, HUGE_JOB);
	machine_run(3 * GRACE_NS);
	queue_abort(other);
	client_continue(client);
	sim_finish(3 * QUANTUM_NS);
	EXPECT_EQ(variant->nr_cus, sim.nr_revoked);
	EXPECT_EQ(HALTER_ERROR_NONE, job->error);
}

TEST(does_not_count_the_wait_for_the_lock)
{
	struct client *client;
	struct job *job;

	sim_start(
		(struct sim_options){ .seed = setting("SIM_SEED", 1), .nr_cus = 2, .race_ns = 1 });
	client = plain_client();
	job = submit_limited(plain_queue(client), TINY_JOB);
	while (!job->nr_run)
		machine_run(1);

	/* Its executor has entered the call that reports the unit, and is short of the lock. */
	client_stop(client);
	machine_run(LIMIT_NS + 2 * GRACE_NS);
	EXPECT_EQ(0, job->queue->status->retired);
	client_continue(client);
	sim_finish(QUANTUM_NS);
	EXPECT_EQ(HALTER_ERROR_NONE, job->error);
	sim_end();
}

TEST_F(device, slices_that_are_handed_back_do_not_pile_up)
{
	struct client *client = client_create((struct client_model){ .nr_cus = 2 });
	size_t before;

	busy_queue(client, 0, (struct job_model){ .units = MANY_UNITS, .unit_ns = 10 });
	machine_run(QUANTUM_NS);
	client->model.shirks = true;
	machine_run(QUANTUM_NS);
	before = mallinfo2().uordblks;
	machine_run(10 * MS);
	EXPECT_GE(before + 4096, mallinfo2().uordblks);
}

TEST_F(device, a_failed_job_gives_up_its_slots)
{
	struct client *client = client_create((struct client_model){ .nr_cus = 1 });
	struct job *job;

	for (int i = 0; i < HALTER_PRIORITY_SLOTS; i++)
		busy_queue(client, 0, BOUNDLESS_JOB);
	machine_run(2 * HALTER_PRIORITY_SLOTS * QUANTUM_NS);
	job = job_submit(plain_queue(client), TINY_JOB);
	machine_run(2 * QUANTUM_NS);
	EXPECT_EQ(0, job->end_ns);

	queue_abort(client->queues[0]);
	machine_run(HALTER_PRIORITY_SLOTS * (QUANTUM_NS + SWITCH_NS));
	EXPECT_EQ(1, job->queue->nr_completed);
}

TEST_F(device, full_slots_hold_up_no_other_priority)
{
	struct client *client = client_create((struct client_model){ .nr_cus = 1 });
	struct job *job;

	for (int i = 0; i < HALTER_PRIORITY_SLOTS + 1; i++)
		busy_queue(client, HALTER_PRIORITY_LOW, BOUNDLESS_JOB);
	machine_run(2 * HALTER_PRIORITY_SLOTS * QUANTUM_NS);
	job = job_submit(plain_queue(client), TINY_JOB);
	machine_run(QUANTUM_NS);
	EXPECT_EQ(1, job->queue->nr_completed);
}

TEST_F(device, a_slot_that_is_given_up_on_an_idle_cu_is_used_at_once)
{
	struct client *client = client_create((struct client_model){ .nr_cus = 1 });
	struct job *job;

	for (int i = 0; i < HALTER_PRIORITY_SLOTS; i++)
		job_submit(queue_create(client, 0, HALTER_MAX_THROTTLE), BOUNDLESS_JOB);
	machine_run((HALTER_PRIORITY_SLOTS + 1) * THROTTLE_PERIOD_NS + THROTTLE_PERIOD_NS / 2);
	job = job_submit(plain_queue(client), TINY_JOB);
	machine_run(SWITCH_NS);
	EXPECT_EQ(NULL, sim.cus[0].holder);
	EXPECT_EQ(0, job->end_ns);

	queue_abort(client->queues[0]);
	machine_run(SWITCH_NS);
	EXPECT_EQ(1, job->queue->nr_completed);
}

TEST_F(device, a_cancelled_job_ends_at_once_though_it_is_parked)
{
	struct client *client = plain_client();
	struct job *job = job_submit(queue_create(client, HALTER_PRIORITY_LOW, 0), ENDLESS_JOB);

	machine_run(QUANTUM_NS);
	busy_queue(client, HALTER_PRIORITY_HIGH, ENDLESS_JOB);
	machine_run(2 * QUANTUM_NS);
	EXPECT_EQ(variant->nr_cus, job->queue->nr_parks);

	job_cancel(job);
	machine_run(DEFAULT_WAKE_NS);
	EXPECT_EQ(HALTER_ERROR_CANCELED, job->error);
}

TEST_HARNESS_MAIN
