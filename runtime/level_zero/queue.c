// SPDX-License-Identifier: MIT
#include "level_zero/queue.h"

#include <errno.h>
#include <stdlib.h>

#include "level_zero/context.h"
#include "level_zero/list.h"

/* Commands always run in order, on the one device. */
#define QUEUE_FLAGS \
	(ZE_COMMAND_QUEUE_FLAG_EXPLICIT_ONLY | ZE_COMMAND_QUEUE_FLAG_IN_ORDER | COPY_OFFLOAD_HINT)
/* ZE_COMMAND_QUEUE_FLAG_COPY_OFFLOAD_HINT, which older headers lack. */
#define COPY_OFFLOAD_HINT ZE_BIT(2)

static const unsigned int priority_flags[] = {
	[ZE_COMMAND_QUEUE_PRIORITY_NORMAL] = 0,
	[ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW] = CORE_QUEUE_LOW_PRIORITY,
	[ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH] = CORE_QUEUE_HIGH_PRIORITY,
};

ze_result_t lz_from_wait(const struct lz_call *call, int error)
{
	if (error == -ETIME)
		return ZE_RESULT_NOT_READY;
	return error == -EIO ? lz_work_failed(call) : lz_from_core(call, error);
}

/* Core has logged the cause of all those that are only declined here. */
ze_result_t lz_from_list(const struct lz_call *call, int error)
{
	switch (error) {
	case -EDEADLK:
		return lz_decline(call, ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT,
				  "it would close a ring of waits, and HALTER_DEADLOCK is refuse");
	case -EINVAL:
		return lz_decline(call, ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION,
				  "the kernel cannot run with this group size");
	case -ERANGE:
		return lz_decline(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				  "there are more groups than a cooperative launch may have");
	case -E2BIG:
		return lz_decline(call, ZE_RESULT_ERROR_UNSUPPORTED_SIZE,
				  "the launch has too many work-items, or needs too much memory");
	case -EIO:
		return lz_decline(call, ZE_RESULT_ERROR_MODULE_BUILD_FAILURE,
				  "the kernel's machine code could not be made");
	case -EMSGSIZE:
		return lz_refuse(call, ZE_RESULT_ERROR_UNSUPPORTED_SIZE,
				 "there are more commands and events than one submission may have");
	default:
		return lz_from_core(call, error);
	}
}

ze_result_t lz_check_ordinal(const struct lz_call *call, uint32_t ordinal)
{
	if (ordinal >= LZ_QUEUE_GROUPS)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "there is no queue group with the ordinal %u", ordinal);
	return ZE_RESULT_SUCCESS;
}

static ze_result_t check_desc(const struct lz_call *call, const ze_command_queue_desc_t *desc)
{
	if ((uint32_t)desc->mode > ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ENUMERATION,
				 "the mode %u is unknown", desc->mode);
	if ((uint32_t)desc->priority >= ARRAY_SIZE(priority_flags))
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ENUMERATION,
				 "the priority %u is unknown", desc->priority);
	if (desc->index >= LZ_QUEUES_IN_GROUP)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the index is %u, but the group has %u queues", desc->index,
				 LZ_QUEUES_IN_GROUP);
	return lz_check_flags(call, desc->flags, QUEUE_FLAGS, "the descriptor") ?:
		       lz_check_ordinal(call, desc->ordinal);
}

ze_result_t lz_stream_open(const struct lz_call *call, const ze_command_queue_desc_t *desc,
			   struct lz_stream *stream)
{
	ze_context_handle_t context = call->context;
	ze_result_t err = check_desc(call, desc);

	if (err)
		return err;
	stream->ordinal = desc->ordinal;
	stream->index = desc->index;
	stream->is_synchronous = desc->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
	return lz_from_core(call, core_queue_create(context->device, priority_flags[desc->priority],
						    &context->listener, &stream->core));
}

ze_result_t lz_stream_wait(const struct lz_call *call, const struct lz_stream *stream,
			   uint64_t timeout)
{
	return lz_from_wait(call, core_queue_wait(stream->core, lz_core_call(call), timeout));
}

ze_result_t lz_stream_submitted(const struct lz_call *call, const struct lz_stream *stream,
				int error)
{
	if (error || !stream->is_synchronous)
		return lz_from_list(call, error);
	return lz_stream_wait(call, stream, CORE_FOREVER);
}

static void release(struct core_ref *ref)
{
	ze_command_queue_handle_t queue = lz_object_of(ref, struct _ze_command_queue_handle_t);

	core_queue_destroy(queue->stream.core);
	lz_object_end(&queue->object);
	free(queue);
}

ze_result_t zeCommandQueueCreate(ze_context_handle_t context, ze_device_handle_t device,
				 const ze_command_queue_desc_t *desc,
				 ze_command_queue_handle_t *result)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_create(&call, context, device, desc, result);
	ze_command_queue_handle_t queue;

	if (err)
		return err;
	queue = calloc(1, sizeof(*queue));
	if (!queue)
		return lz_no_memory(&call);
	err = lz_stream_open(&call, desc, &queue->stream);
	if (err) {
		free(queue);
		return err;
	}
	lz_object_init(&queue->object, LZ_QUEUE, context, release);
	core_queue_name(queue->stream.core, queue);
	*result = queue;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandQueueDestroy(ze_command_queue_handle_t queue)
{
	return lz_destroy(&LZ_CALL, queue, LZ_QUEUE);
}

static ze_result_t check_fence(struct lz_call *call, ze_command_queue_handle_t queue,
			       ze_fence_handle_t fence)
{
	ze_result_t err = lz_check(call, fence, LZ_FENCE);

	if (!err && fence->queue != queue)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT,
				 "the fence was created for another queue");
	return err;
}

ze_result_t zeCommandQueueExecuteCommandLists(ze_command_queue_handle_t queue, uint32_t count,
					      ze_command_list_handle_t *lists,
					      ze_fence_handle_t fence)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check(&call, queue, LZ_QUEUE);
	struct core_list **cores;
	int error;

	if (!err && fence)
		err = check_fence(&call, queue, fence);
	if (!err)
		err = lz_gather_lists(&call, count, lists, &cores);
	if (err)
		return err;
	error = core_list_execute(queue->stream.core, lz_core_call(&call), cores, count,
				  fence ? fence->sync : NULL);
	free(cores);
	return lz_stream_submitted(&call, &queue->stream, error);
}

ze_result_t zeCommandQueueSynchronize(ze_command_queue_handle_t queue, uint64_t timeout)
{
	struct lz_call call = LZ_CALL;

	return lz_check(&call, queue, LZ_QUEUE) ?: lz_stream_wait(&call, &queue->stream, timeout);
}

ze_result_t zeCommandQueueGetOrdinal(ze_command_queue_handle_t queue, uint32_t *result)
{
	return LZ_ANSWER(queue, LZ_QUEUE, result, queue->stream.ordinal);
}

ze_result_t zeCommandQueueGetIndex(ze_command_queue_handle_t queue, uint32_t *result)
{
	return LZ_ANSWER(queue, LZ_QUEUE, result, queue->stream.index);
}
