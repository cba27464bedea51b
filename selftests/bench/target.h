/* SPDX-License-Identifier: MIT */
/* The implementation under test, through OpenCL 1.2 alone. A call that fails ends the program. */
#ifndef HALTER_BENCH_TARGET_H
#define HALTER_BENCH_TARGET_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define CHECK(status) check_status(status, #status, __FILE__, __LINE__)
#define SET_ARG(kernel, index, value) CHECK(clSetKernelArg(kernel, index, sizeof(value), &(value)))

struct target {
	cl_device_id device;
	cl_context context;
	cl_command_queue queue;
};

void check_status(cl_int status, const char *what, const char *file, int line);

/* A context and an in-order queue on the first device of the first platform. */
void open_target(struct target *target);
void close_target(const struct target *target);

cl_command_queue new_queue(const struct target *target, cl_command_queue_properties properties);

cl_uint unit_count(const struct target *target);

/* A buffer that holds a copy of @data. */
cl_mem new_buffer(const struct target *target, size_t bytes, void *data);
void read_buffer(cl_command_queue queue, cl_mem buffer, size_t bytes, void *data);

/* Builds with no options. */
cl_kernel build_kernel(const struct target *target, const char *source, const char *name);

void launch(cl_command_queue queue, cl_kernel kernel, size_t global, size_t local, cl_event *event);

/* Returns the seconds from the enqueue to the return of clFinish(). */
double timed_launch(cl_command_queue queue, cl_kernel kernel, size_t global, size_t local);

cl_int event_status(cl_event event);

#endif
