// SPDX-License-Identifier: MIT
/*
 * An OpenCL application that holds the device for as long as it is told to.
 *
 *	tenant [QUEUES]
 *
 * It launches a kernel on each queue, with more work-groups than there are compute units. None can
 * end before standard input has. It prints "running" once as many have begun as there are compute
 * units, and exits with 0 if all the results are right in the end.
 */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support.h"

#define MAX_QUEUES 8
#define GROUP 16
#define GROUPS_PER_UNIT 16

struct gate {
	atomic_int open;
	atomic_uint arrivals;
};

/* A work-group that is run twice, or loses its state while it is parked, leaves a wrong sum. */
static const char source[] = "kernel void hold(volatile global int *gate, global uint *sums)\n"
			     "{\n"
			     "	uint sum = sums[get_global_id(0)] + 3 * get_global_id(0) + 1;\n"
			     "	sums[get_global_id(0)] = sum;\n"
			     "	if (!get_local_id(0))\n"
			     "		atomic_inc(gate + 1);\n"
			     "	while (!gate[0]);\n"
			     "	sums[get_global_id(0)] += sum;\n"
			     "}\n";

static bool sums_are_right(struct rig *rig, cl_mem buffer, size_t count)
{
	cl_uint sums[count];

	rig_read(rig, buffer, sums, sizeof(sums));
	for (size_t i = 0; i < count; i++) {
		if (sums[i] != 2 * (3 * i + 1)) {
			fprintf(stderr, "tenant: work-item %zu left %u\n", i, sums[i]);
			return false;
		}
	}
	return true;
}

static void hold(struct gate *gate, cl_uint units)
{
	while (gate->arrivals < units)
		usleep(10000);
	puts("running");
	fflush(stdout);
	while (getchar() != EOF)
		;
	gate->open = 1;
}

int main(int argc, char **argv)
{
	const long count = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
	static struct gate gate __attribute__((aligned(4096)));
	cl_command_queue queues[MAX_QUEUES];
	size_t global, local = GROUP;
	cl_mem sums[MAX_QUEUES];
	bool right = true;
	cl_kernel kernel;
	struct rig rig;
	cl_uint units;

	if (count < 1 || count > MAX_QUEUES) {
		fprintf(stderr, "usage: tenant [QUEUES], from 1 to %d\n", MAX_QUEUES);
		return 2;
	}

	rig_open(&rig, 0);
	CHECK(clGetDeviceInfo(rig.device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(units), &units,
			      NULL));
	global = (size_t)units * GROUPS_PER_UNIT * GROUP;
	kernel = rig_kernel(&rig, source, "hold", NULL);
	SET_ARG(kernel, 0, rig_host_buffer(&rig, sizeof(gate), &gate));
	for (long i = 0; i < count; i++) {
		queues[i] = i ? rig_queue(&rig, 0) : rig.queue;
		sums[i] = rig_buffer(&rig, global * sizeof(cl_uint), NULL);
		SET_ARG(kernel, 1, sums[i]);
		CHECK(clEnqueueNDRangeKernel(queues[i], kernel, 1, NULL, &global, &local, 0, NULL,
					     NULL));
		CHECK(clFlush(queues[i]));
	}

	hold(&gate, units);

	for (long i = 0; i < count; i++) {
		CHECK(clFinish(queues[i]));
		right &= sums_are_right(&rig, sums[i], global);
	}
	rig_close(&rig);
	return !right;
}
