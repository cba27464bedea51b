/* SPDX-License-Identifier: MIT */
/* Drivers and devices. Devices share no memory, so each has a driver of its own. */
#ifndef HALTER_LEVEL_ZERO_DRIVER_H
#define HALTER_LEVEL_ZERO_DRIVER_H

#include "core/device.h"
#include "level_zero/object.h"

/* All queues are alike. Many programs count on a second group, which is listed for copies alone. */
#define LZ_QUEUE_GROUPS 2
#define LZ_QUEUES_IN_GROUP 16

#define LZ_MUTABLE_FLAGS                                                                          \
	(ZE_MUTABLE_COMMAND_EXP_FLAG_KERNEL_ARGUMENTS | ZE_MUTABLE_COMMAND_EXP_FLAG_GROUP_COUNT | \
	 ZE_MUTABLE_COMMAND_EXP_FLAG_GROUP_SIZE | ZE_MUTABLE_COMMAND_EXP_FLAG_GLOBAL_OFFSET |     \
	 ZE_MUTABLE_COMMAND_EXP_FLAG_SIGNAL_EVENT | ZE_MUTABLE_COMMAND_EXP_FLAG_WAIT_EVENTS)

#define LZ_FREE_POLICIES                                       \
	(ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE | \
	 ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_DEFER_FREE)

struct _ze_device_handle_t {
	struct lz_object object;
	const struct core_device *core;
};

struct _ze_driver_handle_t {
	struct lz_object object;
	struct _ze_device_handle_t device;
};

/* Refuses a call for @feature on a GPU. Programs try features, so that is not logged. */
ze_result_t lz_check_cpu(const struct lz_call *call, const struct core_device *device,
			 const char *feature);

/* Work that fails leaves a device as it was, except for a fault on a GPU. */
ze_result_t lz_device_status(const struct lz_call *call, const struct core_device *device);

/* Checks an array of devices, which may be NULL if @count is 0. */
ze_result_t lz_check_devices(struct lz_call *call, uint32_t count,
			     const ze_device_handle_t *devices);

/* The kinds of descriptor that memory can be exported as. On the CPU any can be imported. */
ze_external_memory_type_flags_t lz_export_types(const struct core_device *device);

#define LZ_IMPORT_TYPES \
	(ZE_EXTERNAL_MEMORY_TYPE_FLAG_OPAQUE_FD | ZE_EXTERNAL_MEMORY_TYPE_FLAG_DMA_BUF)

#endif
