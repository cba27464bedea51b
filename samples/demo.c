// SPDX-License-Identifier: MIT
/*
 * Multiplies two matrices, has an endless kernel stopped, and multiplies again on the same queue.
 *
 *	cc demo.c $(pkg-config --cflags --libs halter) && ./a.out
 */
#define CL_TARGET_OPENCL_VERSION 300

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <CL/cl.h>
#include <CL/cl_ext_halter.h>

#ifndef N
#define N 256
#endif
#define LIMIT_MS 100

static const char *source = "kernel void multiply(global const float *a, global const float *b,\n"
			    "		     global float *c)\n"
			    "{\n"
			    "	size_t x = get_global_id(0), y = get_global_id(1);\n"
			    "	size_t n = get_global_size(0);\n"
			    "	float sum = 0;\n"
			    "\n"
			    "	for (size_t i = 0; i < n; i++)\n"
			    "		sum += a[y * n + i] * b[i * n + x];\n"
			    "	c[y * n + x] = sum;\n"
			    "}\n"
			    "\n"
			    "kernel void endless(void) { for (;;); }\n";

static float a[N][N], b[N][N], c[N][N];

static void check(cl_int status, const char *what)
{
	if (status == CL_SUCCESS)
		return;
	fprintf(stderr, "demo: cannot %s: OpenCL error %d\n", what, status);
	exit(EXIT_FAILURE);
}

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Small whole numbers, so that every sum is exact. */
static void fill(float matrix[N][N])
{
	for (int y = 0; y < N; y++)
		for (int x = 0; x < N; x++)
			matrix[y][x] = (float)(random() % 16);
}

static int count_wrong(void)
{
	int wrong = 0;

	for (int y = 0; y < N; y++) {
		for (int x = 0; x < N; x++) {
			float sum = 0;

			for (int i = 0; i < N; i++)
				sum += a[y][i] * b[i][x];
			wrong += c[y][x] != sum;
		}
	}
	return wrong;
}

static int multiply(cl_context context, cl_command_queue queue, cl_program program)
{
	void *const matrices[] = { a, b, c };
	const size_t global[] = { N, N };
	cl_mem buffers[3];
	cl_kernel kernel;
	cl_int status;
	int wrong;

	fill(a);
	fill(b);
	kernel = clCreateKernel(program, "multiply", &status);
	check(status, "make a kernel");
	for (int i = 0; i < 3; i++) {
		buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(a), matrices[i],
					    &status);
		check(status, "make a buffer");
		check(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "set an argument");
	}
	check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, NULL, 0, NULL, NULL),
	      "launch");
	check(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, sizeof(c), c, 0, NULL, NULL),
	      "read the product");
	for (int i = 0; i < 3; i++)
		clReleaseMemObject(buffers[i]);
	clReleaseKernel(kernel);

	wrong = count_wrong();
	printf("   %d of %d elements are right\n", N * N - wrong, N * N);
	return wrong;
}

static int run_endless(cl_context context, cl_command_queue queue, cl_program program)
{
	const size_t global = 1024;
	cl_event gate, event;
	cl_kernel kernel;
	cl_int status;
	double start;

	kernel = clCreateKernel(program, "endless", &status);
	check(status, "make a kernel");
	check(__ti_set_kernel_timeout_ms(kernel, LIMIT_MS), "set the limit");

	/* The first launch also makes machine code. The gate keeps that off the stopwatch. */
	gate = clCreateUserEvent(context, &status);
	check(status, "make an event");
	check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 1, &gate, &event),
	      "launch");
	start = now_ms();
	check(clSetUserEventStatus(gate, CL_COMPLETE), "open the gate");
	check(clFinish(queue), "finish");
	check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
			     NULL),
	      "read the status");
	printf("   it ended after %.0f ms with status %d%s\n", now_ms() - start, status,
	       status == CL_ERROR_KERNEL_TIMEOUT_TI ? ", CL_ERROR_KERNEL_TIMEOUT_TI" : "");
	clReleaseEvent(event);
	clReleaseEvent(gate);
	clReleaseKernel(kernel);
	return status != CL_ERROR_KERNEL_TIMEOUT_TI;
}

int main(void)
{
	const cl_queue_properties limited[] = { CL_QUEUE_PROPERTIES,
						CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI, 0 };
	cl_platform_id platform;
	cl_command_queue queue;
	cl_device_id device;
	cl_context context;
	cl_program program;
	cl_int status;
	int failures;

	/* Keeps these lines in order with Halter's report, which goes to standard error. */
	setlinebuf(stdout);
	check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
	check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	check(status, "make a context");
	queue = clCreateCommandQueueWithProperties(context, device, limited, &status);
	check(status, "make a queue with time limits");
	program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
	check(status, "make a program");
	check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build the program");

	printf("1. Multiply two %d x %d matrices\n", N, N);
	failures = multiply(context, queue, program);
	printf("2. Run for (;;); with a limit of %d ms\n", LIMIT_MS);
	failures += run_endless(context, queue, program);
	printf("3. Multiply two more on the same queue\n");
	failures += multiply(context, queue, program);

	clReleaseProgram(program);
	clReleaseCommandQueue(queue);
	clReleaseContext(context);
	return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
