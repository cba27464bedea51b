// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: The graph
 *
 * The graph finds rings at submission. It only warns: nothing here decides when a job runs.
 *
 * Its vertices are the unfinished jobs, and its edges are not stored but read off the queues and
 * the fences. Queue order always gives edges. A wait has one from its fence's signaller while the
 * fence is pending, has exactly one signaller and no reset to come; with more, any would do.
 *
 * Every job has a place in a topological order, kept as Pearce and Kelly describe in "A dynamic
 * topological sort algorithm for directed acyclic graphs". A new job goes last, so nearly every
 * edge agrees with the order and costs one comparison. For an edge that does not, search backward
 * from the signaller through the jobs placed after the waiter. Meeting the waiter proves a ring,
 * and the edge is left out. Otherwise search forward from the waiter through the jobs placed before
 * the signaller, and deal the places of both sets out again, the signaller's set first.
 *
 * That alone would search a whole chain forward for each job put in front of it. So a place has
 * two parts, which leaves room at the front of every rank; where the signaller's set can move
 * there, the forward search is not needed.
 *
 * Each step costs one credit, and a client earns a fixed number by each job and fence operation.
 * An edge whose search cannot be paid for is left out, so the total cost is linear for any graph.
 */

#include <linux/errno.h>
#include <linux/list_sort.h>
#include <linux/minmax.h>

#include "client.h"
#include "graph.h"
#include "job.h"
#include "queue.h"

/**
 * struct halter_sweep - A breadth-first search in one direction.
 * @search: What it is part of.
 * @bound: It visits only the jobs placed between its start and this one.
 * @visited: The jobs that it has reached, which is also its work list.
 * @stamp: Marks them.
 * @no_room: One of them waits for a job that comes before @bound in the same rank.
 */
struct halter_sweep {
	struct halter_search *search;
	struct halter_job *bound;
	struct list_head visited;
	u64 stamp;
	bool no_room;
};

/* @earned is the number of jobs and fence operations that the caller brings. */
void halter_search_begin(struct halter_search *search, struct halter_client *client, u64 earned)
{
	lockdep_assert_held(&client->dev->lock);

	*search = (struct halter_search){
		.client = client,
		.graph = &client->dev->graph,
		.budget = client->search_credit + earned * HALTER_SEARCH_CREDIT,
	};
}

void halter_search_end(struct halter_search *search)
{
	search->client->search_credit = min_t(u64, search->budget, HALTER_SEARCH_MAX_CREDIT);
}

static int search_step(struct halter_search *search)
{
	if (!search->budget) {
		search->unchecked = true;
		return -E2BIG;
	}
	search->budget--;
	return 0;
}

static bool search_has_stopped(const struct halter_search *search)
{
	return search->ring && search->stop_at_ring;
}

static bool placed_before(const struct halter_job *a, const struct halter_job *b)
{
	const struct halter_place *x = &a->vertex.place, *y = &b->vertex.place;

	return x->rank != y->rank ? x->rank < y->rank : x->tie < y->tie;
}

static bool has_edge(const struct halter_link *link)
{
	return link->epoch == link->fence->epoch;
}

static void sweep_add(struct halter_sweep *sweep, struct halter_job *job)
{
	job->vertex.stamp = sweep->stamp;
	list_add_tail(&job->vertex.node, &sweep->visited);
}

static void sweep_begin(struct halter_sweep *sweep, struct halter_search *search,
			struct halter_job *start, struct halter_job *bound)
{
	*sweep = (struct halter_sweep){
		.search = search,
		.bound = bound,
		.visited = LIST_HEAD_INIT(sweep->visited),
		.stamp = ++search->graph->stamp,
	};
	sweep_add(sweep, start);
}

static int visit_backward(struct halter_sweep *sweep, struct halter_job *job,
			  struct halter_job *waiter, struct halter_link *wait)
{
	if (job->vertex.stamp == sweep->stamp)
		return 0;

	if (placed_before(job, sweep->bound)) {
		sweep->no_room |= job->vertex.place.rank == sweep->bound->vertex.place.rank;
		return 0;
	}

	job->vertex.waiter = waiter;
	job->vertex.wait = wait;
	if (job == sweep->bound)
		return -EDEADLK;
	sweep_add(sweep, job);
	return 0;
}

static int expand_backward(struct halter_sweep *sweep, struct halter_job *job)
{
	struct halter_job *blocker = NULL;
	int ret;

	for_each_link(link, job) {
		ret = search_step(sweep->search);
		if (!ret && has_edge(link))
			ret = visit_backward(sweep, link->fence->source->job, job, link);
		if (ret)
			return ret;
	}
	while ((blocker = halter_queue_blocker(job, blocker))) {
		ret = search_step(sweep->search) ?: visit_backward(sweep, blocker, job, NULL);
		if (ret)
			return ret;
	}
	return 0;
}

/* Costs a step even for a NULL @job, which stands for something that proved to be no edge. */
static int visit_forward(struct halter_sweep *sweep, struct halter_job *job)
{
	if (job && job->vertex.stamp != sweep->stamp && placed_before(job, sweep->bound))
		sweep_add(sweep, job);
	return search_step(sweep->search);
}

static int visit_waiters(struct halter_sweep *sweep, struct list_head *waits)
{
	struct halter_link *wait;

	list_for_each_entry(wait, waits, node) {
		int ret = visit_forward(sweep, has_edge(wait) ? wait->job : NULL);

		if (ret)
			return ret;
	}
	return 0;
}

static int expand_forward(struct halter_sweep *sweep, struct halter_job *job)
{
	struct halter_job *behind = NULL;
	int ret;

	for_each_link(link, job) {
		struct halter_fence *fence = link->fence;

		ret = search_step(sweep->search);
		if (!ret && fence->source == link)
			ret = visit_waiters(sweep, &fence->armed) ?:
				      visit_waiters(sweep, &fence->dormant);
		if (ret)
			return ret;
	}
	while ((behind = halter_queue_behind_barrier(job, behind))) {
		ret = visit_forward(sweep, behind);
		if (ret)
			return ret;
	}
	return visit_forward(sweep, job->next_ordered);
}

static struct halter_job *visited_job(const struct list_head *node)
{
	return list_entry(node, struct halter_job, vertex.node);
}

static int compare_places(void *unused, const struct list_head *a, const struct list_head *b)
{
	return placed_before(visited_job(b), visited_job(a));
}

/* On success the visited jobs are sorted by place. */
static int sweep_run(struct halter_sweep *sweep,
		     int (*expand)(struct halter_sweep *sweep, struct halter_job *job))
{
	struct halter_job *job;

	list_for_each_entry(job, &sweep->visited, vertex.node) {
		int ret = expand(sweep, job);

		if (ret)
			return ret;
	}
	list_sort(NULL, &sweep->visited, compare_places);
	return 0;
}

static void move_to_front_of_rank(struct halter_graph *graph, struct list_head *jobs, u64 rank)
{
	struct halter_job *job;

	list_for_each_entry_reverse(job, jobs, vertex.node) {
		job->vertex.place.rank = rank;
		job->vertex.place.tie = --graph->bottom_tie;
	}
}

/* Deals the places of two sorted sets out again, the lowest to @early. */
static void exchange_places(struct list_head *early, struct list_head *late)
{
	struct list_head *split = late->next, *a = early->next, *b = split;
	struct halter_job *job;

	list_splice_tail(late, early);
	list_for_each_entry(job, early, vertex.node) {
		bool from_a =
			b == early || (a != split && placed_before(visited_job(a), visited_job(b)));
		struct list_head **lowest = from_a ? &a : &b;

		job->vertex.new_place = visited_job(*lowest)->vertex.place;
		*lowest = (*lowest)->next;
	}
	list_for_each_entry(job, early, vertex.node)
		job->vertex.place = job->vertex.new_place;
}

static int order_before(struct halter_search *search, struct halter_job *signaller,
			struct halter_job *waiter)
{
	struct halter_sweep backward, forward;
	int ret;

	if (signaller == waiter)
		return -EDEADLK;
	if (placed_before(signaller, waiter))
		return 0;

	sweep_begin(&backward, search, signaller, waiter);
	ret = sweep_run(&backward, expand_backward);
	if (ret)
		return ret;

	if (!backward.no_room) {
		move_to_front_of_rank(search->graph, &backward.visited, waiter->vertex.place.rank);
		return 0;
	}

	sweep_begin(&forward, search, waiter, signaller);
	ret = sweep_run(&forward, expand_forward);
	if (!ret)
		exchange_places(&backward.visited, &forward.visited);
	return ret;
}

/* The backward search has left pointers against the ring, from the closing job to its signaller. */
static void search_found_ring(struct halter_search *search, struct halter_link *wait)
{
	struct halter_job *signaller = wait->fence->source->job;

	for (struct halter_job *job = wait->job; job != signaller; job = job->vertex.waiter)
		job->vertex.waiter->lead = (struct halter_lead){ job, job->vertex.wait };
	wait->job->lead = (struct halter_lead){ signaller, wait };

	search->ring = wait;
	if (search->tell_rings)
		halter_verdict_ring_closed(search->client, wait->job, false);
}

/* Returns whether the search can go on. */
static bool connect_wait(struct halter_search *search, struct halter_link *wait)
{
	int ret;

	if (search_has_stopped(search) || search_step(search))
		return false;

	ret = order_before(search, wait->fence->source->job, wait->job);
	if (!ret)
		wait->epoch = wait->fence->epoch;
	else if (ret == -EDEADLK)
		search_found_ring(search, wait);
	return true;
}

static void connect_waits(struct halter_search *search, struct list_head *waits)
{
	struct halter_link *wait;

	list_for_each_entry(wait, waits, node) {
		if (!connect_wait(search, wait))
			break;
	}
}

static struct halter_link *sole_signal(struct halter_fence *fence)
{
	if (!halter_fence_is_pending(fence) || fence->nr_resets || fence->nr_imports ||
	    !list_is_singular(&fence->signals))
		return NULL;
	return list_first_entry(&fence->signals, struct halter_link, node);
}

/* Places a new job after all others, which agrees with its queue's order. */
void halter_graph_add(struct halter_graph *graph, struct halter_job *job)
{
	job->vertex.place = (struct halter_place){ .rank = ++graph->top_rank };
}

/* Takes away the edges through @fence if they no longer hold. Call it before the next search. */
void halter_graph_prune(struct halter_fence *fence)
{
	if (fence->source && fence->source != sole_signal(fence)) {
		fence->source = NULL;
		fence->epoch++;
	}
}

/* Gives the waits for @fence their edges, if it has just come to have a sole signaller. */
void halter_graph_connect_fence(struct halter_search *search, struct halter_fence *fence)
{
	if (fence->source || search_has_stopped(search))
		return;

	fence->source = sole_signal(fence);
	if (fence->source) {
		connect_waits(search, &fence->armed);
		connect_waits(search, &fence->dormant);
	}
}

/* Adds the edges to and from a job whose whole batch has been attached. */
void halter_graph_connect_job(struct halter_search *search, struct halter_job *job)
{
	for_each_link(link, job) {
		if (!link->fence->source)
			halter_graph_connect_fence(search, link->fence);
		else if (halter_link_is_waiting(link) && !has_edge(link))
			connect_wait(search, link);
	}
}
