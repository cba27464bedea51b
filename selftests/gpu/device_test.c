// SPDX-License-Identifier: MIT
/* What a GPU offers in OpenCL, and how it stands beside the CPU. */
#include "fixture.h"

#include "actor.h"

#define NOT_OFFERED(what) "Halter offers no " what

TEST_F(cl, it_advertises_only_what_it_has)
{
	cl_device_id device = self->rig.device;

	EXPECT_EQ(CL_DEVICE_TYPE_GPU, QUERY(cl_device_type, Device, device, CL_DEVICE_TYPE));
	EXPECT_EQ(CL_FALSE, QUERY(cl_bool, Device, device, CL_DEVICE_IMAGE_SUPPORT));
	EXPECT_EQ(CL_FALSE, QUERY(cl_bool, Device, device, CL_DEVICE_HOST_UNIFIED_MEMORY));
	EXPECT_EQ(0, QUERY(cl_bitfield, Device, device, CL_DEVICE_SVM_CAPABILITIES));
	EXPECT_EQ(0, QUERY(cl_uint, Device, device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES));
	EXPECT_NE(NULL,
		  strstr(QUERY_TEXT(Device, device, CL_DEVICE_EXTENSIONS), "cl_ti_kernel_timeout"));
	EXPECT_EQ(NULL, strstr(self->text, "subgroup"));
	EXPECT_EQ(NULL, strstr(self->text, "fp16"));
	EXPECT_EQ(NULL, strstr(QUERY_TEXT(Platform, self->rig.platform, CL_PLATFORM_EXTENSIONS),
			       "shared_memory"));
}

static void CL_CALLBACK do_nothing(void *args)
{
}

TEST_F(cl, the_rest_is_refused)
{
	const cl_device_partition_property halves[] = { CL_DEVICE_PARTITION_EQUALLY, 1, 0 };
	const cl_image_format format = { CL_RGBA, CL_FLOAT };
	struct rig *rig = &self->rig;
	cl_uint count, copy;

	EXPECT_NOT_MADE(CL_INVALID_OPERATION, NOT_OFFERED("images"),
			clCreateImage2D(rig->context, 0, &format, 4, 4, 0, NULL, &self->status));
	EXPECT_NOT_MADE(CL_INVALID_OPERATION, NOT_OFFERED("samplers"),
			clCreateSamplerWithProperties(rig->context, NULL, &self->status));
	CHECK(clGetSupportedImageFormats(rig->context, 0, CL_MEM_OBJECT_IMAGE2D, 0, NULL, &count));
	EXPECT_EQ(0, count);
	EXPECT_EQ(NULL, clSVMAlloc(rig->context, 0, 64, 0));
	EXPECT_REFUSED(CL_INVALID_OPERATION, NOT_OFFERED("shared virtual"),
		       clEnqueueSVMMemcpy(rig->queue, CL_TRUE, &copy, &count, sizeof(count), 0,
					  NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_OPERATION, NOT_OFFERED("shared virtual"),
		       clSetKernelArgSVMPointer(actor(rig, ACT_MARK, NULL, 0, 0), 0, &count));
	EXPECT_REFUSED(CL_INVALID_OPERATION, NOT_OFFERED("native kernels"),
		       clEnqueueNativeKernel(rig->queue, do_nothing, NULL, 0, 0, NULL, NULL, 0,
					     NULL, NULL));
	EXPECT_EQ(CL_INVALID_VALUE, clCreateSubDevices(rig->device, halves, 0, NULL, &count));
}

TEST(beside_the_cpu_each_device_has_a_platform)
{
	cl_platform_id platforms[17];
	cl_device_id devices[2];
	cl_context context;
	cl_uint count;
	cl_int status;

	setenv("HALTER_ENGINE", "all", 1);
	setenv("STANDIN_GPUS", "2", 1);
	CHECK(clGetPlatformIDs(17, platforms, &count));
	ASSERT_LE(2, count);
	CHECK(clGetDeviceIDs(platforms[count - 2], CL_DEVICE_TYPE_GPU, 1, &devices[0], NULL));
	CHECK(clGetDeviceIDs(platforms[count - 1], CL_DEVICE_TYPE_CPU, 1, &devices[1], NULL));
	EXPECT_EQ(platforms[count - 1],
		  QUERY(cl_platform_id, Device, devices[1], CL_DEVICE_PLATFORM));
	context = clCreateContext(NULL, 2, devices, NULL, NULL, &status);
	EXPECT_EQ(NULL, context);
	EXPECT_EQ(CL_INVALID_DEVICE, status);

	for (cl_uint i = 0; i < count - 1; i++) {
		struct rig rig;

		CHECK(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, devices, NULL));
		rig_open_on(&rig, 1, devices);
		EXPECT_TRUE(still_works(&rig));
		rig_close(&rig);
	}
}

TEST_HARNESS_MAIN
