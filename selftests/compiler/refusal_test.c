// SPDX-License-Identifier: MIT
/* What cannot run is refused by the build call, with its name and the cause in the log. */
#include "kselftest_harness.h"

#include "support.h"

static bool refused(const char *source, const char *options, cl_int error, const char *cause)
{
	cl_program program;
	struct rig rig;
	cl_int status;
	bool right;

	rig_open(&rig, 0);
	program = rig_source(&rig, source);
	status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
	right = status == error && strstr(rig_build_log(&rig, program), cause);
	if (!right)
		printf("# status %d, and the log: %s\n", status, rig_build_log(&rig, program));
	rig_close(&rig);
	return right;
}

static bool bad_program(const char *source, const char *cause)
{
	return refused(source, "", CL_BUILD_PROGRAM_FAILURE, cause);
}

static bool bad_options(const char *options, const char *cause)
{
	return refused("kernel void k(void) {}", options, CL_INVALID_BUILD_OPTIONS, cause);
}

TEST(an_undefined_function)
{
	EXPECT_TRUE(bad_program("int absent(int); kernel void k(global int *p) { *p = absent(1); }",
				"'absent' is called, but no such function is defined"));
}

TEST(an_undefined_variable)
{
	EXPECT_TRUE(bad_program("extern constant int absent;"
				"kernel void k(global int *p) { *p = absent; }",
				"'absent' is used, but no such variable is defined"));
}

TEST(recursion)
{
	EXPECT_TRUE(bad_program("int odd(int); int even(int n) { return !n || odd(n - 1); }"
				"int odd(int n) { return n && even(n - 1); }"
				"kernel void k(global int *p) { *p = even(*p); }",
				"'even' is recursive"));
}

TEST(inline_assembly)
{
	EXPECT_TRUE(bad_program("kernel void spin(void) { __asm__ volatile(\"1: jmp 1b\"); }",
				"'spin' holds inline assembly"));
}

TEST(code_that_the_loader_would_run)
{
	EXPECT_TRUE(bad_program("__asm__(\"nop\"); kernel void k(void) {}", "holds assembly"));
	EXPECT_TRUE(bad_program("__attribute__((constructor)) void f(void) { for (;;); }"
				"kernel void k(void) {}",
				"has a constructor"));
}

TEST(a_variable_cannot_choose_its_section)
{
	struct rig rig;

	rig_open(&rig, 0);
	rig_run(&rig,
		rig_kernel(&rig,
			   "__attribute__((used, section(\".init_array\"))) constant long wild = 8;"
			   "kernel void k(void) {}",
			   "k", NULL),
		1, 1);
	rig_close(&rig);
}

TEST(an_impossible_width)
{
	EXPECT_TRUE(bad_program("__attribute__((intel_reqd_sub_group_size(12))) kernel void k() {}",
				"'k' requires a sub-group size that is not a power of two"));
}

TEST(options_of_clang_itself)
{
	EXPECT_TRUE(bad_options("-fplugin=evil.so", "unknown build option '-fplugin=evil.so'"));
	EXPECT_TRUE(bad_options("-o file", "unknown build option '-o'"));
	EXPECT_TRUE(bad_options("@file", "unknown build option '@file'"));
	EXPECT_TRUE(bad_options("-D@file", "'@file' is not the name of a macro"));
	EXPECT_TRUE(bad_options("-U @file", "'@file' is not the name of a macro"));
}

TEST(malformed_options)
{
	EXPECT_TRUE(bad_options("-DA=1 -I", "'-I' needs a value"));
	EXPECT_TRUE(bad_options("-I \"some where", "never closed"));
	EXPECT_TRUE(bad_options("-cl-std=CL2.7", "use CL1.0, CL1.1, CL1.2, CL2.0 or CL3.0"));
}

TEST_HARNESS_MAIN
