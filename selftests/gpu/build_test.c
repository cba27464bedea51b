// SPDX-License-Identifier: MIT
/* Building for a GPU. Unlike the other tests here, these need the compiler. */
#include "fixture.h"

#include "actor.h"
#include "compiler/abi.h"

static const char *log_of_failure(struct rig *rig, const char *source, const char *options)
{
	cl_program program = rig_source(rig, source);

	CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL) - CL_BUILD_PROGRAM_FAILURE);
	return rig_build_log(rig, program);
}

TEST_F(cl, what_a_gpu_lacks_fails_the_build)
{
	static const struct {
		const char *source, *cause;
	} cases[] = {
		{ "kernel void k(void) { printf(\"a\"); }", "kernel 'k' has printf" },
		{ "kernel void k(image2d_t i) {}", "image" },
		{ "global int g; kernel void k(global int *p) { *p = g++; }",
		  "program scope variable" },
		{ "kernel void k(global int *p) { *p = sub_group_any(*p); }", "sub_group_any" },
		{ "struct s { char c[4000]; }; kernel void k(struct s s) {}",
		  "bytes of arguments" },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		const char *log = log_of_failure(&self->rig, cases[i].source, "-cl-std=CL3.0");

		EXPECT_NE(NULL, strstr(log, cases[i].cause))
		TH_LOG("%s", log);
	}
}

TEST_F(cl, maths_builds_beside_local_memory)
{
	const char *source =
		"kernel void k(global double *p, local double *l) { *l = fmod(p[0], sinh(p[1])); p[2] = l[1]; }";

	EXPECT_NE(NULL, rig_kernel(&self->rig, source, "k", NULL));
}

TEST_F(cl, a_table_of_pointers_builds)
{
	const char *source =
		"constant int a[] = { 1, 3 }, b[] = { 2, 4 }; constant int *constant both[] = { a, b };"
		"kernel void k(global int *p) { *p = both[p[0] & 1][p[1]]; }";

	EXPECT_NE(NULL, rig_kernel(&self->rig, source, "k", NULL));
}

TEST_F(cl, exact_division_is_refused)
{
	cl_program program = rig_source(&self->rig, "kernel void k(void) {}");

	EXPECT_REFUSED(CL_INVALID_BUILD_OPTIONS, "no correctly rounded",
		       clBuildProgram(program, 0, NULL, "-cl-fp32-correctly-rounded-divide-sqrt",
				      NULL, NULL));
}

TEST_F(cl, groups_are_uniform)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = rig_kernel(rig, "kernel void k(void) {}", "k", "-cl-std=CL3.0");
	const size_t global = 10, local = 4;

	EXPECT_REFUSED(CL_INVALID_WORK_GROUP_SIZE, "does not divide",
		       clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &global, &local, 0, NULL,
					      NULL));
}

TEST_F(cl, a_program_is_compiled_and_linked)
{
	struct rig *rig = &self->rig;
	cl_program object = rig_source(rig, "#include \"act.cl\""), linked;
	cl_mem out = rig_buffer(rig, ACT_GROUP * sizeof(cl_uint), NULL);
	cl_kernel kernel;
	cl_uint mark;

	CHECK(clCompileProgram(object, 0, NULL, "-Iselftests/gpu", 0, NULL, NULL, NULL, NULL));
	linked = clLinkProgram(rig->context, 0, NULL, NULL, 1, &object, NULL, NULL, &self->status);
	CHECK(self->status);
	kernel = rig_kernel_of(rig, linked, "act");
	CHECK(clReleaseProgram(linked));
	SET_ARG(kernel, 0, out);
	SET_ARG(kernel, 1, (cl_uint)ACT_MARK);
	SET_ARG(kernel, 2, 100);
	rig_run(rig, kernel, 1, 1);
	rig_read(rig, out, &mark, sizeof(mark));
	EXPECT_EQ(100 + ACT_MARK_OF(0, 0, 1, 0, 1) + ACT_MARK_OF(1, 0, 1, 0, 1) +
			  ACT_MARK_OF(2, 0, 1, 0, 1),
		  mark);
}

TEST_F(cl, a_stored_binary_of_each_version_runs)
{
	char path[64];

	for (int version = 1; version <= HALTER_GPU_ABI_VERSION; version++) {
		snprintf(path, sizeof(path), "selftests/promises/binaries/gpu_%d.bin", version);
		setenv("ACT_BINARY", path, 1);
		EXPECT_TRUE(still_works(&self->rig));
	}
}

TEST(a_gpus_binary_runs_on_the_cpu_too)
{
	struct rig rig;

	setenv("HALTER_ENGINE", "cpu", 1);
	rig_open(&rig, 0);
	EXPECT_TRUE(marks_once(&rig, (size_t[]){ 1, 2, 3 }, (size_t[]){ 8, 6, 4 },
			       (size_t[]){ 4, 3, 1 }));
	rig_close(&rig);
}

TEST_HARNESS_MAIN
