/* SPDX-License-Identifier: MIT */
/* What all handles have in common: a kind, a context and a lifetime. */
#ifndef HALTER_OPENCL_OBJECT_H
#define HALTER_OPENCL_OBJECT_H

#include "core/ref.h"
#include "opencl/call.h"

enum ocl_kind {
	OCL_DEAD,
	OCL_PLATFORM,
	OCL_DEVICE,
	OCL_CONTEXT,
	OCL_QUEUE,
	OCL_BUFFER,
	OCL_PROGRAM,
	OCL_KERNEL,
	OCL_EVENT,
	OCL_SAMPLER,
};

/* The first member of each struct _cl_*. */
struct ocl_object {
	/* The loader looks for this at the start of every handle. */
	const cl_icd_dispatch *dispatch;
	enum ocl_kind kind;
	/*
	 * The application's share of @ref. At zero the object may live on in those that use it, and
	 * a query of them may hand it out to be retained again.
	 */
	atomic_uint retained;
	struct core_ref ref;
	/* Held, unless the object is that context. NULL for the platform and devices. */
	cl_context context;
};

/* Another driver's handle is safe to ask about: only its dispatch pointer is read. */
static inline bool ocl_is(const void *handle, enum ocl_kind kind)
{
	const struct ocl_object *object = handle;

	return object && object->dispatch == &ocl_dispatch && object->kind == kind;
}

/*
 * Checks that @handle is of @kind, and of the same context as the call's earlier objects. The first
 * gives the call its context. A terminated context is the application's doing, and is not reported.
 */
cl_int ocl_check(struct ocl_call *call, const void *handle, enum ocl_kind kind);

/* Starts the object with one reference, the application's. */
void ocl_object_init(struct ocl_object *object, enum ocl_kind kind, cl_context context,
		     void (*release)(struct core_ref *ref));

/* For a release function, just before it frees the object. */
void ocl_object_end(struct ocl_object *object);

#define ocl_object_of(pointer, type) core_container_of(pointer, type, object.ref)

/* A stack of the application's functions to call when a context or a buffer ends. */
struct ocl_destructor {
	struct ocl_destructor *next;
	void(CL_CALLBACK *of_context)(cl_context context, void *data);
	void(CL_CALLBACK *of_buffer)(cl_mem buffer, void *data);
	void *data;
};

cl_int ocl_destructor_push(const struct ocl_call *call, struct ocl_destructor *_Atomic *stack,
			   struct ocl_destructor destructor);

/* Calls and frees each, the latest first. */
void ocl_destructors_run(struct ocl_destructor *stack, void *handle);

#endif
