// SPDX-License-Identifier: MIT
/* How to make a random, well-formed call of each ioctl. */

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "call.h"
#include "descriptor.h"

static uint32_t handle_of(struct call *call, enum kind kind)
{
	return client_pick(call->client, kind).handle;
}

static uint64_t random_cookie(void)
{
	return sometimes(6, 1);
}

static int32_t random_priority(void)
{
	return HALTER_PRIORITY_LOW + (int32_t)random_below(3);
}

static void fill_nothing(struct call *call, void *args)
{
}

static void fill_client_priority(struct call *call, void *args)
{
	*(struct drm_halter_client_priority *)args =
		(struct drm_halter_client_priority){ .priority = random_priority() };
}

/* Clients mostly share one accelerator. */
static void fill_engine_open(struct call *call, void *args)
{
	struct drm_halter_engine_open *open = args;

	open->uuid[0] = sometimes(4, random_below(2 * HALTER_MAX_ACCELERATORS));
}

static void fill_queue_create(struct call *call, void *args)
{
	struct drm_halter_queue_create *create = args;

	create->engine = sometimes(8, 1);
	create->priority = random_priority();
	create->throttle = sometimes(4, random_below(HALTER_MAX_THROTTLE + 1));
}

static void done_queue_create(struct call *call, void *args)
{
	const struct drm_halter_queue_create *create = args;

	client_add(call->client, QUEUE,
		   (struct object){ .handle = create->handle,
				    .offset = create->map_offset,
				    .size = sizeof(struct drm_halter_queue_status) });
}

static void fill_queue(struct call *call, void *args)
{
	((struct drm_halter_destroy *)args)->handle = handle_of(call, QUEUE);
}

static void fill_queue_destroy(struct call *call, void *args)
{
	fill_queue(call, args);
	((struct drm_halter_destroy *)args)->flags = sometimes(2, HALTER_QUEUE_DESTROY_ABORT);
}

static void done_queue_destroy(struct call *call, void *args)
{
	client_forget(call->client, QUEUE, ((struct drm_halter_destroy *)args)->handle);
}

static void fill_queue_wait(struct call *call, void *args)
{
	struct object queue = client_pick(call->client, QUEUE);
	struct drm_halter_queue_wait *wait = args;

	wait->queue = queue.handle;
	wait->seqno = PICK(queue.seqno, random_below(queue.seqno + 1));
	wait->deadline_ns = call_deadline(call);
}

static void fill_pool_create(struct call *call, void *args)
{
	((struct drm_halter_pool_create *)args)->count = CLIENT_FENCES + sometimes(8, 300);
}

static void add_pool(struct call *call, uint32_t handle, uint64_t offset, uint32_t count)
{
	size_t size = count * sizeof(struct drm_halter_fence_status);

	client_add(call->client, POOL,
		   (struct object){ .handle = handle, .offset = offset, .size = size });
}

static void done_pool_create(struct call *call, void *args)
{
	const struct drm_halter_pool_create *create = args;

	add_pool(call, create->handle, create->map_offset, create->count);
}

static void fill_pool_export(struct call *call, void *args)
{
	((struct drm_halter_pool_export *)args)->pool = handle_of(call, POOL);
}

static void done_pool_export(struct call *call, void *args)
{
	descriptor_add(call->client, POOL_FILE, ((struct drm_halter_pool_export *)args)->fd);
}

static void fill_pool_import(struct call *call, void *args)
{
	((struct drm_halter_pool_import *)args)->fd = descriptor_pick(call->client, POOL_FILE);
}

static void done_pool_import(struct call *call, void *args)
{
	const struct drm_halter_pool_import *import = args;

	add_pool(call, import->handle, import->map_offset, import->count);
}

static void fill_pool(struct call *call, void *args)
{
	((struct drm_halter_destroy *)args)->handle = handle_of(call, POOL);
}

static void done_pool_destroy(struct call *call, void *args)
{
	client_forget(call->client, POOL, ((struct drm_halter_destroy *)args)->handle);
}

static struct drm_halter_fence_op fence_op(struct call *call, uint32_t type, uint32_t flags)
{
	uint32_t pool = handle_of(call, POOL);

	return (struct drm_halter_fence_op){ pool, random_below(CLIENT_FENCES), type, flags };
}

static void fill_fence_set(struct call *call, void *args)
{
	struct drm_halter_fence_set *set = args;

	set->cookie = random_cookie();
	set->ops = call_array(call, 1 + random_below(4), sizeof(struct drm_halter_fence_op));
	for (uint32_t i = 0; i < set->ops.count; i++) {
		uint32_t type =
			PICK(HALTER_FENCE_OP_SIGNAL, HALTER_FENCE_OP_SIGNAL, HALTER_FENCE_OP_RESET,
			     HALTER_FENCE_OP_RESET, HALTER_FENCE_OP_FAIL, HALTER_FENCE_OP_ABANDON,
			     HALTER_FENCE_OP_RENEW);

		*(struct drm_halter_fence_op *)array_at(set->ops, i) = fence_op(call, type, 0);
	}
}

static struct drm_halter_array random_watches(struct call *call)
{
	struct drm_halter_array watches =
		call_array(call, PICK(1, 1, 2, 20), sizeof(struct drm_halter_fence_watch));

	for (uint32_t i = 0; i < watches.count; i++)
		client_watch(call->client, array_at(watches, i));
	return watches;
}

static void fill_fence_wait(struct call *call, void *args)
{
	struct drm_halter_fence_wait *wait = args;

	wait->watches = random_watches(call);
	wait->deadline_ns = call_deadline(call);
	wait->flags = sometimes(2, HALTER_FENCE_WAIT_ANY);
}

static struct drm_halter_fence_op job_op(struct call *call)
{
	if (one_in(3))
		return fence_op(call, HALTER_FENCE_OP_WAIT, sometimes(2, HALTER_FENCE_OP_LATCH));
	if (one_in(5))
		return fence_op(call, HALTER_FENCE_OP_RESET, 0);
	return fence_op(call, HALTER_FENCE_OP_SIGNAL, sometimes(8, HALTER_FENCE_OP_REARM));
}

static void fill_job(struct call *call, struct drm_halter_job *job)
{
	job->cookie = random_cookie();
	job->flags = PICK(0, HALTER_JOB_UNORDERED, HALTER_JOB_INHERIT_ERROR);
	job->flags |= sometimes(8, HALTER_JOB_BARRIER);
	job->flags |= sometimes(4, HALTER_JOB_NOTIFY);
	job->grain = 1;
	if (one_in(10)) {
		job->flags |= HALTER_JOB_INDIRECT;
	} else if (one_in(12)) {
		job->flags |= HALTER_JOB_COOPERATIVE;
		job->units = 1 + random_below(call->client->cus);
	} else {
		job->units = PICK(0, 1, 1, 2, 7, 100, one_in(8) ? UINT64_MAX : 1000);
		job->grain = PICK(1, 1, 3, 64);
		job->flags |= sometimes(4, HALTER_JOB_BRIEF);
	}
	if (call->client->timed && one_in(4))
		job->limit_ns = PICK(1, MS / 10, MS, 20 * MS);
	memset(job->label, 1 + (int)random_below(255), random_below(sizeof(job->label)));

	job->fence_ops = call_array(call, random_below(4), sizeof(struct drm_halter_fence_op));
	for (uint32_t i = 0; i < job->fence_ops.count; i++)
		*(struct drm_halter_fence_op *)array_at(job->fence_ops, i) = job_op(call);
}

static void fill_observer(struct call *call, struct drm_halter_job *job)
{
	job->flags = HALTER_JOB_OBSERVER | HALTER_JOB_UNORDERED;
	job->grain = 1;
	job->fence_ops = call_array(call, 1, sizeof(struct drm_halter_fence_op));
	*(struct drm_halter_fence_op *)array_at(job->fence_ops, 0) =
		fence_op(call, HALTER_FENCE_OP_WAIT, 0);
}

static void fill_submit(struct call *call, void *args)
{
	struct drm_halter_submit *submit = args;

	submit->queue = handle_of(call, QUEUE);
	submit->flags = sometimes(4, HALTER_SUBMIT_REFUSE_RING);
	submit->wake_ns = one_in(4) ? call_deadline(call) : 0;
	submit->ring = call_array(call, random_below(3), sizeof(struct drm_halter_ring_step));
	submit->jobs = call_array(call, PICK(1, 1, 2, 3, 8), sizeof(struct drm_halter_job));
	for (uint32_t i = 0; i < submit->jobs.count; i++)
		(one_in(20) ? fill_observer : fill_job)(call, array_at(submit->jobs, i));
}

static void done_submit(struct call *call, void *args)
{
	const struct drm_halter_submit *submit = args;

	client_submitted(call->client, submit->queue, submit->seqno);
}

static void fill_job_name(struct call *call, void *args)
{
	struct drm_halter_job_name *name = args;

	name->cookie = random_cookie();
	name->pool = handle_of(call, POOL);
	name->index = random_below(CLIENT_FENCES);
}

static void done_job_progress(struct call *call, void *args)
{
	const struct drm_halter_job_progress *progress = args;

	REQUIRE(progress->done <= progress->units, "%llu of %llu units are done", progress->done,
		progress->units);
}

static void fill_executor_create(struct call *call, void *args)
{
	struct drm_halter_executor_create *create = args;

	create->engine = sometimes(8, 1);
	create->flags = sometimes(4, HALTER_EXECUTOR_GUEST);
	create->cu = create->flags || one_in(2) ? HALTER_CU_ANY : random_below(call->client->cus);
}

static void done_executor_create(struct call *call, void *args)
{
	const struct drm_halter_executor_create *create = args;

	client_add(call->client, EXECUTOR,
		   (struct object){ .handle = create->handle,
				    .flags = create->flags,
				    .offset = create->map_offset,
				    .size = sizeof(struct drm_halter_executor_status) });
}

static void fill_executor(struct call *call, void *args)
{
	((struct drm_halter_destroy *)args)->handle = handle_of(call, EXECUTOR);
}

static void done_executor_destroy(struct call *call, void *args)
{
	client_forget(call->client, EXECUTOR, ((struct drm_halter_destroy *)args)->handle);
}

/* It leaves the outcome to whoever knows what the executor holds. */
static void fill_executor_next(struct call *call, void *args)
{
	struct object executor = client_pick(call->client, EXECUTOR);
	struct drm_halter_executor_next *next = args;

	next->executor = executor.handle;
	next->flags = sometimes(8, HALTER_NEXT_LEAVE);
	next->deadline_ns = call_deadline(call);
	if (executor.flags & HALTER_EXECUTOR_GUEST && !next->flags) {
		struct object queue = client_pick(call->client, QUEUE);

		next->queue = queue.handle;
		next->seqno = queue.seqno;
	}
	next->flags |= sometimes(4, HALTER_NEXT_SIGMASK);
}

static void done_executor_next(struct call *call, void *args)
{
	const struct drm_halter_executor_next *next = args;

	REQUIRE(next->type == HALTER_SLICE_NONE ||
			(next->cu < call->client->cus && next->slot < HALTER_SLOTS),
		"a slice in slot %u of CU %u", next->slot, next->cu);
}

static void fill_notice_read(struct call *call, void *args)
{
	struct drm_halter_notice_read *read = args;

	read->notices = call_array(call, PICK(1, 2, 40), sizeof(struct drm_halter_notice));
	read->deadline_ns = call_deadline(call);
}

static void fill_client_cap(struct call *call, void *args)
{
	struct drm_halter_client_cap *cap = args;

	cap->resource = random_below(CLIENT_RESOURCES);
	if (one_in(12)) {
		cap->flags = HALTER_CAP_LOWER;
		cap->cap = random_below(cap->resource == HALTER_RESOURCE_MEMORY ? 1 << 18 : 64);
	}
}

static void fill_client_policy(struct call *call, void *args)
{
	struct drm_halter_client_policy *policy = args;

	policy->flags = sometimes(2, HALTER_POLICY_BREAK_RINGS);
	policy->grace_ns = call->client->timed ? PICK(0, MS, 20 * MS) : INT64_MAX;
	if (call->client->timed)
		policy->stall_limit_ns = PICK(0, 0, 1, 50 * MS);
}

static void fill_stall_ask(struct call *call, void *args)
{
	struct object queue = client_pick(call->client, QUEUE);
	struct drm_halter_stall_ask *ask = args;

	ask->cookie = random_cookie();
	if (one_in(2)) {
		ask->queue = queue.handle;
		ask->seqno = queue.seqno;
	} else {
		ask->pool = handle_of(call, POOL);
		ask->index = random_below(CLIENT_FENCES);
	}
}

static void fill_finding_read(struct call *call, void *args)
{
	((struct drm_halter_finding_read *)args)->steps =
		call_array(call, HALTER_MAX_FINDING_STEPS, sizeof(struct drm_halter_ring_step));
}

static void done_finding_read(struct call *call, void *args)
{
	const struct drm_halter_finding *finding =
		&((struct drm_halter_finding_read *)args)->finding;

	REQUIRE(finding->step_count <= HALTER_MAX_FINDING_STEPS &&
			finding->step_count <= finding->length,
		"a finding has %u steps of %u", finding->step_count, finding->length);
}

static void fill_graph_read(struct call *call, void *args)
{
	struct drm_halter_graph_read *read = args;

	read->nodes = call_array(call, PICK(1, 8), sizeof(struct drm_halter_node));
	read->edges = call_array(call, PICK(1, 8), sizeof(struct drm_halter_edge));
}

static void fill_usage_read(struct call *call, void *args)
{
	struct drm_halter_usage_read *read = args;

	read->cus = call_array(call, PICK(1, 4), sizeof(struct drm_halter_cu_usage));
	read->clients = call_array(call, PICK(1, 8), sizeof(struct drm_halter_client_usage));
	read->queues = call_array(call, PICK(1, 8), sizeof(struct drm_halter_queue_usage));
}

static void fill_eventfd_add(struct call *call, void *args)
{
	struct drm_halter_eventfd_add *add = args;

	client_watch(call->client, &add->watch);
	add->cookie = random_cookie();
	add->fd = descriptor_pick(call->client, EVENTFD);
}

static void fill_eventfd_cancel(struct call *call, void *args)
{
	((struct drm_halter_eventfd_cancel *)args)->cookie = random_cookie();
}

static void fill_sync_file_import(struct call *call, void *args)
{
	struct drm_halter_sync_file_import *import = args;

	import->pool = handle_of(call, POOL);
	import->index = random_below(CLIENT_FENCES);
	import->fd = descriptor_pick(call->client, SYNC_FILE);
}

static void fill_buffer_create(struct call *call, void *args)
{
	((struct drm_halter_buffer_create *)args)->size = PICK(1, 1, 3, 16) * getpagesize();
}

/* Of a buffer whose size was spoilt, only the start is mapped. */
static void done_buffer_create(struct call *call, void *args)
{
	const struct drm_halter_buffer_create *create = args;

	client_add(call->client, BUFFER,
		   (struct object){ .handle = create->handle,
				    .offset = create->map_offset,
				    .size = create->size < 1 << 20 ? create->size : 1 << 20 });
}

static void fill_gem_close(struct call *call, void *args)
{
	((struct drm_gem_close *)args)->handle = handle_of(call, BUFFER);
}

static void done_gem_close(struct call *call, void *args)
{
	client_forget(call->client, BUFFER, ((struct drm_gem_close *)args)->handle);
}

static void fill_prime_export(struct call *call, void *args)
{
	struct drm_prime_handle *prime = args;

	prime->handle = handle_of(call, BUFFER);
	prime->flags = sometimes(2, DRM_RDWR);
}

static void done_prime_export(struct call *call, void *args)
{
	descriptor_add(call->client, DMA_BUF, ((struct drm_prime_handle *)args)->fd);
}

static void fill_prime_import(struct call *call, void *args)
{
	((struct drm_prime_handle *)args)->fd = descriptor_pick(call->client, DMA_BUF);
}

static void done_prime_import(struct call *call, void *args)
{
	client_add(call->client, BUFFER,
		   (struct object){ .handle = ((struct drm_prime_handle *)args)->handle });
}

#define CALL(name, ...) { #name, DRM_IOCTL_HALTER_##name, __VA_ARGS__ }
#define CORE_CALL(name, ...) { #name, DRM_IOCTL_##name, __VA_ARGS__ }

const struct call_type call_types[] = {
	CALL(ENGINE_INFO, 1, fill_nothing, NULL),
	CALL(ENGINE_OPEN, 1, fill_engine_open, NULL),
	CALL(CLIENT_PRIORITY, 2, fill_client_priority, NULL),
	CALL(QUEUE_CREATE, 6, fill_queue_create, done_queue_create),
	CALL(QUEUE_DESTROY, 2, fill_queue_destroy, done_queue_destroy),
	CALL(QUEUE_ABORT, 4, fill_queue, NULL),
	CALL(QUEUE_WAIT, 6, fill_queue_wait, NULL),
	CALL(POOL_CREATE, 4, fill_pool_create, done_pool_create),
	CALL(POOL_DESTROY, 3, fill_pool, done_pool_destroy),
	CALL(FENCE_SET, 20, fill_fence_set, NULL),
	CALL(FENCE_WAIT, 6, fill_fence_wait, NULL),
	CALL(SUBMIT, 50, fill_submit, done_submit),
	CALL(JOB_CANCEL, 16, fill_job_name, NULL),
	CALL(JOB_PROGRESS, 6, fill_job_name, done_job_progress),
	CALL(EXECUTOR_CREATE, 6, fill_executor_create, done_executor_create),
	CALL(EXECUTOR_RETIRE, 1, fill_executor, NULL),
	CALL(EXECUTOR_DESTROY, 4, fill_executor, done_executor_destroy),
	CALL(EXECUTOR_NEXT, 6, fill_executor_next, done_executor_next),
	CALL(NOTICE_READ, 6, fill_notice_read, NULL),
	CALL(NOTICE_WAKE, 1, fill_nothing, NULL),
	CALL(CLIENT_CAP, 2, fill_client_cap, NULL),
	CALL(CLIENT_POLICY, 3, fill_client_policy, NULL),
	CALL(STALL_ASK, 8, fill_stall_ask, NULL),
	CALL(FINDING_READ, 10, fill_finding_read, done_finding_read),
	CALL(GRAPH_READ, 2, fill_graph_read, NULL),
	CALL(USAGE_READ, 2, fill_usage_read, NULL),
	CALL(EVENTFD_ADD, 5, fill_eventfd_add, NULL),
	CALL(EVENTFD_CANCEL, 2, fill_eventfd_cancel, NULL),
	CALL(POOL_EXPORT, 3, fill_pool_export, done_pool_export),
	CALL(POOL_IMPORT, 4, fill_pool_import, done_pool_import),
	CALL(SYNC_FILE_IMPORT, 5, fill_sync_file_import, NULL),
	CALL(BUFFER_CREATE, 2, fill_buffer_create, done_buffer_create),
	CORE_CALL(GEM_CLOSE, 3, fill_gem_close, done_gem_close),
	CORE_CALL(PRIME_HANDLE_TO_FD, 2, fill_prime_export, done_prime_export),
	CORE_CALL(PRIME_FD_TO_HANDLE, 2, fill_prime_import, done_prime_import),
};

const size_t nr_call_types = COUNT(call_types);
