// SPDX-License-Identifier: MIT
/* Level Zero on a GPU, or on the stand-in of selftests/gpu/. */
#define BEFORE_OPEN setenv("HALTER_GRACE", "20ms", 1)
#include "fixture.h"

#include <limits.h>

#include "gpu/act.h"

#define GROUP 64
#define FULL 20000

static ze_kernel_handle_t actor(struct rig *rig, enum act what, void *out)
{
	static uint8_t bytes[1 << 16];
	ze_module_desc_t *desc =
		DESC(module, MODULE, .format = ZE_MODULE_FORMAT_NATIVE, .pInputModule = bytes);
	char path[PATH_MAX];
	ze_kernel_handle_t kernel;
	FILE *file;

	snprintf(path, sizeof(path), "%s/selftests/gpu/act.bin", getenv("BUILD_DIR"));
	file = fopen(path, "rb");
	if (!file)
		abort();
	desc->inputSize = fread(bytes, 1, sizeof(bytes), file);
	fclose(file);
	kernel = rig_kernel_of(rig, rig_module_with(rig, desc), "act");
	SET_ARG(kernel, 0, out);
	SET_ARG(kernel, 1, (uint32_t)what);
	SET_ARG(kernel, 2, 1);
	CHECK(zeKernelSetGroupSize(kernel, GROUP, 1, 1));
	return kernel;
}

static uint32_t mark_of(uint32_t id, uint32_t groups)
{
	return 1 + ACT_MARK_OF(0, id / GROUP, groups, id, groups * GROUP) +
	       ACT_MARK_OF(1, 0, 1, 0, 1) + ACT_MARK_OF(2, 0, 1, 0, 1);
}

/* The context frees it. */
static void *remote_memory(struct rig *rig, size_t size, size_t align)
{
	void *address;

	CHECK(zeMemAllocDevice(rig->context, DESC(device_mem_alloc, DEVICE_MEM_ALLOC), size, align,
			       rig->device, &address));
	return address;
}

TEST_F(ze, each_kind_of_memory)
{
	struct rig *rig = &self->rig;
	uint32_t copy[3 * GROUP], *shared = rig_memory(rig, sizeof(copy));
	uint32_t *remote = remote_memory(rig, sizeof(copy), 1 << 16);
	ze_command_list_handle_t list = rig_immediate(rig, ZE_COMMAND_QUEUE_FLAG_IN_ORDER);
	const uint32_t seven = 7;
	uint16_t plain[100];

	EXPECT_EQ(0, (uintptr_t)remote % (1 << 16));
	CHECK(zeCommandListAppendMemoryFill(list, remote, &seven, sizeof(seven), sizeof(copy), NULL,
					    0, NULL));
	CHECK(zeCommandListAppendMemoryFill(list, plain, &seven, sizeof(*plain), sizeof(plain),
					    NULL, 0, NULL));
	CHECK(zeCommandListAppendLaunchKernel(list, actor(rig, ACT_MARK, remote), GROUPS(3, 1, 1),
					      NULL, 0, NULL));
	CHECK(zeCommandListAppendLaunchKernel(list, actor(rig, ACT_MARK, shared), GROUPS(3, 1, 1),
					      NULL, 0, NULL));
	CHECK(zeCommandListAppendMemoryCopy(list, copy, remote, sizeof(copy), NULL, 0, NULL));
	CHECK(zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_EQ(seven, plain[99]);
	for (uint32_t i = 0; i < 3 * GROUP; i++) {
		ASSERT_EQ(mark_of(i, 3), shared[i]);
		ASSERT_EQ(mark_of(i, 3) + seven, copy[i]);
	}
}

TEST_F(ze, group_counts_and_timestamps_in_its_memory)
{
	struct rig *rig = &self->rig;
	ze_group_count_t *counts = remote_memory(rig, sizeof(*counts), 0);
	uint64_t *time = remote_memory(rig, sizeof(*time), 0), before, after, seen;
	uint32_t *out = rig_memory(rig, 3 * GROUP * sizeof(*out));
	ze_command_list_handle_t list = rig_immediate(rig, ZE_COMMAND_QUEUE_FLAG_IN_ORDER);

	CHECK(zeDeviceGetGlobalTimestamps(rig->device, &seen, &before));
	CHECK(zeCommandListAppendMemoryCopy(list, counts, GROUPS(2, 1, 1), sizeof(*counts), NULL, 0,
					    NULL));
	CHECK(zeCommandListAppendLaunchKernelIndirect(list, actor(rig, ACT_MARK, out), counts, NULL,
						      0, NULL));
	CHECK(zeCommandListAppendWriteGlobalTimestamp(list, time, NULL, 0, NULL));
	CHECK(zeCommandListAppendMemoryCopy(list, &seen, time, sizeof(seen), NULL, 0, NULL));
	CHECK(zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_EQ(mark_of(2 * GROUP - 1, 2), out[2 * GROUP - 1]);
	EXPECT_EQ(0, out[2 * GROUP]);
	EXPECT_LT(before, seen);
	CHECK(zeDeviceGetGlobalTimestamps(rig->device, &before, &after));
	EXPECT_LT(seen, after);
}

TEST_F(ze, t8_a_stopped_kernel_fails_its_submission_and_no_more)
{
	struct rig *rig = &self->rig;
	uint32_t *out = rig_memory(rig, GROUP * sizeof(*out));
	ze_kernel_handle_t endless = actor(rig, ACT_ENDLESS, NULL),
			   mark = actor(rig, ACT_MARK, out);
	ze_command_list_handle_t list = rig_list(rig, ZE_COMMAND_LIST_FLAG_IN_ORDER);
	ze_command_queue_handle_t queue = rig_queue(rig);

	CHECK(zeKernelSetTimeoutHALTER(endless, 10000000));
	CHECK(zeCommandListAppendLaunchKernel(list, endless, GROUPS(FULL, 1, 1), NULL, 0, NULL));
	CHECK(zeCommandListAppendLaunchKernel(list, mark, GROUPS(1, 1, 1), NULL, 0, NULL));
	rig_submit(queue, list);
	EXPECT_EQ(ZE_RESULT_ERROR_DEVICE_LOST, zeCommandQueueSynchronize(queue, FOREVER));
	EXPECT_TRUE(rig_heard("kernel 'act' was stopped at its limit of 10 ms"));
	EXPECT_EQ(0, out[0]);
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeContextGetStatus(rig->context));
	rig_run(rig, mark, 1);
	EXPECT_EQ(mark_of(0, 1), out[0]);
}

TEST_F(ze, d4_a_ring_of_two_queues_is_broken)
{
	struct rig *rig = &self->rig;
	ze_event_handle_t events[] = { rig_event(rig), rig_event(rig) };

	for (int i = 0; i < 2; i++)
		CHECK(zeCommandListAppendLaunchKernel(rig_immediate(rig, 0),
						      actor(rig, ACT_BUSY, NULL), GROUPS(1, 1, 1),
						      events[i], 1, &events[!i]));
	EXPECT_EQ(ZE_RESULT_ERROR_DEVICE_LOST, zeEventHostSynchronize(events[0], FOREVER));
	EXPECT_TRUE(rig_heard("2 commands wait for each other in a ring"));
}

TEST_F(ze, a_fault_loses_the_device)
{
	struct rig *rig = &self->rig;
	ze_command_list_handle_t list = rig_immediate(rig, 0);
	uint64_t time;

	CHECK(zeCommandListAppendLaunchKernel(list, actor(rig, ACT_FAULT, remote_memory(rig, 4, 0)),
					      GROUPS(2, 1, 1), NULL, 0, NULL));
	EXPECT_EQ(ZE_RESULT_ERROR_DEVICE_LOST, zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_TRUE(rig_heard("faulted on the GPU"));
	EXPECT_EQ(ZE_RESULT_ERROR_DEVICE_LOST, zeDeviceGetStatus(rig->device));
	CHECK(zeCommandListAppendWriteGlobalTimestamp(list, &time, NULL, 0, NULL));
	EXPECT_EQ(ZE_RESULT_ERROR_DEVICE_LOST, zeCommandListHostSynchronize(list, FOREVER));
}

TEST_F(ze, what_it_lacks_is_refused)
{
	struct rig *rig = &self->rig;
	ze_sampler_handle_t sampler;
	ze_ipc_mem_handle_t handle;
	ze_image_handle_t image;

	EXPECT_REFUSED(
		UNSUPPORTED_FEATURE, "no samplers on a GPU",
		zeSamplerCreate(rig->context, rig->device, DESC(sampler, SAMPLER), &sampler));
	EXPECT_REFUSED(
		UNSUPPORTED_FEATURE, "no images on a GPU",
		zeImageCreate(rig->context, rig->device, DESC(image, IMAGE, .width = 4), &image));
	EXPECT_REFUSED(UNSUPPORTED_FEATURE, "no IPC memory on a GPU",
		       zeMemGetIpcHandle(rig->context, remote_memory(rig, 64, 0), &handle));
	EXPECT_REFUSED(UNSUPPORTED_FEATURE, "no cooperative launches on a GPU",
		       zeCommandListAppendLaunchCooperativeKernel(rig_list(rig, 0),
								  actor(rig, ACT_BUSY, NULL),
								  GROUPS(1, 1, 1), NULL, 0, NULL));
}

TEST(the_cpu_has_a_driver_of_its_own_and_cannot_reach_the_gpu)
{
	ze_device_properties_t properties = { .stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES };
	ze_driver_handle_t drivers[17];
	ze_command_list_handle_t list;
	uint32_t count = 17, one = 1;
	struct rig gpu, cpu = {};

	setenv("HALTER_ENGINE", "all", 1);
	rig_open(&gpu);
	CHECK(zeDriverGet(&count, drivers));
	cpu.driver = drivers[count - 1];
	CHECK(zeDeviceGet(cpu.driver, &one, &cpu.device));
	CHECK(zeDeviceGetProperties(cpu.device, &properties));
	EXPECT_EQ(ZE_DEVICE_TYPE_CPU, properties.type);
	CHECK(zeContextCreate(cpu.driver, DESC(context, CONTEXT), &cpu.context));

	EXPECT_EQ(ZE_RESULT_ERROR_INVALID_ARGUMENT,
		  zeCommandListCreate(gpu.context, cpu.device, DESC(command_list, COMMAND_LIST),
				      &list));
	EXPECT_EQ(ZE_RESULT_ERROR_INVALID_ARGUMENT,
		  zeCommandListAppendMemoryCopy(rig_list(&cpu, 0), &one, remote_memory(&gpu, 4, 0),
						4, NULL, 0, NULL));
	EXPECT_TRUE(rig_heard("the source lies in another device"));
	rig_close(&cpu);
	rig_close(&gpu);
}

TEST_HARNESS_MAIN
