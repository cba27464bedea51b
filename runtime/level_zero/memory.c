// SPDX-License-Identifier: MIT
#include "level_zero/memory.h"

#include <errno.h>
#include <unistd.h>

#include "core/queue.h"
#include "core/reach.h"

#define DEVICE_FLAGS                                                                     \
	(ZE_DEVICE_MEM_ALLOC_FLAG_BIAS_CACHED | ZE_DEVICE_MEM_ALLOC_FLAG_BIAS_UNCACHED | \
	 ZE_DEVICE_MEM_ALLOC_FLAG_BIAS_INITIAL_PLACEMENT)
#define HOST_FLAGS                                                                   \
	(ZE_HOST_MEM_ALLOC_FLAG_BIAS_CACHED | ZE_HOST_MEM_ALLOC_FLAG_BIAS_UNCACHED | \
	 ZE_HOST_MEM_ALLOC_FLAG_BIAS_WRITE_COMBINED |                                \
	 ZE_HOST_MEM_ALLOC_FLAG_BIAS_INITIAL_PLACEMENT)

/* What an allocating call asks for. */
struct order {
	struct core_allocation_request request;
	const void *chains[2]; /* the pNext of each descriptor */
};

static const ze_memory_type_t types[] = {
	[CORE_ALLOCATION_HOST] = ZE_MEMORY_TYPE_HOST,
	[CORE_ALLOCATION_DEVICE] = ZE_MEMORY_TYPE_DEVICE,
	[CORE_ALLOCATION_SHARED] = ZE_MEMORY_TYPE_SHARED,
};

ze_result_t lz_from_allocation(const struct lz_call *call, int error)
{
	switch (error) {
	case -ENOMEM:
	case -ENOSPC:
		return lz_refuse(call, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY,
				 "the device is out of memory");
	case -EBADF:
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the descriptor is not of memory that can be mapped for writing");
	case -ERANGE:
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the descriptor has less memory than is asked for");
	default:
		return lz_from_core(call, error);
	}
}

static const void *find_extension(const struct order *order, ze_structure_type_t type)
{
	return lz_find_next(order->chains[0], type) ?: lz_find_next(order->chains[1], type);
}

static ze_result_t check_size(const struct lz_call *call, const struct order *order)
{
	const ze_relaxed_allocation_limits_exp_desc_t *relaxed =
		find_extension(order, ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC);
	const struct core_allocation_request *request = &order->request;
	const struct core_device *device = call->context->device;
	size_t limit = device->max_alloc_bytes;

	if (relaxed && relaxed->flags & ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE)
		limit = device->memory_bytes;
	if (!request->size || request->size > limit)
		return lz_refuse(call, ZE_RESULT_ERROR_UNSUPPORTED_SIZE,
				 "the size is %zu, and must be from 1 to %zu", request->size,
				 limit);
	if (request->align & (request->align - 1) || request->align > limit)
		return lz_refuse(call, ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT,
				 "the alignment, %zu, is not a power of two up to %zu",
				 request->align, limit);
	return ZE_RESULT_SUCCESS;
}

static ze_result_t import(const struct lz_call *call, const struct order *order,
			  const ze_external_memory_import_fd_t *source,
			  struct core_allocation **allocation)
{
	return lz_check_external_types(call, source->flags, order->request.device->gpu ? 0 : LZ_IMPORT_TYPES) ?:
		       lz_from_allocation(call, core_allocation_import(&order->request, source->fd,
								       0, allocation));
}

static ze_result_t create(const struct lz_call *call, struct order *order,
			  struct core_allocation **allocation)
{
	const ze_external_memory_export_desc_t *export =
		find_extension(order, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_DESC);
	struct core_allocation_request *request = &order->request;

	if (export) {
		ze_result_t err = lz_check_external_types(call, export->flags,
							  lz_export_types(request->device));

		if (err)
			return err;
		/* An importer of the bare descriptor knows of no offset. */
		if (request->align < (size_t)getpagesize())
			request->align = getpagesize();
	}
	request->is_exportable =
		export || (request->kind != CORE_ALLOCATION_SHARED && !request->device->gpu);
	return lz_from_allocation(call, core_allocation_create(request, allocation));
}

static ze_result_t allocate(const struct lz_call *call, struct order *order, void **result)
{
	const ze_external_memory_import_fd_t *source =
		find_extension(order, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD);
	struct core_allocation *allocation = NULL;
	ze_result_t err = check_size(call, order);

	if (err)
		return err;
	order->request.device = call->context->device;
	order->request.heap = &call->context->heap;
	err = source ? import(call, order, source, &allocation) : create(call, order, &allocation);
	if (allocation)
		*result = allocation->address;
	return err;
}

/* Any ordinal stands for the one memory. Other drivers ignore it, so programs pass anything. */
static ze_result_t add_device_desc(const struct lz_call *call, struct order *order,
				   const ze_device_mem_alloc_desc_t *desc)
{
	const char *what = "the descriptor of device memory";
	ze_result_t err = lz_check_pointer(call, desc, what);

	if (err)
		return err;
	order->chains[0] = desc->pNext;
	return lz_check_flags(call, desc->flags, DEVICE_FLAGS, what);
}

static ze_result_t add_host_desc(const struct lz_call *call, struct order *order,
				 const ze_host_mem_alloc_desc_t *desc)
{
	const char *what = "the descriptor of host memory";
	ze_result_t err = lz_check_pointer(call, desc, what);

	if (err)
		return err;
	order->chains[1] = desc->pNext;
	return lz_check_flags(call, desc->flags, HOST_FLAGS, what);
}

static struct order order_of(enum core_allocation_kind kind, size_t size, size_t align)
{
	return (struct order){ .request = { .kind = kind, .size = size, .align = align } };
}

ze_result_t zeMemAllocShared(ze_context_handle_t context,
			     const ze_device_mem_alloc_desc_t *device_desc,
			     const ze_host_mem_alloc_desc_t *host_desc, size_t size, size_t align,
			     ze_device_handle_t device, void **result)
{
	struct order order = order_of(CORE_ALLOCATION_SHARED, size, align);
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, context, LZ_CONTEXT, result);

	if (!err && device)
		err = lz_check_own_device(&call, device, context->device_handle);
	if (!err)
		err = add_device_desc(&call, &order, device_desc);
	if (!err)
		err = add_host_desc(&call, &order, host_desc);
	order.request.has_device = device;
	return err ?: allocate(&call, &order, result);
}

ze_result_t zeMemAllocDevice(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *desc,
			     size_t size, size_t align, ze_device_handle_t device, void **result)
{
	struct order order = order_of(CORE_ALLOCATION_DEVICE, size, align);
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_create(&call, context, device, desc, result);

	if (!err)
		err = add_device_desc(&call, &order, desc);
	order.request.has_device = true;
	return err ?: allocate(&call, &order, result);
}

ze_result_t zeMemAllocHost(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *desc,
			   size_t size, size_t align, void **result)
{
	struct order order = order_of(CORE_ALLOCATION_HOST, size, align);
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, context, LZ_CONTEXT, result);

	if (!err)
		err = add_host_desc(&call, &order, desc);
	return err ?: allocate(&call, &order, result);
}

static ze_result_t check_address(struct lz_call *call, ze_context_handle_t context,
				 const void *address)
{
	ze_result_t err = lz_check(call, context, LZ_CONTEXT);

	return err ?: lz_check_pointer(call, address, "the address");
}

static ze_result_t not_found(const struct lz_call *call, bool is_logged, const void *address)
{
	return lz_fail(call, is_logged, ZE_RESULT_ERROR_INVALID_ARGUMENT,
		       "%p is in no allocation of the context, or in one that is freed", address);
}

ze_result_t lz_find_allocation(struct lz_call *call, ze_context_handle_t context,
			       const void *address, struct core_allocation **allocation)
{
	ze_result_t err = check_address(call, context, address);

	if (err)
		return err;
	*allocation = core_heap_find(&context->heap, address);
	return *allocation ? ZE_RESULT_SUCCESS : not_found(call, true, address);
}

static ze_result_t wait_for_users(const struct lz_call *call, struct core_allocation *allocation)
{
	if (!core_allocation_is_used(allocation))
		return ZE_RESULT_SUCCESS;
	core_set_host_call(lz_core_call(call), &call->context->listener);
	return lz_from_core(call, core_queue_drain_all(&call->context->listener));
}

ze_result_t lz_free(struct lz_call *call, ze_context_handle_t context, const void *address,
		    bool must_wait)
{
	struct core_allocation *allocation;
	ze_result_t err = lz_find_allocation(call, context, address, &allocation);

	if (err)
		return err;
	if (address != allocation->address)
		err = lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				"%p is inside an allocation that starts at %p", address,
				allocation->address);
	else if (must_wait)
		err = wait_for_users(call, allocation);
	if (!err && core_allocation_free(allocation))
		err = not_found(call, true, address);
	core_ref_put(&allocation->ref);
	return err;
}

ze_result_t zeMemFree(ze_context_handle_t context, void *address)
{
	return lz_free(&LZ_CALL, context, address, false);
}

ze_result_t zeMemFreeExt(ze_context_handle_t context, const ze_memory_free_ext_desc_t *desc,
			 void *address)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check(&call, context, LZ_CONTEXT) ?:
				  lz_check_pointer(&call, desc, "the descriptor");

	if (!err)
		err = lz_check_flags(&call, desc->freePolicy, LZ_FREE_POLICIES, "the policy");
	if (err)
		return err;
	return lz_free(&call, context, address,
		       desc->freePolicy & ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE);
}

ze_result_t zeMemGetAllocProperties(ze_context_handle_t context, const void *address,
				    ze_memory_allocation_properties_t *properties,
				    ze_device_handle_t *device)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = check_address(&call, context, address) ?:
				  lz_check_pointer(&call, properties, "the place for the result");
	ze_external_memory_export_fd_t *export;
	struct core_allocation *allocation;

	if (err)
		return err;
	allocation = core_heap_find(&context->heap, address);
	properties->type = allocation ? types[allocation->kind] : ZE_MEMORY_TYPE_UNKNOWN;
	properties->id = allocation ? allocation->id : 0;
	properties->pageSize = getpagesize();
	if (device)
		*device = allocation && allocation->has_device ? context->device_handle : NULL;
	export = lz_find_next(properties->pNext, ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_FD);
	if (!allocation)
		return export ? not_found(&call, true, address) : ZE_RESULT_SUCCESS;
	if (export)
		err = lz_give_descriptor(&call, allocation, export);
	core_ref_put(&allocation->ref);
	return err;
}

ze_result_t zeMemGetAddressRange(ze_context_handle_t context, const void *address, void **start,
				 size_t *size)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = check_address(&call, context, address);
	struct core_allocation *allocation;

	if (err)
		return err;
	allocation = core_heap_find(&context->heap, address);
	if (!allocation)
		return not_found(&call, false, address);
	if (start)
		*start = allocation->address;
	if (size)
		*size = allocation->size;
	core_ref_put(&allocation->ref);
	return ZE_RESULT_SUCCESS;
}
