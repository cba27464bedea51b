// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "opencl/context.h"
#include "opencl/object.h"

static const struct {
	const char *name;
	cl_int invalid;
} kinds[] = {
	[OCL_PLATFORM] = { "platform", CL_INVALID_PLATFORM },
	[OCL_DEVICE] = { "device", CL_INVALID_DEVICE },
	[OCL_CONTEXT] = { "context", CL_INVALID_CONTEXT },
	[OCL_QUEUE] = { "queue", CL_INVALID_COMMAND_QUEUE },
	[OCL_BUFFER] = { "buffer", CL_INVALID_MEM_OBJECT },
	[OCL_PROGRAM] = { "program", CL_INVALID_PROGRAM },
	[OCL_KERNEL] = { "kernel", CL_INVALID_KERNEL },
	[OCL_EVENT] = { "event", CL_INVALID_EVENT },
	[OCL_SAMPLER] = { "sampler", CL_INVALID_SAMPLER },
};

cl_int ocl_check(struct ocl_call *call, const void *handle, enum ocl_kind kind)
{
	const struct ocl_object *object = handle;
	const char *name = kinds[kind].name;

	if (!handle)
		return ocl_refuse(call, kinds[kind].invalid, "the %s is NULL", name);
	if (!ocl_is(handle, kind))
		return ocl_refuse(call, kinds[kind].invalid,
				  "the %s is released, of another kind, or not Halter's", name);
	if (!call->context)
		call->context = object->context;
	else if (object->context && object->context != call->context)
		return ocl_refuse(call, CL_INVALID_CONTEXT, "the %s is of another context", name);
	if (object->context && object->context->terminated && !call->is_query && !call->is_lasting)
		return ocl_terminated();
	return CL_SUCCESS;
}

void ocl_object_init(struct ocl_object *object, enum ocl_kind kind, cl_context context,
		     void (*release)(struct core_ref *ref))
{
	object->dispatch = &ocl_dispatch;
	object->kind = kind;
	object->context = context;
	atomic_init(&object->retained, 1);
	core_ref_init(&object->ref, release);
	if (context && kind != OCL_CONTEXT)
		core_ref_get(&context->object.ref);
}

void ocl_object_end(struct ocl_object *object)
{
	const bool holds_context = object->context && object->kind != OCL_CONTEXT;

	object->kind = OCL_DEAD;
	if (holds_context)
		core_ref_put(&object->context->object.ref);
}

static bool is_root_device(const void *handle, enum ocl_kind kind)
{
	return kind == OCL_DEVICE && !((const struct _cl_device_id *)handle)->parent;
}

static cl_int retain(struct ocl_call *call, void *handle, enum ocl_kind kind)
{
	cl_int err = ocl_check(call, handle, kind);
	struct ocl_object *object = handle;

	if (err || is_root_device(handle, kind))
		return err;
	core_ref_get(&object->ref);
	atomic_fetch_add(&object->retained, 1);
	return CL_SUCCESS;
}

static cl_int release(struct ocl_call *call, void *handle, enum ocl_kind kind)
{
	cl_int err = ocl_check(call, handle, kind);
	struct ocl_object *object = handle;
	unsigned int count;

	if (err || is_root_device(handle, kind))
		return err;
	count = atomic_load(&object->retained);
	do {
		if (!count)
			return ocl_refuse(call, kinds[kind].invalid,
					  "the %s is released more often than it was retained",
					  kinds[kind].name);
	} while (!atomic_compare_exchange_weak(&object->retained, &count, count - 1));
	core_ref_put(&object->ref);
	return CL_SUCCESS;
}

#define DEFINE_RETAIN_AND_RELEASE(name, type, kind)              \
	cl_int clRetain##name(type handle)                       \
	{                                                        \
		return retain(&OCL_LASTING_CALL, handle, kind);  \
	}                                                        \
	cl_int clRelease##name(type handle)                      \
	{                                                        \
		return release(&OCL_LASTING_CALL, handle, kind); \
	}

DEFINE_RETAIN_AND_RELEASE(Device, cl_device_id, OCL_DEVICE)
DEFINE_RETAIN_AND_RELEASE(DeviceEXT, cl_device_id, OCL_DEVICE)
DEFINE_RETAIN_AND_RELEASE(Context, cl_context, OCL_CONTEXT)
DEFINE_RETAIN_AND_RELEASE(CommandQueue, cl_command_queue, OCL_QUEUE)
DEFINE_RETAIN_AND_RELEASE(MemObject, cl_mem, OCL_BUFFER)
DEFINE_RETAIN_AND_RELEASE(Program, cl_program, OCL_PROGRAM)
DEFINE_RETAIN_AND_RELEASE(Kernel, cl_kernel, OCL_KERNEL)
DEFINE_RETAIN_AND_RELEASE(Event, cl_event, OCL_EVENT)
DEFINE_RETAIN_AND_RELEASE(Sampler, cl_sampler, OCL_SAMPLER)

cl_int ocl_destructor_push(const struct ocl_call *call, struct ocl_destructor *_Atomic *stack,
			   struct ocl_destructor destructor)
{
	struct ocl_destructor *top;

	if (!destructor.of_context && !destructor.of_buffer)
		return ocl_refuse(call, CL_INVALID_VALUE, "the callback is NULL");
	top = malloc(sizeof(*top));
	if (!top)
		return ocl_no_memory(call);
	*top = destructor;
	while (!atomic_compare_exchange_weak(stack, &top->next, top))
		;
	return CL_SUCCESS;
}

void ocl_destructors_run(struct ocl_destructor *stack, void *handle)
{
	while (stack) {
		struct ocl_destructor *top = stack;

		stack = top->next;
		if (top->of_context)
			top->of_context(handle, top->data);
		else
			top->of_buffer(handle, top->data);
		free(top);
	}
}
