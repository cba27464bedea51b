/* SPDX-License-Identifier: MIT */
/* Buffers and sub-buffers. */
#ifndef HALTER_OPENCL_BUFFER_H
#define HALTER_OPENCL_BUFFER_H

#include <pthread.h>

#include "core/memory.h"
#include "opencl/object.h"

struct ocl_mapping {
	struct ocl_mapping *next;
	size_t offset;
	size_t size;
	bool writes;
};

struct _cl_mem {
	struct ocl_object object;
	/*
	 * Keeps this structure alone. A kernel may not keep its arguments alive, so it holds this,
	 * and can tell at a launch that one has been released.
	 */
	struct core_ref shell;
	char *address;
	size_t size;
	cl_mem_flags flags;
	struct core_memory *memory; /* NULL if the bytes are the application's or a parent's */
	cl_mem parent; /* held */
	bool has_property_list;
	struct ocl_destructor *_Atomic destructors;

	pthread_mutex_t lock; /* of the mappings */
	struct ocl_mapping *mappings;
	atomic_uint map_count;
};

cl_int ocl_check_range(const struct ocl_call *call, cl_mem buffer, size_t offset, size_t size);

/* Checks that the buffer's flags let the host do what it is about to. */
cl_int ocl_check_host_access(const struct ocl_call *call, cl_mem buffer, bool reads, bool writes);

#endif
