// SPDX-License-Identifier: MIT
/* Rings as findings: which are told, which are broken, and which only look like one. */

#include "findings.h"
#include "fixture.h"

#define LONG 10000

/* Waits for a ring that submission did not find to be broken. */
#define EXPECT_BROKEN(steps)                                                  \
	do {                                                                  \
		set_policy(rig, 0, 0, BREAK);                                 \
		ASSERT_EQ(HALTER_FINDING_DEADLOCK, await_finding(rig)->type); \
		EXPECT_EQ(HALTER_FINDING_FAILED, found.head.flags);           \
		EXPECT_EQ(HALTER_ERROR_DEADLOCK, found.head.error);           \
		EXPECT_STREQ(steps, found_steps());                           \
	} while (0)

#define EXPECT_STALL(queue, seqno, why, steps)                             \
	do {                                                               \
		set_policy(rig, 0, 0, BREAK);                              \
		ask_queue(rig, queue, seqno);                              \
		ASSERT_EQ(HALTER_FINDING_STALL, await_finding(rig)->type); \
		EXPECT_EQ(HALTER_CAUSE_##why, found.head.cause);           \
		EXPECT_STREQ(steps, found_steps());                        \
	} while (0)

static void submit_crossed_queues(void)
{
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))), JOB(2, 0, OPS(SIGNAL(1))));
	SUBMIT(rig, 1, JOB(3, 0, OPS(WAIT(1))), JOB(4, 0, OPS(SIGNAL(0))));
}

TEST_F(device, told_at_submission_and_broken_after_the_grace)
{
	struct halter_device_findings findings;

	MUST(halter_device_set_policy(rig->device, HALTER_FOREVER, 0, BREAK, &findings));
	submit_crossed_queues();
	EXPECT_EQ(1, halter_device_findings_posted(&findings));
	EXPECT_EQ(HALTER_FINDING_SUBMITTED, await_finding(rig)->flags);
	EXPECT_STREQ("1w0 4 3w1 2", found_steps());
	EXPECT_TRUE(finds_nothing(rig));
	EXPECT_EQ(0, rig_retired(rig, 0));

	SUBMIT(rig, 2, JOB(5, 0, OPS(WAIT(1), SIGNAL(2))));
	SUBMIT(rig, 0, JOB(6, 0, OPS(SIGNAL(3))));
	set_policy(rig, 0, 0, BREAK);
	await_retired(rig, 2, 1);
	EXPECT_EQ(3, halter_device_findings_posted(&findings));
	EXPECT_EQ(HALTER_FINDING_FAILED | HALTER_FINDING_KNOWN, await_finding(rig)->flags);
	EXPECT_EQ(HALTER_ERROR_DEADLOCK, rig_error(rig, 0));
	EXPECT_EQ(HALTER_ERROR_DEADLOCK, rig_error(rig, 1));
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 2));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 3));
	EXPECT_TRUE(finds_nothing(rig));
	halter_device_unmap(&findings.mapping);
}

TEST_F(device, warned_of_once_and_then_opened)
{
	submit_crossed_queues();
	set_policy(rig, 0, 0, 0);
	EXPECT_EQ(0, await_finding(rig)->flags);
	EXPECT_STREQ("1w0 4 3w1 2", found_steps());
	ask_queue(rig, 0, 2);
	EXPECT_TRUE(finds_nothing(rig));

	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 1));
	EXPECT_EQ(HALTER_FINDING_REUSE, await_finding(rig)->type);
}

TEST_F(device, second_ring_through_one_job_is_news)
{
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0), WAIT(1), SIGNAL(0))), JOB(2, 0, OPS(SIGNAL(1))));
	set_policy(rig, 0, 0, 0);
	await_finding(rig);
	EXPECT_STREQ("1w0", found_steps());

	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(0, await_finding(rig)->flags);
	EXPECT_STREQ("1w1 2", found_steps());
}

TEST_F(device, refused_ring_is_told_each_time)
{
	set_policy(rig, 0, 0, BREAK);
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))));
	for (int i = 0; i < 2; i++) {
		EXPECT_EQ(-EDEADLK, rig_submit(rig, 0, JOBS(JOB(2, 0, OPS(SIGNAL(0)))),
					       HALTER_SUBMIT_REFUSE_RING));
		EXPECT_EQ(HALTER_FINDING_SUBMITTED | HALTER_FINDING_REFUSED,
			  await_finding(rig)->flags);
		EXPECT_STREQ("1w0 2", found_steps());
	}
	EXPECT_TRUE(finds_nothing(rig));
}

TEST_F(device, each_ring_of_a_batch_is_told_once)
{
	set_policy(rig, HALTER_FOREVER, 0, BREAK);
	SUBMIT(rig, 0, JOB(1, 0, OPS(SIGNAL(0), WAIT(0))), JOB(2, 0, OPS(WAIT(1), SIGNAL(1))));
	await_finding(rig);
	EXPECT_STREQ("1w0", found_steps());
	await_finding(rig);
	EXPECT_STREQ("2w1", found_steps());
	EXPECT_TRUE(finds_nothing(rig));
}

TEST_F(device, stall_limit_ends_a_ring_that_is_only_warned_of)
{
	submit_crossed_queues();
	set_policy(rig, HALTER_FOREVER, 1, 0);
	EXPECT_EQ(HALTER_FINDING_DEADLOCK, await_finding(rig)->type);
	EXPECT_EQ(HALTER_ERROR_STALLED, found.head.error);
	EXPECT_EQ(HALTER_ERROR_STALLED, rig_error(rig, 0));
	EXPECT_TRUE(finds_nothing(rig));
}

TEST_F(device, hidden_by_a_later_reset)
{
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))), JOB(2, 0, OPS(SIGNAL(0))), JOB(3, 0, OPS(RESET(0))),
	       JOB(4, 0, OPS(WAIT(1))));
	ASSERT_EQ(0, rig->submitted.ring_length);
	EXPECT_BROKEN("1w0 2");
}

TEST_F(device, hidden_by_two_signallers)
{
	SUBMIT(rig, 1, JOB(3, 0, OPS(WAIT(1), SIGNAL(0))));
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))), JOB(2, 0, OPS(SIGNAL(0), SIGNAL(1))));
	ASSERT_EQ(0, rig->submitted.ring_length);
	EXPECT_BROKEN("3w1 2 1w0");
}

TEST_F(device, made_by_a_host_reset)
{
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	SUBMIT(rig, 0, JOB(1, 1), JOB(2, 0, OPS(WAIT(0))), JOB(3, 0, OPS(SIGNAL(0))));
	rig_set(rig, 0, HALTER_FENCE_OP_RESET);
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_BROKEN("2w0 3");
}

/* Queue 0 has a ring only if queue 1's reset comes before its wait. */
static void submit_race(void)
{
	set_policy(rig, 0, 1, BREAK);
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	SUBMIT(rig, 0, JOB(1, 1), JOB(2, 0, OPS(WAIT(0))), JOB(3, 0, OPS(SIGNAL(1))));
	MUST(rig_take(rig, 0).cookie != 1);
	SUBMIT(rig, 1, JOB(4, 1, OPS(RESET(0))), JOB(5, 0, OPS(WAIT(1), SIGNAL(0))));
	MUST(rig_take(rig, 1).cookie != 4);
	MUST(!finds_nothing(rig));
}

TEST_F(device, race_that_the_wait_wins)
{
	submit_race();
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	EXPECT_TRUE(finds_nothing(rig));
	rig_report(rig, 1, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(2, rig_retired(rig, 1));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));
}

TEST_F(device, race_that_the_reset_wins)
{
	submit_race();
	rig_report(rig, 1, HALTER_OUTCOME_RAN, 1);
	EXPECT_TRUE(finds_nothing(rig));
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(HALTER_FINDING_DEADLOCK, await_finding(rig)->type);
	EXPECT_EQ(3, found.head.length);
	EXPECT_EQ(HALTER_ERROR_DEADLOCK, rig_error(rig, 0));
}

TEST_F(device, found_beside_work_that_runs_and_in_unordered_queues)
{
	SUBMIT(rig, 0, JOB(1, 1, UNORDERED), JOB(2, 0, UNORDERED, OPS(WAIT(0))),
	       JOB(3, 0, .flags = HALTER_JOB_BARRIER), JOB(4, 0, UNORDERED, OPS(SIGNAL(0))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	EXPECT_BROKEN("2w0 4 3");
}

TEST_F(device, not_while_a_signaller_is_running)
{
	SUBMIT(rig, 1, JOB(3, 1), JOB(4, 0, OPS(SIGNAL(0))));
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))), JOB(2, 0, OPS(SIGNAL(0))));
	set_policy(rig, 0, 1, BREAK);
	ask_queue(rig, 0, 2);
	EXPECT_TRUE(finds_nothing(rig));
	EXPECT_EQ(0, rig_retired(rig, 0));
}

TEST_F(device, not_if_a_signaller_only_waits_for_the_host)
{
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))), JOB(2, 0, OPS(SIGNAL(0))));
	SUBMIT(rig, 1, JOB(3, 0, OPS(WAIT(1), SIGNAL(0))));
	EXPECT_STALL(0, 2, NO_SIGNALER, "2 1w0 3w1");
}

TEST_F(device, not_until_it_is_reached)
{
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(1))), JOB(2, 0, OPS(WAIT(0))), JOB(3, 0, OPS(SIGNAL(0))));
	EXPECT_STALL(0, 3, NO_SIGNALER, "3 2 1w1");
	rig_set(rig, 1, HALTER_FENCE_OP_SIGNAL);
	EXPECT_BROKEN("2w0 3");
}

TEST_F(device, not_if_it_is_the_hosts_turn)
{
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))), JOB(2, 0, OPS(RESET(0))),
	       JOB(3, 0, OPS(SIGNAL(0))));
	EXPECT_STALL(0, 3, HOST_TURN, "3 2 1w0");
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(3, rig_retired(rig, 0));
	EXPECT_TRUE(finds_nothing(rig));
}

TEST_F(device, nor_if_another_queue_makes_the_reset)
{
	SUBMIT(rig, 1, JOB(5, 0, OPS(WAIT(1), RESET(0), SIGNAL(2))));
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))), JOB(2, 0, OPS(SIGNAL(1))), JOB(3, 0, OPS(WAIT(2))),
	       JOB(4, 0, OPS(SIGNAL(0))));
	EXPECT_STALL(1, 1, HOST_TURN, "5w1 2 1w0");
}

/* Each ring shows only once the host's turn in the one before it has been assumed. */
TEST_F(device, nor_if_many_turns_are_nested)
{
	SUBMIT(rig, 0, JOB(1, 0, UNORDERED, OPS(WAIT(1), RESET(1), SIGNAL(1), SIGNAL(8))));
	for (uint32_t i = 2; i <= 7; i++)
		SUBMIT(rig, 0,
		       JOB(i, 0, UNORDERED,
			   OPS(WAIT(i + 6), WAIT(i), RESET(i), SIGNAL(i), SIGNAL(i + 7))));
	EXPECT_STALL(0, 1, HOST_TURN, "1w1");
	for (uint32_t i = 1; i <= 7; i++)
		rig_set(rig, i, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 14));
}

TEST_F(device, long_ring_is_abridged_in_the_middle)
{
	const uint32_t half = HALTER_MAX_FINDING_STEPS / 2;

	rig_resize_pool(rig, LONG);
	set_policy(rig, HALTER_FOREVER, 0, BREAK);
	for (uint32_t i = 0; i < LONG; i++)
		SUBMIT(rig, 0, JOB(i, 0, UNORDERED, OPS(WAIT((i + 1) % LONG), SIGNAL(i))));

	for (int broken = 0; broken < 2; broken++) {
		uint64_t cookie;

		ASSERT_EQ(LONG, await_finding(rig)->length);
		EXPECT_EQ(broken, !!(found.head.flags & HALTER_FINDING_FAILED));
		ASSERT_EQ(2 * half, found.head.step_count);
		cookie = found.steps[0].cookie;
		for (uint32_t i = 0; i < 2 * half; i++) {
			ASSERT_EQ(cookie % LONG, found.steps[i].cookie);
			ASSERT_EQ(i == half - 1 ? LONG - 2 * half : 0, found.steps[i].skipped);
			cookie += 1 + found.steps[i].skipped;
		}
		set_policy(rig, 0, 0, BREAK);
	}
	EXPECT_EQ(LONG, rig_retired(rig, 0));
}

TEST_F(device, abridgement_keeps_the_waits)
{
	for (uint32_t queue = 0; queue < 2; queue++) {
		SUBMIT(rig, queue, JOB(1 + queue, 0, OPS(WAIT(queue))));
		for (int i = 0; i < 100; i++)
			SUBMIT(rig, queue, JOB(9, 0));
		SUBMIT(rig, queue, JOB(3 + queue, 0, OPS(SIGNAL(!queue))));
	}
	EXPECT_BROKEN("1w0 4 +100 2w1 3 +100");
	EXPECT_EQ(204, found.head.length);
}

TEST_F(device, policy_is_the_clients_own)
{
	struct rig *other = rig_join(rig);

	SUBMIT(other, 0, JOB(7, 0, OPS(WAIT(0), SIGNAL(0))));
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0), SIGNAL(0))));
	EXPECT_BROKEN("1w0");
	EXPECT_EQ(0, rig_retired(other, 0));
	EXPECT_EQ(-ENOMSG, halter_device_finding_read(other->device, &found));
	rig_close(other);
}

TEST_HARNESS_MAIN
