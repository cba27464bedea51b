// SPDX-License-Identifier: MIT
#include "core/reach.h"
#include "opencl/address.h"
#include "opencl/context.h"
#include "opencl/transfer.h"

cl_int ocl_allocate(const struct ocl_call *call, struct core_allocation_request request,
		    void **address)
{
	struct core_allocation *allocation;
	cl_int err = ocl_check_cpu(call, OCL_SHARED_MEMORY) ?: ocl_check_size(call, request.size);

	if (err)
		return err;
	if (request.align & (request.align - 1))
		return ocl_refuse(call, CL_INVALID_VALUE, "alignment %zu is not a power of two",
				  request.align);
	request.heap = &call->context->heap;
	if (core_allocation_create(&request, &allocation))
		return ocl_refuse(call, CL_OUT_OF_RESOURCES, "the device has no room for %zu bytes",
				  request.size);
	*address = allocation->address;
	return CL_SUCCESS;
}

static cl_int refuse_free(const struct ocl_call *call, void *address, enum ocl_free_mode mode)
{
	return ocl_refuse(call, CL_INVALID_VALUE,
			  "%p is not the start of any %s memory that the context has", address,
			  mode == OCL_FREE_SVM ? "shared virtual" : "unified shared");
}

static cl_int wait_for_users(const struct ocl_call *call, struct core_allocation *allocation)
{
	if (!core_allocation_is_used(allocation))
		return CL_SUCCESS;
	ocl_will_wait(call);
	return ocl_from_core(call, core_queue_drain_all(&call->context->listener));
}

cl_int ocl_free(const struct ocl_call *call, void *address, enum ocl_free_mode mode)
{
	struct core_allocation *allocation;
	cl_int err = CL_SUCCESS;

	if (!address)
		return CL_SUCCESS;
	allocation = core_heap_find(&call->context->heap, address);
	if (!allocation)
		return refuse_free(call, address, mode);
	if (allocation->address != address ||
	    (allocation->kind == CORE_ALLOCATION_VIRTUAL) != (mode == OCL_FREE_SVM))
		err = refuse_free(call, address, mode);
	else if (mode == OCL_FREE_USM_BLOCKING)
		err = wait_for_users(call, allocation);
	if (!err && core_allocation_free(allocation))
		err = refuse_free(call, address, mode);
	core_ref_put(&allocation->ref);
	return err;
}

cl_int ocl_hold_bytes(const struct ocl_call *call, const void *address, size_t size,
		      struct core_ref **hold)
{
	struct core_allocation *allocation = core_allocation_find(address);
	const size_t offset = allocation ? (const char *)address - allocation->address : 0;

	*hold = allocation ? &allocation->ref : NULL;
	if (!address)
		return ocl_refuse(call, CL_INVALID_VALUE, "a pointer is NULL");
	if (allocation && size > allocation->size - offset)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "%zu bytes at offset %zu do not fit in an allocation of %zu",
				  size, offset, allocation->size);
	if (size > UINTPTR_MAX - (uintptr_t)address)
		return ocl_refuse(call, CL_INVALID_VALUE, "the range's address overflows");
	return CL_SUCCESS;
}

cl_int ocl_check_bytes(const struct ocl_call *call, const void *address, size_t size)
{
	struct core_ref *hold;
	cl_int err = ocl_hold_bytes(call, address, size, &hold);

	core_refs_put(&hold, 1);
	return err ?: ocl_check_cpu(call, OCL_SHARED_MEMORY);
}

static cl_int enqueue_copy(struct ocl_command command, const struct core_copy *copy)
{
	struct core_ref *holds[2] = {};
	cl_int err = ocl_hold_bytes(&command.call, copy->to, copy->size[0], &holds[0]);

	if (!err)
		err = ocl_hold_bytes(&command.call, copy->from, copy->size[0], &holds[1]);
	if (!err && core_copy_overlaps(copy))
		err = ocl_refuse(&command.call, CL_MEM_COPY_OVERLAP,
				 "the source overlaps the destination");
	command.holds = holds;
	command.hold_count = ARRAY_SIZE(holds);
	if (!err)
		err = ocl_enqueue(&command, ocl_submit_copy, copy);
	core_refs_put(holds, ARRAY_SIZE(holds));
	return err;
}

cl_int ocl_copy_bytes(struct ocl_command *command, bool blocking, void *to, const void *from,
		      size_t size)
{
	const struct core_copy copy = { .to = to, .from = from, .size = { size, 1, 1 } };
	cl_int err = ocl_check_command(command) ?: ocl_check_cpu(&command->call, OCL_SHARED_MEMORY);

	if (err)
		return err;
	command->blocking = blocking;
	return size ? enqueue_copy(*command, &copy) : ocl_enqueue_nop(command, 0);
}

static cl_int enqueue_fill(struct ocl_command command, const struct core_fill *fill)
{
	struct core_ref *hold;
	cl_int err = ocl_hold_bytes(&command.call, fill->to, fill->size, &hold);

	command.holds = &hold;
	command.hold_count = 1;
	if (!err)
		err = ocl_enqueue(&command, ocl_submit_fill, fill);
	core_refs_put(&hold, 1);
	return err;
}

cl_int ocl_fill_bytes(struct ocl_command *command, void *to, size_t size, const void *pattern,
		      size_t pattern_size)
{
	const struct core_fill fill = { to, size, pattern, pattern_size };
	cl_int err = ocl_check_command(command) ?: ocl_check_cpu(&command->call, OCL_SHARED_MEMORY);

	if (!err)
		err = ocl_check_pattern(&command->call, pattern, pattern_size, (uintptr_t)to, size);
	if (err)
		return err;
	return size ? enqueue_fill(*command, &fill) : ocl_enqueue_nop(command, 0);
}
