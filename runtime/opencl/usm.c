// SPDX-License-Identifier: MIT
/* cl_intel_unified_shared_memory. Its three kinds of memory differ only in queries. */
#include "core/reach.h"
#include "opencl/address.h"
#include "opencl/context.h"
#include "opencl/query.h"

#define PLACEMENTS \
	(CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL)

static cl_int parse_properties(const struct ocl_call *call, const cl_mem_properties_intel *list,
			       struct core_allocation_request *request)
{
	const uint64_t known = CL_MEM_ALLOC_WRITE_COMBINED_INTEL |
			       (request->kind == CORE_ALLOCATION_SHARED ? PLACEMENTS : 0);

	for (size_t i = 0; list && list[i]; i += 2) {
		if (list[i] != CL_MEM_ALLOC_FLAGS_INTEL || i)
			return ocl_refuse(call, CL_INVALID_PROPERTY,
					  "property %#lx is unknown or given twice", list[i]);
		request->flags = list[i + 1];
	}
	if (request->flags & ~known || (request->flags & PLACEMENTS) == PLACEMENTS)
		return ocl_refuse(call, CL_INVALID_PROPERTY,
				  "flags %#lx are not for this call, or exclude each other",
				  request->flags);
	return CL_SUCCESS;
}

static void *allocate(struct ocl_call *call, cl_context context, cl_device_id device,
		      const cl_mem_properties_intel *properties,
		      struct core_allocation_request request, cl_int *status)
{
	cl_int err = ocl_check(call, context, OCL_CONTEXT);
	void *address = NULL;

	request.has_device = device || request.kind == CORE_ALLOCATION_DEVICE;
	if (!err && request.has_device) {
		err = ocl_check_member(call, &context->devices, device);
		request.device_index = ocl_devices_index(&context->devices, device);
	}
	if (!err)
		err = parse_properties(call, properties, &request);
	ocl_set_status(status, err ?: ocl_allocate(call, request, &address));
	return address;
}

static struct core_allocation_request request_of(enum core_allocation_kind kind, size_t size,
						 cl_uint align)
{
	return (struct core_allocation_request){ .kind = kind, .size = size, .align = align };
}

void *clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties,
			  size_t size, cl_uint align, cl_int *status)
{
	return allocate(&OCL_CALL, context, NULL, properties,
			request_of(CORE_ALLOCATION_HOST, size, align), status);
}

void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device,
			    const cl_mem_properties_intel *properties, size_t size, cl_uint align,
			    cl_int *status)
{
	return allocate(&OCL_CALL, context, device, properties,
			request_of(CORE_ALLOCATION_DEVICE, size, align), status);
}

void *clSharedMemAllocINTEL(cl_context context, cl_device_id device,
			    const cl_mem_properties_intel *properties, size_t size, cl_uint align,
			    cl_int *status)
{
	return allocate(&OCL_CALL, context, device, properties,
			request_of(CORE_ALLOCATION_SHARED, size, align), status);
}

static cl_int free_in(struct ocl_call *call, cl_context context, void *address,
		      enum ocl_free_mode mode)
{
	return ocl_check(call, context, OCL_CONTEXT) ?: ocl_free(call, address, mode);
}

cl_int clMemFreeINTEL(cl_context context, void *address)
{
	return free_in(&OCL_LASTING_CALL, context, address, OCL_FREE_USM);
}

cl_int clMemBlockingFreeINTEL(cl_context context, void *address)
{
	return free_in(&OCL_LASTING_CALL, context, address, OCL_FREE_USM_BLOCKING);
}

static cl_int reply(const struct ocl_call *call, const struct ocl_query *query,
		    const struct core_allocation *allocation)
{
	static const cl_unified_shared_memory_type_intel types[] = {
		[CORE_ALLOCATION_HOST] = CL_MEM_TYPE_HOST_INTEL,
		[CORE_ALLOCATION_DEVICE] = CL_MEM_TYPE_DEVICE_INTEL,
		[CORE_ALLOCATION_SHARED] = CL_MEM_TYPE_SHARED_INTEL,
		[CORE_ALLOCATION_VIRTUAL] = CL_MEM_TYPE_UNKNOWN_INTEL,
	};
	const cl_device_id *devices = call->context->devices.list;
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_MEM_ALLOC_TYPE_INTEL, cl_uint, types[allocation->kind]),
		OCL_VALUE(CL_MEM_ALLOC_BASE_PTR_INTEL, void *, allocation->address),
		OCL_VALUE(CL_MEM_ALLOC_SIZE_INTEL, size_t, allocation->size),
		OCL_VALUE(CL_MEM_ALLOC_DEVICE_INTEL, cl_device_id,
			  allocation->has_device ? devices[allocation->device_index] : NULL),
		OCL_VALUE(CL_MEM_ALLOC_FLAGS_INTEL, cl_mem_alloc_flags_intel, allocation->flags),
	};

	return ocl_reply_from(call, query, answers);
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void *address, cl_mem_info_intel name,
			      size_t size, void *value, size_t *size_ret)
{
	static const struct core_allocation unknown = { .kind = CORE_ALLOCATION_VIRTUAL };
	struct ocl_call call = OCL_QUERY_CALL;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);
	struct core_allocation *found;

	if (err)
		return err;
	found = core_heap_find(&context->heap, address);
	err = reply(&call, OCL_QUERY(name, size, value, size_ret),
		    found && found->kind != unknown.kind ? found : &unknown);
	if (found)
		core_ref_put(&found->ref);
	return err;
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
			    size_t size, cl_uint wait_count, const cl_event *waits, cl_event *event)
{
	return ocl_copy_bytes(
		&OCL_COMMAND(CL_COMMAND_MEMCPY_INTEL, queue, wait_count, waits, event), blocking,
		to, from, size);
}

cl_int clEnqueueMemFillINTEL(cl_command_queue queue, void *to, const void *pattern,
			     size_t pattern_size, size_t size, cl_uint wait_count,
			     const cl_event *waits, cl_event *event)
{
	return ocl_fill_bytes(
		&OCL_COMMAND(CL_COMMAND_MEMFILL_INTEL, queue, wait_count, waits, event), to, size,
		pattern, pattern_size);
}

cl_int clEnqueueMemsetINTEL(cl_command_queue queue, void *to, cl_int value, size_t size,
			    cl_uint wait_count, const cl_event *waits, cl_event *event)
{
	const cl_uchar byte = value;

	return ocl_fill_bytes(
		&OCL_COMMAND(CL_COMMAND_MEMFILL_INTEL, queue, wait_count, waits, event), to, size,
		&byte, sizeof(byte));
}
