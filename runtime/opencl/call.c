// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/cause.h"
#include "core/command.h"
#include "core/origin.h"
#include "core/report.h"
#include "opencl/call.h"
#include "opencl/context.h"

#define NAMED(code) { code, #code }

static const struct {
	cl_int code;
	const char *name;
} code_names[] = {
	NAMED(CL_COMPILER_NOT_AVAILABLE),
	NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
	NAMED(CL_OUT_OF_RESOURCES),
	NAMED(CL_OUT_OF_HOST_MEMORY),
	NAMED(CL_MEM_COPY_OVERLAP),
	NAMED(CL_IMAGE_FORMAT_MISMATCH),
	NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
	NAMED(CL_BUILD_PROGRAM_FAILURE),
	NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
	NAMED(CL_COMPILE_PROGRAM_FAILURE),
	NAMED(CL_LINKER_NOT_AVAILABLE),
	NAMED(CL_LINK_PROGRAM_FAILURE),
	NAMED(CL_INVALID_COMPILER_OPTIONS),
	NAMED(CL_INVALID_LINKER_OPTIONS),
	NAMED(CL_INVALID_SPEC_ID),
	NAMED(CL_INVALID_VALUE),
	NAMED(CL_INVALID_DEVICE_TYPE),
	NAMED(CL_INVALID_PLATFORM),
	NAMED(CL_INVALID_DEVICE),
	NAMED(CL_INVALID_CONTEXT),
	NAMED(CL_INVALID_QUEUE_PROPERTIES),
	NAMED(CL_INVALID_COMMAND_QUEUE),
	NAMED(CL_INVALID_HOST_PTR),
	NAMED(CL_INVALID_MEM_OBJECT),
	NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
	NAMED(CL_INVALID_IMAGE_SIZE),
	NAMED(CL_INVALID_IMAGE_DESCRIPTOR),
	NAMED(CL_INVALID_SAMPLER),
	NAMED(CL_INVALID_BINARY),
	NAMED(CL_INVALID_BUILD_OPTIONS),
	NAMED(CL_INVALID_PROGRAM),
	NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
	NAMED(CL_INVALID_KERNEL_NAME),
	NAMED(CL_INVALID_KERNEL),
	NAMED(CL_INVALID_ARG_INDEX),
	NAMED(CL_INVALID_ARG_VALUE),
	NAMED(CL_INVALID_ARG_SIZE),
	NAMED(CL_INVALID_KERNEL_ARGS),
	NAMED(CL_INVALID_WORK_DIMENSION),
	NAMED(CL_INVALID_WORK_GROUP_SIZE),
	NAMED(CL_INVALID_WORK_ITEM_SIZE),
	NAMED(CL_INVALID_GLOBAL_OFFSET),
	NAMED(CL_INVALID_EVENT_WAIT_LIST),
	NAMED(CL_INVALID_EVENT),
	NAMED(CL_INVALID_OPERATION),
	NAMED(CL_INVALID_GL_OBJECT),
	NAMED(CL_INVALID_BUFFER_SIZE),
	NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
	NAMED(CL_INVALID_PROPERTY),
	NAMED(CL_DEVICE_PARTITION_FAILED),
	NAMED(CL_DEVICE_PARTITION_FAILED_EXT),
	NAMED(CL_INVALID_DEVICE_PARTITION_COUNT),
	NAMED(CL_INVALID_PARTITION_COUNT_EXT),
};

static const char *code_name(cl_int code)
{
	for (size_t i = 0; i < ARRAY_SIZE(code_names); i++)
		if (code_names[i].code == code)
			return code_names[i].name;
	return "an error";
}

void ocl_explain(const struct ocl_call *call, cl_int code, const char *format, ...)
{
	struct core_listener *listener = call->context ? &call->context->listener : NULL;
	char cause[512];
	va_list args;

	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);
	core_report(call->is_query ? NULL : listener, CORE_REPORT_ERROR, "%s: %s (%s)", call->name,
		    cause, code_name(code));
}

cl_int ocl_from_core(const struct ocl_call *call, int error)
{
	char room[CORE_CAUSE_SIZE];

	switch (error) {
	case 0:
		return CL_SUCCESS;
	case -ENOMEM:
		return ocl_no_memory(call);
	case -EMSGSIZE:
		return ocl_refuse(call, CL_OUT_OF_RESOURCES,
				  "the wait list is past the limit of %u unfinished events",
				  CORE_MAX_WAITS);
	case -ECANCELED:
		return ocl_terminated();
	default:
		return ocl_refuse(call, CL_OUT_OF_RESOURCES, "%s", core_cause(error, room));
	}
}

void ocl_will_wait(const struct ocl_call *call)
{
	core_set_host_call((struct core_call){ call->name, call->site }, &call->context->listener);
}

cl_int ocl_check_callback(const struct ocl_call *call, bool has_callback, const void *data)
{
	if (data && !has_callback)
		return ocl_refuse(call, CL_INVALID_VALUE, "there is user data but no callback");
	return CL_SUCCESS;
}

cl_int ocl_check_once(const struct ocl_call *call, cl_int code, const cl_properties *list,
		      size_t index)
{
	for (size_t earlier = 0; earlier < index; earlier += 2)
		if (list[earlier] == list[index])
			return ocl_refuse(call, code, "property %#lx is given twice", list[index]);
	return CL_SUCCESS;
}
