/* SPDX-License-Identifier: MIT */
/*
 * <level_zero/ze_api.h>, and those parts of versions 1.5 to 1.10 that Halter implements, where the
 * system's header is older. An old loader lacks these functions: add -lhalter after it.
 *
 * That header has no version that the preprocessor can read, so each part is guarded by the name of
 * an extension that came with it.
 */
#ifndef ZE_HALTER_COMPAT_H
#define ZE_HALTER_COMPAT_H

#include <level_zero/ze_api.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef ZE_KERNEL_MAX_GROUP_SIZE_PROPERTIES_EXT_NAME /* 1.5 */
#define ZE_KERNEL_MAX_GROUP_SIZE_PROPERTIES_EXT_NAME "ZE_extension_kernel_max_group_size_properties"

typedef struct _ze_kernel_max_group_size_properties_ext_t {
	ze_structure_type_t stype;
	void *pNext;
	uint32_t maxGroupSize;
} ze_kernel_max_group_size_properties_ext_t;
#endif

#ifndef ZE_EVENT_QUERY_KERNEL_TIMESTAMPS_EXT_NAME /* 1.6 */
#define ZE_EVENT_QUERY_KERNEL_TIMESTAMPS_EXT_NAME "ZE_extension_event_query_kernel_timestamps"
#define ZE_STRUCTURE_TYPE_EVENT_QUERY_KERNEL_TIMESTAMPS_EXT_PROPERTIES \
	((ze_structure_type_t)0x10011)
#define ZE_STRUCTURE_TYPE_EVENT_QUERY_KERNEL_TIMESTAMPS_RESULTS_EXT_PROPERTIES \
	((ze_structure_type_t)0x10012)

#define ZE_EVENT_POOL_FLAG_KERNEL_MAPPED_TIMESTAMP ZE_BIT(3)

typedef uint32_t ze_event_query_kernel_timestamps_ext_flags_t;

#define ZE_EVENT_QUERY_KERNEL_TIMESTAMPS_EXT_FLAG_KERNEL ZE_BIT(0)
#define ZE_EVENT_QUERY_KERNEL_TIMESTAMPS_EXT_FLAG_SYNCHRONIZED ZE_BIT(1)

typedef struct _ze_event_query_kernel_timestamps_ext_properties_t {
	ze_structure_type_t stype;
	void *pNext;
	ze_event_query_kernel_timestamps_ext_flags_t flags;
} ze_event_query_kernel_timestamps_ext_properties_t;

typedef struct _ze_synchronized_timestamp_data_ext_t {
	uint64_t kernelStart;
	uint64_t kernelEnd;
} ze_synchronized_timestamp_data_ext_t;

typedef struct _ze_synchronized_timestamp_result_ext_t {
	ze_synchronized_timestamp_data_ext_t global;
	ze_synchronized_timestamp_data_ext_t context;
} ze_synchronized_timestamp_result_ext_t;

typedef struct _ze_event_query_kernel_timestamps_results_ext_properties_t {
	ze_structure_type_t stype;
	void *pNext;
	ze_kernel_timestamp_result_t *pKernelTimestampsBuffer;
	ze_synchronized_timestamp_result_ext_t *pSynchronizedTimestampsBuffer;
} ze_event_query_kernel_timestamps_results_ext_properties_t;

ze_result_t
zeEventQueryKernelTimestampsExt(ze_event_handle_t event, ze_device_handle_t device, uint32_t *count,
				ze_event_query_kernel_timestamps_results_ext_properties_t *results);
ze_result_t zeDriverGetLastErrorDescription(ze_driver_handle_t driver, const char **text);
ze_result_t zeCommandListHostSynchronize(ze_command_list_handle_t list, uint64_t timeout);
ze_result_t zeEventPoolPutIpcHandle(ze_context_handle_t context, ze_ipc_event_pool_handle_t handle);
ze_result_t zeMemPutIpcHandle(ze_context_handle_t context, ze_ipc_mem_handle_t handle);
#endif

#ifndef ZE_RTAS_BUILDER_EXP_NAME /* 1.7 */
#define ZE_STRUCTURE_TYPE_KERNEL_MAX_GROUP_SIZE_EXT_PROPERTIES ((ze_structure_type_t)0x10013)
#define ZE_COMMAND_QUEUE_FLAG_IN_ORDER ZE_BIT(1)
#define ZE_COMMAND_LIST_FLAG_IN_ORDER ZE_BIT(3)

ze_result_t zeDeviceGetRootDevice(ze_device_handle_t device, ze_device_handle_t *root);
#endif

#ifndef ZE_MUTABLE_COMMAND_LIST_EXP_NAME /* 1.9 */
#define ZE_MUTABLE_COMMAND_LIST_EXP_NAME "ZE_experimental_mutable_command_list"
#define ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME "ZE_experimental_immediate_command_list_append"
#define ZE_COMMAND_LIST_CLONE_EXP_NAME "ZE_experimental_command_list_clone"

#define ZE_COMMAND_LIST_FLAG_EXP_CLONEABLE ZE_BIT(4)

#define ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_LIST_EXP_PROPERTIES ((ze_structure_type_t)0x20015)
#define ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_LIST_EXP_DESC ((ze_structure_type_t)0x20016)
#define ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_ID_EXP_DESC ((ze_structure_type_t)0x20017)
#define ZE_STRUCTURE_TYPE_MUTABLE_COMMANDS_EXP_DESC ((ze_structure_type_t)0x20018)
#define ZE_STRUCTURE_TYPE_MUTABLE_KERNEL_ARGUMENT_EXP_DESC ((ze_structure_type_t)0x20019)
#define ZE_STRUCTURE_TYPE_MUTABLE_GROUP_COUNT_EXP_DESC ((ze_structure_type_t)0x2001a)
#define ZE_STRUCTURE_TYPE_MUTABLE_GROUP_SIZE_EXP_DESC ((ze_structure_type_t)0x2001b)
#define ZE_STRUCTURE_TYPE_MUTABLE_GLOBAL_OFFSET_EXP_DESC ((ze_structure_type_t)0x2001c)

typedef uint32_t ze_mutable_command_list_exp_flags_t;
typedef uint32_t ze_mutable_command_exp_flags_t;

#define ZE_MUTABLE_COMMAND_EXP_FLAG_KERNEL_ARGUMENTS ZE_BIT(0)
#define ZE_MUTABLE_COMMAND_EXP_FLAG_GROUP_COUNT ZE_BIT(1)
#define ZE_MUTABLE_COMMAND_EXP_FLAG_GROUP_SIZE ZE_BIT(2)
#define ZE_MUTABLE_COMMAND_EXP_FLAG_GLOBAL_OFFSET ZE_BIT(3)
#define ZE_MUTABLE_COMMAND_EXP_FLAG_SIGNAL_EVENT ZE_BIT(4)
#define ZE_MUTABLE_COMMAND_EXP_FLAG_WAIT_EVENTS ZE_BIT(5)

typedef struct _ze_mutable_command_list_exp_properties_t {
	ze_structure_type_t stype;
	void *pNext;
	ze_mutable_command_list_exp_flags_t mutableCommandListFlags;
	ze_mutable_command_exp_flags_t mutableCommandFlags;
} ze_mutable_command_list_exp_properties_t;

typedef struct _ze_mutable_command_list_exp_desc_t {
	ze_structure_type_t stype;
	const void *pNext;
	ze_mutable_command_list_exp_flags_t flags;
} ze_mutable_command_list_exp_desc_t;

typedef struct _ze_mutable_command_id_exp_desc_t {
	ze_structure_type_t stype;
	const void *pNext;
	ze_mutable_command_exp_flags_t flags;
} ze_mutable_command_id_exp_desc_t;

typedef struct _ze_mutable_commands_exp_desc_t {
	ze_structure_type_t stype;
	const void *pNext;
	uint32_t flags;
} ze_mutable_commands_exp_desc_t;

typedef struct _ze_mutable_kernel_argument_exp_desc_t {
	ze_structure_type_t stype;
	const void *pNext;
	uint64_t commandId;
	uint32_t argIndex;
	size_t argSize;
	const void *pArgValue;
} ze_mutable_kernel_argument_exp_desc_t;

typedef struct _ze_mutable_group_count_exp_desc_t {
	ze_structure_type_t stype;
	const void *pNext;
	uint64_t commandId;
	const ze_group_count_t *pGroupCount;
} ze_mutable_group_count_exp_desc_t;

typedef struct _ze_mutable_group_size_exp_desc_t {
	ze_structure_type_t stype;
	const void *pNext;
	uint64_t commandId;
	uint32_t groupSizeX;
	uint32_t groupSizeY;
	uint32_t groupSizeZ;
} ze_mutable_group_size_exp_desc_t;

typedef struct _ze_mutable_global_offset_exp_desc_t {
	ze_structure_type_t stype;
	const void *pNext;
	uint64_t commandId;
	uint32_t offsetX;
	uint32_t offsetY;
	uint32_t offsetZ;
} ze_mutable_global_offset_exp_desc_t;

ze_result_t zeCommandQueueGetOrdinal(ze_command_queue_handle_t queue, uint32_t *ordinal);
ze_result_t zeCommandQueueGetIndex(ze_command_queue_handle_t queue, uint32_t *index);
ze_result_t zeCommandListGetDeviceHandle(ze_command_list_handle_t list, ze_device_handle_t *device);
ze_result_t zeCommandListGetContextHandle(ze_command_list_handle_t list,
					  ze_context_handle_t *context);
ze_result_t zeCommandListGetOrdinal(ze_command_list_handle_t list, uint32_t *ordinal);
ze_result_t zeCommandListImmediateGetIndex(ze_command_list_handle_t list, uint32_t *index);
ze_result_t zeCommandListIsImmediate(ze_command_list_handle_t list, ze_bool_t *is_immediate);
ze_result_t zeEventGetEventPool(ze_event_handle_t event, ze_event_pool_handle_t *pool);
ze_result_t zeEventGetSignalScope(ze_event_handle_t event, ze_event_scope_flags_t *scope);
ze_result_t zeEventGetWaitScope(ze_event_handle_t event, ze_event_scope_flags_t *scope);
ze_result_t zeEventPoolGetContextHandle(ze_event_pool_handle_t pool, ze_context_handle_t *context);
ze_result_t zeEventPoolGetFlags(ze_event_pool_handle_t pool, ze_event_pool_flags_t *flags);

ze_result_t zeCommandListCreateCloneExp(ze_command_list_handle_t list,
					ze_command_list_handle_t *clone);
ze_result_t zeCommandListImmediateAppendCommandListsExp(
	ze_command_list_handle_t immediate, uint32_t count, ze_command_list_handle_t *lists,
	ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits);
ze_result_t zeCommandListGetNextCommandIdExp(ze_command_list_handle_t list,
					     const ze_mutable_command_id_exp_desc_t *desc,
					     uint64_t *id);
ze_result_t zeCommandListUpdateMutableCommandsExp(ze_command_list_handle_t list,
						  const ze_mutable_commands_exp_desc_t *desc);
ze_result_t zeCommandListUpdateMutableCommandSignalEventExp(ze_command_list_handle_t list,
							    uint64_t id, ze_event_handle_t signal);
ze_result_t zeCommandListUpdateMutableCommandWaitEventsExp(ze_command_list_handle_t list,
							   uint64_t id, uint32_t wait_count,
							   ze_event_handle_t *waits);
#endif

#ifndef ZE_GET_KERNEL_BINARY_EXP_NAME /* 1.10 */
#define ZE_STRUCTURE_TYPE_INIT_DRIVER_TYPE_DESC ((ze_structure_type_t)0x20021)

typedef uint32_t ze_init_driver_type_flags_t;

#define ZE_INIT_DRIVER_TYPE_FLAG_GPU ZE_BIT(0)
#define ZE_INIT_DRIVER_TYPE_FLAG_NPU ZE_BIT(1)

typedef struct _ze_init_driver_type_desc_t {
	ze_structure_type_t stype;
	const void *pNext;
	ze_init_driver_type_flags_t flags;
} ze_init_driver_type_desc_t;

ze_result_t zeInitDrivers(uint32_t *count, ze_driver_handle_t *drivers,
			  ze_init_driver_type_desc_t *desc);
#endif

#ifdef __cplusplus
}
#endif

#endif
