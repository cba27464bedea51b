// SPDX-License-Identifier: MIT
/* Rings among jobs that are still being recorded. */

#include "kselftest_harness.h"

#include "device/draft.h"
#include "rig.h"

#define LONG 10000
#define APPEND(refuse, ...)                                                                \
	halter_draft_append(self->draft, &(struct drm_halter_job)JOB(__VA_ARGS__), refuse, \
			    &self->ring)

FIXTURE(draft)
{
	struct halter_draft *draft;
	struct halter_draft_ring ring;
};

FIXTURE_SETUP(draft)
{
	self->draft = halter_draft_create();
	ASSERT_NE(NULL, self->draft);
}

FIXTURE_TEARDOWN(draft)
{
	halter_draft_destroy(self->draft);
}

TEST_F(draft, ring_is_found_by_the_append_that_closes_it)
{
	EXPECT_EQ(0, APPEND(false, 1, 0, OPS({ .pool = 70, .index = 900 })));
	EXPECT_EQ(0, APPEND(false, 2, 5));
	EXPECT_EQ(0, APPEND(false, 3, 0, OPS({ 71, 900, HALTER_FENCE_OP_SIGNAL, 0 })));
	EXPECT_EQ(0, self->ring.length);
	EXPECT_EQ(0, APPEND(false, 4, 0, OPS({ 70, 900, HALTER_FENCE_OP_SIGNAL, 0 })));
	ASSERT_EQ(3, self->ring.length);
	EXPECT_EQ(1, self->ring.steps[0].cookie);
	EXPECT_EQ(70, self->ring.steps[0].pool);
	EXPECT_EQ(900, self->ring.steps[0].index);
	EXPECT_EQ(4, self->ring.steps[1].cookie);
	EXPECT_EQ(HALTER_RING_QUEUE_ORDER, self->ring.steps[1].type);

	EXPECT_EQ(0, APPEND(false, 5, 0, OPS(WAIT(1), SIGNAL(1))));
	EXPECT_EQ(1, self->ring.length);
}

TEST_F(draft, refusal_leaves_it_as_it_was)
{
	EXPECT_EQ(0, APPEND(true, 1, 0, OPS(WAIT(0))));
	for (int i = 0; i < 2; i++) {
		EXPECT_EQ(-EDEADLK, APPEND(true, 2, 0, OPS(SIGNAL(0))));
		EXPECT_EQ(2, self->ring.length);
	}
	EXPECT_EQ(0, APPEND(true, 3, 0, .flags = HALTER_JOB_UNORDERED, OPS(SIGNAL(0))));
	EXPECT_EQ(0, self->ring.length);
}

TEST_F(draft, barrier_orders_unordered_jobs)
{
	EXPECT_EQ(0, APPEND(true, 1, 0, .flags = HALTER_JOB_UNORDERED, OPS(WAIT(0))));
	EXPECT_EQ(0, APPEND(true, 2, 0, .flags = HALTER_JOB_BARRIER));
	EXPECT_EQ(-EDEADLK, APPEND(true, 3, 0, .flags = HALTER_JOB_UNORDERED, OPS(SIGNAL(0))));
	EXPECT_EQ(3, self->ring.length);
}

TEST_F(draft, turns_with_the_host_are_no_ring)
{
	for (int i = 0; i < 100; i++) {
		ASSERT_EQ(0, APPEND(true, 1, 0, OPS(WAIT(0))));
		ASSERT_EQ(0, APPEND(true, 2, 0, OPS(RESET(0))));
		ASSERT_EQ(0, APPEND(true, 3, 0, OPS(SIGNAL(0))));
	}
}

TEST_F(draft, long_ring)
{
	for (uint32_t i = 0; i < LONG; i++) {
		ASSERT_EQ(0, APPEND(false, i, 0, OPS(WAIT(i), SIGNAL((i + 1) % LONG))));
		ASSERT_EQ(i == LONG - 1 ? LONG : 0, self->ring.length);
	}
	for (uint32_t i = 0; i < LONG; i++) {
		const struct drm_halter_ring_step *step = &self->ring.steps[i];

		ASSERT_EQ((LONG - i) % LONG, step->cookie);
		ASSERT_EQ(step->cookie, step->index);
	}
}

TEST_HARNESS_MAIN
