// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "level_zero/driver.h"
#include "level_zero/event.h"
#include "level_zero/ipc.h"

#define POOL_FLAGS                                                  \
	(ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_IPC | \
	 ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP | ZE_EVENT_POOL_FLAG_KERNEL_MAPPED_TIMESTAMP)

static void release(struct core_ref *ref)
{
	ze_event_pool_handle_t pool = lz_object_of(ref, struct _ze_event_pool_handle_t);

	if (pool->offer) {
		core_offer_withdraw(pool->offer);
		close(pool->fd);
	}
	if (pool->shared)
		core_sync_pool_put(pool->shared);
	pthread_mutex_destroy(&pool->lock);
	lz_object_end(&pool->object);
	free(pool);
}

/* Takes @shared, which may be NULL. */
static ze_result_t make(const struct lz_call *call, ze_event_pool_flags_t flags, uint32_t count,
			struct core_sync_pool *shared, ze_event_pool_handle_t *result)
{
	ze_event_pool_handle_t pool =
		calloc(1, sizeof(*pool) + (shared ? count : 0) * sizeof(pool->had_event[0]));

	if (!pool) {
		if (shared)
			core_sync_pool_put(shared);
		return lz_no_memory(call);
	}
	lz_object_init(&pool->object, LZ_EVENT_POOL, call->context, release);
	pthread_mutex_init(&pool->lock, NULL);
	pool->flags = flags;
	pool->count = count;
	pool->shared = shared;
	*result = pool;
	return ZE_RESULT_SUCCESS;
}

static ze_result_t check_desc(const struct lz_call *call, const ze_event_pool_desc_t *desc)
{
	ze_result_t err = lz_check_pointer(call, desc, "the descriptor");

	if (err)
		return err;
	if (!desc->count)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_SIZE, "the count of events is 0");
	if (desc->flags & ZE_EVENT_POOL_FLAG_IPC && desc->count > CORE_MAX_POOL_SYNCS)
		return lz_refuse(call, ZE_RESULT_ERROR_UNSUPPORTED_SIZE,
				 "a pool for IPC may have at most %u events", CORE_MAX_POOL_SYNCS);
	return lz_check_flags(call, desc->flags, POOL_FLAGS, "the descriptor");
}

ze_result_t zeEventPoolCreate(ze_context_handle_t context, const ze_event_pool_desc_t *desc,
			      uint32_t device_count, ze_device_handle_t *devices,
			      ze_event_pool_handle_t *result)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, context, LZ_CONTEXT, result);
	struct core_sync_pool *shared = NULL;
	int error = 0;

	if (!err)
		err = check_desc(&call, desc) ?: lz_check_devices(&call, device_count, devices);
	if (err)
		return err;
	if (desc->flags & ZE_EVENT_POOL_FLAG_IPC)
		error = core_sync_pool_create(desc->count, &shared);
	/* Programs ask for IPC just in case, so the embedded device refuses only the handle. */
	if (error && error != -EOPNOTSUPP)
		return lz_from_core(&call, error);
	return make(&call, desc->flags, desc->count, shared, result);
}

ze_result_t zeEventPoolDestroy(ze_event_pool_handle_t pool)
{
	return lz_destroy(&LZ_CALL, pool, LZ_EVENT_POOL);
}

/* Called with the pool's lock held. */
static int offer(ze_event_pool_handle_t pool)
{
	struct core_ticket ticket = { .kind = CORE_OFFER_EVENT_POOL, .flags = pool->flags };
	int error;

	pool->fd = core_sync_pool_export(pool->shared);
	if (pool->fd < 0)
		return pool->fd;
	error = core_offer_create(pool->fd, &ticket, &pool->offer);
	if (error)
		close(pool->fd);
	return error;
}

ze_result_t zeEventPoolGetIpcHandle(ze_event_pool_handle_t pool, ze_ipc_event_pool_handle_t *result)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, pool, LZ_EVENT_POOL, result);
	int error;

	if (err)
		return err;
	if (!(pool->flags & ZE_EVENT_POOL_FLAG_IPC))
		return lz_refuse(&call, ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT,
				 "the pool was created without ZE_EVENT_POOL_FLAG_IPC");
	if (!pool->shared)
		return lz_from_core(&call, -EOPNOTSUPP);
	pthread_mutex_lock(&pool->lock);
	error = pool->offer ? 0 : offer(pool);
	if (!error)
		memcpy(result, core_offer_ticket(pool->offer), sizeof(*result));
	pthread_mutex_unlock(&pool->lock);
	return lz_from_core(&call, error);
}

/* A pool has one handle, which costs nothing more however often it is got, and goes with it. */
ze_result_t zeEventPoolPutIpcHandle(ze_context_handle_t context, ze_ipc_event_pool_handle_t handle)
{
	struct lz_call call = LZ_CALL;
	struct core_ticket ticket;

	memcpy(&ticket, &handle, sizeof(ticket));
	return lz_check(&call, context, LZ_CONTEXT) ?:
		       lz_from_ticket(&call, ticket.kind == CORE_OFFER_EVENT_POOL ? 0 : -EINVAL);
}

static int import(const struct core_ticket *ticket, struct core_sync_pool **shared)
{
	int fd = core_ticket_redeem(ticket, CORE_OFFER_EVENT_POOL);
	int error;

	if (fd < 0)
		return fd;
	error = core_sync_pool_import(fd, shared);
	close(fd);
	return error;
}

ze_result_t zeEventPoolOpenIpcHandle(ze_context_handle_t context, ze_ipc_event_pool_handle_t handle,
				     ze_event_pool_handle_t *result)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, context, LZ_CONTEXT, result);
	struct core_sync_pool *shared = NULL;
	struct core_ticket ticket;

	memcpy(&ticket, &handle, sizeof(ticket));
	if (!err)
		err = lz_from_ticket(&call, import(&ticket, &shared));
	if (!err)
		err = make(&call, ticket.flags, core_sync_pool_count(shared), shared, result);
	if (!err)
		(*result)->is_imported = true;
	return err;
}

ze_result_t zeEventPoolCloseIpcHandle(ze_event_pool_handle_t pool)
{
	struct lz_call call = LZ_CALL;

	if (lz_is(pool, LZ_EVENT_POOL) && !pool->is_imported)
		return lz_refuse(&call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the pool was not opened from an IPC handle");
	return lz_destroy(&call, pool, LZ_EVENT_POOL);
}

ze_result_t zeEventPoolGetContextHandle(ze_event_pool_handle_t pool, ze_context_handle_t *result)
{
	return LZ_ANSWER(pool, LZ_EVENT_POOL, result, pool->object.context);
}

ze_result_t zeEventPoolGetFlags(ze_event_pool_handle_t pool, ze_event_pool_flags_t *result)
{
	return LZ_ANSWER(pool, LZ_EVENT_POOL, result, pool->flags);
}
