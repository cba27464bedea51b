// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Jobs
 *
 * Submission first attaches a job to its queue and its fences, which the client cannot see and
 * which can be undone, and then commits it. From there it only moves forward, in job_advance():
 * it is queued until queue order lets it go, waits for its fences, is active while the scheduler
 * has units or slices of it, and finishes.
 *
 * A job that fails skips the waiting and the work but not the queueing, so that its end still
 * means that whatever it was ordered after has ended.
 */

#include <linux/errno.h>
#include <linux/ktime.h>
#include <linux/minmax.h>
#include <linux/overflow.h>
#include <linux/prefetch.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "client.h"
#include "job.h"
#include "notice.h"
#include "pool.h"
#include "queue.h"

#define PREFETCHED_LINKS 8

/* @desc has been checked. The caller fills in each link's operation. */
struct halter_job *halter_job_create(struct halter_client *client,
				     const struct drm_halter_job *desc)
{
	struct halter_job *job;

	job = kvzalloc(struct_size(job, links, desc->fence_ops.count), HALTER_GFP);
	if (!job)
		return NULL;

	job->client = client;
	job->cookie = desc->cookie;
	job->limit_ns = desc->limit_ns;
	job->blocked_ns = HALTER_NEVER;
	job->flags = desc->flags;
	job->nr_links = desc->fence_ops.count;
	memcpy(job->label, desc->label, strnlen(desc->label, sizeof(job->label) - 1));
	INIT_LIST_HEAD(&job->settle_node);
	halter_work_init(&job->work, desc);
	for_each_link(link, job) {
		link->job = job;
		INIT_LIST_HEAD(&link->node);
	}
	return job;
}

void halter_job_free(struct halter_job *job)
{
	kvfree(job);
}

static void wait_remove(struct halter_link *wait)
{
	list_del_init(&wait->node);
	wait->epoch = 0;
	wait->job->nr_waits--;
}

static void job_set_error(struct halter_job *job, u32 error)
{
	if (job->error)
		return;

	job->error = error;
	for_each_link(link, job) {
		if (halter_link_is_waiting(link))
			wait_remove(link);
	}
}

/* The fence is not pending. */
static void wait_judge(struct halter_link *wait)
{
	wait_remove(wait);
	if (halter_fence_error(wait->fence))
		job_set_error(wait->job, HALTER_ERROR_DEPENDENCY);
}

static void wait_arm(struct halter_link *wait)
{
	if (halter_fence_is_pending(wait->fence))
		list_move_tail(&wait->node, &wait->fence->armed);
	else
		wait_judge(wait);
}

static void wait_attach(struct halter_link *wait)
{
	if (wait->job->error)
		return;

	wait->job->nr_waits++;
	list_add_tail(&wait->node, &wait->fence->dormant);
	if (wait->op.flags & HALTER_FENCE_OP_LATCH)
		wait_arm(wait);
}

static int link_attach(struct halter_link *link)
{
	struct halter_fence *fence;
	int ret;

	ret = halter_pool_find_fence(link->job->client, link->op.pool, link->op.index, &fence);
	if (ret)
		return ret;

	if (link->op.flags & HALTER_FENCE_OP_REARM) {
		if (!list_empty(&fence->signals) || fence->nr_resets)
			return -EBUSY;
		fence->rearming = true;
	}

	halter_link_hold(link, fence);
	if (link->op.type == HALTER_FENCE_OP_WAIT)
		wait_attach(link);
	else if (link->op.type == HALTER_FENCE_OP_SIGNAL)
		list_add_tail(&link->node, &fence->signals);
	else
		fence->nr_resets++;
	halter_graph_prune(fence);
	return 0;
}

/* Takes the link out of its fence's books, but keeps hold of the fence. */
static void link_detach(struct halter_link *link)
{
	if (link->op.flags & HALTER_FENCE_OP_REARM)
		link->fence->rearming = false;

	if (halter_link_is_waiting(link))
		wait_remove(link);
	else if (link->op.type == HALTER_FENCE_OP_SIGNAL)
		list_del_init(&link->node);
	else if (link->op.type == HALTER_FENCE_OP_RESET)
		link->fence->nr_resets--;
	halter_graph_prune(link->fence);
}

static void job_detach_links(struct halter_job *job)
{
	for_each_link(link, job) {
		if (link->fence)
			link_detach(link);
	}
}

/* In a large graph each step from a fence to its signaller is a cache miss. Here they overlap. */
static void job_prefetch_edges(struct halter_job *job)
{
	struct halter_fence *fences[PREFETCHED_LINKS];
	u32 count = min_t(u32, job->nr_links, PREFETCHED_LINKS);

	for (u32 i = 0; i < count; i++) {
		const struct drm_halter_fence_op *op = &job->links[i].op;

		if (halter_pool_find_fence(job->client, op->pool, op->index, &fences[i]))
			return;
		halter_fence_prefetch(fences[i]);
	}
	for (u32 i = 0; i < count; i++)
		halter_fence_prefetch_links(fences[i]);
	for (u32 i = 0; i < count; i++) {
		if (fences[i]->source)
			prefetch(&fences[i]->source->job->vertex);
	}
}

/* Appends the job to @queue and to its fences' lists. It must be detached even if this fails. */
int halter_job_attach(struct halter_job *job, struct halter_queue *queue)
{
	lockdep_assert_held(&job->client->dev->lock);

	job_prefetch_edges(job);
	halter_queue_append(queue, job);
	halter_graph_add(&job->client->dev->graph, job);
	for_each_link(link, job) {
		int ret = link_attach(link);

		if (ret)
			return ret;
	}
	return 0;
}

/* Undoes the last halter_job_attach(), together with halter_job_release_fences(). */
void halter_job_detach(struct halter_job *job)
{
	job_detach_links(job);
	halter_queue_unappend(job);
	job->error = HALTER_ERROR_NONE;
}

/* Lets go of a detached job's fences, each of which may now have a single signaller. */
void halter_job_release_fences(struct halter_job *job, struct halter_search *search)
{
	for_each_link(link, job) {
		if (!link->fence)
			break;
		halter_graph_connect_fence(search, link->fence);
		halter_link_drop(link);
	}
}

static void job_note_change(struct halter_job *job)
{
	if (job->queue->nr_blocked)
		halter_walk_note_change(&job->client->dev->walk);
}

void halter_job_commit(struct halter_job *job)
{
	job->client->nr_jobs++;
	job->client->nr_links += job->nr_links;
	for_each_link(link, job) {
		if (link->op.flags & HALTER_FENCE_OP_REARM)
			halter_fence_renew(link->fence);
	}
	job_note_change(job);
	halter_job_poke(job);
}

/* Has the job looked at before the device lock is dropped. */
void halter_job_poke(struct halter_job *job)
{
	struct halter_dev *dev = job->client->dev;

	lockdep_assert_held(&dev->lock);

	if (list_empty(&job->settle_node))
		list_add_tail(&job->settle_node, &dev->unsettled);
}

/* The fence of an armed wait has been signalled. */
void halter_job_end_wait(struct halter_link *wait)
{
	wait_judge(wait);
	if (!wait->job->nr_waits)
		halter_job_poke(wait->job);
}

void halter_job_start(struct halter_job *job, u64 now)
{
	job->start_ns = now;
	/* For its end, which visits them one by one. */
	for_each_link(link, job)
		halter_fence_prefetch(link->fence);
	for_each_link(link, job)
		halter_fence_prefetch_links(link->fence);
	for_each_link(link, job) {
		if (link->op.type == HALTER_FENCE_OP_SIGNAL)
			halter_fence_mark_start(link->fence, now);
	}
}

void halter_job_fail(struct halter_job *job, u32 error)
{
	job_set_error(job, error);
	if (job->state == HALTER_JOB_ACTIVE)
		halter_sched_cancel(job);
	halter_job_poke(job);
}

static void job_reach(struct halter_job *job)
{
	job->state = HALTER_JOB_WAITING;
	if (job->follows_failure && job->flags & HALTER_JOB_INHERIT_ERROR)
		job_set_error(job, HALTER_ERROR_DEPENDENCY);

	for_each_link(link, job) {
		if (halter_link_is_waiting(link))
			wait_arm(link);
	}
}

static void job_signal_fences(struct halter_job *job)
{
	struct halter_actor actor = halter_actor_of(job->client, HALTER_ACTOR_JOB, job->cookie);
	u64 now;

	if (!job->nr_links)
		return;

	now = job->end_ns && !job->error ? job->end_ns : ktime_get_ns();
	if (!job->start_ns && !job->error)
		job->start_ns = now;

	for_each_link(link, job) {
		if (link->op.type == HALTER_FENCE_OP_RESET && !job->error)
			halter_fence_reset(link->fence, actor);
	}
	for_each_link(link, job) {
		if (link->op.type == HALTER_FENCE_OP_SIGNAL && !job->error)
			halter_fence_check_reuse(link->fence, link->holder, actor, link);
	}
	for_each_link(link, job) {
		if (link->op.type == HALTER_FENCE_OP_SIGNAL)
			halter_fence_signal(link->fence, actor, job->error, job->start_ns, now);
	}
}

static void job_finish(struct halter_job *job)
{
	struct halter_client *client = job->client;
	struct halter_search search;

	job_note_change(job);
	job_detach_links(job);
	job_signal_fences(job);
	halter_queue_retire(job);

	halter_search_begin(&search, client, 0);
	halter_job_release_fences(job, &search);
	halter_search_end(&search);

	halter_work_fini(&job->work);
	halter_notice_post(job);
}

static void job_advance(struct halter_job *job)
{
	if (job->state == HALTER_JOB_QUEUED) {
		if (halter_queue_holds(job))
			return;
		job_reach(job);
	}
	if (job->state == HALTER_JOB_WAITING) {
		if (job->nr_waits) {
			halter_walk_block(job);
			return;
		}
		halter_walk_unblock(job);
		job->state = HALTER_JOB_ACTIVE;
		halter_sched_add(job);
	}
	if (!halter_sched_is_busy(job))
		job_finish(job);
}

/* Advances every job that has been poked, and those that this sets free in turn. */
void halter_job_settle(struct halter_dev *dev)
{
	lockdep_assert_held(&dev->lock);

	while (!list_empty(&dev->unsettled)) {
		struct halter_job *job =
			list_first_entry(&dev->unsettled, struct halter_job, settle_node);

		list_del_init(&job->settle_node);
		job_advance(job);
		cond_resched();
	}
}

static u32 job_phase(const struct halter_job *job)
{
	if (job->state == HALTER_JOB_QUEUED)
		return HALTER_PHASE_QUEUED;
	if (job->state == HALTER_JOB_WAITING)
		return HALTER_PHASE_WAITING;
	return list_empty(&job->work.slices) ? HALTER_PHASE_READY : HALTER_PHASE_RUNNING;
}

void halter_job_describe(const struct halter_job *job, struct drm_halter_job_info *info)
{
	info->seqno = job->seqno;
	info->done = job->work.done;
	info->units = job->work.units;
	info->start_ns = job->start_ns;
	info->limit_ns = job->limit_ns;
	info->queue = job->queue->object.handle;
	info->phase = job_phase(job);
	memcpy(info->label, job->label, sizeof(info->label));
}
