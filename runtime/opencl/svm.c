// SPDX-License-Identifier: MIT
/* Shared virtual memory. All of it is fine-grained and has atomics, whatever its flags. */
#include <stdlib.h>
#include <string.h>

#include "opencl/address.h"
#include "opencl/buffer.h"
#include "opencl/queue.h"

#define GRAIN (CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)

typedef void (*free_fn)(cl_command_queue queue, cl_uint count, void *addresses[], void *data);

struct disposal {
	struct core_errand errand;
	struct ocl_call call;
	cl_command_queue queue; /* held */
	free_fn free;
	void *data;
	cl_uint count;
	void *addresses[];
};

static cl_int check_flags(const struct ocl_call *call, cl_svm_mem_flags flags)
{
	if (flags & ~(OCL_KERNEL_ACCESS | GRAIN))
		return ocl_refuse(call, CL_INVALID_VALUE, "some of flags %#lx are unknown", flags);
	if ((flags & GRAIN) == CL_MEM_SVM_ATOMICS)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER");
	return ocl_check_mem_flags(call, flags & ~GRAIN, 0);
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint align)
{
	const struct core_allocation_request request = {
		.kind = CORE_ALLOCATION_VIRTUAL,
		.size = size,
		.align = align,
	};
	struct ocl_call call = OCL_CALL;
	void *address = NULL;

	if (!ocl_check(&call, context, OCL_CONTEXT) && !check_flags(&call, flags))
		ocl_allocate(&call, request, &address);
	return address;
}

void clSVMFree(cl_context context, void *address)
{
	struct ocl_call call = OCL_LASTING_CALL;

	if (!ocl_check(&call, context, OCL_CONTEXT))
		ocl_free(&call, address, OCL_FREE_SVM);
}

static void run_disposal(struct core_errand *errand)
{
	struct disposal *disposal = core_container_of(errand, struct disposal, errand);

	if (disposal->free) {
		disposal->free(disposal->queue, disposal->count, disposal->addresses,
			       disposal->data);
		return;
	}
	for (cl_uint i = 0; i < disposal->count; i++)
		ocl_free(&disposal->call, disposal->addresses[i], OCL_FREE_SVM);
}

static void release_disposal(struct core_ref *ref)
{
	struct disposal *disposal = core_container_of(ref, struct disposal, errand.ref);

	core_ref_put(&disposal->queue->object.ref);
	free(disposal);
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void *addresses[], free_fn function,
			void *data, cl_uint wait_count, const cl_event *waits, cl_event *event)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_SVM_FREE, queue, wait_count, waits, event);
	cl_int err = ocl_check_command(&command) ?: ocl_check_cpu(&command.call, OCL_SHARED_MEMORY);
	struct disposal *disposal;

	if (err)
		return err;
	if (!count != !addresses)
		return ocl_refuse(&command.call, CL_INVALID_VALUE,
				  "the pointer list and its length of %u do not agree", count);
	disposal = malloc(sizeof(*disposal) + count * sizeof(*addresses));
	if (!disposal)
		return ocl_no_memory(&command.call);

	*disposal = (struct disposal){
		.errand.run = run_disposal,
		.call = command.call,
		.queue = queue,
		.free = function,
		.data = data,
		.count = count,
	};
	core_ref_init(&disposal->errand.ref, release_disposal);
	core_ref_get(&queue->object.ref);
	if (count)
		memcpy(disposal->addresses, addresses, count * sizeof(*addresses));
	return ocl_enqueue_errand(&command, &disposal->errand);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
			  size_t size, cl_uint wait_count, const cl_event *waits, cl_event *event)
{
	return ocl_copy_bytes(&OCL_COMMAND(CL_COMMAND_SVM_MEMCPY, queue, wait_count, waits, event),
			      blocking, to, from, size);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *to, const void *pattern,
			   size_t pattern_size, size_t size, cl_uint wait_count,
			   const cl_event *waits, cl_event *event)
{
	return ocl_fill_bytes(&OCL_COMMAND(CL_COMMAND_SVM_MEMFILL, queue, wait_count, waits, event),
			      to, size, pattern, pattern_size);
}
