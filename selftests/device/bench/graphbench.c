// SPDX-License-Identifier: MIT
/*
 * What checking costs, at the uAPI: the time and memory for each job of a graph that is all stuck
 * behind fence 0, to submit it, to walk it and to let it finish. The arguments are numbers of jobs.
 */

#include <stdio.h>
#include <stdlib.h>

#include "../findings.h"

#define MAX_JOBS 2000000
#define POOL_FENCES HALTER_MAX_POOL_FENCES
#define RANDOM_WAITS 3

/* Jobs are numbered from 1, and each signals the fence of its number. */
struct shape {
	const char *name;
	/* Submits the @nth of @count jobs. */
	void (*submit)(uint32_t nth, uint32_t count);
};

static struct halter_device_pool pools[MAX_JOBS / POOL_FENCES + 1];
static uint32_t nr_unchecked;

static struct drm_halter_fence_op op(uint32_t type, uint32_t fence)
{
	return (struct drm_halter_fence_op){
		.pool = pools[fence / POOL_FENCES].handle,
		.index = fence % POOL_FENCES,
		.type = type,
	};
}

static void submit_job(uint32_t number, const uint32_t *waits, uint32_t count, uint32_t flags)
{
	struct drm_halter_fence_op ops[RANDOM_WAITS + 1] = { op(HALTER_FENCE_OP_SIGNAL, number) };

	for (uint32_t i = 0; i < count; i++)
		ops[1 + i] = op(HALTER_FENCE_OP_WAIT, waits[i]);
	SUBMIT(rig, 0, JOB(number, 0, .flags = flags, .fence_ops = HALTER_ARRAY(ops, 1 + count)));
	MUST(rig->submitted.ring_length);
	nr_unchecked += !!(rig->submitted.result & HALTER_SUBMIT_RESULT_UNCHECKED);
}

static void submit_chain(uint32_t nth, uint32_t count)
{
	submit_job(nth, &(uint32_t){ nth - 1 }, 1, HALTER_JOB_UNORDERED);
}

static void submit_backward_chain(uint32_t nth, uint32_t count)
{
	submit_chain(count + 1 - nth, count);
}

/* The last job is ordered, and so waits for all the others. */
static void submit_fan_in(uint32_t nth, uint32_t count)
{
	submit_job(nth, &(uint32_t){ 0 }, 1, nth == count ? 0 : HALTER_JOB_UNORDERED);
}

static void submit_random(uint32_t nth, uint32_t count)
{
	uint32_t waits[RANDOM_WAITS];

	for (int i = 0; i < RANDOM_WAITS; i++)
		waits[i] = lrand48() % nth;
	submit_job(nth, waits, RANDOM_WAITS, HALTER_JOB_UNORDERED);
}

static const struct shape shapes[] = {
	{ "chain", submit_chain },
	{ "fan-in", submit_fan_in },
	{ "random graph", submit_random },
	{ "backward chain", submit_backward_chain },
};

/* Returns the time since its last call, for each of @count jobs. */
static double lap(uint32_t count)
{
	static int64_t last_ns;
	int64_t before_ns = last_ns;

	last_ns = halter_device_now();
	return (double)(last_ns - before_ns) / count;
}

static void measure(const struct shape *shape, uint32_t count)
{
	const uint32_t nr_pools = count / POOL_FENCES + 1;
	double submit_ns, walk_ns, finish_ns;
	uint64_t bytes;

	rig = rig_open(module_is_expected() ? HALTER_DEVICE_MODULE : HALTER_DEVICE_EMBEDDED);
	set_policy(rig, HALTER_FOREVER, 0, BREAK);
	bytes = rig_used(rig, HALTER_RESOURCE_MEMORY);
	for (uint32_t i = 0; i < nr_pools; i++) {
		uint32_t fences = i < nr_pools - 1 ? POOL_FENCES : count % POOL_FENCES + 1;

		MUST(halter_device_pool_create(rig->device, fences, &pools[i]));
	}

	nr_unchecked = 0;
	lap(count);
	for (uint32_t nth = 1; nth <= count; nth++)
		shape->submit(nth, count);
	submit_ns = lap(count);
	bytes = rig_used(rig, HALTER_RESOURCE_MEMORY) - bytes;

	/* The grace never runs out, so the only walk is the one that this asks for. */
	MUST(!finds_nothing(rig));
	walk_ns = lap(count);

	MUST(halter_device_fence_set(rig->device, pools[0].handle, 0, HALTER_FENCE_OP_SIGNAL));
	finish_ns = lap(count);
	MUST(rig_retired(rig, 0) != count || rig->queues[0].status->failures);

	printf("| %-14s | %9u | %6.0f | %6.0f | %6.0f | %5.0f | %9u |\n", shape->name, count,
	       submit_ns, walk_ns, finish_ns, (double)bytes / count, nr_unchecked);
	for (uint32_t i = 0; i < nr_pools; i++)
		halter_device_unmap(&pools[i].mapping);
	rig_close(rig);
}

int main(int argc, char **argv)
{
	static char *const usual[] = { "100000", "1000000", NULL };

	printf("Nanoseconds and bytes for each job, with its fence, on the %s\n\n",
	       module_is_expected() ? "module" : "embedded device");
	puts("| Graph          |      Jobs | Submit |   Walk | Finish | Bytes | Unchecked |");
	puts("|---|--:|--:|--:|--:|--:|--:|");
	for (char *const *size = argc > 1 ? argv + 1 : usual; *size; size++) {
		char *end;
		unsigned long count = strtoul(*size, &end, 10);

		if (*end || !count || count > MAX_JOBS) {
			fprintf(stderr, "'%s' is not a number of jobs from 1 to %d\n", *size,
				MAX_JOBS);
			return EXIT_FAILURE;
		}
		for (size_t i = 0; i < COUNT(shapes); i++)
			measure(&shapes[i], count);
	}
	return EXIT_SUCCESS;
}
