// SPDX-License-Identifier: MIT
/* Fences: their status, jobs' operations on them, and the host's waits. */

#include "fixture.h"

#define WATCH(fence) { .pool = rig->pool.handle, .index = (fence) }

TEST_F(device, word_holds_state_error_and_count)
{
	EXPECT_EQ(0, halter_device_fence_word(&rig->pool.fences[0]));
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));
	rig_set(rig, 0, HALTER_FENCE_OP_FAIL);
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(HALTER_FENCE_FAILED, rig_state(rig, 0));
	EXPECT_EQ(HALTER_ERROR_HOST, rig_error(rig, 0));

	rig_set(rig, 0, HALTER_FENCE_OP_RESET);
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 0));
	EXPECT_EQ(HALTER_ERROR_NONE, rig_error(rig, 0));
	EXPECT_EQ(3, rig_count(rig, 0));
	EXPECT_EQ(0, rig_count(rig, 1));
}

TEST_F(device, times_bracket_the_run)
{
	const struct drm_halter_fence_status *status = rig->pool.fences;
	uint64_t before, during;

	SUBMIT(rig, 0, JOB(1, 2, OPS(SIGNAL(0))));
	EXPECT_EQ(0, status->start_ns);
	before = halter_device_now();
	ASSERT_EQ(1, rig_run(rig));
	during = halter_device_now();
	EXPECT_GE(status->start_ns, before);
	EXPECT_EQ(0, status->end_ns);

	ASSERT_EQ(1, rig_run(rig));
	EXPECT_LE(status->start_ns, during);
	EXPECT_GE(status->end_ns, during);
	EXPECT_LE(status->end_ns, halter_device_now());

	SUBMIT(rig, 0, JOB(2, 1, OPS(WAIT(1), REARM(0))));
	EXPECT_EQ(0, status->start_ns | status->end_ns);
	rig_set(rig, 1, HALTER_FENCE_OP_FAIL);
	EXPECT_EQ(0, status->start_ns);
	EXPECT_GE(status->end_ns, during);
}

TEST_F(device, job_waits_for_all_its_fences)
{
	SUBMIT(rig, 0, JOB(1, 1, OPS(WAIT(0), WAIT(1), WAIT(0))));
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	rig_set(rig, 0, HALTER_FENCE_OP_RESET);
	EXPECT_EQ(0, rig_run(rig));
	SUBMIT(rig, 1, JOB(2, 1, OPS(SIGNAL(1))));
	EXPECT_EQ(2, rig_run(rig));
	EXPECT_EQ(1, rig_run(rig));
}

TEST_F(device, one_failed_wait_is_enough)
{
	SUBMIT(rig, 0, JOB(1, 1, OPS(WAIT(0), WAIT(1), WAIT(1), RESET(3), SIGNAL(2))));
	rig_set(rig, 3, HALTER_FENCE_OP_SIGNAL);
	rig_set(rig, 1, HALTER_FENCE_OP_FAIL);
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 2));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 3));
	EXPECT_EQ(0, rig_run(rig));
}

TEST_F(device, fence_that_failed_before_submission_is_enough)
{
	rig_set(rig, 1, HALTER_FENCE_OP_FAIL);
	SUBMIT(rig, 0, JOB(1, 1, OPS(LATCH(0), LATCH(1), LATCH(2), REARM(3))));
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 3));
	EXPECT_EQ(0, rig_run(rig));
}

TEST_F(device, wait_is_judged_when_reached_unless_latched)
{
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))), JOB(2, 1, OPS(LATCH(1))), JOB(3, 1, OPS(WAIT(1))));
	rig_set(rig, 1, HALTER_FENCE_OP_SIGNAL);
	rig_set(rig, 1, HALTER_FENCE_OP_RESET);
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(2, rig_run(rig));
	EXPECT_EQ(0, rig_run(rig));
	rig_set(rig, 1, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(3, rig_run(rig));
}

TEST_F(device, latched_failure_keeps_queue_order)
{
	SUBMIT(rig, 0, JOB(1, 1), JOB(2, 1, OPS(LATCH(0), SIGNAL(1))));
	rig_set(rig, 0, HALTER_FENCE_OP_FAIL);
	rig_set(rig, 0, HALTER_FENCE_OP_RESET);
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 1));
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 1));
}

TEST_F(device, job_resets_before_it_signals)
{
	rig_set(rig, 0, HALTER_FENCE_OP_FAIL);
	rig_set(rig, 1, HALTER_FENCE_OP_SIGNAL);
	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0), RESET(0), RESET(1))));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 1));
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 1));
}

TEST_F(device, rearm_takes_effect_in_batch_order)
{
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	SUBMIT(rig, 0, JOB(1, 1, OPS(LATCH(0))), JOB(2, 1, OPS(REARM(0))),
	       JOB(3, 1, .flags = HALTER_JOB_UNORDERED, OPS(LATCH(0))));
	EXPECT_EQ(0, rig->submitted.ring_length);
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 0));
	EXPECT_EQ(-EBUSY, rig_submit(rig, 1, JOBS(JOB(4, 0, OPS(REARM(0)))), 0));

	for (uint64_t id = 1; id <= 3; id++)
		EXPECT_EQ(id, rig_run(rig));
	EXPECT_EQ(2, rig_count(rig, 0));
}

TEST_F(device, host_waits_for_all_or_any)
{
	struct drm_halter_fence_watch watches[] = { WATCH(0), WATCH(1), WATCH(2) };
	struct drm_halter_fence_wait all = {
		.watches = HALTER_ARRAY(watches, 3),
		.deadline_ns = HALTER_FOREVER,
	};
	struct drm_halter_fence_wait any = all;
	struct sleeper for_all, for_any;

	any.flags = HALTER_FENCE_WAIT_ANY;
	sleeper_start(&for_all, rig, DRM_IOCTL_HALTER_FENCE_WAIT, &all);
	sleeper_start(&for_any, rig, DRM_IOCTL_HALTER_FENCE_WAIT, &any);
	rig_set(rig, 1, HALTER_FENCE_OP_FAIL);
	EXPECT_EQ(0, sleeper_join(&for_any));
	EXPECT_EQ(1, any.first);

	rig_set(rig, 1, HALTER_FENCE_OP_RESET);
	rig_set(rig, 2, HALTER_FENCE_OP_SIGNAL);
	sleeper_settle(&for_all);
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(0, sleeper_join(&for_all));
	EXPECT_EQ(0, all.first);
}

TEST_F(device, host_wait_ends_at_its_deadline)
{
	struct drm_halter_fence_watch watch = WATCH(0);
	int64_t deadline = halter_device_now() + 2 * MS;

	EXPECT_EQ(-ETIME, halter_device_fence_wait(rig->device, &watch, 1, 0, 0, NULL));
	EXPECT_EQ(-ETIME, halter_device_fence_wait(rig->device, &watch, 1, 0, deadline, NULL));
	EXPECT_GE(halter_device_now(), deadline);
}

TEST_F(device, host_wait_sees_a_signal_that_was_reset)
{
	struct drm_halter_fence_watch watch = WATCH(0);

	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	rig_set(rig, 0, HALTER_FENCE_OP_RESET);
	EXPECT_EQ(0, halter_device_fence_wait(rig->device, &watch, 1, 0, 0, NULL));
	watch.count = rig_count(rig, 0);
	EXPECT_EQ(-ETIME, halter_device_fence_wait(rig->device, &watch, 1, 0, 0, NULL));
}

TEST_F(device, pool_lives_on_for_its_users)
{
	struct drm_halter_destroy destroy = { .handle = rig->pool.handle };
	struct drm_halter_fence_watch watch = WATCH(1);
	struct drm_halter_fence_wait wait = {
		.watches = HALTER_ARRAY(&watch, 1),
		.deadline_ns = HALTER_FOREVER,
	};
	struct sleeper sleeper;

	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0))));
	SUBMIT(rig, 1, JOB(2, 0, OPS(WAIT(0), SIGNAL(1))));
	sleeper_start(&sleeper, rig, DRM_IOCTL_HALTER_FENCE_WAIT, &wait);
	MUST(halter_device_call(rig->device, DRM_IOCTL_HALTER_POOL_DESTROY, &destroy));
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(0, sleeper_join(&sleeper));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 1));
}

TEST_F(device, last_fence_of_a_large_pool)
{
	const uint32_t last = HALTER_MAX_POOL_FENCES - 1;

	MUST(halter_device_pool_destroy(rig->device, &rig->pool));
	MUST(halter_device_pool_create(rig->device, HALTER_MAX_POOL_FENCES, &rig->pool));
	SUBMIT(rig, 0, JOB(1, 0, OPS(SIGNAL(last))));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, last));
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, last - 1));
}

TEST_HARNESS_MAIN
