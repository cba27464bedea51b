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
	bool takes_addresses; /* an argument has at some time been set to one */
	unsigned int reach; /* a bit for each clSetKernelExecInfo() that lets it go beyond those */
	char *args;
	/* For each argument: whether it is set, and its buffer, of which only the shell is held. */
	bool *is_set;
	struct core_ref *buffers[];
};

/* Checks the kernel too. */
cl_int ocl_check_arg_index(struct ocl_call *call, cl_kernel kernel, cl_uint index);

/* Checks the kernel, and that @device is one of its program's. NULL stands for the only one. */
cl_int ocl_check_kernel_device(struct ocl_call *call, cl_kernel kernel, cl_device_id device);

/* @source is a kernel of the same function. */
void ocl_copy_args(cl_kernel kernel, cl_kernel source);
void ocl_drop_args(cl_kernel kernel);

/* Checks that the arguments are fit for a launch. */
cl_int ocl_check_args(const struct ocl_call *call, cl_kernel kernel);

/*
 * For a kernel that takes addresses or has reach: new references to all that a launch must hold,
 * in a list of arg_count + 1 that the caller frees. Returns NULL if memory ran out.
 */
struct core_ref **ocl_kernel_holds(cl_kernel kernel);

#endif
