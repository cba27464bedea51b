// SPDX-License-Identifier: MIT
/*
 * The tables by which a loader finds the entry points. It passes its version and no size, so a slot
 * is written only if that version has it. The loader refuses a call whose slot is left empty.
 */
#include "level_zero/call.h"

typedef void (*entry_point)(void);

struct slot {
	unsigned int index;
	unsigned int since; /* the minor version */
	entry_point function;
};

static ze_result_t fill(ze_api_version_t version, entry_point *table, const struct slot *slots,
			size_t count)
{
	if (!table)
		return ZE_RESULT_ERROR_INVALID_NULL_POINTER;
	if (ZE_MAJOR_VERSION(version) != 1)
		return ZE_RESULT_ERROR_UNSUPPORTED_VERSION;
	for (size_t i = 0; i < count; i++)
		if (slots[i].since <= ZE_MINOR_VERSION(version))
			table[slots[i].index] = slots[i].function;
	return ZE_RESULT_SUCCESS;
}

#define SLOT(index, since, function) { index, since, (entry_point)(function) }

#define GETTER(name, slots, count)                                                     \
	ze_result_t name##ProcAddrTable(ze_api_version_t version, entry_point *table); \
	ze_result_t name##ProcAddrTable(ze_api_version_t version, entry_point *table)  \
	{                                                                              \
		return fill(version, table, slots, count);                             \
	}

#define TABLE(name, ...)                                              \
	static const struct slot slots_of_##name[] = { __VA_ARGS__ }; \
	GETTER(zeGet##name, slots_of_##name, ARRAY_SIZE(slots_of_##name))

/* A loader takes no driver that lacks one of these. */
#define EMPTY_TABLE(name) GETTER(name, NULL, 0)

/* clang-format off */
TABLE(Global,
      SLOT(0, 0, zeInit),
      SLOT(1, 10, zeInitDrivers))

TABLE(Driver,
      SLOT(0, 0, zeDriverGet),
      SLOT(1, 0, zeDriverGetApiVersion),
      SLOT(2, 0, zeDriverGetProperties),
      SLOT(3, 0, zeDriverGetIpcProperties),
      SLOT(4, 0, zeDriverGetExtensionProperties),
      SLOT(5, 1, zeDriverGetExtensionFunctionAddress),
      SLOT(6, 6, zeDriverGetLastErrorDescription))

TABLE(Device,
      SLOT(0, 0, zeDeviceGet),
      SLOT(1, 0, zeDeviceGetSubDevices),
      SLOT(2, 0, zeDeviceGetProperties),
      SLOT(3, 0, zeDeviceGetComputeProperties),
      SLOT(4, 0, zeDeviceGetModuleProperties),
      SLOT(5, 0, zeDeviceGetCommandQueueGroupProperties),
      SLOT(6, 0, zeDeviceGetMemoryProperties),
      SLOT(7, 0, zeDeviceGetMemoryAccessProperties),
      SLOT(8, 0, zeDeviceGetCacheProperties),
      SLOT(9, 0, zeDeviceGetImageProperties),
      SLOT(10, 0, zeDeviceGetExternalMemoryProperties),
      SLOT(11, 0, zeDeviceGetP2PProperties),
      SLOT(12, 0, zeDeviceCanAccessPeer),
      SLOT(13, 0, zeDeviceGetStatus),
      SLOT(14, 1, zeDeviceGetGlobalTimestamps),
      SLOT(15, 2, zeDeviceReserveCacheExt),
      SLOT(16, 2, zeDeviceSetCacheAdviceExt),
      SLOT(17, 3, zeDevicePciGetPropertiesExt),
      SLOT(18, 7, zeDeviceGetRootDevice))

TABLE(DeviceExp,
      SLOT(0, 4, zeDeviceGetFabricVertexExp))

TABLE(Context,
      SLOT(0, 0, zeContextCreate),
      SLOT(1, 0, zeContextDestroy),
      SLOT(2, 0, zeContextGetStatus),
      SLOT(3, 0, zeContextSystemBarrier),
      SLOT(4, 0, zeContextMakeMemoryResident),
      SLOT(5, 0, zeContextEvictMemory),
      SLOT(6, 0, zeContextMakeImageResident),
      SLOT(7, 0, zeContextEvictImage),
      SLOT(8, 1, zeContextCreateEx))

TABLE(CommandQueue,
      SLOT(0, 0, zeCommandQueueCreate),
      SLOT(1, 0, zeCommandQueueDestroy),
      SLOT(2, 0, zeCommandQueueExecuteCommandLists),
      SLOT(3, 0, zeCommandQueueSynchronize),
      SLOT(4, 9, zeCommandQueueGetOrdinal),
      SLOT(5, 9, zeCommandQueueGetIndex))

TABLE(CommandList,
      SLOT(0, 0, zeCommandListCreate),
      SLOT(1, 0, zeCommandListCreateImmediate),
      SLOT(2, 0, zeCommandListDestroy),
      SLOT(3, 0, zeCommandListClose),
      SLOT(4, 0, zeCommandListReset),
      SLOT(5, 0, zeCommandListAppendWriteGlobalTimestamp),
      SLOT(6, 0, zeCommandListAppendBarrier),
      SLOT(7, 0, zeCommandListAppendMemoryRangesBarrier),
      SLOT(8, 0, zeCommandListAppendMemoryCopy),
      SLOT(9, 0, zeCommandListAppendMemoryFill),
      SLOT(10, 0, zeCommandListAppendMemoryCopyRegion),
      SLOT(11, 0, zeCommandListAppendMemoryCopyFromContext),
      SLOT(12, 0, zeCommandListAppendImageCopy),
      SLOT(13, 0, zeCommandListAppendImageCopyRegion),
      SLOT(14, 0, zeCommandListAppendImageCopyToMemory),
      SLOT(15, 0, zeCommandListAppendImageCopyFromMemory),
      SLOT(16, 0, zeCommandListAppendMemoryPrefetch),
      SLOT(17, 0, zeCommandListAppendMemAdvise),
      SLOT(18, 0, zeCommandListAppendSignalEvent),
      SLOT(19, 0, zeCommandListAppendWaitOnEvents),
      SLOT(20, 0, zeCommandListAppendEventReset),
      SLOT(21, 0, zeCommandListAppendQueryKernelTimestamps),
      SLOT(22, 0, zeCommandListAppendLaunchKernel),
      SLOT(23, 0, zeCommandListAppendLaunchCooperativeKernel),
      SLOT(24, 0, zeCommandListAppendLaunchKernelIndirect),
      SLOT(25, 0, zeCommandListAppendLaunchMultipleKernelsIndirect),
      SLOT(26, 3, zeCommandListAppendImageCopyToMemoryExt),
      SLOT(27, 3, zeCommandListAppendImageCopyFromMemoryExt),
      SLOT(28, 6, zeCommandListHostSynchronize),
      SLOT(29, 9, zeCommandListGetDeviceHandle),
      SLOT(30, 9, zeCommandListGetContextHandle),
      SLOT(31, 9, zeCommandListGetOrdinal),
      SLOT(32, 9, zeCommandListImmediateGetIndex),
      SLOT(33, 9, zeCommandListIsImmediate))

TABLE(CommandListExp,
      SLOT(0, 9, zeCommandListCreateCloneExp),
      SLOT(1, 9, zeCommandListImmediateAppendCommandListsExp),
      SLOT(2, 9, zeCommandListGetNextCommandIdExp),
      SLOT(3, 9, zeCommandListUpdateMutableCommandsExp),
      SLOT(4, 9, zeCommandListUpdateMutableCommandSignalEventExp),
      SLOT(5, 9, zeCommandListUpdateMutableCommandWaitEventsExp))

TABLE(Image,
      SLOT(0, 0, zeImageGetProperties),
      SLOT(1, 0, zeImageCreate),
      SLOT(2, 0, zeImageDestroy),
      SLOT(3, 3, zeImageGetAllocPropertiesExt))

TABLE(ImageExp,
      SLOT(0, 2, zeImageGetMemoryPropertiesExp),
      SLOT(1, 2, zeImageViewCreateExp))

TABLE(Mem,
      SLOT(0, 0, zeMemAllocShared),
      SLOT(1, 0, zeMemAllocDevice),
      SLOT(2, 0, zeMemAllocHost),
      SLOT(3, 0, zeMemFree),
      SLOT(4, 0, zeMemGetAllocProperties),
      SLOT(5, 0, zeMemGetAddressRange),
      SLOT(6, 0, zeMemGetIpcHandle),
      SLOT(7, 0, zeMemOpenIpcHandle),
      SLOT(8, 0, zeMemCloseIpcHandle),
      SLOT(9, 3, zeMemFreeExt),
      SLOT(10, 6, zeMemPutIpcHandle))

TABLE(Fence,
      SLOT(0, 0, zeFenceCreate),
      SLOT(1, 0, zeFenceDestroy),
      SLOT(2, 0, zeFenceHostSynchronize),
      SLOT(3, 0, zeFenceQueryStatus),
      SLOT(4, 0, zeFenceReset))

TABLE(EventPool,
      SLOT(0, 0, zeEventPoolCreate),
      SLOT(1, 0, zeEventPoolDestroy),
      SLOT(2, 0, zeEventPoolGetIpcHandle),
      SLOT(3, 0, zeEventPoolOpenIpcHandle),
      SLOT(4, 0, zeEventPoolCloseIpcHandle),
      SLOT(5, 6, zeEventPoolPutIpcHandle),
      SLOT(6, 9, zeEventPoolGetContextHandle),
      SLOT(7, 9, zeEventPoolGetFlags))

TABLE(Event,
      SLOT(0, 0, zeEventCreate),
      SLOT(1, 0, zeEventDestroy),
      SLOT(2, 0, zeEventHostSignal),
      SLOT(3, 0, zeEventHostSynchronize),
      SLOT(4, 0, zeEventQueryStatus),
      SLOT(5, 0, zeEventHostReset),
      SLOT(6, 0, zeEventQueryKernelTimestamp),
      SLOT(7, 6, zeEventQueryKernelTimestampsExt),
      SLOT(8, 9, zeEventGetEventPool),
      SLOT(9, 9, zeEventGetSignalScope),
      SLOT(10, 9, zeEventGetWaitScope))

TABLE(EventExp,
      SLOT(0, 2, zeEventQueryTimestampsExp))

TABLE(Module,
      SLOT(0, 0, zeModuleCreate),
      SLOT(1, 0, zeModuleDestroy),
      SLOT(2, 0, zeModuleDynamicLink),
      SLOT(3, 0, zeModuleGetNativeBinary),
      SLOT(4, 0, zeModuleGetGlobalPointer),
      SLOT(5, 0, zeModuleGetKernelNames),
      SLOT(6, 0, zeModuleGetProperties),
      SLOT(7, 0, zeModuleGetFunctionPointer),
      SLOT(8, 3, zeModuleInspectLinkageExt))

TABLE(ModuleBuildLog,
      SLOT(0, 0, zeModuleBuildLogDestroy),
      SLOT(1, 0, zeModuleBuildLogGetString))

TABLE(Kernel,
      SLOT(0, 0, zeKernelCreate),
      SLOT(1, 0, zeKernelDestroy),
      SLOT(2, 0, zeKernelSetCacheConfig),
      SLOT(3, 0, zeKernelSetGroupSize),
      SLOT(4, 0, zeKernelSuggestGroupSize),
      SLOT(5, 0, zeKernelSuggestMaxCooperativeGroupCount),
      SLOT(6, 0, zeKernelSetArgumentValue),
      SLOT(7, 0, zeKernelSetIndirectAccess),
      SLOT(8, 0, zeKernelGetIndirectAccess),
      SLOT(9, 0, zeKernelGetSourceAttributes),
      SLOT(10, 0, zeKernelGetProperties),
      SLOT(11, 0, zeKernelGetName))

TABLE(KernelExp,
      SLOT(0, 1, zeKernelSetGlobalOffsetExp),
      SLOT(1, 2, zeKernelSchedulingHintExp))

TABLE(Sampler,
      SLOT(0, 0, zeSamplerCreate),
      SLOT(1, 0, zeSamplerDestroy))

TABLE(PhysicalMem,
      SLOT(0, 0, zePhysicalMemCreate),
      SLOT(1, 0, zePhysicalMemDestroy))

TABLE(VirtualMem,
      SLOT(0, 0, zeVirtualMemReserve),
      SLOT(1, 0, zeVirtualMemFree),
      SLOT(2, 0, zeVirtualMemQueryPageSize),
      SLOT(3, 0, zeVirtualMemMap),
      SLOT(4, 0, zeVirtualMemUnmap),
      SLOT(5, 0, zeVirtualMemSetAccessAttribute),
      SLOT(6, 0, zeVirtualMemGetAccessAttribute))

TABLE(FabricVertexExp,
      SLOT(0, 4, zeFabricVertexGetExp),
      SLOT(1, 4, zeFabricVertexGetSubVerticesExp),
      SLOT(2, 4, zeFabricVertexGetPropertiesExp),
      SLOT(3, 4, zeFabricVertexGetDeviceExp))

TABLE(FabricEdgeExp,
      SLOT(0, 4, zeFabricEdgeGetExp),
      SLOT(1, 4, zeFabricEdgeGetVerticesExp),
      SLOT(2, 4, zeFabricEdgeGetPropertiesExp))

EMPTY_TABLE(zesGetDriver)
EMPTY_TABLE(zesGetDevice)
EMPTY_TABLE(zesGetScheduler)
EMPTY_TABLE(zesGetPerformanceFactor)
EMPTY_TABLE(zesGetPower)
EMPTY_TABLE(zesGetFrequency)
EMPTY_TABLE(zesGetEngine)
EMPTY_TABLE(zesGetStandby)
EMPTY_TABLE(zesGetFirmware)
EMPTY_TABLE(zesGetMemory)
EMPTY_TABLE(zesGetFabricPort)
EMPTY_TABLE(zesGetTemperature)
EMPTY_TABLE(zesGetPsu)
EMPTY_TABLE(zesGetFan)
EMPTY_TABLE(zesGetLed)
EMPTY_TABLE(zesGetRas)
EMPTY_TABLE(zesGetDiagnostics)
EMPTY_TABLE(zetGetDevice)
EMPTY_TABLE(zetGetContext)
EMPTY_TABLE(zetGetCommandList)
EMPTY_TABLE(zetGetModule)
EMPTY_TABLE(zetGetKernel)
EMPTY_TABLE(zetGetMetricGroup)
EMPTY_TABLE(zetGetMetricGroupExp)
EMPTY_TABLE(zetGetMetric)
EMPTY_TABLE(zetGetMetricStreamer)
EMPTY_TABLE(zetGetMetricQueryPool)
EMPTY_TABLE(zetGetMetricQuery)
EMPTY_TABLE(zetGetTracerExp)
EMPTY_TABLE(zetGetDebug)
/* clang-format on */
