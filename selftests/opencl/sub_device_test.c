// SPDX-License-Identifier: MIT
/* Sub-devices, and contexts and programs of several devices. */
#include "fixture.h"
#include "steps.h"

#define LIST(...) ((const cl_device_partition_property[]){ __VA_ARGS__, 0 })
#define EQUALLY(each) LIST(CL_DEVICE_PARTITION_EQUALLY, each)
#define BY_COUNTS(...) LIST(CL_DEVICE_PARTITION_BY_COUNTS, __VA_ARGS__, 0)

#define UNITS(device) QUERY(cl_uint, Device, device, CL_DEVICE_MAX_COMPUTE_UNITS)

/* Counts the most work-groups that were ever inside it at once. */
static const char source[] = "kernel void k(volatile global int *p) {"
			     "atomic_max(p + 1, atomic_inc(p) + 1);"
			     "for (int i = 0; i < 2000; i++) p[2];"
			     "atomic_dec(p); atomic_inc(p + 3); }";

TEST_F(cl, queries)
{
	cl_device_id root = self->rig.device, part;
	cl_device_partition_property list[5];
	cl_uint count;
	size_t size;

	if (UNITS(self->rig.device) < 2)
		SKIP(return, "the device has one unit");
	CHECK(clCreateSubDevices(root, EQUALLY(1), 0, NULL, &count));
	EXPECT_EQ(UNITS(root), count);
	EXPECT_EQ(count, QUERY(cl_uint, Device, root, CL_DEVICE_PARTITION_MAX_SUB_DEVICES));
	CHECK(clCreateSubDevices(root, BY_COUNTS(1), 1, &part, NULL));
	EXPECT_EQ(1, UNITS(part));
	EXPECT_EQ(root, QUERY(cl_device_id, Device, part, CL_DEVICE_PARENT_DEVICE));
	EXPECT_EQ(0, QUERY(cl_uint, Device, part, CL_DEVICE_PARTITION_MAX_SUB_DEVICES));
	CHECK(clGetDeviceInfo(part, CL_DEVICE_PARTITION_TYPE, sizeof(list), list, &size));
	ASSERT_EQ(4 * sizeof(list[0]), size);
	EXPECT_EQ(0, memcmp(list, BY_COUNTS(1), size));

	CHECK(clRetainDevice(part));
	CHECK(clReleaseDevice(root));
	EXPECT_EQ(2, QUERY(cl_uint, Device, part, CL_DEVICE_REFERENCE_COUNT));
	EXPECT_EQ(1, QUERY(cl_uint, Device, root, CL_DEVICE_REFERENCE_COUNT));
	EXPECT_NOT_MADE(CL_INVALID_DEVICE, "not one of the context's",
			clCreateCommandQueue(self->rig.context, part, 0, &self->status));
	CHECK(clReleaseDevice(part));
	CHECK(clReleaseDevice(part));
}

TEST_F(cl, bad_partitions)
{
	cl_device_id root = self->rig.device, part;
	const cl_device_partition_property units = UNITS(root);
	const struct {
		const cl_device_partition_property *list;
		cl_int code;
	} cases[] = {
		{ NULL, CL_INVALID_VALUE },
		{ EQUALLY(0), CL_INVALID_VALUE },
		{ EQUALLY(1), CL_INVALID_VALUE },
		{ EQUALLY(units), CL_DEVICE_PARTITION_FAILED },
		{ BY_COUNTS(1, units), CL_INVALID_DEVICE_PARTITION_COUNT },
		{ BY_COUNTS(-1), CL_INVALID_DEVICE_PARTITION_COUNT },
		{ LIST(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA),
		  CL_INVALID_VALUE },
	};

	if (UNITS(self->rig.device) < 2)
		SKIP(return, "the device has one unit");
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_EQ(cases[i].code, clCreateSubDevices(root, cases[i].list, 1, &part, NULL));
}

TEST_F(cl, the_extensions_older_names)
{
	const cl_device_partition_property_ext list[] = { CL_DEVICE_PARTITION_BY_COUNTS_EXT, 1, 0,
							  0 };
	clCreateSubDevicesEXT_fn create = clGetExtensionFunctionAddressForPlatform(
		self->rig.platform, "clCreateSubDevicesEXT");
	cl_device_id root = self->rig.device, part;

	if (UNITS(self->rig.device) < 2)
		SKIP(return, "the device has one unit");
	CHECK(create(root, list, 1, &part, NULL));
	EXPECT_EQ(root, QUERY(cl_device_id, Device, part, CL_DEVICE_PARENT_DEVICE_EXT));
	CHECK(clReleaseDevice(part));
}

TEST_F(cl, kernel_keeps_to_its_units_in_a_context_of_two)
{
	cl_device_id parts[2];
	cl_int counts[4] = {};
	size_t sizes[2];
	struct rig rig;
	cl_program program;
	cl_kernel kernel;
	cl_mem buffer;

	if (UNITS(self->rig.device) < 2)
		SKIP(return, "the device has one unit");
	CHECK(clCreateSubDevices(self->rig.device, BY_COUNTS(1, 1), 2, parts, NULL));
	rig_open_on(&rig, 2, parts);
	CHECK(clReleaseDevice(parts[0]));
	CHECK(clReleaseDevice(parts[1]));
	EXPECT_EQ(2, QUERY(cl_uint, Context, rig.context, CL_CONTEXT_NUM_DEVICES));
	EXPECT_EQ(parts[0], QUERY(cl_device_id, CommandQueue, rig.queue, CL_QUEUE_DEVICE));

	program = rig_program(&rig, source, NULL);
	CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(sizes), sizes, NULL));
	EXPECT_TRUE(sizes[0] && sizes[0] == sizes[1]);
	EXPECT_EQ(CL_BUILD_SUCCESS,
		  QUERY(cl_int, ProgramBuild, program, parts[1], CL_PROGRAM_BUILD_STATUS));
	EXPECT_EQ(CL_INVALID_DEVICE, clBuildProgram(program, 1, &self->rig.device, "", NULL, NULL));
	kernel = rig_kernel_of(&rig, program, "k");
	EXPECT_EQ(CL_INVALID_DEVICE,
		  clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE, 0, NULL, NULL));

	buffer = rig_buffer(&rig, sizeof(counts), NULL);
	SET_ARG(kernel, 0, buffer);
	rig_run(&rig, kernel, 5000, 1);
	rig_read(&rig, buffer, counts, sizeof(counts));
	EXPECT_EQ(1, counts[1]);
	EXPECT_EQ(5000, counts[3]);
	rig_close(&rig);
}

TEST_HARNESS_MAIN
