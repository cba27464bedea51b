// SPDX-License-Identifier: MIT
/* Allocations: their kinds, their addresses, and frees with work outstanding. */
#include "fixture.h"
#include "readable.h"

#define HOST_DESC(...) DESC(host_mem_alloc, HOST_MEM_ALLOC, __VA_ARGS__)
#define DEVICE_DESC(...) DESC(device_mem_alloc, DEVICE_MEM_ALLOC, __VA_ARGS__)
#define FREE_DESC(policy)                      \
	DESC(memory_free_ext, MEMORY_FREE_EXT, \
	     .freePolicy = ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_##policy##_FREE)

/* It has pages of its own, which a free would close. */
#define LARGE 100000

static char *allocate(struct rig *rig, ze_memory_type_t type, size_t size, size_t align)
{
	void *memory;

	if (type == ZE_MEMORY_TYPE_HOST)
		CHECK(zeMemAllocHost(rig->context, HOST_DESC(), size, align, &memory));
	else if (type == ZE_MEMORY_TYPE_DEVICE)
		CHECK(zeMemAllocDevice(rig->context, DEVICE_DESC(), size, align, rig->device,
				       &memory));
	else
		CHECK(zeMemAllocShared(rig->context, DEVICE_DESC(), HOST_DESC(), size, align,
				       rig->device, &memory));
	return memory;
}

static ze_memory_allocation_properties_t
properties_of(ze_context_handle_t context, const void *address, ze_device_handle_t *device)
{
	ze_memory_allocation_properties_t properties = {
		.stype = ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES
	};

	CHECK(zeMemGetAllocProperties(context, address, &properties, device));
	return properties;
}

TEST_F(ze, any_address_inside_finds_its_allocation)
{
	ze_context_handle_t context = self->rig.context;
	uint64_t last_id = 0;

	for (int type = ZE_MEMORY_TYPE_HOST; type <= ZE_MEMORY_TYPE_SHARED; type++) {
		char *memory = allocate(&self->rig, type, 100, 0);
		ze_device_handle_t device;
		void *start;
		size_t size;

		EXPECT_EQ(type, properties_of(context, memory + 99, &device).type);
		EXPECT_EQ(type == ZE_MEMORY_TYPE_HOST ? NULL : self->rig.device, device);
		EXPECT_GT(properties_of(context, memory, NULL).id, last_id);
		last_id = properties_of(context, memory, NULL).id;
		CHECK(zeMemGetAddressRange(context, memory + 99, &start, &size));
		EXPECT_EQ(memory, start);
		EXPECT_EQ(100, size);
		EXPECT_EQ(ZE_MEMORY_TYPE_UNKNOWN, properties_of(context, memory + 100, NULL).type);
		EXPECT_EQ(ZE_MEMORY_TYPE_UNKNOWN, properties_of(context, memory - 1, NULL).type);
		CHECK(zeContextMakeMemoryResident(context, self->rig.device, memory, 100));
		CHECK(zeContextEvictMemory(context, self->rig.device, memory, 100));
		CHECK(zeMemFree(context, memory));
		EXPECT_EQ(ZE_MEMORY_TYPE_UNKNOWN, properties_of(context, memory, NULL).type);
	}
	EXPECT_STREQ("", rig_log());
}

TEST_F(ze, every_alignment_is_kept_at_every_size)
{
	static const size_t sizes[] = { 1, 129, 4097, 40000, 3000001 };

	for (size_t align = 1; align <= 8 << 20; align *= 2) {
		for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
			char *first = allocate(&self->rig, ZE_MEMORY_TYPE_SHARED, sizes[i], align);
			char *second = allocate(&self->rig, ZE_MEMORY_TYPE_DEVICE, sizes[i], align);

			EXPECT_EQ(0, ((uintptr_t)first | (uintptr_t)second) % align);
			EXPECT_TRUE(is_readable(first + sizes[i] - 1));
			EXPECT_TRUE(is_readable(second + sizes[i] - 1));
			CHECK(zeMemFree(self->rig.context, first));
			CHECK(zeMemFree(self->rig.context, second));
		}
	}
}

TEST_F(ze, bad_requests_are_refused)
{
	ze_context_handle_t context = self->rig.context;
	ze_device_handle_t device = self->rig.device;
	char *memory = rig_memory(&self->rig, 8);
	void *result;

	EXPECT_REFUSED(UNSUPPORTED_SIZE, "the size is 0",
		       zeMemAllocHost(context, HOST_DESC(), 0, 0, &result));
	EXPECT_REFUSED(UNSUPPORTED_SIZE, "must be from 1 to",
		       zeMemAllocHost(context, HOST_DESC(), SIZE_MAX, 0, &result));
	EXPECT_REFUSED(UNSUPPORTED_ALIGNMENT, "24",
		       zeMemAllocHost(context, HOST_DESC(), 8, 24, &result));
	EXPECT_REFUSED(INVALID_ENUMERATION, "0x100",
		       zeMemAllocHost(context, HOST_DESC(.flags = 256), 8, 0, &result));
	EXPECT_REFUSED(INVALID_ENUMERATION, "of device memory",
		       zeMemAllocDevice(context, DEVICE_DESC(.flags = 8), 8, 0, device, &result));
	EXPECT_REFUSED(INVALID_NULL_POINTER, "of host memory",
		       zeMemAllocShared(context, DEVICE_DESC(), NULL, 8, 0, NULL, &result));
	EXPECT_REFUSED(INVALID_ARGUMENT, "is inside an allocation", zeMemFree(context, memory + 1));
	EXPECT_REFUSED(INVALID_ARGUMENT, "in no allocation",
		       zeMemGetAddressRange(context, &result, &result, NULL));
}

TEST_F(ze, the_limit_can_be_relaxed)
{
	ze_device_properties_t device = { .stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES };
	ze_host_mem_alloc_desc_t *desc = HOST_DESC();
	ze_context_handle_t context = self->rig.context;
	void *memory;

	CHECK(zeDeviceGetProperties(self->rig.device, &device));
	EXPECT_REFUSED(UNSUPPORTED_SIZE, "must be from 1 to",
		       zeMemAllocHost(context, desc, device.maxMemAllocSize + 1, 0, &memory));
	desc->pNext = DESC(relaxed_allocation_limits_exp, RELAXED_ALLOCATION_LIMITS_EXP,
			   .flags = ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE);
	CHECK(zeMemAllocHost(context, desc, device.maxMemAllocSize + 1, 0, &memory));
	CHECK(zeMemFree(context, memory));
}

TEST_F(ze, a_context_has_only_its_own_memory_and_takes_it_along)
{
	struct rig other;
	char *memory;

	rig_open(&other);
	memory = allocate(&other, ZE_MEMORY_TYPE_DEVICE, LARGE, 0);
	EXPECT_EQ(ZE_MEMORY_TYPE_UNKNOWN, properties_of(self->rig.context, memory, NULL).type);
	EXPECT_REFUSED(INVALID_ARGUMENT, "no allocation of the context",
		       zeMemFree(self->rig.context, memory));
	rig_close(&other);
	EXPECT_FALSE(is_readable(memory));
}

TEST_F(ze, freed_memory_lasts_for_the_work_that_reaches_it)
{
	struct rig *rig = &self->rig;
	ze_kernel_handle_t kernel = rig_kernel(rig, "base", "follow");
	ze_command_list_handle_t list = rig_immediate(rig, 0);
	int **link = (int **)allocate(rig, ZE_MEMORY_TYPE_DEVICE, LARGE, 0);
	int *target = (int *)allocate(rig, ZE_MEMORY_TYPE_DEVICE, LARGE, 0);
	int *out = rig_memory(rig, sizeof(*out));
	ze_event_handle_t gate = rig_event(rig);

	*link = target;
	*target = 42;
	SET_ARG(kernel, 0, link);
	SET_ARG(kernel, 1, out);
	CHECK(zeKernelSetIndirectAccess(kernel, ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE));
	CHECK(zeCommandListAppendLaunchKernel(list, kernel, GROUPS(1, 1, 1), NULL, 1, &gate));
	CHECK(zeMemFree(rig->context, link));
	CHECK(zeMemFreeExt(rig->context, FREE_DESC(DEFER), target));
	EXPECT_EQ(ZE_MEMORY_TYPE_UNKNOWN, properties_of(rig->context, target, NULL).type);
	ASSERT_TRUE(is_readable(link) && is_readable(target));
	CHECK(zeEventHostSignal(gate));
	CHECK(zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_EQ(42, *out);
	EXPECT_FALSE(is_readable(link) || is_readable(target));
}

TEST_F(ze, a_blocking_free_waits_for_its_users)
{
	struct rig *rig = &self->rig;
	ze_kernel_handle_t endless = rig_kernel(rig, "base", "endless");
	ze_command_list_handle_t list = rig_immediate(rig, 0);
	char *memory = allocate(rig, ZE_MEMORY_TYPE_DEVICE, LARGE, 0);
	ze_event_handle_t filled = rig_event(rig);

	CHECK(zeKernelSetTimeoutHALTER(endless, 50000000));
	CHECK(zeCommandListAppendLaunchKernel(list, endless, GROUPS(1, 1, 1), NULL, 0, NULL));
	CHECK(zeCommandListAppendMemoryFill(list, memory, "", 1, LARGE, filled, 0, NULL));
	CHECK(zeMemFreeExt(rig->context, FREE_DESC(BLOCKING), memory));
	EXPECT_NE(ZE_RESULT_NOT_READY, zeEventQueryStatus(filled));
	EXPECT_FALSE(is_readable(memory));
	/* The free has not used up the list's one error. */
	EXPECT_EQ(ZE_RESULT_ERROR_DEVICE_LOST, zeCommandListHostSynchronize(list, FOREVER));
}

TEST_F(ze, a_blocking_free_of_unused_memory_waits_for_nothing)
{
	struct rig *rig = &self->rig;
	ze_command_list_handle_t list = rig_immediate(rig, 0);
	char *memory = allocate(rig, ZE_MEMORY_TYPE_DEVICE, LARGE, 0);
	ze_event_handle_t gate = rig_event(rig);

	CHECK(zeCommandListAppendWaitOnEvents(list, 1, &gate));
	CHECK(zeMemFreeExt(rig->context, FREE_DESC(BLOCKING), memory));
	EXPECT_FALSE(is_readable(memory));
	CHECK(zeEventHostSignal(gate));
	CHECK(zeCommandListHostSynchronize(list, FOREVER));
}

TEST_HARNESS_MAIN
