// SPDX-License-Identifier: MIT
/* What the device says of itself. */
#include <stdio.h>
#include <string.h>

#include "core/print.h"
#include "core/spirv.h"
#include "core/work.h"
#include "level_zero/driver.h"

#define IEEE_754 \
	(ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_INF_NAN | ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST)
#define ALL_ACCESS                                                         \
	(ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC | \
	 ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT | ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC)
#define GPU_ACCESS (ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC)
#define ATOMICS_IN(space)                                    \
	(ZE_DEVICE_FP_ATOMIC_EXT_FLAG_##space##_LOAD_STORE | \
	 ZE_DEVICE_FP_ATOMIC_EXT_FLAG_##space##_ADD |        \
	 ZE_DEVICE_FP_ATOMIC_EXT_FLAG_##space##_MIN_MAX)
#define ALL_ATOMICS (ATOMICS_IN(GLOBAL) | ATOMICS_IN(LOCAL))
/* Not every SPIR-V translator knows these for halves. */
#define ATOMIC_SUMS \
	(ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD)

/* The clock is signed, and programs make a mask by shifting a 1 this far. */
#define TIMESTAMP_BITS 63

/* Sets the fields that are given, zeroes the others, and keeps the application's type and chain. */
#define ANSWER(properties, ...)                       \
	(*(properties) = (__typeof__(*(properties))){ \
		 .stype = (properties)->stype, .pNext = (properties)->pNext, __VA_ARGS__ })

/* The same for the structure of an extension, if there is one in the chain of @properties. */
#define ANSWER_NEXT(properties, type, TYPE, ...)                                           \
	do {                                                                               \
		type *next_ = lz_find_next((properties)->pNext, ZE_STRUCTURE_TYPE_##TYPE); \
		if (next_)                                                                 \
			ANSWER(next_, __VA_ARGS__);                                        \
	} while (0)

static const ze_device_type_t types[] = {
	[CORE_TYPE_DEFAULT] = ZE_DEVICE_TYPE_GPU,
	[CORE_TYPE_CPU] = ZE_DEVICE_TYPE_CPU,
	[CORE_TYPE_GPU] = ZE_DEVICE_TYPE_GPU,
	[CORE_TYPE_ACCELERATOR] = ZE_DEVICE_TYPE_VPU,
};

static const ze_command_queue_group_property_flags_t group_flags[LZ_QUEUE_GROUPS] = {
	ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY,
	ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY,
};

ze_result_t lz_check_devices(struct lz_call *call, uint32_t count,
			     const ze_device_handle_t *devices)
{
	ze_result_t err = ZE_RESULT_SUCCESS;

	if (count && !devices)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_SIZE,
				 "there is a number of devices, but no array");
	for (uint32_t i = 0; i < count && !err; i++)
		err = lz_check(call, devices[i], LZ_DEVICE);
	return err;
}

ze_result_t lz_check_cpu(const struct lz_call *call, const struct core_device *device,
			 const char *feature)
{
	if (device->gpu)
		return lz_decline(call, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
				  "Halter offers no %s on a GPU", feature);
	return ZE_RESULT_SUCCESS;
}

ze_external_memory_type_flags_t lz_export_types(const struct core_device *device)
{
	if (device->gpu)
		return 0;
	return device->is_shared ? LZ_IMPORT_TYPES : ZE_EXTERNAL_MEMORY_TYPE_FLAG_OPAQUE_FD;
}

ze_result_t zeDeviceGet(ze_driver_handle_t driver, uint32_t *count, ze_device_handle_t *devices)
{
	ze_result_t err = lz_check_query(&LZ_CALL, driver, LZ_DRIVER, count);

	if (!err && lz_list_count(count, devices, 1))
		*devices = &driver->device;
	return err;
}

ze_result_t zeDeviceGetSubDevices(ze_device_handle_t device, uint32_t *count,
				  ze_device_handle_t *devices)
{
	return LZ_ANSWER(device, LZ_DEVICE, count, 0);
}

ze_result_t zeDeviceGetRootDevice(ze_device_handle_t device, ze_device_handle_t *root)
{
	return LZ_ANSWER(device, LZ_DEVICE, root, NULL);
}

/* A unit is a sub-slice, as what runs a work-group is on a GPU. It has one EU with one thread. */
ze_result_t zeDeviceGetProperties(ze_device_handle_t device, ze_device_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, device, LZ_DEVICE, properties);
	const struct core_device *core;
	bool in_hertz;

	if (err)
		return err;
	core = device->core;
	in_hertz = properties->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
	ANSWER(properties, .type = types[core->type], .vendorId = core->vendor_id,
	       .flags = core->shares_host_memory ? ZE_DEVICE_PROPERTY_FLAG_INTEGRATED |
							   ZE_DEVICE_PROPERTY_FLAG_ONDEMANDPAGING :
						   0,
	       .coreClockRate = core->clock_mhz, .maxMemAllocSize = core->max_alloc_bytes,
	       .maxHardwareContexts = UINT32_MAX,
	       .maxCommandQueuePriority = ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH,
	       .numThreadsPerEU = 1, .physicalEUSimdWidth = core->vector_bytes / sizeof(float),
	       .numEUsPerSubslice = 1, .numSubslicesPerSlice = core->units, .numSlices = 1,
	       .timerResolution = in_hertz ? 1000000000 : 1, .timestampValidBits = TIMESTAMP_BITS,
	       .kernelTimestampValidBits = TIMESTAMP_BITS);
	memcpy(properties->uuid.id, core->uuid, CORE_UUID_SIZE);
	snprintf(properties->name, sizeof(properties->name), "%s", core->name);

	ANSWER_NEXT(properties, ze_eu_count_ext_t, EU_COUNT_EXT, .numTotalEUs = core->units);
	ANSWER_NEXT(properties, ze_mutable_command_list_exp_properties_t,
		    MUTABLE_COMMAND_LIST_EXP_PROPERTIES, .mutableCommandFlags = LZ_MUTABLE_FLAGS);
	ANSWER_NEXT(properties, ze_event_query_kernel_timestamps_ext_properties_t,
		    EVENT_QUERY_KERNEL_TIMESTAMPS_EXT_PROPERTIES,
		    .flags = ZE_EVENT_QUERY_KERNEL_TIMESTAMPS_EXT_FLAG_KERNEL |
			     ZE_EVENT_QUERY_KERNEL_TIMESTAMPS_EXT_FLAG_SYNCHRONIZED);
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetComputeProperties(ze_device_handle_t device,
					 ze_device_compute_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, device, LZ_DEVICE, properties);
	const struct core_device *core;

	if (err)
		return err;
	core = device->core;
	ANSWER(properties, .maxTotalGroupSize = core->max_group_size,
	       .maxGroupSizeX = core->max_group_size, .maxGroupSizeY = core->max_group_size,
	       .maxGroupSizeZ = core->max_group_depth, .maxGroupCountX = UINT32_MAX,
	       .maxGroupCountY = UINT32_MAX, .maxGroupCountZ = UINT32_MAX,
	       .maxSharedLocalMemory = core->local_bytes, .numSubGroupSizes = core->gpu ? 0 : 3,
	       .subGroupSizes = { 8, 16, 32 });
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetModuleProperties(ze_device_handle_t device,
					ze_device_module_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, device, LZ_DEVICE, properties);
	const struct core_device *core;

	if (err)
		return err;
	core = device->core;
	ANSWER(properties, .spirvVersionSupported = ZE_MAKE_VERSION(1, CORE_SPIRV_MINOR),
	       .flags = ZE_DEVICE_MODULE_FLAG_FP64 | ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS,
	       .fp32flags = IEEE_754 | (core->has_fma ? ZE_DEVICE_FP_FLAG_FMA : 0),
	       .fp64flags = IEEE_754 | ZE_DEVICE_FP_FLAG_FMA,
	       .maxArgumentsSize = core->max_arg_bytes);
	memcpy(properties->nativeKernelSupported.id, core->driver_uuid, CORE_UUID_SIZE);
	if (core->gpu) {
		properties->fp32flags &= ~ZE_DEVICE_FP_FLAG_DENORM;
		ANSWER_NEXT(properties, ze_float_atomic_ext_properties_t,
			    FLOAT_ATOMIC_EXT_PROPERTIES, .fp32Flags = 0);
		return ZE_RESULT_SUCCESS;
	}
	properties->flags |= ZE_DEVICE_MODULE_FLAG_FP16;
	properties->fp16flags = IEEE_754 | ZE_DEVICE_FP_FLAG_FMA;
	properties->printfBufferSize = CORE_PRINT_BYTES;
	ANSWER_NEXT(properties, ze_float_atomic_ext_properties_t, FLOAT_ATOMIC_EXT_PROPERTIES,
		    .fp16Flags = ALL_ATOMICS & ~ATOMIC_SUMS, .fp32Flags = ALL_ATOMICS,
		    .fp64Flags = ALL_ATOMICS);
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetCommandQueueGroupProperties(ze_device_handle_t device, uint32_t *count,
						   ze_command_queue_group_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, device, LZ_DEVICE, count);

	if (err)
		return err;
	for (uint32_t i = lz_list_count(count, properties, LZ_QUEUE_GROUPS); i--;)
		ANSWER(&properties[i],
		       .flags = group_flags[i] |
				(i || device->core->gpu ?
					 0 :
					 ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COOPERATIVE_KERNELS),
		       .maxMemoryFillPatternSize = CORE_MAX_PATTERN,
		       .numQueues = LZ_QUEUES_IN_GROUP);
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetMemoryProperties(ze_device_handle_t device, uint32_t *count,
					ze_device_memory_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, device, LZ_DEVICE, count);

	if (!err && lz_list_count(count, properties, 1))
		ANSWER(properties, .totalSize = device->core->memory_bytes, .name = "RAM");
	return err;
}

ze_result_t zeDeviceGetMemoryAccessProperties(ze_device_handle_t device,
					      ze_device_memory_access_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, device, LZ_DEVICE, properties);
	ze_memory_access_cap_flags_t own, foreign;

	if (err)
		return err;
	own = device->core->gpu ? GPU_ACCESS : ALL_ACCESS;
	foreign = device->core->shares_host_memory ? ALL_ACCESS : 0;
	ANSWER(properties, .hostAllocCapabilities = own, .deviceAllocCapabilities = own,
	       .sharedSingleDeviceAllocCapabilities = own,
	       .sharedCrossDeviceAllocCapabilities = foreign,
	       .sharedSystemAllocCapabilities = foreign);
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetCacheProperties(ze_device_handle_t device, uint32_t *count,
				       ze_device_cache_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, device, LZ_DEVICE, count);

	if (!err && lz_list_count(count, properties, 1))
		ANSWER(properties, .cacheSize = device->core->cache_bytes);
	return err;
}

ze_result_t zeDeviceGetExternalMemoryProperties(ze_device_handle_t device,
						ze_device_external_memory_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, device, LZ_DEVICE, properties);

	if (!err)
		ANSWER(properties,
		       .memoryAllocationImportTypes = device->core->gpu ? 0 : LZ_IMPORT_TYPES,
		       .memoryAllocationExportTypes = lz_export_types(device->core));
	return err;
}

static ze_result_t check_peers(struct lz_call *call, ze_device_handle_t device,
			       ze_device_handle_t peer, const void *result)
{
	return lz_check(call, device, LZ_DEVICE) ?: lz_check_query(call, peer, LZ_DEVICE, result);
}

ze_result_t zeDeviceGetP2PProperties(ze_device_handle_t device, ze_device_handle_t peer,
				     ze_device_p2p_properties_t *properties)
{
	ze_result_t err = check_peers(&LZ_CALL, device, peer, properties);

	if (!err)
		ANSWER(properties, .flags = device != peer ?
						    0 :
						    ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS |
							    ZE_DEVICE_P2P_PROPERTY_FLAG_ATOMICS);
	return err;
}

ze_result_t zeDeviceCanAccessPeer(ze_device_handle_t device, ze_device_handle_t peer,
				  ze_bool_t *can_access)
{
	ze_result_t err = check_peers(&LZ_CALL, device, peer, can_access);

	if (!err)
		*can_access = device == peer;
	return err;
}

ze_result_t lz_device_status(const struct lz_call *call, const struct core_device *device)
{
	if (core_device_is_lost(device))
		return lz_decline(call, ZE_RESULT_ERROR_DEVICE_LOST,
				  "a fault has cost this process the GPU");
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetStatus(ze_device_handle_t device)
{
	struct lz_call call = LZ_CALL;

	return lz_check(&call, device, LZ_DEVICE) ?: lz_device_status(&call, device->core);
}

ze_result_t zeDeviceGetGlobalTimestamps(ze_device_handle_t device, uint64_t *host_time,
					uint64_t *device_time)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, device, LZ_DEVICE, host_time) ?:
				  lz_check_pointer(&call, device_time, "the place for the result");

	if (err)
		return err;
	*host_time = core_device_time();
	*device_time = *host_time;
	return ZE_RESULT_SUCCESS;
}
