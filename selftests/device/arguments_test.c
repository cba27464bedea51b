// SPDX-License-Identifier: MIT
/* Each bad call differs from a good one in one field, and the good one still works afterwards. */

#include <sys/eventfd.h>

#include "fixture.h"
#include "refuse.h"

TEST_F(device, unknown_call)
{
	struct drm_halter_destroy args = {};

	EXPECT_EQ(-EINVAL,
		  halter_device_call(rig->device, DRM_IOW(DRM_COMMAND_END - 1, args), &args));
	EXPECT_EQ(-EFAULT, CALL(ENGINE_INFO, NULL));
}

TEST_F(device, engine_info)
{
	struct drm_halter_engine_info args = {};

	REFUSES(ENGINE_INFO, &args, args.engine, 1, ENOENT);
	REFUSES(ENGINE_INFO, &args, args.flags, 1, EINVAL);
	REFUSES(ENGINE_INFO, &args, args.pad, 1, EINVAL);
	EXPECT_EQ(0, CALL(ENGINE_INFO, &args));
	EXPECT_GE(args.cu_count, RIG_CUS);
}

TEST_F(device, engine_open)
{
	struct drm_halter_engine_open args = {};

	REFUSES(ENGINE_OPEN, &args, args.flags, 1, EINVAL);
	EXPECT_EQ(0, CALL(ENGINE_OPEN, &args));
	EXPECT_EQ(1, args.engine);
}

TEST_F(device, queue_create)
{
	struct drm_halter_queue_create args = {};

	REFUSES(QUEUE_CREATE, &args, args.engine, 1, ENOENT);
	REFUSES(QUEUE_CREATE, &args, args.flags, 1, EINVAL);
	REFUSES(QUEUE_CREATE, &args, args.pad, 1, EINVAL);
	EXPECT_EQ(0, CALL(QUEUE_CREATE, &args));
	EXPECT_NE(0, args.handle);
}

TEST_F(device, queue_destroy)
{
	struct drm_halter_destroy args = { .handle = rig->queues[0].handle };

	REFUSES(QUEUE_DESTROY, &args, args.handle, 0, ENOENT);
	REFUSES(QUEUE_DESTROY, &args, args.handle, rig->pool.handle, ENOENT);
	REFUSES(QUEUE_DESTROY, &args, args.flags, HALTER_QUEUE_DESTROY_ABORT << 1, EINVAL);
	EXPECT_EQ(0, CALL(QUEUE_DESTROY, &args));
	EXPECT_EQ(-ENOENT, CALL(QUEUE_DESTROY, &args));
}

TEST_F(device, queue_wait)
{
	struct drm_halter_queue_wait args = { .queue = rig->queues[0].handle };

	REFUSES(QUEUE_WAIT, &args, args.queue, BAD_HANDLE, ENOENT);
	REFUSES(QUEUE_WAIT, &args, args.flags, 1, EINVAL);
	REFUSES(QUEUE_WAIT, &args, args.seqno, 1, EINVAL);
	REFUSES(QUEUE_WAIT, &args, args.deadline_ns, -1, EINVAL);
	EXPECT_EQ(0, CALL(QUEUE_WAIT, &args));
}

TEST_F(device, pool_create)
{
	struct drm_halter_pool_create args = { .count = HALTER_MAX_POOL_FENCES };

	REFUSES(POOL_CREATE, &args, args.count, 0, EINVAL);
	REFUSES(POOL_CREATE, &args, args.count, HALTER_MAX_POOL_FENCES + 1, E2BIG);
	REFUSES(POOL_CREATE, &args, args.flags, 1, EINVAL);
	REFUSES(POOL_CREATE, &args, args.pad, 1, EINVAL);
	EXPECT_EQ(0, CALL(POOL_CREATE, &args));
}

TEST_F(device, pool_destroy)
{
	struct drm_halter_destroy args = { .handle = rig->pool.handle };

	REFUSES(POOL_DESTROY, &args, args.handle, UINT32_MAX, ENOENT);
	REFUSES(POOL_DESTROY, &args, args.handle, rig->executors[0].handle, ENOENT);
	REFUSES(POOL_DESTROY, &args, args.flags, 1, EINVAL);
	EXPECT_EQ(0, CALL(POOL_DESTROY, &args));
	EXPECT_EQ(-ENOENT, CALL(POOL_DESTROY, &args));
}

TEST_F(device, fence_set)
{
	struct drm_halter_fence_op ops[] = {
		{ .pool = rig->pool.handle, .index = 0, .type = HALTER_FENCE_OP_SIGNAL },
		{ .pool = rig->pool.handle, .index = 1, .type = HALTER_FENCE_OP_SIGNAL },
	};
	struct drm_halter_fence_set args = { .ops = HALTER_ARRAY(ops, 2) };

	REFUSES(FENCE_SET, &args, args.flags, 1, EINVAL);
	REFUSES(FENCE_SET, &args, args.pad, 1, EINVAL);
	REFUSES(FENCE_SET, &args, args.ops.count, 0, EINVAL);
	REFUSES(FENCE_SET, &args, args.ops.count, HALTER_MAX_HOST_FENCES + 1, E2BIG);
	REFUSES_BAD_ARRAY(FENCE_SET, &args, args.ops);
	REFUSES_BAD_FENCE(FENCE_SET, &args, ops[1]);
	REFUSES(FENCE_SET, &args, ops[1].type, HALTER_FENCE_OP_WAIT, EINVAL);
	REFUSES(FENCE_SET, &args, ops[1].type, HALTER_FENCE_OP_RENEW + 1, EINVAL);
	REFUSES(FENCE_SET, &args, ops[1].flags, HALTER_FENCE_OP_REARM, EINVAL);
	EXPECT_EQ(0, rig_count(rig, 0));

	EXPECT_EQ(0, CALL(FENCE_SET, &args));
	EXPECT_EQ(1, rig_count(rig, 0));
	EXPECT_EQ(1, rig_count(rig, 1));
}

TEST_F(device, fence_wait)
{
	struct drm_halter_fence_watch watch = { .pool = rig->pool.handle };
	struct drm_halter_fence_wait args = { .watches = HALTER_ARRAY(&watch, 1) };

	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	REFUSES(FENCE_WAIT, &args, args.flags, HALTER_FENCE_WAIT_ANY << 1, EINVAL);
	REFUSES(FENCE_WAIT, &args, args.deadline_ns, -1, EINVAL);
	REFUSES(FENCE_WAIT, &args, args.watches.count, 0, EINVAL);
	REFUSES(FENCE_WAIT, &args, args.watches.count, HALTER_MAX_HOST_FENCES + 1, E2BIG);
	REFUSES_BAD_ARRAY(FENCE_WAIT, &args, args.watches);
	REFUSES_BAD_FENCE(FENCE_WAIT, &args, watch);
	REFUSES(FENCE_WAIT, &args, watch.pad, 1, EINVAL);
	EXPECT_EQ(0, CALL(FENCE_WAIT, &args));
}

TEST_F(device, submit)
{
	struct drm_halter_job job = { .grain = 1 };
	struct drm_halter_submit args = {
		.jobs = HALTER_ARRAY(&job, 1),
		.ring = HALTER_ARRAY(rig->ring, 1),
		.queue = rig->queues[0].handle,
	};

	REFUSES(SUBMIT, &args, args.queue, BAD_HANDLE, ENOENT);
	REFUSES(SUBMIT, &args, args.flags, HALTER_SUBMIT_REFUSE_RING << 1, EINVAL);
	REFUSES(SUBMIT, &args, args.wake_ns, -1, EINVAL);
	REFUSES(SUBMIT, &args, args.jobs.count, 0, EINVAL);
	REFUSES(SUBMIT, &args, args.jobs.count, HALTER_MAX_BATCH_JOBS + 1, E2BIG);
	REFUSES_BAD_ARRAY(SUBMIT, &args, args.jobs);
	REFUSES(SUBMIT, &args, args.ring.stride, 8, EINVAL);
	EXPECT_EQ(0, CALL(SUBMIT, &args));
	EXPECT_EQ(1, args.seqno);
}

/* The bad job comes second, after one whose effects would show. */
TEST_F(device, submit_job)
{
	struct drm_halter_fence_op ops[] = { REARM(0), WAIT(0) };
	struct drm_halter_job jobs[] = {
		JOB(1, 0, .grain = 1, .fence_ops = HALTER_ARRAY(&ops[0], 1)),
		JOB(2, RIG_CUS + 1, .grain = 1, .fence_ops = HALTER_ARRAY(&ops[1], 1)),
	};
	struct drm_halter_submit args = {
		.jobs = HALTER_ARRAY(jobs, 2),
		.queue = rig->queues[0].handle,
	};
	struct drm_halter_job *job = &jobs[1];

	ops[0].pool = rig->pool.handle;
	ops[1].pool = rig->pool.handle;
	memset(job->label, 'x', HALTER_LABEL_SIZE - 1);
	rig_set(rig, 0, HALTER_FENCE_OP_FAIL);

	REFUSES(SUBMIT, &args, job->grain, 0, EINVAL);
	REFUSES(SUBMIT, &args, job->limit_ns, 1ULL << 63, EINVAL);
	REFUSES(SUBMIT, &args, job->pad, 1, EINVAL);
	REFUSES(SUBMIT, &args, job->label[HALTER_LABEL_SIZE - 1], 'x', EINVAL);
	REFUSES(SUBMIT, &args, job->flags, HALTER_JOB_BRIEF << 1, EINVAL);
	REFUSES(SUBMIT, &args, job->flags, HALTER_JOB_UNORDERED | HALTER_JOB_INHERIT_ERROR, EINVAL);
	REFUSES(SUBMIT, &args, job->flags, HALTER_JOB_INDIRECT, EINVAL);
	REFUSES(SUBMIT, &args, job->flags, HALTER_JOB_COOPERATIVE, EINVAL);
	REFUSES(SUBMIT, &args, jobs[0].flags, HALTER_JOB_COOPERATIVE | HALTER_JOB_INDIRECT, EINVAL);
	jobs[0].flags = HALTER_JOB_COOPERATIVE;
	REFUSES(SUBMIT, &args, jobs[0].grain, 2, EINVAL);
	REFUSES(SUBMIT, &args, job->fence_ops.count, HALTER_MAX_FENCE_OPS + 1, E2BIG);
	REFUSES_BAD_ARRAY(SUBMIT, &args, job->fence_ops);
	REFUSES_BAD_FENCE(SUBMIT, &args, ops[1]);
	REFUSES(SUBMIT, &args, ops[1].type, HALTER_FENCE_OP_FAIL, EINVAL);
	REFUSES(SUBMIT, &args, ops[1].flags, HALTER_FENCE_OP_REARM, EINVAL);
	REFUSES(SUBMIT, &args, ops[1].flags, BAD_FLAG, EINVAL);
	REFUSES(SUBMIT, &args, ops[0].flags, HALTER_FENCE_OP_LATCH, EINVAL);
	REFUSES(SUBMIT, &args, ops[0].type, HALTER_FENCE_OP_RESET, EINVAL);
	EXPECT_EQ(HALTER_ERROR_HOST, rig_error(rig, 0));
	EXPECT_EQ(0, rig_retired(rig, 0));

	EXPECT_EQ(0, CALL(SUBMIT, &args));
	EXPECT_EQ(2, args.seqno);
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));
	EXPECT_EQ(2, rig_run(rig));
}

TEST_F(device, longer_elements)
{
	struct {
		struct drm_halter_job known;
		uint64_t future;
	} jobs[] = { { JOB(1, 0, .grain = 1, .flags = HALTER_JOB_NOTIFY), 0 },
		     { JOB(2, 0, .grain = 1, .flags = HALTER_JOB_NOTIFY), 0 } };
	struct {
		struct drm_halter_notice known;
		uint64_t future;
	} notices[] = { { .future = 7 }, { .future = 7 } };
	struct drm_halter_notice_read read = { .notices = HALTER_ARRAY(notices, 2) };
	struct drm_halter_submit args = {
		.jobs = HALTER_ARRAY(jobs, 2),
		.queue = rig->queues[0].handle,
	};

	REFUSES(SUBMIT, &args, jobs[1].future, 1, E2BIG);
	ASSERT_EQ(0, CALL(SUBMIT, &args));
	ASSERT_EQ(0, CALL(NOTICE_READ, &read));
	EXPECT_EQ(2, notices[1].known.cookie);
	EXPECT_EQ(0, notices[0].future | notices[1].future);
}

TEST_F(device, executor_create)
{
	struct drm_halter_executor_create args = { .cu = 0 };
	uint32_t cus;

	MUST(halter_device_cu_count(rig->device, 0, &cus));
	MUST(halter_device_executor_destroy(rig->device, &rig->executors[0]));
	REFUSES(EXECUTOR_CREATE, &args, args.engine, 1, ENOENT);
	REFUSES(EXECUTOR_CREATE, &args, args.flags, HALTER_EXECUTOR_GUEST << 1, EINVAL);
	REFUSES(EXECUTOR_CREATE, &args, args.flags, HALTER_EXECUTOR_GUEST, EINVAL);
	REFUSES(EXECUTOR_CREATE, &args, args.cu, cus, EINVAL);
	REFUSES(EXECUTOR_CREATE, &args, args.cu, 1, EBUSY);
	EXPECT_EQ(0, CALL(EXECUTOR_CREATE, &args));
}

TEST_F(device, executor_retire_and_destroy)
{
	struct drm_halter_destroy args = { .handle = rig->executors[0].handle };

	REFUSES(EXECUTOR_RETIRE, &args, args.handle, rig->pool.handle, ENOENT);
	REFUSES(EXECUTOR_RETIRE, &args, args.flags, 1, EINVAL);
	REFUSES(EXECUTOR_DESTROY, &args, args.handle, BAD_HANDLE, ENOENT);
	REFUSES(EXECUTOR_DESTROY, &args, args.flags, 1, EINVAL);

	SUBMIT(rig, 0, JOB(1, 1));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	EXPECT_EQ(-EBUSY, CALL(EXECUTOR_DESTROY, &args));
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(0, CALL(EXECUTOR_RETIRE, &args));
	EXPECT_EQ(0, CALL(EXECUTOR_DESTROY, &args));
}

TEST_F(device, executor_next)
{
	struct drm_halter_executor_next args = { .executor = rig->executors[0].handle };

	SUBMIT(rig, 0, JOB(1, 1));
	REFUSES(EXECUTOR_NEXT, &args, args.outcome, HALTER_OUTCOME_RAN, EINVAL);
	REFUSES(EXECUTOR_NEXT, &args, args.done, 1, EINVAL);
	ASSERT_EQ(0, CALL(EXECUTOR_NEXT, &args));
	EXPECT_EQ(-EINVAL, CALL(EXECUTOR_NEXT, &args));

	args.outcome = HALTER_OUTCOME_RAN;
	args.done = 1;
	REFUSES(EXECUTOR_NEXT, &args, args.executor, rig->queues[0].handle, ENOENT);
	REFUSES(EXECUTOR_NEXT, &args, args.flags, HALTER_NEXT_SIGMASK << 1, EINVAL);
	REFUSES(EXECUTOR_NEXT, &args, args.deadline_ns, -1, EINVAL);
	REFUSES(EXECUTOR_NEXT, &args, args.done, 2, EINVAL);
	REFUSES(EXECUTOR_NEXT, &args, args.outcome, HALTER_OUTCOME_COUNTED, EINVAL);
	REFUSES(EXECUTOR_NEXT, &args, args.outcome, HALTER_OUTCOME_FAILED, EINVAL);
	REFUSES(EXECUTOR_NEXT, &args, args.outcome, HALTER_OUTCOME_FAILED + 1, EINVAL);
	REFUSES(EXECUTOR_NEXT, &args, args.queue, rig->queues[0].handle, EINVAL);
	REFUSES(EXECUTOR_NEXT, &args, args.seqno, 1, EINVAL);
	EXPECT_EQ(0, rig_retired(rig, 0));

	EXPECT_EQ(0, CALL(EXECUTOR_NEXT, &args));
	EXPECT_EQ(1, rig_retired(rig, 0));
}

TEST_F(device, guest_next)
{
	struct drm_halter_executor_create guest = {
		.flags = HALTER_EXECUTOR_GUEST,
		.cu = HALTER_CU_ANY,
	};
	struct drm_halter_executor_next args = { .queue = rig->queues[0].handle };

	ASSERT_EQ(0, CALL(EXECUTOR_CREATE, &guest));
	args.executor = guest.handle;
	REFUSES(EXECUTOR_NEXT, &args, args.queue, 0, ENOENT);
	REFUSES(EXECUTOR_NEXT, &args, args.seqno, 1, EINVAL);
	REFUSES(EXECUTOR_NEXT, &args, args.flags, HALTER_NEXT_LEAVE, EINVAL);
	EXPECT_EQ(0, CALL(EXECUTOR_NEXT, &args));
}

TEST_F(device, brief_job)
{
	struct drm_halter_job job = JOB(1, 0, .grain = 1, .flags = HALTER_JOB_BRIEF);
	struct drm_halter_submit args = {
		.jobs = HALTER_ARRAY(&job, 1),
		.queue = rig->queues[0].handle,
	};

	REFUSES(SUBMIT, &args, job.flags, HALTER_JOB_BRIEF | HALTER_JOB_INDIRECT, EINVAL);
	REFUSES(SUBMIT, &args, job.flags, HALTER_JOB_BRIEF | HALTER_JOB_COOPERATIVE, EINVAL);
	EXPECT_EQ(0, CALL(SUBMIT, &args));
}

TEST_F(device, notice_read)
{
	struct drm_halter_notice notice = {};
	struct drm_halter_notice_read args = { .notices = HALTER_ARRAY(&notice, 1) };

	SUBMIT(rig, 0, JOB(1, 0, .flags = HALTER_JOB_NOTIFY),
	       JOB(2, 0, .flags = HALTER_JOB_NOTIFY));
	REFUSES(NOTICE_READ, &args, args.flags, 1, EINVAL);
	REFUSES(NOTICE_READ, &args, args.deadline_ns, -1, EINVAL);
	REFUSES(NOTICE_READ, &args, args.notices.count, 0, EINVAL);
	REFUSES_BAD_ARRAY(NOTICE_READ, &args, args.notices);
	EXPECT_EQ(0, CALL(NOTICE_READ, &args));
	EXPECT_EQ(1, notice.cookie);
}

TEST_F(device, notice_wake)
{
	struct drm_halter_notice_wake args = {};
	struct drm_halter_notice notice;

	REFUSES(NOTICE_WAKE, &args, args.flags, 1, EINVAL);
	REFUSES(NOTICE_WAKE, &args, args.pad, 1, EINVAL);
	EXPECT_EQ(-ETIME, halter_device_notice_read(rig->device, &notice, 1, 1));
	EXPECT_EQ(0, CALL(NOTICE_WAKE, &args));
}

TEST_F(device, map)
{
	struct drm_halter_pool_create pool = { .count = 1 };
	size_t page = getpagesize();
	struct halter_mapping mapping;

	ASSERT_EQ(0, CALL(POOL_CREATE, &pool));
	EXPECT_EQ(-EINVAL, halter_device_map(rig->device, 0, page, &mapping));
	EXPECT_EQ(-EINVAL, halter_device_map(rig->device, pool.map_offset + page, page, &mapping));
	EXPECT_EQ(-EINVAL, halter_device_map(rig->device, pool.map_offset << 32, page, &mapping));
	EXPECT_EQ(-EINVAL, halter_device_map(rig->device, pool.map_offset, 0, &mapping));
	EXPECT_EQ(-EINVAL, halter_device_map(rig->device, pool.map_offset, page + 1, &mapping));
	EXPECT_EQ(0, halter_device_map(rig->device, pool.map_offset, page, &mapping));
	halter_device_unmap(&mapping);
}

TEST_F(device, client_cap)
{
	struct drm_halter_client_cap args = { .flags = HALTER_CAP_LOWER, .cap = 5 };
	uint64_t cap, used;

	REFUSES(CLIENT_CAP, &args, args.resource, HALTER_RESOURCE_MEMORY + 1, EINVAL);
	REFUSES(CLIENT_CAP, &args, args.flags, HALTER_CAP_LOWER | BAD_FLAG, EINVAL);
	REFUSES(CLIENT_CAP, &args, args.cap, UINT64_MAX, EPERM);
	MUST(halter_device_cap(rig->device, HALTER_RESOURCE_QUEUES, &cap, &used));
	EXPECT_LT(5, cap);

	EXPECT_EQ(0, CALL(CLIENT_CAP, &args));
	EXPECT_EQ(COUNT(rig->queues), args.used);
	REFUSES(CLIENT_CAP, &args, args.cap, 6, EPERM);
}

TEST_F(device, eventfd_add_and_cancel)
{
	struct drm_halter_eventfd_add add = { .watch = rig_watch(rig, 0), .fd = eventfd(0, 0) };
	struct drm_halter_eventfd_cancel cancel = {};

	REFUSES_BAD_FENCE(EVENTFD_ADD, &add, add.watch);
	REFUSES(EVENTFD_ADD, &add, add.watch.pad, 1, EINVAL);
	REFUSES(EVENTFD_ADD, &add, add.fd, -1, EBADF);
	REFUSES(EVENTFD_ADD, &add, add.fd, STDOUT_FILENO, EINVAL);
	REFUSES(EVENTFD_ADD, &add, add.flags, 1, EINVAL);
	EXPECT_EQ(0, rig_used(rig, HALTER_RESOURCE_JOBS));
	EXPECT_EQ(0, CALL(EVENTFD_ADD, &add));

	REFUSES(EVENTFD_CANCEL, &cancel, cancel.cookie, 1, ENOENT);
	REFUSES(EVENTFD_CANCEL, &cancel, cancel.flags, 1, EINVAL);
	REFUSES(EVENTFD_CANCEL, &cancel, cancel.pad, 1, EINVAL);
	EXPECT_EQ(0, CALL(EVENTFD_CANCEL, &cancel));
	EXPECT_EQ(-ENOENT, CALL(EVENTFD_CANCEL, &cancel));
}

TEST_F(device, observer)
{
	struct drm_halter_fence_op op = { .pool = rig->pool.handle };
	struct drm_halter_job job = JOB(1, 0, .grain = 1, .fence_ops = HALTER_ARRAY(&op, 1),
					.flags = HALTER_JOB_OBSERVER | HALTER_JOB_UNORDERED);
	struct drm_halter_submit args = {
		.jobs = HALTER_ARRAY(&job, 1),
		.queue = rig->queues[0].handle,
	};

	REFUSES(SUBMIT, &args, job.units, 1, EINVAL);
	REFUSES(SUBMIT, &args, job.flags, HALTER_JOB_OBSERVER, EINVAL);
	REFUSES(SUBMIT, &args, job.flags, job.flags | HALTER_JOB_BARRIER, EINVAL);
	REFUSES(SUBMIT, &args, op.type, HALTER_FENCE_OP_RESET, EINVAL);
	EXPECT_EQ(0, CALL(SUBMIT, &args));
	op.type = HALTER_FENCE_OP_SIGNAL;
	EXPECT_EQ(0, CALL(SUBMIT, &args));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));
}

TEST_F(device, client_policy)
{
	struct drm_halter_client_policy args = { .grace_ns = INT64_MAX,
						 .stall_limit_ns = INT64_MAX };
	uint64_t memory = rig_used(rig, HALTER_RESOURCE_MEMORY), offset;

	REFUSES(CLIENT_POLICY, &args, args.grace_ns, 1ULL << 63, EINVAL);
	REFUSES(CLIENT_POLICY, &args, args.stall_limit_ns, 1ULL << 63, EINVAL);
	REFUSES(CLIENT_POLICY, &args, args.flags, HALTER_POLICY_BREAK_RINGS << 1, EINVAL);
	REFUSES(CLIENT_POLICY, &args, args.pad, 1, EINVAL);
	EXPECT_EQ(0, CALL(CLIENT_POLICY, &args));
	EXPECT_LT(memory, rig_used(rig, HALTER_RESOURCE_MEMORY));

	offset = args.map_offset;
	args.map_offset = 0;
	EXPECT_EQ(0, CALL(CLIENT_POLICY, &args));
	EXPECT_EQ(offset, args.map_offset);
}

TEST_F(device, stall_ask)
{
	struct drm_halter_stall_ask fence = { .pool = rig->pool.handle };
	struct drm_halter_stall_ask queue = { .queue = rig->queues[0].handle };

	EXPECT_EQ(-EINVAL, CALL(STALL_ASK, &fence));
	MUST(halter_device_set_policy(rig->device, 0, 0, 0, NULL));
	REFUSES_BAD_FENCE(STALL_ASK, &fence, fence);
	REFUSES(STALL_ASK, &fence, fence.flags, 1, EINVAL);
	REFUSES(STALL_ASK, &fence, fence.seqno, 1, EINVAL);
	REFUSES(STALL_ASK, &queue, queue.queue, BAD_HANDLE, ENOENT);
	REFUSES(STALL_ASK, &queue, queue.seqno, 1, EINVAL);
	REFUSES(STALL_ASK, &queue, queue.pool, rig->pool.handle, EINVAL);
	REFUSES(STALL_ASK, &queue, queue.index, 1, EINVAL);
	EXPECT_EQ(0, CALL(STALL_ASK, &fence));
	EXPECT_EQ(0, CALL(STALL_ASK, &queue));
}

TEST_F(device, finding_read)
{
	struct drm_halter_ring_step steps[HALTER_MAX_FINDING_STEPS];
	struct drm_halter_finding_read args = { .steps = HALTER_ARRAY(steps, COUNT(steps)) };

	EXPECT_EQ(-ENOMSG, CALL(FINDING_READ, &args));
	MUST(halter_device_set_policy(rig->device, INT64_MAX, 0, 0, NULL));
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0), SIGNAL(0))));
	REFUSES(FINDING_READ, &args, args.flags, 1, EINVAL);
	REFUSES(FINDING_READ, &args, args.steps.count, COUNT(steps) - 1, EINVAL);
	REFUSES_BAD_ARRAY(FINDING_READ, &args, args.steps);
	EXPECT_EQ(0, CALL(FINDING_READ, &args));
	EXPECT_EQ(1, steps[0].cookie);
	EXPECT_EQ(-ENOMSG, CALL(FINDING_READ, &args));
}

TEST_HARNESS_MAIN
