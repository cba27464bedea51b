// SPDX-License-Identifier: MIT
#include <pthread.h>
#include <string.h>

#include "opencl/platform.h"
#include "opencl/query.h"
#include "opencl/variable.h"

#define GPU_EXTENSIONS(X) OCL_API_EXTENSIONS(X) X(cl_ti_kernel_timeout)
#define EXTENSIONS(X) OCL_CPU_EXTENSIONS(X) GPU_EXTENSIONS(X)

static pthread_once_t platforms_once = PTHREAD_ONCE_INIT;
static struct _cl_platform_id all_platforms[CORE_MAX_DEVICES];

static const cl_name_version extensions[] = { EXTENSIONS(OCL_EXTENSION_VERSION) };
static const cl_name_version gpu_extensions[] = { GPU_EXTENSIONS(OCL_EXTENSION_VERSION) };

static const struct ocl_answer gpu_answers[] = {
	OCL_TEXT(CL_PLATFORM_EXTENSIONS, OCL_NAME_STRING(GPU_EXTENSIONS)),
	OCL_ARRAY(CL_PLATFORM_EXTENSIONS_WITH_VERSION, gpu_extensions, ARRAY_SIZE(gpu_extensions)),
};

static const struct ocl_answer answers[] = {
	OCL_TEXT(CL_PLATFORM_PROFILE, OCL_PROFILE),
	OCL_TEXT(CL_PLATFORM_VERSION, OCL_VERSION),
	OCL_VALUE(CL_PLATFORM_NUMERIC_VERSION, cl_version, OCL_NUMERIC_VERSION),
	OCL_TEXT(CL_PLATFORM_NAME, "Halter"),
	OCL_TEXT(CL_PLATFORM_VENDOR, "Halter"),
	OCL_TEXT(CL_PLATFORM_EXTENSIONS, OCL_NAME_STRING(EXTENSIONS)),
	OCL_ARRAY(CL_PLATFORM_EXTENSIONS_WITH_VERSION, extensions, ARRAY_SIZE(extensions)),
	OCL_TEXT(CL_PLATFORM_ICD_SUFFIX_KHR, "HALTER"),
};

#define FUNCTION(name) { #name, name }

static const struct {
	const char *name;
	void *address;
} functions[] = {
	{ "clCreateCommandQueueWithPropertiesKHR", clCreateCommandQueueWithProperties },
	{ "clCreateProgramWithILKHR", clCreateProgramWithIL },
	FUNCTION(__ti_set_kernel_timeout_ms),
	FUNCTION(clCancelCommandHALTER),
	FUNCTION(clCreateEventFdHALTER),
	FUNCTION(clCreateSubDevicesEXT),
	FUNCTION(clDeviceMemAllocINTEL),
	FUNCTION(clEnqueueMemAdviseINTEL),
	FUNCTION(clEnqueueMemFillINTEL),
	FUNCTION(clEnqueueMemcpyINTEL),
	FUNCTION(clEnqueueMemsetINTEL),
	FUNCTION(clEnqueueMigrateMemINTEL),
	FUNCTION(clEnqueueReadGlobalVariableINTEL),
	FUNCTION(clEnqueueWriteGlobalVariableINTEL),
	FUNCTION(clGetKernelSuggestedLocalWorkSizeKHR),
	FUNCTION(clGetMemAllocInfoINTEL),
	FUNCTION(clHostMemAllocINTEL),
	FUNCTION(clIcdGetPlatformIDsKHR),
	FUNCTION(clMemBlockingFreeINTEL),
	FUNCTION(clMemFreeINTEL),
	FUNCTION(clReleaseDeviceEXT),
	FUNCTION(clRetainDeviceEXT),
	FUNCTION(clSetKernelArgMemPointerINTEL),
	FUNCTION(clSharedMemAllocINTEL),
	FUNCTION(clTerminateContextKHR),
};

static void make_platforms(void)
{
	for (unsigned int i = 0; i < CORE_MAX_DEVICES; i++)
		all_platforms[i] = (struct _cl_platform_id){
			.object = { .dispatch = &ocl_dispatch, .kind = OCL_PLATFORM },
			.index = i,
			.root.object = { .dispatch = &ocl_dispatch,
					 .kind = OCL_DEVICE,
					 .retained = 1 },
			.root.platform = &all_platforms[i],
		};
}

cl_platform_id ocl_platform_at(unsigned int index)
{
	pthread_once(&platforms_once, make_platforms);
	return &all_platforms[index];
}

cl_int ocl_check_platform(struct ocl_call *call, cl_platform_id *platform)
{
	*platform = *platform ?: ocl_platform_at(0);
	return ocl_check(call, *platform, OCL_PLATFORM);
}

cl_int ocl_check_listing(const struct ocl_call *call, cl_uint room, const void *list,
			 const cl_uint *count)
{
	if (list && !room)
		return ocl_refuse(call, CL_INVALID_VALUE, "the list has room for no entries");
	if (!list && !count)
		return ocl_refuse(call, CL_INVALID_VALUE, "both the list and the count are NULL");
	return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
	cl_int err = ocl_check_listing(&OCL_CALL, room, platforms, count);

	if (err)
		return err;
	for (cl_uint i = 0; platforms && i < room && i < core_device_count(); i++)
		platforms[i] = ocl_platform_at(i);
	if (count)
		*count = core_device_count();
	return CL_SUCCESS;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
	return clGetPlatformIDs(room, platforms, count);
}

/* The one answer for which the device has to be opened. */
static cl_int reply_timer_resolution(const struct ocl_call *call, const struct ocl_query *query)
{
	const struct core_device *core = core_device_get();
	const struct ocl_answer answer =
		OCL_VALUE(query->name, cl_ulong, core ? core->timer_resolution_ns : 0);

	return ocl_reply(call, query, &answer);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
			 size_t *size_ret)
{
	const struct ocl_query *query = OCL_QUERY(name, size, value, size_ret);
	struct ocl_call call = OCL_QUERY_CALL;
	cl_int err = ocl_check_platform(&call, &platform);
	const struct ocl_answer *answer = NULL;

	if (err)
		return err;
	if (name == CL_PLATFORM_HOST_TIMER_RESOLUTION)
		return reply_timer_resolution(&call, query);
	if (core_device_is_gpu(platform->index))
		answer = ocl_find_answer(query, gpu_answers, ARRAY_SIZE(gpu_answers));
	return answer ? ocl_reply(&call, query, answer) : ocl_reply_from(&call, query, answers);
}

void *clGetExtensionFunctionAddress(const char *name)
{
	for (size_t i = 0; name && i < ARRAY_SIZE(functions); i++)
		if (!strcmp(name, functions[i].name))
			return functions[i].address;
	return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
	return ocl_is(platform, OCL_PLATFORM) ? clGetExtensionFunctionAddress(name) : NULL;
}

/* The compiler is a process that ends with each build, so there is nothing to unload. */
cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
	return ocl_check(&OCL_CALL, platform, OCL_PLATFORM);
}

cl_int clUnloadCompiler(void)
{
	return CL_SUCCESS;
}
