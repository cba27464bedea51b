// SPDX-License-Identifier: MIT
/* What SYCL and other programs for Intel's driver need of Halter. It needs no DPC++. */
#include "fixture.h"

#define LANES 16
#define SUB_GROUPS 2

TEST_F(ze, a_module_like_those_of_dpcpp_runs)
{
	ze_module_handle_t module = rig_module(&self->rig, "sycl_habits");
	ze_kernel_handle_t kernel = rig_kernel_of(&self->rig, module, "habits");
	uint32_t(*out)[4][LANES] = rig_memory(&self->rig, SUB_GROUPS * sizeof(*out));
	uint32_t product = 1;
	uint64_t *total;

	SET_ARG(kernel, 0, (void *)out);
	SET_ARG(kernel, 1, 2UL);
	CHECK(zeKernelSetGroupSize(kernel, SUB_GROUPS * LANES, 1, 1));
	rig_run(&self->rig, kernel, 1);
	for (uint32_t i = 0; i < SUB_GROUPS * LANES; i++) {
		uint32_t(*rows)[LANES] = out[i / LANES], lane = i % LANES;

		product *= 3;
		EXPECT_EQ(lane + 3 < LANES ? i + 3 : (i + 3 - LANES) * 16, rows[0][lane]);
		EXPECT_EQ(lane >= 3 ? i - 3 : (i - 3 + LANES) * 16, rows[1][lane]);
		EXPECT_EQ(product, rows[2][lane]);
		EXPECT_EQ(31, rows[3][lane]);
	}
	CHECK(zeModuleGetGlobalPointer(module, "total", NULL, (void **)&total));
	EXPECT_EQ(5 + 2 * SUB_GROUPS * LANES, *total);

	/* No value stands for eight bytes of zeros. */
	CHECK(zeKernelSetArgumentValue(kernel, 1, sizeof(uint64_t), NULL));
	rig_run(&self->rig, kernel, 1);
	EXPECT_EQ(5 + 2 * SUB_GROUPS * LANES, *total);
}

TEST_F(ze, a_small_number_may_be_an_int_or_a_long)
{
	ze_module_handle_t module = rig_module(&self->rig, "sycl_habits");
	ze_kernel_handle_t wide = rig_kernel_of(&self->rig, module, "habits");
	ze_kernel_handle_t narrow = rig_kernel(&self->rig, "base", "add");
	int *out = rig_memory(&self->rig, 4 * LANES * sizeof(*out));
	uint64_t *total;

	SET_ARG(narrow, 0, out);
	SET_ARG(narrow, 1, 7L);
	CHECK(zeKernelSetGroupSize(narrow, 1, 1, 1));
	rig_run(&self->rig, narrow, 1);
	EXPECT_EQ(7, *out);
	EXPECT_REFUSED(INVALID_KERNEL_ARGUMENT_SIZE, "has 4 bytes, and is given 8",
		       zeKernelSetArgumentValue(narrow, 1, 8, &(long){ 1L << 32 }));

	SET_ARG(wide, 0, out);
	SET_ARG(wide, 1, -1L);
	SET_ARG(wide, 1, 2);
	CHECK(zeKernelSetGroupSize(wide, LANES, 1, 1));
	rig_run(&self->rig, wide, 1);
	CHECK(zeModuleGetGlobalPointer(module, "total", NULL, (void **)&total));
	EXPECT_EQ(5 + 2 * LANES, *total);
	EXPECT_REFUSED(INVALID_KERNEL_ARGUMENT_SIZE, "has 8 bytes, and is given 4",
		       zeKernelSetArgumentValue(wide, 1, 4, &(int){ -1 }));
}

TEST_HARNESS_MAIN
