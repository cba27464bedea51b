// SPDX-License-Identifier: MIT
/*
 * CLBlast's SGEMM: clgemm
 *
 * Prints "name best_ms flops bytes checksum ok|WRONG" for each size, as clbench does. CLBlast picks
 * its kernels and their parameters by the size and by the device's name, type and vendor.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

#include <clblast_c.h>

/* The first call also builds the kernels. */
static void multiply(struct bench *bench, cl_mem product, cl_mem a, cl_mem b, size_t n)
{
	cl_command_queue queue = bench->target->queue;
	double start;

	bench->best_ms = INFINITY;
	for (int rep = 0; rep <= SIZE(3, 1); rep++) {
		start = now();
		CHECK(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n,
				   n, n, 1, a, 0, n, b, 0, n, 0, product, 0, n, &queue, NULL));
		CHECK(clFinish(queue));
		if (rep > 0)
			bench->best_ms = fmin(bench->best_ms, 1e3 * (now() - start));
	}
}

static bool measure(const struct target *target, int n)
{
	struct bench bench = { .target = target, .random = 1 };
	const size_t bytes = n * n * sizeof(float);
	float *host[3];
	cl_mem matrix[3];
	char name[32];
	bool right;

	for (int i = 0; i < 3; i++) {
		host[i] = random_floats(&bench, n * n, 0, 1);
		matrix[i] = new_buffer(target, bytes, host[i]);
	}
	multiply(&bench, matrix[0], matrix[1], matrix[2], n);
	declare_work(&bench, 2.0 * n * n * n, 3.0 * bytes);

	read_buffer(target->queue, matrix[0], bytes, host[0]);
	right = sum_floats(&bench, host[0], n * n) && is_product(host[0], host[1], host[2], n);
	snprintf(name, sizeof(name), "clblast_sgemm_%d", n);
	print_result(&bench, name, right);

	for (int i = 0; i < 3; i++) {
		CHECK(clReleaseMemObject(matrix[i]));
		free(host[i]);
	}
	return right;
}

int main(void)
{
	/* The small ones go to one direct kernel; the largest is padded and transposed first. */
	static const int sizes[] = { 256, 500, 1024 };
	struct target target;
	bool right = true;

	open_target(&target);
	for (size_t i = 0; i < SIZE(ARRAY_SIZE(sizes), 1); i++)
		right &= measure(&target, sizes[i]);
	CHECK(CLBlastClearCache());
	close_target(&target);
	return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
