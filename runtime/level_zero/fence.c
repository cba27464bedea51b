// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "level_zero/queue.h"

static void release(struct core_ref *ref)
{
	ze_fence_handle_t fence = lz_object_of(ref, struct _ze_fence_handle_t);

	core_ref_put(core_sync_ref(fence->sync));
	core_ref_put(&fence->queue->object.ref);
	lz_object_end(&fence->object);
	free(fence);
}

static int make_sync(const struct lz_call *call, ze_fence_handle_t fence, bool is_signalled)
{
	struct core_sync_name name = {
		.kind = CORE_FENCE_SUBMISSION,
		.handle = fence,
		.creation = lz_core_call(call),
	};
	int error = core_sync_create(NULL, &name, &fence->sync);

	if (error || !is_signalled)
		return error;
	error = core_sync_signal(fence->sync, name.creation);
	if (error)
		core_sync_destroy(fence->sync, name.creation);
	return error;
}

ze_result_t zeFenceCreate(ze_command_queue_handle_t queue, const ze_fence_desc_t *desc,
			  ze_fence_handle_t *result)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, queue, LZ_QUEUE, result);
	ze_fence_handle_t fence;

	if (!err)
		err = lz_check_pointer(&call, desc, "the descriptor");
	if (!err)
		err = lz_check_flags(&call, desc->flags, ZE_FENCE_FLAG_SIGNALED, "the descriptor");
	if (err)
		return err;
	fence = calloc(1, sizeof(*fence));
	if (!fence)
		return lz_no_memory(&call);
	err = lz_from_core(&call, make_sync(&call, fence, desc->flags & ZE_FENCE_FLAG_SIGNALED));
	if (err) {
		free(fence);
		return err;
	}
	lz_object_init(&fence->object, LZ_FENCE, call.context, release);
	core_ref_get(&queue->object.ref);
	fence->queue = queue;
	*result = fence;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeFenceDestroy(ze_fence_handle_t fence)
{
	return lz_destroy(&LZ_CALL, fence, LZ_FENCE);
}

static ze_result_t wait_for(struct lz_call *call, ze_fence_handle_t fence, uint64_t timeout)
{
	return lz_check(call, fence, LZ_FENCE) ?:
		       lz_from_wait(call, core_sync_wait(fence->sync, lz_core_call(call), timeout));
}

ze_result_t zeFenceHostSynchronize(ze_fence_handle_t fence, uint64_t timeout)
{
	return wait_for(&LZ_CALL, fence, timeout);
}

ze_result_t zeFenceQueryStatus(ze_fence_handle_t fence)
{
	return wait_for(&LZ_CALL, fence, 0);
}

ze_result_t zeFenceReset(ze_fence_handle_t fence)
{
	struct lz_call call = LZ_CALL;

	return lz_check(&call, fence, LZ_FENCE) ?:
		       lz_from_core(&call, core_sync_reset(fence->sync, lz_core_call(&call)));
}
