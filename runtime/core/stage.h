/* SPDX-License-Identifier: MIT */
/* Jobs that are kept back, to go to the device in batches before it can want them. */
#ifndef HALTER_CORE_STAGE_H
#define HALTER_CORE_STAGE_H

#include <pthread.h>
#include <stdatomic.h>

#include "core/arch.h"
#include "device/device.h"

#define CORE_STAGE_BATCH 32

struct core_event;
struct core_queue;

/* The jobs after @submitted, up to @last, are staged. */
struct core_stage {
	_Alignas(CORE_CACHE_LINE) _Atomic uint64_t last; /* written under the queue's lock */

	/* Held to submit, and taken after the queue's. */
	_Alignas(CORE_CACHE_LINE) pthread_mutex_t lock;
	_Atomic uint64_t submitted;
	_Atomic uint64_t leader; /* its seqno, or 0 */
	/* 0, or the first job that found no room as the queue was aborted. Those do no work. */
	_Atomic uint64_t first_void;
	struct core_slots *slots; /* by seqno; made at first use */
};

/* Returns whether it has taken @job, which has no waits. If not, the caller submits it. */
bool core_stage_add(struct core_queue *queue, const struct drm_halter_job *job);

/*
 * Submits what is staged, and then @args, whose last job leads if @may_lead. Called with the queue's
 * lock held.
 */
int core_stage_pass(struct core_queue *queue, struct drm_halter_submit *args, bool may_lead);

/* Submits what is staged, as far as the device has room. */
int core_stage_flush(struct core_queue *queue);

/* Has the device know of @event, which may be any. At the device's cap, the caller is held back. */
int core_stage_expose(const struct core_event *event);

/* The leader may never run, as it is to be cancelled or aborted. Needs the queue's lock. */
void core_stage_depose(struct core_queue *queue);

/*
 * An executor has run a slice of @command, and has yet to report it. Returns whether jobs are
 * staged right behind it. The executor then holds the queue, and owes it a core_stage_follow().
 */
bool core_stage_close(const struct core_event *command);

/* Leaves the cookies of the jobs that it submits in @coming, by seqno. */
void core_stage_follow(struct core_queue *queue, uint64_t coming[CORE_STAGE_BATCH]);

#endif
