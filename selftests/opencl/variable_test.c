// SPDX-License-Identifier: MIT
/* The host's access to program-scope variables, which SYCL's device_global needs. */
#include "fixture.h"

typedef cl_int transfer_fn(cl_command_queue queue, cl_program program, const char *name,
			   cl_bool blocking, size_t size, size_t offset, void *host,
			   cl_uint wait_count, const cl_event *waits, cl_event *event);

static const char source[] = "global int table[3] = { 1, 2, 3 };"
			     "kernel void multiply(void) { table[0] = table[1] * table[2]; }";

static transfer_fn *find(struct rig *rig, const char *name)
{
	return clGetExtensionFunctionAddressForPlatform(rig->platform, name);
}

TEST_F(cl, the_host_reads_and_writes_a_variable)
{
	struct rig *rig = &self->rig;
	transfer_fn *get = find(rig, "clEnqueueReadGlobalVariableINTEL");
	transfer_fn *put = find(rig, "clEnqueueWriteGlobalVariableINTEL");
	cl_program program = rig_program(rig, source, "-cl-std=CL3.0");
	int seven = 7, table[3] = {};

	CHECK(put(rig->queue, program, "table", CL_FALSE, 4, 8, &seven, 0, NULL, NULL));
	rig_run(rig, rig_kernel_of(rig, program, "multiply"), 1, 1);
	CHECK(get(rig->queue, program, "table", CL_TRUE, 12, 0, table, 0, NULL, NULL));
	EXPECT_EQ(14, table[0]);
	EXPECT_EQ(2, table[1]);
	EXPECT_EQ(7, table[2]);

	EXPECT_REFUSED(CL_INVALID_ARG_VALUE, "no variable 'chair'",
		       get(rig->queue, program, "chair", CL_TRUE, 4, 0, table, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "no part of 'table'",
		       put(rig->queue, program, "table", CL_TRUE, 8, 8, table, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "no part of 'table'",
		       put(rig->queue, program, "table", CL_TRUE, 8, -4, table, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "NULL",
		       put(rig->queue, program, "table", CL_TRUE, 4, 0, NULL, 0, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, "not been built",
		       get(rig->queue, rig_source(rig, source), "table", CL_TRUE, 4, 0, table, 0,
			   NULL, NULL));
}

TEST_F(cl, a_read_outlives_the_program)
{
	struct rig *rig = &self->rig;
	transfer_fn *get = find(rig, "clEnqueueReadGlobalVariableINTEL");
	cl_program program =
		clCreateProgramWithSource(rig->context, 1, (const char *[]){ source }, NULL, NULL);
	cl_event gate = rig_user_event(rig);
	int last = 0;

	CHECK(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
	CHECK(get(rig->queue, program, "table", CL_FALSE, 4, 8, &last, 1, &gate, NULL));
	CHECK(clReleaseProgram(program));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clFinish(rig->queue));
	EXPECT_EQ(3, last);
}

TEST_HARNESS_MAIN
