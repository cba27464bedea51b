/* SPDX-License-Identifier: MIT */
/* What the cases of clbench and clkernels share: arguments, timing, checksums and the command line. */
#ifndef HALTER_BENCH_HARNESS_H
#define HALTER_BENCH_HARNESS_H

#include "measure.h"
#include "target.h"

#define MAX_BUFFERS 8

/* A local size that is left to the implementation. */
#define ANY_SIZE 0

struct buffer {
	cl_mem mem;
	void *host;
	size_t bytes;
	bool written; /* by the kernel */
};

/* One kernel under test. The arg_ functions bind its arguments from left to right. */
struct bench {
	const struct target *target;
	cl_kernel kernel;
	cl_uint arg_count;
	struct buffer buffers[MAX_BUFFERS];
	int buffer_count;
	int reps;
	uint64_t random;
	double best_ms;
	double flops, bytes;
	char checksum[32];
};

struct bench_case {
	const char *name; /* of the kernel, and of its file */
	bool (*measure)(struct bench *bench); /* returns whether the result was right */
};

/* Takes over @host, which holds the kernel's result after a run if it is @written. */
void *arg_buffer(struct bench *bench, void *host, size_t bytes, bool written);

/* Starts as a copy of @before. */
void *arg_copy(struct bench *bench, const void *before, size_t bytes);

/* Starts as poison: NaN to a float, -1 to an int. */
void *arg_output(struct bench *bench, size_t bytes);

void arg_int(struct bench *bench, cl_int value);
void arg_float(struct bench *bench, cl_float value);
void arg_local(struct bench *bench, size_t bytes);

/* Random inputs. */
float *random_floats(struct bench *bench, size_t count, float low, float high);
const float *arg_floats(struct bench *bench, size_t count, float low, float high);
uint32_t *random_words(struct bench *bench, size_t count);
const void *arg_words(struct bench *bench, size_t count);
const void *arg_rgba_image(struct bench *bench, size_t width, size_t height);

/* The row offsets of a CSR matrix, with 1 to @longest entries in each row. */
const int *arg_row_starts(struct bench *bench, int rows, int longest);

/* Each global size is rounded up to whole work-groups. Those of run_2d() are 16 by 16. */
void run_1d(struct bench *bench, size_t global, size_t local);
void run_2d(struct bench *bench, size_t width, size_t height);
void run_tiles(struct bench *bench, size_t width, size_t height, size_t tile_width,
	       size_t tile_height);

/*
 * What one launch cannot avoid: its operations on floats, and the bytes that it reads or writes
 * once. A figure that means nothing for the kernel stays 0.
 */
void declare_work(struct bench *bench, double flops, double bytes);

/* Of all the arguments together. */
double buffer_bytes(const struct bench *bench);

/* The tolerance is relative above 1 and absolute below. False for NaN. */
bool close_to(double got, double want, double tolerance);

/* Checks a sample of the elements. The matrices are square, and stored by rows. */
bool is_product(const float *product, const float *a, const float *b, int n);

/* Sets the checksum. False if an element is still poison, so that sampling cannot miss a gap. */
bool sum_floats(struct bench *bench, const float *values, size_t count);
void hash_words(struct bench *bench, const void *words, size_t count);

void print_result(const struct bench *bench, const char *name, bool right);

/* The sources lie in @folder, beside the program. Returns the program's exit status. */
int run_cases(const struct bench_case *cases, size_t count, const char *folder, int argc,
	      char **argv);

#endif
