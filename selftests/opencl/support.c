// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

/* One thing that a rig owns: any one of the members is set. */
struct rig_object {
	struct rig_object *next;
	cl_command_queue queue;
	cl_program program;
	cl_kernel kernel;
	cl_event event;
	cl_mem buffer;
	char *text;
};

void check_status(cl_int status, const char *call, const char *file, int line)
{
	if (status == CL_SUCCESS)
		return;
	fprintf(stderr, "# %s:%d: %s is %d\n", file, line, call, status);
	abort();
}

static void *zeros(size_t size)
{
	void *memory = calloc(1, size);

	if (!memory)
		abort();
	return memory;
}

static void print_as_comment(const char *text)
{
	while (*text) {
		int length = (int)strcspn(text, "\n");

		fprintf(stderr, "# %.*s\n", length, text);
		text += length + (text[length] == '\n');
	}
}

static struct rig_object *add_object(struct rig *rig)
{
	struct rig_object *object = zeros(sizeof(*object));

	pthread_mutex_lock(&rig->lock);
	object->next = rig->objects;
	rig->objects = object;
	pthread_mutex_unlock(&rig->lock);
	return object;
}

static void release_object(struct rig_object *object)
{
	if (object->queue)
		CHECK(clReleaseCommandQueue(object->queue));
	if (object->program)
		CHECK(clReleaseProgram(object->program));
	if (object->kernel)
		CHECK(clReleaseKernel(object->kernel));
	if (object->event)
		CHECK(clReleaseEvent(object->event));
	if (object->buffer)
		CHECK(clReleaseMemObject(object->buffer));
	free(object->text);
	free(object);
}

static void CL_CALLBACK hear(const char *message, const void *info, size_t size, void *data)
{
	struct rig *rig = data;
	char *messages;

	pthread_mutex_lock(&rig->lock);
	if (rig->messages) {
		if (asprintf(&messages, "%s%s\n", rig->messages, message) < 0)
			abort();
		free(rig->messages);
		rig->messages = messages;
		pthread_cond_broadcast(&rig->heard);
	}
	pthread_mutex_unlock(&rig->lock);
}

void rig_open(struct rig *rig, cl_command_queue_properties properties)
{
	rig_open_with(rig, NULL, properties);
}

/* With no @devices, it takes the platform's first. */
static void open_rig(struct rig *rig, const cl_context_properties *list, cl_uint count,
		     const cl_device_id *devices, cl_command_queue_properties properties)
{
	cl_int status;

	*rig = (struct rig){
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.heard = PTHREAD_COND_INITIALIZER,
		.messages = zeros(1),
	};
	CHECK(clGetPlatformIDs(1, &rig->platform, NULL));
	CHECK(clGetDeviceIDs(rig->platform, CL_DEVICE_TYPE_ALL, 1, &rig->device, NULL));
	if (devices)
		rig->device = devices[0];
	rig->context = clCreateContext(list, count, devices ?: &rig->device, hear, rig, &status);
	CHECK(status);
	rig->queue = rig_queue(rig, properties);
}

void rig_open_with(struct rig *rig, const cl_context_properties *list,
		   cl_command_queue_properties properties)
{
	open_rig(rig, list, 1, NULL, properties);
}

void rig_open_on(struct rig *rig, cl_uint count, const cl_device_id *devices)
{
	open_rig(rig, NULL, count, devices, 0);
}

bool rig_is_on_gpu(const struct rig *rig)
{
	cl_bool is_unified;

	CHECK(clGetDeviceInfo(rig->device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(is_unified),
			      &is_unified, NULL));
	return !is_unified;
}

static void finish(cl_command_queue queue)
{
	cl_int finish_status = clFinish(queue);

	if (finish_status != CL_CONTEXT_TERMINATED_KHR)
		CHECK(finish_status);
}

void rig_close(struct rig *rig)
{
	for (struct rig_object *object = rig->objects; object; object = object->next)
		if (object->queue)
			finish(object->queue);
	while (rig->objects) {
		struct rig_object *object = rig->objects;

		rig->objects = object->next;
		release_object(object);
	}
	CHECK(clReleaseContext(rig->context));

	pthread_mutex_lock(&rig->lock);
	free(rig->messages);
	rig->messages = NULL;
	pthread_mutex_unlock(&rig->lock);
}

cl_command_queue rig_queue(struct rig *rig, cl_command_queue_properties properties)
{
	const cl_queue_properties list[] = { CL_QUEUE_PROPERTIES, properties, 0 };

	return rig_queue_with(rig, list);
}

cl_command_queue rig_queue_with(struct rig *rig, const cl_queue_properties *list)
{
	struct rig_object *object = add_object(rig);
	cl_int status;

	object->queue =
		clCreateCommandQueueWithProperties(rig->context, rig->device, list, &status);
	CHECK(status);
	return object->queue;
}

cl_event rig_user_event(struct rig *rig)
{
	struct rig_object *object = add_object(rig);
	cl_int status;

	object->event = clCreateUserEvent(rig->context, &status);
	CHECK(status);
	return object->event;
}

cl_event *rig_event(struct rig *rig)
{
	return &add_object(rig)->event;
}

cl_program rig_source(struct rig *rig, const char *source)
{
	struct rig_object *object = add_object(rig);
	cl_int status;

	object->program = clCreateProgramWithSource(rig->context, 1, &source, NULL, &status);
	CHECK(status);
	return object->program;
}

cl_program rig_program(struct rig *rig, const char *source, const char *options)
{
	cl_program program = rig_source(rig, source);
	cl_int build_status = clBuildProgram(program, 0, NULL, options, NULL, NULL);

	if (build_status != CL_SUCCESS)
		print_as_comment(rig_build_log(rig, program));
	CHECK(build_status);
	return program;
}

cl_kernel rig_kernel(struct rig *rig, const char *source, const char *name, const char *options)
{
	return rig_kernel_of(rig, rig_program(rig, source, options), name);
}

cl_kernel rig_kernel_of(struct rig *rig, cl_program program, const char *name)
{
	struct rig_object *object = add_object(rig);
	cl_int status;

	object->kernel = clCreateKernel(program, name, &status);
	check_status(status, name, __FILE__, __LINE__);
	return object->kernel;
}

const char *rig_build_log(struct rig *rig, cl_program program)
{
	struct rig_object *object = add_object(rig);
	size_t size;

	CHECK(clGetProgramBuildInfo(program, rig->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
	object->text = zeros(size);
	CHECK(clGetProgramBuildInfo(program, rig->device, CL_PROGRAM_BUILD_LOG, size, object->text,
				    NULL));
	return object->text;
}

cl_mem rig_buffer(struct rig *rig, size_t size, const void *data)
{
	void *blank = data ? NULL : zeros(size);
	cl_mem buffer =
		rig_buffer_with(rig, CL_MEM_COPY_HOST_PTR, size, data ? (void *)data : blank);

	free(blank);
	return buffer;
}

cl_mem rig_host_buffer(struct rig *rig, size_t size, void *memory)
{
	return rig_buffer_with(rig, CL_MEM_USE_HOST_PTR, size, memory);
}

cl_mem rig_buffer_with(struct rig *rig, cl_mem_flags flags, size_t size, void *memory)
{
	struct rig_object *object = add_object(rig);
	cl_int status;

	object->buffer = clCreateBuffer(rig->context, flags, size, memory, &status);
	CHECK(status);
	return object->buffer;
}

cl_mem rig_image(struct rig *rig, cl_mem_flags flags, const cl_image_format *format,
		 const cl_image_desc *desc, void *memory)
{
	struct rig_object *object = add_object(rig);
	cl_int status;

	object->buffer = clCreateImage(rig->context, flags, format, desc, memory, &status);
	CHECK(status);
	return object->buffer;
}

cl_mem rig_sub_buffer(struct rig *rig, cl_mem parent, cl_mem_flags flags, size_t origin,
		      size_t size)
{
	const cl_buffer_region region = { origin, size };
	struct rig_object *object = add_object(rig);
	cl_int status;

	object->buffer =
		clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
	CHECK(status);
	return object->buffer;
}

void rig_read(struct rig *rig, cl_mem buffer, void *data, size_t size)
{
	CHECK(clEnqueueReadBuffer(rig->queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
}

void rig_launch(struct rig *rig, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
		const size_t *global, const size_t *local)
{
	cl_event event;
	cl_int launch_status = clEnqueueNDRangeKernel(rig->queue, kernel, dimensions, offset,
						      global, local, 0, NULL, &event);

	if (launch_status == CL_SUCCESS) {
		launch_status = final_status(event);
		CHECK(clReleaseEvent(event));
	}
	if (launch_status != CL_SUCCESS) {
		pthread_mutex_lock(&rig->lock);
		print_as_comment(rig->messages);
		pthread_mutex_unlock(&rig->lock);
	}
	CHECK(launch_status);
}

void rig_run(struct rig *rig, cl_kernel kernel, size_t global, size_t local)
{
	rig_launch(rig, kernel, 1, NULL, &global, local ? &local : NULL);
}

bool rig_heard(struct rig *rig, const char *text)
{
	bool found;

	pthread_mutex_lock(&rig->lock);
	found = strstr(rig->messages, text);
	if (!found)
		print_as_comment(rig->messages);
	rig->messages[0] = '\0';
	pthread_mutex_unlock(&rig->lock);
	return found;
}

void rig_await(struct rig *rig, const char *text)
{
	pthread_mutex_lock(&rig->lock);
	while (!strstr(rig->messages, text))
		pthread_cond_wait(&rig->heard, &rig->lock);
	pthread_mutex_unlock(&rig->lock);
}

cl_int event_status(cl_event event)
{
	cl_int status;

	CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
			     NULL));
	return status;
}

cl_int final_status(cl_event event)
{
	cl_int wait_status = clWaitForEvents(1, &event);

	if (wait_status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
		CHECK(wait_status);
	return event_status(event);
}
