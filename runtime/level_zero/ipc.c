// SPDX-License-Identifier: MIT
/* Memory for other processes and devices. */
#include "level_zero/ipc.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "core/export.h"
#include "level_zero/memory.h"

ze_result_t lz_from_ticket(const struct lz_call *call, int error)
{
	switch (error) {
	case -EINVAL:
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the IPC handle is damaged, of another kind, or not Halter's");
	case -ENOENT:
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "what the IPC handle stands for is gone, or is another user's");
	case -ETIMEDOUT:
		return lz_refuse(call, ZE_RESULT_ERROR_NOT_AVAILABLE,
				 "the process that made the IPC handle does not answer");
	default:
		return lz_from_core(call, error);
	}
}

static ze_result_t export(const struct lz_call *call, struct core_allocation *allocation)
{
	int fd;

	if (!allocation->is_exportable)
		return lz_refuse(
			call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
			"shared memory needs a ze_external_memory_export_desc_t to be exported");
	fd = core_allocation_export(allocation);
	return fd < 0 ? lz_from_allocation(call, fd) : ZE_RESULT_SUCCESS;
}

ze_result_t lz_check_external_types(const struct lz_call *call,
				    ze_external_memory_type_flags_t types,
				    ze_external_memory_type_flags_t offered)
{
	if (!types || types & ~offered)
		return lz_refuse(call, ZE_RESULT_ERROR_UNSUPPORTED_ENUMERATION,
				 "the types of external memory are %#x, and the device has %#x",
				 types, offered);
	return ZE_RESULT_SUCCESS;
}

ze_result_t lz_give_descriptor(const struct lz_call *call, struct core_allocation *allocation,
			       ze_external_memory_export_fd_t *answer)
{
	ze_result_t err = lz_check_external_types(call, answer->flags,
						  lz_export_types(call->context->device));

	if (err)
		return err;
	if ((uintptr_t)allocation->address % getpagesize())
		return lz_refuse(
			call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
			"the memory was not allocated with a ze_external_memory_export_desc_t");
	err = export(call, allocation);
	if (err)
		return err;
	answer->fd = fcntl(allocation->fd, F_DUPFD_CLOEXEC, 0);
	return lz_from_core(call, answer->fd < 0 ? -errno : 0);
}

ze_result_t zeMemGetIpcHandle(ze_context_handle_t context, const void *address,
			      ze_ipc_mem_handle_t *handle)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, context, LZ_CONTEXT, handle);
	struct core_allocation *allocation;
	struct core_ticket ticket;

	if (!err)
		err = lz_check_cpu(&call, context->device, "IPC memory") ?:
			      lz_find_allocation(&call, context, address, &allocation);
	if (err)
		return err;
	err = export(&call, allocation) ?:
		      lz_from_core(&call, core_allocation_offer(allocation, &ticket));
	if (!err)
		memcpy(handle->data, &ticket, sizeof(ticket));
	core_ref_put(&allocation->ref);
	return err;
}

/* All handles of an allocation are one, which costs nothing more and ends when that is freed. */
ze_result_t zeMemPutIpcHandle(ze_context_handle_t context, ze_ipc_mem_handle_t handle)
{
	struct lz_call call = LZ_CALL;
	struct core_ticket ticket;

	memcpy(&ticket, handle.data, sizeof(ticket));
	return lz_check(&call, context, LZ_CONTEXT) ?:
		       lz_from_ticket(&call, ticket.kind == CORE_OFFER_MEMORY ? 0 : -EINVAL);
}

ze_result_t zeMemOpenIpcHandle(ze_context_handle_t context, ze_device_handle_t device,
			       ze_ipc_mem_handle_t handle, ze_ipc_memory_flags_t flags,
			       void **result)
{
	const uint32_t known = ZE_IPC_MEMORY_FLAG_BIAS_CACHED | ZE_IPC_MEMORY_FLAG_BIAS_UNCACHED;
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_create(&call, context, device, &handle, result) ?:
				  lz_check_flags(&call, flags, known, "the call")  ?:
				  lz_check_cpu(&call, context->device, "IPC memory");
	struct core_allocation *allocation;
	struct core_ticket ticket;
	int error;

	if (err)
		return err;
	memcpy(&ticket, handle.data, sizeof(ticket));
	error = core_allocation_redeem(&context->heap, &ticket, &allocation);
	if (!error)
		*result = allocation->address;
	return lz_from_ticket(&call, error);
}

ze_result_t zeMemCloseIpcHandle(ze_context_handle_t context, const void *address)
{
	struct core_allocation *allocation;
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_find_allocation(&call, context, address, &allocation);
	bool is_imported;

	if (err)
		return err;
	is_imported = allocation->is_imported;
	core_ref_put(&allocation->ref);
	if (!is_imported)
		return lz_refuse(&call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "%p does not come from zeMemOpenIpcHandle", address);
	return lz_free(&call, context, address, false);
}
