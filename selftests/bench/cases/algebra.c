// SPDX-License-Identifier: MIT
/* Vectors, matrices and other numerical work. */
#include <math.h>

#include "cases.h"

bool stream_float8(struct bench *bench)
{
	const int n = SIZE(1 << 22, 1 << 12);
	const float gain = 1.5f;
	const float *out = arg_output(bench, n * sizeof(float));
	const float *a = arg_floats(bench, n, -0.25f, 1);
	const float *b = arg_floats(bench, n, 0, 1);
	bool right;

	arg_float(bench, gain);
	run_1d(bench, n / 8, ANY_SIZE);
	declare_work(bench, 8.0 * n, buffer_bytes(bench));

	right = sum_floats(bench, out, n);
	for (int i = 0; i < n; i++) {
		double t = fmin(fmax(a[i] * gain, 0), 1);

		right &= close_to(out[i], a[i] + (b[i] - a[i]) * t * t * (3 - 2 * t), 1e-5);
	}
	return right;
}

bool sgemm_float4(struct bench *bench)
{
	const int n = SIZE(480, 64);
	const float *product = arg_output(bench, n * n * sizeof(float));
	const float *a = arg_floats(bench, n * n, 0, 1);
	const float *b = arg_floats(bench, n * n, 0, 1);

	arg_int(bench, n / 4);
	run_tiles(bench, n / 4, n / 4, 8, 8);
	declare_work(bench, 2.0 * n * n * n, buffer_bytes(bench));

	return sum_floats(bench, product, n * n) && is_product(product, a, b, n);
}

bool transpose(struct bench *bench)
{
	const int w = SIZE(2000, 70), h = SIZE(1500, 37);
	const float *out = arg_output(bench, w * h * sizeof(float));
	const float *in = arg_floats(bench, w * h, 0, 1);
	bool right;

	arg_int(bench, w);
	arg_int(bench, h);
	run_2d(bench, w, h);
	declare_work(bench, 0, buffer_bytes(bench));

	right = sum_floats(bench, out, w * h);
	for (int i = 0; i < w * h; i++)
		right &= out[i % w * h + i / w] == in[i];
	return right;
}

static double exact_dot(const float *a, const float *b, int n)
{
	double sum = 0;

	for (int i = 0; i < n; i++)
		sum += (double)a[i] * b[i];
	return sum;
}

bool matvec(struct bench *bench)
{
	const int rows = SIZE(4000, 100), columns = SIZE(1500, 75);
	const float *y = arg_output(bench, rows * sizeof(float));
	const float *matrix = arg_floats(bench, rows * columns, 0, 1);
	const float *x = arg_floats(bench, columns, 0, 1);
	bool right;

	arg_int(bench, rows);
	arg_int(bench, columns);
	run_1d(bench, rows, 64);
	declare_work(bench, 2.0 * rows * columns, buffer_bytes(bench));

	right = sum_floats(bench, y, rows);
	for (int row = 0; row < rows; row++)
		right &= close_to(y[row], exact_dot(&matrix[row * columns], x, columns), 2e-5);
	return right;
}

bool dot_product(struct bench *bench)
{
	const int n = SIZE(3000000, 5000), groups = SIZE(120, 3), group = 256;
	const float *partial = arg_output(bench, groups * sizeof(float));
	const float *a = arg_floats(bench, n, 0, 1);
	const float *b = arg_floats(bench, n, 0, 1);
	bool right;

	arg_local(bench, group * sizeof(float));
	arg_int(bench, n);
	run_1d(bench, groups * group, group);
	declare_work(bench, 2.0 * n, buffer_bytes(bench));

	right = sum_floats(bench, partial, groups);
	for (int g = 0; g < groups; g++) {
		double want = 0;

		for (int i = g * group; i < n; i += groups * group)
			want += exact_dot(a + i, b + i, n - i < group ? n - i : group);
		right &= close_to(partial[g], want, 1e-5);
	}
	return right;
}

static double squared_distance(const float *a, const float *b, int dimensions)
{
	double sum = 0;

	for (int d = 0; d < dimensions; d++)
		sum += ((double)a[d] - b[d]) * ((double)a[d] - b[d]);
	return sum;
}

bool kmeans(struct bench *bench)
{
	const int n = SIZE(1 << 17, 1 << 9), k = 20, dimensions = 12;
	const int *cluster = arg_output(bench, n * sizeof(*cluster));
	const float *point = arg_floats(bench, n * dimensions, 0, 1);
	const float *centres = arg_floats(bench, k * dimensions, 0, 1);
	bool right = true;

	arg_int(bench, n);
	arg_int(bench, k);
	arg_int(bench, dimensions);
	run_1d(bench, n, 100);
	declare_work(bench, 3.0 * n * k * dimensions, buffer_bytes(bench));

	hash_words(bench, cluster, n);
	for (int i = 0; i < n; i++, point += dimensions) {
		double chosen = INFINITY, least = INFINITY;

		for (int c = 0; c < k; c++) {
			double distance =
				squared_distance(point, &centres[c * dimensions], dimensions);

			least = fmin(least, distance);
			if (c == cluster[i])
				chosen = distance;
		}
		/* Rounding decides a near tie. */
		right &= close_to(chosen, least, 1e-5);
	}
	return right;
}

static const double *arg_doubles(struct bench *bench, int count, double limit)
{
	double *values = zalloc(count * sizeof(*values));

	for (int i = 0; i < count; i++)
		values[i] = limit * next_random(&bench->random) * 0x1p-32;
	return arg_buffer(bench, values, count * sizeof(*values), false);
}

bool kepler_double(struct bench *bench)
{
	const int n = SIZE(100000, 500);
	const double *anomaly = arg_output(bench, n * sizeof(double));
	const double *mean = arg_doubles(bench, n, 2 * M_PI);
	const double *eccentricity = arg_doubles(bench, n, 0.9);
	bool right = true;

	arg_int(bench, n);
	run_1d(bench, n, 128);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, anomaly, 2 * n);
	for (int i = 0; i < n; i++)
		right &= close_to(anomaly[i] - eccentricity[i] * sin(anomaly[i]), mean[i], 1e-13);
	return right;
}
