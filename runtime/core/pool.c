// SPDX-License-Identifier: MIT
/* Events are made in blocks, each with a pool of fences, and are used again rather than freed. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/cap.h"
#include "core/job.h"
#include "core/util.h"

#define FIRST_BLOCK 128
#define LARGEST_BLOCK 16384

struct core_event_block {
	struct core_event_block *older;
	struct halter_device_pool pool;
	uint32_t count, used;
	struct core_event events[];
};

/* A large graph would otherwise spend more on page faults than on its commands. */
static void *alloc_block(size_t size)
{
	const bool is_huge = size >= CORE_HUGE_PAGE;
	void *block;

	if (posix_memalign(&block, is_huge ? CORE_HUGE_PAGE : HALTER_KERNEL_ALIGN, size))
		return NULL;
	if (is_huge)
		madvise(block, size, MADV_HUGEPAGE);
	return block;
}

static int add_block(struct core_session *session)
{
	struct core_event_block *older = session->event_blocks, *block;
	uint32_t count = older ? core_min(2ull * older->count, LARGEST_BLOCK) : FIRST_BLOCK;
	int err;

	block = alloc_block(sizeof(*block) + count * sizeof(block->events[0]));
	if (!block)
		return -ENOMEM;
	err = halter_device_pool_create(session->device, count, &block->pool);
	if (err) {
		free(block);
		return err;
	}
	block->older = older;
	block->count = count;
	block->used = 0;
	session->event_blocks = block;
	return 0;
}

static int take_unused(struct core_session *session, struct core_event **result)
{
	struct core_event_block *block = session->event_blocks;
	struct core_event *event;

	if (!block || block->used == block->count) {
		int err = add_block(session);

		if (err)
			return err;
		block = session->event_blocks;
	}
	event = &block->events[block->used];
	event->session = session;
	event->uses = 0;
	event->pool = block->pool.handle;
	event->index = block->used++;
	event->fence = &block->pool.fences[event->index];
	*result = event;
	return 0;
}

struct core_event *core_pool_find(struct core_session *session, uint32_t pool, uint32_t index)
{
	for (struct core_event_block *block = session->event_blocks; block; block = block->older) {
		if (block->pool.handle == pool)
			return index < block->used ? &block->events[index] : NULL;
	}
	return NULL;
}

static void release(struct core_ref *ref)
{
	struct core_event *event = core_container_of(ref, struct core_event, ref);
	struct core_queue *queue = event->queue;

	if (event->session->inherited)
		return;
	if (!queue && !event->signalled) {
		core_fence_abandon(event, NULL);
		core_event_close_fd(event);
	}
	if (event->gate)
		core_event_put(event->gate);
	core_pool_return(event);
	if (queue)
		core_ref_put(&queue->ref);
}

static int take_any(struct core_session *session, struct core_event **event)
{
	const size_t kept = offsetof(struct core_event, outcome);
	const size_t cleared = offsetof(struct core_event, inline_data);
	int err = 0;

	pthread_mutex_lock(&session->lock);
	*event = SLIST_FIRST(&session->free_events);
	if (*event)
		SLIST_REMOVE_HEAD(&session->free_events, next);
	else
		err = take_unused(session, event);
	/* Under the lock, since a report may look at any event that it finds by its fence. */
	if (!err) {
		memset((char *)*event + kept, 0, cleared - kept);
		(*event)->uses++;
		core_ref_init(&(*event)->ref, release);
	}
	/* An executor may have had the next one in its cache. */
	if (!SLIST_EMPTY(&session->free_events))
		core_prefetch_to_write(SLIST_FIRST(&session->free_events), cleared + 1);
	pthread_mutex_unlock(&session->lock);
	return err;
}

int core_pool_take(struct core_session *session, struct core_event **result)
{
	struct core_patience patience = {};
	int err;

	do {
		err = take_any(session, result);
	} while (core_wait_for_room(session, &patience, err));
	return err;
}

void core_pool_return(struct core_event *event)
{
	struct core_session *session = event->session;

	pthread_mutex_lock(&session->lock);
	event->is_free = true;
	SLIST_INSERT_HEAD(&session->free_events, event, next);
	pthread_mutex_unlock(&session->lock);
}
