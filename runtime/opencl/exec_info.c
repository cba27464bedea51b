// SPDX-License-Identifier: MIT
/*
 * clSetKernelExecInfo(). A kernel can reach any address whatever it is told. But while it says that
 * it follows pointers, its launches keep all of the context's allocations from going.
 */
#include <string.h>

#include "opencl/kernel.h"

static const struct {
	cl_kernel_exec_info name;
	bool is_list;
} infos[] = {
	{ CL_KERNEL_EXEC_INFO_SVM_PTRS, true },
	{ CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, false },
	{ CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, true },
	{ CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, false },
	{ CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, false },
	{ CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, false },
};

static cl_int set_info(const struct ocl_call *call, cl_kernel kernel, size_t index, size_t size,
		       const void *value)
{
	cl_bool is_on = size != 0;

	if (infos[index].is_list) {
		if (size % sizeof(void *) || (size && !value))
			return ocl_refuse(call, CL_INVALID_VALUE,
					  "the value is not a list of pointers");
	} else {
		if (size != sizeof(is_on) || !value)
			return ocl_refuse(call, CL_INVALID_VALUE, "the value is not a cl_bool");
		memcpy(&is_on, value, size);
	}
	kernel->reach &= ~(1u << index);
	kernel->reach |= is_on ? 1u << index : 0;
	return CL_SUCCESS;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
			   const void *value)
{
	struct ocl_call call = OCL_CALL;
	cl_int err =
		ocl_check(&call, kernel, OCL_KERNEL) ?: ocl_check_cpu(&call, OCL_SHARED_MEMORY);

	if (err)
		return err;
	for (size_t i = 0; i < ARRAY_SIZE(infos); i++)
		if (infos[i].name == name)
			return set_info(&call, kernel, i, size, value);
	return ocl_refuse(&call, CL_INVALID_VALUE, "there is no execution info %#x", name);
}
