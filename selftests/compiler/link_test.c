// SPDX-License-Identifier: MIT
/* Separate compiling and linking, and the variables that kernels share. */
#include "fixture.h"

#define C3 "-cl-std=CL3.0"
#define CALLER "int f(void); kernel void k(global int *p) { *p = f(); }"

static cl_program compile(struct rig *rig, const char *source)
{
	cl_program program = rig_source(rig, source);

	CHECK(clCompileProgram(program, 0, NULL, C3, 0, NULL, NULL, NULL, NULL));
	return program;
}

static cl_program join(struct rig *rig, const char *options, cl_program a, cl_program b,
		       cl_int *status)
{
	return clLinkProgram(rig->context, 0, NULL, options, b ? 2 : 1, (cl_program[]){ a, b },
			     NULL, NULL, status);
}

static cl_int run(struct rig *rig, cl_program program, const char *name)
{
	cl_kernel kernel = rig_kernel_of(rig, program, name);
	cl_mem out = rig_buffer(rig, sizeof(cl_int), NULL);
	cl_int result;

	SET_ARG(kernel, 0, out);
	rig_run(rig, kernel, 1, 1);
	rig_read(rig, out, &result, sizeof(result));
	return result;
}

static cl_program_binary_type type_of(struct rig *rig, cl_program program)
{
	cl_program_binary_type type;

	CHECK(clGetProgramBuildInfo(program, rig->device, CL_PROGRAM_BINARY_TYPE, sizeof(type),
				    &type, NULL));
	return type;
}

static cl_program by_way_of_binary(struct rig *rig, cl_program program)
{
	unsigned char *binary;
	cl_int status;
	size_t size;

	CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, NULL));
	binary = malloc(size);
	CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));
	CHECK(clReleaseProgram(program));
	program = clCreateProgramWithBinary(rig->context, 1, &rig->device, &size,
					    (const unsigned char **)&binary, NULL, &status);
	free(binary);
	CHECK(status);
	return program;
}

TEST_F(cl, a_stored_library_links)
{
	struct rig *rig = &self->rig;
	cl_program caller = compile(rig, CALLER), library, whole;

	EXPECT_EQ(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, type_of(rig, caller));
	EXPECT_NOT_MADE(CL_INVALID_PROGRAM_EXECUTABLE, "not been built or linked",
			clCreateKernel(caller, "k", &self->status));
	library = join(rig, "-create-library", compile(rig, "global int n = 6;"),
		       compile(rig, "extern global int n; int f(void) { return ++n; }"),
		       &self->status);
	library = by_way_of_binary(rig, library);
	EXPECT_EQ(CL_PROGRAM_BINARY_TYPE_LIBRARY, type_of(rig, library));
	whole = join(rig, NULL, caller, library, &self->status);
	ASSERT_EQ(CL_SUCCESS, self->status);
	EXPECT_EQ(CL_PROGRAM_BINARY_TYPE_EXECUTABLE, type_of(rig, whole));
	EXPECT_EQ(7, run(rig, whole, "k"));
	EXPECT_EQ(8, run(rig, whole, "k"));
	EXPECT_NOT_MADE(CL_INVALID_OPERATION, "neither a compiled object nor a library",
			join(rig, NULL, whole, NULL, &self->status));
	EXPECT_REFUSED(CL_INVALID_OPERATION, "made by linking",
		       clBuildProgram(whole, 0, NULL, NULL, NULL, NULL));
	CHECK(clReleaseProgram(library));
	CHECK(clReleaseProgram(whole));
}

TEST_F(cl, a_failed_link_has_a_log)
{
	struct rig *rig = &self->rig;
	cl_program caller = compile(rig, CALLER), failed;

	failed = join(rig, NULL, caller, NULL, &self->status);
	EXPECT_EQ(CL_LINK_PROGRAM_FAILURE, self->status);
	EXPECT_NE(NULL, strstr(rig_build_log(rig, failed), "'f' is called, but no such function"));
	CHECK(clReleaseProgram(failed));
	failed = join(rig, NULL, caller, caller, &self->status);
	EXPECT_EQ(CL_LINK_PROGRAM_FAILURE, self->status);
	EXPECT_NE(NULL, strstr(rig_build_log(rig, failed), "multiply defined"));
	CHECK(clReleaseProgram(failed));
	EXPECT_NOT_MADE(CL_INVALID_LINKER_OPTIONS, "-shared",
			join(rig, "-shared", caller, NULL, &self->status));
}

TEST_F(cl, each_call_has_its_own_options)
{
	struct rig *rig = &self->rig;
	cl_program program = rig_source(rig, "kernel void k(void) {}"), linked;

	EXPECT_REFUSED(CL_INVALID_BUILD_OPTIONS, "only for linking",
		       clBuildProgram(program, 0, NULL, "-create-library", NULL, NULL));
	EXPECT_REFUSED(
		CL_INVALID_COMPILER_OPTIONS, "only for linking",
		clCompileProgram(program, 0, NULL, "-create-library", 0, NULL, NULL, NULL, NULL));
	CHECK(clBuildProgram(program, 0, NULL, "-I how-to-create-library", NULL, NULL));
	EXPECT_EQ(CL_PROGRAM_BINARY_TYPE_EXECUTABLE, type_of(rig, program));

	program = compile(rig, "kernel void k(void) {}");
	EXPECT_NOT_MADE(CL_INVALID_LINKER_OPTIONS, "unknown link option '-DN'",
			join(rig, "-DN", program, NULL, &self->status));
	EXPECT_NOT_MADE(CL_INVALID_LINKER_OPTIONS, "needs -create-library",
			join(rig, "-enable-link-options", program, NULL, &self->status));
	linked = join(rig, "-enable-link-options -create-library", program, NULL, &self->status);
	EXPECT_EQ(CL_PROGRAM_BINARY_TYPE_LIBRARY, type_of(rig, linked));
	CHECK(clReleaseProgram(linked));
	linked = join(rig, "-cl-fast-relaxed-math -cl-denorms-are-zero", program, NULL,
		      &self->status);
	EXPECT_EQ(CL_PROGRAM_BINARY_TYPE_EXECUTABLE, type_of(rig, linked));
	CHECK(clReleaseProgram(linked));
}

TEST_F(cl, embedded_headers)
{
	struct rig *rig = &self->rig;
	const char *names[] = { "a dir/outer.h", "a dir/inner.h", "a dir/inner.h" };
	cl_program program = rig_source(rig, "#include \"a dir/outer.h\"\n"
					     "kernel void k(global int *p) { *p = VALUE; }");

	/* The second round finds the first in the cache, and must not take it. */
	for (int value = 1; value <= 2; value++) {
		const cl_program headers[] = {
			rig_source(rig, "#include \"inner.h\""),
			rig_source(rig, value == 1 ? "#define VALUE 1" : "#define VALUE 2"),
			rig_source(rig, "#error the first of a name counts"),
		};
		cl_program whole;

		CHECK(clCompileProgram(program, 0, NULL, NULL, 3, headers, names, NULL, NULL));
		whole = join(rig, NULL, program, NULL, &self->status);
		EXPECT_EQ(value, run(rig, whole, "k"));
		CHECK(clReleaseProgram(whole));
	}
}

TEST_F(cl, kernels_share_the_variables_of_their_program)
{
	static const char source[] =
		"struct s { char c; double d; float3 v; global int *p; constant char *text; };"
		"global int array[1000] = { 1, 2, 3 };"
		"global struct s s __attribute__((aligned(4096))) ="
		"	{ -1, 2.0, (float3)(1, 2, 3), &array[2], &\"abc\"[1] };"
		"global int *constant fixed = &array[1];"
		"kernel void step(global int *p) { static global int n; *s.p += 10; *p = ++n; }"
		"kernel void sum(global int *p)"
		"{ *p = s.c + s.d + s.v.z + array[2] + *s.text + *fixed + array[999] +"
		"	(size_t)&s % 4096; }";
	struct rig *rig = &self->rig;
	cl_program program = rig_program(rig, source, C3);
	const int start = -1 + 2 + 3 + 3 + 'b' + 2;

	EXPECT_EQ(start, run(rig, program, "sum"));
	EXPECT_EQ(1, run(rig, program, "step"));
	EXPECT_EQ(2, run(rig, program, "step"));
	EXPECT_EQ(start + 20, run(rig, program, "sum"));
	EXPECT_EQ(start, run(rig, rig_program(rig, source, C3), "sum"));
	EXPECT_LT(4000, QUERY(size_t, ProgramBuild, program, rig->device,
			      CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE));
}

TEST_F(cl, a_generic_pointer_knows_its_space)
{
	static const char source[] =
		"int space(int *p) { return !!to_global(p) + 2 * !!to_local(p) + 4 * !!to_private(p)"
		"	+ 8 * (get_fence(p) == CLK_LOCAL_MEM_FENCE); }"
		"kernel void k(global int *g) { local int l; int p, *all[] = { g, &l, &p };"
		"	for (int i = 0; i < 3 + *g; i++) *all[i] = 0;"
		"	*g = space(all[*g]) << 8 | space(all[*g + 1]) << 4 | space(all[*g + 2]); }";

	EXPECT_EQ(0x1a4, run(&self->rig, rig_program(&self->rig, source, C3), "k"));
}

TEST_HARNESS_MAIN
