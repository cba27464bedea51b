/* SPDX-License-Identifier: MIT */
/* Clocks, samples and command lines, for all the benchmarks. */
#ifndef HALTER_BENCH_MEASURE_H
#define HALTER_BENCH_MEASURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* The exit status of a benchmark that could not do its measurement. */
#define EXIT_SETUP 2

/* @full, or @small if CLBENCH_SMALL is set: that checks results quickly, and measures nothing. */
#define SIZE(full, small) (small_sizes() ? (small) : (full))

/* The same, but @large if CLBENCH_LARGE is set: that fills a GPU, and needs 3 GiB of it. */
#define SIZES(large, full, small) (large_sizes() ? (large) : SIZE(full, small))

bool large_sizes(void);
bool small_sizes(void);

/* Exits if there is no memory. */
void *zalloc(size_t bytes);

/* Exits unless @condition holds, since a result is wrong. */
void require(bool condition, const char *complaint);

/* In seconds. CPU time is that of all threads of this process, but not of any helper process. */
double now(void);
double cpu_time(void);
void pause_for(double seconds);

uint32_t next_random(uint64_t *state);

/* Sorts @samples. */
double percentile(double *samples, size_t count, size_t percent);

/* Prints "NAME_SUFFIX VALUE UNIT". */
void report(const char *name, const char *suffix, double value, const char *unit);

#endif
