// SPDX-License-Identifier: MIT
/* The platform, the device and contexts, and handles that are of the wrong kind or context. */
#include "fixture.h"
#include "steps.h"

TEST_F(cl, device_answers_every_query_of_opencl_3)
{
	for (cl_uint name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
	     name++) {
		size_t size;

		EXPECT_EQ(CL_SUCCESS, clGetDeviceInfo(self->rig.device, name, 0, NULL, &size))
		TH_LOG("query %#x", name);
	}
}

TEST_F(cl, double_has_what_opencl_1_requires)
{
	const cl_device_fp_config least = CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
					  CL_FP_ROUND_TO_INF | CL_FP_INF_NAN | CL_FP_DENORM;

	EXPECT_EQ(least, QUERY(cl_bitfield, Device, self->rig.device, CL_DEVICE_DOUBLE_FP_CONFIG));
}

TEST_F(cl, answer_that_does_not_fit_is_not_written)
{
	char name[7] = "------";

	EXPECT_EQ(CL_INVALID_VALUE,
		  clGetPlatformInfo(self->rig.platform, CL_PLATFORM_NAME, 6, name, NULL));
	EXPECT_STREQ("------", name);
	CHECK(clGetPlatformInfo(self->rig.platform, CL_PLATFORM_NAME, 7, name, NULL));
	EXPECT_STREQ("Halter", name);
	EXPECT_EQ(CL_INVALID_VALUE,
		  clGetContextInfo(self->rig.context, CL_CONTEXT_DEVICES, 7, name, NULL));
}

/* Such an extension adds nothing to the kernel language, and the platform lists it too. */
static bool is_for_the_host(const char *name)
{
	char list[1024];

	CHECK(clGetPlatformInfo(NULL, CL_PLATFORM_EXTENSIONS, sizeof(list), list, NULL));
	return strstr(name, "cl_ti_") || strstr(list, name);
}

/* Appends a line that fails the build unless the compiler defines each name of a device's list. */
static void require_macros(FILE *source, cl_device_id device, cl_device_info list)
{
	cl_name_version names[128];
	size_t size;

	CHECK(clGetDeviceInfo(device, list, sizeof(names), names, &size));
	for (size_t i = 0; i < size / sizeof(names[0]); i++)
		if (!is_for_the_host(names[i].name))
			fprintf(source, "#ifndef %1$s\n#error %1$s\n#endif\n", names[i].name);
}

TEST_F(cl, compiler_has_what_the_device_advertises)
{
	char *text;
	size_t size;
	FILE *source = open_memstream(&text, &size);

	require_macros(source, self->rig.device, CL_DEVICE_EXTENSIONS_WITH_VERSION);
	require_macros(source, self->rig.device, CL_DEVICE_OPENCL_C_FEATURES);
	fclose(source);
	EXPECT_NE(NULL, strstr(text, "#error cl_khr_fp64"));
	EXPECT_NE(NULL, strstr(text, "#error __opencl_c_int64"));
	rig_program(&self->rig, text, "-cl-std=CL3.0");
	free(text);
}

TEST_F(cl, device_is_found_by_its_type_alone)
{
	const cl_device_type type = QUERY(cl_device_type, Device, self->rig.device, CL_DEVICE_TYPE);
	cl_platform_id platform = self->rig.platform;
	cl_uint count;

	for (cl_device_type bit = CL_DEVICE_TYPE_DEFAULT; bit <= CL_DEVICE_TYPE_CUSTOM; bit *= 2) {
		const bool found = bit == type || bit == CL_DEVICE_TYPE_DEFAULT;

		EXPECT_EQ(found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND,
			  clGetDeviceIDs(platform, bit, 0, NULL, &count));
		EXPECT_EQ(found, count);
	}
	EXPECT_EQ(CL_INVALID_DEVICE_TYPE, clGetDeviceIDs(platform, 0, 0, NULL, &count));
	EXPECT_EQ(CL_INVALID_VALUE, clGetDeviceIDs(platform, type, 0, NULL, NULL));
}

TEST_F(cl, context_keeps_good_properties_and_refuses_bad)
{
	const cl_context_properties platform = (cl_context_properties)self->rig.platform;
	cl_context_properties list[] = { CL_CONTEXT_PLATFORM, platform,
					 CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE, 0 };
	cl_context context = clCreateContextFromType(list, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
	size_t size;

	CHECK(clGetContextInfo(context, CL_CONTEXT_PROPERTIES, sizeof(self->text), self->text,
			       &size));
	ASSERT_EQ(sizeof(list), size);
	EXPECT_EQ(0, memcmp(list, self->text, size));
	EXPECT_EQ(self->rig.device, QUERY(cl_device_id, Context, context, CL_CONTEXT_DEVICES));
	CHECK(clReleaseContext(context));

	EXPECT_EQ(NULL, clCreateContext(list, 1, &self->rig.device, NULL, self, &self->status));
	EXPECT_EQ(CL_INVALID_VALUE, self->status);
	list[3] = platform;
	for (int i = 0; i < 3; i++) {
		list[2] = (cl_context_properties[]){ CL_CONTEXT_INTEROP_USER_SYNC,
						     CL_CONTEXT_PLATFORM, 0x1234 }[i];
		EXPECT_EQ(NULL,
			  clCreateContext(list, 1, &self->rig.device, NULL, NULL, &self->status));
		EXPECT_EQ(CL_INVALID_PROPERTY, self->status);
	}
}

TEST_F(cl, handle_of_the_wrong_kind)
{
	void *wrong = self->rig.device;

	EXPECT_EQ(CL_INVALID_PLATFORM, clUnloadPlatformCompiler(wrong));
	EXPECT_EQ(CL_INVALID_DEVICE, clRetainDevice((void *)self->rig.platform));
	EXPECT_EQ(CL_INVALID_CONTEXT, clReleaseContext(wrong));
	EXPECT_EQ(CL_INVALID_COMMAND_QUEUE, clFinish(wrong));
	EXPECT_EQ(CL_INVALID_MEM_OBJECT, clRetainMemObject(wrong));
	EXPECT_EQ(CL_INVALID_PROGRAM, clBuildProgram(wrong, 0, NULL, NULL, NULL, NULL));
	EXPECT_EQ(CL_INVALID_KERNEL, clSetKernelArg(wrong, 0, 0, NULL));
	EXPECT_EQ(CL_INVALID_EVENT, clSetUserEventStatus(wrong, CL_COMPLETE));
}

TEST_F(cl, handle_of_another_context)
{
	cl_command_queue queue = self->rig.queue;
	cl_event events[2];
	struct held held;
	struct rig other;
	cl_mem cell;

	rig_open(&other, 0);
	held_init(&other, &held, 0);
	cell = cell_new(&self->rig);
	events[0] = rig_user_event(&self->rig);
	events[1] = rig_user_event(&other);
	EXPECT_REFUSED(CL_INVALID_CONTEXT, "kernel is of another context",
		       clEnqueueTask(queue, held.kernel, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_CONTEXT, "buffer is of another context",
		       clEnqueueCopyBuffer(queue, cell, held.flags, 0, 0, 4, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_CONTEXT, "entry 1 of the wait list",
		       clEnqueueBarrierWithWaitList(queue, 2, events, NULL));
	EXPECT_REFUSED(CL_INVALID_CONTEXT, "event is of another context",
		       clWaitForEvents(2, events));
	EXPECT_EQ(CL_INVALID_MEM_OBJECT, clSetKernelArg(held.kernel, 0, sizeof(cl_mem), &cell));
	EXPECT_TRUE(rig_heard(&other, "of the kernel's context"));
	rig_close(&other);
}

TEST_HARNESS_MAIN
