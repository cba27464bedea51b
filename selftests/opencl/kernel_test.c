// SPDX-License-Identifier: MIT
/* Kernels: their arguments, their queries, and the ranges that they are launched over. */
#include "fixture.h"
#include "steps.h"

static const char source[] =
	"struct pair { char c; long l; };\n"
	"kernel void mix_all(global long *restrict out, constant int *table, local long *scratch,\n"
	"		    char c, struct pair pair, int3 v, const volatile global int *maybe)\n"
	"{\n"
	"	scratch[get_local_id(0)] = *table + c + pair.c + pair.l + v.z + (maybe ? *maybe : 0);\n"
	"	barrier(CLK_LOCAL_MEM_FENCE);\n"
	"	*out = scratch[0];\n"
	"}\n"
	"kernel __attribute__((reqd_work_group_size(4, 2, 1))) void fixed(global int *p)\n"
	"{\n"
	"	*p = get_local_size(0) * 10 + get_local_size(1);\n"
	"}\n"
	"kernel void idle(void) { }\n";

struct pair {
	cl_char c;
	cl_long l;
};

static cl_kernel kernel_named(struct rig *rig, const char *name)
{
	return rig_kernel(rig, source, name, "-cl-kernel-arg-info");
}

static cl_kernel ready_mix(struct rig *rig, cl_mem out)
{
	cl_kernel kernel = kernel_named(rig, "mix_all");
	const struct pair pair = { 4, 8ll << 32 };
	const cl_int3 v = { { 0, 0, 16 } };
	const cl_int one = 1;

	SET_ARG(kernel, 0, out);
	SET_ARG(kernel, 1, rig_buffer(rig, sizeof(one), &one));
	SET_LOCAL_ARG(kernel, 2, 1000);
	SET_ARG(kernel, 3, (cl_char)2);
	SET_ARG(kernel, 4, pair);
	SET_ARG(kernel, 5, v);
	CHECK(clSetKernelArg(kernel, 6, sizeof(cl_mem), NULL));
	return kernel;
}

#define MIX_SUM ((8ll << 32) + 23)

static cl_long run_mix(struct rig *rig, cl_kernel kernel, cl_mem out)
{
	cl_long sum;

	rig_run(rig, kernel, 1, 1);
	rig_read(rig, out, &sum, sizeof(sum));
	return sum;
}

TEST_F(cl, each_kind_of_argument_arrives)
{
	struct rig *rig = &self->rig;
	cl_mem out = rig_buffer(rig, sizeof(cl_long), NULL);
	cl_kernel kernel = ready_mix(rig, out);
	const cl_int more = 32;

	EXPECT_EQ(MIX_SUM, run_mix(rig, kernel, out));
	SET_ARG(kernel, 6, rig_buffer(rig, sizeof(more), &more));
	EXPECT_EQ(MIX_SUM + more, run_mix(rig, kernel, out));
	SET_ARG(kernel, 6, (cl_mem)NULL);
	EXPECT_EQ(MIX_SUM, run_mix(rig, kernel, out));
}

TEST_F(cl, clone_starts_with_the_same_arguments)
{
	struct rig *rig = &self->rig;
	cl_mem out = rig_buffer(rig, sizeof(cl_long), NULL);
	cl_kernel kernel = ready_mix(rig, out);
	cl_kernel clone = clCloneKernel(kernel, NULL);

	SET_ARG(kernel, 3, (cl_char)0);
	EXPECT_EQ(MIX_SUM, run_mix(rig, clone, out));
	CHECK(clReleaseKernel(clone));
	EXPECT_EQ(MIX_SUM - 2, run_mix(rig, kernel, out));
}

TEST_F(cl, bad_arguments_leave_the_old_ones)
{
	struct rig *rig = &self->rig;
	cl_mem out = rig_buffer(rig, sizeof(cl_long), NULL);
	cl_kernel kernel = ready_mix(rig, out);

	EXPECT_REFUSED(CL_INVALID_ARG_INDEX, "has 7 arguments", clSetKernelArg(kernel, 7, 4, self));
	EXPECT_REFUSED(CL_INVALID_ARG_SIZE,
		       "argument 5 (int3 v) of kernel 'mix_all' takes 16 bytes, not 12",
		       clSetKernelArg(kernel, 5, 12, self));
	EXPECT_REFUSED(CL_INVALID_ARG_VALUE, "needs a value", clSetKernelArg(kernel, 3, 1, NULL));
	EXPECT_REFUSED(CL_INVALID_ARG_VALUE, "no value", clSetKernelArg(kernel, 2, 8, self));
	EXPECT_REFUSED(CL_INVALID_ARG_SIZE, "cannot be empty", clSetKernelArg(kernel, 2, 0, NULL));
	EXPECT_REFUSED(CL_INVALID_ARG_SIZE, "takes a cl_mem", clSetKernelArg(kernel, 0, 4, &out));
	EXPECT_REFUSED(CL_INVALID_MEM_OBJECT, "needs a buffer",
		       clSetKernelArg(kernel, 0, sizeof(cl_mem), &kernel));
	EXPECT_EQ(MIX_SUM, run_mix(rig, kernel, out));
	EXPECT_REFUSED(CL_INVALID_KERNEL_ARGS, "p) of kernel 'fixed' is not set",
		       clEnqueueTask(rig->queue, kernel_named(rig, "fixed"), 0, NULL, NULL));
}

TEST_F(cl, local_memory_is_counted_and_limited)
{
	struct rig *rig = &self->rig;
	const cl_ulong max = QUERY(cl_ulong, Device, rig->device, CL_DEVICE_LOCAL_MEM_SIZE);
	cl_mem out = rig_buffer(rig, sizeof(cl_long), NULL);
	cl_kernel kernel = ready_mix(rig, out);

	SET_LOCAL_ARG(kernel, 2, max + 1);
	EXPECT_REFUSED(CL_OUT_OF_RESOURCES, "local memory",
		       clEnqueueTask(rig->queue, kernel, 0, NULL, NULL));
	SET_LOCAL_ARG(kernel, 2, SIZE_MAX);
	EXPECT_REFUSED(CL_OUT_OF_RESOURCES, "local memory",
		       clEnqueueTask(rig->queue, kernel, 0, NULL, NULL));
	SET_LOCAL_ARG(kernel, 2, max);
	EXPECT_EQ(max, QUERY(cl_ulong, KernelWorkGroup, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE));
	EXPECT_EQ(MIX_SUM, run_mix(rig, kernel, out));
}

TEST_F(cl, argument_info)
{
	static const struct {
		const char *name, *type;
		cl_uint space;
		cl_bitfield qualifiers;
	} args[] = {
		{ "out", "long*", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_RESTRICT },
		{ "table", "int*", CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_TYPE_CONST },
		{ "scratch", "long*", CL_KERNEL_ARG_ADDRESS_LOCAL, 0 },
		{ "c", "char", CL_KERNEL_ARG_ADDRESS_PRIVATE, 0 },
		{ "pair", "struct pair", CL_KERNEL_ARG_ADDRESS_PRIVATE, 0 },
		{ "v", "int3", CL_KERNEL_ARG_ADDRESS_PRIVATE, 0 },
		{ "maybe", "int*", CL_KERNEL_ARG_ADDRESS_GLOBAL,
		  CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_VOLATILE },
	};
	cl_kernel kernel = kernel_named(&self->rig, "mix_all");

	ASSERT_EQ(ARRAY_SIZE(args), QUERY(cl_uint, Kernel, kernel, CL_KERNEL_NUM_ARGS));
	for (cl_uint i = 0; i < ARRAY_SIZE(args); i++) {
		EXPECT_STREQ(args[i].name, QUERY_TEXT(KernelArg, kernel, i, CL_KERNEL_ARG_NAME));
		EXPECT_STREQ(args[i].type,
			     QUERY_TEXT(KernelArg, kernel, i, CL_KERNEL_ARG_TYPE_NAME));
		EXPECT_EQ(args[i].space,
			  QUERY(cl_uint, KernelArg, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER));
		EXPECT_EQ(args[i].qualifiers,
			  QUERY(cl_bitfield, KernelArg, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER));
	}
	kernel = rig_kernel(&self->rig, source, "fixed", NULL);
	EXPECT_EQ(CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
		  clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 0, NULL, NULL));
}

TEST_F(cl, required_size_is_reported_used_and_enforced)
{
	const size_t global[] = { 8, 4 }, wrong[] = { 2, 4 }, odd[] = { 8, 3 };
	struct rig *rig = &self->rig;
	cl_kernel kernel = kernel_named(rig, "fixed");
	cl_mem cell = cell_new(rig);
	size_t size[3];

	CHECK(clGetKernelWorkGroupInfo(kernel, rig->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
				       sizeof(size), size, NULL));
	EXPECT_TRUE(size[0] == 4 && size[1] == 2 && size[2] == 1);
	EXPECT_STREQ("reqd_work_group_size(4,2,1)",
		     QUERY_TEXT(Kernel, kernel, CL_KERNEL_ATTRIBUTES));
	SET_ARG(kernel, 0, cell);
	rig_launch(rig, kernel, 2, NULL, global, NULL);
	EXPECT_EQ(42, cell_value(rig, cell));
	EXPECT_REFUSED(
		CL_INVALID_WORK_GROUP_SIZE, "requires local size 4,2,1, not 2,4,1",
		clEnqueueNDRangeKernel(rig->queue, kernel, 2, NULL, global, wrong, 0, NULL, NULL));
	EXPECT_REFUSED(
		CL_INVALID_WORK_GROUP_SIZE, "does not divide",
		clEnqueueNDRangeKernel(rig->queue, kernel, 2, NULL, odd, NULL, 0, NULL, NULL));
}

TEST_F(cl, suggested_local_size_is_that_of_a_launch)
{
	struct rig *rig = &self->rig;
	clGetKernelSuggestedLocalWorkSizeKHR_fn suggest = clGetExtensionFunctionAddressForPlatform(
		rig->platform, "clGetKernelSuggestedLocalWorkSizeKHR");
	cl_kernel kernel = rig_kernel(rig,
				      "kernel void k(global ulong *p) {"
				      "p[0] = get_local_size(0); p[1] = get_local_size(1); }",
				      "k", NULL);
	size_t global[] = { 96, 35 }, suggested[2], used[2];
	cl_mem buffer = rig_buffer(rig, sizeof(used), NULL);

	SET_ARG(kernel, 0, buffer);
	CHECK(suggest(rig->queue, kernel, 2, NULL, global, suggested));
	rig_launch(rig, kernel, 2, NULL, global, NULL);
	rig_read(rig, buffer, used, sizeof(used));
	EXPECT_EQ(0, memcmp(suggested, used, sizeof(used)));
	EXPECT_REFUSED(CL_INVALID_GLOBAL_WORK_SIZE, "NULL, empty",
		       suggest(rig->queue, kernel, 2, NULL, NULL, suggested));
}

TEST_F(cl, bad_ranges)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = kernel_named(rig, "idle");
	const size_t max = QUERY(size_t, KernelWorkGroup, kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE);
	const struct {
		cl_int code;
		const char *cause;
		cl_uint dimensions;
		size_t global[4], local[4], offset[4];
	} cases[] = {
		{ CL_INVALID_WORK_DIMENSION, "not 0", 0, { 1 }, { 1 }, {} },
		{ CL_INVALID_WORK_DIMENSION, "not 4", 4, { 1, 1, 1, 1 }, { 1, 1, 1, 1 }, {} },
		{ CL_INVALID_GLOBAL_OFFSET, "dimension 1", 2, { 1, 2 }, { 1, 1 }, { 0, SIZE_MAX } },
		{ CL_INVALID_WORK_GROUP_SIZE,
		  "3 does not divide global size 8",
		  1,
		  { 8 },
		  { 3 },
		  {} },
		{ CL_INVALID_WORK_GROUP_SIZE, "local size 0", 1, { 8 }, { 0 }, {} },
		{ CL_INVALID_WORK_GROUP_SIZE, "over the limit", 2, { max, 2 }, { max, 2 }, {} },
		{ CL_INVALID_WORK_ITEM_SIZE, "over the limit", 1, { max + 1 }, { max + 1 }, {} },
		{ CL_OUT_OF_RESOURCES, "work-items", 2, { 1ull << 40, 1ull << 40 }, { 1, 1 }, {} },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_REFUSED(cases[i].code, cases[i].cause,
			       clEnqueueNDRangeKernel(rig->queue, kernel, cases[i].dimensions,
						      cases[i].offset, cases[i].global,
						      cases[i].local, 0, NULL, NULL));
	rig_run(rig, kernel, max, max);
}

TEST_F(cl, unknown_name_is_answered_with_the_known_ones)
{
	cl_program program = rig_program(&self->rig, source, NULL);

	EXPECT_NOT_MADE(CL_INVALID_KERNEL_NAME, "'mix' among 'mix_all;fixed;idle'",
			clCreateKernel(program, "mix", &self->status));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "name is NULL",
			clCreateKernel(program, NULL, &self->status));
}

TEST_HARNESS_MAIN
