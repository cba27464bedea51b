// SPDX-License-Identifier: MIT
/* Kernels: their arguments, sizes, properties and limits. */
#include "fixture.h"

static ze_result_t append(ze_command_list_handle_t list, ze_kernel_handle_t kernel)
{
	return zeCommandListAppendLaunchKernel(list, kernel, GROUPS(1, 1, 1), NULL, 0, NULL);
}

TEST_F(ze, field_case_1_an_untaken_return_before_a_barrier)
{
	ze_kernel_handle_t kernel = rig_kernel(&self->rig, "base", "after_barrier");
	int *out = rig_memory(&self->rig, 8 * sizeof(*out));

	SET_ARG(kernel, 0, out);
	SET_ARG(kernel, 1, 8);
	CHECK(zeKernelSetGroupSize(kernel, 8, 1, 1));
	rig_run(&self->rig, kernel, 1);
	for (int i = 0; i < 8; i++)
		EXPECT_EQ(i + 1, out[i]);
}

TEST_F(ze, every_kind_of_argument_arrives)
{
	ze_kernel_handle_t kernel = rig_kernel(&self->rig, "base", "arguments");
	long *out = rig_memory(&self->rig, 4 * sizeof(*out));
	const struct {
		char small;
		long large;
	} mixed = { 10, 1L << 40 };
	const int vector[4] = { 1, 2, 300 };

	SET_ARG(kernel, 0, out);
	CHECK(zeKernelSetArgumentValue(kernel, 1, 4 * sizeof(long), NULL));
	CHECK(zeKernelSetArgumentValue(kernel, 2, sizeof(mixed), &mixed));
	CHECK(zeKernelSetArgumentValue(kernel, 3, sizeof(vector), vector));
	EXPECT_REFUSED(INVALID_ARGUMENT, "argument 4 of kernel 'arguments' is not set",
		       append(rig_list(&self->rig, 0), kernel));
	CHECK(zeKernelSetArgumentValue(kernel, 4, sizeof(void *), NULL));

	EXPECT_REFUSED(INVALID_KERNEL_ARGUMENT_INDEX, "argument 5",
		       zeKernelSetArgumentValue(kernel, 5, 4, vector));
	EXPECT_REFUSED(INVALID_KERNEL_ARGUMENT_SIZE, "has 8 bytes, and is given 4",
		       zeKernelSetArgumentValue(kernel, 0, 4, vector));
	EXPECT_REFUSED(INVALID_ARGUMENT, "is local memory",
		       zeKernelSetArgumentValue(kernel, 1, 4, vector));
	EXPECT_REFUSED(INVALID_NULL_POINTER, "no value",
		       zeKernelSetArgumentValue(kernel, 3, sizeof(vector), NULL));
	rig_run(&self->rig, kernel, 1);
	for (int i = 0; i < 4; i++)
		EXPECT_EQ((1L << 40) + 311 + 3 - i, out[i]);

	CHECK(zeKernelSetArgumentValue(kernel, 1, SIZE_MAX, NULL));
	EXPECT_REFUSED(OUT_OF_DEVICE_MEMORY, "bytes of local memory",
		       append(rig_list(&self->rig, 0), kernel));
}

TEST_F(ze, an_append_keeps_the_arguments_offset_and_code_that_it_had)
{
	struct rig *rig = &self->rig;
	ze_module_handle_t module = rig_module(rig, "base");
	ze_kernel_handle_t kernel = rig_kernel_of(rig, module, "add");
	ze_command_queue_handle_t queue = rig_queue(rig);
	ze_command_list_handle_t list = rig_list(rig, 0);
	int data[3] = {};

	SET_ARG(kernel, 0, &data[0]);
	SET_ARG(kernel, 1, 5);
	CHECK(append(list, kernel));
	SET_ARG(kernel, 1, 7);
	CHECK(zeKernelSetGlobalOffsetExp(kernel, 2, 0, 0));
	CHECK(append(list, kernel));
	rig_disown(rig, kernel);
	rig_disown(rig, module);
	CHECK(zeKernelDestroy(kernel));
	CHECK(zeModuleDestroy(module));
	rig_submit(queue, list);
	CHECK(zeCommandQueueSynchronize(queue, FOREVER));
	EXPECT_EQ(0, memcmp(data, (int[]){ 5, 0, 7 }, sizeof(data)));
}

TEST_F(ze, group_sizes_are_checked_and_suggested)
{
	ze_module_handle_t module = rig_module(&self->rig, "base");
	ze_kernel_handle_t fixed = rig_kernel_of(&self->rig, module, "arguments");
	ze_kernel_handle_t kernel = rig_kernel_of(&self->rig, module, "add");
	uint32_t x, y, z;

	CHECK(zeKernelSetGroupSize(kernel, 16, 16, 16));
	EXPECT_REFUSED(INVALID_GROUP_SIZE_DIMENSION, "from 1 to 4096",
		       zeKernelSetGroupSize(kernel, 1u << 31, 1u << 31, 4));
	EXPECT_REFUSED(INVALID_GROUP_SIZE_DIMENSION, "1 x 0 x 1",
		       zeKernelSetGroupSize(kernel, 1, 0, 1));
	EXPECT_REFUSED(INVALID_GROUP_SIZE_DIMENSION, "requires groups of 4 x 1 x 1",
		       zeKernelSetGroupSize(fixed, 8, 1, 1));

	CHECK(zeKernelSuggestGroupSize(kernel, 4800, 77, 5, &x, &y, &z));
	EXPECT_EQ(0, 4800 % x + 77 % y + 5 % z + x % 16);
	CHECK(zeKernelSetGroupSize(kernel, x, y, z));
	CHECK(zeKernelSuggestGroupSize(kernel, 1u << 31, 1u << 31, 1u << 31, &x, &y, &z));
	EXPECT_EQ(256, x * y * z);
	CHECK(zeKernelSuggestGroupSize(fixed, 4800, 77, 5, &x, &y, &z));
	EXPECT_EQ(4, x * y * z);
	EXPECT_REFUSED(INVALID_GLOBAL_WIDTH_DIMENSION, "are none",
		       zeKernelSuggestGroupSize(kernel, 0, 1, 1, &x, &y, &z));
}

TEST_F(ze, a_kernel_describes_itself)
{
	ze_module_handle_t module = rig_module(&self->rig, "base");
	ze_kernel_handle_t kernel = rig_kernel_of(&self->rig, module, "arguments");
	ze_kernel_max_group_size_properties_ext_t max = {
		.stype = ZE_STRUCTURE_TYPE_KERNEL_MAX_GROUP_SIZE_EXT_PROPERTIES
	};
	ze_kernel_properties_t own = { .stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES,
				       .pNext = &max };
	ze_kernel_properties_t other = { .stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES };
	char buffer[128], *text = buffer;
	uint32_t room = sizeof(buffer);
	size_t size = 0;

	CHECK(zeKernelSetArgumentValue(kernel, 1, 256, NULL));
	CHECK(zeKernelGetProperties(kernel, &own));
	EXPECT_EQ(5, own.numKernelArgs);
	EXPECT_EQ(4, own.requiredGroupSizeX);
	EXPECT_EQ(4, max.maxGroupSize);
	EXPECT_EQ(256, own.localMemSize);
	CHECK(zeKernelGetProperties(rig_kernel_of(&self->rig, module, "add"), &other));
	EXPECT_EQ(0, memcmp(own.uuid.mid, other.uuid.mid, sizeof(own.uuid.mid)));
	EXPECT_NE(0, memcmp(own.uuid.kid, other.uuid.kid, sizeof(own.uuid.kid)));

	CHECK(zeKernelGetName(kernel, &size, NULL));
	EXPECT_EQ(sizeof("arguments"), size);
	size = 4;
	CHECK(zeKernelGetName(kernel, &size, buffer));
	EXPECT_STREQ("arg", buffer);
	CHECK(zeKernelGetSourceAttributes(kernel, &room, &text));
	EXPECT_STREQ("reqd_work_group_size(4,1,1)", buffer);
	EXPECT_EQ(strlen(buffer) + 1, room);
}

TEST_F(ze, names_and_flags_are_checked)
{
	ze_module_handle_t module = rig_module(&self->rig, "base");
	ze_kernel_handle_t kernel = rig_kernel_of(&self->rig, module, "add");
	ze_kernel_indirect_access_flags_t flags;

	CHECK(zeKernelSetCacheConfig(kernel, ZE_CACHE_CONFIG_FLAG_LARGE_SLM));
	EXPECT_REFUSED(INVALID_ENUMERATION, "0x4", zeKernelSetCacheConfig(kernel, 4));
	CHECK(zeKernelSetIndirectAccess(kernel, ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED));
	EXPECT_REFUSED(INVALID_ENUMERATION, "0x8", zeKernelSetIndirectAccess(kernel, 9));
	CHECK(zeKernelGetIndirectAccess(kernel, &flags));
	EXPECT_EQ(ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED, flags);
	EXPECT_REFUSED(
		INVALID_KERNEL_NAME, "no kernel 'other'",
		zeKernelCreate(module, DESC(kernel, KERNEL, .pKernelName = "other"), &kernel));
}

TEST_F(ze, a_limit_is_that_of_the_append_and_its_report_is_the_last_error)
{
	ze_kernel_handle_t kernel = rig_kernel(&self->rig, "base", "endless");
	ze_command_queue_handle_t queue = rig_queue(&self->rig);
	ze_command_list_handle_t list = rig_list(&self->rig, 0);

	EXPECT_EQ(ZE_RESULT_ERROR_INVALID_NULL_HANDLE, zeKernelSetTimeoutHALTER(NULL, 1));
	CHECK(zeKernelSetTimeoutHALTER(kernel, 1000000));
	CHECK(append(list, kernel));
	CHECK(zeKernelSetTimeoutHALTER(kernel, 0));
	rig_submit(queue, list);
	EXPECT_EQ(ZE_RESULT_ERROR_DEVICE_LOST, zeCommandQueueSynchronize(queue, FOREVER));
	EXPECT_TRUE(rig_explained(&self->rig, "halter: timeout: "));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeContextGetStatus(self->rig.context));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeDeviceGetStatus(self->rig.device));
}

TEST_HARNESS_MAIN
