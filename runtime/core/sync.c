// SPDX-License-Identifier: MIT
/*
 * A sync that is not shared borrows the fence of an event, and keeps it until no command names the
 * sync. So it costs no pool of the device's, and a new sync never meets an old one's commands.
 */
#include "core/sync.h"

#include <errno.h>
#include <stdlib.h>

#include "core/item.h"

_Static_assert(CORE_MAX_POOL_SYNCS == HALTER_MAX_POOL_FENCES, "a pool is one of the device's");

static void release_pool(struct core_ref *ref)
{
	struct core_sync_pool *pool = core_container_of(ref, struct core_sync_pool, ref);
	struct core_session *session = pool->session;

	if (session->inherited)
		return;
	pthread_mutex_lock(&session->lock);
	LIST_REMOVE(pool, link);
	pthread_mutex_unlock(&session->lock);
	halter_device_pool_destroy(session->device, &pool->handle);
	free(pool);
}

/* Imports @fd, or if that is negative makes a pool of @count. */
static int open_pool(int fd, uint32_t count, struct core_sync_pool **result)
{
	struct core_session *session;
	struct core_sync_pool *pool;
	int err;

	err = core_session_start(&session);
	if (err)
		return err;
	if (halter_device_kind(session->device) != HALTER_DEVICE_MODULE)
		return -EOPNOTSUPP;
	pool = calloc(1, sizeof(*pool));
	if (!pool)
		return -ENOMEM;
	if (fd < 0)
		err = halter_device_pool_create(session->device, count, &pool->handle);
	else
		err = halter_device_pool_import(session->device, fd, &pool->handle, &count);
	if (err) {
		free(pool);
		return err;
	}
	core_ref_init(&pool->ref, release_pool);
	pool->session = session;
	pool->count = count;
	pthread_mutex_lock(&session->lock);
	LIST_INSERT_HEAD(&session->sync_pools, pool, link);
	pthread_mutex_unlock(&session->lock);
	*result = pool;
	return 0;
}

int core_sync_pool_create(uint32_t count, struct core_sync_pool **pool)
{
	return open_pool(-1, count, pool);
}

int core_sync_pool_import(int fd, struct core_sync_pool **pool)
{
	return fd < 0 ? -EBADF : open_pool(fd, 0, pool);
}

int core_sync_pool_export(struct core_sync_pool *pool)
{
	if (pool->session->inherited)
		return -ENODEV;
	return halter_device_pool_export(pool->session->device, &pool->handle);
}

uint32_t core_sync_pool_count(const struct core_sync_pool *pool)
{
	return pool->count;
}

void core_sync_pool_put(struct core_sync_pool *pool)
{
	core_ref_put(&pool->ref);
}

static void release(struct core_ref *ref)
{
	struct core_sync *sync = core_container_of(ref, struct core_sync, ref);

	if (sync->session->inherited)
		return;
	if (sync->own) {
		core_pool_return(sync->own);
	} else {
		pthread_mutex_lock(&sync->session->lock);
		LIST_REMOVE(sync, link);
		pthread_mutex_unlock(&sync->session->lock);
		core_sync_pool_put(sync->shared);
	}
	free(sync);
}

static int borrow_fence(struct core_sync *sync)
{
	int err = core_event_create(core_device_get(), &sync->own);

	if (err)
		return err;
	sync->session = sync->own->session;
	sync->fence = sync->own->fence;
	sync->pool = sync->own->pool;
	sync->index = sync->own->index;
	pthread_mutex_lock(&sync->session->lock);
	sync->own->sync = sync;
	pthread_mutex_unlock(&sync->session->lock);
	return 0;
}

static int join_pool(struct core_sync *sync, struct core_sync_pool *pool)
{
	if (pool->session->inherited)
		return -ENODEV;
	if (sync->name.index >= pool->count)
		return -EINVAL;
	core_ref_get(&pool->ref);
	sync->shared = pool;
	sync->session = pool->session;
	sync->pool = pool->handle.handle;
	sync->index = sync->name.index;
	sync->fence = &pool->handle.fences[sync->index];
	pthread_mutex_lock(&sync->session->lock);
	LIST_INSERT_HEAD(&pool->syncs, sync, link);
	pthread_mutex_unlock(&sync->session->lock);
	return 0;
}

int core_sync_create(struct core_sync_pool *pool, const struct core_sync_name *name,
		     struct core_sync **result)
{
	struct core_sync *sync = calloc(1, sizeof(*sync));
	int err;

	if (!sync)
		return -ENOMEM;
	core_ref_init(&sync->ref, release);
	sync->name = *name;
	err = pool ? join_pool(sync, pool) : borrow_fence(sync);
	if (err)
		free(sync);
	else
		*result = sync;
	return err;
}

void core_sync_destroy(struct core_sync *sync, struct core_call call)
{
	if (sync->own && !sync->session->inherited)
		core_fence_abandon(sync->own, call.site);
	core_ref_put(&sync->ref);
}

struct core_ref *core_sync_ref(struct core_sync *sync)
{
	return &sync->ref;
}

static int set(struct core_sync *sync, uint32_t type, struct core_deed *deed, struct core_call call)
{
	struct core_session *session = sync->session;
	uint64_t now = core_device_time();
	int err;

	if (session->inherited)
		return -ENODEV;
	err = halter_device_fence_set_as(session->device, sync->pool, sync->index, type,
					 (uintptr_t)call.site);
	if (err)
		return err;
	core_findings_deliver(session);
	pthread_mutex_lock(&session->lock);
	if (now >= deed->time_ns)
		*deed = (struct core_deed){ .time_ns = now, .origin.call = call };
	pthread_mutex_unlock(&session->lock);
	return 0;
}

int core_sync_signal(struct core_sync *sync, struct core_call call)
{
	return set(sync, HALTER_FENCE_OP_SIGNAL, &sync->signal, call);
}

int core_sync_reset(struct core_sync *sync, struct core_call call)
{
	return set(sync, HALTER_FENCE_OP_RESET, &sync->reset, call);
}

static void forgive(struct core_sync *sync, struct core_queue *queue)
{
	uint64_t seqno = 0;

	pthread_mutex_lock(&sync->session->lock);
	if (sync->failed_queue == queue->handle.handle) {
		seqno = sync->failed_seqno;
		sync->failed_queue = 0;
	}
	pthread_mutex_unlock(&sync->session->lock);
	if (seqno)
		core_queue_forgive(queue, seqno);
}

/* The cause may be in any queue of lists, and its retirement puts it in the log. */
static int tell_failure(struct core_sync *sync)
{
	struct drm_halter_fence_watch watch = { .pool = sync->pool, .index = sync->index };
	struct core_queue *queue = NULL;

	/* This call gets in only when the queues show all that the failure has led to. */
	halter_device_fence_wait(sync->session->device, &watch, 1, 0, 0, NULL);
	while ((queue = core_queue_next(sync->session, queue))) {
		if (!queue->executions)
			continue;
		core_retire(queue, halter_device_queue_retired(&queue->handle), NULL);
		forgive(sync, queue);
	}
	return -EIO;
}

static int wait_for(struct core_sync *sync, struct core_call call, uint64_t timeout_ns)
{
	struct core_awaited awaited = { .call = call, .pool = sync->pool, .index = sync->index };
	uint64_t word = halter_device_fence_word(sync->fence);

	if (HALTER_FENCE_STATE(word) == HALTER_FENCE_PENDING) {
		int err = core_fence_await(sync->session, &sync->vigil, &awaited, word,
					   core_deadline(timeout_ns));

		if (err)
			return err;
		word = halter_device_fence_word(sync->fence);
	}
	core_findings_deliver(sync->session);
	return HALTER_FENCE_STATE(word) == HALTER_FENCE_FAILED ? tell_failure(sync) : 0;
}

int core_sync_wait(struct core_sync *sync, struct core_call call, uint64_t timeout_ns)
{
	int err;

	if (sync->session->inherited)
		return -ENODEV;
	core_ref_get(&sync->ref);
	err = wait_for(sync, call, timeout_ns);
	core_ref_put(&sync->ref);
	return err;
}

struct core_span_ns core_sync_times(const struct core_sync *sync)
{
	uint64_t end = __atomic_load_n(&sync->fence->end_ns, __ATOMIC_RELAXED);

	return (struct core_span_ns){ halter_device_fence_start(sync->fence) ?: end, end };
}
