// SPDX-License-Identifier: MIT
/*
 * A client that keeps every rule, and must be served rightly whatever the others do. It runs rounds
 * of jobs on two queues, each job chained to the last by a fence, and sees that every unit runs
 * once and in order, and that a parked unit comes back in its own slot.
 */

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base.h"
#include "device/device.h"
#include "witness.h"

#define JOBS 8
#define MAX_UNITS 256

/* Only a device that has stopped serving it takes this long over a round. */
#define PATIENCE (120000 * MS)

struct work {
	uint32_t units;
	atomic_uint finished;
	atomic_uchar runs[MAX_UNITS];
};

struct resident {
	struct halter_device_executor executor;
	pthread_t thread;
	struct {
		uint64_t cookie, unit;
	} parked[HALTER_SLOTS];
};

static struct halter_device *device;
static struct halter_device_queue queues[2];
static struct halter_device_pool pool;
/* By cookie. The first is empty, and stands before job 1. */
static struct work works[1 + JOBS];
static atomic_ulong nr_parked;

static void finish_unit(uint64_t cookie, uint64_t unit)
{
	struct work *work = &works[cookie], *before = work - 1;

	REQUIRE(before->finished == before->units, "job %" PRIu64 " began too early", cookie);
	REQUIRE(!work->runs[unit]++, "unit %" PRIu64 " of job %" PRIu64 " ran twice", unit, cookie);
	work->finished++;
}

static void check_slice(struct resident *self, const struct drm_halter_executor_next *slice)
{
	bool resumed = slice->type == HALTER_SLICE_RESUME;

	REQUIRE(resumed || slice->type == HALTER_SLICE_RUN, "a slice of type %u", slice->type);
	REQUIRE(slice->cu == self->executor.cu && slice->slot < HALTER_SLOTS,
		"a slice in slot %u of CU %u", slice->slot, slice->cu);
	REQUIRE(slice->cookie >= 1 && slice->cookie <= JOBS && slice->count &&
			slice->first + slice->count <= works[slice->cookie].units,
		"a slice of no job's");
	REQUIRE(self->parked[slice->slot].cookie == (resumed ? slice->cookie : 0),
		"slot %u does not hold what the device thinks", slice->slot);
	REQUIRE(!resumed || (slice->count == 1 && self->parked[slice->slot].unit == slice->first),
		"another unit was resumed than was parked");
}

static void run_slice(struct resident *self, struct drm_halter_executor_next *slice)
{
	self->parked[slice->slot].cookie = 0;
	slice->outcome = HALTER_OUTCOME_RAN;
	for (slice->done = 0; slice->done < slice->count; slice->done++) {
		uint32_t stop = __atomic_load_n(self->executor.stop, __ATOMIC_RELAXED);
		uint64_t unit = slice->first + slice->done;

		REQUIRE(stop != HALTER_STOP_DROP, "a sound job was dropped");
		if (stop && slice->done && one_in(2))
			return;
		if (stop && one_in(2)) {
			self->parked[slice->slot].cookie = slice->cookie;
			self->parked[slice->slot].unit = unit;
			slice->outcome = HALTER_OUTCOME_PARKED;
			nr_parked++;
			return;
		}
		if (one_in(64))
			nap_up_to(2 * MS);
		finish_unit(slice->cookie, unit);
	}
}

static void reside(void *arg)
{
	struct resident *self = arg;
	struct drm_halter_executor_next next = {
		.executor = self->executor.handle,
		.deadline_ns = HALTER_FOREVER,
	};
	int ret;

	while (!(ret = halter_device_executor_next(device, &next))) {
		check_slice(self, &next);
		run_slice(self, &next);
	}
	REQUIRE(ret == -ESHUTDOWN, "asking for a slice: %s", strerror(-ret));
}

static void submit_job(uint32_t cookie)
{
	const struct drm_halter_fence_op ops[] = {
		{ pool.handle, cookie - 1, HALTER_FENCE_OP_WAIT, HALTER_FENCE_OP_LATCH },
		{ pool.handle, cookie, HALTER_FENCE_OP_SIGNAL, HALTER_FENCE_OP_REARM },
	};
	const struct drm_halter_job job = {
		.cookie = cookie,
		.units = works[cookie].units,
		.grain = 1 + random_below(4),
		.fence_ops = HALTER_ARRAY(ops, COUNT(ops)),
		.label = "witness",
	};
	struct drm_halter_submit submit = {
		.jobs = HALTER_ARRAY(&job, 1),
		.queue = queues[random_below(COUNT(queues))].handle,
	};

	MUST(halter_device_submit(device, &submit));
	REQUIRE(!submit.ring_length, "a chain was taken for a ring");
}

static void run_round(uint32_t round)
{
	const struct drm_halter_fence_watch last = { pool.handle, JOBS, round, 0 };
	int ret;

	for (uint32_t job = 1; job <= JOBS; job++)
		works[job] = (struct work){ .units = 1 + random_below(MAX_UNITS) };
	MUST(halter_device_fence_set(device, pool.handle, 0, HALTER_FENCE_OP_RESET));
	for (uint32_t job = 1; job <= JOBS; job++)
		submit_job(job);
	MUST(halter_device_fence_set(device, pool.handle, 0, HALTER_FENCE_OP_SIGNAL));

	ret = halter_device_fence_wait(device, &last, 1, 0, halter_device_now() + PATIENCE, NULL);
	REQUIRE(!ret, "waiting for round %u: %s", round, strerror(-ret));

	for (uint32_t job = 1; job <= JOBS; job++) {
		uint64_t word = halter_device_fence_word(&pool.fences[job]);

		REQUIRE(HALTER_FENCE_STATE(word) == HALTER_FENCE_SIGNALED &&
				HALTER_FENCE_COUNT(word) == round + 1,
			"job %u of round %u left its fence at %#" PRIx64, job, round, word);
		REQUIRE(works[job].finished == works[job].units, "job %u ended early", job);
	}
}

void witness_run(void *end)
{
	char reason[HALTER_DEVICE_REASON_SIZE];
	struct resident *residents;
	uint32_t cus, rounds = 0;

	REQUIRE(!halter_device_open(HALTER_DEVICE_MODULE, 0, &device, reason), "%s", reason);
	MUST(halter_device_cu_count(device, 0, &cus));
	MUST(halter_device_pool_create(device, 1 + JOBS, &pool));
	for (size_t i = 0; i < COUNT(queues); i++)
		MUST(halter_device_queue_create(device, 0, &queues[i]));

	residents = calloc(cus, sizeof(*residents));
	REQUIRE(residents, "out of memory");
	for (uint32_t cu = 0; cu < cus; cu++) {
		MUST(halter_device_executor_create(device, 0, cu, 0, &residents[cu].executor));
		residents[cu].thread = start_thread(reside, &residents[cu]);
	}

	do
		run_round(rounds++);
	while (halter_device_now() < *(int64_t *)end);
	printf("# the witness checked %u jobs, and parked %lu units\n", rounds * JOBS, nr_parked);

	for (uint32_t cu = 0; cu < cus; cu++) {
		MUST(halter_device_executor_retire(device, &residents[cu].executor));
		pthread_join(residents[cu].thread, NULL);
	}
	free(residents);
	halter_device_close(device);
}
