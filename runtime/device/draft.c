// SPDX-License-Identifier: MIT
/*
 * The jobs go to a private embedded device, behind a barrier that never lifts. In one queue only a
 * signal of a fence that has already been waited for can close a ring. Most lists have none, so
 * jobs are merely noted until one comes, and the device is not even opened before then.
 */
#include "draft.h"

#include <errno.h>
#include <stdlib.h>

#include "device.h"

#define POOL_FENCES 1024
#define FIRST_ROOM 16
#define ORDER_FLAGS (HALTER_JOB_UNORDERED | HALTER_JOB_BARRIER)
#define GOLDEN_RATIO 0x9e3779b97f4a7c15ull

#define VECTOR(type)            \
	struct {                \
		type *at;       \
		uint32_t count; \
		uint32_t room;  \
	}

/* Makes room for @more elements, and gives zero or -ENOMEM. */
#define RESERVE(vector, more)                                                                   \
	({                                                                                      \
		uint64_t needed_ = (uint64_t)(vector).count + (more);                           \
                                                                                                \
		(vector).at = grow((vector).at, &(vector).room, needed_, sizeof(*(vector).at)); \
		(vector).room < needed_ ? -ENOMEM : 0;                                          \
	})

struct draft_fence {
	uint32_t pool, index; /* as the caller names it */
	bool awaited;
};

struct draft_job {
	uint64_t cookie;
	uint32_t flags;
	uint32_t first_op, op_count;
};

struct halter_draft {
	VECTOR(struct draft_fence) fences;
	/* A hash table of positions in fences, plus one. Its size is zero or a power of two. */
	uint32_t *table;
	uint32_t table_size;

	/* Those after the first sent_count have yet to go to the device. */
	VECTOR(struct draft_job) jobs;
	uint32_t sent_count;
	/* Until it is sent, an operation has no pool, and its index is a position in fences. */
	VECTOR(struct drm_halter_fence_op) ops;

	struct halter_device *device;
	uint32_t queue;
	VECTOR(uint32_t) pools;
	VECTOR(struct drm_halter_ring_step) steps;
	bool is_full; /* the device will take no more, and rings are left to submission */
};

/* Changes nothing for want of memory. */
static void *grow(void *elements, uint32_t *room, uint64_t needed, size_t size)
{
	uint64_t doubled = 2 * needed + FIRST_ROOM;
	void *grown;

	if (needed <= *room || doubled > UINT32_MAX)
		return elements;
	grown = reallocarray(elements, doubled, size);
	if (!grown)
		return elements;
	*room = doubled;
	return grown;
}

static uint32_t *table_find(const struct halter_draft *draft, uint32_t pool, uint32_t index)
{
	uint64_t hash = ((uint64_t)pool << 32 | index) * GOLDEN_RATIO;

	for (uint32_t at = hash >> 32;; at++) {
		uint32_t *entry = &draft->table[at & (draft->table_size - 1)];

		if (!*entry || (draft->fences.at[*entry - 1].pool == pool &&
				draft->fences.at[*entry - 1].index == index))
			return entry;
	}
}

static int table_reserve(struct halter_draft *draft, uint32_t more)
{
	uint64_t size = draft->table_size ?: FIRST_ROOM;
	uint32_t *table;

	while (size < 2 * ((uint64_t)draft->fences.count + more))
		size *= 2;
	if (size == draft->table_size)
		return 0;
	table = size <= UINT32_MAX ? calloc(size, sizeof(*table)) : NULL;
	if (!table)
		return -ENOMEM;

	free(draft->table);
	draft->table = table;
	draft->table_size = size;
	for (uint32_t i = 0; i < draft->fences.count; i++)
		*table_find(draft, draft->fences.at[i].pool, draft->fences.at[i].index) = i + 1;
	return 0;
}

static void note_op(struct halter_draft *draft, const struct drm_halter_fence_op *op)
{
	uint32_t *entry = table_find(draft, op->pool, op->index);

	if (!*entry) {
		draft->fences.at[draft->fences.count] =
			(struct draft_fence){ .pool = op->pool, .index = op->index };
		*entry = ++draft->fences.count;
	}
	draft->fences.at[*entry - 1].awaited |= op->type == HALTER_FENCE_OP_WAIT;
	draft->ops.at[draft->ops.count++] =
		(struct drm_halter_fence_op){ .index = *entry - 1, .type = op->type };
}

static int note_job(struct halter_draft *draft, const struct drm_halter_job *job)
{
	const char *ops = (const char *)(uintptr_t)job->fence_ops.pointer;
	uint32_t count = job->fence_ops.count;

	if (RESERVE(draft->jobs, 1) || RESERVE(draft->ops, count) ||
	    RESERVE(draft->fences, count) || table_reserve(draft, count))
		return -ENOMEM;

	draft->jobs.at[draft->jobs.count++] = (struct draft_job){
		.cookie = job->cookie,
		.flags = job->flags & ORDER_FLAGS,
		.first_op = draft->ops.count,
		.op_count = count,
	};
	for (size_t i = 0; i < count; i++)
		note_op(draft, (const void *)(ops + i * job->fence_ops.stride));
	return 0;
}

static bool may_close_ring(const struct halter_draft *draft, const struct draft_job *job)
{
	for (uint32_t i = job->first_op; i < job->first_op + job->op_count; i++) {
		const struct drm_halter_fence_op *op = &draft->ops.at[i];

		if (op->type == HALTER_FENCE_OP_SIGNAL && draft->fences.at[op->index].awaited)
			return true;
	}
	return false;
}

static int pool_create(struct halter_device *device, uint32_t count, uint32_t *handle)
{
	struct drm_halter_pool_create args = { .count = count };
	int ret = halter_device_call(device, DRM_IOCTL_HALTER_POOL_CREATE, &args);

	*handle = args.handle;
	return ret;
}

static int gated_queue_create(struct halter_device *device, uint32_t *queue)
{
	struct drm_halter_fence_op wait = { .type = HALTER_FENCE_OP_WAIT };
	struct drm_halter_job gate = {
		.grain = 1,
		.fence_ops = HALTER_ARRAY(&wait, 1),
		.flags = HALTER_JOB_BARRIER,
	};
	struct drm_halter_submit submit = { .jobs = HALTER_ARRAY(&gate, 1) };
	struct drm_halter_queue_create create = {};
	int ret;

	ret = halter_device_call(device, DRM_IOCTL_HALTER_QUEUE_CREATE, &create) ?:
		      pool_create(device, 1, &wait.pool);
	*queue = create.handle;
	submit.queue = create.handle;
	return ret ?: halter_device_submit(device, &submit);
}

static int device_open(struct halter_draft *draft)
{
	char reason[HALTER_DEVICE_REASON_SIZE];
	struct halter_device *device;
	int ret = halter_device_open(HALTER_DEVICE_EMBEDDED, 1, &device, reason);

	if (ret)
		return ret;

	ret = gated_queue_create(device, &draft->queue);
	if (ret)
		halter_device_close(device);
	else
		draft->device = device;
	return ret;
}

static int device_prepare(struct halter_draft *draft)
{
	int ret = draft->device ? 0 : device_open(draft);

	while (!ret && draft->pools.count * POOL_FENCES < draft->fences.count) {
		ret = RESERVE(draft->pools, 1);
		if (!ret)
			ret = pool_create(draft->device, POOL_FENCES,
					  &draft->pools.at[draft->pools.count]);
		draft->pools.count += !ret;
	}
	return ret;
}

/* With @ring_length, a job that closes a ring is refused, and leaves what fits of it in steps. */
static int send_job(struct halter_draft *draft, const struct draft_job *job, uint32_t *ring_length)
{
	struct drm_halter_fence_op *ops = &draft->ops.at[job->first_op];
	struct drm_halter_job desc = {
		.cookie = job->cookie,
		.grain = 1,
		.fence_ops = HALTER_ARRAY(ops, job->op_count),
		.flags = job->flags,
	};
	struct drm_halter_submit args = {
		.jobs = HALTER_ARRAY(&desc, 1),
		.ring = HALTER_ARRAY(draft->steps.at, ring_length ? draft->steps.room : 0),
		.queue = draft->queue,
		.flags = ring_length ? HALTER_SUBMIT_REFUSE_RING : 0,
	};
	int ret;

	for (uint32_t i = 0; i < job->op_count && !ops[i].pool; i++) {
		ops[i].pool = draft->pools.at[ops[i].index / POOL_FENCES];
		ops[i].index %= POOL_FENCES;
	}
	ret = halter_device_submit(draft->device, &args);
	if (ring_length)
		*ring_length = args.ring_length;
	return ret;
}

static void name_fence(const struct halter_draft *draft, struct drm_halter_ring_step *step)
{
	const struct draft_fence *fences = draft->fences.at;

	for (const uint32_t *pool = draft->pools.at; *pool != step->pool; pool++)
		fences += POOL_FENCES;
	step->pool = fences[step->index].pool;
	step->index = fences[step->index].index;
}

static int send_closer(struct halter_draft *draft, const struct draft_job *job, bool refuse,
		       struct halter_draft_ring *ring)
{
	uint32_t length;
	int ret;

	while ((ret = send_job(draft, job, &length)) == -EDEADLK && length > draft->steps.room) {
		if (RESERVE(draft->steps, length))
			return -ENOMEM;
	}
	if (ret != -EDEADLK)
		return ret;

	for (uint32_t i = 0; i < length; i++) {
		if (draft->steps.at[i].type == HALTER_RING_FENCE)
			name_fence(draft, &draft->steps.at[i]);
	}
	*ring = (struct halter_draft_ring){ .steps = draft->steps.at, .length = length };
	return refuse ? -EDEADLK : send_job(draft, job, NULL);
}

static int send_all(struct halter_draft *draft, bool refuse, struct halter_draft_ring *ring)
{
	int ret = device_prepare(draft);

	while (!ret && draft->sent_count < draft->jobs.count - 1) {
		ret = send_job(draft, &draft->jobs.at[draft->sent_count], NULL);
		draft->sent_count += !ret;
	}
	return ret ?: send_closer(draft, &draft->jobs.at[draft->sent_count], refuse, ring);
}

int halter_draft_append(struct halter_draft *draft, const struct drm_halter_job *job, bool refuse,
			struct halter_draft_ring *ring)
{
	int ret;

	*ring = (struct halter_draft_ring){};
	if (draft->is_full || !(job->fence_ops.count || job->flags & HALTER_JOB_BARRIER))
		return 0;

	ret = note_job(draft, job);
	if (ret || !may_close_ring(draft, &draft->jobs.at[draft->jobs.count - 1]))
		return ret;

	ret = send_all(draft, refuse, ring);
	draft->is_full = ret == -ENOSPC;
	if (ret && !draft->is_full) {
		draft->ops.count = draft->jobs.at[--draft->jobs.count].first_op;
		return ret;
	}
	draft->jobs.count = 0;
	draft->sent_count = 0;
	draft->ops.count = 0;
	return 0;
}

struct halter_draft *halter_draft_create(void)
{
	return calloc(1, sizeof(struct halter_draft));
}

void halter_draft_destroy(struct halter_draft *draft)
{
	if (!draft)
		return;
	if (draft->device)
		halter_device_close(draft->device);
	free(draft->steps.at);
	free(draft->pools.at);
	free(draft->ops.at);
	free(draft->jobs.at);
	free(draft->table);
	free(draft->fences.at);
	free(draft);
}
