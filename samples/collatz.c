// SPDX-License-Identifier: MIT
/*
 * An ordinary OpenCL program, which knows nothing of Halter. It counts the steps from each of some
 * numbers down to 1, by Collatz's rule. From 0 it never gets there.
 *
 *	cc collatz.c -lOpenCL && halter run --timeout 250ms -- ./a.out 0 27
 */
#define CL_TARGET_OPENCL_VERSION 120

#include <stdio.h>
#include <stdlib.h>

#include <CL/cl.h>

static const char *source = "kernel void collatz(ulong n, global ulong *steps)\n"
			    "{\n"
			    "	for (*steps = 0; n != 1; ++*steps)\n"
			    "		n = n % 2 ? 3 * n + 1 : n / 2;\n"
			    "}\n";

static void check(cl_int status, const char *what)
{
	if (status == CL_SUCCESS)
		return;
	fprintf(stderr, "collatz: cannot %s: OpenCL error %d\n", what, status);
	exit(EXIT_FAILURE);
}

static void count(cl_command_queue queue, cl_kernel kernel, cl_mem result, cl_ulong n)
{
	const size_t one = 1;
	cl_ulong steps;
	cl_event done;
	cl_int status;

	check(clSetKernelArg(kernel, 0, sizeof(n), &n), "set an argument");
	check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &result), "set an argument");
	status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, &done);
	check(status, "launch");
	if (clEnqueueReadBuffer(queue, result, CL_TRUE, 0, sizeof(steps), &steps, 1, &done, NULL))
		printf("%lu: no answer\n", n);
	else
		printf("%lu: %lu steps\n", n, steps);
	clReleaseEvent(done);
}

int main(int argc, char **argv)
{
	cl_platform_id platform;
	cl_command_queue queue;
	cl_device_id device;
	cl_context context;
	cl_program program;
	cl_kernel kernel;
	cl_mem result;
	cl_int status;

	check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
	check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	check(status, "make a context");
	queue = clCreateCommandQueue(context, device, 0, &status);
	check(status, "make a queue");
	program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
	check(status, "make a program");
	check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build");
	kernel = clCreateKernel(program, "collatz", &status);
	check(status, "make a kernel");
	result = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_ulong), NULL, &status);
	check(status, "make a buffer");

	for (int i = 1; i < argc; i++)
		count(queue, kernel, result, strtoul(argv[i], NULL, 10));

	clReleaseMemObject(result);
	clReleaseKernel(kernel);
	clReleaseProgram(program);
	clReleaseCommandQueue(queue);
	clReleaseContext(context);
	return EXIT_SUCCESS;
}
