// SPDX-License-Identifier: MIT
/* A kernel's arguments: setting them, and what a launch must check and hold of them. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/reach.h"
#include "opencl/context.h"
#include "opencl/image.h"
#include "opencl/kernel.h"
#include "opencl/sampler.h"

/* Returns NULL unless the argument is a buffer or an image. */
static cl_mem buffer_of(cl_kernel kernel, cl_uint index)
{
	return kernel->buffers[index] ? ocl_object_of(kernel->buffers[index], struct _cl_mem) :
					NULL;
}

static void set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer)
{
	cl_mem old = buffer_of(kernel, index);

	if (buffer == old)
		return;
	if (buffer)
		core_ref_get(&buffer->shell);
	kernel->buffers[index] = buffer ? &buffer->object.ref : NULL;
	if (old)
		core_ref_put(&old->shell);
}

void ocl_copy_args(cl_kernel kernel, cl_kernel source)
{
	kernel->takes_addresses = source->takes_addresses;
	memcpy(kernel->args, source->args, source->core->arg_bytes);
	for (cl_uint i = 0; i < source->core->arg_count; i++) {
		kernel->is_set[i] = source->is_set[i];
		set_buffer(kernel, i, buffer_of(source, i));
	}
}

void ocl_drop_args(cl_kernel kernel)
{
	for (cl_uint i = 0; i < kernel->core->arg_count; i++)
		set_buffer(kernel, i, NULL);
}

/* Completes a sentence that begins with the argument's name. */
__attribute__((cold, format(printf, 5, 6))) static cl_int refuse_arg(const struct ocl_call *call,
								     cl_int code, cl_kernel kernel,
								     cl_uint index,
								     const char *format, ...)
{
	const struct core_arg *arg = &kernel->core->args[index];
	char fault[128];
	va_list args;

	va_start(args, format);
	vsnprintf(fault, sizeof(fault), format, args);
	va_end(args);
	return ocl_refuse(call, code, "argument %u (%s %s) of kernel '%s' %s", index,
			  arg->type_name, arg->name, kernel->core->name, fault);
}

static cl_int set_value_arg(const struct ocl_call *call, cl_kernel kernel, cl_uint index,
			    size_t size, const void *value)
{
	const struct core_arg *arg = &kernel->core->args[index];

	if (size != arg->size)
		return refuse_arg(call, CL_INVALID_ARG_SIZE, kernel, index,
				  "takes %u bytes, not %zu", arg->size, size);
	if (!value)
		return refuse_arg(call, CL_INVALID_ARG_VALUE, kernel, index, "needs a value");
	memcpy(kernel->args + arg->offset, value, size);
	return CL_SUCCESS;
}

static cl_int set_local_arg(const struct ocl_call *call, cl_kernel kernel, cl_uint index,
			    uint64_t size, const void *value)
{
	if (value)
		return refuse_arg(call, CL_INVALID_ARG_VALUE, kernel, index,
				  "is local memory, which takes a size and no value");
	if (!size)
		return refuse_arg(call, CL_INVALID_ARG_SIZE, kernel, index,
				  "is local memory, which cannot be empty");
	memcpy(kernel->args + kernel->core->args[index].offset, &size, sizeof(size));
	return CL_SUCCESS;
}

/* *@handle is NULL if @value is. */
static cl_int read_handle(const struct ocl_call *call, cl_kernel kernel, cl_uint index, size_t size,
			  const void *value, void **handle)
{
	const bool is_sampler = kernel->core->args[index].kind == HALTER_ARG_SAMPLER;

	*handle = NULL;
	if (size != sizeof(*handle))
		return refuse_arg(call, CL_INVALID_ARG_SIZE, kernel, index,
				  "takes a %s of %zu bytes, not %zu",
				  is_sampler ? "cl_sampler" : "cl_mem", sizeof(*handle), size);
	if (value)
		memcpy(handle, value, size);
	return CL_SUCCESS;
}

static bool is_own(const struct ocl_call *call, const struct ocl_object *object, enum ocl_kind kind)
{
	return ocl_is(object, kind) && object->context == call->context;
}

static void set_memory(cl_kernel kernel, cl_uint index, cl_mem object, const void *address)
{
	memcpy(kernel->args + kernel->core->args[index].offset, &address, sizeof(address));
	set_buffer(kernel, index, object);
}

static cl_int set_buffer_arg(const struct ocl_call *call, cl_kernel kernel, cl_uint index,
			     cl_mem buffer)
{
	if (buffer && (!is_own(call, &buffer->object, OCL_BUFFER) || buffer->image))
		return refuse_arg(call, CL_INVALID_MEM_OBJECT, kernel, index,
				  "needs a buffer of the kernel's context");
	set_memory(kernel, index, buffer, buffer ? buffer->address : NULL);
	return CL_SUCCESS;
}

static cl_int set_image_arg(const struct ocl_call *call, cl_kernel kernel, cl_uint index,
			    cl_mem image)
{
	const struct core_arg *arg = &kernel->core->args[index];

	if (!image || !is_own(call, &image->object, OCL_BUFFER) || !image->image)
		return refuse_arg(call, CL_INVALID_MEM_OBJECT, kernel, index,
				  "needs an image of the kernel's context");
	if (!core_image_suits(&image->image->core, arg))
		return refuse_arg(call, CL_INVALID_ARG_VALUE, kernel, index,
				  "is given an image of another shape");
	if ((arg->qualifiers & HALTER_ARG_READS && image->flags & CL_MEM_WRITE_ONLY) ||
	    (arg->qualifiers & HALTER_ARG_WRITES && image->flags & CL_MEM_READ_ONLY))
		return refuse_arg(call, CL_INVALID_ARG_VALUE, kernel, index,
				  "needs an access that the image's flags forbid");
	set_memory(kernel, index, image, &image->image->core.descriptor);
	return CL_SUCCESS;
}

static cl_int set_sampler_arg(const struct ocl_call *call, cl_kernel kernel, cl_uint index,
			      cl_sampler sampler)
{
	if (!sampler || !is_own(call, &sampler->object, OCL_SAMPLER))
		return refuse_arg(call, CL_INVALID_SAMPLER, kernel, index,
				  "needs a sampler of the kernel's context");
	return set_value_arg(call, kernel, index, sizeof(sampler->bits), &sampler->bits);
}

static cl_int set_handle_arg(const struct ocl_call *call, cl_kernel kernel, cl_uint index,
			     size_t size, const void *value)
{
	const enum halter_arg_kind kind = kernel->core->args[index].kind;
	void *handle;
	cl_int err = read_handle(call, kernel, index, size, value, &handle);

	if (err)
		return err;
	if (kind == HALTER_ARG_SAMPLER)
		return set_sampler_arg(call, kernel, index, handle);
	if (kind != HALTER_ARG_IMAGE)
		return set_buffer_arg(call, kernel, index, handle);
	if (!value)
		return refuse_arg(call, CL_INVALID_ARG_VALUE, kernel, index, "needs a value");
	return set_image_arg(call, kernel, index, handle);
}

cl_int ocl_check_arg_index(struct ocl_call *call, cl_kernel kernel, cl_uint index)
{
	cl_int err = ocl_check(call, kernel, OCL_KERNEL);

	if (!err && index >= kernel->core->arg_count)
		return ocl_refuse(call, CL_INVALID_ARG_INDEX,
				  "kernel '%s' has %u arguments, so no argument %u",
				  kernel->core->name, kernel->core->arg_count, index);
	return err;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check_arg_index(&call, kernel, index);

	if (err)
		return err;
	if (kernel->core->args[index].kind == HALTER_ARG_VALUE)
		err = set_value_arg(&call, kernel, index, size, value);
	else if (kernel->core->args[index].kind == HALTER_ARG_LOCAL)
		err = set_local_arg(&call, kernel, index, size, value);
	else
		err = set_handle_arg(&call, kernel, index, size, value);
	if (!err)
		kernel->is_set[index] = true;
	return err;
}

static cl_int set_address_arg(struct ocl_call *call, cl_kernel kernel, cl_uint index,
			      const void *address)
{
	cl_int err =
		ocl_check_arg_index(call, kernel, index) ?: ocl_check_cpu(call, OCL_SHARED_MEMORY);

	if (err)
		return err;
	if (!core_arg_is_pointer(&kernel->core->args[index]))
		return refuse_arg(call, CL_INVALID_ARG_VALUE, kernel, index,
				  "is no pointer to global or constant memory");
	set_memory(kernel, index, NULL, address);
	kernel->is_set[index] = true;
	kernel->takes_addresses = true;
	return CL_SUCCESS;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *address)
{
	return set_address_arg(&OCL_CALL, kernel, index, address);
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint index, const void *address)
{
	return set_address_arg(&OCL_CALL, kernel, index, address);
}

static struct core_ref *hold_arg(cl_kernel kernel, cl_uint index)
{
	if (!kernel->buffers[index])
		return core_arg_hold(&kernel->core->args[index], kernel->args);
	core_ref_get(kernel->buffers[index]);
	return kernel->buffers[index];
}

struct core_ref **ocl_kernel_holds(cl_kernel kernel)
{
	const cl_uint count = kernel->core->arg_count;
	struct core_ref **holds = calloc(count + 1, sizeof(struct core_ref *));

	if (!holds)
		return NULL;
	if (kernel->reach) {
		holds[count] = core_heap_pin(&kernel->object.context->heap);
		if (!holds[count]) {
			free(holds);
			return NULL;
		}
	}
	for (cl_uint i = 0; i < count; i++)
		holds[i] = hold_arg(kernel, i);
	return holds;
}

cl_int ocl_check_args(const struct ocl_call *call, cl_kernel kernel)
{
	for (cl_uint i = 0; i < kernel->core->arg_count; i++) {
		cl_mem buffer = buffer_of(kernel, i);

		if (!kernel->is_set[i])
			return refuse_arg(call, CL_INVALID_KERNEL_ARGS, kernel, i, "is not set");
		if (buffer && !buffer->object.retained)
			return refuse_arg(call, CL_INVALID_KERNEL_ARGS, kernel, i,
					  "is %s that has been released",
					  buffer->image ? "an image" : "a buffer");
	}
	return CL_SUCCESS;
}
