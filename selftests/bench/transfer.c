// SPDX-License-Identifier: MIT
/* The host's data goes through every step, and is checked at the end. */
#include "transfer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "measure.h"

struct transfer {
	const struct target *target;
	size_t bytes;
	uint32_t *in, *out;
	cl_mem a, b;
};

static const uint32_t pattern = 0x01020304;

static void create_step(struct transfer *t)
{
	CHECK(clReleaseMemObject(new_buffer(t->target, t->bytes, t->in)));
}

/* A new buffer, whose pages the write is the first to touch. */
static void touch_step(struct transfer *t)
{
	cl_int status;
	cl_mem buffer = clCreateBuffer(t->target->context, 0, t->bytes, NULL, &status);

	CHECK(status);
	CHECK(clEnqueueWriteBuffer(t->target->queue, buffer, CL_TRUE, 0, t->bytes, t->in, 0, NULL,
				   NULL));
	CHECK(clReleaseMemObject(buffer));
}

static void write_step(struct transfer *t)
{
	CHECK(clEnqueueWriteBuffer(t->target->queue, t->a, CL_TRUE, 0, t->bytes, t->in, 0, NULL,
				   NULL));
}

static void copy_step(struct transfer *t)
{
	CHECK(clEnqueueCopyBuffer(t->target->queue, t->a, t->b, 0, 0, t->bytes, 0, NULL, NULL));
}

static void read_step(struct transfer *t)
{
	read_buffer(t->target->queue, t->b, t->bytes, t->out);
}

static void fill_step(struct transfer *t)
{
	CHECK(clEnqueueFillBuffer(t->target->queue, t->b, &pattern, sizeof(pattern), 0, t->bytes, 0,
				  NULL, NULL));
}

static const struct {
	const char *name;
	void (*run)(struct transfer *t);
} steps[] = {
	{ "create", create_step }, { "touch", touch_step }, { "write", write_step },
	{ "copy", copy_step },	   { "read", read_step },   { "fill", fill_step },
};

static double best_time(struct transfer *t, void (*run)(struct transfer *t), int rounds)
{
	double best = INFINITY;

	while (rounds--) {
		double start = now();

		run(t);
		CHECK(clFinish(t->target->queue));
		best = fmin(best, now() - start);
	}
	return best;
}

void measure_transfers(const struct target *target, const char *name, size_t bytes, int rounds)
{
	struct transfer t = { target, bytes, .in = zalloc(bytes), .out = zalloc(bytes) };
	const size_t words = bytes / sizeof(*t.in);

	t.a = new_buffer(target, bytes, t.out);
	t.b = new_buffer(target, bytes, t.out);
	for (size_t i = 0; i < words; i++)
		t.in[i] = i;
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++)
		report(name, steps[i].name, 1e6 * best_time(&t, steps[i].run, rounds), "us");

	require(!memcmp(t.in, t.out, bytes), "what was written, copied and read");
	read_step(&t);
	for (size_t i = 0; i < words; i++)
		require(t.out[i] == pattern, "what was filled");
	CHECK(clReleaseMemObject(t.b));
	CHECK(clReleaseMemObject(t.a));
	free(t.out);
	free(t.in);
}
