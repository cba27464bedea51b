// SPDX-License-Identifier: MIT
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "level_zero/driver.h"

#define API_VERSION ZE_MAKE_VERSION(1, 10)
#define EXTENSION(name) { name, ZE_MAKE_VERSION(1, 0) }

static const ze_driver_extension_properties_t extensions[] = {
	EXTENSION(ZE_COMMAND_LIST_CLONE_EXP_NAME),
	EXTENSION(ZE_EU_COUNT_EXT_NAME),
	EXTENSION(ZE_EVENT_QUERY_KERNEL_TIMESTAMPS_EXT_NAME),
	EXTENSION(ZE_EVENT_QUERY_TIMESTAMPS_EXP_NAME),
	EXTENSION(ZE_GLOBAL_OFFSET_EXP_NAME),
	EXTENSION(ZE_HALTER_KERNEL_TIMEOUT_NAME),
	EXTENSION(ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME),
	EXTENSION(ZE_KERNEL_MAX_GROUP_SIZE_PROPERTIES_EXT_NAME),
	EXTENSION(ZE_LINKAGE_INSPECTION_EXT_NAME),
	EXTENSION(ZE_MEMORY_FREE_POLICIES_EXT_NAME),
	EXTENSION(ZE_MODULE_PROGRAM_EXP_NAME),
	EXTENSION(ZE_MUTABLE_COMMAND_LIST_EXP_NAME),
	EXTENSION(ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME),
};

static const ze_driver_extension_properties_t cpu_extensions[] = {
	EXTENSION(ZE_FLOAT_ATOMICS_EXT_NAME),
	EXTENSION(ZE_IMAGE_COPY_EXT_NAME),
	EXTENSION(ZE_IMAGE_MEMORY_PROPERTIES_EXP_NAME),
	EXTENSION(ZE_IMAGE_QUERY_ALLOC_PROPERTIES_EXT_NAME),
	EXTENSION(ZE_SRGB_EXT_NAME),
};

#define FUNCTION(name) { #name, (void *)(name) }

/* Those of the extensions above, since a loader may be too old to have them. */
static const struct {
	const char *name;
	void *address;
} functions[] = {
	FUNCTION(zeCommandListAppendImageCopyFromMemoryExt),
	FUNCTION(zeCommandListAppendImageCopyToMemoryExt),
	FUNCTION(zeCommandListCreateCloneExp),
	FUNCTION(zeCommandListGetNextCommandIdExp),
	FUNCTION(zeCommandListImmediateAppendCommandListsExp),
	FUNCTION(zeCommandListUpdateMutableCommandSignalEventExp),
	FUNCTION(zeCommandListUpdateMutableCommandWaitEventsExp),
	FUNCTION(zeCommandListUpdateMutableCommandsExp),
	FUNCTION(zeEventQueryKernelTimestampsExt),
	FUNCTION(zeEventQueryTimestampsExp),
	FUNCTION(zeImageGetAllocPropertiesExt),
	FUNCTION(zeImageGetMemoryPropertiesExp),
	FUNCTION(zeKernelSetGlobalOffsetExp),
	FUNCTION(zeKernelSetTimeoutHALTER),
	FUNCTION(zeMemFreeExt),
	FUNCTION(zeModuleInspectLinkageExt),
};

static pthread_once_t drivers_once = PTHREAD_ONCE_INIT;
static struct _ze_driver_handle_t all_drivers[CORE_MAX_DEVICES];
static atomic_bool is_started;

static void make_drivers(void)
{
	for (unsigned int i = 0; i < core_device_count(); i++)
		all_drivers[i] = (struct _ze_driver_handle_t){
			.object = { .magic = LZ_MAGIC, .kind = LZ_DRIVER },
			.device = { { .magic = LZ_MAGIC, .kind = LZ_DEVICE }, core_device_at(i) },
		};
}

/*
 * A program that asks for one kind of driver gets Halter if it plays that kind. One that wants a GPU
 * gets it in any case, since no flag asks for a CPU.
 */
static ze_result_t start(const struct lz_call *call, bool only_accelerators)
{
	const struct core_device *device = core_device_at(core_device_count() - 1);

	if (!device)
		return lz_decline(call, ZE_RESULT_ERROR_UNINITIALIZED, "there is no device");
	if (only_accelerators && device->type != CORE_TYPE_ACCELERATOR)
		return lz_decline(call, ZE_RESULT_ERROR_UNINITIALIZED,
				  "the device is an accelerator only with HALTER_DEVICE_TYPE");
	pthread_once(&drivers_once, make_drivers);
	lz_find_loader();
	is_started = true;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeInit(ze_init_flags_t flags)
{
	const ze_init_flags_t known = ZE_INIT_FLAG_GPU_ONLY | ZE_INIT_FLAG_VPU_ONLY;
	struct lz_call call = LZ_CALL;

	return lz_check_flags(&call, flags, known, "the call") ?:
		       start(&call, flags == ZE_INIT_FLAG_VPU_ONLY);
}

static ze_result_t list_drivers(uint32_t *count, ze_driver_handle_t *drivers)
{
	for (uint32_t i = lz_list_count(count, drivers, core_device_count()); i--;)
		drivers[i] = &all_drivers[i];
	return ZE_RESULT_SUCCESS;
}

/* Unknown flags are for kinds of driver that are yet to come: programs pass all ones. */
ze_result_t zeInitDrivers(uint32_t *count, ze_driver_handle_t *drivers,
			  ze_init_driver_type_desc_t *desc)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_pointer(&call, count, "the place for the count") ?:
				  lz_check_pointer(&call, desc, "the descriptor");

	if (err)
		return err;
	if (!(desc->flags & (ZE_INIT_DRIVER_TYPE_FLAG_GPU | ZE_INIT_DRIVER_TYPE_FLAG_NPU)))
		return lz_refuse(&call, ZE_RESULT_ERROR_INVALID_ENUMERATION,
				 "the flags ask for no kind of driver");
	return start(&call, !(desc->flags & ZE_INIT_DRIVER_TYPE_FLAG_GPU)) ?:
		       list_drivers(count, drivers);
}

ze_result_t zeDriverGet(uint32_t *count, ze_driver_handle_t *drivers)
{
	struct lz_call call = LZ_CALL;

	if (!is_started)
		return lz_decline(&call, ZE_RESULT_ERROR_UNINITIALIZED, "zeInit has not succeeded");
	return lz_check_pointer(&call, count, "the place for the count") ?:
		       list_drivers(count, drivers);
}

ze_result_t zeDriverGetApiVersion(ze_driver_handle_t driver, ze_api_version_t *version)
{
	return LZ_ANSWER(driver, LZ_DRIVER, version, API_VERSION);
}

/* Programs read it as a byte of major version, a byte of minor, and 16 bits more. */
static uint32_t driver_version(void)
{
	char *rest;
	uint32_t major = strtoul(HALTER_VERSION, &rest, 10);
	uint32_t minor = strtoul(rest + 1, &rest, 10);

	return major << 24 | minor << 16 | strtoul(rest + 1, NULL, 10);
}

ze_result_t zeDriverGetProperties(ze_driver_handle_t driver, ze_driver_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, driver, LZ_DRIVER, properties);
	ze_driver_memory_free_ext_properties_t *frees;

	if (err)
		return err;
	memcpy(properties->uuid.id, driver->device.core->driver_uuid, CORE_UUID_SIZE);
	properties->driverVersion = driver_version();
	frees = lz_find_next(properties->pNext,
			     ZE_STRUCTURE_TYPE_DRIVER_MEMORY_FREE_EXT_PROPERTIES);
	if (frees)
		frees->freePolicies = LZ_FREE_POLICIES;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetIpcProperties(ze_driver_handle_t driver,
				     ze_driver_ipc_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, driver, LZ_DRIVER, properties);

	if (err)
		return err;
	properties->flags = driver->device.core->gpu ? 0 : ZE_IPC_PROPERTY_FLAG_MEMORY;
	if (driver->device.core->is_shared)
		properties->flags |= ZE_IPC_PROPERTY_FLAG_EVENT_POOL;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetExtensionProperties(ze_driver_handle_t driver, uint32_t *count,
					   ze_driver_extension_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, driver, LZ_DRIVER, count);
	const uint32_t common = ARRAY_SIZE(extensions);
	uint32_t total;

	if (err)
		return err;
	total = common + (driver->device.core->gpu ? 0 : ARRAY_SIZE(cpu_extensions));
	for (uint32_t i = lz_list_count(count, properties, total); i--;)
		properties[i] = i < common ? extensions[i] : cpu_extensions[i - common];
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetExtensionFunctionAddress(ze_driver_handle_t driver, const char *name,
						void **address)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, driver, LZ_DRIVER, address) ?:
				  lz_check_pointer(&call, name, "the name");

	if (err)
		return err;
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		if (!strcmp(name, functions[i].name)) {
			*address = functions[i].address;
			return ZE_RESULT_SUCCESS;
		}
	}
	*address = NULL;
	return lz_decline(&call, ZE_RESULT_ERROR_INVALID_ARGUMENT, "no extension has %s", name);
}

ze_result_t zeDriverGetLastErrorDescription(ze_driver_handle_t driver, const char **text)
{
	return LZ_ANSWER(driver, LZ_DRIVER, text, lz_last_error());
}
