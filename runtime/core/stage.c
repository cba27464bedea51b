// SPDX-License-Identifier: MIT
/*
 * A thread that submits small commands one by one pays a call for each, and pulls the device's
 * state out of the cache of the executor that runs them. But in an in-order queue a job cannot start
 * before the last one has run, so it may as well reach the device only then, from that executor.
 *
 * The last job that was submitted is the leader, and later ones are staged in a ring. They are
 * submitted when an executor has run the leader, or before anything else is submitted, or when the
 * queue is drained. So a leader must be sure to reach an executor: it has units, it has not been
 * cancelled, and no job in its queue waits for a fence.
 *
 * A staged command's fence still shows an earlier use, so it is submitted before that fence is
 * named to the device. As it has no waits either, it can be no part of a deadlock or a stall.
 */
#include "core/stage.h"

#include <stdlib.h>

#include "core/callback.h"
#include "core/cap.h"
#include "core/job.h"
#include "core/util.h"

#define SLOTS 256

/* An executor that ends this many jobs in this time will make room sooner than a call could. */
#define BRISK_JOBS 8
#define BRISK_NS (40 * NS_PER_US)

struct core_slots {
	struct drm_halter_job jobs[SLOTS];
	struct drm_halter_fence_op signals[SLOTS];
};

static uint64_t count_staged(const struct core_stage *stage)
{
	uint64_t submitted = stage->submitted, last = stage->last;

	return last > submitted ? last - submitted : 0;
}

/* The leader is named first, since it may run before the call returns. */
static int submit(struct core_queue *queue, struct drm_halter_submit *args, bool may_lead)
{
	struct core_stage *stage = &queue->stage;
	int err;

	stage->leader = may_lead && !stage->first_void ? stage->submitted + args->jobs.count : 0;
	err = halter_device_submit(queue->session->device, args);
	if (err)
		stage->leader = 0;
	else
		atomic_store_explicit(&stage->submitted, args->seqno, memory_order_release);
	return err;
}

/* Submits up to @most jobs, and fewer if the device has no room for so many. */
static int submit_staged(struct core_queue *queue, uint64_t most, int64_t wake_ns)
{
	struct core_stage *stage = &queue->stage;
	uint32_t first = (stage->submitted + 1) % SLOTS;
	uint32_t count = core_min(most, SLOTS - first);
	struct drm_halter_job *jobs = &stage->slots->jobs[first];
	int err = 0;

	for (uint32_t i = 0; i < count && stage->first_void; i++)
		jobs[i].units = 0;
	for (; count; count /= 2) {
		struct drm_halter_submit args = {
			.jobs = HALTER_ARRAY(jobs, count),
			.queue = queue->handle.handle,
			.wake_ns = wake_ns,
		};

		err = submit(queue, &args, true);
		if (!err)
			break;
	}
	return err;
}

static int flush(struct core_queue *queue)
{
	struct core_stage *stage = &queue->stage;
	const uint64_t last = stage->last;
	int err = 0;

	while (stage->submitted < last && !err)
		err = submit_staged(queue, last - stage->submitted, 0);
	return err;
}

int core_stage_flush(struct core_queue *queue)
{
	int err;

	if (!count_staged(&queue->stage))
		return 0;
	pthread_mutex_lock(&queue->stage.lock);
	err = flush(queue);
	pthread_mutex_unlock(&queue->stage.lock);
	return err;
}

int core_stage_expose(const struct core_event *event)
{
	struct core_patience patience = {};
	int err = 0;

	while (core_event_is_staged(event) &&
	       (!err || core_wait_for_room(event->session, &patience, err)))
		err = core_stage_flush(event->queue);
	return core_event_is_staged(event) ? err : 0;
}

/* What finds no room is left to the sweeps. */
void core_stage_depose(struct core_queue *queue)
{
	struct core_stage *stage = &queue->stage;

	pthread_mutex_lock(&stage->lock);
	flush(queue);
	stage->leader = 0;
	if (queue->aborted_ns && !stage->first_void)
		stage->first_void = stage->submitted + 1;
	pthread_mutex_unlock(&stage->lock);
}

int core_stage_pass(struct core_queue *queue, struct drm_halter_submit *args, bool may_lead)
{
	int err;

	pthread_mutex_lock(&queue->stage.lock);
	err = flush(queue) ?: submit(queue, args, may_lead);
	pthread_mutex_unlock(&queue->stage.lock);
	return err;
}

/* To submit the jobs from here would slow the executor, and only make the backlog longer. */
static void keep_pace(struct core_queue *queue)
{
	uint64_t retired = halter_device_queue_retired(&queue->handle), before;

	do {
		int64_t end = halter_device_now() + BRISK_NS;

		while (halter_device_now() < end) {
			if (count_staged(&queue->stage) < SLOTS)
				return;
		}
		before = retired;
		retired = halter_device_queue_retired(&queue->handle);
	} while (retired - before >= BRISK_JOBS);
	core_stage_flush(queue);
}

static bool has_slot(struct core_queue *queue)
{
	struct core_stage *stage = &queue->stage;

	if (!stage->leader)
		return false;
	if (!stage->slots)
		stage->slots = malloc(sizeof(*stage->slots));
	return stage->slots && count_staged(stage) < SLOTS;
}

/* Returns the job's seqno. */
static uint64_t fill_slot(struct core_queue *queue, const struct drm_halter_job *job)
{
	struct core_event *command = core_cookie_event(job->cookie);
	struct core_slots *slots = queue->stage.slots;
	const uint64_t seqno = queue->last_seqno + 1;
	const uint32_t slot = seqno % SLOTS;

	core_prefetch_to_write(&slots->jobs[(slot + 2) % SLOTS], sizeof(*job));
	core_prefetch_to_write(&slots->signals[(slot + 4) % SLOTS], 1);
	slots->signals[slot] = core_command_signal(command);
	slots->jobs[slot] = *job;
	slots->jobs[slot].fence_ops = HALTER_ARRAY(&slots->signals[slot], 1);
	core_habit_submit(&queue->habit, command->is_brief);
	command->seqno = seqno;
	core_command_list(command);
	queue->stage.last = seqno;
	return seqno;
}

bool core_stage_add(struct core_queue *queue, const struct drm_halter_job *job)
{
	struct core_stage *stage = &queue->stage;
	uint64_t seqno = 0;

	if (count_staged(stage) == SLOTS)
		keep_pace(queue);
	pthread_mutex_lock(&queue->lock);
	if (has_slot(queue))
		seqno = fill_slot(queue, job);
	pthread_mutex_unlock(&queue->lock);
	if (!seqno)
		return false;

	/* An executor clears the leader and then looks for jobs, so one of the two sees the other. */
	if (!stage->leader && core_stage_flush(queue))
		core_callback_ask_sweep(queue->session);
	/* A long burst so goes round the same few events. */
	if (seqno % CORE_STAGE_BATCH == 0)
		core_retire_quietly(queue, SLOTS);
	core_callback_keep_sweeping(queue->session);
	return true;
}

/* The lock's holder may be about to name another leader, so this one is cleared only by its number. */
bool core_stage_close(const struct core_event *command)
{
	struct core_stage *stage = &command->queue->stage;
	const uint64_t seqno = command->seqno;

	if (stage->leader != seqno)
		return false;
	if (stage->last <= seqno)
		atomic_compare_exchange_strong(&stage->leader, &(uint64_t){ seqno }, 0);
	if (stage->last <= seqno)
		return false;
	core_ref_get(&command->queue->ref);
	return true;
}

/* The executor asks for work next, so no other is woken. What finds no room is left to the sweeps. */
void core_stage_follow(struct core_queue *queue, uint64_t coming[CORE_STAGE_BATCH])
{
	struct core_stage *stage = &queue->stage;
	uint64_t count;

	pthread_mutex_lock(&stage->lock);
	count = core_min(count_staged(stage), CORE_STAGE_BATCH);
	for (uint64_t seqno = stage->submitted + 1; seqno <= stage->submitted + count; seqno++)
		coming[seqno % CORE_STAGE_BATCH] = stage->slots->jobs[seqno % SLOTS].cookie;
	if (count && submit_staged(queue, count, HALTER_FOREVER))
		core_callback_ask_sweep(queue->session);
	pthread_mutex_unlock(&stage->lock);
	core_ref_put(&queue->ref);
}
