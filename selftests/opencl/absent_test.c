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

TEST_F(cl, shared_virtual_memory_and_graphics)
{
	struct rig *rig = &self->rig;

	EXPECT_EQ(0, QUERY(cl_bitfield, Device, rig->device, CL_DEVICE_SVM_CAPABILITIES));
	EXPECT_EQ(NULL, clSVMAlloc(rig->context, 0, 4, 0));
	EXPECT_REFUSED(CL_INVALID_OPERATION, "no shared virtual memory",
		       clEnqueueSVMUnmap(rig->queue, self, 0, NULL, NULL));
	EXPECT_NOT_MADE(CL_INVALID_CONTEXT, "graphics",
			clCreateFromGLBuffer(rig->context, 0, 1, &self->status));
}

TEST_F(cl, other_kinds_of_device_program_and_kernel)
{
	const cl_device_partition_property equally[] = { CL_DEVICE_PARTITION_EQUALLY, 1, 0 };
	struct rig *rig = &self->rig;
	cl_uint count;

	EXPECT_EQ(0, QUERY(cl_uint, Device, rig->device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES));
	EXPECT_EQ(CL_INVALID_VALUE, clCreateSubDevices(rig->device, equally, 0, NULL, &count));
	EXPECT_EQ(CL_EXEC_KERNEL,
		  QUERY(cl_bitfield, Device, rig->device, CL_DEVICE_EXECUTION_CAPABILITIES));
	EXPECT_REFUSED(
		CL_INVALID_OPERATION, "native kernels",
		clEnqueueNativeKernel(rig->queue, free, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
}

TEST_HARNESS_MAIN
