// SPDX-License-Identifier: MIT
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

#define POISON 0xff
#define MAX_SOURCE (1 << 16)

static void *arg_memory(struct bench *bench, cl_mem mem, void *host, size_t bytes, bool written)
{
	bench->buffers[bench->buffer_count++] = (struct buffer){ mem, host, bytes, written };
	SET_ARG(bench->kernel, bench->arg_count++, mem);
	return host;
}

void *arg_buffer(struct bench *bench, void *host, size_t bytes, bool written)
{
	return arg_memory(bench, new_buffer(bench->target, bytes, host), host, bytes, written);
}

void *arg_copy(struct bench *bench, const void *before, size_t bytes)
{
	return arg_buffer(bench, memcpy(zalloc(bytes), before, bytes), bytes, true);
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

uint32_t *random_words(struct bench *bench, size_t count)
{
	uint32_t *words = zalloc(count * sizeof(*words));

	for (size_t i = 0; i < count; i++)
		words[i] = next_random(&bench->random);
	return words;
}

const void *arg_words(struct bench *bench, size_t count)
{
	return arg_buffer(bench, random_words(bench, count), count * sizeof(uint32_t), false);
}

const void *arg_rgba_image(struct bench *bench, size_t width, size_t height)
{
	const cl_image_format format = { CL_RGBA, CL_UNORM_INT8 };
	const cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
				      .image_width = width,
				      .image_height = height };
	uint32_t *pixels = random_words(bench, width * height);
	cl_int status;
	cl_mem image;

	image = clCreateImage(bench->target->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
			      &format, &shape, pixels, &status);
	CHECK(status);
	return arg_memory(bench, image, pixels, width * height * sizeof(*pixels), false);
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

static size_t whole_groups(size_t global, size_t local)
{
	return local == ANY_SIZE ? global : (global + local - 1) / local * local;
}

void run_1d(struct bench *bench, size_t global, size_t local)
{
	global = whole_groups(global, local);
	run(bench, 1, &global, local == ANY_SIZE ? NULL : &local);
}

void run_tiles(struct bench *bench, size_t width, size_t height, size_t tile_width,
	       size_t tile_height)
{
	const size_t global[] = { whole_groups(width, tile_width),
				  whole_groups(height, tile_height) };
	const size_t local[] = { tile_width, tile_height };

	run(bench, 2, global, tile_width == ANY_SIZE ? NULL : local);
}

void run_2d(struct bench *bench, size_t width, size_t height)
{
	run_tiles(bench, width, height, 16, 16);
}

void declare_work(struct bench *bench, double flops, double bytes)
{
	bench->flops = flops;
	bench->bytes = bytes;
}

double buffer_bytes(const struct bench *bench)
{
	size_t bytes = 0;

	for (int i = 0; i < bench->buffer_count; i++)
		bytes += bench->buffers[i].bytes;
	return bytes;
}

bool close_to(double got, double want, double tolerance)
{
	return fabs(got - want) <= tolerance * fmax(1.0, fabs(want));
}

bool is_product(const float *product, const float *a, const float *b, int n)
{
	bool right = true;

	for (int i = 0; i < n * n; i += n > 512 ? 211 : 13) {
		double want = 0;

		for (int k = 0; k < n; k++)
			want += (double)a[i / n * n + k] * b[k * n + i % n];
		right &= close_to(product[i], want, 2e-5);
	}
	return right;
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

void print_result(const struct bench *bench, const char *name, bool right)
{
	printf("%s %.3f %.0f %.0f %s %s\n", name, bench->best_ms, bench->flops, bench->bytes,
	       bench->checksum, right ? "ok" : "WRONG");
	fflush(stdout);
}

static char *read_source(const char *program, const char *folder, const char *name)
{
	const char *directory = getenv("CLBENCH_KERNELS"), *slash = strrchr(program, '/');
	int prefix = slash ? slash + 1 - program : 0;
	char *source = zalloc(MAX_SOURCE + 1);
	char path[PATH_MAX];
	FILE *file;

	if (directory)
		snprintf(path, sizeof(path), "%s/%s.cl", directory, name);
	else
		snprintf(path, sizeof(path), "%.*s%s/%s.cl", prefix, program, folder, name);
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
		     const char *program, const char *folder)
{
	struct bench bench = { .target = target, .reps = repetitions(), .random = 1 };
	char *source = read_source(program, folder, entry->name);
	bool right;

	bench.kernel = build_kernel(target, source, entry->name);
	right = entry->measure(&bench);
	print_result(&bench, entry->name, right);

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

static int usage(const struct bench_case *cases, size_t count, const char *program)
{
	fprintf(stderr, "usage: %s [NAME...], with NAME one of:", program);
	for (size_t i = 0; i < count; i++)
		fprintf(stderr, " %s", cases[i].name);
	fputc('\n', stderr);
	return EXIT_SETUP;
}

int run_cases(const struct bench_case *cases, size_t count, const char *folder, int argc,
	      char **argv)
{
	struct target target;
	bool right = true;
	int known = 0;

	for (size_t i = 0; i < count; i++)
		known += times_named(cases[i].name, argc, argv);
	if (known != argc - 1)
		return usage(cases, count, argv[0]);

	open_target(&target);
	for (size_t i = 0; i < count; i++)
		if (argc == 1 || times_named(cases[i].name, argc, argv))
			right &= run_case(&target, &cases[i], argv[0], folder);
	close_target(&target);
	return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
