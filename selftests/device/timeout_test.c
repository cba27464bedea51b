// SPDX-License-Identifier: MIT
/*
 * The clocks. A busy machine can make any slice long, so these tests time each lease from outside
 * and demand only that no job is failed before those times add up to its limit.
 */

#include "fixture.h"

#define LIMIT (40 * MS)

/* Holds a slice for @ns and runs none of it. Returns no less than the length of the lease. */
static int64_t hold(int cu, int64_t ns)
{
	int64_t start = halter_device_now();

	MUST(rig_take(rig, cu).type != HALTER_SLICE_RUN);
	nap(ns);
	rig_report(rig, cu, HALTER_OUTCOME_RAN, 0);
	return halter_device_now() - start;
}

TEST_F(device, stops_an_endless_slice_and_never_early)
{
	for (int64_t limit = 1; limit <= 10 * MS; limit *= 10) {
		int64_t start;

		SUBMIT(rig, 0, JOB(1, 1, .limit_ns = limit, OPS(REARM(0))));
		ASSERT_EQ(1, rig_take(rig, 0).cookie);
		start = halter_device_fence_start(&rig->pool.fences[0]);
		while (!rig_stop_word(rig, 0))
			;
		EXPECT_GE(halter_device_now() - start, limit);
		EXPECT_EQ(HALTER_STOP_DROP, rig_stop_word(rig, 0));
		EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 0));

		rig_report(rig, 0, HALTER_OUTCOME_RAN, 0);
		EXPECT_EQ(HALTER_STOP_NONE, rig_stop_word(rig, 0));
		EXPECT_EQ(HALTER_ERROR_TIMEOUT, rig_error(rig, 0));
	}
}

TEST_F(device, clock_is_summed_over_slices)
{
	int64_t held = 0;

	SUBMIT(rig, 0, JOB(1, 1000, .limit_ns = LIMIT, OPS(SIGNAL(0))));
	for (int i = 0; i < 8 && !rig_retired(rig, 0); i++)
		held += hold(0, LIMIT / 8);
	EXPECT_EQ(HALTER_ERROR_TIMEOUT, rig_error(rig, 0));
	EXPECT_GE(held, LIMIT);
}

TEST_F(device, each_cu_has_its_own_clock)
{
	int64_t held[RIG_CUS] = {};

	SUBMIT(rig, 0, JOB(1, 1000, .limit_ns = LIMIT, OPS(SIGNAL(0))));
	for (int i = 0; !rig_retired(rig, 0); i++)
		held[i % RIG_CUS] += hold(i % RIG_CUS, LIMIT / 4);
	EXPECT_EQ(HALTER_ERROR_TIMEOUT, rig_error(rig, 0));
	EXPECT_GE(held[0] > held[1] ? held[0] : held[1], LIMIT);
}

TEST_F(device, time_without_the_lease_is_free)
{
	int64_t held = 0;

	SUBMIT(rig, 0, JOB(1, 1000, .limit_ns = LIMIT));
	for (int i = 0; i < 2 && !rig_retired(rig, 0); i++) {
		nap(LIMIT);
		EXPECT_EQ(HALTER_STOP_NONE, rig_stop_word(rig, 0));
		held += hold(0, 0);
	}
	EXPECT_TRUE(!rig_retired(rig, 0) || held >= LIMIT);
}

TEST_F(device, each_job_starts_a_new_clock)
{
	for (int i = 0; i < 5; i++) {
		int64_t start = halter_device_now();

		SUBMIT(rig, 0, JOB(1, 1, .limit_ns = LIMIT, OPS(REARM(0))));
		ASSERT_EQ(1, rig_take(rig, 0).cookie);
		nap(LIMIT / 3);
		rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
		EXPECT_TRUE(!rig_error(rig, 0) || halter_device_now() - start >= LIMIT);
	}
}

TEST_F(device, old_timer_spares_the_next_job)
{
	SUBMIT(rig, 0, JOB(1, 1, .limit_ns = 5 * MS), JOB(2, 2, .limit_ns = INT64_MAX),
	       JOB(3, 1, OPS(SIGNAL(0))));
	ASSERT_EQ(1, rig_run(rig));
	for (int i = 0; i < 3; i++) {
		ASSERT_EQ(i < 2 ? 2 : 3, rig_take(rig, 0).cookie);
		nap(10 * MS);
		EXPECT_EQ(HALTER_STOP_NONE, rig_stop_word(rig, 0));
		rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	}
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));
}

/* CU 0 has used most of a long limit before CU 1 begins, and its executor then never answers. */
TEST_F(device, one_clock_stops_every_cu)
{
	const int64_t limit = 10 * LIMIT;
	int64_t start;

	SUBMIT(rig, 0, JOB(1, 1000, .limit_ns = limit, OPS(SIGNAL(0))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	nap(limit / 2);

	/* Short leases, which keep CU 1's own clock far from the limit, until the job has failed. */
	while (rig_take(rig, 1).cookie) {
		rig_report(rig, 1, HALTER_OUTCOME_RAN, 0);
		nap(LIMIT);
	}
	start = halter_device_fence_start(&rig->pool.fences[0]);
	EXPECT_GE(halter_device_now() - start, limit);
	EXPECT_EQ(HALTER_STOP_DROP, rig_stop_word(rig, 0));
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 0));

	rig_report(rig, 0, HALTER_OUTCOME_FAILED, 0);
	EXPECT_EQ(HALTER_ERROR_TIMEOUT, rig_error(rig, 0));
}

TEST_F(device, cooperative_job_cannot_escape_its_limit_by_not_starting_whole)
{
	SUBMIT(rig, 0, JOB(1, 2, .limit_ns = 10 * MS, .flags = HALTER_JOB_COOPERATIVE));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	EXPECT_EQ(HALTER_STOP_DROP, rig_await_stop(rig, 0));
}

TEST_F(device, time_parked_is_free)
{
	int64_t start = halter_device_now(), held;

	SUBMIT(rig, 0, JOB(1, 1, .limit_ns = LIMIT, OPS(SIGNAL(0))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	rig_report(rig, 0, HALTER_OUTCOME_PARKED, 0);
	held = halter_device_now() - start;
	nap(2 * LIMIT);
	start = halter_device_now();
	rig_run(rig);
	held += halter_device_now() - start;
	EXPECT_TRUE(rig_state(rig, 0) == HALTER_FENCE_SIGNALED || held >= LIMIT);
}

TEST_F(device, fails_waiters_but_not_the_queue)
{
	struct drm_halter_notice notice;

	SUBMIT(rig, 0, JOB(1, 1, .limit_ns = MS, .label = "spin", OPS(SIGNAL(0))),
	       JOB(2, 1, OPS(SIGNAL(1))));
	SUBMIT(rig, 1, JOB(3, 1, OPS(WAIT(0), SIGNAL(2))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	rig_await_stop(rig, 0);
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 0);
	SUBMIT(rig, 2, JOB(4, 1, OPS(WAIT(2), SIGNAL(3))));

	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 2));
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 3));
	EXPECT_EQ(2, rig_run(rig));
	EXPECT_EQ(0, rig_run(rig));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 1));

	ASSERT_EQ(1, halter_device_notice_read(rig->device, &notice, 1, 0));
	EXPECT_EQ(HALTER_ERROR_TIMEOUT, notice.error);
	EXPECT_EQ(MS, notice.limit_ns);
	EXPECT_STREQ("spin", notice.label);
}

TEST_HARNESS_MAIN
