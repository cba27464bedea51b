// SPDX-License-Identifier: MIT
/* What the embedded device lacks, and what is too costly to try in an emulated guest. */

#include <liburing.h>

#include "kselftest_harness.h"
#include "refuse.h"

/* clang-format off */
FIXTURE(lone) {
};

FIXTURE_VARIANT(lone) {
};

FIXTURE_VARIANT_ADD(lone, embedded) {
};

/* clang-format on */

FIXTURE_SETUP(lone)
{
	rig = rig_open(HALTER_DEVICE_EMBEDDED);
}

FIXTURE_TEARDOWN(lone)
{
	rig_close(rig);
}

TEST_F(lone, sharing_and_io_uring_are_not_supported)
{
	struct halter_device_buffer buffer;
	struct halter_device_pool pool;
	struct io_uring_sqe sqe = {};
	uint32_t count;

	EXPECT_EQ(-EOPNOTSUPP, halter_device_pool_export(rig->device, &rig->pool));
	EXPECT_EQ(-EOPNOTSUPP, halter_device_pool_import(rig->device, 0, &pool, &count));
	EXPECT_EQ(-EOPNOTSUPP, halter_device_sync_file_import(rig->device, rig->pool.handle, 0, 0));
	EXPECT_EQ(-EOPNOTSUPP, halter_device_buffer_create(rig->device, 1, &buffer));
	EXPECT_EQ(-EOPNOTSUPP, halter_device_buffer_import(rig->device, 0, &buffer));
	EXPECT_EQ(-EOPNOTSUPP, halter_device_prep_fence_wait(rig->device, &sqe, rig_watch(rig, 0)));
	EXPECT_EQ(-EOPNOTSUPP, halter_device_prep_cancel(rig->device, &sqe, 0));
	EXPECT_EQ(IORING_OP_NOP, sqe.opcode);
}

TEST_F(lone, handles_of_all_kinds_share_one_limit)
{
	struct drm_halter_pool_create pool = { .count = 1 };
	struct drm_halter_queue_create queue = {};
	uint32_t held = COUNT(rig->queues) + 1 + RIG_CUS;

	while (!CALL(POOL_CREATE, &pool))
		held++;
	EXPECT_EQ(HALTER_MAX_HANDLES, held);
	EXPECT_EQ(-ENOSPC, CALL(QUEUE_CREATE, &queue));

	MUST(halter_device_pool_destroy(rig->device, &rig->pool));
	EXPECT_EQ(0, CALL(QUEUE_CREATE, &queue));
}

TEST_F(lone, batch_has_one_limit_on_fence_operations)
{
	static struct drm_halter_fence_op ops[HALTER_MAX_FENCE_OPS];
	struct drm_halter_job jobs[] = {
		{ .fence_ops = HALTER_ARRAY(ops, 1) },
		{ .fence_ops = HALTER_ARRAY(ops, HALTER_MAX_FENCE_OPS) },
	};

	EXPECT_EQ(-E2BIG, rig_submit(rig, 0, HALTER_ARRAY(jobs, 2), 0));
	jobs[1].fence_ops.count--;
	EXPECT_EQ(0, rig_submit(rig, 0, HALTER_ARRAY(jobs, 2), 0));
}

TEST_HARNESS_MAIN
