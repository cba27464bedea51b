// SPDX-License-Identifier: MIT
/* Kernels that break C's rules in ways that other OpenCL compilers only warn of. */
#include "fixture.h"

TEST_F(cl, a_missing_cast_draws_only_a_warning)
{
	static const char source[] = "kernel void k(global int *out) {"
				     "	global int2 *pair = out;"
				     "	ulong address = out;"
				     "	*pair = (int2)(3, address == (ulong)out);"
				     "}";
	struct rig *rig = &self->rig;
	cl_program program = rig_program(rig, source, NULL);
	cl_kernel kernel = rig_kernel_of(rig, program, "k");
	int out[2];
	cl_mem buffer = rig_buffer(rig, sizeof(out), NULL);

	EXPECT_NE(NULL, strstr(rig_build_log(rig, program), "warning: incompatible pointer types"));
	SET_ARG(kernel, 0, buffer);
	rig_run(rig, kernel, 1, 1);
	rig_read(rig, buffer, out, sizeof(out));
	EXPECT_EQ(3, out[0]);
	EXPECT_EQ(1, out[1]);
}

TEST_HARNESS_MAIN
