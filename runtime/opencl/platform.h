/* SPDX-License-Identifier: MIT */
/*
 * Platforms, root devices and sub-devices. Devices share no memory, so each root device has a
 * platform of its own. Those last as long as the process.
 */
#ifndef HALTER_OPENCL_PLATFORM_H
#define HALTER_OPENCL_PLATFORM_H

#include "core/device.h"
#include "opencl/object.h"

#define OCL_PROFILE "FULL_PROFILE"
#define OCL_VERSION "OpenCL 3.0 Halter " HALTER_VERSION
#define OCL_NUMERIC_VERSION CL_MAKE_VERSION(3, 0, 0)

/* The extensions that both the platform and the device list: the CPU's own, and those of all. */
#define OCL_CPU_EXTENSIONS(X) X(cl_ext_device_fission) X(cl_intel_unified_shared_memory)
#define OCL_API_EXTENSIONS(X)                      \
	X(cl_halter_event_control)                 \
	X(cl_khr_create_command_queue)             \
	X(cl_khr_device_uuid)                      \
	X(cl_khr_extended_versioning)              \
	X(cl_khr_icd)                              \
	X(cl_khr_il_program)                       \
	X(cl_khr_priority_hints)                   \
	X(cl_khr_spirv_linkonce_odr)               \
	X(cl_khr_spirv_no_integer_wrap_decoration) \
	X(cl_khr_suggested_local_work_size)        \
	X(cl_khr_terminate_context)                \
	X(cl_khr_throttle_hints)

#define OCL_QUEUE_PROPERTIES                                                  \
	(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE | \
	 CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI)

struct _cl_device_id {
	struct ocl_object object;
	cl_platform_id platform;
	cl_device_id parent; /* held; NULL for a root device, which has nothing below */
	struct core_device core;
	size_t partition_length;
	cl_device_partition_property *partition; /* as it was given */
};

struct _cl_platform_id {
	struct ocl_object object;
	unsigned int index; /* of its device in core */
	struct _cl_device_id root;
};

/* Those of a context or a program. Each is held, and listed once. */
struct ocl_devices {
	cl_uint count;
	cl_device_id *list;
};

/* The application's list, to be copied by ocl_devices_init(). */
#define OCL_GIVEN_DEVICES(count, list) ((struct ocl_devices){ count, (cl_device_id *)(list) })

/* As the answer to a query. */
#define OCL_DEVICES(name, devices) \
	{ name, (devices)->count * sizeof(cl_device_id), (devices)->list }

/* @index is less than core_device_count(). */
cl_platform_id ocl_platform_at(unsigned int index);

/* Replaces NULL by the first platform. */
cl_int ocl_check_platform(struct ocl_call *call, cl_platform_id *platform);

/* For the calls that list platforms or devices: there must be somewhere to put the result. */
cl_int ocl_check_listing(const struct ocl_call *call, cl_uint room, const void *list,
			 const cl_uint *count);

/* Returns CL_DEVICE_NOT_FOUND, which is no fault of the caller's, unless its device is of @type. */
cl_int ocl_match_device(const struct ocl_call *call, cl_platform_id platform, cl_device_type type);

/* Checks a list that may not be empty, and whose devices are @among those, unless that is NULL. */
cl_int ocl_check_devices(struct ocl_call *call, const struct ocl_devices *among, cl_uint count,
			 const cl_device_id *devices);

/* Checks @device, and finds what core knows of it. */
cl_int ocl_open_device(struct ocl_call *call, cl_device_id device, const struct core_device **core);

/* NULL if the device cannot be opened. */
const struct core_device *ocl_device_core(cl_device_id device);

void ocl_device_get(cl_device_id device);
void ocl_device_put(cl_device_id device);

/* Takes a list that has been checked. Returns false if memory ran out. */
bool ocl_devices_init(struct ocl_devices *devices, cl_uint count, const cl_device_id *list);
void ocl_devices_free(struct ocl_devices *devices);

/* Returns their count if @device is none of them. */
cl_uint ocl_devices_index(const struct ocl_devices *devices, cl_device_id device);

static inline bool ocl_devices_have(const struct ocl_devices *devices, cl_device_id device)
{
	return ocl_devices_index(devices, device) < devices->count;
}

/* Checks that @device is one of them. */
cl_int ocl_check_member(struct ocl_call *call, const struct ocl_devices *devices,
			cl_device_id device);

cl_device_type ocl_device_type(const struct core_device *core);

#endif
