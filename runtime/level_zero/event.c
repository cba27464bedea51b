// SPDX-License-Identifier: MIT
#include "level_zero/event.h"

#include <stdlib.h>

#include "level_zero/queue.h"

/* All memory is coherent, so every scope is the same. */
#define SCOPES \
	(ZE_EVENT_SCOPE_FLAG_SUBDEVICE | ZE_EVENT_SCOPE_FLAG_DEVICE | ZE_EVENT_SCOPE_FLAG_HOST)

static void release(struct core_ref *ref)
{
	ze_event_handle_t event = lz_object_of(ref, struct _ze_event_handle_t);

	core_ref_put(&event->pool->object.ref);
	lz_object_end(&event->object);
	free(event);
}

static ze_result_t check_desc(const struct lz_call *call, ze_event_pool_handle_t pool,
			      const ze_event_desc_t *desc)
{
	ze_result_t err = lz_check_pointer(call, desc, "the descriptor");

	if (err)
		return err;
	if (desc->index >= pool->count)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the index is %u, but the pool has %u events", desc->index,
				 pool->count);
	return lz_check_flags(call, desc->signal, SCOPES, "the signal scope") ?:
		       lz_check_flags(call, desc->wait, SCOPES, "the wait scope");
}

/*
 * Another process may have signalled a shared event already, so its first creation leaves it as it
 * is. When the pool's creator uses an index again, that is a new event.
 */
static int make_sync(const struct lz_call *call, ze_event_handle_t event, uint32_t index)
{
	ze_event_pool_handle_t pool = event->pool;
	struct core_sync_name name = {
		.kind = CORE_FENCE_EVENT,
		.handle = event,
		.pool = pool,
		.index = index,
		.creation = lz_core_call(call),
	};
	int error = core_sync_create(pool->shared, &name, &event->sync);

	if (error || !pool->shared || pool->is_imported ||
	    !atomic_exchange(&pool->had_event[index], true))
		return error;
	error = core_sync_reset(event->sync, name.creation);
	if (error)
		core_sync_destroy(event->sync, name.creation);
	return error;
}

ze_result_t zeEventCreate(ze_event_pool_handle_t pool, const ze_event_desc_t *desc,
			  ze_event_handle_t *result)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, pool, LZ_EVENT_POOL, result);
	ze_event_handle_t event;

	if (!err)
		err = check_desc(&call, pool, desc);
	if (err)
		return err;
	event = calloc(1, sizeof(*event));
	if (!event)
		return lz_no_memory(&call);
	event->pool = pool;
	err = lz_from_core(&call, make_sync(&call, event, desc->index));
	if (err) {
		free(event);
		return err;
	}
	lz_object_init(&event->object, LZ_EVENT, call.context, release);
	core_ref_get(&pool->object.ref);
	event->signal_scope = desc->signal;
	event->wait_scope = desc->wait;
	*result = event;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventDestroy(ze_event_handle_t event)
{
	struct lz_call call = LZ_CALL;

	if (lz_is(event, LZ_EVENT))
		core_sync_destroy(event->sync, lz_core_call(&call));
	return lz_destroy(&call, event, LZ_EVENT);
}

ze_result_t zeEventHostSignal(ze_event_handle_t event)
{
	struct lz_call call = LZ_CALL;

	return lz_check(&call, event, LZ_EVENT) ?:
		       lz_from_core(&call, core_sync_signal(event->sync, lz_core_call(&call)));
}

ze_result_t zeEventHostReset(ze_event_handle_t event)
{
	struct lz_call call = LZ_CALL;

	return lz_check(&call, event, LZ_EVENT) ?:
		       lz_from_core(&call, core_sync_reset(event->sync, lz_core_call(&call)));
}

ze_result_t lz_event_wait(struct lz_call *call, ze_event_handle_t event, uint64_t timeout)
{
	return lz_check(call, event, LZ_EVENT) ?:
		       lz_from_wait(call, core_sync_wait(event->sync, lz_core_call(call), timeout));
}

ze_result_t zeEventHostSynchronize(ze_event_handle_t event, uint64_t timeout)
{
	return lz_event_wait(&LZ_CALL, event, timeout);
}

ze_result_t zeEventQueryStatus(ze_event_handle_t event)
{
	return lz_event_wait(&LZ_CALL, event, 0);
}

ze_result_t zeEventGetEventPool(ze_event_handle_t event, ze_event_pool_handle_t *result)
{
	return LZ_ANSWER(event, LZ_EVENT, result, event->pool);
}

ze_result_t zeEventGetSignalScope(ze_event_handle_t event, ze_event_scope_flags_t *result)
{
	return LZ_ANSWER(event, LZ_EVENT, result, event->signal_scope);
}

ze_result_t zeEventGetWaitScope(ze_event_handle_t event, ze_event_scope_flags_t *result)
{
	return LZ_ANSWER(event, LZ_EVENT, result, event->wait_scope);
}
