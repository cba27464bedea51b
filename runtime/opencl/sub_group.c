// SPDX-License-Identifier: MIT
/* What a kernel says of its sub-groups. Their size is the same for every local size. */
#include <string.h>

#include "opencl/context.h"
#include "opencl/kernel.h"
#include "opencl/query.h"

#define MOST_DIMENSIONS 3

static bool is_sizes(size_t bytes)
{
	return bytes && bytes % sizeof(size_t) == 0 && bytes <= MOST_DIMENSIONS * sizeof(size_t);
}

static cl_int reply_for_local_size(const struct ocl_call *call, const struct ocl_query *query,
				   size_t width, const void *input, size_t input_size)
{
	size_t local[MOST_DIMENSIONS] = { 1, 1, 1 }, answer = width;

	if (!input || !is_sizes(input_size))
		return ocl_refuse(call, CL_INVALID_VALUE, "the input is not a local size");
	memcpy(local, input, input_size);
	if (query->name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)
		answer = (local[0] * local[1] * local[2] + width - 1) / width;
	return ocl_reply(call, query, &(struct ocl_answer){ query->name, sizeof(answer), &answer });
}

/* The answer is zeros if no local size has that many. */
static cl_int reply_for_count(const struct ocl_call *call, const struct ocl_query *query,
			      const struct core_kernel *kernel, const void *input,
			      size_t input_size)
{
	const uint32_t *required = kernel->required_size, width = kernel->sub_group_size;
	size_t local[MOST_DIMENSIONS] = { 1, 1, 1 }, size = sizeof(local), count;
	size_t most = call->context->device->max_group_size / width, least = 1;

	if (!input || input_size != sizeof(count))
		return ocl_refuse(call, CL_INVALID_VALUE, "the input is not a count");
	if (query->value && query->size < size)
		size = query->size;
	if (!is_sizes(size))
		return ocl_refuse(call, CL_INVALID_VALUE, "there is no room for a local size");
	memcpy(&count, input, sizeof(count));
	local[0] = count * width;
	if (required[0]) {
		for (int d = 0; d < MOST_DIMENSIONS; d++)
			local[d] = required[d];
		least = most = (local[0] * local[1] * local[2] + width - 1) / width;
	}
	if (count < least || count > most)
		memset(local, 0, sizeof(local));
	return ocl_reply(call, query, &(struct ocl_answer){ query->name, size, local });
}

static cl_int reply(const struct ocl_call *call, const struct ocl_query *query,
		    const struct core_kernel *kernel, const void *input, size_t input_size)
{
	const size_t width = kernel->sub_group_size;
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_KERNEL_MAX_NUM_SUB_GROUPS, size_t,
			  call->context->device->max_group_size / width),
		OCL_VALUE(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, size_t, 0),
		OCL_VALUE(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, size_t,
			  kernel->requires_sub_group_size ? width : 0),
	};

	if (query->name == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE ||
	    query->name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)
		return reply_for_local_size(call, query, width, input, input_size);
	if (query->name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT)
		return reply_for_count(call, query, kernel, input, input_size);
	return ocl_reply_from(call, query, answers);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
			       size_t input_size, const void *input, size_t size, void *value,
			       size_t *size_ret)
{
	struct ocl_call call = OCL_QUERY_CALL;
	cl_int err = ocl_check_kernel_device(&call, kernel, device) ?:
			     ocl_check_cpu(&call, "sub-groups");

	if (err)
		return err;
	return reply(&call, OCL_QUERY(name, size, value, size_ret), kernel->core, input,
		     input_size);
}

cl_int clGetKernelSubGroupInfoKHR(cl_kernel kernel, cl_device_id device,
				  cl_kernel_sub_group_info name, size_t input_size,
				  const void *input, size_t size, void *value, size_t *size_ret)
{
	return clGetKernelSubGroupInfo(kernel, device, name, input_size, input, size, value,
				       size_ret);
}
