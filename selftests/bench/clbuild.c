// SPDX-License-Identifier: MIT
/*
 * How the cost of a first result grows with the program. Each shape is built and launched at a usual
 * size and at ten times that. The cache must be empty.
 *
 * Prints "name value unit": the CPU time at each size, the compiler's included, and their ratio.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "measure.h"
#include "target.h"

#define KERNEL "kernel void k(global uint *p) { uint i = get_global_id(0), x = p[i]; "
#define END "p[i] = x; }"
#define ITEMS 64

/* The source is @head, each of @open, @middle, each of @close, and @tail. %1$u counts, from 1. */
static const struct shape {
	const char *name;
	unsigned int usual;
	const char *head, *open, *middle, *close, *tail;
} shapes[] = {
	{ "empty", 1, KERNEL, "", "", "", END },
	{ "comments", 10000, "", "/* Line %1$u says nothing at all, and at some length. */\n",
	  KERNEL, "", END },
	{ "statements", 300, KERNEL, "x = (x ^ x >> 7) * 33 + %1$u;\n", "", "", END },
	{ "kernels", 100, "", "kernel void k%1$u(global float *p) { *p = sin(*p); }\n", KERNEL, "",
	  END },
	{ "calls", 100, "uint f0(uint x) { return x; }\n",
	  "uint f%1$u(uint x) { return f%2$u(x ^ x >> 7) * 33; }\n#undef F\n#define F f%1$u\n",
	  KERNEL "x = F(x);", "", END },
	{ "branches", 50, KERNEL, "if (x %% 7 == %1$u %% 7) p[i] = x = x * 33 + 1;\n", "", "",
	  END },
	{ "nesting", 10, KERNEL, "if (x %% 1024 != %1$u) { p[i] = x = x * 33 + 1;\n", "",
	  "x ^= x >> 7; }", END },
	{ "loops", 10, KERNEL, "for (uint n = x %% 4; n; n--) x = (x ^ x >> 7) * 33 + %1$u;\n", "",
	  "", END },
	{ "barriers", 10, KERNEL "local uint l[2][64];",
	  "l[%1$u %% 2][i] = x; barrier(CLK_LOCAL_MEM_FENCE); x += l[%1$u %% 2][(i + 1) %% 64];\n",
	  "", "", END },
	{ "arguments", 32, "kernel void k(global uint *p", ", uint a%1$u", ") { uint i = 0, x = 0;",
	  "x = x * 33 + a%1$u;\n", END },
};

static char *make_source(const struct shape *shape, unsigned int count)
{
	char *source;
	size_t size;
	FILE *text = open_memstream(&source, &size);

	fprintf(text, "/* %u */ %s", count, shape->head);
	for (unsigned int i = 1; i <= count; i++)
		fprintf(text, shape->open, i, i - 1);
	fputs(shape->middle, text);
	for (unsigned int i = 1; i <= count; i++)
		fprintf(text, shape->close, i, i - 1);
	fputs(shape->tail, text);
	require(!fclose(text), "there is no memory for the source");
	return source;
}

static double all_cpu_time(void)
{
	struct rusage children;

	getrusage(RUSAGE_CHILDREN, &children);
	return cpu_time() + (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
	       1e-6 * (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec);
}

static double first_result(const struct target *target, const struct shape *shape,
			   unsigned int count)
{
	cl_mem buffer = new_buffer(target, sizeof(cl_uint[ITEMS]), (cl_uint[ITEMS]){});
	char *source = make_source(shape, count);
	double start = all_cpu_time();
	cl_kernel kernel = build_kernel(target, source, "k");
	cl_uint arg_count;

	CHECK(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof(arg_count), &arg_count, NULL));
	SET_ARG(kernel, 0, buffer);
	for (cl_uint i = 1; i < arg_count; i++)
		SET_ARG(kernel, i, i);
	timed_launch(target->queue, kernel, ITEMS, ITEMS);
	CHECK(clReleaseKernel(kernel));
	CHECK(clReleaseMemObject(buffer));
	free(source);
	return all_cpu_time() - start;
}

static double wait_list(const struct target *target, unsigned int count)
{
	cl_event *events = zalloc(count * sizeof(cl_event));
	double start = cpu_time();

	for (unsigned int i = 0; i < count; i++)
		events[i] = clCreateUserEvent(target->context, NULL);
	CHECK(clEnqueueMarkerWithWaitList(target->queue, count, events, NULL));
	for (unsigned int i = 0; i < count; i++) {
		CHECK(clSetUserEventStatus(events[i], CL_COMPLETE));
		CHECK(clReleaseEvent(events[i]));
	}
	CHECK(clFinish(target->queue));
	free((void *)events);
	return cpu_time() - start;
}

static void report_pair(const char *name, double usual, double tenfold)
{
	report(name, "usual", 1e3 * usual, "ms");
	report(name, "tenfold", 1e3 * tenfold, "ms");
	report(name, "ratio", tenfold / usual, "x");
}

int main(void)
{
	struct target target;
	double usual;

	open_target(&target);
	for (const struct shape *shape = shapes; shape < shapes + ARRAY_SIZE(shapes); shape++) {
		usual = first_result(&target, shape, shape->usual);
		report_pair(shape->name, usual, first_result(&target, shape, 10 * shape->usual));
	}
	usual = wait_list(&target, 10000);
	report_pair("waits", usual, wait_list(&target, 100000));
	close_target(&target);
	return EXIT_SUCCESS;
}
