// SPDX-License-Identifier: MIT
/*
 * What all the cores can do together, without OpenCL: peak
 *
 * Prints the rate of multiply-adds on floats, as two operations each, and the bandwidth of passes
 * that move 1, 2, 4... MiB, of which the smaller stay in a cache. A bandwidth is the better of
 * reading one array and of adding one to another. Each figure is the best of several trials.
 */
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "measure.h"
#include "native.h"

#define MIB (1ul << 20)
/* Enough to hide the latency of two pipes, and few enough for 16 registers. */
#define CHAINS 12
/* Arrays are whole blocks. A block is whole rows of CHAINS vectors, and not whole pages. */
#define BLOCK (CHAINS * 64)

struct loops {
	size_t lanes;
	float (*multiply_add)(size_t steps, float factor);
	float (*read)(const void *x, size_t bytes);
	void (*add)(void *x, const void *y, size_t bytes);
};

/* The chains stay in registers only if the loops over them are unrolled, which takes -O3. */
#define DEFINE_LOOPS(name, width, features)                                                     \
	__attribute__((target(features))) static float name##_multiply_add(size_t steps,        \
									   float factor)        \
	{                                                                                       \
		float __attribute__((vector_size(width))) v[CHAINS], sum = {};                  \
                                                                                                \
		for (int c = 0; c < CHAINS; c++)                                                \
			v[c] = sum + (float)c;                                                  \
		while (steps--)                                                                 \
			for (int c = 0; c < CHAINS; c++)                                        \
				v[c] = v[c] * factor + factor;                                  \
		for (int c = 0; c < CHAINS; c++)                                                \
			sum += v[c];                                                            \
		return sum[0];                                                                  \
	}                                                                                       \
                                                                                                \
	__attribute__((target(features))) static float name##_read(const void *x, size_t bytes) \
	{                                                                                       \
		float __attribute__((vector_size(width))) v[CHAINS] = {}, sum = {};             \
                                                                                                \
		for (const typeof(sum) *p = x, *end = x + bytes; p < end; p += CHAINS)          \
			for (int c = 0; c < CHAINS; c++)                                        \
				v[c] += p[c];                                                   \
		for (int c = 0; c < CHAINS; c++)                                                \
			sum += v[c];                                                            \
		return sum[0];                                                                  \
	}                                                                                       \
                                                                                                \
	__attribute__((target(features))) static void name##_add(void *x, const void *y,        \
								 size_t bytes)                  \
	{                                                                                       \
		float __attribute__((vector_size(width))) *to = x;                              \
		const typeof(*to) *from = y;                                                    \
                                                                                                \
		for (size_t i = 0; i < bytes / width; i++)                                      \
			to[i] += from[i];                                                       \
	}                                                                                       \
                                                                                                \
	static const struct loops name = { width / sizeof(float), name##_multiply_add,          \
					   name##_read, name##_add };

NATIVE_EACH_VECTOR(DEFINE_LOOPS)

static const struct loops *widest_loops(void)
{
	return &NATIVE_WIDEST_VECTOR;
}

struct team {
	const struct loops *loops;
	pthread_barrier_t barrier;
	int size;
};

struct worker {
	struct team *team;
	pthread_t thread;
	int cpu;
	bool reports;
	char *memory;
	volatile float sink;
};

/* A trial does about @amount of work in one thread, and returns how much it was. */
static double multiply_add(struct worker *worker, size_t amount)
{
	const struct loops *loops = worker->team->loops;

	worker->sink = 0.5f;
	worker->sink = loops->multiply_add(amount, worker->sink);
	return 2.0 * amount * CHAINS * loops->lanes;
}

static size_t largest_pass(void)
{
	return SIZE(256, 2) * MIB;
}

static double read_array(struct worker *worker, size_t amount)
{
	size_t bytes = amount / BLOCK * BLOCK, moved;

	for (moved = 0; moved < largest_pass() / 4; moved += bytes)
		worker->sink = worker->team->loops->read(worker->memory, bytes);
	return moved;
}

static double add_arrays(struct worker *worker, size_t amount)
{
	size_t bytes = amount / 3 / BLOCK * BLOCK, moved;

	for (moved = 0; moved < largest_pass() / 4; moved += 3 * bytes)
		worker->team->loops->add(worker->memory, worker->memory + bytes, bytes);
	return moved;
}

/* Of the whole team, in 10^9 a second. No thread starts early, and the slowest sets the time. */
static double best_rate(struct worker *worker, double (*trial)(struct worker *, size_t),
			size_t amount)
{
	struct team *team = worker->team;
	double best = 0, start, done;

	for (int i = 0; i < SIZE(9, 1); i++) {
		start = now();
		pthread_barrier_wait(&team->barrier);
		done = trial(worker, amount);
		pthread_barrier_wait(&team->barrier);
		best = fmax(best, 1e-9 * done * team->size / (now() - start));
	}
	return best;
}

static void measure(struct worker *worker)
{
	double rate = best_rate(worker, multiply_add, SIZE(1 << 22, 1 << 12));
	char size[32];

	if (worker->reports)
		report("peak", "arithmetic", rate, "GFLOPS");
	for (size_t bytes = MIB; bytes <= largest_pass(); bytes *= 2) {
		rate = best_rate(worker, read_array, bytes / worker->team->size);
		rate = fmax(rate, best_rate(worker, add_arrays, bytes / worker->team->size));
		snprintf(size, sizeof(size), "%zuMiB", bytes / MIB);
		if (worker->reports)
			report("peak_bandwidth", size, rate, "GB/s");
	}
}

/* Each thread is the first to touch its memory, which then lies near its core. */
static void *work(void *data)
{
	struct worker *worker = data;
	size_t bytes = largest_pass() / worker->team->size;
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(worker->cpu, &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
	worker->memory =
		mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	require(worker->memory != MAP_FAILED, "out of memory");
	madvise(worker->memory, bytes, MADV_HUGEPAGE);
	memset(worker->memory, 0, bytes);
	measure(worker);
	munmap(worker->memory, bytes);
	return NULL;
}

int main(void)
{
	struct team team = { .loops = widest_loops() };
	struct worker *workers;
	cpu_set_t cpus;

	require(!sched_getaffinity(0, sizeof(cpus), &cpus), "cannot list the cores");
	team.size = CPU_COUNT(&cpus);
	workers = zalloc(team.size * sizeof(*workers));
	pthread_barrier_init(&team.barrier, NULL, team.size);
	for (int cpu = 0, i = 0; i < team.size; cpu++) {
		if (!CPU_ISSET(cpu, &cpus))
			continue;
		workers[i] = (struct worker){ .team = &team, .cpu = cpu, .reports = !i };
		require(!pthread_create(&workers[i].thread, NULL, work, &workers[i]),
			"cannot start a thread");
		i++;
	}
	for (int i = 0; i < team.size; i++)
		pthread_join(workers[i].thread, NULL);
	pthread_barrier_destroy(&team.barrier);
	free(workers);
	return EXIT_SUCCESS;
}
