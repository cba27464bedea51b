// SPDX-License-Identifier: MIT
/* Programs that come as SPIR-V. */
#include <libgen.h>
#include <limits.h>

#define QUEUE_PROPERTIES LIMITED
#include "fixture.h"

#define MAX_WORDS 4096
#define HEADER_WORDS 5

static uint32_t words[MAX_WORDS];

static size_t read_module(const char *name)
{
	char self[PATH_MAX] = "", path[2 * PATH_MAX];
	size_t size;
	FILE *file;

	if (readlink("/proc/self/exe", self, sizeof(self) - 1) < 0)
		abort();
	snprintf(path, sizeof(path), "%s/kernels/%s.spv", dirname(self), name);
	file = fopen(path, "rb");
	if (!file)
		abort();
	size = fread(words, 1, sizeof(words), file);
	fclose(file);
	return size;
}

static cl_program create(struct rig *rig, size_t size)
{
	cl_int status;
	cl_program program = clCreateProgramWithIL(rig->context, words, size, &status);

	CHECK(status);
	return program;
}

static cl_long build_and_run(struct rig *rig, cl_program program)
{
	cl_mem out = rig_buffer(rig, sizeof(cl_long), NULL);
	cl_kernel kernel;
	cl_long result;
	cl_int status;

	CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	kernel = clCreateKernel(program, "k", &status);
	CHECK(status);
	SET_ARG(kernel, 0, out);
	rig_run(rig, kernel, 1, 1);
	rig_read(rig, out, &result, sizeof(result));
	CHECK(clReleaseKernel(kernel));
	return result;
}

TEST_F(cl, a_kernel_runs_and_an_endless_one_is_stopped)
{
	struct {
		cl_char scale;
		cl_int4 offsets;
	} pair = { -2, { .s = { 0, 0, 0, 100 } } };
	struct rig *rig = &self->rig;
	cl_program program = create(rig, read_module("mixed"));
	cl_event *event = rig_event(rig);
	cl_int data[20];
	cl_kernel kernel;
	cl_mem buffer;

	for (int i = 0; i < 20; i++)
		data[i] = i;
	buffer = rig_buffer(rig, sizeof(data), data);
	ASSERT_EQ(CL_SUCCESS, clBuildProgram(program, 0, NULL, NULL, NULL, NULL))
	TH_LOG("%s", rig_build_log(rig, program));
	kernel = rig_kernel_of(rig, program, "mixed");
	SET_ARG(kernel, 0, buffer);
	SET_LOCAL_ARG(kernel, 1, sizeof(data));
	CHECK(clSetKernelArg(kernel, 2, sizeof(pair), &pair));
	rig_run(rig, kernel, 20, 20);
	rig_read(rig, buffer, data, sizeof(data));
	for (int i = 0; i < 20; i++)
		EXPECT_EQ((i + 1) % 20 * -2 + 100 + i % 4 * (i % 4) + 3, data[i]);

	kernel = rig_kernel_of(rig, program, "spin");
	CHECK(__ti_set_kernel_timeout_ms(kernel, 1));
	CHECK(clEnqueueTask(rig->queue, kernel, 0, NULL, event));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(*event));
	CHECK(clReleaseProgram(program));
}

TEST_F(cl, specialisation_constants)
{
	size_t size = read_module("constants");
	cl_program program = create(&self->rig, size);
	uint32_t copy[MAX_WORDS];

	EXPECT_EQ(42, build_and_run(&self->rig, program));
	CHECK(clSetProgramSpecializationConstant(program, 2, 2, &(cl_ushort){ 0xffff }));
	CHECK(clSetProgramSpecializationConstant(program, 3, 8, &(cl_long){ 1L << 40 }));
	EXPECT_EQ((1L << 40) + 0xffff, build_and_run(&self->rig, program));
	CHECK(clSetProgramSpecializationConstant(program, 1, 1, &(cl_uchar){ 0 }));
	EXPECT_EQ(0, build_and_run(&self->rig, program));

	EXPECT_REFUSED(CL_INVALID_SPEC_ID, "no constant 4",
		       clSetProgramSpecializationConstant(program, 4, 1, copy));
	EXPECT_REFUSED(CL_INVALID_VALUE, "a value of 2 bytes",
		       clSetProgramSpecializationConstant(program, 2, 4, copy));
	CHECK(clGetProgramInfo(program, CL_PROGRAM_IL, size, copy, NULL));
	EXPECT_EQ(0, memcmp(words, copy, size));
	CHECK(clReleaseProgram(program));
}

TEST_F(cl, composites_carries_and_high_halves)
{
	const cl_uint a = 0xfffffff0, b = 0x35;
	const cl_long product = (cl_long)(cl_int)a * b;
	const cl_uint want[] = { a,	b,
				 b,	a,
				 a + b, 1,
				 b - a, 1,
				 a - b, 0,
				 b + b, 0,
				 a * b, (cl_ulong)a * b >> 32,
				 a * b, product >> 32 };
	cl_program program = create(&self->rig, read_module("composites"));
	cl_uint got[ARRAY_SIZE(want)] = { a, b };
	cl_mem buffer = rig_buffer(&self->rig, sizeof(got), got);
	cl_kernel kernel;

	ASSERT_EQ(CL_SUCCESS, clBuildProgram(program, 0, NULL, NULL, NULL, NULL))
	TH_LOG("%s", rig_build_log(&self->rig, program));
	kernel = rig_kernel_of(&self->rig, program, "k");
	SET_ARG(kernel, 0, buffer);
	rig_run(&self->rig, kernel, 1, 1);
	rig_read(&self->rig, buffer, got, sizeof(got));
	for (size_t i = 0; i < ARRAY_SIZE(want); i++)
		EXPECT_EQ(want[i], got[i]);
	CHECK(clReleaseProgram(program));
}

TEST_F(cl, what_is_not_a_module_is_refused)
{
	cl_context context = self->rig.context;
	size_t size = read_module("constants");

	EXPECT_NOT_MADE(CL_INVALID_VALUE, "does not start as",
			clCreateProgramWithIL(context, words + 1, size - 4, &self->status));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "cut short",
			clCreateProgramWithIL(context, words, size - 1, &self->status));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "cut short",
			clCreateProgramWithIL(context, words, size - 12, &self->status));
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "memory model",
			clCreateProgramWithIL(context, words, 4 * HEADER_WORDS, &self->status));
	words[1] = 0x10900;
	EXPECT_NOT_MADE(CL_INVALID_VALUE, "newer version",
			clCreateProgramWithIL(context, words, size, &self->status));
}

TEST_F(cl, a_broken_module_is_a_build_error)
{
	size_t size = read_module("constants");
	cl_program program;

	/* The value that OpStore stores, before OpReturn and OpFunctionEnd. */
	words[size / 4 - 3] = 9999;
	program = create(&self->rig, size);
	EXPECT_EQ(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	EXPECT_NE(NULL, strstr(rig_build_log(&self->rig, program), "SPIR-V module is broken"));
	EXPECT_NE(NULL, strstr(rig_build_log(&self->rig, program), "9999"));
	CHECK(clReleaseProgram(program));
}

TEST_HARNESS_MAIN
