// SPDX-License-Identifier: MIT
/*
 * Sub-devices. Each is a number of units, and not particular ones: the device gives a slice to any
 * unit that is free. So there is no partition by affinity domain.
 */
#include <stdlib.h>
#include <string.h>

#include "opencl/platform.h"

/* OpenCL 1.2 took these calls over from cl_ext_device_fission, with other numbers. */
struct dialect {
	cl_device_partition_property equally, by_counts;
	cl_int failed, bad_count;
};

struct partition {
	cl_device_id parent;
	const cl_device_partition_property *list;
	size_t length;
	bool is_equal;
	cl_uint count;
};

static cl_int parse_equally(const struct ocl_call *call, const struct dialect *dialect,
			    uint32_t units, struct partition *partition)
{
	const cl_device_partition_property each = partition->list[1];

	if (each <= 0)
		return ocl_refuse(call, CL_INVALID_VALUE, "a sub-device cannot have %ld units",
				  each);
	if (each >= units)
		return ocl_refuse(call, each > units ? dialect->bad_count : dialect->failed,
				  "a device of %u units has no parts of %ld", units, each);
	partition->is_equal = true;
	partition->count = units / each;
	partition->length = 3;
	return CL_SUCCESS;
}

static cl_int parse_counts(const struct ocl_call *call, const struct dialect *dialect,
			   uint32_t units, struct partition *partition)
{
	uint32_t left = units;

	for (const cl_device_partition_property *each = &partition->list[1]; *each; each++) {
		if (*each < 0 || *each > left)
			return ocl_refuse(call, dialect->bad_count,
					  "sub-device %u asks for %ld units, and %u are left",
					  partition->count, *each, left);
		left -= *each;
		partition->count++;
	}
	if (!partition->count)
		return ocl_refuse(call, dialect->bad_count, "the list of counts is empty");
	partition->length = partition->count + 3;
	return CL_SUCCESS;
}

static cl_int parse(const struct ocl_call *call, const struct dialect *dialect, uint32_t units,
		    struct partition *partition)
{
	const cl_device_partition_property *list = partition->list;
	cl_int err;

	if (units < 2)
		return ocl_refuse(call, CL_INVALID_VALUE, "a device of one unit has no parts");
	if (list && list[0] == dialect->equally)
		err = parse_equally(call, dialect, units, partition);
	else if (list && list[0] == dialect->by_counts)
		err = parse_counts(call, dialect, units, partition);
	else
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "the partition is neither equal nor by counts");
	if (!err && list[partition->length - 1])
		return ocl_refuse(call, CL_INVALID_VALUE, "the list goes on after its partition");
	return err;
}

static void release_device(struct core_ref *ref)
{
	cl_device_id device = ocl_object_of(ref, struct _cl_device_id);

	ocl_device_put(device->parent);
	ocl_object_end(&device->object);
	free(device);
}

static cl_device_id new_device(const struct partition *partition, cl_uint index)
{
	const size_t list_size = partition->length * sizeof(*partition->list);
	cl_device_id device = malloc(sizeof(*device) + list_size);

	if (!device)
		return NULL;
	ocl_object_init(&device->object, OCL_DEVICE, NULL, release_device);
	ocl_device_get(partition->parent);
	device->platform = partition->parent->platform;
	device->parent = partition->parent;
	device->core = *ocl_device_core(partition->parent);
	device->core.units = partition->list[partition->is_equal ? 1 : 1 + index];
	device->partition_length = partition->length;
	device->partition = memcpy(device + 1, partition->list, list_size);
	return device;
}

static cl_int create_all(const struct ocl_call *call, const struct partition *partition,
			 cl_uint room, cl_device_id *devices)
{
	if (room < partition->count)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "there are %u sub-devices, and the list has room for %u",
				  partition->count, room);
	for (cl_uint i = 0; i < partition->count; i++) {
		devices[i] = new_device(partition, i);
		if (!devices[i]) {
			while (i--)
				ocl_device_put(devices[i]);
			return ocl_no_memory(call);
		}
	}
	return CL_SUCCESS;
}

static cl_int divide(struct ocl_call *call, const struct dialect *dialect, cl_device_id parent,
		     const void *list, cl_uint room, cl_device_id *devices, cl_uint *count)
{
	struct partition partition = { .parent = parent, .list = list };
	const struct core_device *core;
	cl_int err = ocl_open_device(call, parent, &core);

	if (!err && core->gpu)
		err = ocl_refuse(call, CL_INVALID_VALUE, "a GPU has no parts");
	if (!err)
		err = parse(call, dialect, core->units, &partition);
	if (!err && devices)
		err = create_all(call, &partition, room, devices);
	if (!err && count)
		*count = partition.count;
	return err;
}

cl_int clCreateSubDevices(cl_device_id parent, const cl_device_partition_property *list,
			  cl_uint room, cl_device_id *devices, cl_uint *count)
{
	static const struct dialect dialect = { CL_DEVICE_PARTITION_EQUALLY,
						CL_DEVICE_PARTITION_BY_COUNTS,
						CL_DEVICE_PARTITION_FAILED,
						CL_INVALID_DEVICE_PARTITION_COUNT };

	return divide(&OCL_CALL, &dialect, parent, list, room, devices, count);
}

cl_int clCreateSubDevicesEXT(cl_device_id parent, const cl_device_partition_property_ext *list,
			     cl_uint room, cl_device_id *devices, cl_uint *count)
{
	static const struct dialect dialect = { CL_DEVICE_PARTITION_EQUALLY_EXT,
						CL_DEVICE_PARTITION_BY_COUNTS_EXT,
						CL_DEVICE_PARTITION_FAILED_EXT,
						CL_INVALID_PARTITION_COUNT_EXT };

	return divide(&OCL_CALL, &dialect, parent, list, room, devices, count);
}
