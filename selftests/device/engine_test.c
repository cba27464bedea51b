// SPDX-License-Identifier: MIT
/* The engines of accelerators: how they are numbered and shared, and how their clocks run. */

#include "policy.h"

static int open_engine(struct rig *self, uint8_t name, uint32_t *engine)
{
	return halter_device_engine_open(self->device, (uint8_t[HALTER_UUID_SIZE]){ 'T', name },
					 engine);
}

/* Moves the rig's first queue, and its first executor, to that accelerator. */
static uint32_t move_to(struct rig *self, uint8_t name)
{
	uint32_t engine;

	MUST(open_engine(self, name, &engine));
	halter_device_unmap(&self->queues[0].mapping);
	halter_device_unmap(&self->executors[0].mapping);
	MUST(halter_device_queue_create(self->device, engine, &self->queues[0]));
	MUST(halter_device_executor_create(self->device, engine, 0, 0, &self->executors[0]));
	return engine;
}

/* Waits until the lease of the global rig has passed to @other. */
static void take_over(struct rig *other)
{
	SUBMIT(other, 0, JOB(2, 1));
	while (rig_take(other, 0).cookie != 2)
		nap(MS);
	rig_report(other, 0, HALTER_OUTCOME_RAN, 1);
}

TEST_F(device, each_client_numbers_its_engines)
{
	struct rig *other = rig_join(rig);
	uint32_t engine, count;

	for (uint32_t i = 1; i <= HALTER_MAX_ACCELERATORS; i++) {
		MUST(open_engine(rig, i, &engine));
		EXPECT_EQ(i, engine);
	}
	EXPECT_EQ(-ENOSPC, open_engine(rig, 99, &engine));
	MUST(open_engine(rig, 3, &engine));
	EXPECT_EQ(3, engine);
	MUST(halter_device_cu_count(rig->device, 3, &count));
	EXPECT_EQ(1, count);

	EXPECT_EQ(-ENOENT, halter_device_cu_count(other->device, 1, &count));
	EXPECT_EQ(1, move_to(other, 99));
	rig_close(other);
}

TEST_F(device, only_its_own_executor_gets_an_engines_work)
{
	move_to(rig, 1);
	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0))));
	SUBMIT(rig, 1, JOB(2, 1, OPS(WAIT(0))));
	EXPECT_EQ(0, rig_take(rig, 1).cookie);
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(0, rig_take(rig, 0).cookie);
	EXPECT_EQ(2, rig_take(rig, 1).cookie);
}

TEST_F(device, clients_share_an_accelerator_by_its_uuid)
{
	struct rig *rival = rig_join(rig), *stranger = rig_join(rig);
	int64_t start;

	move_to(rig, 1);
	move_to(rival, 1);
	move_to(stranger, 2);
	SUBMIT(rig, 0, JOB(1, 1000));
	SUBMIT(stranger, 0, JOB(3, 1));
	start = halter_device_now();
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	EXPECT_EQ(3, rig_run(stranger));
	take_over(rival);
	EXPECT_GE(halter_device_now() - start, GRACE);
	EXPECT_EQ(HALTER_STOP_YIELD, rig_stop_word(rig, 0));
	rig_close(stranger);
	rig_close(rival);
}

TEST_F(device, an_engine_outlives_the_client_that_made_it)
{
	struct rig *maker = rig_join(rig);

	move_to(maker, 1);
	move_to(rig, 1);
	SUBMIT(maker, 0, JOB(1, 1));
	ASSERT_EQ(1, rig_take(maker, 0).cookie);
	SUBMIT(rig, 0, JOB(2, 1));
	rig_close(maker);
	EXPECT_EQ(2, rig_run(rig));
}

TEST_F(device, the_clock_runs_on_without_the_lease)
{
	struct rig *rival = rig_join(rig);
	int64_t start;

	move_to(rig, 1);
	move_to(rival, 1);
	SUBMIT(rig, 0, JOB(1, 1000, .limit_ns = 10 * GRACE, OPS(SIGNAL(0))));
	start = halter_device_now();
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	take_over(rival);
	while (rig_stop_word(rig, 0) != HALTER_STOP_DROP)
		nap(MS);
	EXPECT_GE(halter_device_now() - start, 10 * GRACE);
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 0);
	EXPECT_EQ(HALTER_ERROR_TIMEOUT, rig_error(rig, 0));
	rig_close(rival);
}

TEST_F(device, a_client_may_end_in_overtime)
{
	struct rig *late = rig_join(rig);

	move_to(rig, 1);
	move_to(late, 1);
	SUBMIT(late, 0, JOB(1, 1000, .limit_ns = 5 * GRACE));
	ASSERT_EQ(1, rig_take(late, 0).cookie);
	take_over(rig);
	rig_close(late);
	nap(6 * GRACE);
	SUBMIT(rig, 0, JOB(3, 1));
	EXPECT_EQ(3, rig_run(rig));
}

TEST_HARNESS_MAIN
