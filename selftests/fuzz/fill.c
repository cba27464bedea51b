// SPDX-License-Identifier: MIT
/*
 * Bytes taken as they come would name no object and be refused at once. So a structure is drawn
 * field by field, from few enough values that calls meet, and then sometimes has one byte spoilt.
 *
 * The embedded device believes any pointer outside the null page, so an array is always what it says
 * that it is, or else null.
 */
#include <stdlib.h>
#include <string.h>

#include "call.h"
#include "draw.h"
#include "fuzz.h"
#include "sim/machine.h"

#define FENCES 4
#define COOKIES 4
#define MAX_ARRAYS 2
#define LONGEST_SLEEP_NS (50 * MS)

/* What spoil() must leave as it is, in the structure that is being drawn. */
struct guard {
	struct drm_halter_array *arrays[MAX_ARRAYS];
	unsigned int nr_arrays;
};

typedef void fill_fn(struct call *call, struct guard *guard, void *structure);

static void spoil(const struct guard *guard, void *structure, size_t size)
{
	unsigned char *byte;

	if (!draw_rarely())
		return;
	byte = (unsigned char *)structure + draw(size < 256 ? size : 256);
	for (unsigned int i = 0; i < guard->nr_arrays; i++) {
		if ((uintptr_t)byte - (uintptr_t)guard->arrays[i] < sizeof(*guard->arrays[i]))
			return;
	}
	*byte = draw(256);
}

static void fill_structure(struct call *call, fill_fn *fill, void *structure, size_t size)
{
	struct guard guard = {};

	fill(call, &guard, structure);
	spoil(&guard, structure, size);
}

/* Elements are drawn by @fill, or are left for the device to write. */
static void fill_array(struct call *call, struct guard *guard, struct drm_halter_array *array,
		       __u32 count, size_t size, fill_fn *fill)
{
	char *block;

	guard->arrays[guard->nr_arrays++] = array;
	*array = (struct drm_halter_array){ .count = count, .stride = size };
	if (draw_rarely()) {
		if (draw(2)) {
			array->count = draw_amount();
			array->stride = draw(2) ? draw_amount() : size;
			return;
		}
		array->stride += 8 * draw(4);
	}
	if (!count)
		return;

	block = calloc(count, array->stride);
	assert(block);
	call->blocks[call->nr_blocks++] = block;
	array->pointer = (uintptr_t)block;
	for (size_t i = 0; fill && i < count; i++)
		fill_structure(call, fill, block + i * array->stride, array->stride);
}

static struct object *draw_object(struct call *call, enum kind kind)
{
	unsigned int made = call->user->nr_made[kind];

	return &call->user->objects[kind][draw(made && made < KEPT_OBJECTS ? made : KEPT_OBJECTS)];
}

static void draw_fence(struct call *call, __u32 *pool, __u32 *index)
{
	*pool = draw_object(call, POOL)->handle;
	*index = draw(FENCES);
}

static void draw_job_number(struct call *call, __u32 *handle, __u64 *seqno)
{
	const struct object *queue = draw_object(call, QUEUE);

	*handle = queue->handle;
	*seqno = queue->seqno - draw(queue->seqno < 4 ? queue->seqno + 1 : 4);
}

static void draw_deadline(struct call *call, __s64 *deadline_ns)
{
	u64 ns = draw_duration();

	*deadline_ns = ns ? machine_now() + ns : 0;
	call->deadline_ns = deadline_ns;
}

static __s32 draw_priority(void)
{
	return (__s32)((draw(3) + 1) % 3) - 1;
}

static void fill_nothing(struct call *call, struct guard *guard, void *structure)
{
}

static void fill_engine_open(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_engine_open *args = structure;

	args->uuid[0] = draw(2) ? 0 : draw(HALTER_MAX_ACCELERATORS + 2);
}

static uint32_t draw_engine(void)
{
	return draw(4) == 3 ? 1 + draw(2) : 0;
}

static void fill_queue_create(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_queue_create *args = structure;

	args->engine = draw_engine();
	args->priority = draw_priority();
	args->throttle = draw(2) ? draw(HALTER_MAX_THROTTLE + 2) : 0;
}

static void fill_queue(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_destroy *args = structure;

	args->handle = draw_object(call, QUEUE)->handle;
	if (call->request == DRM_IOCTL_HALTER_QUEUE_DESTROY)
		args->flags = draw(2);
}

static void fill_queue_wait(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_queue_wait *args = structure;

	draw_job_number(call, &args->queue, &args->seqno);
	draw_deadline(call, &args->deadline_ns);
}

static void fill_pool_create(struct call *call, struct guard *guard, void *structure)
{
	((struct drm_halter_pool_create *)structure)->count = FENCES + draw_amount();
}

static void fill_pool(struct call *call, struct guard *guard, void *structure)
{
	((struct drm_halter_destroy *)structure)->handle = draw_object(call, POOL)->handle;
}

static void fill_host_op(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_fence_op *op = structure;

	draw_fence(call, &op->pool, &op->index);
	op->type = HALTER_FENCE_OP_SIGNAL + draw(HALTER_FENCE_OP_RENEW);
}

static void fill_fence_set(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_fence_set *args = structure;

	fill_array(call, guard, &args->ops, 1 + draw(3), sizeof(struct drm_halter_fence_op),
		   fill_host_op);
}

static void fill_watch(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_fence_watch *watch = structure;

	draw_fence(call, &watch->pool, &watch->index);
	watch->count = draw(2);
}

static void fill_fence_wait(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_fence_wait *args = structure;

	fill_array(call, guard, &args->watches, 1 + draw(3), sizeof(struct drm_halter_fence_watch),
		   fill_watch);
	args->flags = draw(2);
	draw_deadline(call, &args->deadline_ns);
}

static void fill_job_op(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_fence_op *op = structure;

	draw_fence(call, &op->pool, &op->index);
	op->type = draw(5) % 3;
	if (op->type != HALTER_FENCE_OP_RESET && draw(4) == 3)
		op->flags = op->type ? HALTER_FENCE_OP_REARM : HALTER_FENCE_OP_LATCH;
}

static void fill_job(struct call *call, struct guard *guard, void *structure)
{
	static const __u32 flags[] = {
		0,
		0,
		HALTER_JOB_UNORDERED,
		HALTER_JOB_UNORDERED,
		HALTER_JOB_NOTIFY,
		HALTER_JOB_BARRIER,
		HALTER_JOB_BARRIER | HALTER_JOB_UNORDERED,
		HALTER_JOB_INHERIT_ERROR,
		HALTER_JOB_BRIEF,
		HALTER_JOB_INDIRECT,
		HALTER_JOB_COOPERATIVE,
		HALTER_JOB_OBSERVER | HALTER_JOB_UNORDERED,
	};
	struct drm_halter_job *job = structure;

	job->cookie = draw(COOKIES);
	job->flags = flags[draw(sizeof(flags) / sizeof(*flags))];
	job->grain = 1;
	if (job->flags & HALTER_JOB_COOPERATIVE) {
		job->units = draw(MAX_CUS + 1);
	} else if (!(job->flags & (HALTER_JOB_INDIRECT | HALTER_JOB_OBSERVER))) {
		job->units = draw_amount();
		job->grain = draw_amount() ?: 1;
	}
	job->limit_ns = draw_duration();
	memset(job->label, 'j', sizeof(job->label) - 1);
	fill_array(call, guard, &job->fence_ops, draw(4), sizeof(struct drm_halter_fence_op),
		   fill_job_op);
}

static void fill_submit(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_submit *args = structure;

	args->queue = draw_object(call, QUEUE)->handle;
	args->flags = draw(4) == 3 ? HALTER_SUBMIT_REFUSE_RING : 0;
	args->wake_ns = draw(4) == 3 ? draw(2) ?: HALTER_FOREVER : 0;
	fill_array(call, guard, &args->ring, draw(4), sizeof(struct drm_halter_ring_step), NULL);
	fill_array(call, guard, &args->jobs, 1 + (draw(2) ? draw(MAX_BATCH) : 0),
		   sizeof(struct drm_halter_job), fill_job);
}

static void fill_executor_create(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_executor_create *args = structure;

	args->engine = draw_engine();
	args->flags = draw(2);
	args->cu = args->flags ? HALTER_CU_ANY : draw(MAX_CUS + 1) - 1;
}

static void fill_executor(struct call *call, struct guard *guard, void *structure)
{
	((struct drm_halter_destroy *)structure)->handle = draw_object(call, EXECUTOR)->handle;
}

static void draw_outcome(const struct object *executor, struct drm_halter_executor_next *args)
{
	unsigned int choice = draw(8);

	if (choice == 7) {
		args->outcome = HALTER_OUTCOME_FAILED;
	} else if (executor->slice_type == HALTER_SLICE_COUNT) {
		args->outcome = choice < 6 ? HALTER_OUTCOME_COUNTED : HALTER_OUTCOME_RAN;
		args->done = draw_amount();
	} else if (choice < 3) {
		args->outcome = HALTER_OUTCOME_RAN;
		args->done = executor->slice_count;
	} else {
		args->outcome = choice < 5 ? HALTER_OUTCOME_RAN : HALTER_OUTCOME_PARKED;
		args->done = draw_amount() % executor->slice_count;
	}
}

static void fill_executor_next(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_executor_next *args = structure;

	call->object = draw_object(call, EXECUTOR);
	args->executor = call->object->handle;
	args->flags = draw(8) == 7 ? HALTER_NEXT_LEAVE : 0;
	if (call->object->slice_type != HALTER_SLICE_NONE)
		draw_outcome(call->object, args);
	if (call->object->is_guest && !args->flags)
		draw_job_number(call, &args->queue, &args->seqno);
	draw_deadline(call, &args->deadline_ns);
}

static void fill_priority(struct call *call, struct guard *guard, void *structure)
{
	((struct drm_halter_client_priority *)structure)->priority = draw_priority();
}

/* It is the start of each structure that has one. */
static void fill_job_name(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_job_name *name = structure;

	name->cookie = draw(COOKIES);
	draw_fence(call, &name->pool, &name->index);
}

static void fill_cap(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_client_cap *args = structure;

	args->resource = draw(HALTER_RESOURCE_MEMORY + 1);
	args->flags = draw(4) == 3 ? HALTER_CAP_LOWER : 0;
	args->cap = draw_amount();
}

static void fill_eventfd_add(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_eventfd_add *args = structure;

	fill_watch(call, guard, &args->watch);
	args->cookie = draw(COOKIES);
	args->fd = call->user->eventfd;
}

static void fill_eventfd_cancel(struct call *call, struct guard *guard, void *structure)
{
	((struct drm_halter_eventfd_cancel *)structure)->cookie = draw(COOKIES);
}

static void fill_policy(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_client_policy *args = structure;

	args->grace_ns = draw_duration();
	args->stall_limit_ns = draw_duration();
	args->flags = draw(2);
}

static void fill_stall_ask(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_stall_ask *args = structure;

	if (draw(2))
		draw_job_number(call, &args->queue, &args->seqno);
	else
		draw_fence(call, &args->pool, &args->index);
}

static void fill_finding_read(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_finding_read *args = structure;

	fill_array(call, guard, &args->steps, HALTER_MAX_FINDING_STEPS,
		   sizeof(struct drm_halter_ring_step), NULL);
}

static void fill_graph_read(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_graph_read *args = structure;

	fill_array(call, guard, &args->nodes, 1 + draw(8), sizeof(struct drm_halter_node), NULL);
	fill_array(call, guard, &args->edges, 1 + draw(8), sizeof(struct drm_halter_edge), NULL);
}

static void fill_notice_read(struct call *call, struct guard *guard, void *structure)
{
	struct drm_halter_notice_read *args = structure;

	fill_array(call, guard, &args->notices, 1 + draw(4), sizeof(struct drm_halter_notice),
		   NULL);
	draw_deadline(call, &args->deadline_ns);
}

#define ROW(NAME, fill, weight) { DRM_IOCTL_HALTER_##NAME, fill, weight }

static const struct row {
	unsigned long request;
	fill_fn *fill;
	unsigned int weight;
} rows[] = {
	ROW(ENGINE_INFO, fill_nothing, 1),
	ROW(ENGINE_OPEN, fill_engine_open, 2),
	ROW(QUEUE_CREATE, fill_queue_create, 3),
	ROW(QUEUE_DESTROY, fill_queue, 1),
	ROW(QUEUE_WAIT, fill_queue_wait, 1),
	ROW(POOL_CREATE, fill_pool_create, 1),
	ROW(POOL_DESTROY, fill_pool, 1),
	ROW(FENCE_SET, fill_fence_set, 6),
	ROW(FENCE_WAIT, fill_fence_wait, 2),
	ROW(SUBMIT, fill_submit, 24),
	ROW(EXECUTOR_CREATE, fill_executor_create, 3),
	ROW(EXECUTOR_RETIRE, fill_executor, 1),
	ROW(EXECUTOR_DESTROY, fill_executor, 1),
	ROW(EXECUTOR_NEXT, fill_executor_next, 24),
	ROW(CLIENT_PRIORITY, fill_priority, 1),
	ROW(QUEUE_ABORT, fill_queue, 1),
	ROW(JOB_CANCEL, fill_job_name, 2),
	ROW(JOB_PROGRESS, fill_job_name, 1),
	ROW(CLIENT_CAP, fill_cap, 1),
	ROW(EVENTFD_ADD, fill_eventfd_add, 1),
	ROW(EVENTFD_CANCEL, fill_eventfd_cancel, 1),
	ROW(CLIENT_POLICY, fill_policy, 3),
	ROW(STALL_ASK, fill_stall_ask, 3),
	ROW(FINDING_READ, fill_finding_read, 3),
	ROW(GRAPH_READ, fill_graph_read, 2),
	ROW(NOTICE_READ, fill_notice_read, 2),
	ROW(NOTICE_WAKE, fill_nothing, 1),
};

#define NR_ROWS (sizeof(rows) / sizeof(*rows))
#define ONE_MORE(NAME, name, type) +1

_Static_assert(NR_ROWS == 0 HALTER_IOCTLS(ONE_MORE), "each ioctl needs a row");

static const struct row *draw_row(void)
{
	const struct row *row = rows;
	unsigned int total = 0;

	for (size_t i = 0; i < NR_ROWS; i++)
		total += rows[i].weight;
	for (unsigned int left = draw(total); left >= row->weight; row++)
		left -= row->weight;
	return row;
}

struct call *call_draw(struct user *user)
{
	const struct row *row = draw_row();
	struct call *call = call_new(user, row->request);
	__s64 latest_ns = machine_now() + LONGEST_SLEEP_NS;

	fill_structure(call, row->fill, call->args, _IOC_SIZE(row->request));
	if (call->deadline_ns && *call->deadline_ns > latest_ns)
		*call->deadline_ns = latest_ns;
	return call;
}
