// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Advancing on paper
 *
 * Which of a reset and a wait in another queue comes first cannot be foreseen, so the paper gives
 * every job the benefit of the doubt: no reset ever happens, a running job and a sync_file end, and
 * any one signaller releases a wait. What is held even so is held in every order of events. Nor is
 * anything missed for good, since a wait that loses such a race then really blocks, on a fence that
 * really is pending, and the next walk starts from there.
 *
 * Each job counts what holds it, and ends when that reaches zero:
 *
 * 1. What ends with no help is free.
 * 2. The host is taken to signal every fence that nothing else will. What ends then is stalled, and
 *    its lead points to what held it, and so on to the root, a wait for such a fence.
 * 3. The rest is dead. Each such job leads to one that is not free, so its leads end at a root or
 *    go round a ring. Queue order is followed first: a ring behind a stall is not yet a ring.
 * 4. If a ring waits for a reset of a fence that it waits on, the host's turn comes before that
 *    reset. The host is taken to signal those fences too, and steps 2 and 3 are repeated.
 *
 * The repeats are bounded, and all else visits a job or a fence operation a fixed number of times.
 */

#include <linux/sched.h>

#include "job.h"
#include "paper.h"
#include "queue.h"

/* After so many rounds, any fence with a reset to come is taken to be the host's. */
#define EXACT_ROUNDS 3

typedef void visit_fn(struct halter_paper *paper, struct halter_job *job);

static void paper_step(struct halter_paper *paper)
{
	paper->steps++;
	cond_resched();
}

static bool job_is_on(const struct halter_paper *paper, const struct halter_job *job)
{
	return job->mark.stamp == paper->stamp;
}

static bool fence_starts_free(struct halter_paper *paper, struct halter_fence *fence)
{
	struct halter_link *signal;

	if (!halter_fence_is_pending(fence) || fence->nr_imports)
		return true;

	list_for_each_entry(signal, &fence->signals, node) {
		paper_step(paper);
		if (!job_is_on(paper, signal->job))
			return true;
	}
	return false;
}

static struct halter_fence_mark *fence_mark(struct halter_paper *paper, struct halter_fence *fence)
{
	paper_step(paper);
	if (fence->mark.stamp != paper->stamp) {
		fence->mark = (struct halter_fence_mark){
			.stamp = paper->stamp,
			.fate = fence_starts_free(paper, fence) ? HALTER_FATE_FREE :
								  HALTER_FATE_DEAD,
		};
	}
	return &fence->mark;
}

static bool is_wait_of_fate(struct halter_paper *paper, const struct halter_link *link,
			    enum halter_fate fate)
{
	return halter_link_is_waiting(link) && fence_mark(paper, link->fence)->fate == fate;
}

static void visit_dead(struct halter_paper *paper, visit_fn *visit)
{
	struct halter_queue *queue;
	struct halter_job *job;

	list_for_each_entry(queue, &paper->queues, paper_node) {
		list_for_each_entry(job, &queue->jobs, node) {
			paper_step(paper);
			if (job->mark.fate == HALTER_FATE_DEAD)
				visit(paper, job);
		}
	}
}

void halter_paper_begin(struct halter_paper *paper)
{
	paper->stamp++;
	paper->steps = 0;
	INIT_LIST_HEAD(&paper->queues);
	INIT_LIST_HEAD(&paper->ready);
	INIT_LIST_HEAD(&paper->leaders);
}

/* A glance, which spares a long queue behind a long kernel from being taken in. */
static bool job_is_plainly_free(struct halter_job *job)
{
	for_each_link(link, job) {
		struct halter_job *signaller;

		if (!halter_link_is_waiting(link))
			continue;
		signaller = halter_fence_first_signaller(link->fence);
		if (!signaller ||
		    (signaller->state != HALTER_JOB_ACTIVE && signaller->queue->nr_blocked))
			return false;
	}
	return true;
}

/* Takes in the queue of a job that is blocked. A queue with none is making progress. */
void halter_paper_take_in(struct halter_paper *paper, struct halter_job *blocked)
{
	struct halter_queue *queue = blocked->queue;
	struct halter_job *job;

	paper_step(paper);
	if (job_is_on(paper, blocked) || job_is_plainly_free(blocked))
		return;

	list_add_tail(&queue->paper_node, &paper->queues);
	list_for_each_entry(job, &queue->jobs, node) {
		paper_step(paper);
		job->mark = (struct halter_job_mark){
			.stamp = paper->stamp,
			.fate = HALTER_FATE_DEAD,
		};
	}
}

static void job_count_holds(struct halter_paper *paper, struct halter_job *job)
{
	struct halter_job *blocker = NULL;

	while ((blocker = halter_queue_blocker(job, blocker)))
		job->mark.nr_holds++;
	for_each_link(link, job)
		job->mark.nr_holds += is_wait_of_fate(paper, link, HALTER_FATE_DEAD);
	if (!job->mark.nr_holds)
		list_add_tail(&job->mark.node, &paper->ready);
}

static void job_lose_hold(struct halter_paper *paper, struct halter_job *job)
{
	paper_step(paper);
	if (job && job_is_on(paper, job) && !--job->mark.nr_holds)
		list_add_tail(&job->mark.node, &paper->ready);
}

/* @signaller is NULL for the host. */
static void fence_release(struct halter_paper *paper, struct halter_fence *fence,
			  struct halter_job *signaller)
{
	struct halter_fence_mark *mark = fence_mark(paper, fence);
	struct halter_link *wait;

	if (mark->fate != HALTER_FATE_DEAD)
		return;

	mark->fate = signaller ? signaller->mark.fate : HALTER_FATE_STALLED;
	mark->signaller = signaller;
	list_for_each_entry(wait, &fence->armed, node)
		job_lose_hold(paper, wait->job);
	list_for_each_entry(wait, &fence->dormant, node)
		job_lose_hold(paper, wait->job);
}

/* Of all that holds a stalled job, it leads to that whose root has been blocked for longest. */
static void job_offer_lead(struct halter_job *job, struct halter_job *next,
			   struct halter_link *wait)
{
	struct halter_job *root = next ? next->mark.root : job;

	if (job->mark.root && job->mark.root->blocked_ns <= root->blocked_ns)
		return;
	job->mark.root = root;
	job->lead = (struct halter_lead){ .next = next, .wait = wait };
}

static void job_offer_stalled_blockers(struct halter_job *job)
{
	struct halter_job *blocker = NULL;

	job->mark.root = NULL;
	while ((blocker = halter_queue_blocker(job, blocker))) {
		if (blocker->mark.fate == HALTER_FATE_STALLED)
			job_offer_lead(job, blocker, NULL);
	}
}

static void job_lead_stalled(struct halter_paper *paper, struct halter_job *job)
{
	job_offer_stalled_blockers(job);
	for_each_link(link, job) {
		if (is_wait_of_fate(paper, link, HALTER_FATE_STALLED))
			job_offer_lead(job, link->fence->mark.signaller, link);
	}
}

static void job_end(struct halter_paper *paper, struct halter_job *job, enum halter_fate fate)
{
	struct halter_job *behind = NULL;

	job->mark.fate = fate;
	job->mark.is_leader = false;
	if (fate == HALTER_FATE_STALLED)
		job_lead_stalled(paper, job);

	job_lose_hold(paper, job->next_ordered);
	while ((behind = halter_queue_behind_barrier(job, behind)))
		job_lose_hold(paper, behind->flags & HALTER_JOB_UNORDERED ? behind : NULL);
	for_each_link(link, job) {
		if (link->op.type == HALTER_FENCE_OP_SIGNAL)
			fence_release(paper, link->fence, job);
	}
}

static struct halter_job *job_pop(struct list_head *jobs)
{
	struct halter_job *job = list_first_entry_or_null(jobs, struct halter_job, mark.node);

	if (job)
		list_del(&job->mark.node);
	return job;
}

static void end_ready_jobs(struct halter_paper *paper, enum halter_fate fate)
{
	struct halter_job *job;

	while ((job = job_pop(&paper->ready)))
		job_end(paper, job, fate);
}

static void assume_unpromised(struct halter_paper *paper, struct halter_job *job)
{
	for_each_link(link, job) {
		if (halter_link_is_waiting(link) && list_empty(&link->fence->signals))
			fence_release(paper, link->fence, NULL);
	}
}

static void assume_all_reset(struct halter_paper *paper, struct halter_job *job)
{
	for_each_link(link, job) {
		if (halter_link_is_waiting(link) && link->fence->nr_resets)
			fence_release(paper, link->fence, NULL);
	}
}

/* Leaves the job with a root only if it leads straight to a stalled one. */
static void job_lead_dead(struct halter_paper *paper, struct halter_job *job)
{
	struct halter_job *blocker = NULL;

	job->mark.is_toured = false;
	job->mark.is_leader = false;
	job->mark.root = NULL;
	while ((blocker = halter_queue_blocker(job, blocker))) {
		if (blocker->mark.fate == HALTER_FATE_DEAD) {
			job->lead = (struct halter_lead){ .next = blocker };
			return;
		}
	}

	job_offer_stalled_blockers(job);
	if (job->mark.root)
		return;

	for_each_link(link, job) {
		if (is_wait_of_fate(paper, link, HALTER_FATE_DEAD)) {
			job->lead.next = halter_fence_first_signaller(link->fence);
			job->lead.wait = link;
			return;
		}
	}
}

/* Follows the leads from @start to a job whose root is known, or else round a new ring. */
static void job_find_root(struct halter_paper *paper, struct halter_job *start)
{
	struct halter_job *job, *root;

	for (job = start; !job->mark.root && !job->mark.is_toured; job = job->lead.next) {
		paper_step(paper);
		job->mark.is_toured = true;
	}

	root = job->mark.root;
	if (!root) {
		for (root = job; !root->lead.wait; root = root->lead.next)
			paper_step(paper);
		root->mark.is_leader = true;
		paper->has_rings = true;
	}
	for (job = start; !job->mark.root; job = job->lead.next) {
		paper_step(paper);
		job->mark.root = root;
	}
}

static void sweep_add(struct list_head *sweep, struct halter_job *job)
{
	if (job->mark.fate != HALTER_FATE_DEAD || job->mark.is_swept)
		return;
	job->mark.is_swept = true;
	list_add_tail(&job->mark.node, sweep);
}

/* Marks the fences that are reset by the dead jobs which a leader waits for, however remotely. */
static void ring_sweep(struct halter_paper *paper, struct halter_job *leader)
{
	struct halter_job *job;
	LIST_HEAD(sweep);

	if (leader->mark.is_leader)
		sweep_add(&sweep, leader);

	while ((job = job_pop(&sweep))) {
		struct halter_job *blocker = NULL;

		paper_step(paper);
		while ((blocker = halter_queue_blocker(job, blocker)))
			sweep_add(&sweep, blocker);
		for_each_link(link, job) {
			if (link->op.type == HALTER_FENCE_OP_RESET)
				fence_mark(paper, link->fence)->is_reset = true;
			else if (is_wait_of_fate(paper, link, HALTER_FATE_DEAD))
				sweep_add(&sweep, halter_fence_first_signaller(link->fence));
		}
	}
}

static void ring_assume_turns(struct halter_paper *paper, struct halter_job *leader)
{
	if (!leader->mark.is_leader)
		return;

	for_each_in_ring(job, leader) {
		paper_step(paper);
		for_each_link(link, job) {
			if (is_wait_of_fate(paper, link, HALTER_FATE_DEAD) &&
			    link->fence->mark.is_reset) {
				fence_release(paper, link->fence, NULL);
				paper->has_assumed = true;
			}
		}
	}
}

static void ring_list(struct halter_paper *paper, struct halter_job *job)
{
	if (!job->mark.is_leader)
		return;

	list_add_tail(&job->mark.node, &paper->leaders);
	for_each_in_ring(member, job) {
		paper_step(paper);
		member->mark.is_in_ring = true;
	}
}

static void find_roots(struct halter_paper *paper)
{
	end_ready_jobs(paper, HALTER_FATE_STALLED);
	paper->has_rings = false;
	visit_dead(paper, job_lead_dead);
	visit_dead(paper, job_find_root);
}

/* Returns whether it has found any. */
static bool assume_turns(struct halter_paper *paper)
{
	paper->has_assumed = false;
	visit_dead(paper, ring_sweep);
	visit_dead(paper, ring_assume_turns);
	return paper->has_assumed;
}

/* Gives each job that has been taken in its fate, its lead and its root, and lists the rings. */
void halter_paper_advance(struct halter_paper *paper)
{
	visit_dead(paper, job_count_holds);
	end_ready_jobs(paper, HALTER_FATE_FREE);

	visit_dead(paper, assume_unpromised);
	find_roots(paper);
	for (int round = 1; paper->has_rings && assume_turns(paper); round++) {
		if (round == EXACT_ROUNDS)
			visit_dead(paper, assume_all_reset);
		find_roots(paper);
	}
	if (paper->has_rings)
		visit_dead(paper, ring_list);
}

/* NULL if the job is free. */
struct halter_job *halter_paper_root(const struct halter_paper *paper, const struct halter_job *job)
{
	return job_is_on(paper, job) ? job->mark.root : NULL;
}

/* The job that a fence is waiting for, or NULL if there is none or the fence is free. */
struct halter_job *halter_paper_signaller(struct halter_paper *paper, struct halter_fence *fence)
{
	struct halter_fence_mark *mark = fence_mark(paper, fence);

	if (mark->fate == HALTER_FATE_FREE)
		return NULL;
	return mark->signaller ?: halter_fence_first_signaller(fence);
}
