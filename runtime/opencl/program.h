/* SPDX-License-Identifier: MIT */
/* Programs. */
#ifndef HALTER_OPENCL_PROGRAM_H
#define HALTER_OPENCL_PROGRAM_H

#include <pthread.h>

#include "core/program.h"
#include "opencl/object.h"

/* The outcome of one clBuildProgram(). It never changes, so a reference is all that a reader needs. */
struct ocl_build {
	struct core_ref ref;
	struct core_program *core; /* NULL if the build failed */
	char *options;
	char *log;
	char *kernel_names;
};

struct _cl_program {
	struct ocl_object object;
	enum core_program_format format;
	char *input; /* followed by a NUL */
	size_t input_size;

	pthread_mutex_t lock; /* of the rest */
	struct ocl_build *build; /* the latest; NULL before the first */
	bool is_building;
	unsigned int attached; /* kernels, which forbid another build */
};

/* Keeps the built program as it is, and gives it out, until ocl_program_detach(). */
cl_int ocl_program_attach(const struct ocl_call *call, cl_program program,
			  const struct core_program **core);
void ocl_program_detach(cl_program program);

#endif
