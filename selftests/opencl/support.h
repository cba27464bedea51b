/* SPDX-License-Identifier: MIT */
/*
 * Helpers for tests that are plain OpenCL programs. A helper that fails says why and aborts, which
 * fails the one test, since each runs in a process of its own.
 *
 *	struct rig rig;
 *
 *	rig_open(&rig, 0);
 *	kernel = rig_kernel(&rig, "kernel void k(global int *p, int n) { ... }", "k", NULL);
 *	buffer = rig_buffer(&rig, sizeof(data), NULL);
 *	SET_ARG(kernel, 0, buffer);
 *	SET_ARG(kernel, 1, 7);
 *	rig_run(&rig, kernel, 64, 0);
 *	rig_read(&rig, buffer, data, sizeof(data));
 *	rig_close(&rig);
 */
#ifndef HALTER_SELFTESTS_OPENCL_SUPPORT_H
#define HALTER_SELFTESTS_OPENCL_SUPPORT_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_ext_halter.h>

/* Ends the test unless @call returns CL_SUCCESS. */
#define CHECK(call) check_status(call, #call, __FILE__, __LINE__)

/* Sets a kernel argument to @value, whose type gives its size. */
#define SET_ARG(kernel, index, value)                                  \
	CHECK(clSetKernelArg(kernel, index, sizeof(__typeof__(value)), \
			     (__typeof__(value)[]){ value }))

#define SET_LOCAL_ARG(kernel, index, size) CHECK(clSetKernelArg(kernel, index, size, NULL))

struct rig_object;

/* A context and a queue. What the rig_ functions return belongs to the rig, until rig_close(). */
struct rig {
	cl_platform_id platform;
	cl_device_id device;
	cl_context context;
	cl_command_queue queue;

	pthread_mutex_t lock;
	pthread_cond_t heard;
	char *messages; /* to the context's callback, a line each */
	struct rig_object *objects;
};

void check_status(cl_int status, const char *call, const char *file, int line);

/* Opens the first device of the first platform. @properties are those of rig->queue. */
void rig_open(struct rig *rig, cl_command_queue_properties properties);
void rig_open_with(struct rig *rig, const cl_context_properties *list,
		   cl_command_queue_properties properties);

/* The context has all of @devices, and the queue the first. */
void rig_open_on(struct rig *rig, cl_uint count, const cl_device_id *devices);
void rig_close(struct rig *rig);

/* A real one, and not the CPU in its part. */
bool rig_is_on_gpu(const struct rig *rig);

cl_command_queue rig_queue(struct rig *rig, cl_command_queue_properties properties);
cl_command_queue rig_queue_with(struct rig *rig, const cl_queue_properties *list);
cl_event rig_user_event(struct rig *rig);

/* A place for an enqueue to store its event. */
cl_event *rig_event(struct rig *rig);

/* A program that is not built yet. */
cl_program rig_source(struct rig *rig, const char *source);

/* These print the build log if the build fails. @options may be NULL. */
cl_program rig_program(struct rig *rig, const char *source, const char *options);
cl_kernel rig_kernel(struct rig *rig, const char *source, const char *name, const char *options);

cl_kernel rig_kernel_of(struct rig *rig, cl_program program, const char *name);
const char *rig_build_log(struct rig *rig, cl_program program);

/* A buffer that holds a copy of @data, or zeros if that is NULL. */
cl_mem rig_buffer(struct rig *rig, size_t size, const void *data);

/* A buffer that is the application's own @memory. */
cl_mem rig_host_buffer(struct rig *rig, size_t size, void *memory);
cl_mem rig_buffer_with(struct rig *rig, cl_mem_flags flags, size_t size, void *memory);
cl_mem rig_sub_buffer(struct rig *rig, cl_mem parent, cl_mem_flags flags, size_t origin,
		      size_t size);
cl_mem rig_image(struct rig *rig, cl_mem_flags flags, const cl_image_format *format,
		 const cl_image_desc *desc, void *memory);
void rig_read(struct rig *rig, cl_mem buffer, void *data, size_t size);

/* Launches @kernel and waits for it to succeed. @offset and @local may be NULL. */
void rig_launch(struct rig *rig, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
		const size_t *global, const size_t *local);

/* The same in one dimension. A @local of 0 leaves the choice to the implementation. */
void rig_run(struct rig *rig, cl_kernel kernel, size_t global, size_t local);

/* Whether the context's callback was given @text since the last call. If not, prints what it got. */
bool rig_heard(struct rig *rig, const char *text);

/* Waits until the context's callback has been given @text. */
void rig_await(struct rig *rig, const char *text);

cl_int event_status(cl_event event);

/* Waits for @event to end, well or badly, and returns its status. */
cl_int final_status(cl_event event);

#endif
