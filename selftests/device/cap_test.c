// SPDX-License-Identifier: MIT
/* Each cap refuses the call that would pass it, and admits it again when there is room. */

#include "fixture.h"

#define MILLION 1000000

static uint64_t cap_of(struct rig *owner, uint32_t resource)
{
	uint64_t cap, used;

	MUST(halter_device_cap(owner->device, resource, &cap, &used));
	return cap;
}

static void leave_room(uint32_t resource, uint64_t room)
{
	MUST(halter_device_cap_lower(rig->device, resource, rig_used(rig, resource) + room));
}

TEST_F(device, defaults_admit_a_million_jobs_with_their_fences)
{
	uint64_t each = -rig_used(rig, HALTER_RESOURCE_MEMORY);
	struct halter_device_pool pool;

	MUST(halter_device_pool_create(rig->device, 1000, &pool));
	each = (each + rig_used(rig, HALTER_RESOURCE_MEMORY)) / 1000;
	each -= rig_used(rig, HALTER_RESOURCE_MEMORY);
	SUBMIT(rig, 0, JOB(1, 1, OPS(WAIT(0), WAIT(1), WAIT(2), WAIT(3), SIGNAL(4))));
	each += rig_used(rig, HALTER_RESOURCE_MEMORY);

	EXPECT_LT(0, each);
	EXPECT_LE(MILLION * each, cap_of(rig, HALTER_RESOURCE_MEMORY));
	EXPECT_LE(MILLION, cap_of(rig, HALTER_RESOURCE_JOBS));
	EXPECT_LE(MILLION, cap_of(rig, HALTER_RESOURCE_FENCES));
	MUST(halter_device_pool_destroy(rig->device, &pool));
}

TEST_F(device, destroyed_queue_counts_until_its_jobs_end)
{
	struct halter_device_queue queue;

	leave_room(HALTER_RESOURCE_QUEUES, 0);
	SUBMIT(rig, 0, JOB(1, 1));
	MUST(halter_device_queue_destroy(rig->device, &rig->queues[0], 0));
	EXPECT_EQ(-ENOSPC, halter_device_queue_create(rig->device, 0, &queue));

	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(0, halter_device_queue_create(rig->device, 0, &rig->queues[0]));
}

TEST_F(device, batch_past_the_cap_is_refused_whole)
{
	struct drm_halter_notice notice;

	leave_room(HALTER_RESOURCE_JOBS, 2);
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	SUBMIT(rig, 0, JOB(1, 1, .flags = HALTER_JOB_NOTIFY));
	EXPECT_EQ(-ENOSPC, rig_submit(rig, 0, JOBS(JOB(2, 1, OPS(REARM(0))), JOB(3, 1)), 0));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));

	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(-ENOSPC, rig_submit(rig, 0, JOBS(JOB(2, 1), JOB(3, 1)), 0));
	EXPECT_EQ(1, halter_device_notice_read(rig->device, &notice, 1, 0));
	EXPECT_EQ(0, rig_submit(rig, 0, JOBS(JOB(2, 1), JOB(3, 1)), 0));
	EXPECT_EQ(3, rig->submitted.seqno);
}

TEST_F(device, pending_eventfd_counts_as_a_job)
{
	leave_room(HALTER_RESOURCE_JOBS, 1);
	EXPECT_LE(0, halter_device_fence_fd(rig->device, rig_watch(rig, 0), 0));
	EXPECT_EQ(-ENOSPC, halter_device_fence_fd(rig->device, rig_watch(rig, 0), 0));
	EXPECT_EQ(-ENOSPC, rig_submit(rig, 0, JOBS(JOB(1, 0)), 0));

	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(0, rig_submit(rig, 0, JOBS(JOB(1, 0)), 0));
}

TEST_F(device, destroyed_pool_counts_while_a_job_names_it)
{
	leave_room(HALTER_RESOURCE_FENCES, 1);
	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0))));
	MUST(halter_device_pool_destroy(rig->device, &rig->pool));
	EXPECT_EQ(-ENOSPC, halter_device_pool_create(rig->device, 2, &rig->pool));

	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(0, halter_device_pool_create(rig->device, RIG_FENCES + 1, &rig->pool));
}

TEST_F(device, memory_bounds_objects_and_fence_operations)
{
	uint64_t before = rig_used(rig, HALTER_RESOURCE_MEMORY);
	struct halter_device_executor executor;
	struct halter_device_queue queue;
	struct halter_device_pool pool;

	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0))));
	leave_room(HALTER_RESOURCE_MEMORY, 0);
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(before, rig_used(rig, HALTER_RESOURCE_MEMORY));

	EXPECT_EQ(-ENOSPC, halter_device_queue_create(rig->device, 0, &queue));
	EXPECT_EQ(-ENOSPC, halter_device_pool_create(rig->device, 1, &pool));
	EXPECT_EQ(-ENOSPC, halter_device_executor_create(rig->device, 0, HALTER_CU_ANY,
							 HALTER_EXECUTOR_GUEST, &executor));
	EXPECT_EQ(-ENOSPC, rig_submit(rig, 0, JOBS(JOB(2, 1, OPS(SIGNAL(0), SIGNAL(1)))), 0));
	EXPECT_EQ(0, rig_submit(rig, 0, JOBS(JOB(2, 1, OPS(SIGNAL(0)))), 0));
}

TEST_F(device, unread_notice_is_charged_all_of_its_job)
{
	uint64_t before = rig_used(rig, HALTER_RESOURCE_MEMORY), pending;
	struct drm_halter_notice notice;

	SUBMIT(rig, 0, JOB(1, 1, .flags = HALTER_JOB_NOTIFY, OPS(SIGNAL(0), SIGNAL(1))));
	pending = rig_used(rig, HALTER_RESOURCE_MEMORY);
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(pending, rig_used(rig, HALTER_RESOURCE_MEMORY));
	EXPECT_EQ(1, halter_device_notice_read(rig->device, &notice, 1, 0));
	EXPECT_EQ(before, rig_used(rig, HALTER_RESOURCE_MEMORY));
}

TEST_F(device, cap_below_what_is_held_takes_nothing_and_binds_no_other)
{
	struct rig *other;

	SUBMIT(rig, 0, JOB(1, 1));
	MUST(halter_device_cap_lower(rig->device, HALTER_RESOURCE_JOBS, 0));
	EXPECT_EQ(-ENOSPC, rig_submit(rig, 0, JOBS(JOB(2, 0)), 0));
	EXPECT_EQ(1, rig_run(rig));

	other = rig_join(rig);
	EXPECT_EQ(0, rig_submit(other, 0, JOBS(JOB(2, 0)), 0));
	rig_close(other);
}

TEST_HARNESS_MAIN
