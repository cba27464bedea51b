// SPDX-License-Identifier: MIT
/* Rings at submission: the known shapes, and graphs large enough to show the cost. */

#include "fixture.h"

#define LONG 10000

/* Submits a job that waits for fence @from and signals fence @to. */
static void link_fences(uint32_t from, uint32_t to)
{
	SUBMIT(rig, 0, JOB(to, 0, .flags = HALTER_JOB_UNORDERED, OPS(WAIT(from), SIGNAL(to))));
}

TEST_F(device, job_waits_for_itself)
{
	SUBMIT(rig, 0, JOB(1, 1, .label = "self", OPS(WAIT(3), SIGNAL(3))));
	ASSERT_EQ(1, rig->submitted.ring_length);
	EXPECT_EQ(1, rig->ring[0].cookie);
	EXPECT_EQ(1, rig->ring[0].seqno);
	EXPECT_EQ(rig->queues[0].handle, rig->ring[0].queue);
	EXPECT_EQ(HALTER_RING_FENCE, rig->ring[0].type);
	EXPECT_EQ(rig->pool.handle, rig->ring[0].pool);
	EXPECT_EQ(3, rig->ring[0].index);
	EXPECT_STREQ("self", rig->ring[0].label);
}

TEST_F(device, two_queues_and_the_host_opens_the_ring)
{
	static const uint64_t path[] = { 1, 4, 3, 2 };

	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))), JOB(2, 0, OPS(SIGNAL(1))));
	rig_set(rig, 0, HALTER_FENCE_OP_RESET);
	rig_set(rig, 1, HALTER_FENCE_OP_RESET);
	SUBMIT(rig, 1, JOB(3, 0, OPS(WAIT(1))), JOB(4, 0, OPS(SIGNAL(0))));
	ASSERT_EQ(4, rig->submitted.ring_length);
	EXPECT_EQ(2, rig->submitted.seqno);
	for (int i = 0; i < 4; i++) {
		EXPECT_EQ(path[i], rig->ring[i].cookie);
		EXPECT_EQ(i % 2 ? HALTER_RING_QUEUE_ORDER : HALTER_RING_FENCE, rig->ring[i].type);
	}

	/* It is told once. */
	SUBMIT(rig, 0, JOB(5, 0, OPS(WAIT(0))));
	EXPECT_EQ(0, rig->submitted.ring_length);

	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(3, rig_retired(rig, 0));
	EXPECT_EQ(2, rig_retired(rig, 1));
}

TEST_F(device, refusal_changes_nothing)
{
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(-EDEADLK, rig_submit(rig, 0,
				       JOBS(JOB(1, 0, OPS(SIGNAL(1))), JOB(2, 0, OPS(WAIT(0))),
					    JOB(3, 0, OPS(REARM(0)))),
				       HALTER_SUBMIT_REFUSE_RING));
	EXPECT_EQ(2, rig->submitted.ring_length);
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 1));

	SUBMIT(rig, 0, JOB(4, 0, OPS(WAIT(0))));
	EXPECT_EQ(1, rig_retired(rig, 0));
}

TEST_F(device, path_with_no_room_or_bad_room)
{
	struct drm_halter_job job = JOB(1, 0, OPS(WAIT(0), SIGNAL(0)));
	struct drm_halter_submit args;

	ASSERT_EQ(-EDEADLK, rig_submit(rig, 0, HALTER_ARRAY(&job, 1), HALTER_SUBMIT_REFUSE_RING));
	args = rig->submitted;
	args.flags = 0;
	args.ring.pointer = 0;
	EXPECT_EQ(-EFAULT, halter_device_submit(rig->device, &args));

	args.ring.count = 0;
	EXPECT_EQ(0, halter_device_submit(rig->device, &args));
	EXPECT_EQ(1, args.ring_length);
	EXPECT_EQ(1, args.seqno);
}

TEST_F(device, no_ring_where_something_else_may_release_the_wait)
{
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	SUBMIT(rig, 0, JOB(1, 1, OPS(WAIT(0))), JOB(2, 1, OPS(SIGNAL(0))));
	EXPECT_EQ(0, rig->submitted.ring_length);

	SUBMIT(rig, 1, JOB(3, 1, OPS(SIGNAL(1))));
	SUBMIT(rig, 0, JOB(4, 1, OPS(WAIT(1))), JOB(5, 1, OPS(SIGNAL(1))));
	EXPECT_EQ(0, rig->submitted.ring_length);

	SUBMIT(rig, 2, JOB(6, 1, OPS(WAIT(2))), JOB(7, 1, OPS(SIGNAL(2))),
	       JOB(8, 1, OPS(RESET(2))));
	EXPECT_EQ(0, rig->submitted.ring_length);
}

TEST_F(device, long_ring_is_found_and_abridged)
{
	rig_resize_pool(rig, LONG + 1);
	for (uint32_t i = 1; i < LONG; i++)
		link_fences(i - 1, i);
	link_fences(LONG - 1, 0);
	ASSERT_EQ(LONG, rig->submitted.ring_length);
	for (int i = 1; i < RIG_RING_ROOM; i++)
		ASSERT_EQ(rig->ring[i - 1].index, rig->ring[i].cookie);
}

/* A search of the chain for each job would run out of budget long before the end. */
TEST_F(device, backward_chain_is_cheap_and_unwinds)
{
	rig_resize_pool(rig, LONG + 1);
	for (uint32_t i = LONG; i; i--) {
		link_fences(i - 1, i);
		ASSERT_EQ(0, rig->submitted.result);
	}
	rig_set(rig, 0, HALTER_FENCE_OP_FAIL);
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, LONG));
	EXPECT_EQ(LONG, rig_retired(rig, 0));
}

/* Each signaller follows all the earlier ones, and must move before an ever earlier waiter. */
TEST_F(device, costly_graph_runs_out_of_budget_and_still_runs)
{
	const uint32_t count = 2000;
	uint32_t unchecked = 0;

	rig_resize_pool(rig, LONG + 1);
	for (uint32_t i = 0; i < count; i++)
		SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(i))));
	SUBMIT(rig, 1, JOB(2, 1));
	for (uint32_t i = count; i--;) {
		SUBMIT(rig, 1, JOB(3, 0, OPS(SIGNAL(i))));
		ASSERT_EQ(0, rig->submitted.ring_length);
		unchecked += rig->submitted.result == HALTER_SUBMIT_RESULT_UNCHECKED;
	}
	EXPECT_GT(unchecked, 0);

	/* A small ring pays for its own search. */
	SUBMIT(rig, 2, JOB(4, 0, OPS(WAIT(LONG))), JOB(5, 0, OPS(SIGNAL(LONG))));
	EXPECT_EQ(2, rig->submitted.ring_length);

	EXPECT_EQ(2, rig_run(rig));
	EXPECT_EQ(count, rig_retired(rig, 0));
}

TEST_HARNESS_MAIN
