/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_PAPER_H
#define HALTER_PAPER_H

#include <linux/list.h>
#include <linux/types.h>

struct halter_fence;
struct halter_job;
struct halter_queue;

/* What becomes of a job or a fence on paper. */
enum halter_fate {
	HALTER_FATE_FREE, /* it ends, or is signalled, with no help from the host */
	HALTER_FATE_STALLED, /* it does once the host gives the signals that are expected of it */
	HALTER_FATE_DEAD, /* not even then, or not so far */
};

/**
 * struct halter_job_mark - A job on paper.
 * @stamp: The last walk that took it in. The fields below are that walk's.
 * @node: In a list of jobs to deal with.
 * @root: Unless it is free, the job at the end of its leads: one whose wait is the host's to end,
 *	  or the leader of a ring.
 * @ring_ns: For a leader, since when its ring has stood, or %HALTER_NEVER.
 * @nr_holds: The jobs and waits that it is still held by.
 * @fate: Its fate.
 * @is_toured: Its leads have been followed.
 * @is_leader: It stands for a ring, of which its wait is a part.
 * @is_in_ring: It is in a leader's ring.
 * @is_swept: It is dead, and a ring waits for it.
 */
struct halter_job_mark {
	u64 stamp;
	struct list_head node;
	struct halter_job *root;
	u64 ring_ns;
	u32 nr_holds;
	enum halter_fate fate;
	bool is_toured;
	bool is_leader;
	bool is_in_ring;
	bool is_swept;
};

/**
 * struct halter_fence_mark - A fence on paper.
 * @stamp: The last walk that looked at it. The fields below are that walk's.
 * @signaller: The job that signals it first, or NULL if the host is to.
 * @fate: Its fate.
 * @is_reset: A swept job resets it.
 */
struct halter_fence_mark {
	u64 stamp;
	struct halter_job *signaller;
	enum halter_fate fate;
	bool is_reset;
};

/**
 * struct halter_paper - One walk's sheet.
 * @stamp: Numbers it.
 * @steps: Its cost so far: one for each look at a job or a fence operation.
 * @queues: Those whose jobs it has taken in. Any other job is free.
 * @ready: Jobs that nothing holds any more.
 * @leaders: One job of each ring, when it is done.
 * @has_rings: It has come upon a ring.
 * @has_assumed: This round has found a turn of the host's.
 */
struct halter_paper {
	u64 stamp;
	u64 steps;
	struct list_head queues;
	struct list_head ready;
	struct list_head leaders;
	bool has_rings;
	bool has_assumed;
};

void halter_paper_begin(struct halter_paper *paper);
void halter_paper_take_in(struct halter_paper *paper, struct halter_job *blocked);
void halter_paper_advance(struct halter_paper *paper);

struct halter_job *halter_paper_root(const struct halter_paper *paper,
				     const struct halter_job *job);
struct halter_job *halter_paper_signaller(struct halter_paper *paper, struct halter_fence *fence);

#endif
