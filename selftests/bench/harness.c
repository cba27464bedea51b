// SPDX-License-Identifier: MIT
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

#define POISON 0xff
#define MAX_SOURCE (1 << 16)

void *arg_buffer(struct bench *bench, void *host, size_t bytes, bool written)
{
	struct buffer *buffer = &bench->buffers[bench->buffer_count++];

	*buffer = (struct buffer){ new_buffer(bench->target, bytes, host), host, bytes, written };
	SET_ARG(bench->kernel, bench->arg_count++, buffer->mem);
	return host;
}

void *arg_output(struct bench *bench, size_t bytes)
{
	return arg_buffer(bench, memset(zalloc(bytes), POISON, bytes), bytes, true);
}

void arg_int(struct bench *bench, cl_int value)
{
	SET_ARG(bench->kernel, bench->arg_count++, value);
}

void arg_float(struct bench *bench, cl_float value)
{
	SET_ARG(bench->kernel, bench->arg_count++, value);
}

void arg_local(struct bench *bench, size_t bytes)
{
	CHECK(clSetKernelArg(bench->kernel, bench->arg_count++, bytes, NULL));
}

float *random_floats(struct bench *bench, size_t count, float low, float high)
{
	float *values = zalloc(count * sizeof(*values));

	for (size_t i = 0; i < count; i++)
		values[i] =
			low + (high - low) * (float)(next_random(&bench->random) >> 8) * 0x1p-24f;
	return values;
}

const float *arg_floats(struct bench *bench, size_t count, float low, float high)
{
	float *values = random_floats(bench, count, low, high);

	return arg_buffer(bench, values, count * sizeof(*values), false);
}

const void *arg_words(struct bench *bench, size_t count)
{
	uint32_t *words = zalloc(count * sizeof(*words));

	for (size_t i = 0; i < count; i++)
		words[i] = next_random(&bench->random);
	return arg_buffer(bench, words, count * sizeof(*words), false);
}

const int *arg_row_starts(struct bench *bench, int rows, int longest)
{
	int *start = zalloc((rows + 1) * sizeof(*start));

	for (int row = 0; row < rows; row++)
		start[row + 1] = start[row] + 1 + next_random(&bench->random) % longest;
	return arg_buffer(bench, start, (rows + 1) * sizeof(*start), false);
}

static void restore_outputs(struct bench *bench)
{
	cl_command_queue queue = bench->target->queue;

	for (int i = 0; i < bench->buffer_count; i++) {
		const struct buffer *buffer = &bench->buffers[i];

		if (buffer->written)
			CHECK(clEnqueueWriteBuffer(queue, buffer->mem, CL_TRUE, 0, buffer->bytes,
						   buffer->host, 0, NULL, NULL));
	}
	CHECK(clFinish(queue));
}

static void fetch_outputs(struct bench *bench)
{
	for (int i = 0; i < bench->buffer_count; i++) {
		const struct buffer *buffer = &bench->buffers[i];

		if (buffer->written)
			read_buffer(bench->target->queue, buffer->mem, buffer->bytes, buffer->host);
	}
}

/* The first launch only warms up. */
static void run(struct bench *bench, cl_uint dimensions, const size_t *global, const size_t *local)
{
	cl_command_queue queue = bench->target->queue;
	double start;

	bench->best_ms = INFINITY;
	for (int rep = 0; rep <= bench->reps; rep++) {
		restore_outputs(bench);
		start = now();
		CHECK(clEnqueueNDRangeKernel(queue, bench->kernel, dimensions, NULL, global, local,
					     0, NULL, NULL));
		CHECK(clFinish(queue));
		if (rep > 0)
			bench->best_ms = fmin(bench->best_ms, 1e3 * (now() - start));
	}
	fetch_outputs(bench);
}

void run_1d(struct bench *bench, size_t global, size_t local)
{
	run(bench, 1, &global, &local);
}

void run_2d(struct bench *bench, size_t width, size_t height)
{
	const size_t global[] = { width, height }, local[] = { 16, 16 };

	run(bench, 2, global, local);
}

bool close_to(double got, double want, double tolerance)
{
	return fabs(got - want) <= tolerance * fmax(1.0, fabs(want));
}

bool sum_floats(struct bench *bench, const float *values, size_t count)
{
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += values[i];
	snprintf(bench->checksum, sizeof(bench->checksum), "%.5e", sum);
	return isfinite(sum);
}

void hash_words(struct bench *bench, const void *words, size_t count)
{
	const uint32_t *word = words;
	uint32_t hash = 0;

	for (size_t i = 0; i < count; i++)
		hash = (hash ^ (hash >> 15) ^ word[i]) * 0x9e3779b1u;
	snprintf(bench->checksum, sizeof(bench->checksum), "%08x", hash);
}

static char *read_source(const char *program, const char *name)
{
	const char *directory = getenv("CLBENCH_KERNELS"), *slash = strrchr(program, '/');
	int prefix = slash ? slash + 1 - program : 0;
	char *source = zalloc(MAX_SOURCE + 1);
	char path[PATH_MAX];
	FILE *file;

	if (directory)
		snprintf(path, sizeof(path), "%s/%s.cl", directory, name);
	else
		snprintf(path, sizeof(path), "%.*skernels/%s.cl", prefix, program, name);
	file = fopen(path, "r");
	if (!file || !fread(source, 1, MAX_SOURCE, file) || !feof(file)) {
		fprintf(stderr, "cannot read %s (set CLBENCH_KERNELS to its directory)\n", path);
		exit(EXIT_SETUP);
	}
	fclose(file);
	return source;
}

static int repetitions(void)
{
	const char *setting = getenv("CLBENCH_REPS");

	return setting && atoi(setting) > 0 ? atoi(setting) : SIZE(7, 1);
}

static bool run_case(const struct target *target, const struct bench_case *entry,
		     const char *program)
{
	struct bench bench = { .target = target, .reps = repetitions(), .random = 1 };
	char *source = read_source(program, entry->name);
	bool right;

	bench.kernel = build_kernel(target, source, entry->name);
	right = entry->measure(&bench);
	printf("%s %.3f %s %s\n", entry->name, bench.best_ms, bench.checksum,
	       right ? "ok" : "WRONG");
	fflush(stdout);

	for (int i = 0; i < bench.buffer_count; i++) {
		CHECK(clReleaseMemObject(bench.buffers[i].mem));
		free(bench.buffers[i].host);
	}
	CHECK(clReleaseKernel(bench.kernel));
	free(source);
	return right;
}

static int times_named(const char *name, int argc, char **argv)
{
	int times = 0;

	for (int i = 1; i < argc; i++)
		times += !strcmp(argv[i], name);
	return times;
}

static int usage(const struct bench_case *cases, size_t count)
{
	fputs("usage: clbench [NAME...], with NAME one of:", stderr);
	for (size_t i = 0; i < count; i++)
		fprintf(stderr, " %s", cases[i].name);
	fputc('\n', stderr);
	return EXIT_SETUP;
}

int run_cases(const struct bench_case *cases, size_t count, int argc, char **argv)
{
	struct target target;
	bool right = true;
	int known = 0;

	for (size_t i = 0; i < count; i++)
		known += times_named(cases[i].name, argc, argv);
	if (known != argc - 1)
		return usage(cases, count);

	open_target(&target);
	for (size_t i = 0; i < count; i++)
		if (argc == 1 || times_named(cases[i].name, argc, argv))
			right &= run_case(&target, &cases[i], argv[0]);
	close_target(&target);
	return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
