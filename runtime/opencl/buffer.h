/* SPDX-License-Identifier: MIT */
/* Memory objects: buffers, sub-buffers, and what an image has in common with them. */
#ifndef HALTER_OPENCL_BUFFER_H
#define HALTER_OPENCL_BUFFER_H

#include <pthread.h>

#include "core/allocation.h"
#include "opencl/object.h"

#define OCL_KERNEL_ACCESS (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)
#define OCL_STORAGE (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

struct ocl_mapping {
	struct ocl_mapping *next;
	void *address;
	size_t origin[3]; /* in a buffer's bytes or an image's pixels */
	size_t size[3];
	bool writes;
	bool only_reads;
};

struct _cl_mem {
	struct ocl_object object;
	/*
	 * Keeps this structure alone. A kernel may not keep its arguments alive, so it holds this,
	 * and can tell at a launch that one has been released.
	 */
	struct core_ref shell;
	char *address; /* that kernels use */
	char *host; /* the application's, with CL_MEM_USE_HOST_PTR */
	size_t size;
	cl_mem_flags flags;
	struct core_memory *memory; /* NULL if the bytes are the application's or a parent's */
	struct core_allocation *allocation; /* held; that in which the host pointer lies, if any */
	cl_mem parent; /* held */
	struct ocl_image *image; /* NULL for a buffer */
	bool has_property_list;
	struct ocl_destructor *_Atomic destructors;

	pthread_mutex_t lock; /* of the mappings and the shadow */
	struct core_memory *shadow; /* what the host maps of remote memory, unless there is @host */
	struct ocl_mapping *mappings;
	atomic_uint map_count;
};

/* As ocl_check(), to which an image is an OCL_BUFFER too. */
cl_int ocl_check_buffer(struct ocl_call *call, cl_mem buffer);

/* Checks a new object's flags. @storage holds the flags about host pointers that it may have. */
cl_int ocl_check_mem_flags(const struct ocl_call *call, cl_mem_flags flags, cl_mem_flags storage);

/* Checks the size of a buffer or an allocation. */
cl_int ocl_check_size(const struct ocl_call *call, size_t size);

/* The checks of a call that makes an object. @host is its host pointer. */
cl_int ocl_check_new_memory(struct ocl_call *call, cl_context context,
			    const cl_mem_properties *properties, cl_mem_flags flags,
			    const void *host);

/* Makes an object with @size bytes: those at @host if it may and can use them. It copies nothing. */
cl_int ocl_new_memory(const struct ocl_call *call, cl_mem_flags flags, size_t size, void *host,
		      cl_mem *result);

/* Makes an object of a part of @parent, whose flags it may narrow and otherwise inherits. */
cl_int ocl_new_view(const struct ocl_call *call, cl_mem parent, cl_mem_flags flags,
		    const cl_buffer_region *region, cl_mem *result);

cl_int ocl_check_range(const struct ocl_call *call, cl_mem buffer, size_t offset, size_t size);

/* Checks that the buffer's flags let the host do what it is about to. */
cl_int ocl_check_host_access(const struct ocl_call *call, cl_mem buffer, bool reads, bool writes);

#endif
