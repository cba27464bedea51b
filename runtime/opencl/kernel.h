/* SPDX-License-Identifier: MIT */
/*
 * Kernels. The application may not set a kernel's arguments while another thread uses it, so a launch
 * takes no lock, and the arguments are kept just as core takes them.
 */
#ifndef HALTER_OPENCL_KERNEL_H
#define HALTER_OPENCL_KERNEL_H

#include "core/program.h"
#include "opencl/object.h"

struct _cl_kernel {
	struct ocl_object object;
	cl_program program; /* attached */
	const struct core_kernel *core;
	atomic_uint timeout_ms;
	char *args;
	/* For each argument: whether it is set, and its buffer, of which only the shell is held. */
	bool *is_set;
	struct core_ref *buffers[];
};

/* Checks the kernel too. */
cl_int ocl_check_arg_index(struct ocl_call *call, cl_kernel kernel, cl_uint index);

/* Checks that the arguments are fit for a launch. */
cl_int ocl_check_args(const struct ocl_call *call, cl_kernel kernel);

#endif
