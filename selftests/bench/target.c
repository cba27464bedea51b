// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>

#include "measure.h"
#include "target.h"

void check_status(cl_int status, const char *what, const char *file, int line)
{
	if (status == CL_SUCCESS)
		return;
	fprintf(stderr, "%s:%d: OpenCL error %d from %s\n", file, line, status, what);
	exit(EXIT_SETUP);
}

void open_target(struct target *target)
{
	cl_platform_id platform;
	cl_int status;

	CHECK(clGetPlatformIDs(1, &platform, NULL));
	CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &target->device, NULL));
	target->context = clCreateContext(NULL, 1, &target->device, NULL, NULL, &status);
	CHECK(status);
	target->queue = new_queue(target, 0);
}

void close_target(const struct target *target)
{
	CHECK(clReleaseCommandQueue(target->queue));
	CHECK(clReleaseContext(target->context));
}

cl_command_queue new_queue(const struct target *target, cl_command_queue_properties properties)
{
	cl_command_queue queue;
	cl_int status;

	queue = clCreateCommandQueue(target->context, target->device, properties, &status);
	CHECK(status);
	return queue;
}

cl_uint unit_count(const struct target *target)
{
	cl_uint units;

	CHECK(clGetDeviceInfo(target->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(units), &units,
			      NULL));
	return units;
}

cl_mem new_buffer(const struct target *target, size_t bytes, void *data)
{
	cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
	cl_int status;
	cl_mem buffer;

	buffer = clCreateBuffer(target->context, flags, bytes, data, &status);
	CHECK(status);
	return buffer;
}

void read_buffer(cl_command_queue queue, cl_mem buffer, size_t bytes, void *data)
{
	CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL));
}

static void print_build_log(const struct target *target, cl_program program, const char *name)
{
	size_t size = 0;
	char *log;

	clGetProgramBuildInfo(program, target->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
	log = zalloc(size + 1);
	clGetProgramBuildInfo(program, target->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
	fprintf(stderr, "%s: build failed\n%s\n", name, log);
	free(log);
}

cl_kernel build_kernel(const struct target *target, const char *source, const char *name)
{
	cl_program program;
	cl_kernel kernel;
	cl_int status;

	program = clCreateProgramWithSource(target->context, 1, &source, NULL, &status);
	CHECK(status);
	status = clBuildProgram(program, 1, &target->device, "", NULL, NULL);
	if (status != CL_SUCCESS)
		print_build_log(target, program, name);
	CHECK(status);
	kernel = clCreateKernel(program, name, &status);
	CHECK(status);
	CHECK(clReleaseProgram(program));
	return kernel;
}

void launch(cl_command_queue queue, cl_kernel kernel, size_t global, size_t local, cl_event *event)
{
	CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, event));
}

double timed_launch(cl_command_queue queue, cl_kernel kernel, size_t global, size_t local)
{
	double start = now();

	launch(queue, kernel, global, local, NULL);
	CHECK(clFinish(queue));
	return now() - start;
}

cl_int event_status(cl_event event)
{
	cl_int status;

	CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
			     NULL));
	return status;
}
