// SPDX-License-Identifier: MIT
/*
 * Kernel throughput: clbench [KERNEL]...
 *
 * Prints "name best_ms flops bytes checksum ok|WRONG" for each kernel, and exits with 1 if any is
 * WRONG. flops and bytes are those of declare_work().
 * best_ms is the host's time from the enqueue to the return of clFinish(): the best of CLBENCH_REPS
 * (7) launches after one warm-up. Outputs are restored before every launch, outside the timed span.
 * Integer checksums are hashes and floating-point ones are sums; the verdict comes from the C
 * reference alone. Sources are read from CLBENCH_KERNELS, or else from kernels/ beside the program.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

static bool saxpy(struct bench *bench)
{
	const int n = SIZES(1 << 28, 1 << 24, 1 << 14);
	const size_t bytes = n * sizeof(float);
	float *before = random_floats(bench, n, 0, 1);
	const float *y = arg_copy(bench, before, bytes);
	const float *x = arg_floats(bench, n, 0, 1);
	bool right;

	arg_float(bench, 2.5f);
	arg_int(bench, n);
	run_1d(bench, n, 256);
	declare_work(bench, 2.0 * n, 3.0 * bytes);

	right = sum_floats(bench, y, n);
	for (int i = 0; i < n; i++)
		right &= fabsf(y[i] - (2.5f * x[i] + before[i])) <= 1e-6f;
	free(before);
	return right;
}

static bool sgemm(struct bench *bench)
{
	const int n = SIZES(2048, 272, 48);
	const float *product = arg_output(bench, n * n * sizeof(float));
	const float *a = arg_floats(bench, n * n, 0, 1);
	const float *b = arg_floats(bench, n * n, 0, 1);

	arg_int(bench, n);
	run_2d(bench, n, n);
	declare_work(bench, 2.0 * n * n * n, buffer_bytes(bench));

	return sum_floats(bench, product, n * n) && is_product(product, a, b, n);
}

static bool reduce(struct bench *bench)
{
	const int n = SIZES(1 << 28, 3 << 19, 3 << 12), group = 256;
	const float *partial = arg_output(bench, n / group * sizeof(float));
	const float *in = arg_floats(bench, n, 0, 1);
	bool right;

	arg_local(bench, group * sizeof(float));
	arg_int(bench, n);
	run_1d(bench, n, group);
	declare_work(bench, n, buffer_bytes(bench));

	right = sum_floats(bench, partial, n / group);
	for (int g = 0; g < n / group; g++) {
		double want = 0;

		for (int i = 0; i < group; i++)
			want += in[g * group + i];
		right &= close_to(partial[g], want, 1e-5);
	}
	return right;
}

static bool stencil(struct bench *bench)
{
	const int w = SIZES(16000, 4000, 160), h = SIZES(16000, 2400, 96);
	const float *out = arg_output(bench, w * h * sizeof(float));
	const float *in = arg_floats(bench, w * h, 0, 1);
	bool right;

	arg_int(bench, w);
	arg_int(bench, h);
	run_2d(bench, w, h);
	declare_work(bench, 6.0 * w * h, buffer_bytes(bench));

	right = sum_floats(bench, out, w * h);
	for (int i = 0; i < w * h; i++) {
		int x = i % w, y = i / w;
		double want = in[i];

		if (x > 0 && y > 0 && x < w - 1 && y < h - 1)
			want = 0.5 * want +
			       0.125 * ((double)in[i - 1] + in[i + 1] + in[i - w] + in[i + w]);
		right &= fabs(out[i] - want) <= 1e-6;
	}
	return right;
}

static int escape_time(float cr, float ci, int limit)
{
	float zr = 0, zi = 0;
	int n;

	for (n = 0; n < limit && zr * zr + zi * zi <= 4; n++) {
		float next = zr * zr - zi * zi + cr;

		zi = 2 * zr * zi + ci;
		zr = next;
	}
	return n;
}

static bool mandelbrot(struct bench *bench)
{
	const int scale = SIZES(4096, 256, 64), w = 3 * scale, h = 2 * scale, limit = 200,
		  stride = large_sizes() ? 97 : 7;
	const float left = -2.125f, top = -1.0f, step = 1.0f / scale;
	const int *out = arg_output(bench, w * h * sizeof(int));
	bool right = true;
	double steps = 0;
	int differing = 0;

	arg_float(bench, left);
	arg_float(bench, top);
	arg_float(bench, step);
	arg_int(bench, w);
	arg_int(bench, limit);
	run_2d(bench, w, h);

	hash_words(bench, out, w * h);
	for (int i = 0; i < w * h; i++) {
		right &= out[i] >= 1 && out[i] <= limit;
		steps += out[i];
	}
	/* A step's test and its update share their two squares. */
	declare_work(bench, 8 * steps, buffer_bytes(bench));
	for (int i = 0; i < w * h; i += stride) {
		int x = i % w, y = i / w;

		differing += out[i] != escape_time(left + x * step, top + y * step, limit);
	}
	/* Fused multiply-add is allowed, and changes a few chaotic pixels: accept 0.5%. */
	return right && differing <= w * h / stride / 200;
}

static bool blackscholes(struct bench *bench)
{
	const int n = SIZES(1 << 27, 1 << 20, 1 << 12);
	const float rate = 0.02f, vol = 0.3f;
	const float *call = arg_output(bench, n * sizeof(float));
	const float *put = arg_output(bench, n * sizeof(float));
	const float *spot = arg_floats(bench, n, 5, 30);
	const float *strike = arg_floats(bench, n, 1, 50);
	const float *years = arg_floats(bench, n, 0.25f, 10);
	bool right;

	arg_float(bench, rate);
	arg_float(bench, vol);
	run_1d(bench, n, 256);
	/* As the source has them, with 1 for a division, a root, a logarithm or an exponential. */
	declare_work(bench, 54.0 * n, buffer_bytes(bench));

	right = sum_floats(bench, put, n);
	right &= sum_floats(bench, call, n);
	for (int i = 0; i < n; i += 7) {
		double s = spot[i], t = years[i], spread = vol * sqrt(t);
		double d1 = (log(s / strike[i]) + (rate + 0.5 * vol * vol) * t) / spread;
		double discounted = strike[i] * exp(-rate * t);
		double want = 0.5 * (s * erfc(-d1 * M_SQRT1_2) -
				     discounted * erfc((spread - d1) * M_SQRT1_2));

		right &= close_to(call[i], want, 1e-4);
		right &= close_to(put[i], want - s + discounted, 1e-4);
	}
	return right;
}

/* A body is its position and then its mass. */
static bool acceleration_is_right(const float *got, const float *me, const float *bodies, int n,
				  float softening)
{
	double want[3] = {}, scale = 0;
	bool right = true;

	for (const float *other = bodies; other < bodies + 4 * n; other += 4) {
		double d[3], squared = softening;

		for (int k = 0; k < 3; k++) {
			d[k] = (double)other[k] - me[k];
			squared += d[k] * d[k];
		}
		for (int k = 0; k < 3; k++)
			want[k] += other[3] * d[k] / (squared * sqrt(squared));
		scale += other[3] / squared;
	}
	for (int k = 0; k < 3; k++)
		right &= fabs(got[k] - want[k]) <= 1e-5 * fmax(1, sqrt(n / 3072.0)) * scale;
	return right;
}

static bool nbody(struct bench *bench)
{
	const int n = SIZES(1 << 18, 3072, 384), group = 128;
	const float softening = 0.01f;
	const float *accel = arg_output(bench, n * sizeof(cl_float4));
	const float *body = arg_floats(bench, 4 * n, 0, 1);
	bool right;

	arg_local(bench, group * sizeof(cl_float4));
	arg_int(bench, n);
	arg_float(bench, softening);
	run_1d(bench, n, group);
	declare_work(bench, 19.0 * n * n, buffer_bytes(bench));

	right = sum_floats(bench, accel, 4 * n);
	for (int i = 0; i < n; i += large_sizes() ? 1021 : 5)
		right &= acceleration_is_right(&accel[4 * i], &body[4 * i], body, n, softening);
	return right;
}

static bool histogram(struct bench *bench)
{
	const int n = SIZES(1 << 30, 1 << 22, 1 << 15);
	uint32_t want[256] = {};
	const uint32_t *bins = arg_buffer(bench, zalloc(sizeof(want)), sizeof(want), true);
	const uint8_t *data = arg_words(bench, n / 4);

	arg_int(bench, n);
	run_1d(bench, n / 16, 256);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, bins, ARRAY_SIZE(want));
	for (int i = 0; i < n; i++)
		want[data[i]]++;
	return !memcmp(bins, want, sizeof(want));
}

/* The columns of a CSR matrix whose entries lie in a band beside the diagonal. */
static const int *arg_columns(struct bench *bench, const int *start, int rows, int band)
{
	int *column = zalloc(start[rows] * sizeof(*column));

	for (int row = 0; row < rows; row++)
		for (int j = start[row]; j < start[row + 1]; j++)
			column[j] = (row + next_random(&bench->random) % band) % rows;
	return arg_buffer(bench, column, start[rows] * sizeof(*column), false);
}

static bool spmv(struct bench *bench)
{
	const int rows = SIZES(5 << 21, 5 << 17, 5 << 9);
	const float *y = arg_output(bench, rows * sizeof(float));
	const int *start = arg_row_starts(bench, rows, 31);
	const int *column = arg_columns(bench, start, rows, 1 << 14);
	const float *value = arg_floats(bench, start[rows], 0, 1);
	const float *x = arg_floats(bench, rows, 0, 1);
	bool right;

	arg_int(bench, rows);
	run_1d(bench, rows, 128);
	declare_work(bench, 2.0 * start[rows], buffer_bytes(bench));

	right = sum_floats(bench, y, rows);
	for (int row = 0; row < rows; row++) {
		double want = 0;

		for (int j = start[row]; j < start[row + 1]; j++)
			want += (double)value[j] * x[column[j]];
		right &= close_to(y[row], want, 1e-5);
	}
	return right;
}

static const struct bench_case cases[] = {
	{ .name = "saxpy", .measure = saxpy },
	{ .name = "sgemm_naive", .measure = sgemm },
	{ .name = "sgemm_tiled", .measure = sgemm },
	{ .name = "reduce", .measure = reduce },
	{ .name = "stencil", .measure = stencil },
	{ .name = "mandelbrot", .measure = mandelbrot },
	{ .name = "blackscholes", .measure = blackscholes },
	{ .name = "nbody", .measure = nbody },
	{ .name = "histogram", .measure = histogram },
	{ .name = "spmv", .measure = spmv },
};

int main(int argc, char **argv)
{
	return run_cases(cases, ARRAY_SIZE(cases), "kernels", argc, argv);
}
