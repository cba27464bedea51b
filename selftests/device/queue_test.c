// SPDX-License-Identifier: MIT
/* Order within a queue, what it passes on, and how its end is known. */

#include "fixture.h"

#define UNORDERED .flags = HALTER_JOB_UNORDERED
#define INHERIT .flags = HALTER_JOB_INHERIT_ERROR

TEST_F(device, ordered_job_waits_for_the_last_slice_before_it)
{
	SUBMIT(rig, 0, JOB(1, 1), JOB(2, 1));
	EXPECT_EQ(2, rig->submitted.seqno);
	ASSERT_EQ(1, rig_take(rig, 1).cookie);
	EXPECT_EQ(0, rig_run(rig));
	rig_report(rig, 1, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(2, rig_run(rig));
}

TEST_F(device, unordered_jobs_overtake_all_but_barriers)
{
	SUBMIT(rig, 0, JOB(1, 1, UNORDERED, OPS(WAIT(0))), JOB(2, 1), JOB(3, 1, UNORDERED),
	       JOB(4, 1, .flags = HALTER_JOB_BARRIER), JOB(5, 1, UNORDERED));
	EXPECT_EQ(3, rig_run(rig));
	EXPECT_EQ(0, rig_run(rig));
	EXPECT_EQ(0, rig_retired(rig, 0));

	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(2, rig_run(rig));
	EXPECT_EQ(3, rig_retired(rig, 0));
	EXPECT_EQ(4, rig_run(rig));
	EXPECT_EQ(5, rig_run(rig));
}

TEST_F(device, unordered_barrier_holds_only_later_jobs)
{
	SUBMIT(rig, 0, JOB(1, 1, UNORDERED, OPS(WAIT(0))),
	       JOB(2, 0, .flags = HALTER_JOB_UNORDERED | HALTER_JOB_BARRIER, OPS(WAIT(1))),
	       JOB(3, 1, UNORDERED));
	EXPECT_EQ(0, rig_run(rig));
	rig_set(rig, 1, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(3, rig_run(rig));
	SUBMIT(rig, 0, JOB(4, 1, UNORDERED));
	EXPECT_EQ(4, rig_run(rig));
}

TEST_F(device, error_passes_by_order_only_where_asked)
{
	rig_fail_job(rig, 0, 0);
	SUBMIT(rig, 0, JOB(1, 1, INHERIT, OPS(SIGNAL(1))), JOB(2, 1, INHERIT, OPS(SIGNAL(2))),
	       JOB(3, 1), JOB(4, 1, INHERIT));
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 1));
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 2));
	EXPECT_EQ(3, rig_run(rig));
	EXPECT_EQ(4, rig_run(rig));
	EXPECT_EQ(3, rig->queues[0].status->failures);
}

TEST_F(device, error_passes_forward_from_unordered_jobs)
{
	SUBMIT(rig, 0, JOB(1, 0, UNORDERED, OPS(WAIT(0))), JOB(2, 1, INHERIT),
	       JOB(3, 0, UNORDERED, OPS(WAIT(1))), JOB(4, 1, INHERIT, OPS(SIGNAL(2))));
	rig_set(rig, 1, HALTER_FENCE_OP_FAIL);
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(2, rig_run(rig));
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 2));
}

TEST_F(device, refused_batch_leaves_order_and_errors_as_they_were)
{
	rig_fail_job(rig, 0, 0);
	SUBMIT(rig, 0, JOB(1, 1, UNORDERED));
	EXPECT_EQ(-EINVAL, rig_submit(rig, 0,
				      JOBS(JOB(2, 1, .flags = HALTER_JOB_BARRIER),
					   JOB(3, 1, OPS(RESET(0), WAIT(RIG_FENCES)))),
				      0));

	SUBMIT(rig, 0, JOB(4, 1, UNORDERED), JOB(5, 1, INHERIT, OPS(REARM(0))));
	EXPECT_EQ(4, rig->submitted.seqno);
	EXPECT_EQ(1, rig_take(rig, 1).cookie);
	EXPECT_EQ(4, rig_run(rig));
	rig_report(rig, 1, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 0));
}

TEST_F(device, wait_ends_when_all_earlier_jobs_have)
{
	struct drm_halter_queue_wait wait = {
		.queue = rig->queues[0].handle,
		.seqno = 2,
		.deadline_ns = HALTER_FOREVER,
	};
	struct sleeper sleeper;

	SUBMIT(rig, 0, JOB(1, 1, UNORDERED, OPS(WAIT(0))), JOB(2, 0, UNORDERED), JOB(3, 1));
	EXPECT_EQ(-ETIME, halter_device_queue_wait(rig->device, &rig->queues[0], 2, 0));
	sleeper_start(&sleeper, rig, DRM_IOCTL_HALTER_QUEUE_WAIT, &wait);
	rig_set(rig, 0, HALTER_FENCE_OP_FAIL);
	EXPECT_EQ(0, sleeper_join(&sleeper));
	EXPECT_EQ(2, rig_retired(rig, 0));
}

TEST_F(device, destroyed_queue_runs_on)
{
	SUBMIT(rig, 0, JOB(1, 1), JOB(2, 1, OPS(SIGNAL(0))));
	MUST(halter_device_queue_destroy(rig->device, &rig->queues[0], 0));
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(2, rig_run(rig));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));
}

TEST_F(device, aborted_queue_ends_once_executors_have_left)
{
	SUBMIT(rig, 0, JOB(1, 100, OPS(SIGNAL(0))), JOB(2, 1, OPS(WAIT(9), SIGNAL(1))));
	SUBMIT(rig, 1, JOB(3, 1, OPS(WAIT(1), SIGNAL(2))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	ASSERT_EQ(1, rig_take(rig, 1).cookie);
	rig_report(rig, 1, HALTER_OUTCOME_RAN, 1);
	MUST(halter_device_queue_destroy(rig->device, &rig->queues[0], HALTER_QUEUE_DESTROY_ABORT));
	EXPECT_EQ(HALTER_STOP_DROP, rig_stop_word(rig, 0));
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 1));

	rig_report(rig, 0, HALTER_OUTCOME_RAN, 0);
	EXPECT_EQ(HALTER_ERROR_ABORTED, rig_error(rig, 0));
	EXPECT_EQ(HALTER_ERROR_ABORTED, rig_error(rig, 1));
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 2));
}

TEST_F(device, second_abort_fails_the_jobs_since_the_first)
{
	SUBMIT(rig, 0, JOB(1, 1), JOB(2, 1, OPS(SIGNAL(0))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	MUST(halter_device_queue_abort(rig->device, &rig->queues[0]));
	SUBMIT(rig, 0, JOB(3, 1, OPS(SIGNAL(1))), JOB(4, 1, OPS(SIGNAL(2))));
	MUST(halter_device_queue_abort(rig->device, &rig->queues[0]));
	SUBMIT(rig, 0, JOB(5, 1));

	rig_report(rig, 0, HALTER_OUTCOME_RAN, 0);
	for (uint32_t fence = 0; fence < 3; fence++)
		EXPECT_EQ(HALTER_ERROR_ABORTED, rig_error(rig, fence));
	EXPECT_EQ(5, rig_run(rig));
}

TEST_HARNESS_MAIN
