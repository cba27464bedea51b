// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "opencl/platform.h"

#define KNOWN_TYPES                                                         \
	(CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | \
	 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM)

const struct core_device *ocl_device_core(cl_device_id device)
{
	return device->parent ? &device->core : core_device_at(device->platform->index);
}

void ocl_device_get(cl_device_id device)
{
	if (device->parent)
		core_ref_get(&device->object.ref);
}

void ocl_device_put(cl_device_id device)
{
	if (device->parent)
		core_ref_put(&device->object.ref);
}

cl_uint ocl_devices_index(const struct ocl_devices *devices, cl_device_id device)
{
	cl_uint i = 0;

	while (i < devices->count && devices->list[i] != device)
		i++;
	return i;
}

bool ocl_devices_init(struct ocl_devices *devices, cl_uint count, const cl_device_id *list)
{
	*devices = (struct ocl_devices){ .list = calloc(count, sizeof(cl_device_id)) };
	for (cl_uint i = 0; devices->list && i < count; i++) {
		if (ocl_devices_have(devices, list[i]))
			continue;
		ocl_device_get(list[i]);
		devices->list[devices->count++] = list[i];
	}
	return devices->list;
}

void ocl_devices_free(struct ocl_devices *devices)
{
	while (devices->count)
		ocl_device_put(devices->list[--devices->count]);
	free(devices->list);
}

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

cl_int ocl_match_device(const struct ocl_call *call, cl_platform_id platform, cl_device_type type)
{
	const struct core_device *core;

	if (type != CL_DEVICE_TYPE_ALL && (!type || type & ~KNOWN_TYPES))
		return ocl_refuse(call, CL_INVALID_DEVICE_TYPE, "%#lx is not a device type", type);
	core = core_device_at(platform->index);
	if (!core || !(type & (CL_DEVICE_TYPE_DEFAULT | ocl_device_type(core))))
		return CL_DEVICE_NOT_FOUND;
	return CL_SUCCESS;
}

cl_int ocl_check_member(struct ocl_call *call, const struct ocl_devices *devices,
			cl_device_id device)
{
	cl_int err = ocl_check(call, device, OCL_DEVICE);

	if (!err && devices && !ocl_devices_have(devices, device))
		return ocl_refuse(call, CL_INVALID_DEVICE,
				  "the device is not one of the context's or the program's");
	return err;
}

cl_int ocl_check_devices(struct ocl_call *call, const struct ocl_devices *among, cl_uint count,
			 const cl_device_id *devices)
{
	cl_int err = CL_SUCCESS;

	if (!count || !devices)
		return ocl_refuse(call, CL_INVALID_VALUE, "the device list is NULL or empty");
	for (cl_uint i = 0; i < count && !err; i++)
		err = ocl_check_member(call, among, devices[i]);
	return err;
}

cl_int ocl_open_device(struct ocl_call *call, cl_device_id device, const struct core_device **core)
{
	cl_int err = ocl_check(call, device, OCL_DEVICE);

	if (err)
		return err;
	*core = ocl_device_core(device);
	return *core ? CL_SUCCESS : CL_DEVICE_NOT_AVAILABLE;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
		      cl_device_id *devices, cl_uint *count)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check_platform(&call, &platform);

	if (!err)
		err = ocl_check_listing(&call, room, devices, count);
	if (!err)
		err = ocl_match_device(&call, platform, type);
	if (count)
		*count = !err;
	if (devices && !err)
		devices[0] = &platform->root;
	return err;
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
