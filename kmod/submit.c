// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Submission
 *
 * A batch is copied and checked with no lock held, then attached as a whole, and only then given
 * its edges, so that a reset late in the batch is seen by a wait early in it.
 *
 * A batch that closes a ring is always taken out again, because the ring's path must reach user
 * memory, without the lock, while the call can still fail with nothing changed. Unless the client
 * asked for refusal it is then submitted a second time, with the closing edges left out. Room for
 * the path is allocated without the lock too, so the first try only learns how long it is.
 */

#include <linux/errno.h>
#include <linux/limits.h>
#include <linux/minmax.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "array.h"
#include "client.h"
#include "ioctl.h"
#include "job.h"
#include "queue.h"
#include "trace.h"

#define JOB_FLAGS                                                                                 \
	(HALTER_JOB_UNORDERED | HALTER_JOB_BARRIER | HALTER_JOB_INHERIT_ERROR |                   \
	 HALTER_JOB_INDIRECT | HALTER_JOB_COOPERATIVE | HALTER_JOB_NOTIFY | HALTER_JOB_OBSERVER | \
	 HALTER_JOB_BRIEF)
#define OBSERVER_FLAGS (HALTER_JOB_OBSERVER | HALTER_JOB_UNORDERED)

/**
 * struct halter_batch - One call's jobs.
 * @client: The caller.
 * @args: The call.
 * @jobs: Those that are not in the queue.
 * @nr_attached: How many are, at its end.
 * @nr_links: The fence operations of them all.
 * @widest: The most units in a cooperative job.
 * @steps: The ring that they close, as far as the caller has room.
 * @room: How many @steps are allocated.
 * @nr_steps: How many are to be written.
 */
struct halter_batch {
	struct halter_client *client;
	struct drm_halter_submit *args;
	struct list_head jobs;
	u32 nr_attached;
	u32 nr_links;
	u64 widest;
	struct drm_halter_ring_step *steps;
	u32 room;
	u32 nr_steps;
};

static int job_check(const struct drm_halter_job *desc)
{
	if (desc->flags & ~JOB_FLAGS || desc->pad || !desc->grain || desc->limit_ns > S64_MAX)
		return -EINVAL;
	if (strnlen(desc->label, sizeof(desc->label)) == sizeof(desc->label))
		return -EINVAL;
	if (desc->flags & HALTER_JOB_UNORDERED && desc->flags & HALTER_JOB_INHERIT_ERROR)
		return -EINVAL;
	if (desc->flags & HALTER_JOB_INDIRECT &&
	    (desc->units || desc->flags & HALTER_JOB_COOPERATIVE))
		return -EINVAL;
	if (desc->flags & HALTER_JOB_COOPERATIVE && desc->grain != 1)
		return -EINVAL;
	if (desc->flags & HALTER_JOB_BRIEF &&
	    desc->flags & (HALTER_JOB_INDIRECT | HALTER_JOB_COOPERATIVE))
		return -EINVAL;
	if (desc->flags & HALTER_JOB_OBSERVER &&
	    (desc->units || (desc->flags & ~HALTER_JOB_NOTIFY) != OBSERVER_FLAGS))
		return -EINVAL;
	return halter_array_check(&desc->fence_ops, sizeof(struct drm_halter_fence_op), 0,
				  HALTER_MAX_FENCE_OPS);
}

static int job_read_links(struct halter_job *job, const struct drm_halter_array *ops)
{
	for (u32 i = 0; i < job->nr_links; i++) {
		struct drm_halter_fence_op *op = &job->links[i].op;
		int ret = halter_array_read(ops, i, op, sizeof(*op));
		u32 allowed = 0;

		if (ret)
			return ret;

		if (op->type == HALTER_FENCE_OP_WAIT)
			allowed = HALTER_FENCE_OP_LATCH;
		else if (op->type == HALTER_FENCE_OP_SIGNAL)
			allowed = HALTER_FENCE_OP_REARM;
		else if (op->type != HALTER_FENCE_OP_RESET)
			return -EINVAL;
		if (op->flags & ~allowed)
			return -EINVAL;
		if (job->flags & HALTER_JOB_OBSERVER && op->type == HALTER_FENCE_OP_RESET)
			return -EINVAL;
	}
	return 0;
}

static int batch_read_job(struct halter_batch *batch, u32 index)
{
	struct halter_amounts cost;
	struct drm_halter_job desc;
	struct halter_job *job;
	int ret;

	ret = halter_array_read(&batch->args->jobs, index, &desc, sizeof(desc)) ?: job_check(&desc);
	if (ret)
		return ret;

	batch->nr_links += desc.fence_ops.count;
	if (batch->nr_links > HALTER_MAX_FENCE_OPS)
		return -E2BIG;
	cost = halter_cap_cost_of_jobs(batch->args->jobs.count, batch->nr_links);
	if (!halter_cap_could_admit(batch->client, &cost))
		return -ENOSPC;
	if (desc.flags & HALTER_JOB_COOPERATIVE)
		batch->widest = max_t(u64, batch->widest, desc.units);

	job = halter_job_create(batch->client, &desc);
	if (!job)
		return -ENOMEM;
	list_add_tail(&job->node, &batch->jobs);
	return job_read_links(job, &desc.fence_ops);
}

static int batch_check(struct halter_batch *batch, struct halter_queue *queue)
{
	struct halter_amounts cost =
		halter_cap_cost_of_jobs(batch->args->jobs.count, batch->nr_links);

	if (!queue)
		return -ENOENT;
	if (batch->widest > queue->runqueue->nr_residents)
		return -EINVAL;
	return halter_cap_check(batch->client, &cost);
}

static int batch_attach(struct halter_batch *batch, struct halter_queue *queue)
{
	int ret = 0;

	while (!list_empty(&batch->jobs) && !ret) {
		ret = halter_job_attach(list_first_entry(&batch->jobs, struct halter_job, node),
					queue);
		batch->nr_attached++;
		cond_resched();
	}
	return ret;
}

static void batch_detach(struct halter_batch *batch, struct halter_queue *queue)
{
	struct halter_search search;
	struct halter_job *job;

	for (; batch->nr_attached; batch->nr_attached--) {
		job = list_last_entry(&queue->jobs, struct halter_job, node);
		halter_job_detach(job);
		list_add(&job->node, &batch->jobs);
		cond_resched();
	}

	/* Like the search that is being undone, this one is not charged. */
	halter_search_begin(&search, batch->client, batch->nr_links);
	list_for_each_entry(job, &batch->jobs, node)
		halter_job_release_fences(job, &search);
}

static int batch_keep_ring(struct halter_batch *batch, const struct halter_search *search)
{
	struct halter_trail trail = { .reader = batch->client, .first = search->ring->job };

	batch->args->ring_length = halter_trail_length(&trail);
	batch->nr_steps = min(batch->args->ring_length, batch->args->ring.count);
	if (batch->nr_steps > batch->room)
		return -EAGAIN;

	halter_trail_write(&trail, batch->steps, batch->nr_steps);
	if (batch->args->flags & HALTER_SUBMIT_REFUSE_RING)
		halter_verdict_ring_closed(batch->client, search->ring->job, true);
	return -EDEADLK;
}

static int batch_connect(struct halter_batch *batch, struct halter_queue *queue,
			 struct halter_job *job, bool stop_at_ring)
{
	struct halter_search search;

	halter_search_begin(&search, batch->client, batch->nr_attached + batch->nr_links);
	search.stop_at_ring = stop_at_ring;
	search.tell_rings = !stop_at_ring;
	list_for_each_entry_from(job, &queue->jobs, node) {
		halter_graph_connect_job(&search, job);
		if (search.ring && stop_at_ring)
			return batch_keep_ring(batch, &search);
		cond_resched();
	}

	if (search.unchecked)
		batch->args->result |= HALTER_SUBMIT_RESULT_UNCHECKED;
	halter_search_end(&search);
	return 0;
}

static int batch_submit(struct halter_batch *batch, bool stop_at_ring)
{
	struct halter_job *job = list_first_entry(&batch->jobs, struct halter_job, node);
	struct halter_queue *queue;
	int ret;

	ret = halter_client_lock(batch->client);
	if (ret)
		return ret;

	queue = halter_queue_find(batch->client, batch->args->queue);
	ret = batch_check(batch, queue);
	if (ret)
		goto out_unlock;

	ret = batch_attach(batch, queue) ?: batch_connect(batch, queue, job, stop_at_ring);
	if (ret) {
		batch_detach(batch, queue);
		goto out_unlock;
	}

	list_for_each_entry_from(job, &queue->jobs, node) {
		trace_halter_submit(job);
		halter_job_commit(job);
	}
	halter_promise_set(&queue->runqueue->promise, batch->args->wake_ns);
	batch->args->seqno = queue->seqno;
out_unlock:
	halter_client_unlock(batch->client);
	return ret;
}

/* The ring may grow or go while the lock is dropped. The room doubles, so this ends. */
static int batch_submit_unless_ring(struct halter_batch *batch)
{
	for (;;) {
		int ret;

		batch->args->ring_length = 0;
		ret = batch_submit(batch, true);
		if (ret != -EAGAIN)
			return ret;

		kvfree(batch->steps);
		batch->room = max_t(u32, batch->nr_steps, 2 * batch->room);
		batch->steps = kvcalloc(batch->room, sizeof(*batch->steps), HALTER_GFP);
		if (!batch->steps)
			return -ENOMEM;
	}
}

static int batch_run(struct halter_batch *batch)
{
	struct drm_halter_submit *args = batch->args;
	int ret;

	for (u32 i = 0; i < args->jobs.count; i++) {
		ret = batch_read_job(batch, i);
		if (ret)
			return ret;
	}

	ret = batch_submit_unless_ring(batch);
	if (ret != -EDEADLK)
		return ret;

	for (u32 i = 0; i < batch->nr_steps; i++) {
		ret = halter_array_write(&args->ring, i, &batch->steps[i], sizeof(*batch->steps));
		if (ret)
			return ret;
	}
	return args->flags & HALTER_SUBMIT_REFUSE_RING ? -EDEADLK : batch_submit(batch, false);
}

int halter_submit_ioctl(struct halter_client *client, struct drm_halter_submit *args)
{
	struct halter_batch batch = {
		.client = client,
		.args = args,
		.jobs = LIST_HEAD_INIT(batch.jobs),
	};
	struct halter_job *job, *next;
	int ret;

	if (args->flags & ~HALTER_SUBMIT_REFUSE_RING || args->wake_ns < 0)
		return -EINVAL;
	ret = halter_array_check(&args->jobs, sizeof(struct drm_halter_job), 1,
				 HALTER_MAX_BATCH_JOBS);
	if (ret)
		return ret;
	ret = halter_array_check(&args->ring, sizeof(*batch.steps), 0, U32_MAX);
	if (ret)
		return ret;

	args->result = 0;
	ret = batch_run(&batch);

	list_for_each_entry_safe(job, next, &batch.jobs, node)
		halter_job_free(job);
	kvfree(batch.steps);
	return ret;
}
