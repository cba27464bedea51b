// SPDX-License-Identifier: MIT
/*
 * What slicing costs a lone dispatch of about 2 s. One kernel does the same work in two shapes:
 * as many short work-groups, which the device slices, and as one looping work-group for each unit,
 * which it cannot. The shapes take turns.
 *
 * Prints "name value unit": the median time of each shape, and the median ratio within a pair.
 */
#include <math.h>
#include <stdlib.h>

#include "measure.h"
#include "target.h"

#define GROUP 64
#define MAX_PAIRS 9

/* The sum covers every piece of work, and is the same however they are dealt out. */
static const char source[] =
	"kernel void work(global uint *sum, uint pieces)\n"
	"{\n"
	"    for (uint piece = 0; piece < pieces; piece++) {\n"
	"        uint x = piece * get_global_size(0) + get_global_id(0);\n"
	"        for (int i = 0; i < 1000; i++) x = (x ^ (x >> 13)) * 0x9e3779b1u;\n"
	"        if (x % 4096 == 1) atomic_add(sum, x);\n"
	"    }\n"
	"}\n";

struct work {
	struct target target;
	cl_kernel kernel;
	size_t units;
};

/* Returns the seconds that @groups take, with @pieces for each work-item. */
static double run(const struct work *work, size_t groups, cl_uint pieces, cl_uint *sum)
{
	cl_mem buffer = new_buffer(&work->target, sizeof(*sum), &(cl_uint){ 0 });
	double seconds;

	SET_ARG(work->kernel, 0, buffer);
	SET_ARG(work->kernel, 1, pieces);
	seconds = timed_launch(work->target.queue, work->kernel, groups * GROUP, GROUP);
	read_buffer(work->target.queue, buffer, sizeof(*sum), sum);
	CHECK(clReleaseMemObject(buffer));
	return seconds;
}

/* The first launch compiles the kernel. */
static cl_uint pieces_lasting(const struct work *work, double seconds)
{
	cl_uint sum;

	run(work, work->units, 1, &sum);
	for (cl_uint pieces = 16;; pieces *= 2) {
		double taken = run(work, work->units, pieces, &sum);

		if (taken >= seconds / 10)
			return ceil(pieces * seconds / taken);
	}
}

int main(void)
{
	double sliced[MAX_PAIRS], whole[MAX_PAIRS], ratios[MAX_PAIRS];
	const size_t pairs = SIZE(MAX_PAIRS, 2);
	cl_uint pieces, sliced_sum, whole_sum;
	struct work work;

	open_target(&work.target);
	work.kernel = build_kernel(&work.target, source, "work");
	work.units = unit_count(&work.target);
	pieces = pieces_lasting(&work, SIZE(2.0, 0.02));

	/* The order within a pair alternates, so that a drift in the machine's speed cancels. */
	for (size_t i = 0; i < pairs; i++) {
		if (i % 2)
			whole[i] = run(&work, work.units, pieces, &whole_sum);
		sliced[i] = run(&work, work.units * pieces, 1, &sliced_sum);
		if (!(i % 2))
			whole[i] = run(&work, work.units, pieces, &whole_sum);
		require(sliced_sum == whole_sum, "the two shapes have different results");
		ratios[i] = sliced[i] / whole[i];
	}
	report("slicing", "sliced", 1e3 * percentile(sliced, pairs, 50), "ms");
	report("slicing", "whole", 1e3 * percentile(whole, pairs, 50), "ms");
	report("slicing", "ratio", percentile(ratios, pairs, 50), "x");

	CHECK(clReleaseKernel(work.kernel));
	close_target(&work.target);
	return EXIT_SUCCESS;
}
