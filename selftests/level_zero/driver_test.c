// SPDX-License-Identifier: MIT
/* The driver, the device and contexts. */
#include <dlfcn.h>
#include <pthread.h>

#include "fixture.h"

#define PROPERTIES(type, TYPE) \
	(&(ze_##type##_properties_t){ .stype = ZE_STRUCTURE_TYPE_##TYPE##_PROPERTIES })

static ze_device_type_t type_with(const char *setting)
{
	ze_device_properties_t *properties = PROPERTIES(device, DEVICE);
	struct rig rig;

	setenv("HALTER_DEVICE_TYPE", setting, 1);
	rig_open(&rig);
	CHECK(zeDeviceGetProperties(rig.device, properties));
	rig_close(&rig);
	return properties->type;
}

TEST(the_device_is_a_gpu_by_default)
{
	EXPECT_EQ(ZE_DEVICE_TYPE_GPU, type_with(""));
}

TEST(the_device_can_be_a_cpu)
{
	EXPECT_EQ(ZE_DEVICE_TYPE_CPU, type_with("cpu"));
}

TEST(the_device_can_be_an_accelerator)
{
	EXPECT_EQ(ZE_DEVICE_TYPE_VPU, type_with("accelerator"));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeInit(ZE_INIT_FLAG_VPU_ONLY));
}

TEST(a_program_that_wants_only_accelerators_finds_no_driver)
{
	EXPECT_EQ(ZE_RESULT_ERROR_UNINITIALIZED, zeInit(ZE_INIT_FLAG_VPU_ONLY));
}

TEST(a_bad_setting_leaves_no_driver)
{
	setenv("HALTER_LOG", "off", 1);
	setenv("HALTER_TIMEOUT", "soon", 1);
	EXPECT_EQ(ZE_RESULT_ERROR_UNINITIALIZED, zeInit(0));
}

TEST(init_drivers_needs_no_other_call)
{
	ze_init_driver_type_desc_t *desc = DESC(init_driver_type, INIT_DRIVER_TYPE, .flags = ~0u);
	ze_driver_handle_t drivers[2] = {};
	ze_api_version_t version;
	uint32_t count = 0;

	CHECK(zeInitDrivers(&count, NULL, desc));
	EXPECT_EQ(1, count);
	count = 2;
	CHECK(zeInitDrivers(&count, drivers, desc));
	EXPECT_EQ(1, count);
	EXPECT_EQ(NULL, drivers[1]);
	/* A loader that lacks the call is not started by it. */
	CHECK(zeInit(0));
	CHECK(zeDriverGetApiVersion(drivers[0], &version));
	EXPECT_EQ(ZE_MAKE_VERSION(1, 10), version);
}

TEST(a_table_gets_only_the_slots_of_its_version)
{
	void *library = dlopen(getenv("ZE_ENABLE_ALT_DRIVERS"), RTLD_NOW);
	ze_result_t (*get)(uint32_t version, void **table);
	void *table[8] = {};

	ASSERT_NE(NULL, library);
	get = dlsym(library, "zeGetDriverProcAddrTable");
	EXPECT_EQ(ZE_RESULT_ERROR_UNSUPPORTED_VERSION, get(ZE_MAKE_VERSION(2, 0), table));
	EXPECT_EQ(ZE_RESULT_ERROR_INVALID_NULL_POINTER, get(ZE_MAKE_VERSION(1, 0), NULL));
	CHECK(get(ZE_MAKE_VERSION(1, 5), table));
	EXPECT_EQ(dlsym(library, "zeDriverGet"), table[0]);
	EXPECT_EQ(NULL, table[6]);
	CHECK(get(ZE_MAKE_VERSION(1, 99), table));
	EXPECT_EQ(dlsym(library, "zeDriverGetLastErrorDescription"), table[6]);
	EXPECT_EQ(NULL, table[7]);
}

TEST_F(ze, extensions_are_listed_as_far_as_there_is_room)
{
	ze_driver_extension_properties_t list[64] = {};
	uint32_t all = 0, count = 1, found = 0;

	CHECK(zeDriverGetExtensionProperties(self->rig.driver, &all, NULL));
	CHECK(zeDriverGetExtensionProperties(self->rig.driver, &count, list));
	EXPECT_EQ(1, count);
	EXPECT_STREQ("", list[1].name);
	count = 64;
	CHECK(zeDriverGetExtensionProperties(self->rig.driver, &count, list));
	EXPECT_EQ(all, count);
	while (count--)
		found += !strcmp(list[count].name, ZE_GLOBAL_OFFSET_EXP_NAME) ||
			 !strcmp(list[count].name, ZE_MODULE_PROGRAM_EXP_NAME) ||
			 !strcmp(list[count].name, ZE_HALTER_KERNEL_TIMEOUT_NAME);
	EXPECT_EQ(3, found);
}

TEST_F(ze, asking_for_what_is_absent_is_explained_and_not_logged)
{
	void *address = self;

	EXPECT_REFUSED(INVALID_ARGUMENT, "no extension has zexOther",
		       zeDriverGetExtensionFunctionAddress(self->rig.driver, "zexOther", &address));
	EXPECT_EQ(NULL, address);
	EXPECT_REFUSED(UNSUPPORTED_FEATURE, "zeVirtualMemReserve: Halter does not have",
		       zeVirtualMemReserve(self->rig.context, NULL, 65536, &address));
	EXPECT_STREQ("", rig_log());
}

static void *has_no_error(void *driver)
{
	const char *text;

	CHECK(zeDriverGetLastErrorDescription(driver, &text));
	return *text ? NULL : driver;
}

TEST_F(ze, a_refusal_is_logged_and_is_its_own_threads)
{
	pthread_t thread;
	void *result;

	EXPECT_EQ(ZE_RESULT_ERROR_INVALID_ARGUMENT, zeMemFree(self->rig.context, self));
	EXPECT_TRUE(rig_heard("halter: error: zeMemFree: "));
	ASSERT_EQ(0, pthread_create(&thread, NULL, has_no_error, self->rig.driver));
	pthread_join(thread, &result);
	EXPECT_NE(NULL, result);
	EXPECT_TRUE(rig_explained(&self->rig, "(ZE_RESULT_ERROR_INVALID_ARGUMENT)"));
}

TEST_F(ze, bad_handles_and_pointers_are_refused)
{
	ze_driver_handle_t driver = self->rig.driver;
	ze_context_handle_t context;

	EXPECT_REFUSED(INVALID_NULL_HANDLE, "the device is NULL", zeDeviceGetStatus(NULL));
	EXPECT_REFUSED(INVALID_ARGUMENT, "of another kind", zeDeviceGetStatus((void *)driver));
	EXPECT_REFUSED(INVALID_NULL_POINTER, "the place for the result",
		       zeDeviceGetProperties(self->rig.device, NULL));
	EXPECT_REFUSED(INVALID_NULL_POINTER, "the descriptor",
		       zeContextCreate(driver, NULL, &context));
	EXPECT_REFUSED(INVALID_ENUMERATION, "unknown flags 0x8",
		       zeContextCreate(driver, DESC(context, CONTEXT, .flags = 8), &context));
	EXPECT_REFUSED(INVALID_SIZE, "no array",
		       zeContextCreateEx(driver, DESC(context, CONTEXT), 1, NULL, &context));
}

TEST_F(ze, a_context_can_name_its_device)
{
	ze_context_handle_t context;

	CHECK(zeContextCreateEx(self->rig.driver, DESC(context, CONTEXT), 1, &self->rig.device,
				&context));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeContextGetStatus(context));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeContextSystemBarrier(context, self->rig.device));
	CHECK(zeContextDestroy(context));
}

TEST_F(ze, properties_fill_the_chain_and_keep_it)
{
	ze_mutable_command_list_exp_properties_t *mutable =
		PROPERTIES(mutable_command_list_exp, MUTABLE_COMMAND_LIST_EXP);
	ze_base_properties_t unknown = { .stype = 0x7000, .pNext = mutable };
	ze_eu_count_ext_t eus = { .stype = ZE_STRUCTURE_TYPE_EU_COUNT_EXT, .pNext = &unknown };
	ze_device_properties_t *properties = PROPERTIES(device, DEVICE);

	properties->pNext = &eus;
	CHECK(zeDeviceGetProperties(self->rig.device, properties));
	EXPECT_EQ(&eus, properties->pNext);
	EXPECT_EQ(&unknown, eus.pNext);
	EXPECT_EQ(0, strncmp(properties->name, "Halter", 6));
	EXPECT_GE(eus.numTotalEUs, 1);
	EXPECT_EQ(eus.numTotalEUs, properties->numSlices * properties->numSubslicesPerSlice *
					   properties->numEUsPerSubslice);
	EXPECT_NE(0, mutable->mutableCommandFlags & ZE_MUTABLE_COMMAND_EXP_FLAG_WAIT_EVENTS);
}

TEST_F(ze, the_timer_counts_nanoseconds_in_either_form)
{
	ze_device_properties_t *properties = PROPERTIES(device, DEVICE);
	struct timespec before, after;
	uint64_t host, device;

	CHECK(zeDeviceGetProperties(self->rig.device, properties));
	EXPECT_EQ(1, properties->timerResolution);
	properties->stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
	CHECK(zeDeviceGetProperties(self->rig.device, properties));
	EXPECT_EQ(1000000000, properties->timerResolution);

	clock_gettime(CLOCK_MONOTONIC, &before);
	CHECK(zeDeviceGetGlobalTimestamps(self->rig.device, &host, &device));
	clock_gettime(CLOCK_MONOTONIC, &after);
	EXPECT_EQ(host, device);
	EXPECT_LE(before.tv_sec * 1000000000ull + before.tv_nsec, host);
	EXPECT_GE(after.tv_sec * 1000000000ull + after.tv_nsec, host);
}

TEST_F(ze, the_device_is_whole_with_two_groups_one_memory_and_one_cache)
{
	ze_command_queue_group_properties_t *group =
		PROPERTIES(command_queue_group, COMMAND_QUEUE_GROUP);
	ze_device_memory_properties_t *memory = PROPERTIES(device_memory, DEVICE_MEMORY);
	ze_device_cache_properties_t *cache = PROPERTIES(device_cache, DEVICE_CACHE);
	ze_device_handle_t device = self->rig.device, root = device;
	uint32_t count = 9;

	CHECK(zeDeviceGetCommandQueueGroupProperties(device, &count, NULL));
	EXPECT_EQ(2, count);
	count = 1;
	CHECK(zeDeviceGetCommandQueueGroupProperties(device, &count, group));
	EXPECT_EQ(7, group->flags);
	CHECK(zeDeviceGetMemoryProperties(device, &count, memory));
	CHECK(zeDeviceGetCacheProperties(device, &count, cache));
	EXPECT_GT(memory->totalSize, cache->cacheSize);
	EXPECT_GT(cache->cacheSize, 0);
	CHECK(zeDeviceGetSubDevices(device, &count, NULL));
	EXPECT_EQ(0, count);
	CHECK(zeDeviceGetRootDevice(device, &root));
	EXPECT_EQ(NULL, root);
}

TEST_F(ze, the_device_says_what_kernels_can_do)
{
	ze_device_compute_properties_t *compute = PROPERTIES(device_compute, DEVICE_COMPUTE);
	ze_device_module_properties_t *module = PROPERTIES(device_module, DEVICE_MODULE);
	ze_device_memory_access_properties_t *access =
		PROPERTIES(device_memory_access, DEVICE_MEMORY_ACCESS);
	ze_float_atomic_ext_properties_t atomics = {
		.stype = ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES
	};
	ze_bool_t is_own_peer = false;

	module->pNext = &atomics;
	CHECK(zeDeviceGetComputeProperties(self->rig.device, compute));
	EXPECT_EQ(4096, compute->maxTotalGroupSize);
	CHECK(zeDeviceGetModuleProperties(self->rig.device, module));
	EXPECT_GE(module->spirvVersionSupported, ZE_MAKE_VERSION(1, 2));
	EXPECT_EQ(ZE_DEVICE_MODULE_FLAG_FP16 | ZE_DEVICE_MODULE_FLAG_FP64 |
			  ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS,
		  module->flags);
	EXPECT_NE(0, module->fp16flags & ZE_DEVICE_FP_FLAG_INF_NAN);
	EXPECT_NE(0, atomics.fp64Flags & ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_MIN_MAX);
	CHECK(zeDeviceGetMemoryAccessProperties(self->rig.device, access));
	EXPECT_NE(0, access->sharedSystemAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW);
	CHECK(zeDeviceCanAccessPeer(self->rig.device, self->rig.device, &is_own_peer));
	EXPECT_TRUE(is_own_peer);
}

TEST_F(ze, only_the_module_shares_events_and_dma_bufs)
{
	ze_device_external_memory_properties_t *external =
		PROPERTIES(device_external_memory, DEVICE_EXTERNAL_MEMORY);
	ze_driver_ipc_properties_t *ipc = PROPERTIES(driver_ipc, DRIVER_IPC);

	CHECK(zeDriverGetIpcProperties(self->rig.driver, ipc));
	CHECK(zeDeviceGetExternalMemoryProperties(self->rig.device, external));
	EXPECT_NE(0, ipc->flags & ZE_IPC_PROPERTY_FLAG_MEMORY);
	EXPECT_EQ(rig_has_module(), !!(ipc->flags & ZE_IPC_PROPERTY_FLAG_EVENT_POOL));
	EXPECT_EQ(rig_has_module(),
		  !!(external->memoryAllocationExportTypes & ZE_EXTERNAL_MEMORY_TYPE_FLAG_DMA_BUF));
}

TEST_HARNESS_MAIN
