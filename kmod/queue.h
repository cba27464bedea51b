/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_QUEUE_H
#define HALTER_QUEUE_H

#include <linux/list.h>

#include "halter_accel.h"
#include "object.h"

struct halter_job;
struct halter_runqueue;

/**
 * struct halter_queue - A queue.
 * @object: Its handle and status area.
 * @status: The area's contents.
 * @runqueue: Its client's run queue on its engine.
 * @client_node: In &halter_client.queues.
 * @jobs: Its unfinished jobs, in order of submission.
 * @barrier: The last barrier among @jobs, if any.
 * @seqno: The sequence number of the last job submitted.
 * @aborted: What @seqno was at the last abort.
 * @sleepers: Threads that wait for it, each with a sequence number as its threshold.
 * @ready: Its jobs that have units to hand out. The scheduler's.
 * @runqueue_node: In &halter_level.queues, while it has ready jobs and does not rest.
 * @rest_node: In &halter_throttle.resting, or empty.
 * @ticket: Its place in turn, while it is in &halter_level.queues.
 * @paper_node: In &halter_paper.queues, during a walk that has taken it in.
 * @nr_blocked: Its jobs that are blocked.
 * @level: Its priority.
 * @throttle: As created.
 * @failed: A job failed that no ordered job follows yet.
 */
struct halter_queue {
	struct halter_object object;
	struct drm_halter_queue_status *status;
	struct halter_runqueue *runqueue;
	struct list_head client_node;
	struct list_head jobs;
	struct halter_job *barrier;
	u64 seqno;
	u64 aborted;
	struct list_head sleepers;
	struct list_head ready;
	struct list_head runqueue_node;
	struct list_head rest_node;
	u64 ticket;
	struct list_head paper_node;
	u32 nr_blocked;
	u32 level;
	u32 throttle;
	bool failed;
};

static inline bool halter_queue_rests(const struct halter_queue *queue)
{
	return !list_empty(&queue->rest_node);
}

struct halter_queue *halter_queue_find(struct halter_client *client, u32 handle);
void halter_queue_abort(struct halter_queue *queue);

void halter_queue_append(struct halter_queue *queue, struct halter_job *job);
void halter_queue_unappend(struct halter_job *job);
bool halter_queue_holds(const struct halter_job *job);
void halter_queue_retire(struct halter_job *job);

struct halter_job *halter_queue_blocker(struct halter_job *job, struct halter_job *previous);
struct halter_job *halter_queue_behind_barrier(struct halter_job *job, struct halter_job *previous);

#endif
