/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_JOB_H
#define HALTER_JOB_H

#include <linux/list.h>

#include "cu.h"
#include "fence.h"
#include "graph.h"
#include "sched.h"
#include "trail.h"
#include "verdict.h"

struct halter_client;
struct halter_dev;
struct halter_queue;

enum halter_job_state {
	HALTER_JOB_QUEUED, /* held by queue order */
	HALTER_JOB_WAITING, /* held by fences */
	HALTER_JOB_ACTIVE, /* with the scheduler */
};

/**
 * struct halter_job - A job.
 * @client: Its owner.
 * @queue: Its queue, which it holds until it finishes.
 * @cookie: As submitted.
 * @limit_ns: As submitted.
 * @flags: As submitted.
 * @label: As submitted, with zeros after the name.
 * @seqno: Its place in @queue.
 * @start_ns: When it began to run, or zero.
 * @end_ns: When the last of its slices ended, or zero.
 * @blocked_ns: When it reached a wait that is not over, or %HALTER_NEVER.
 * @state: How far it has got.
 * @error: Why it fails. The first cause is kept.
 * @nr_waits: Its waits that are not over.
 * @queue_handle: The handle that @queue had when the job finished.
 * @follows_failure: A job failed whose @next_ordered is this one.
 * @node: In its batch, then in its queue, then in the client's notices.
 * @settle_node: In &halter_dev.unsettled, or empty.
 * @blocked_node: In &halter_walk.blocked, while it is blocked.
 * @barrier: The queue's last unfinished barrier before this job, if any.
 * @next_ordered: The queue's first ordered job after this one, if any.
 * @work: The scheduler's part.
 * @vertex: The graph's part.
 * @lead: Left by whoever last found it in a ring or a stall.
 * @mark: The paper's part.
 * @record: The verdicts' part.
 * @nr_links: The number of @links.
 * @links: Its waits, signals and resets.
 */
struct halter_job {
	struct halter_client *client;
	struct halter_queue *queue;
	u64 cookie;
	u64 limit_ns;
	u32 flags;
	char label[HALTER_LABEL_SIZE];
	u64 seqno;
	u64 start_ns;
	u64 end_ns;
	u64 blocked_ns;
	enum halter_job_state state;
	u32 error;
	u32 nr_waits;
	u32 queue_handle;
	bool follows_failure;
	struct list_head node;
	struct list_head settle_node;
	struct list_head blocked_node;
	struct halter_job *barrier;
	struct halter_job *next_ordered;
	struct halter_work work;
	struct halter_vertex vertex;
	struct halter_lead lead;
	struct halter_job_mark mark;
	struct halter_record record;
	u32 nr_links;
	struct halter_link links[] __counted_by(nr_links);
};

#define for_each_link(link, job) \
	for (struct halter_link *link = (job)->links; link < (job)->links + (job)->nr_links; link++)

static inline bool halter_job_is_blocked(const struct halter_job *job)
{
	return job->blocked_ns != HALTER_NEVER;
}

struct halter_job *halter_job_create(struct halter_client *client,
				     const struct drm_halter_job *desc);
void halter_job_free(struct halter_job *job);

void halter_job_describe(const struct halter_job *job, struct drm_halter_job_info *info);

int halter_job_attach(struct halter_job *job, struct halter_queue *queue);
void halter_job_detach(struct halter_job *job);
void halter_job_release_fences(struct halter_job *job, struct halter_search *search);
void halter_job_commit(struct halter_job *job);

void halter_job_poke(struct halter_job *job);
void halter_job_end_wait(struct halter_link *wait);
void halter_job_start(struct halter_job *job, u64 now);
void halter_job_fail(struct halter_job *job, u32 error);
void halter_job_settle(struct halter_dev *dev);

#endif
