/* SPDX-License-Identifier: MIT */
/*
 * What shared virtual memory and unified shared memory have in common. Kernels reach all of the
 * process, so any address will do; one that lies in an allocation is checked against it.
 */
#ifndef HALTER_OPENCL_ADDRESS_H
#define HALTER_OPENCL_ADDRESS_H

#include "core/allocation.h"
#include "opencl/command.h"

/* Allocates in the call's context. */
cl_int ocl_allocate(const struct ocl_call *call, struct core_allocation_request request,
		    void **address);

enum ocl_free_mode {
	OCL_FREE_SVM,
	OCL_FREE_USM,
	OCL_FREE_USM_BLOCKING,
};

/* Accepts NULL. */
cl_int ocl_free(const struct ocl_call *call, void *address, enum ocl_free_mode mode);

/* Checks a range that may be anywhere but at NULL, or past the end of its allocation. */
cl_int ocl_check_bytes(const struct ocl_call *call, const void *address, size_t size);

/* The same. Whatever the result, *@hold is NULL or a reference to the range's allocation. */
cl_int ocl_hold_bytes(const struct ocl_call *call, const void *address, size_t size,
		      struct core_ref **hold);

/* Each of these checks the command too. */
cl_int ocl_copy_bytes(struct ocl_command *command, bool blocking, void *to, const void *from,
		      size_t size);
cl_int ocl_fill_bytes(struct ocl_command *command, void *to, size_t size, const void *pattern,
		      size_t pattern_size);

#endif
