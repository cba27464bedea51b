/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_GRAPH_H
#define HALTER_GRAPH_H

#include <linux/list.h>
#include <linux/types.h>

struct halter_client;
struct halter_fence;
struct halter_job;
struct halter_link;

/* The search steps that each job and fence operation earns, and the most that can be saved up. */
#define HALTER_SEARCH_CREDIT 16
#define HALTER_SEARCH_MAX_CREDIT (1u << 17)

/* A place in the topological order, compared by rank and then by tie. No two jobs share one. */
struct halter_place {
	u64 rank;
	s64 tie;
};

/**
 * struct halter_graph - The device's part of the order.
 * @top_rank: The highest rank in use.
 * @bottom_tie: The lowest tie in use.
 * @stamp: Numbers the searches.
 */
struct halter_graph {
	u64 top_rank;
	s64 bottom_tie;
	u64 stamp;
};

/**
 * struct halter_vertex - A job's part of the order.
 * @place: Below that of every job with an edge from this one.
 * @stamp: The last search that came here. The fields below are that search's.
 * @node: In its list of visited jobs.
 * @waiter: The job from which a backward search came.
 * @wait: The wait of @waiter along which it came, or NULL for queue order.
 * @new_place: Where the job is about to move.
 */
struct halter_vertex {
	struct halter_place place;
	u64 stamp;
	struct list_head node;
	struct halter_job *waiter;
	struct halter_link *wait;
	struct halter_place new_place;
};

/**
 * struct halter_search - The state of one operation that adds edges.
 * @client: Who pays.
 * @graph: The device's graph.
 * @budget: Steps left.
 * @stop_at_ring: Add nothing after the first ring, so that its path can be read.
 * @tell_rings: Post a finding for each ring.
 * @unchecked: An edge was left out for want of budget.
 * @ring: The wait that closed a ring, if one did. The leads go round from its job.
 */
struct halter_search {
	struct halter_client *client;
	struct halter_graph *graph;
	u64 budget;
	bool stop_at_ring;
	bool tell_rings;
	bool unchecked;
	struct halter_link *ring;
};

void halter_search_begin(struct halter_search *search, struct halter_client *client, u64 earned);
void halter_search_end(struct halter_search *search);

void halter_graph_add(struct halter_graph *graph, struct halter_job *job);
void halter_graph_prune(struct halter_fence *fence);
void halter_graph_connect_fence(struct halter_search *search, struct halter_fence *fence);
void halter_graph_connect_job(struct halter_search *search, struct halter_job *job);

#endif
