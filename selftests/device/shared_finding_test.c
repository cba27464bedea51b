// SPDX-License-Identifier: MIT
/* Findings and policies where clients share a pool. */

#include "findings.h"
#include "glue.h"

static void submit_half(struct rig *owner, uint32_t from)
{
	SUBMIT(owner, 0, JOB(1, 0, OPS(WAIT(from))), JOB(2, 0, OPS(SIGNAL(!from))));
}

/* A process's whole life: it must be told of the ring, and get an error. */
static void deadlock_with_peer(struct rig *owner, uint32_t from)
{
	set_policy(owner, 0, 0, BREAK);
	submit_half(owner, from);
	await_retired(owner, 0, 2);
	MUST(rig_error(owner, !from) != HALTER_ERROR_DEADLOCK);
	MUST(await_finding(owner)->flags != HALTER_FINDING_SUBMITTED);
	MUST(!(await_finding(owner)->flags & HALTER_FINDING_FAILED));
	MUST(found.head.length != 4);
}

TEST_F(glue, ring_across_processes_fails_in_both)
{
	int fd = rig_export_pool(rig);
	pid_t child = fork();

	if (!child) {
		struct rig *own = rig_open(HALTER_DEVICE_MODULE);

		rig_import_pool(own, fd);
		deadlock_with_peer(own, 1);
		_exit(0);
	}
	deadlock_with_peer(rig, 0);
	EXPECT_TRUE(exits_cleanly(child));
}

TEST_F(glue, only_the_breaker_is_broken)
{
	struct rig *other = rig_join_as(geteuid());

	submit_half(other, 1);
	submit_half(rig, 0);
	set_policy(other, HALTER_FOREVER, 0, BREAK);
	set_policy(rig, 0, 0, BREAK);
	await_retired(other, 0, 2);
	EXPECT_EQ(HALTER_ERROR_DEADLOCK, rig_error(rig, 1));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));
	EXPECT_EQ(1, other->queues[0].status->failures);

	EXPECT_EQ(HALTER_FINDING_FAILED, await_finding(other)->flags);
	EXPECT_STREQ("1w1 #2 #1w0 2", found_steps());
	EXPECT_EQ(other->pool.handle, found.steps[2].pool);
	rig_close(other);
}

TEST_F(glue, refused_ring_is_the_submitters_affair)
{
	struct rig *other = rig_join_as(geteuid());

	set_policy(other, 0, 0, BREAK);
	submit_half(other, 1);
	EXPECT_EQ(-EDEADLK, rig_submit(rig, 0, JOBS(JOB(1, 0, OPS(WAIT(0), SIGNAL(1)))),
				       HALTER_SUBMIT_REFUSE_RING));
	EXPECT_TRUE(finds_nothing(other));
	rig_close(other);
}

TEST_F(glue, other_users_ring_and_stall_are_hidden)
{
	struct rig *other = rig_join_as(NOBODY);

	submit_half(other, 1);
	submit_half(rig, 0);
	SUBMIT(other, 1, JOB(3, 0, OPS(WAIT(5))), JOB(4, 0, OPS(SIGNAL(6))));
	SUBMIT(rig, 1, JOB(5, 0, OPS(WAIT(6))));
	set_policy(rig, 0, 0, 0);
	await_finding(rig);
	EXPECT_STREQ("1w0 ? 2", found_steps());
	EXPECT_EQ(3, found.head.length);

	ask_queue(rig, 1, 1);
	EXPECT_EQ(HALTER_CAUSE_HIDDEN, await_finding(rig)->cause);
	EXPECT_STREQ("5w6 ?", found_steps());
	EXPECT_EQ(2, found.head.length);
	EXPECT_EQ(0, found.head.index | found.head.stuck_ns);

	set_as(other, 7, HALTER_FENCE_OP_SIGNAL, 50);
	rig_set(rig, 7, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(HALTER_ACTOR_FOREIGN, await_finding(rig)->signaler.type);
	EXPECT_EQ(0, found.head.signaler.cookie);
	rig_close(other);
}

TEST_F(glue, behind_another_clients_ring)
{
	struct rig *other = rig_join_as(geteuid());

	SUBMIT(other, 0, JOB(1, 0, OPS(WAIT(0), SIGNAL(0))));
	SUBMIT(rig, 0, JOB(2, 0, OPS(WAIT(0), SIGNAL(1))));
	set_policy(rig, 0, 0, BREAK);
	ask_queue(rig, 0, 1);
	EXPECT_EQ(HALTER_CAUSE_RING, await_finding(rig)->cause);
	EXPECT_STREQ("2w0 #1w0", found_steps());

	set_policy(rig, 0, 1, BREAK);
	await_retired(rig, 0, 1);
	EXPECT_EQ(HALTER_ERROR_STALLED, rig_error(rig, 1));
	EXPECT_EQ(0, rig_retired(other, 0));
	rig_close(other);
}

TEST_F(glue, shared_fence_is_not_abandoned_and_a_limit_spares_others)
{
	struct rig *other = rig_join_as(geteuid());

	SUBMIT(other, 0, JOB(1, 0, OPS(WAIT(0))));
	SUBMIT(rig, 0, JOB(2, 0, OPS(WAIT(0))));
	rig_set(rig, 0, HALTER_FENCE_OP_ABANDON);
	EXPECT_EQ(0, rig_retired(rig, 0));

	set_policy(rig, 0, 1, BREAK);
	EXPECT_EQ(HALTER_FINDING_FAILED | HALTER_FINDING_SHARED, await_finding(rig)->flags);
	EXPECT_EQ(1, rig_retired(rig, 0));
	EXPECT_EQ(0, rig_retired(other, 0));
	rig_close(other);
}

TEST_HARNESS_MAIN
