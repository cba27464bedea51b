// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "opencl/buffer.h"
#include "opencl/context.h"
#include "opencl/image.h"
#include "opencl/query.h"

#define HOST_ACCESS (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)

cl_int ocl_check_buffer(struct ocl_call *call, cl_mem buffer)
{
	cl_int err = ocl_check(call, buffer, OCL_BUFFER);

	if (!err && buffer->image)
		return ocl_refuse(call, CL_INVALID_MEM_OBJECT, "the buffer is an image");
	return err;
}

cl_int ocl_check_range(const struct ocl_call *call, cl_mem buffer, size_t offset, size_t size)
{
	if (offset > buffer->size || size > buffer->size - offset)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "%zu bytes at offset %zu do not fit in a buffer of %zu", size,
				  offset, buffer->size);
	return CL_SUCCESS;
}

cl_int ocl_check_host_access(const struct ocl_call *call, cl_mem buffer, bool reads, bool writes)
{
	const char *kind = buffer->image ? "image" : "buffer";

	if (reads && buffer->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS))
		return ocl_refuse(call, CL_INVALID_OPERATION,
				  "the %s's flags forbid the host to read it", kind);
	if (writes && buffer->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS))
		return ocl_refuse(call, CL_INVALID_OPERATION,
				  "the %s's flags forbid the host to write it", kind);
	return CL_SUCCESS;
}

static void release_shell(struct core_ref *ref)
{
	free(core_container_of(ref, struct _cl_mem, shell));
}

static void release_buffer(struct core_ref *ref)
{
	cl_mem buffer = ocl_object_of(ref, struct _cl_mem);

	ocl_destructors_run(buffer->destructors, buffer);
	while (buffer->mappings) {
		struct ocl_mapping *mapping = buffer->mappings;

		buffer->mappings = mapping->next;
		free(mapping);
	}
	pthread_mutex_destroy(&buffer->lock);
	free(buffer->image);
	core_memory_free(buffer->shadow);
	core_memory_free(buffer->memory);
	if (buffer->allocation)
		core_ref_put(&buffer->allocation->ref);
	if (buffer->parent)
		core_ref_put(&buffer->parent->object.ref);
	ocl_object_end(&buffer->object);
	core_ref_put(&buffer->shell);
}

static cl_mem new_buffer(cl_context context, cl_mem_flags flags, void *address, size_t size)
{
	cl_mem buffer = calloc(1, sizeof(*buffer));

	if (!buffer)
		return NULL;
	ocl_object_init(&buffer->object, OCL_BUFFER, context, release_buffer);
	core_ref_init(&buffer->shell, release_shell);
	pthread_mutex_init(&buffer->lock, NULL);
	buffer->flags = flags;
	buffer->address = address;
	buffer->size = size;
	return buffer;
}

static bool has_several(cl_mem_flags flags)
{
	return flags & (flags - 1);
}

cl_int ocl_check_mem_flags(const struct ocl_call *call, cl_mem_flags flags, cl_mem_flags storage)
{
	const cl_mem_flags unknown = flags & ~(OCL_KERNEL_ACCESS | HOST_ACCESS | storage);

	if (unknown)
		return ocl_refuse(call, CL_INVALID_VALUE, "flags %#lx are not for this call",
				  unknown);
	if (has_several(flags & OCL_KERNEL_ACCESS) || has_several(flags & HOST_ACCESS))
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "the access flags in %#lx exclude each other", flags);
	if (flags & CL_MEM_USE_HOST_PTR && has_several(flags & OCL_STORAGE))
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "CL_MEM_USE_HOST_PTR excludes allocating and copying");
	return CL_SUCCESS;
}

static cl_int check_storage(const struct ocl_call *call, cl_mem_flags flags, const void *host)
{
	const bool needs_host = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);

	if (needs_host && !host)
		return ocl_refuse(call, CL_INVALID_HOST_PTR, "the flags need a host pointer");
	if (host && !needs_host)
		return ocl_refuse(
			call, CL_INVALID_HOST_PTR,
			"a host pointer needs CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR");
	return CL_SUCCESS;
}

cl_int ocl_check_new_memory(struct ocl_call *call, cl_context context,
			    const cl_mem_properties *properties, cl_mem_flags flags,
			    const void *host)
{
	cl_int err = ocl_check(call, context, OCL_CONTEXT);

	if (!err)
		err = ocl_check_mem_flags(call, flags, OCL_STORAGE);
	if (!err)
		err = check_storage(call, flags, host);
	if (!err && properties && *properties)
		return ocl_refuse(call, CL_INVALID_PROPERTY, "there is no property %#lx",
				  *properties);
	return err;
}

cl_int ocl_new_memory(const struct ocl_call *call, cl_mem_flags flags, size_t size, void *host,
		      cl_mem *result)
{
	const struct core_device *device = call->context->device;
	struct core_memory *memory = NULL;
	cl_mem buffer;

	if (!(flags & CL_MEM_USE_HOST_PTR) || !device->shares_host_memory) {
		memory = core_memory_alloc_on(device, size, 1, false);
		if (!memory)
			return ocl_refuse(call, CL_MEM_OBJECT_ALLOCATION_FAILURE,
					  "the device has no room for %zu bytes", size);
	}
	buffer = new_buffer(call->context, flags, memory ? memory->address : host, size);
	if (!buffer) {
		core_memory_free(memory);
		return ocl_no_memory(call);
	}
	buffer->memory = memory;
	buffer->host = flags & CL_MEM_USE_HOST_PTR ? host : NULL;
	buffer->allocation = buffer->host ? core_allocation_find(host) : NULL;
	*result = buffer;
	return CL_SUCCESS;
}

cl_int ocl_check_size(const struct ocl_call *call, size_t size)
{
	const uint64_t limit = call->context->device->max_alloc_bytes;

	if (!size || size > limit)
		return ocl_refuse(call, CL_INVALID_BUFFER_SIZE,
				  "a buffer has from 1 to %lu bytes, not %zu", limit, size);
	return CL_SUCCESS;
}

static cl_int check_host_size(const struct ocl_call *call, const char *host, size_t size)
{
	const size_t room = host ? core_allocation_bytes_from(host) : 0;

	if (room && size > room)
		return ocl_refuse(call, CL_INVALID_BUFFER_SIZE,
				  "the host pointer's allocation has %zu bytes left, not %zu", room,
				  size);
	return CL_SUCCESS;
}

static cl_int create_buffer(struct ocl_call *call, cl_context context,
			    const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
			    void *host, cl_mem *result)
{
	cl_int err = ocl_check_new_memory(call, context, properties, flags, host);

	if (!err)
		err = ocl_check_size(call, size) ?: check_host_size(call, host, size);
	if (!err)
		err = ocl_new_memory(call, flags, size, host, result);
	if (err)
		return err;
	(*result)->has_property_list = properties;
	if (host && (*result)->memory)
		err = ocl_from_core(
			call, core_memory_copy(context->device, (*result)->address, host, size));
	if (err) {
		core_ref_put(&(*result)->object.ref);
		*result = NULL;
	}
	return err;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
		      cl_int *status)
{
	cl_mem buffer = NULL;

	ocl_set_status(status, create_buffer(&OCL_CALL, context, NULL, flags, size, host, &buffer));
	return buffer;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
				    cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
	cl_mem buffer = NULL;

	ocl_set_status(status,
		       create_buffer(&OCL_CALL, context, properties, flags, size, host, &buffer));
	return buffer;
}

static cl_int inherit_flags(const struct ocl_call *call, cl_mem_flags parent, cl_mem_flags *flags)
{
	const cl_mem_flags kernel = *flags & OCL_KERNEL_ACCESS ?: parent & OCL_KERNEL_ACCESS;
	const cl_mem_flags host = *flags & HOST_ACCESS ?: parent & HOST_ACCESS;

	if ((parent & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) && !(parent & kernel)) ||
	    (parent & HOST_ACCESS && !(parent & host) && host != CL_MEM_HOST_NO_ACCESS))
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "flags %#lx allow what the parent's %#lx forbid", *flags, parent);
	*flags = kernel | host | (parent & OCL_STORAGE);
	return CL_SUCCESS;
}

static cl_int check_region(const struct ocl_call *call, cl_mem parent, cl_buffer_create_type type,
			   const cl_buffer_region *region)
{
	const uint32_t align = call->context->device->memory_align;
	cl_int err;

	if (parent->parent)
		return ocl_refuse(call, CL_INVALID_MEM_OBJECT, "the parent is itself a sub-buffer");
	if (type != CL_BUFFER_CREATE_TYPE_REGION || !region)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "a sub-buffer needs CL_BUFFER_CREATE_TYPE_REGION and a region");
	if (!region->size)
		return ocl_refuse(call, CL_INVALID_BUFFER_SIZE, "the region is empty");
	err = ocl_check_range(call, parent, region->origin, region->size);
	if (!err && region->origin % align)
		return ocl_refuse(call, CL_MISALIGNED_SUB_BUFFER_OFFSET,
				  "origin %zu is not a multiple of %u", region->origin, align);
	return err;
}

cl_int ocl_new_view(const struct ocl_call *call, cl_mem parent, cl_mem_flags flags,
		    const cl_buffer_region *region, cl_mem *result)
{
	cl_int err =
		ocl_check_mem_flags(call, flags, 0) ?: inherit_flags(call, parent->flags, &flags);
	cl_mem buffer;

	if (err)
		return err;
	buffer = new_buffer(call->context, flags, parent->address + region->origin, region->size);
	if (!buffer)
		return ocl_no_memory(call);
	core_ref_get(&parent->object.ref);
	buffer->parent = parent;
	buffer->host = parent->host ? parent->host + region->origin : NULL;
	*result = buffer;
	return CL_SUCCESS;
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
			 const void *region, cl_int *status)
{
	struct ocl_call call = OCL_CALL;
	cl_mem buffer = NULL;
	cl_int err = ocl_check_buffer(&call, parent);

	if (!err)
		err = check_region(&call, parent, type, region);
	ocl_set_status(status, err ?: ocl_new_view(&call, parent, flags, region, &buffer));
	return buffer;
}

static bool uses_svm(cl_mem buffer)
{
	while (buffer->parent)
		buffer = buffer->parent;
	return buffer->allocation && buffer->allocation->kind == CORE_ALLOCATION_VIRTUAL;
}

static cl_int reply(const struct ocl_call *call, const struct ocl_query *query, cl_mem buffer)
{
	const cl_mem_properties no_properties[] = { 0 };
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_MEM_TYPE, cl_mem_object_type,
			  buffer->image ? buffer->image->type : CL_MEM_OBJECT_BUFFER),
		OCL_VALUE(CL_MEM_FLAGS, cl_mem_flags, buffer->flags),
		OCL_VALUE(CL_MEM_SIZE, size_t, buffer->size),
		OCL_VALUE(CL_MEM_HOST_PTR, void *, buffer->host),
		OCL_VALUE(CL_MEM_MAP_COUNT, cl_uint, buffer->map_count),
		OCL_VALUE(CL_MEM_REFERENCE_COUNT, cl_uint, buffer->object.retained),
		OCL_VALUE(CL_MEM_CONTEXT, cl_context, buffer->object.context),
		OCL_VALUE(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem, buffer->parent),
		OCL_VALUE(CL_MEM_OFFSET, size_t,
			  buffer->parent ? buffer->address - buffer->parent->address : 0),
		OCL_VALUE(CL_MEM_USES_SVM_POINTER, cl_bool, uses_svm(buffer)),
		OCL_ARRAY(CL_MEM_PROPERTIES, no_properties, buffer->has_property_list ? 1 : 0),
	};

	return ocl_reply_from(call, query, answers);
}

cl_int clGetMemObjectInfo(cl_mem buffer, cl_mem_info name, size_t size, void *value,
			  size_t *size_ret)
{
	struct ocl_call call = OCL_QUERY_CALL;
	cl_int err = ocl_check(&call, buffer, OCL_BUFFER);

	if (err)
		return err;
	return reply(&call, OCL_QUERY(name, size, value, size_ret), buffer);
}

cl_int clSetMemObjectDestructorCallback(cl_mem buffer,
					void(CL_CALLBACK *notify)(cl_mem buffer, void *data),
					void *data)
{
	const struct ocl_destructor destructor = { .of_buffer = notify, .data = data };
	struct ocl_call call = OCL_LASTING_CALL;
	cl_int err = ocl_check(&call, buffer, OCL_BUFFER);

	if (err)
		return err;
	return ocl_destructor_push(&call, &buffer->destructors, destructor);
}
