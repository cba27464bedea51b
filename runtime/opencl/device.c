// SPDX-License-Identifier: MIT
#include "opencl/platform.h"

#define KNOWN_TYPES                                                         \
	(CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | \
	 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM)

struct _cl_device_id ocl_device = { { .dispatch = &ocl_dispatch, .kind = OCL_DEVICE } };

cl_device_type ocl_device_type(const struct core_device *core)
{
	static const cl_device_type types[] = {
		[CORE_TYPE_DEFAULT] = CL_DEVICE_TYPE_CPU,
		[CORE_TYPE_CPU] = CL_DEVICE_TYPE_CPU,
		[CORE_TYPE_GPU] = CL_DEVICE_TYPE_GPU,
		[CORE_TYPE_ACCELERATOR] = CL_DEVICE_TYPE_ACCELERATOR,
	};

	return types[core->type];
}

cl_int ocl_match_device(const struct ocl_call *call, cl_device_type type)
{
	const struct core_device *core;

	if (type != CL_DEVICE_TYPE_ALL && (!type || type & ~KNOWN_TYPES))
		return ocl_refuse(call, CL_INVALID_DEVICE_TYPE, "%#lx is not a device type", type);
	core = core_device_get();
	if (!core || !(type & (CL_DEVICE_TYPE_DEFAULT | ocl_device_type(core))))
		return CL_DEVICE_NOT_FOUND;
	return CL_SUCCESS;
}

cl_int ocl_check_devices(struct ocl_call *call, cl_uint count, const cl_device_id *devices)
{
	cl_int err = CL_SUCCESS;

	if (!count || !devices)
		return ocl_refuse(call, CL_INVALID_VALUE, "the device list is NULL or empty");
	for (cl_uint i = 0; i < count && !err; i++)
		err = ocl_check(call, devices[i], OCL_DEVICE);
	return err;
}

cl_int ocl_open_device(struct ocl_call *call, cl_device_id device, const struct core_device **core)
{
	cl_int err = ocl_check(call, device, OCL_DEVICE);

	if (err)
		return err;
	*core = core_device_get();
	return *core ? CL_SUCCESS : CL_DEVICE_NOT_AVAILABLE;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
		      cl_device_id *devices, cl_uint *count)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check_platform(&call, platform);

	if (!err)
		err = ocl_check_listing(&call, room, devices, count);
	if (!err)
		err = ocl_match_device(&call, type);
	if (count)
		*count = !err;
	if (devices && !err)
		devices[0] = &ocl_device;
	return err;
}

cl_int clRetainDevice(cl_device_id device)
{
	return ocl_check(&OCL_CALL, device, OCL_DEVICE);
}

cl_int clReleaseDevice(cl_device_id device)
{
	return ocl_check(&OCL_CALL, device, OCL_DEVICE);
}

/* The host's timer is the device's. */
static cl_int read_timers(struct ocl_call *call, cl_device_id device, cl_ulong *device_time,
			  cl_ulong *host_time)
{
	cl_int err = ocl_check(call, device, OCL_DEVICE);

	if (err)
		return err;
	if (!device_time || !host_time)
		return ocl_refuse(call, CL_INVALID_VALUE, "the place for a timestamp is NULL");
	*host_time = core_device_time();
	*device_time = *host_time;
	return CL_SUCCESS;
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_time, cl_ulong *host_time)
{
	return read_timers(&OCL_CALL, device, device_time, host_time);
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_time)
{
	return read_timers(&OCL_CALL, device, host_time, host_time);
}
