// SPDX-License-Identifier: MIT
/* What a program says of itself. */
#include <string.h>

#include "opencl/platform.h"
#include "opencl/program.h"
#include "opencl/query.h"

typedef cl_int reply_fn(const struct ocl_call *call, const struct ocl_query *query,
			const struct ocl_snapshot *now);

static cl_int reply_from_snapshot(const struct ocl_call *call, const struct ocl_query *query,
				  cl_program program, reply_fn *reply)
{
	struct ocl_snapshot now;
	cl_int err;

	ocl_snapshot_take(&now, program);
	err = reply(call, query, &now);
	ocl_snapshot_drop(&now);
	return err;
}

static void store_binary(void *entry, const struct ocl_snapshot *now)
{
	unsigned char *place;

	memcpy(&place, entry, sizeof(place));
	if (place && now->binary)
		memcpy(place, now->binary, now->binary_size);
}

/* An entry for each device. Those of the binaries are inputs, which point to where they go. */
static cl_int reply_binaries(const struct ocl_call *call, const struct ocl_query *query,
			     const struct ocl_snapshot *now)
{
	const size_t size = now->program->devices.count * sizeof(size_t);
	cl_int err = ocl_reply_size(call, query, size);

	for (size_t at = 0; !err && query->value && at < size; at += sizeof(size_t)) {
		if (query->name == CL_PROGRAM_BINARIES)
			store_binary((char *)query->value + at, now);
		else
			memcpy((char *)query->value + at, &now->binary_size, sizeof(size_t));
	}
	return err;
}

static cl_int reply_program(const struct ocl_call *call, const struct ocl_query *query,
			    const struct ocl_snapshot *now)
{
	cl_program program = now->program;
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_PROGRAM_REFERENCE_COUNT, cl_uint, program->object.retained),
		OCL_VALUE(CL_PROGRAM_CONTEXT, cl_context, program->object.context),
		OCL_VALUE(CL_PROGRAM_NUM_DEVICES, cl_uint, program->devices.count),
		OCL_DEVICES(CL_PROGRAM_DEVICES, &program->devices),
		OCL_TEXT(CL_PROGRAM_SOURCE,
			 program->format == CORE_PROGRAM_SOURCE ? program->input : ""),
		{ CL_PROGRAM_IL, program->original ? program->input_size : 0, program->original },
		OCL_VALUE(CL_PROGRAM_NUM_KERNELS, size_t,
			  now->core ? core_program_kernel_count(now->core) : 0),
		OCL_TEXT(CL_PROGRAM_KERNEL_NAMES, now->core ? now->build->kernel_names : ""),
		OCL_VALUE(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, cl_bool, CL_FALSE),
		OCL_VALUE(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, cl_bool, CL_FALSE),
	};

	if (query->name == CL_PROGRAM_BINARIES || query->name == CL_PROGRAM_BINARY_SIZES)
		return reply_binaries(call, query, now);
	if ((!now->core || now->kind != HALTER_PROGRAM_EXECUTABLE) &&
	    (query->name == CL_PROGRAM_NUM_KERNELS || query->name == CL_PROGRAM_KERNEL_NAMES))
		return CL_INVALID_PROGRAM_EXECUTABLE;
	return ocl_reply_from(call, query, answers);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t size, void *value,
			size_t *size_ret)
{
	const struct ocl_query *query = OCL_QUERY(name, size, value, size_ret);
	struct ocl_call call = OCL_QUERY_CALL;
	cl_int err = ocl_check(&call, program, OCL_PROGRAM);

	if (err)
		return err;
	return reply_from_snapshot(&call, query, program, reply_program);
}

static cl_int reply_build(const struct ocl_call *call, const struct ocl_query *query,
			  const struct ocl_snapshot *now)
{
	static const cl_program_binary_type types[] = {
		[HALTER_PROGRAM_EXECUTABLE] = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
		[HALTER_PROGRAM_OBJECT] = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
		[HALTER_PROGRAM_LIBRARY] = CL_PROGRAM_BINARY_TYPE_LIBRARY,
	};
	const struct ocl_answer answers[] = {
		OCL_VALUE(CL_PROGRAM_BUILD_STATUS, cl_build_status, now->status),
		OCL_TEXT(CL_PROGRAM_BUILD_OPTIONS, now->build ? now->build->options : ""),
		OCL_TEXT(CL_PROGRAM_BUILD_LOG, now->build ? now->build->log : ""),
		OCL_VALUE(CL_PROGRAM_BINARY_TYPE, cl_program_binary_type,
			  now->binary ? types[now->kind] : CL_PROGRAM_BINARY_TYPE_NONE),
		OCL_VALUE(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, size_t,
			  now->core ? core_program_variable_bytes(now->core) : 0),
	};

	return ocl_reply_from(call, query, answers);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
			     size_t size, void *value, size_t *size_ret)
{
	const struct ocl_query *query = OCL_QUERY(name, size, value, size_ret);
	struct ocl_call call = OCL_QUERY_CALL;
	cl_int err = ocl_check(&call, program, OCL_PROGRAM);

	if (!err)
		err = ocl_check_member(&call, &program->devices, device);
	if (err)
		return err;
	return reply_from_snapshot(&call, query, program, reply_build);
}
