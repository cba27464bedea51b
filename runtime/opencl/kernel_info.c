// SPDX-License-Identifier: MIT
/* What a kernel says of itself, its arguments and its work-groups. */
#include "opencl/context.h"
#include "opencl/kernel.h"
#include "opencl/program.h"
#include "opencl/query.h"

static cl_int reply_kernel(const struct ocl_call *call, const struct ocl_query *query,
			   cl_kernel kernel)
{
	const struct ocl_answer answers[] = {
		OCL_TEXT(CL_KERNEL_FUNCTION_NAME, kernel->core->name),
		OCL_VALUE(CL_KERNEL_NUM_ARGS, cl_uint, kernel->core->arg_count),
		OCL_VALUE(CL_KERNEL_REFERENCE_COUNT, cl_uint, kernel->object.retained),
		OCL_VALUE(CL_KERNEL_CONTEXT, cl_context, kernel->object.context),
		OCL_VALUE(CL_KERNEL_PROGRAM, cl_program, kernel->program),
		OCL_TEXT(CL_KERNEL_ATTRIBUTES, kernel->core->attributes),
	};

	return ocl_reply_from(call, query, answers);
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t size, void *value,
		       size_t *size_ret)
{
	struct ocl_call call = OCL_QUERY_CALL;
	cl_int err = ocl_check(&call, kernel, OCL_KERNEL);

	if (err)
		return err;
	return reply_kernel(&call, OCL_QUERY(name, size, value, size_ret), kernel);
}

static cl_kernel_arg_type_qualifier type_qualifiers(const struct core_arg *arg)
{
	return (arg->qualifiers & HALTER_ARG_CONST ? CL_KERNEL_ARG_TYPE_CONST : 0) |
	       (arg->qualifiers & HALTER_ARG_RESTRICT ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
	       (arg->qualifiers & HALTER_ARG_VOLATILE ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

static cl_kernel_arg_access_qualifier access_qualifier(const struct core_arg *arg)
{
	const bool writes = arg->qualifiers & HALTER_ARG_WRITES;

	if (arg->qualifiers & HALTER_ARG_READS)
		return writes ? CL_KERNEL_ARG_ACCESS_READ_WRITE : CL_KERNEL_ARG_ACCESS_READ_ONLY;
	return writes ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY : CL_KERNEL_ARG_ACCESS_NONE;
}

static cl_int reply_arg(const struct ocl_call *call, const struct ocl_query *query,
			const struct core_arg *arg)
{
	static const cl_kernel_arg_address_qualifier spaces[] = {
		[HALTER_ARG_VALUE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
		[HALTER_ARG_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
		[HALTER_ARG_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
		[HALTER_ARG_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL,
		[HALTER_ARG_IMAGE] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
		[HALTER_ARG_SAMPLER] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
	};
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_uint, spaces[arg->kind]),
		OCL_VALUE(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_uint, access_qualifier(arg)),
		OCL_TEXT(CL_KERNEL_ARG_TYPE_NAME, arg->type_name),
		OCL_VALUE(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_bitfield, type_qualifiers(arg)),
		OCL_TEXT(CL_KERNEL_ARG_NAME, arg->name),
	};

	return ocl_reply_from(call, query, answers);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t size,
			  void *value, size_t *size_ret)
{
	struct ocl_call call = OCL_QUERY_CALL;
	cl_int err = ocl_check_arg_index(&call, kernel, index);

	if (err)
		return err;
	if (!kernel->core->has_arg_info)
		return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
	return reply_arg(&call, OCL_QUERY(name, size, value, size_ret), &kernel->core->args[index]);
}

static cl_int reply_group(const struct ocl_call *call, const struct ocl_query *query,
			  cl_kernel kernel)
{
	const struct core_device *device = call->context->device;
	const struct core_kernel *core = kernel->core;
	const size_t required[] = { core->required_size[0], core->required_size[1],
				    core->required_size[2] };
	const size_t items = required[0] * required[1] * required[2];
	const size_t max = device->max_group_size;
	const size_t most = items && items < max ? items : max;
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_KERNEL_WORK_GROUP_SIZE, size_t, most),
		OCL_ARRAY(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, required, ARRAY_SIZE(required)),
		OCL_VALUE(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong,
			  core_kernel_local_bytes(core, kernel->args)),
		OCL_VALUE(CL_KERNEL_SPILL_MEM_SIZE_INTEL, cl_ulong, 0),
		OCL_VALUE(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t,
			  device->group_multiple),
		OCL_VALUE(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong, core->private_bytes),
	};

	return ocl_reply_from(call, query, answers);
}

cl_int ocl_check_kernel_device(struct ocl_call *call, cl_kernel kernel, cl_device_id device)
{
	cl_int err = ocl_check(call, kernel, OCL_KERNEL);

	if (err || (!device && kernel->program->devices.count == 1))
		return err;
	return ocl_check_member(call, &kernel->program->devices, device);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
				cl_kernel_work_group_info name, size_t size, void *value,
				size_t *size_ret)
{
	struct ocl_call call = OCL_QUERY_CALL;
	cl_int err = ocl_check_kernel_device(&call, kernel, device);

	return err ?: reply_group(&call, OCL_QUERY(name, size, value, size_ret), kernel);
}
