// SPDX-License-Identifier: MIT
#include "actor.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_program act_program(struct rig *rig)
{
	static unsigned char bytes[1 << 16];
	const unsigned char *binary = bytes;
	char path[PATH_MAX] = "";
	cl_program program;
	cl_int status;
	size_t size;
	FILE *file;

	if (readlink("/proc/self/exe", path, sizeof(path) - sizeof("/act.bin")) < 0)
		abort();
	memcpy(strrchr(path, '/'), "/act.bin", sizeof("/act.bin"));
	file = fopen(getenv("ACT_BINARY") ?: path, "rb");
	if (!file)
		abort();
	size = fread(bytes, 1, sizeof(bytes), file);
	fclose(file);
	program = clCreateProgramWithBinary(rig->context, 1, &rig->device, &size, &binary, NULL,
					    &status);
	CHECK(status);
	return program;
}

cl_kernel actor(struct rig *rig, enum act what, cl_mem out, cl_uint n, cl_uint limit_ms)
{
	cl_program program = act_program(rig);
	cl_kernel kernel;

	CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	kernel = rig_kernel_of(rig, program, "act");
	CHECK(clReleaseProgram(program));
	SET_ARG(kernel, 0, out);
	SET_ARG(kernel, 1, (cl_uint)what);
	SET_ARG(kernel, 2, n);
	CHECK(__ti_set_kernel_timeout_ms(kernel, limit_ms));
	return kernel;
}

cl_event act(struct rig *rig, cl_command_queue queue, cl_kernel kernel, size_t groups,
	     cl_event after)
{
	const size_t local = ACT_GROUP, global = groups * local;
	cl_event *event = rig_event(rig);

	CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, !!after,
				     after ? &after : NULL, event));
	return *event;
}

bool marks_once(struct rig *rig, const size_t offset[3], const size_t global[3],
		const size_t local[3])
{
	const size_t count = global[0] * global[1] * global[2];
	cl_mem buffer = rig_buffer(rig, count * sizeof(cl_uint), NULL);
	cl_uint *words = malloc(count * sizeof(*words));
	size_t wrong = 0;

	rig_launch(rig, actor(rig, ACT_MARK, buffer, 1, 0), 3, offset, global, local);
	rig_read(rig, buffer, words, count * sizeof(*words));
	for (size_t i = 0; i < count; i++) {
		const size_t ids[] = { i % global[0], i / global[0] % global[1],
				       i / global[0] / global[1] };
		cl_uint mark = 1;

		for (unsigned int d = 0; d < 3; d++)
			mark += ACT_MARK_OF(d, ids[d] / local[d], global[d] / local[d],
					    ids[d] + offset[d], global[d]);
		wrong += words[i] != mark;
	}
	free(words);
	return !wrong;
}

bool still_works(struct rig *rig)
{
	return marks_once(rig, (size_t[3]){}, (size_t[]){ 5 * ACT_GROUP, 1, 1 },
			  (size_t[]){ ACT_GROUP, 1, 1 });
}
