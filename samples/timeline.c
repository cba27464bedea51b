// SPDX-License-Identifier: MIT
/*
 * Makes the trace that the README's picture is drawn from:
 *
 *	halter run --trace timeline.json -- build/samples/timeline
 *
 * An endless kernel is stopped at its limit. Then a huge dispatch runs on the same queue, while
 * small kernels from another queue get in between its slices.
 */
#define CL_TARGET_OPENCL_VERSION 120

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <CL/cl.h>
#include <CL/cl_ext_halter.h>

#define LIMIT_MS 10
#define GROUP 256
#define HUGE_ITEMS (3 << 17)
#define SMALL_KERNELS 5
#define PAUSE_US 3000

static const char *source =
	"float churn(float x, int n)\n"
	"{\n"
	"	for (int i = 0; i < n; i++)\n"
	"		x = x * x * 0.25f + 0.5f;\n"
	"	return x;\n"
	"}\n"
	"\n"
	"#define ID get_global_id(0)\n"
	"kernel void huge(global float *out) { out[ID] = churn(ID % 2, 500); }\n"
	"kernel void small(global float *out) { out[ID] = churn(ID % 2, 25000); }\n"
	"kernel void endless(global float *out) { for (;;); }\n";

static cl_context context;
static cl_program program;

static void check(cl_int status, const char *what)
{
	if (status == CL_SUCCESS)
		return;
	fprintf(stderr, "timeline: cannot %s: OpenCL error %d\n", what, status);
	exit(EXIT_FAILURE);
}

static cl_kernel make_kernel(const char *name, size_t items)
{
	cl_kernel kernel;
	cl_mem buffer;
	cl_int status;

	kernel = clCreateKernel(program, name, &status);
	check(status, "make a kernel");
	buffer = clCreateBuffer(context, 0, items * sizeof(float), NULL, &status);
	check(status, "make a buffer");
	check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "set an argument");
	return kernel;
}

/* @gate may be NULL. */
static void launch(cl_command_queue queue, cl_kernel kernel, size_t items, cl_event gate)
{
	check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &(size_t){ GROUP }, !!gate,
				     gate ? &gate : NULL, NULL),
	      "launch a kernel");
}

static void run(cl_command_queue bulk, cl_command_queue urgent)
{
	cl_kernel endless = make_kernel("endless", 1), huge = make_kernel("huge", HUGE_ITEMS);
	cl_kernel small = make_kernel("small", GROUP);
	cl_int status;
	cl_event gate = clCreateUserEvent(context, &status);

	check(status, "make an event");
	check(__ti_set_kernel_timeout_ms(endless, LIMIT_MS), "set a limit");

	/* A kernel's first launch compiles it, so nothing starts until all three have had one. */
	launch(bulk, endless, HUGE_ITEMS, gate);
	launch(bulk, huge, HUGE_ITEMS, NULL);
	launch(urgent, small, GROUP, gate);
	check(clSetUserEventStatus(gate, CL_COMPLETE), "open the gate");
	usleep(LIMIT_MS * 1000);
	for (int i = 0; i < SMALL_KERNELS; i++) {
		usleep(PAUSE_US);
		launch(urgent, small, GROUP, NULL);
		check(clFinish(urgent), "wait for a small kernel");
	}
	check(clFinish(bulk), "wait for the huge kernel");
}

int main(void)
{
	cl_command_queue queues[2];
	cl_platform_id platform;
	cl_device_id device;
	cl_int status;

	check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
	check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	check(status, "make a context");
	program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
	check(status, "make a program");
	check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build the program");
	for (int i = 0; i < 2; i++) {
		queues[i] = clCreateCommandQueue(context, device,
						 CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI, &status);
		check(status, "make a queue");
	}
	run(queues[0], queues[1]);
	return EXIT_SUCCESS;
}
