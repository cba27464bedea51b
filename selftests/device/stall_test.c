// SPDX-License-Identifier: MIT
/* Stalls and their roots, the stall limit, abandoned and reused fences, and the log. */

#include "findings.h"
#include "fixture.h"

#define OBSERVER .flags = HALTER_JOB_UNORDERED | HALTER_JOB_OBSERVER

#define EXPECT_ACTOR(actor, kind, id)                        \
	do {                                                 \
		EXPECT_EQ(HALTER_ACTOR_##kind, (actor).type); \
		EXPECT_EQ(id, (actor).cookie);               \
	} while (0)

TEST_F(device, told_only_when_asked)
{
	set_policy(rig, 0, 0, BREAK);
	SUBMIT(rig, 0, JOB(1, 0, .label = "root", OPS(WAIT(5))), JOB(2, 0, OPS(SIGNAL(1))));
	SUBMIT(rig, 1, JOB(3, 0, OPS(WAIT(1), SIGNAL(2))));
	EXPECT_TRUE(finds_nothing(rig));

	ask_fence(rig, 2);
	EXPECT_EQ(HALTER_FINDING_STALL, await_finding(rig)->type);
	EXPECT_EQ(HALTER_FINDING_ASKED, found.head.flags);
	EXPECT_EQ(QUESTION, found.head.cookie);
	EXPECT_EQ(HALTER_CAUSE_NO_SIGNALER, found.head.cause);
	EXPECT_EQ(rig->pool.handle, found.head.pool);
	EXPECT_EQ(5, found.head.index);
	EXPECT_ACTOR(found.head.signaler, NONE, 0);
	EXPECT_STREQ("3w1 2 1w5", found_steps());
	EXPECT_STREQ("root", found.steps[2].label);

	ask_queue(rig, 0, 1);
	EXPECT_EQ(HALTER_FINDING_ASKED | HALTER_FINDING_KNOWN, await_finding(rig)->flags);
	EXPECT_STREQ("1w5", found_steps());

	rig_set(rig, 5, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 2));
	ask_fence(rig, 2);
	EXPECT_TRUE(finds_nothing(rig));
}

TEST_F(device, second_root_in_one_job_is_news)
{
	set_policy(rig, 0, 0, BREAK);
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0), WAIT(1))));
	for (uint32_t fence = 0; fence < 2; fence++) {
		ask_queue(rig, 0, 1);
		EXPECT_EQ(HALTER_FINDING_ASKED, await_finding(rig)->flags);
		EXPECT_EQ(fence, found.head.index);
		rig_set(rig, fence, HALTER_FENCE_OP_SIGNAL);
	}
}

TEST_F(device, reset_is_named)
{
	set_policy(rig, 0, 0, BREAK);
	SUBMIT(rig, 0, JOB(1, 0, OPS(SIGNAL(0))), JOB(2, 0, OPS(RESET(0))),
	       JOB(3, 0, OPS(RESET(0))), JOB(4, 0, OPS(WAIT(0))));
	ask_queue(rig, 0, 4);
	EXPECT_EQ(HALTER_CAUSE_RESET, await_finding(rig)->cause);
	EXPECT_ACTOR(found.head.signaler, JOB, 1);
	EXPECT_ACTOR(found.head.actor, JOB, 2);
}

TEST_F(device, host_reset_before_a_gated_wait)
{
	set_policy(rig, 0, 0, BREAK);
	SUBMIT(rig, 1, JOB(2, 0, OPS(WAIT(1))), JOB(3, 0, OPS(WAIT(0))));
	SUBMIT(rig, 0, JOB(1, 0, OPS(SIGNAL(0))));
	set_as(rig, 0, HALTER_FENCE_OP_RESET, 50);
	rig_set(rig, 1, HALTER_FENCE_OP_SIGNAL);
	ask_queue(rig, 1, 2);
	EXPECT_EQ(HALTER_CAUSE_RESET, await_finding(rig)->cause);
	EXPECT_ACTOR(found.head.actor, HOST, 50);
	EXPECT_STREQ("3w0", found_steps());
}

TEST_F(device, host_waits_with_no_job)
{
	set_policy(rig, HALTER_FOREVER, 0, BREAK);
	set_as(rig, 3, HALTER_FENCE_OP_SIGNAL, 50);
	set_as(rig, 3, HALTER_FENCE_OP_RESET, 51);
	ask_fence(rig, 3);
	EXPECT_EQ(HALTER_CAUSE_RESET, await_finding(rig)->cause);
	EXPECT_EQ(0, found.head.length);
	EXPECT_EQ(3, found.head.index);

	rig_set(rig, 3, HALTER_FENCE_OP_RENEW);
	ask_fence(rig, 3);
	EXPECT_EQ(HALTER_CAUSE_NO_SIGNALER, await_finding(rig)->cause);
	EXPECT_ACTOR(found.head.signaler, NONE, 0);
	EXPECT_ACTOR(found.head.actor, NONE, 0);
}

TEST_F(device, none_behind_a_long_job)
{
	set_policy(rig, 0, 0, BREAK);
	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0))), JOB(2, 0, OPS(WAIT(5), SIGNAL(1))));
	SUBMIT(rig, 1, JOB(3, 0, OPS(WAIT(0))), JOB(4, 0, OPS(WAIT(1))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	ask_queue(rig, 0, 2);
	ask_queue(rig, 1, 2);
	ask_fence(rig, 0);
	EXPECT_TRUE(finds_nothing(rig));

	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	ask_queue(rig, 1, 2);
	await_finding(rig);
	EXPECT_STREQ("4w1 2w5", found_steps());
}

TEST_F(device, only_the_jobs_that_are_awaited_count)
{
	set_policy(rig, 0, 0, BREAK);
	SUBMIT(rig, 0, JOB(1, 1, UNORDERED), JOB(2, 0, UNORDERED, OPS(WAIT(0))),
	       JOB(3, 1, UNORDERED));
	ask_queue(rig, 0, 1);
	EXPECT_TRUE(finds_nothing(rig));
	ask_queue(rig, 0, 3);
	await_finding(rig);
	EXPECT_STREQ("2w0", found_steps());
}

TEST_F(device, question_outlives_its_objects)
{
	set_policy(rig, 0, 0, BREAK);
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))));
	ask_queue(rig, 0, 1);
	ask_fence(rig, 1);
	MUST(halter_device_queue_destroy(rig->device, &rig->queues[0], 0));
	MUST(halter_device_pool_destroy(rig->device, &rig->pool));
	EXPECT_EQ(1, await_finding(rig)->length);
	EXPECT_EQ(0, await_finding(rig)->length);

	/* These are open when the client ends. */
	ask_queue(rig, 1, 0);
	ask_queue(rig, 2, 0);
}

TEST_F(device, limit_fails_the_roots_waiters_and_nothing_else)
{
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0), SIGNAL(1))), JOB(2, 0, OPS(WAIT(0), SIGNAL(2))),
	       JOB(3, 0, OPS(SIGNAL(3))));
	SUBMIT(rig, 1, JOB(4, 0, OPS(WAIT(3), SIGNAL(4))), JOB(5, 1, OPS(SIGNAL(5))));
	SUBMIT(rig, 2, JOB(6, 0, OBSERVER, OPS(WAIT(0))), JOB(7, 0, UNORDERED, OPS(WAIT(5))));
	set_policy(rig, HALTER_FOREVER, 1, 0);

	EXPECT_EQ(HALTER_FINDING_FAILED, await_finding(rig)->flags);
	EXPECT_EQ(HALTER_ERROR_STALLED, found.head.error);
	EXPECT_STREQ("1w0", found_steps());
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 0));
	EXPECT_EQ(HALTER_ERROR_STALLED, rig_error(rig, 1));
	EXPECT_EQ(HALTER_ERROR_STALLED, rig_error(rig, 2));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 4));
	EXPECT_TRUE(finds_nothing(rig));
	EXPECT_EQ(0, rig->queues[2].status->failures);
}

TEST_F(device, abandoned_fence_fails_its_waiters_at_once)
{
	set_policy(rig, HALTER_FOREVER, 0, 0);
	SUBMIT(rig, 2, JOB(9, 0, OBSERVER, OPS(WAIT(0))));
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0), WAIT(0), SIGNAL(1))));
	SUBMIT(rig, 1, JOB(2, 1), JOB(3, 0, OPS(WAIT(0), SIGNAL(2))));
	rig_set(rig, 0, HALTER_FENCE_OP_ABANDON);
	EXPECT_EQ(HALTER_ERROR_ABANDONED, rig_error(rig, 0));
	EXPECT_EQ(HALTER_ERROR_ABANDONED, rig_error(rig, 1));
	EXPECT_EQ(1, rig_retired(rig, 2));
	EXPECT_EQ(HALTER_CAUSE_ABANDONED, await_finding(rig)->cause);
	EXPECT_STREQ("1w0", found_steps());

	/* The fence is free for another use even though a wait has not been reached. */
	rig_set(rig, 0, HALTER_FENCE_OP_RENEW);
	EXPECT_EQ(2, rig_run(rig));
	EXPECT_EQ(HALTER_ERROR_ABANDONED, rig_error(rig, 2));
}

TEST_F(device, abandonment_that_harms_nothing)
{
	set_policy(rig, HALTER_FOREVER, 0, 0);
	rig_set(rig, 1, HALTER_FENCE_OP_SIGNAL);
	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0))), JOB(2, 0, OPS(WAIT(0), WAIT(1), SIGNAL(3))));
	SUBMIT(rig, 1, JOB(3, 0, OBSERVER, OPS(WAIT(2))));
	for (uint32_t fence = 0; fence < 3; fence++)
		rig_set(rig, fence, HALTER_FENCE_OP_ABANDON);
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 3));
	EXPECT_EQ(HALTER_ERROR_ABANDONED, rig_error(rig, 2));
	EXPECT_TRUE(finds_nothing(rig));
}

TEST_F(device, reuse_names_both)
{
	set_policy(rig, HALTER_FOREVER, 0, 0);
	set_as(rig, 4, HALTER_FENCE_OP_SIGNAL, 50);
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(4))), JOB(2, 0, OPS(SIGNAL(4))));
	EXPECT_EQ(HALTER_FINDING_REUSE, await_finding(rig)->type);
	EXPECT_EQ(rig->pool.handle, found.head.pool);
	EXPECT_EQ(4, found.head.index);
	EXPECT_ACTOR(found.head.signaler, HOST, 50);
	EXPECT_ACTOR(found.head.actor, JOB, 2);
	EXPECT_STREQ("2w4", found_steps());

	set_as(rig, 4, HALTER_FENCE_OP_SIGNAL, 51);
	EXPECT_EQ(0, await_finding(rig)->step_count);
	EXPECT_ACTOR(found.head.signaler, JOB, 2);
	EXPECT_ACTOR(found.head.actor, HOST, 51);
}

TEST_F(device, no_reuse_after_a_reset_or_with_a_failure)
{
	set_policy(rig, HALTER_FOREVER, 0, 0);
	SUBMIT(rig, 0, JOB(1, 0, OPS(SIGNAL(0))), JOB(2, 0, OPS(SIGNAL(0), RESET(0))));
	SUBMIT(rig, 0, JOB(3, 0, OPS(REARM(0))));
	rig_fail_job(rig, 1, 0);
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(5, rig_count(rig, 0));
	EXPECT_TRUE(finds_nothing(rig));
}

TEST_F(device, flood_of_reuse_leaves_room_and_is_counted)
{
	const uint32_t flood = 1000;
	struct drm_halter_notice notices[2];
	uint32_t told = 0;

	set_policy(rig, HALTER_FOREVER, 0, 0);
	for (uint32_t i = 0; i <= flood; i++)
		rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(1), SIGNAL(1))));
	ASSERT_EQ(1, halter_device_notice_read(rig->device, notices, 2, 0));
	EXPECT_EQ(HALTER_NOTICE_FINDINGS, notices[0].type);
	EXPECT_EQ(-ETIME, halter_device_notice_read(rig->device, notices, 2, 0));

	while (await_finding(rig)->type == HALTER_FINDING_REUSE)
		told += 1 + found.lost;
	EXPECT_EQ(flood, told);
	EXPECT_STREQ("1w1", found_steps());
}

TEST_HARNESS_MAIN
