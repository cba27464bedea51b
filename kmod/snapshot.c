// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: A snapshot of the graph
 *
 * It copies a client's jobs from the paper of a fresh walk, and judges nothing itself. The walk is
 * a whole one, with its verdicts, since a ring's age is counted over walks that follow each other.
 */

#include <linux/errno.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "client.h"
#include "finding.h"
#include "ioctl.h"
#include "job.h"
#include "pool.h"
#include "queue.h"
#include "sheet.h"

/* Where there is no room for all jobs, the later ranks are left out. */
enum rank {
	RANK_CULPRIT,
	RANK_LET_GO,
	RANK_QUEUED,
	NR_RANKS,
};

struct halter_snapshot {
	struct halter_client *client;
	struct halter_sheet nodes;
	struct halter_sheet edges;
};

static u32 node_flags(const struct halter_paper *paper, const struct halter_job *job)
{
	const struct halter_job *root = halter_paper_root(paper, job);

	if (!root)
		return 0;
	if (job->mark.is_in_ring)
		return HALTER_NODE_STUCK | HALTER_NODE_RING;
	return HALTER_NODE_STUCK | (root == job ? HALTER_NODE_ROOT : 0);
}

static enum rank job_rank(const struct halter_paper *paper, const struct halter_job *job)
{
	if (node_flags(paper, job) & (HALTER_NODE_RING | HALTER_NODE_ROOT))
		return RANK_CULPRIT;
	return job->state == HALTER_JOB_QUEUED ? RANK_QUEUED : RANK_LET_GO;
}

static void add_edge(struct halter_snapshot *snapshot, struct halter_lead lead)
{
	struct drm_halter_edge *edge = halter_sheet_add(&snapshot->edges);
	const struct halter_job *next = lead.next;

	if (!edge)
		return;

	edge->type = lead.wait ? HALTER_RING_FENCE : HALTER_RING_QUEUE_ORDER;
	if (lead.wait) {
		edge->pool = lead.wait->holder->handle;
		edge->index = halter_fence_index(lead.wait->fence);
	}
	if (!next || next->flags & HALTER_JOB_OBSERVER) {
		edge->flags = HALTER_EDGE_NO_JOB;
	} else if (next->client->user != snapshot->client->user) {
		edge->flags = HALTER_STEP_FOREIGN | HALTER_STEP_HIDDEN;
	} else {
		memcpy(edge->label, next->label, sizeof(edge->label));
		if (next->client == snapshot->client)
			edge->cookie = next->cookie;
		else
			edge->flags = HALTER_STEP_FOREIGN;
	}
}

static void add_edges(struct halter_snapshot *snapshot, struct halter_job *job, bool is_stuck)
{
	struct halter_lead first = is_stuck ? job->lead : (struct halter_lead){};
	struct halter_job *blocker = NULL;

	if (is_stuck)
		add_edge(snapshot, first);
	while ((blocker = halter_queue_blocker(job, blocker))) {
		if (first.wait || blocker != first.next)
			add_edge(snapshot, (struct halter_lead){ .next = blocker });
		cond_resched();
	}
	for_each_link(link, job) {
		struct halter_lead lead = { .wait = link };

		cond_resched();
		if (!halter_link_is_waiting(link) || link == first.wait)
			continue;
		lead.next = halter_fence_first_signaller(link->fence);
		add_edge(snapshot, lead);
	}
}

static void add_node(struct halter_snapshot *snapshot, struct halter_job *job, u32 flags)
{
	struct drm_halter_node *node = halter_sheet_add(&snapshot->nodes);
	u32 first_edge = snapshot->edges.count;

	if (!node)
		return;

	node->cookie = job->cookie;
	node->flags = flags;
	halter_job_describe(job, &node->job);
	add_edges(snapshot, job, flags & HALTER_NODE_STUCK);
	node->edge_count = snapshot->edges.count - first_edge;
	if (!(flags & HALTER_NODE_ROOT))
		return;

	node->root.type = HALTER_FINDING_STALL;
	node->root.cause = halter_verdict_cause(job->lead.wait->fence);
	halter_finding_name_fence(&node->root, job->client, job->lead.wait->fence,
				  job->lead.wait->holder->handle);
}

static void add_queue(struct halter_snapshot *snapshot, const struct halter_paper *paper,
		      struct halter_queue *queue, enum rank rank)
{
	struct halter_job *job;

	list_for_each_entry(job, &queue->jobs, node) {
		if (snapshot->nodes.overflowed)
			return;
		if (!(job->flags & HALTER_JOB_OBSERVER) && job_rank(paper, job) == rank)
			add_node(snapshot, job, node_flags(paper, job));
		cond_resched();
	}
}

static void snapshot_take(struct halter_paper *paper, void *data)
{
	struct halter_snapshot *snapshot = data;
	struct halter_queue *queue;

	for (enum rank rank = 0; rank < NR_RANKS; rank++) {
		list_for_each_entry(queue, &snapshot->client->queues, client_node)
			add_queue(snapshot, paper, queue, rank);
	}
}

static int snapshot_read(struct halter_snapshot *snapshot, struct drm_halter_graph_read *args)
{
	int ret = halter_client_lock(snapshot->client);

	if (ret)
		return ret;

	ret = halter_walk_and_read(snapshot->client, snapshot_take, snapshot);
	halter_client_unlock(snapshot->client);
	if (ret)
		return ret;

	args->result = 0;
	return halter_sheet_write(&snapshot->nodes, &args->node_count, &args->result) ?:
		       halter_sheet_write(&snapshot->edges, &args->edge_count, &args->result);
}

int halter_graph_read_ioctl(struct halter_client *client, struct drm_halter_graph_read *args)
{
	struct halter_snapshot snapshot = { .client = client };
	int ret;

	if (args->flags)
		return -EINVAL;

	ret = halter_sheet_init(&snapshot.nodes, &args->nodes, sizeof(struct drm_halter_node));
	if (!ret)
		ret = halter_sheet_init(&snapshot.edges, &args->edges,
					sizeof(struct drm_halter_edge));
	if (!ret)
		ret = snapshot_read(&snapshot, args);
	halter_sheet_fini(&snapshot.edges);
	halter_sheet_fini(&snapshot.nodes);
	return ret;
}
