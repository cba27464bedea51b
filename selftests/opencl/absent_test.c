// SPDX-License-Identifier: MIT
/* What is not offered is reported absent, and refused with the specification's error. */
#include "fixture.h"
#include "steps.h"

#include <CL/cl_icd.h>

TEST_F(cl, every_slot_of_the_dispatch_table_is_filled)
{
	void *const *slots = *(void *const *const *)self->rig.platform;

	for (size_t i = 0; i < sizeof(cl_icd_dispatch) / sizeof(void *); i++) {
		EXPECT_NE(NULL, slots[i])
		{
			TH_LOG("slot %zu", i);
		}
	}
}

TEST_F(cl, pipes)
{
	struct rig *rig = &self->rig;

	EXPECT_FALSE(QUERY(cl_bool, Device, rig->device, CL_DEVICE_PIPE_SUPPORT));
	EXPECT_NOT_MADE(CL_INVALID_OPERATION, "no pipes",
			clCreatePipe(rig->context, 0, 4, 4, NULL, &self->status));
}

TEST_F(cl, graphics_built_in_kernels_and_queues_on_the_device)
{
	struct rig *rig = &self->rig;

	EXPECT_NOT_MADE(CL_INVALID_CONTEXT, "graphics",
			clCreateFromGLBuffer(rig->context, 0, 1, &self->status));
	EXPECT_STREQ("", QUERY_TEXT(Device, rig->device, CL_DEVICE_BUILT_IN_KERNELS));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "no built-in kernels",
			clCreateProgramWithBuiltInKernels(rig->context, 1, &rig->device, "k",
							  &self->status));
	EXPECT_EQ(0,
		  QUERY(cl_bitfield, Device, rig->device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES));
	EXPECT_REFUSED(CL_INVALID_OPERATION, "no queues on the device",
		       clSetDefaultDeviceCommandQueue(rig->context, rig->device, rig->queue));
}

TEST_HARNESS_MAIN
