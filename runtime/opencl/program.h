/* SPDX-License-Identifier: MIT */
/* Programs. */
#ifndef HALTER_OPENCL_PROGRAM_H
#define HALTER_OPENCL_PROGRAM_H

#include <pthread.h>

#include "core/program.h"
#include "opencl/platform.h"

/* The outcome of one build or link. It never changes, so a reference is all that a reader needs. */
struct ocl_build {
	struct core_ref ref;
	struct core_program *core; /* NULL if the build failed */
	char *options;
	char *log;
	char *kernel_names;
};

struct _cl_program {
	struct ocl_object object;
	struct ocl_devices devices; /* all have the same binary, so a build is for them all */
	enum core_program_format format;
	char *input; /* a source is followed by a NUL; SPIR-V has its constants set */
	size_t input_size; /* a linked program is a binary of none */
	const void *original; /* SPIR-V as it was given */

	pthread_mutex_t lock; /* of the rest */
	struct ocl_build *build; /* the latest; NULL before the first */
	bool is_building;
	unsigned int attached; /* kernels, which forbid another build */
};

/* The caller fills in the @size bytes of input. With no @devices, it has the context's. */
cl_program ocl_program_new(cl_context context, struct ocl_devices devices,
			   enum core_program_format format, size_t size);

/* A program as it was at one moment, while another thread may be building it. */
struct ocl_snapshot {
	cl_program program;
	struct ocl_build *build; /* held, unless it is NULL */
	const struct core_program *core;
	cl_build_status status;
	const void *binary;
	size_t binary_size;
	enum halter_program_kind kind; /* of the binary */
};

void ocl_snapshot_take(struct ocl_snapshot *now, cl_program program);
void ocl_snapshot_drop(struct ocl_snapshot *now);

/* Builds an executable binary that the application has not built. A failure is left in its log. */
void ocl_program_load(cl_program program);

/* Keeps the built program as it is, and gives it out, until ocl_program_detach(). */
cl_int ocl_program_attach(const struct ocl_call *call, cl_program program,
			  const struct core_program **core);
void ocl_program_detach(cl_program program);

#endif
