// SPDX-License-Identifier: MIT
/* Filters of images and of sound. Most sizes are no multiple of the local size. */
#include <math.h>
#include <stdlib.h>

#include "cases.h"

struct picture {
	const uint8_t *bytes;
	int w, h, channels;
};

static int clamp(int value, int low, int high)
{
	return value < low ? low : value > high ? high : value;
}

/* The edges are repeated. */
static int pixel(const struct picture *picture, int x, int y, int channel)
{
	int i = clamp(y, 0, picture->h - 1) * picture->w + clamp(x, 0, picture->w - 1);

	return picture->bytes[i * picture->channels + channel];
}

/* Binds random pixels, and then the width and the height. */
static struct picture arg_picture(struct bench *bench, int w, int h, int channels)
{
	struct picture picture = { arg_words(bench, w * h * channels / 4), w, h, channels };

	arg_int(bench, w);
	arg_int(bench, h);
	return picture;
}

bool sobel(struct bench *bench)
{
	const int w = SIZE(1920, 60), h = SIZE(1080, 34);
	const uint8_t *out = arg_output(bench, w * h);
	const struct picture in = arg_picture(bench, w, h, 1);
	bool right = true;

	run_tiles(bench, w, h, ANY_SIZE, ANY_SIZE);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, out, w * h / 4);
	for (int i = 0; i < w * h; i++) {
		int x = i % w, y = i / w, gx = 0, gy = 0;

		for (int d = -1; d <= 1; d++) {
			gx += (2 - abs(d)) *
			      (pixel(&in, x + 1, y + d, 0) - pixel(&in, x - 1, y + d, 0));
			gy += (2 - abs(d)) *
			      (pixel(&in, x + d, y + 1, 0) - pixel(&in, x + d, y - 1, 0));
		}
		right &= fabs(out[i] + 0.5 - fmin(0.25 * sqrt(gx * gx + gy * gy), 255)) <= 0.501;
	}
	return right;
}

static int blurred(const struct picture *in, int x, int y, int channel)
{
	static const int weight[] = { 1, 4, 6, 4, 1 };
	int sum = 128;

	for (int j = 0; j < 5; j++)
		for (int i = 0; i < 5; i++)
			sum += weight[j] * weight[i] * pixel(in, x + i - 2, y + j - 2, channel);
	return sum / 256;
}

bool blur_rgba(struct bench *bench)
{
	const int w = SIZE(854, 43), h = SIZE(480, 21);
	const uint8_t *out = arg_output(bench, 4 * w * h);
	const struct picture in = arg_picture(bench, w, h, 4);
	bool right = true;

	run_tiles(bench, w, h, 8, 8);
	declare_work(bench, 2.0 * 25 * 4 * w * h, buffer_bytes(bench));

	hash_words(bench, out, w * h);
	for (int i = 0; i < 4 * w * h; i++)
		right &= out[i] == blurred(&in, i / 4 % w, i / 4 / w, i % 4);
	return right;
}

static bool is_median(const struct picture *in, int x, int y, int value)
{
	int below = 0, above = 0;

	if (!x || !y || x == in->w - 1 || y == in->h - 1)
		return value == pixel(in, x, y, 0);
	for (int i = 0; i < 9; i++) {
		int other = pixel(in, x + i % 3 - 1, y + i / 3 - 1, 0);

		below += other < value;
		above += other > value;
	}
	return below <= 4 && above <= 4;
}

bool median(struct bench *bench)
{
	const int w = SIZE(1024, 44), h = SIZE(768, 23);
	const uint8_t *out = arg_output(bench, w * h);
	const struct picture in = arg_picture(bench, w, h, 1);
	bool right = true;

	run_tiles(bench, w, h, 10, 10);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, out, w * h / 4);
	for (int i = 0; i < w * h; i++)
		right &= is_median(&in, i % w, i / w, out[i]);
	return right;
}

bool convolve(struct bench *bench)
{
	const int w = SIZE(800, 50), h = SIZE(600, 27), radius = 3, side = 2 * radius + 1;
	const float *out = arg_output(bench, w * h * sizeof(float));
	const float *in = arg_floats(bench, w * h, 0, 1);
	const float *filter = arg_floats(bench, side * side, -1, 1);
	bool right;

	arg_int(bench, w);
	arg_int(bench, h);
	arg_int(bench, radius);
	run_2d(bench, w, h);
	declare_work(bench, 2.0 * side * side * w * h, buffer_bytes(bench));

	right = sum_floats(bench, out, w * h);
	for (int i = 0; i < w * h; i += SIZE(7, 1)) {
		double want = 0;

		for (int tap = 0; tap < side * side; tap++) {
			int x = i % w + tap % side - radius, y = i / w + tap / side - radius;

			if (x >= 0 && x < w && y >= 0 && y < h)
				want += (double)filter[tap] * in[y * w + x];
		}
		right &= close_to(out[i], want, 1e-5);
	}
	return right;
}

static double bilinear(const struct picture *in, double u, double v, int channel)
{
	int x = floor(u - 0.5), y = floor(v - 0.5);
	double a = u - 0.5 - x, b = v - 0.5 - y;

	return (1 - b) * ((1 - a) * pixel(in, x, y, channel) + a * pixel(in, x + 1, y, channel)) +
	       b * ((1 - a) * pixel(in, x, y + 1, channel) + a * pixel(in, x + 1, y + 1, channel));
}

bool rotate_image(struct bench *bench)
{
	const int w = SIZE(800, 44), h = SIZE(600, 30);
	const float cosine = 0.96f, sine = 0.28f;
	const uint8_t *out = arg_output(bench, 4 * w * h);
	const struct picture in = { arg_rgba_image(bench, w, h), w, h, 4 };
	bool right = true;

	arg_float(bench, cosine);
	arg_float(bench, sine);
	run_tiles(bench, w, h, 8, 8);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, out, w * h);
	for (int i = 0; i < 4 * w * h; i++) {
		int column = i / 4 % w, row = i / 4 / w;
		double x = column + 0.5 - 0.5 * w, y = row + 0.5 - 0.5 * h;
		double want = bilinear(&in, cosine * x - sine * y + 0.5 * w,
				       sine * x + cosine * y + 0.5 * h, i % 4);

		/* OpenCL leaves the precision of the weights open. */
		right &= fabs(out[i] - want) <= 2;
	}
	return right;
}

bool yuv_to_rgb(struct bench *bench)
{
	const int w = SIZE(2560, 68), h = SIZE(1440, 22);
	const uint8_t *rgb = arg_output(bench, 3 * w * h);
	const uint8_t *luma = arg_words(bench, w * h / 4);
	const uint8_t *chroma = arg_words(bench, w * h / 8);
	bool right = true;

	arg_int(bench, w);
	arg_int(bench, h);
	run_tiles(bench, w, h, ANY_SIZE, ANY_SIZE);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, rgb, 3 * w * h / 4);
	for (int i = 0; i < w * h; i++) {
		const uint8_t *pair = &chroma[i / w / 2 * w + (i % w & ~1)];
		int u = pair[0] - 128, v = pair[1] - 128, grey = 298 * (luma[i] - 16) + 128;
		int tint[] = { 409 * v, -100 * u - 208 * v, 516 * u };

		for (int c = 0; c < 3; c++)
			right &= rgb[3 * i + c] == clamp((grey + tint[c]) >> 8, 0, 255);
	}
	return right;
}

bool fir_short(struct bench *bench)
{
	const int n = SIZE(1 << 20, 1 << 10), taps = 31;
	const int16_t *out = arg_output(bench, n * sizeof(*out));
	const int16_t *in = arg_words(bench, (n + taps - 1) / 2);
	int16_t *coefficient = zalloc(taps * sizeof(*coefficient));
	bool right = true;

	/* Their sum lets some samples saturate, and none overflow an int. */
	for (int t = 0; t < taps; t++)
		coefficient[t] =
			t == taps / 2 ? 32000 : (int)(next_random(&bench->random) % 2001) - 1000;
	arg_buffer(bench, coefficient, taps * sizeof(*coefficient), false);
	arg_int(bench, taps);
	arg_int(bench, n);
	run_1d(bench, n, 100);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, out, n / 2);
	for (int i = 0; i < n; i++) {
		int sum = 1 << 14;

		for (int t = 0; t < taps; t++)
			sum += coefficient[t] * in[i + t];
		right &= out[i] == clamp(sum >> 15, INT16_MIN, INT16_MAX);
	}
	return right;
}
