// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "measure.h"

static bool is_set(const char *variable)
{
	const char *setting = getenv(variable);

	return setting && *setting;
}

bool large_sizes(void)
{
	return is_set("CLBENCH_LARGE");
}

bool small_sizes(void)
{
	return is_set("CLBENCH_SMALL");
}

void *zalloc(size_t bytes)
{
	void *memory = calloc(bytes, 1);

	if (memory)
		return memory;
	fputs("out of memory\n", stderr);
	exit(EXIT_SETUP);
}

void require(bool condition, const char *complaint)
{
	if (condition)
		return;
	fprintf(stderr, "WRONG: %s\n", complaint);
	exit(EXIT_FAILURE);
}

static double read_clock(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec + 1e-9 * time.tv_nsec;
}

double now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

double cpu_time(void)
{
	return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void pause_for(double seconds)
{
	struct timespec left = { .tv_sec = seconds };

	left.tv_nsec = (seconds - left.tv_sec) * 1e9;
	while (nanosleep(&left, &left) && errno == EINTR)
		continue;
}

/* A linear congruential step, of which only the high half is random enough. */
uint32_t next_random(uint64_t *state)
{
	*state = *state * 6364136223846793005u + 1442695040888963407u;
	return *state >> 32;
}

static int compare_doubles(const void *left, const void *right)
{
	double l = *(const double *)left, r = *(const double *)right;

	return (l > r) - (l < r);
}

double percentile(double *samples, size_t count, size_t percent)
{
	qsort(samples, count, sizeof(*samples), compare_doubles);
	return samples[percent == 100 ? count - 1 : count * percent / 100];
}

void report(const char *name, const char *suffix, double value, const char *unit)
{
	printf("%s_%s %.3f %s\n", name, suffix, value, unit);
	fflush(stdout);
}
