// SPDX-License-Identifier: MIT
/* How jobs are cut into slices. */

#include "policy.h"

TEST_F(device, cover_each_unit_once)
{
	static const struct {
		uint64_t units, grain;
	} jobs[] = {
		{ 1, 1 },
		{ 2, 1 },
		{ 7, 3 },
		{ 7, 64 },
		{ 64, 64 },
		{ 1000, 1 },
		{ 1000003, 5000 },
		{ UINT64_MAX, UINT64_MAX / 50 },
		{ UINT64_MAX, UINT64_MAX },
	};

	for (size_t i = 0; i < COUNT(jobs); i++) {
		uint64_t units = jobs[i].units, grain = jobs[i].grain, next = 0;

		SUBMIT(rig, 0, JOB(1, units, .grain = grain));
		while (next < units) {
			struct drm_halter_executor_next slice = rig_take(rig, 0);

			ASSERT_EQ(HALTER_SLICE_RUN, slice.type);
			ASSERT_EQ(next, slice.first);
			ASSERT_LE(slice.count, units - next);
			ASSERT_GE(slice.count, grain < units ? grain : units);
			/* Some is left for the other CU, unless that would be below the grain. */
			ASSERT_TRUE(slice.count / 2 < grain ||
				    slice.count <= (units - next) / RIG_CUS);
			next += slice.count;
			ASSERT_EQ(i, rig_retired(rig, 0));
			rig_report(rig, 0, HALTER_OUTCOME_RAN, slice.count);
		}
		ASSERT_EQ(i + 1, rig_retired(rig, 0));
	}
}

TEST_F(device, a_brief_job_is_one_slice_until_it_proves_long)
{
	SUBMIT(rig, 0, JOB(1, 1000, .flags = HALTER_JOB_BRIEF));
	ASSERT_EQ(1000, rig_take(rig, 0).count);
	EXPECT_EQ(0, rig_take(rig, 1).cookie);
	EXPECT_EQ(HALTER_STOP_YIELD, rig_await_stop(rig, 0));
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(1, rig_take(rig, 0).first);
	EXPECT_EQ(1, rig_take(rig, 1).cookie);
}

TEST_F(device, first_is_one_grain_and_the_next_follow_its_time)
{
	int64_t start = halter_device_now(), most;
	struct drm_halter_executor_next first, second;

	SUBMIT(rig, 0, JOB(1, 1000000000, .grain = 1000));
	first = rig_take(rig, 0);
	rig_report(rig, 0, HALTER_OUTCOME_RAN, first.count);
	most = halter_device_now() - start;
	second = rig_take(rig, 1);
	EXPECT_EQ(1000, first.count);
	EXPECT_EQ(0, first.cu);
	EXPECT_EQ(1, second.cu);
	EXPECT_EQ(first.count, second.first);
	EXPECT_GE(second.count, QUANTUM / 2 / most * 1000);

	nap(2 * QUANTUM);
	rig_report(rig, 1, HALTER_OUTCOME_RAN, 1000);
	EXPECT_EQ(1000, rig_take(rig, 0).count);
}

TEST_F(device, tails_are_run_once)
{
	struct drm_halter_executor_next held[RIG_CUS] = {};
	unsigned char runs[3001] = {};
	unsigned int seed = 1;

	SUBMIT(rig, 0, JOB(1, COUNT(runs), .grain = 4));
	while (!rig_retired(rig, 0)) {
		int cu = rand_r(&seed) % RIG_CUS;
		uint64_t done = rand_r(&seed) % (held[cu].count + 1);

		if (held[cu].type == HALTER_SLICE_NONE) {
			held[cu] = rig_take(rig, cu);
			continue;
		}
		ASSERT_LE(held[cu].first + held[cu].count, COUNT(runs));
		for (uint64_t i = 0; i < done; i++)
			runs[held[cu].first + i]++;
		rig_report(rig, cu, HALTER_OUTCOME_RAN, done);
		held[cu].type = HALTER_SLICE_NONE;
	}
	for (size_t i = 0; i < COUNT(runs); i++)
		ASSERT_EQ(1, runs[i]);
}

TEST_F(device, job_of_no_units_needs_no_executor)
{
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0), SIGNAL(1))));
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 1));
	EXPECT_EQ(1, rig_retired(rig, 0));
}

TEST_F(device, first_slice_sets_the_count)
{
	struct drm_halter_executor_next slice;

	SUBMIT(rig, 0, JOB(1, 0, .grain = 8, .flags = HALTER_JOB_INDIRECT));
	ASSERT_EQ(HALTER_SLICE_COUNT, rig_take(rig, 0).type);
	EXPECT_EQ(HALTER_SLICE_NONE, rig_take(rig, 1).type);

	/* Handed back, it is handed out again. */
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 0);
	ASSERT_EQ(HALTER_SLICE_COUNT, rig_take(rig, 1).type);
	rig_report(rig, 1, HALTER_OUTCOME_COUNTED, 11);

	slice = rig_take(rig, 0);
	EXPECT_EQ(HALTER_SLICE_RUN, slice.type);
	EXPECT_EQ(0, slice.first);
	EXPECT_EQ(11, slice.count);
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 11);
	EXPECT_EQ(1, rig_retired(rig, 0));
}

TEST_F(device, count_of_zero_finishes_the_job)
{
	SUBMIT(rig, 0, JOB(1, 0, .flags = HALTER_JOB_INDIRECT, OPS(SIGNAL(0))));
	ASSERT_EQ(HALTER_SLICE_COUNT, rig_take(rig, 0).type);
	rig_report(rig, 0, HALTER_OUTCOME_COUNTED, 0);
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));
}

TEST_F(device, cooperative_jobs_of_a_client_start_one_at_a_time)
{
	struct drm_halter_executor_next slice;

	SUBMIT(rig, 0, JOB(1, 2, .flags = HALTER_JOB_COOPERATIVE));
	SUBMIT(rig, 1, JOB(2, 2, .flags = HALTER_JOB_COOPERATIVE));

	for (uint64_t id = 1; id <= 2; id++) {
		for (int cu = 0; cu < RIG_CUS; cu++) {
			slice = rig_take(rig, cu);
			ASSERT_EQ(id, slice.cookie);
			EXPECT_EQ(cu, slice.first);
			EXPECT_EQ(1, slice.count);
		}
		for (int cu = 0; cu < RIG_CUS; cu++)
			rig_report(rig, cu, HALTER_OUTCOME_RAN, 1);
	}
}

TEST_F(device, cooperative_job_that_never_starts_holds_up_no_other_client)
{
	struct rig *other = rig_join(rig);

	SUBMIT(rig, 0, JOB(1, 2, .flags = HALTER_JOB_COOPERATIVE));
	SUBMIT(other, 0, JOB(2, 2, .flags = HALTER_JOB_COOPERATIVE));
	for (int cu = 0; cu < RIG_CUS; cu++)
		EXPECT_EQ(2, rig_take(other, cu).cookie);
	rig_close(other);
}

TEST_F(device, cooperative_units_get_a_cu_each_even_if_parked)
{
	SUBMIT(rig, 0, JOB(1, 2, .flags = HALTER_JOB_COOPERATIVE));
	ASSERT_EQ(0, rig_take(rig, 0).first);
	rig_report(rig, 0, HALTER_OUTCOME_PARKED, 0);
	EXPECT_EQ(HALTER_SLICE_RESUME, rig_take(rig, 0).type);
	EXPECT_EQ(1, rig_take(rig, 1).first);
}

TEST_F(device, failed_cooperative_job_makes_way)
{
	SUBMIT(rig, 0, JOB(1, 2, .flags = HALTER_JOB_COOPERATIVE));
	SUBMIT(rig, 1, JOB(2, 2, .flags = HALTER_JOB_COOPERATIVE));
	SUBMIT(rig, 2, JOB(3, 2, .flags = HALTER_JOB_COOPERATIVE));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	MUST(halter_device_queue_destroy(rig->device, &rig->queues[1], HALTER_QUEUE_DESTROY_ABORT));
	rig_report(rig, 0, HALTER_OUTCOME_FAILED, 0);
	EXPECT_EQ(3, rig_take(rig, 0).cookie);
}

TEST_F(device, failure_drops_other_slices_and_waits_for_them)
{
	SUBMIT(rig, 0, JOB(1, 1000, OPS(SIGNAL(0))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	ASSERT_EQ(1, rig_take(rig, 1).cookie);
	rig_report(rig, 0, HALTER_OUTCOME_FAILED, 0);

	EXPECT_EQ(HALTER_STOP_DROP, rig_stop_word(rig, 1));
	EXPECT_EQ(HALTER_STOP_NONE, rig_stop_word(rig, 0));
	EXPECT_EQ(0, rig_take(rig, 0).cookie);
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 0));

	rig_report(rig, 1, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(HALTER_STOP_NONE, rig_stop_word(rig, 1));
	EXPECT_EQ(HALTER_ERROR_EXECUTOR, rig_error(rig, 0));
	EXPECT_EQ(0, rig_run(rig));
}

TEST_HARNESS_MAIN
