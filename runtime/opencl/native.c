// SPDX-License-Identifier: MIT
/* Native kernels: functions of the application's that take their turn in a queue. */
#include <stdlib.h>
#include <string.h>

#include "opencl/buffer.h"
#include "opencl/command.h"

typedef void (*native_fn)(void *args);

struct native {
	struct core_errand errand;
	native_fn function;
	void *args; /* a copy, with the buffers' addresses; or NULL */
	cl_uint buffer_count;
	struct core_ref *buffers[]; /* held */
};

/* The arguments of clEnqueueNativeKernel(). */
struct request {
	native_fn function;
	const char *args;
	size_t size;
	cl_uint count;
	const cl_mem *buffers;
	const void **places;
};

static void run_native(struct core_errand *errand)
{
	struct native *native = core_container_of(errand, struct native, errand);

	native->function(native->args);
}

static void release_native(struct core_ref *ref)
{
	struct native *native = core_container_of(ref, struct native, errand.ref);

	core_refs_put(native->buffers, native->buffer_count);
	free(native->args);
	free(native);
}

static size_t offset_of(const struct request *request, cl_uint index)
{
	return (uintptr_t)request->places[index] - (uintptr_t)request->args;
}

/* A buffer may be NULL, as any kernel's may. */
static cl_int check_request(struct ocl_call *call, const struct request *request)
{
	cl_int err = CL_SUCCESS;

	if (!request->function)
		return ocl_refuse(call, CL_INVALID_VALUE, "the function is NULL");
	if (!request->args != !request->size)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "the arguments and their size of %zu do not agree",
				  request->size);
	if (!request->count != !request->buffers || !request->count != !request->places)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "the buffers, their places and their count do not agree");
	for (cl_uint i = 0; i < request->count && !err; i++) {
		if (request->size < sizeof(void *) ||
		    offset_of(request, i) > request->size - sizeof(void *))
			return ocl_refuse(call, CL_INVALID_VALUE,
					  "the place of buffer %u is not among the arguments", i);
		if (request->buffers[i])
			err = ocl_check_buffer(call, request->buffers[i]);
	}
	return err;
}

static void add_buffer(struct native *native, size_t offset, cl_mem buffer)
{
	const void *address = buffer ? buffer->address : NULL;

	memcpy((char *)native->args + offset, &address, sizeof(address));
	if (buffer) {
		core_ref_get(&buffer->object.ref);
		native->buffers[native->buffer_count++] = &buffer->object.ref;
	}
}

static struct native *new_native(const struct request *request)
{
	struct native *native =
		calloc(1, sizeof(*native) + request->count * sizeof(struct core_ref *));

	if (!native)
		return NULL;
	core_ref_init(&native->errand.ref, release_native);
	native->errand.run = run_native;
	native->function = request->function;
	if (!request->args)
		return native;
	if (posix_memalign(&native->args, sizeof(cl_long16), request->size)) {
		free(native);
		return NULL;
	}
	memcpy(native->args, request->args, request->size);
	for (cl_uint i = 0; i < request->count; i++)
		add_buffer(native, offset_of(request, i), request->buffers[i]);
	return native;
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, native_fn function, void *args, size_t size,
			     cl_uint count, const cl_mem *buffers, const void **places,
			     cl_uint wait_count, const cl_event *waits, cl_event *event)
{
	const struct request request = { function, args, size, count, buffers, places };
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_NATIVE_KERNEL, queue, wait_count, waits, event);
	cl_int err = ocl_check_command(&command)			    ?:
			     ocl_check_cpu(&command.call, "native kernels") ?:
			     check_request(&command.call, &request);
	struct native *native;

	if (err)
		return err;
	native = new_native(&request);
	return native ? ocl_enqueue_errand(&command, &native->errand) :
			ocl_no_memory(&command.call);
}
