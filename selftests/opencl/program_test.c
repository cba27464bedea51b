// SPDX-License-Identifier: MIT
/* Programs from source and from binaries, and builds that fail. */
#include "fixture.h"
#include "steps.h"

static const char source[] = "kernel void first(global int *p) { *p = VALUE; }\n"
			     "kernel void second(void) { }\n";

#define BUILD_STATUS(program) \
	QUERY(cl_int, ProgramBuild, program, self->rig.device, CL_PROGRAM_BUILD_STATUS)

static cl_int build(cl_program program, const char *options)
{
	return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

/* What the program's first kernel stores. */
static cl_int result_of(struct rig *rig, cl_program program)
{
	cl_kernel kernel = clCreateKernel(program, "first", NULL);
	cl_mem cell = cell_new(rig);

	SET_ARG(kernel, 0, cell);
	rig_run(rig, kernel, 1, 1);
	CHECK(clReleaseKernel(kernel));
	return cell_value(rig, cell);
}

static unsigned char *binary_of(cl_program program, size_t *size)
{
	unsigned char *binary;

	CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(*size), size, NULL));
	binary = malloc(*size);
	CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));
	return binary;
}

static cl_program load(FIXTURE_DATA(cl) * self, const unsigned char *binary, size_t size)
{
	cl_int binary_status = 1;
	cl_program program =
		clCreateProgramWithBinary(self->rig.context, 1, &self->rig.device, &size, &binary,
					  &binary_status, &self->status);

	CHECK(binary_status - self->status);
	return program;
}

TEST_F(cl, strings_are_joined)
{
	const char *strings[] = { "kernel void first(IGNORED", "global int *p) ", "{ *p = 3; }" };
	const size_t lengths[] = { 18, 16, 0 };
	cl_program program =
		clCreateProgramWithSource(self->rig.context, 3, strings, lengths, NULL);

	EXPECT_STREQ("kernel void first(global int *p) { *p = 3; }",
		     QUERY_TEXT(Program, program, CL_PROGRAM_SOURCE));
	CHECK(build(program, NULL));
	EXPECT_EQ(3, result_of(&self->rig, program));
	CHECK(clReleaseProgram(program));

	strings[1] = NULL;
	EXPECT_NOT_MADE(
		CL_INVALID_VALUE, "string 1 is NULL",
		clCreateProgramWithSource(self->rig.context, 3, strings, NULL, &self->status));
}

TEST_F(cl, queries_before_and_after_the_build)
{
	struct rig *rig = &self->rig;
	cl_program program = rig_source(rig, source);
	size_t size;

	EXPECT_EQ(CL_BUILD_NONE, BUILD_STATUS(program));
	EXPECT_EQ(0, QUERY(size_t, Program, program, CL_PROGRAM_BINARY_SIZES));
	EXPECT_STREQ("", rig_build_log(rig, program));
	EXPECT_EQ(CL_INVALID_PROGRAM_EXECUTABLE,
		  clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, 0, NULL, &size));

	CHECK(build(program, "-DVALUE=1"));
	EXPECT_EQ(CL_BUILD_SUCCESS, BUILD_STATUS(program));
	EXPECT_EQ(2, QUERY(size_t, Program, program, CL_PROGRAM_NUM_KERNELS));
	EXPECT_STREQ("first;second", QUERY_TEXT(Program, program, CL_PROGRAM_KERNEL_NAMES));
	EXPECT_STREQ("-DVALUE=1",
		     QUERY_TEXT(ProgramBuild, program, rig->device, CL_PROGRAM_BUILD_OPTIONS));
	EXPECT_EQ(CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
		  QUERY(cl_uint, ProgramBuild, program, rig->device, CL_PROGRAM_BINARY_TYPE));
}

TEST_F(cl, rebuild_waits_for_the_kernels_to_go)
{
	struct rig *rig = &self->rig;
	cl_program program = rig_program(rig, source, "-DVALUE=1");
	cl_kernel kernels[2];
	cl_uint count;

	EXPECT_EQ(1, result_of(rig, program));
	EXPECT_REFUSED(CL_INVALID_VALUE, "has 2 kernels",
		       clCreateKernelsInProgram(program, 1, kernels, NULL));
	CHECK(clCreateKernelsInProgram(program, 2, kernels, &count));
	EXPECT_EQ(2, count);
	EXPECT_STREQ("second", QUERY_TEXT(Kernel, kernels[1], CL_KERNEL_FUNCTION_NAME));
	CHECK(clReleaseKernel(kernels[0]));
	EXPECT_REFUSED(CL_INVALID_OPERATION, "still has kernels", build(program, "-DVALUE=2"));
	CHECK(clReleaseKernel(kernels[1]));
	CHECK(build(program, "-DVALUE=2"));
	EXPECT_EQ(2, result_of(rig, program));
}

static void CL_CALLBACK count_kernels(cl_program program, void *count)
{
	CHECK(clCreateKernelsInProgram(program, 0, NULL, count));
}

TEST_F(cl, callback_finds_the_program_built)
{
	cl_program program = rig_source(&self->rig, source);
	cl_uint count = 0;

	CHECK(clBuildProgram(program, 1, &self->rig.device, "-DVALUE=1", count_kernels, &count));
	EXPECT_EQ(2, count);
	EXPECT_REFUSED(CL_INVALID_VALUE, "no callback",
		       clBuildProgram(program, 0, NULL, NULL, NULL, &count));
	EXPECT_REFUSED(CL_INVALID_VALUE, "device list",
		       clBuildProgram(program, 1, NULL, NULL, NULL, NULL));
}

TEST_F(cl, program_that_does_not_compile)
{
	struct rig *rig = &self->rig;
	cl_program program = rig_source(rig, source);

	EXPECT_REFUSED(CL_BUILD_PROGRAM_FAILURE, "undeclared identifier 'VALUE'",
		       build(program, NULL));
	EXPECT_EQ(CL_BUILD_ERROR, BUILD_STATUS(program));
	EXPECT_NE(NULL, strstr(rig_build_log(rig, program), ":1:41: error:"));
	EXPECT_NOT_MADE(CL_INVALID_PROGRAM_EXECUTABLE, "not been built",
			clCreateKernel(program, "first", &self->status));
	CHECK(build(program, "-DVALUE=1"));
	EXPECT_EQ(1, result_of(rig, program));
}

TEST_F(cl, bad_options)
{
	cl_program program = rig_source(&self->rig, source);

	EXPECT_REFUSED(CL_INVALID_BUILD_OPTIONS, "-cl-go-faster",
		       build(program, "-DVALUE=1 -cl-go-faster"));
	EXPECT_EQ(CL_BUILD_ERROR, BUILD_STATUS(program));
	EXPECT_NE(NULL, strstr(rig_build_log(&self->rig, program), "-cl-go-faster"));
}

TEST_F(cl, binary_runs_as_its_source_did)
{
	size_t size, again_size;
	unsigned char *binary = binary_of(rig_program(&self->rig, source, "-DVALUE=2"), &size);
	cl_program program = load(self, binary, size);
	unsigned char *again = binary_of(program, &again_size);

	ASSERT_EQ(size, again_size);
	EXPECT_EQ(0, memcmp(binary, again, size));
	free(again);
	free(binary);
	EXPECT_STREQ("", QUERY_TEXT(Program, program, CL_PROGRAM_SOURCE));
	CHECK(build(program, NULL));
	EXPECT_EQ(2, result_of(&self->rig, program));
	CHECK(clReleaseProgram(program));
}

TEST_F(cl, executable_binary_needs_no_build)
{
	size_t size;
	unsigned char *binary = binary_of(rig_program(&self->rig, source, "-DVALUE=2"), &size);
	cl_program program = load(self, binary, size);

	free(binary);
	EXPECT_EQ(2, result_of(&self->rig, program));
	CHECK(clReleaseProgram(program));
}

TEST_F(cl, corrupt_binaries_are_refused)
{
	size_t size;
	unsigned char *binary = binary_of(rig_program(&self->rig, source, "-DVALUE=2"), &size);

	EXPECT_NOT_MADE(CL_INVALID_VALUE, "empty", load(self, binary, 0));
	EXPECT_NOT_MADE(CL_INVALID_BINARY, "unusable",
			load(self, (const unsigned char *)source, sizeof(source)));
	for (size_t i = 0; i < size; i += i < 64 ? 1 : 97) {
		EXPECT_NOT_MADE(CL_INVALID_BINARY, "unusable",
				load(self, binary, size - 1 - i ?: 1));
		binary[i] ^= 0x10;
		EXPECT_NOT_MADE(CL_INVALID_BINARY, "unusable", load(self, binary, size));
		binary[i] ^= 0x10;
	}
	free(binary);
}

TEST_HARNESS_MAIN
