// SPDX-License-Identifier: MIT
/*
 * A GPU cannot be preempted, but it can be given little at a time. A slice goes to it in parts, one
 * on each stream, so that the blocks of the next start as those of the last end. A yield waits for
 * those in flight, so parts are sized by how long they take to come back.
 */
#include <time.h>

#include "core/gpu/run.h"
#include "core/util.h"
#include "device/device.h"

#define FLIGHT_NS (400 * NS_PER_US)
#define MOST_GROWTH 8
#define LARGEST_PART (1u << 24)

/* Progress is told, and chores are done, only between slices. */
#define LONGEST_SLICE_NS (50 * NS_PER_MS)

/* Parts that take this long leave the GPU with enough to do while the executor naps. */
#define SPIN_NS (5 * NS_PER_MS)
#define NAP_NS (50 * NS_PER_US)

struct part {
	uint64_t count; /* 0 if its stream is idle */
	uint64_t issued_ns;
	bool is_remnant; /* it is far smaller than was asked, so its time says little */
};

struct pump {
	const struct core_gpu_work *work;
	struct core_slice *slice;
	struct core_gpu *gpu;
	struct part parts[CORE_GPU_STREAMS];
	uint64_t size; /* of the next part */
	uint64_t issued;
	uint64_t end_ns, last_news_ns;
	bool has_stopped;
	int result; /* the first failure */
};

static void note(struct pump *pump, int result)
{
	pump->result = pump->result ?: result;
}

static void resize(struct pump *pump, const struct part *part, uint64_t now)
{
	const uint64_t took = core_max(now - part->issued_ns, FLIGHT_NS / MOST_GROWTH);

	pump->size =
		core_min(core_max(part->count * FLIGHT_NS / took, pump->work->least), LARGEST_PART);
}

static void collect(struct pump *pump, unsigned int stream)
{
	struct part *part = &pump->parts[stream];
	const int result = cuda.cuStreamQuery(pump->gpu->streams[stream]);

	if (result == CUDA_NOT_READY)
		return;
	note(pump, result);
	pump->last_news_ns = halter_device_now();
	if (!part->is_remnant)
		resize(pump, part, pump->last_news_ns);
	/* A stopped part has not run to its end. */
	if (!result && !pump->has_stopped)
		pump->slice->done += part->count;
	part->count = 0;
}

/* As on the CPU, a slice that is asked to yield still gets something done. */
static bool may_issue(const struct pump *pump)
{
	const enum drm_halter_stop stop = core_slice_stop(pump->slice);

	if (pump->result || pump->issued == pump->slice->count || stop == HALTER_STOP_DROP)
		return false;
	return !pump->issued || (!stop && pump->last_news_ns < pump->end_ns);
}

/* What a call has queued before it fails must be waited for too. */
static void issue(struct pump *pump, unsigned int stream)
{
	struct part *part = &pump->parts[stream];

	part->count = core_min(pump->size, pump->slice->count - pump->issued);
	part->issued_ns = halter_device_now();
	note(pump, pump->work->issue(pump->work, pump->gpu->streams[stream],
				     pump->slice->first + pump->issued, &part->count));
	part->is_remnant = part->count < pump->size / 2;
	pump->issued += part->count;
}

/* Returns whether anything is in flight. */
static bool turn(struct pump *pump)
{
	bool is_busy = false;

	for (unsigned int i = 0; i < CORE_GPU_STREAMS; i++) {
		if (pump->parts[i].count)
			collect(pump, i);
		if (!pump->parts[i].count && may_issue(pump))
			issue(pump, i);
		is_busy |= pump->parts[i].count != 0;
	}
	return is_busy;
}

int core_gpu_pump(const struct core_gpu_work *work, struct core_slice *slice)
{
	const uint64_t start_ns = halter_device_now();
	struct pump pump = {
		.work = work,
		.slice = slice,
		.gpu = work->command->queue->gpu,
		.size = work->least,
		.end_ns = start_ns + LONGEST_SLICE_NS,
		.last_news_ns = start_ns,
	};

	while (turn(&pump)) {
		if (!pump.has_stopped &&
		    (pump.result || core_slice_stop(slice) == HALTER_STOP_DROP)) {
			pump.has_stopped = true;
			note(&pump, core_gpu_set_stop(pump.gpu, true));
			pump.last_news_ns = halter_device_now();
		}
		if (halter_device_now() - pump.last_news_ns > SPIN_NS)
			nanosleep(&(struct timespec){ .tv_nsec = NAP_NS }, NULL);
	}
	if (pump.has_stopped)
		note(&pump, core_gpu_set_stop(pump.gpu, false));
	return core_gpu_fail(work->command, pump.result);
}
