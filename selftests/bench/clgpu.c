// SPDX-License-Identifier: MIT
/*
 * The figures of the GPU's engine: clgpu stop|wait|vendor-wait...
 *
 * stop: how long after its limit each endless kernel has ended, by the host's clock from the enqueue
 * to the return of clFinish(); and what 1,000 such stops add to the process.
 * wait: how long a small kernel takes, while a dispatch of 2 s runs on another queue.
 * Each prints "name value unit", and exits with 1 past a target. vendor-wait has none.
 */
#include <dirent.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure.h"
#include "target.h"

#include <CL/cl_ext_halter.h>

#define LIMIT_MS 10
#define STOPS 143 /* of each kernel */
#define GROUP 64
#define MAX_WAITS 4000

#define MOST_LATE_MS 1
#define MOST_WAIT_MS 3
#define MOST_GROWTH_KIB 64

static const char *const endless_names[] = {
	"empty_loop",
	"goto_loop_with_two_entries",
	"loop_with_a_barrier",
	"spin_on_an_atomic",
	"loop_of_one_item",
	"loop_in_a_function",
	"a_billion_short_items",
};

static const char source[] = "kernel void count(global int *p) { atomic_inc(p); }\n"
			     "kernel void churn(global float *p)\n"
			     "{\n"
			     "	float x = get_local_id(0);\n"
			     "	for (int i = 0; i < 2000; i++)\n"
			     "		x = x * 0.999f + 0.5f;\n"
			     "	if (x < 0)\n"
			     "		*p = x;\n"
			     "}\n";

/* The buffer is the one that the stopped kernel had. */
static void check_counting(cl_command_queue queue, cl_kernel count, cl_mem cells)
{
	const cl_int zeros[3] = {};
	cl_int counted;

	SET_ARG(count, 0, cells);
	launch(queue, count, 1000 * GROUP, GROUP, NULL);
	read_buffer(queue, cells, sizeof(counted), &counted);
	require(counted == 1000 * GROUP, "a kernel after a stop has miscounted");
	CHECK(clEnqueueWriteBuffer(queue, cells, CL_TRUE, 0, sizeof(zeros), zeros, 0, NULL, NULL));
}

static double lateness_ms(cl_command_queue queue, cl_kernel kernel, size_t global)
{
	const double start = now();
	cl_event event;
	double late;

	launch(queue, kernel, global, GROUP, &event);
	CHECK(clFinish(queue));
	late = 1e3 * (now() - start) - LIMIT_MS;
	require(event_status(event) == CL_ERROR_KERNEL_TIMEOUT_TI, "a kernel did not time out");
	require(late >= 0, "a kernel was stopped before its limit");
	CHECK(clReleaseEvent(event));
	return late;
}

static int entry_count(const char *path)
{
	DIR *directory = opendir(path);
	int count = 0;

	require(directory, "there is no /proc");
	while (readdir(directory))
		count++;
	closedir(directory);
	return count;
}

static int handle_count(void)
{
	return entry_count("/proc/self/fd") + entry_count("/proc/self/task");
}

static cl_kernel endless_kernel(const struct target *target, const char *name, cl_mem cells)
{
	cl_kernel kernel = build_kernel(target, "#include \"selftests/opencl/endless.cl\"", name);

	SET_ARG(kernel, 0, cells);
	CHECK(__ti_set_kernel_timeout_ms(kernel, LIMIT_MS));
	return kernel;
}

static bool measure_stops(const struct target *target)
{
	cl_command_queue queue = new_queue(target, CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI);
	cl_mem cells = new_buffer(target, 3 * sizeof(cl_int), (cl_int[3]){});
	cl_kernel count = build_kernel(target, source, "count");
	/* Far more than a GPU holds at once, or runs in the time. */
	const size_t global = 1ull << 40;
	double growth = 0;
	bool is_met = true;
	int handles = 0;

	for (size_t i = 0; i < ARRAY_SIZE(endless_names); i++) {
		cl_kernel kernel = endless_kernel(target, endless_names[i], cells);
		double late[STOPS];

		/* The first launch makes the machine code. */
		lateness_ms(queue, kernel, global);
		check_counting(queue, count, cells);
		growth -= mallinfo2().uordblks;
		handles -= handle_count();
		for (int stop = 0; stop < STOPS; stop++) {
			late[stop] = lateness_ms(queue, kernel, global);
			check_counting(queue, count, cells);
		}
		growth += mallinfo2().uordblks;
		handles += handle_count();
		report(endless_names[i], "median", percentile(late, STOPS, 50), "ms");
		report(endless_names[i], "worst", percentile(late, STOPS, 100), "ms");
		is_met &= percentile(late, STOPS, 100) < MOST_LATE_MS;
		CHECK(clReleaseKernel(kernel));
	}
	report("growth", "heap", growth / 1024, "KiB");
	report("growth", "descriptors_and_threads", handles, "");
	return is_met && growth / 1024 < MOST_GROWTH_KIB && !handles;
}

static bool measure_waits(const struct target *target)
{
	cl_kernel churn = build_kernel(target, source, "churn"),
		  count = build_kernel(target, source, "count");
	cl_mem cell = new_buffer(target, sizeof(cl_int), (cl_int[1]){});
	cl_command_queue other = new_queue(target, 0);
	static double waits[MAX_WAITS];
	size_t global = 1 << 20, samples = 0;
	uint64_t random = 1;
	double seconds;
	cl_event huge;

	SET_ARG(churn, 0, cell);
	SET_ARG(count, 0, cell);
	timed_launch(other, count, GROUP, GROUP);
	timed_launch(other, churn, global, 256);
	while ((seconds = timed_launch(other, churn, global, 256)) < 0.1)
		global *= 4;
	launch(other, churn, (size_t)(2 / seconds * global) / 256 * 256, 256, &huge);
	CHECK(clFlush(other));
	/* At random, so that a launch may come at any point of a slice. */
	for (pause_for(0.01); event_status(huge) > CL_COMPLETE && samples < MAX_WAITS;) {
		waits[samples++] = 1e3 * timed_launch(target->queue, count, GROUP, GROUP);
		pause_for(1e-6 * (next_random(&random) % 2000));
	}
	CHECK(clFinish(other));
	require(samples && event_status(huge) == CL_COMPLETE, "the huge dispatch has failed");
	report("wait", "samples", samples, "");
	report("wait", "median", percentile(waits, samples, 50), "ms");
	report("wait", "p99", percentile(waits, samples, 99), "ms");
	report("wait", "worst", percentile(waits, samples, 100), "ms");
	return percentile(waits, samples, 99) < MOST_WAIT_MS;
}

/* A loader that cannot load the implementation that it is given may take another. */
static void name_gpu(const struct target *target)
{
	cl_device_type type;
	char name[256];

	CHECK(clGetDeviceInfo(target->device, CL_DEVICE_NAME, sizeof(name), name, NULL));
	CHECK(clGetDeviceInfo(target->device, CL_DEVICE_TYPE, sizeof(type), &type, NULL));
	fprintf(stderr, "On %s\n", name);
	require(type & CL_DEVICE_TYPE_GPU, "the device is no GPU");
}

int main(int argc, char **argv)
{
	struct target target;
	bool is_met = true;

	open_target(&target);
	name_gpu(&target);
	for (int i = 1; i < argc; i++) {
		if (!strcmp(argv[i], "stop")) {
			is_met &= measure_stops(&target);
		} else if (!strcmp(argv[i], "wait") || !strcmp(argv[i], "vendor-wait")) {
			is_met &= measure_waits(&target) || *argv[i] == 'v';
		} else {
			fputs("usage: clgpu stop|wait|vendor-wait...\n", stderr);
			return EXIT_SETUP;
		}
	}
	return is_met ? EXIT_SUCCESS : EXIT_FAILURE;
}
