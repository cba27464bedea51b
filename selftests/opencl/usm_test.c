// SPDX-License-Identifier: MIT
/* cl_intel_unified_shared_memory. What it has in common with SVM is in svm_test.c. */
#include "fixture.h"
#include "steps.h"

#define USM(name)                                                                         \
	((cl##name##INTEL_fn)clGetExtensionFunctionAddressForPlatform(self->rig.platform, \
								      "cl" #name "INTEL"))

#define ASK(type, address, name)                                                                \
	({                                                                                      \
		type answer_;                                                                   \
		CHECK(USM(GetMemAllocInfo)(self->rig.context, address,                          \
					   CL_MEM_ALLOC_##name##_INTEL, sizeof(type), &answer_, \
					   NULL));                                              \
		answer_;                                                                        \
	})

#define FLAGS(flags) ((const cl_mem_properties_intel[]){ CL_MEM_ALLOC_FLAGS_INTEL, flags, 0 })

TEST_F(cl, each_kind_is_known_by_any_of_its_addresses)
{
	const cl_mem_alloc_flags_intel flag = CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
	struct rig *rig = &self->rig;
	char *host = USM(HostMemAlloc)(rig->context, NULL, 10, 4096, NULL);
	char *device = USM(DeviceMemAlloc)(rig->context, rig->device, NULL, 20, 0, NULL);
	char *shared = USM(SharedMemAlloc)(rig->context, NULL, FLAGS(flag), 30, 0, NULL);

	EXPECT_EQ(0, (uintptr_t)host % 4096);
	EXPECT_EQ(CL_MEM_TYPE_HOST_INTEL, ASK(cl_uint, host + 9, TYPE));
	EXPECT_EQ(CL_MEM_TYPE_DEVICE_INTEL, ASK(cl_uint, device, TYPE));
	EXPECT_EQ(CL_MEM_TYPE_SHARED_INTEL, ASK(cl_uint, shared, TYPE));
	EXPECT_EQ(device, ASK(char *, device + 19, BASE_PTR));
	EXPECT_EQ(20, ASK(size_t, device + 1, SIZE));
	EXPECT_EQ(rig->device, ASK(cl_device_id, device, DEVICE));
	EXPECT_EQ(NULL, ASK(cl_device_id, shared, DEVICE));
	EXPECT_EQ(flag, ASK(cl_bitfield, shared, FLAGS));

	CHECK(USM(MemFree)(rig->context, host));
	EXPECT_EQ(CL_MEM_TYPE_UNKNOWN_INTEL, ASK(cl_uint, host, TYPE));
	EXPECT_EQ(NULL, ASK(void *, self, BASE_PTR));
	EXPECT_EQ(0, ASK(size_t, clSVMAlloc(rig->context, 0, 4, 0), SIZE));
}

TEST_F(cl, commands_and_a_blocking_free)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel =
		rig_kernel(rig, "kernel void k(global int *p) { *p += p[1]; }", "k", NULL);
	cl_int *ints = USM(DeviceMemAlloc)(rig->context, rig->device, NULL, 8, 0, NULL);
	cl_event *copy = rig_event(rig);
	const cl_bool yes = CL_TRUE;
	cl_int five = 5, result = 0;

	CHECK(USM(EnqueueMemset)(rig->queue, ints, 1, 4, 0, NULL, NULL));
	CHECK(USM(EnqueueMemFill)(rig->queue, ints + 1, &five, 4, 4, 0, NULL, NULL));
	CHECK(USM(EnqueueMigrateMem)(rig->queue, ints, 8, 0, 0, NULL, NULL));
	CHECK(USM(EnqueueMemAdvise)(rig->queue, ints, 8, 0, 0, NULL, NULL));
	CHECK(USM(SetKernelArgMemPointer)(kernel, 0, ints));
	CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
				  sizeof(yes), &yes));
	step_launch(rig, rig->queue, kernel, NULL);
	CHECK(USM(EnqueueMemcpy)(rig->queue, CL_FALSE, &result, ints, 4, 0, NULL, copy));
	CHECK(USM(MemBlockingFree)(rig->context, ints));
	EXPECT_EQ(CL_COMPLETE, event_status(*copy));
	EXPECT_EQ(0x01010106, result);
	EXPECT_EQ(CL_COMMAND_MEMCPY_INTEL, QUERY(cl_uint, Event, *copy, CL_EVENT_COMMAND_TYPE));
}

TEST_F(cl, a_transfer_holds_its_host_memory_and_keeps_within_it)
{
	const cl_image_desc desc = { CL_MEM_OBJECT_IMAGE1D, .image_width = 65 };
	struct rig *rig = &self->rig;
	char *host = USM(HostMemAlloc)(rig->context, NULL, 256, 0, NULL);
	cl_mem buffer = rig_buffer(rig, 512, NULL);
	cl_event gate = rig_user_event(rig);

	EXPECT_REFUSED(
		CL_INVALID_VALUE, "do not fit in an allocation of 256",
		clEnqueueReadBuffer(rig->queue, buffer, CL_TRUE, 0, 257, host, 0, NULL, NULL));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "do not fit in an allocation of 256",
			clCreateImage(rig->context, CL_MEM_USE_HOST_PTR,
				      &(cl_image_format){ CL_R, CL_FLOAT }, &desc, host,
				      &self->status));
	CHECK(clEnqueueReadBuffer(rig->queue, buffer, CL_FALSE, 0, 256, host, 1, &gate, NULL));
	CHECK(USM(MemFree)(rig->context, host));
	EXPECT_NE(host, USM(HostMemAlloc)(rig->context, NULL, 256, 0, NULL));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

TEST_F(cl, bad_calls)
{
	const cl_mem_properties_intel *placed = FLAGS(CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL);
	struct rig *rig = &self->rig;
	char *host = USM(HostMemAlloc)(rig->context, NULL, 8, 0, NULL);

	EXPECT_NOT_MADE(CL_INVALID_PROPERTY, "not for this call",
			USM(HostMemAlloc)(rig->context, placed, 8, 0, &self->status));
	EXPECT_NOT_MADE(CL_INVALID_PROPERTY, "unknown",
			USM(HostMemAlloc)(rig->context, placed + 1, 8, 0, &self->status));
	EXPECT_NOT_MADE(CL_INVALID_BUFFER_SIZE, "not 0",
			USM(HostMemAlloc)(rig->context, NULL, 0, 0, &self->status));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "power of two",
			USM(HostMemAlloc)(rig->context, NULL, 8, 6, &self->status));
	EXPECT_NOT_MADE(CL_INVALID_DEVICE, "NULL",
			USM(DeviceMemAlloc)(rig->context, NULL, NULL, 8, 0, &self->status));
	EXPECT_REFUSED(CL_INVALID_VALUE, "not the start", USM(MemFree)(rig->context, host + 1));
	EXPECT_REFUSED(CL_INVALID_VALUE, "unified shared",
		       USM(MemFree)(rig->context, clSVMAlloc(rig->context, 0, 4, 0)));
	EXPECT_REFUSED(CL_INVALID_VALUE, "no advice",
		       USM(EnqueueMemAdvise)(rig->queue, host, 8, 1, 0, NULL, NULL));
	EXPECT_EQ(CL_SUCCESS, USM(MemFree)(rig->context, NULL));
}

TEST_HARNESS_MAIN
