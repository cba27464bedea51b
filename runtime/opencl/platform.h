/* SPDX-License-Identifier: MIT */
/* The one platform and its one device. Both last as long as the process. */
#ifndef HALTER_OPENCL_PLATFORM_H
#define HALTER_OPENCL_PLATFORM_H

#include "core/device.h"
#include "opencl/object.h"

#define OCL_PROFILE "FULL_PROFILE"
#define OCL_VERSION "OpenCL 3.0 Halter " HALTER_VERSION
#define OCL_NUMERIC_VERSION CL_MAKE_VERSION(3, 0, 0)

/* The extensions that both the platform and the device list. */
#define OCL_API_EXTENSIONS(X)                                                     \
	X(cl_halter_event_control)                                                \
	X(cl_khr_icd)                                                             \
	X(cl_khr_il_program) X(cl_khr_priority_hints) X(cl_khr_terminate_context) \
		X(cl_khr_throttle_hints)

#define OCL_QUEUE_PROPERTIES                                                  \
	(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE | \
	 CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI)

struct _cl_platform_id {
	struct ocl_object object;
};

struct _cl_device_id {
	struct ocl_object object;
};

extern struct _cl_platform_id ocl_platform;
extern struct _cl_device_id ocl_device;

/* NULL stands for this platform. */
cl_int ocl_check_platform(struct ocl_call *call, cl_platform_id platform);

/* For the calls that list platforms or devices: there must be somewhere to put the result. */
cl_int ocl_check_listing(const struct ocl_call *call, cl_uint room, const void *list,
			 const cl_uint *count);

/* Returns CL_DEVICE_NOT_FOUND, which is no fault of the caller's, unless the device is of @type. */
cl_int ocl_match_device(const struct ocl_call *call, cl_device_type type);

/* Checks a list that may not be empty. */
cl_int ocl_check_devices(struct ocl_call *call, cl_uint count, const cl_device_id *devices);

/* Checks @device, and finds what core knows of it. */
cl_int ocl_open_device(struct ocl_call *call, cl_device_id device, const struct core_device **core);

cl_device_type ocl_device_type(const struct core_device *core);

#endif
