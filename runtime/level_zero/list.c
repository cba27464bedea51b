// SPDX-License-Identifier: MIT
#include "level_zero/list.h"

#include <stdlib.h>

#include "level_zero/context.h"
#include "level_zero/launch.h"

/* Commands always run in order, on the one device, so all but the last change nothing. */
#define LIST_FLAGS                                                                                \
	(ZE_COMMAND_LIST_FLAG_RELAXED_ORDERING | ZE_COMMAND_LIST_FLAG_MAXIMIZE_THROUGHPUT |       \
	 ZE_COMMAND_LIST_FLAG_EXPLICIT_ONLY | ZE_COMMAND_LIST_FLAG_IN_ORDER | COPY_OFFLOAD_HINT | \
	 ZE_COMMAND_LIST_FLAG_EXP_CLONEABLE)
/* ZE_COMMAND_LIST_FLAG_COPY_OFFLOAD_HINT, which older headers lack. */
#define COPY_OFFLOAD_HINT ZE_BIT(5)

static void release(struct core_ref *ref)
{
	ze_command_list_handle_t list = lz_object_of(ref, struct _ze_command_list_handle_t);

	lz_forget_mutables(list);
	if (list->core)
		core_list_destroy(list->core);
	if (list->stream.core)
		core_queue_destroy(list->stream.core);
	lz_object_end(&list->object);
	free(list);
}

/* With a @queue_desc the list is immediate. */
static ze_result_t make(const struct lz_call *call, const ze_command_queue_desc_t *queue_desc,
			ze_command_list_handle_t *result)
{
	ze_command_list_handle_t list = calloc(1, sizeof(*list));
	ze_context_handle_t context = call->context;
	ze_result_t err = ZE_RESULT_SUCCESS;

	if (!list)
		return lz_no_memory(call);
	lz_object_init(&list->object, LZ_LIST, context, release);
	if (queue_desc)
		err = lz_stream_open(call, queue_desc, &list->stream);
	if (!err)
		err = lz_from_core(call, core_list_create(context->device, &context->listener, list,
							  list->stream.core, &list->core));
	if (err)
		core_ref_put(&list->object.ref);
	else
		*result = list;
	return err;
}

ze_result_t zeCommandListCreate(ze_context_handle_t context, ze_device_handle_t device,
				const ze_command_list_desc_t *desc,
				ze_command_list_handle_t *result)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_create(&call, context, device, desc, result);

	if (!err)
		err = lz_check_flags(&call, desc->flags, LIST_FLAGS, "the descriptor");
	if (!err)
		err = lz_check_ordinal(&call, desc->commandQueueGroupOrdinal);
	if (!err)
		err = make(&call, NULL, result);
	if (err)
		return err;
	(*result)->flags = desc->flags;
	(*result)->stream.ordinal = desc->commandQueueGroupOrdinal;
	(*result)->is_mutable =
		lz_find_next(desc->pNext, ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_LIST_EXP_DESC);
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListCreateImmediate(ze_context_handle_t context, ze_device_handle_t device,
					 const ze_command_queue_desc_t *desc,
					 ze_command_list_handle_t *result)
{
	struct lz_call call = LZ_CALL;

	return lz_check_create(&call, context, device, desc, result) ?: make(&call, desc, result);
}

ze_result_t zeCommandListCreateCloneExp(ze_command_list_handle_t list,
					ze_command_list_handle_t *result)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, list, LZ_LIST, result);
	ze_command_list_handle_t clone;

	if (err)
		return err;
	if (!(list->flags & ZE_COMMAND_LIST_FLAG_EXP_CLONEABLE) || !list->is_closed)
		return lz_refuse(&call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the command list is not both cloneable and closed");
	err = make(&call, NULL, &clone);
	if (err)
		return err;
	clone->flags = list->flags;
	clone->stream.ordinal = list->stream.ordinal;
	clone->is_closed = true;
	err = lz_from_core(&call, core_list_clone(clone->core, list->core));
	if (err)
		core_ref_put(&clone->object.ref);
	else
		*result = clone;
	return err;
}

ze_result_t zeCommandListDestroy(ze_command_list_handle_t list)
{
	return lz_destroy(&LZ_CALL, list, LZ_LIST);
}

ze_result_t zeCommandListClose(ze_command_list_handle_t list)
{
	ze_result_t err = lz_check(&LZ_CALL, list, LZ_LIST);

	if (!err)
		list->is_closed = !list->stream.core;
	return err;
}

ze_result_t zeCommandListReset(ze_command_list_handle_t list)
{
	ze_result_t err = lz_check(&LZ_CALL, list, LZ_LIST);

	if (err)
		return err;
	lz_forget_mutables(list);
	core_list_reset(list->core);
	list->is_closed = false;
	return ZE_RESULT_SUCCESS;
}

static ze_result_t check_immediate(struct lz_call *call, ze_command_list_handle_t list)
{
	ze_result_t err = lz_check(call, list, LZ_LIST);

	if (!err && !list->stream.core)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the command list is not immediate");
	return err;
}

ze_result_t zeCommandListHostSynchronize(ze_command_list_handle_t list, uint64_t timeout)
{
	struct lz_call call = LZ_CALL;

	return check_immediate(&call, list) ?: lz_stream_wait(&call, &list->stream, timeout);
}

ze_result_t zeCommandListGetDeviceHandle(ze_command_list_handle_t list, ze_device_handle_t *result)
{
	return LZ_ANSWER(list, LZ_LIST, result, list->object.context->device_handle);
}

ze_result_t zeCommandListGetContextHandle(ze_command_list_handle_t list,
					  ze_context_handle_t *result)
{
	return LZ_ANSWER(list, LZ_LIST, result, list->object.context);
}

ze_result_t zeCommandListGetOrdinal(ze_command_list_handle_t list, uint32_t *result)
{
	return LZ_ANSWER(list, LZ_LIST, result, list->stream.ordinal);
}

ze_result_t zeCommandListImmediateGetIndex(ze_command_list_handle_t list, uint32_t *result)
{
	ze_result_t err = check_immediate(&LZ_CALL, list);

	return err ?: LZ_ANSWER(list, LZ_LIST, result, list->stream.index);
}

ze_result_t zeCommandListIsImmediate(ze_command_list_handle_t list, ze_bool_t *result)
{
	return LZ_ANSWER(list, LZ_LIST, result, !!list->stream.core);
}

static ze_result_t check_executable(struct lz_call *call, ze_command_list_handle_t list, uint32_t i)
{
	ze_result_t err = lz_check(call, list, LZ_LIST);

	if (err)
		return err;
	if (list->stream.core)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE,
				 "command list %u is immediate", i);
	if (!list->is_closed)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "command list %u is not closed", i);
	if (list->object.context != call->context)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "command list %u is of another context", i);
	return ZE_RESULT_SUCCESS;
}

ze_result_t lz_gather_lists(struct lz_call *call, uint32_t count,
			    const ze_command_list_handle_t *lists, struct core_list ***cores)
{
	ze_result_t err = lz_check_pointer(call, lists, "the array of command lists");

	if (!err && !count)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_SIZE, "there are no command lists");
	for (uint32_t i = 0; i < count && !err; i++)
		err = check_executable(call, lists[i], i);
	if (err)
		return err;
	*cores = calloc(count, sizeof(struct core_list *));
	if (!*cores)
		return lz_no_memory(call);
	for (uint32_t i = 0; i < count; i++)
		(*cores)[i] = lists[i]->core;
	return ZE_RESULT_SUCCESS;
}

static ze_result_t append_lists(const struct lz_append *append, struct core_list *const *cores,
				uint32_t count)
{
	struct core_entry entry = {};
	struct lz_waits waits;
	ze_result_t err = lz_entry_init(append, &waits, &entry);
	int error;

	if (err)
		return err;
	error = core_list_append_lists(append->list->core, &entry, cores, count);
	lz_waits_end(&waits);
	return lz_stream_submitted(&append->call, &append->list->stream, error);
}

ze_result_t zeCommandListImmediateAppendCommandListsExp(
	ze_command_list_handle_t list, uint32_t count, ze_command_list_handle_t *lists,
	ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits)
{
	struct lz_append append = LZ_APPEND(list, signal, wait_count, waits);
	ze_result_t err = check_immediate(&append.call, list) ?: lz_check_events(&append);
	struct core_list **cores;

	if (!err)
		err = lz_gather_lists(&append.call, count, lists, &cores);
	if (err)
		return err;
	err = append_lists(&append, cores, count);
	free(cores);
	return err;
}
