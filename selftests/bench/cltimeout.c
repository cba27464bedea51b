// SPDX-License-Identifier: MIT
/*
 * How exactly Halter stops an endless kernel, which holds every compute unit, at a limit of 10 ms.
 *
 * Prints "name value unit": the overshoot in percent of the limit, at the median and at the
 * earliest stop. The device's figures come from the profiling timestamps of a marker on each side,
 * since a command that failed has none. The host's run from the enqueue to the return of
 * clFinish(). Both include the launch. Exits with 1 if a kernel was stopped early.
 */
#include <stdlib.h>

#include "measure.h"
#include "target.h"

#include <CL/cl_ext_halter.h>

#define LIMIT_MS 10
#define MAX_SAMPLES 200
#define GROUP 64
#define GROUPS_PER_UNIT 64

struct overshoots {
	double device[MAX_SAMPLES];
	double host[MAX_SAMPLES];
};

static double overshoot(double seconds)
{
	return 100 * (1e3 * seconds / LIMIT_MS - 1);
}

/* Releases @marker. */
static cl_ulong time_of(cl_event marker)
{
	cl_ulong ns;

	CHECK(clGetEventProfilingInfo(marker, CL_PROFILING_COMMAND_END, sizeof(ns), &ns, NULL));
	CHECK(clReleaseEvent(marker));
	return ns;
}

static void sample(cl_command_queue queue, cl_kernel endless, size_t global, struct overshoots *all,
		   size_t index)
{
	cl_event before, stopped, after;
	double start = now();
	cl_long ns;

	CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &before));
	launch(queue, endless, global, GROUP, &stopped);
	CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &after));
	CHECK(clFinish(queue));
	all->host[index] = overshoot(now() - start);

	require(event_status(stopped) == CL_ERROR_KERNEL_TIMEOUT_TI, "the kernel did not time out");
	CHECK(clReleaseEvent(stopped));
	ns = time_of(after) - time_of(before);
	all->device[index] = overshoot(1e-9 * ns);
}

static void report_clock(const char *name, double *samples, size_t count)
{
	report(name, "median", percentile(samples, count, 50), "%");
	report(name, "earliest", percentile(samples, count, 0), "%");
	require(percentile(samples, count, 0) >= 0, "a kernel was stopped before its limit");
}

int main(void)
{
	const size_t count = SIZE(MAX_SAMPLES, 5);
	struct overshoots all;
	cl_command_queue queue;
	struct target target;
	cl_kernel endless;
	size_t global;

	open_target(&target);
	global = unit_count(&target) * GROUPS_PER_UNIT * GROUP;
	queue = new_queue(&target,
			  CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI | CL_QUEUE_PROFILING_ENABLE);
	endless = build_kernel(&target, "kernel void endless(void) { for (;;); }", "endless");
	CHECK(__ti_set_kernel_timeout_ms(endless, LIMIT_MS));

	/* The first launch compiles the kernel, so its sample is overwritten. */
	sample(queue, endless, global, &all, 0);
	for (size_t i = 0; i < count; i++)
		sample(queue, endless, global, &all, i);
	report_clock("timeout_device", all.device, count);
	report_clock("timeout_host", all.host, count);

	CHECK(clReleaseKernel(endless));
	CHECK(clReleaseCommandQueue(queue));
	close_target(&target);
	return EXIT_SUCCESS;
}
