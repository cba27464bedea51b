// SPDX-License-Identifier: MIT
#include "core/origin.h"

#include <string.h>

#include "core/item.h"

static void name_kernel(const struct core_plan *plan, struct core_origin *origin)
{
	if (plan->kind == CORE_WORK_DISPATCH)
		strncat(origin->kernel, plan->launch.kernel->name, sizeof(origin->kernel) - 1);
}

void core_item_origin(const struct core_item *item, struct core_origin *origin)
{
	*origin = (struct core_origin){
		.call = item->place.call,
		.update = item->place.update,
		.list = item->place.list,
		.position = item->place.position,
		.ring_wait = item->ring_wait,
	};
	name_kernel(&item->plan, origin);
}

void core_command_origin(const struct core_event *command, struct core_origin *origin)
{
	if (command->item) {
		core_item_origin(command->item, origin);
		origin->submitted_ns = command->submitted_ns;
		if (origin->list)
			origin->execution = command->execution;
	} else {
		*origin = (struct core_origin){
			.call = { command->call, command->call_site },
			.position = command->seqno,
		};
		name_kernel(&command->plan, origin);
	}
	origin->queue = command->queue->name;
}

/* One that has never run is the likeliest to have been forgotten. */
static void find_recorded(const struct core_sync *sync, struct core_fence_facts *facts)
{
	const struct core_item *found = NULL;

	for (const struct core_item *item = LIST_FIRST(&sync->signallers); item;
	     item = LIST_NEXT(item, link)) {
		if (!item->running && (!found || found->has_run))
			found = item;
	}
	if (!found)
		return;
	core_item_origin(found, &facts->recorded);
	facts->recorded_has_run = found->has_run;
}

static void describe_sync(const struct core_sync *sync, struct core_fence_facts *facts)
{
	*facts = (struct core_fence_facts){
		.kind = sync->name.kind,
		.handle = sync->name.handle,
		.pool = sync->name.pool,
		.index = sync->name.index,
		.is_shared = sync->shared,
		.is_pending = core_sync_state(sync) == HALTER_FENCE_PENDING,
		.creation = sync->name.creation,
	};
	find_recorded(sync, facts);
}

static void describe_event(const struct core_event *event, struct core_fence_facts *facts)
{
	*facts = (struct core_fence_facts){
		.kind = event->queue ? CORE_FENCE_COMMAND : CORE_FENCE_USER,
		.handle = event->name,
		.is_pending = HALTER_FENCE_STATE(halter_device_fence_word(event->fence)) ==
			      HALTER_FENCE_PENDING,
		.creation = { event->call, event->call_site },
	};
}

static const struct core_sync *find_shared(struct core_session *session, uint32_t handle,
					   uint32_t index)
{
	const struct core_sync_pool *pool = LIST_FIRST(&session->sync_pools);
	const struct core_sync *sync;

	while (pool && pool->handle.handle != handle)
		pool = LIST_NEXT(pool, link);
	sync = pool ? LIST_FIRST(&pool->syncs) : NULL;
	while (sync && sync->index != index)
		sync = LIST_NEXT(sync, link);
	return sync;
}

/* Called with the session's lock held. */
static const struct core_sync *find_sync(struct core_session *session, uint32_t pool,
					 uint32_t index)
{
	const struct core_event *event = core_pool_find(session, pool, index);

	if (!event)
		return find_shared(session, pool, index);
	return event->is_free ? NULL : event->sync;
}

bool core_fence_facts(struct core_session *session, uint32_t pool, uint32_t index,
		      struct core_fence_facts *facts)
{
	const struct core_event *event;
	const struct core_sync *sync;
	bool found = true;

	pthread_mutex_lock(&session->lock);
	sync = find_sync(session, pool, index);
	event = core_pool_find(session, pool, index);
	if (sync)
		describe_sync(sync, facts);
	else if (event && !event->is_free)
		describe_event(event, facts);
	else
		found = false;
	pthread_mutex_unlock(&session->lock);
	return found;
}

static bool find_actor(const struct core_sync *sync, uint64_t cookie, bool reset,
		       struct core_origin *origin)
{
	const struct core_deed *deed = reset ? &sync->reset : &sync->signal;
	const struct core_event *command = core_cookie_event(cookie);

	if (command->is_actor && core_event_cookie(command) == cookie &&
	    (reset ? command->item->entry.reset : command->item->entry.signal) == sync) {
		core_command_origin(command, origin);
		return true;
	}
	*origin = deed->origin;
	return deed->cookie == cookie;
}

bool core_sync_actor(struct core_session *session, uint32_t pool, uint32_t index, uint64_t cookie,
		     bool reset, struct core_origin *origin)
{
	const struct core_sync *sync;
	bool found;

	pthread_mutex_lock(&session->lock);
	sync = find_sync(session, pool, index);
	found = sync && cookie && find_actor(sync, cookie, reset, origin);
	pthread_mutex_unlock(&session->lock);
	return found;
}
