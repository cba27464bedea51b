// SPDX-License-Identifier: MIT
#include <assert.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "front_end.h"

#define VERSION getenv("BUILTINS_SPIRV")

bool through_spirv(void)
{
	const char *version = VERSION;

	return version && *version;
}

static void translate(int source, int module)
{
	char from[32], to[32];
	char *argv[] = { "scripts/spirv.sh", VERSION, from, to, "-xcl", "-w", NULL };
	int status;
	pid_t child;

	snprintf(from, sizeof(from), "/proc/self/fd/%d", source);
	snprintf(to, sizeof(to), "/proc/self/fd/%d", module);
	if (posix_spawn(&child, argv[0], NULL, NULL, argv, environ) ||
	    waitpid(child, &status, 0) != child || status)
		abort();
}

static cl_program create_from_spirv(struct rig *rig, const char *source)
{
	int text = memfd_create("source", 0), module = memfd_create("module", 0);
	cl_program program;
	cl_int status;
	void *words;
	off_t size;

	if (dprintf(text, "%s", source) < 0)
		abort();
	translate(text, module);
	size = lseek(module, 0, SEEK_END);
	words = mmap(NULL, size, PROT_READ, MAP_PRIVATE, module, 0);
	assert(words != MAP_FAILED);
	program = clCreateProgramWithIL(rig->context, words, size, &status);
	CHECK(status);
	munmap(words, size);
	close(module);
	close(text);
	return program;
}

cl_kernel build_kernel(struct rig *rig, const char *source, const char *name)
{
	cl_program program;
	cl_kernel kernel;

	if (!through_spirv())
		return rig_kernel(rig, source, name, "-cl-std=CL3.0");

	program = create_from_spirv(rig, source);
	if (clBuildProgram(program, 0, NULL, NULL, NULL, NULL) != CL_SUCCESS) {
		printf("# %s\n", rig_build_log(rig, program));
		fflush(stdout);
		abort();
	}
	kernel = rig_kernel_of(rig, program, name);
	CHECK(clReleaseProgram(program));
	return kernel;
}
