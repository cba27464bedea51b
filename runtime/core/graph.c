// SPDX-License-Identifier: MIT
/*
 * The device says which jobs there are and what holds them. A job may end at any moment after that,
 * so no cookie is followed: each is looked for among the commands that the queues still have.
 */
#include "core/graph.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/explain.h"
#include "core/item.h"
#include "core/vigil.h"

#define JOB_ROOM 2048
#define EDGE_ROOM HALTER_MAX_SNAPSHOT_ROOM
#define WAIT_ROOM 64
#define NO_NODE UINT32_MAX

/* What the runtime knows of a job. */
struct job {
	const struct drm_halter_node *node;
	const struct drm_halter_edge *edges;
	bool is_found;
	struct core_origin origin;
	uint64_t signals[2]; /* as core_wait_key() has them: its own fence, and its sync's */
	uint32_t number; /* in the graph */
};

struct survey {
	struct core_session *session;
	struct core_graph *graph;
	bool has_failed;
	uint64_t source_ns; /* all texts share one allowance for call sites */
	uint32_t count;
	struct drm_halter_node nodes[JOB_ROOM];
	struct drm_halter_edge edges[EDGE_ROOM];
	struct job jobs[JOB_ROOM];
	struct job *by_cookie[JOB_ROOM];
	uint64_t fences[EDGE_ROOM + WAIT_ROOM]; /* that the nodes after the commands stand for */
	uint32_t command_count;
};

static int compare_cookies(const void *a, const void *b)
{
	const uint64_t left = (*(struct job *const *)a)->node->cookie;
	const uint64_t right = (*(struct job *const *)b)->node->cookie;

	return (left > right) - (left < right);
}

static struct job *find_job(struct survey *survey, uint64_t cookie)
{
	const struct drm_halter_node node = { .cookie = cookie };
	const struct job *key = &(struct job){ .node = &node };
	struct job **found =
		bsearch(&key, survey->by_cookie, survey->count, sizeof(key), compare_cookies);

	return found ? *found : NULL;
}

static int read_device(struct survey *survey)
{
	struct drm_halter_graph_read args = {
		.nodes = HALTER_ARRAY(survey->nodes, JOB_ROOM),
		.edges = HALTER_ARRAY(survey->edges, EDGE_ROOM),
	};
	const struct drm_halter_edge *edges = survey->edges;
	struct core_queue *queue = NULL;
	int err;

	while ((queue = core_queue_next(survey->session, queue)))
		survey->graph->is_partial |= core_stage_flush(queue) != 0;
	err = halter_device_call(survey->session->device, DRM_IOCTL_HALTER_GRAPH_READ, &args);
	if (err)
		return err;
	survey->graph->is_partial |= args.result & HALTER_SNAPSHOT_PARTIAL;
	survey->count = args.node_count;
	for (uint32_t i = 0; i < survey->count; i++) {
		survey->jobs[i] = (struct job){ .node = &survey->nodes[i], .edges = edges };
		survey->by_cookie[i] = &survey->jobs[i];
		edges += survey->nodes[i].edge_count;
	}
	qsort(survey->by_cookie, survey->count, sizeof(*survey->by_cookie), compare_cookies);
	return 0;
}

/* A command keeps all that it points to if it was unfinished after its queue was locked. */
static void find_commands(struct survey *survey, struct core_queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	for (struct core_event *command = TAILQ_FIRST(&queue->commands); command;
	     command = TAILQ_NEXT(command, link)) {
		struct job *job = find_job(survey, core_event_cookie(command));
		const struct core_sync *sync;

		if (!job || job->node->job.seqno != command->seqno ||
		    core_command_has_left_device(command))
			continue;
		sync = command->item ? command->item->entry.signal : NULL;
		job->is_found = true;
		job->signals[0] = core_wait_key(command->pool, command->index);
		job->signals[1] = sync ? core_wait_key(sync->pool, sync->index) : 0;
		core_command_origin(command, &job->origin);
	}
	pthread_mutex_unlock(&queue->lock);
}

static void begin_text(struct survey *survey, struct core_text *text)
{
	core_text_begin(text);
	text->source_ns = survey->source_ns;
}

static char *end_text(struct survey *survey, struct core_text *text)
{
	char *data = core_text_end(text);

	survey->source_ns = text->source_ns;
	survey->has_failed |= !data;
	return data;
}

static uint32_t add_node(struct survey *survey, enum core_node_type type, enum core_mark mark,
			 struct core_text *text)
{
	struct core_graph *graph = survey->graph;

	graph->nodes[graph->node_count] =
		(struct core_node){ .type = type, .mark = mark, .text = end_text(survey, text) };
	return graph->node_count++;
}

static void add_command(struct survey *survey, struct job *job)
{
	const uint32_t flags = job->node->flags;
	enum core_mark mark = flags & HALTER_NODE_STUCK ? CORE_MARK_STUCK : CORE_MARK_NONE;
	struct core_text text;

	begin_text(survey, &text);
	core_name_command(&text, &job->origin, 0);
	job->number = add_node(survey, CORE_NODE_COMMAND,
			       flags & HALTER_NODE_RING ? CORE_MARK_RING : mark, &text);
	survey->graph->nodes[job->number].job = job->node->job;
	if (*job->origin.kernel)
		survey->graph->nodes[job->number].kernel = strdup(job->origin.kernel);
}

static void name_fence(struct survey *survey, struct core_text *text, uint32_t pool, uint32_t index)
{
	begin_text(survey, text);
	core_name_awaited(text, &(struct core_path){ .session = survey->session },
			  &(struct core_step){ .pool = pool, .index = index });
}

/* The node that stands for a fence, or for the foreign job that signals it. It may be NO_NODE. */
static uint32_t find_fence(struct survey *survey, uint32_t pool, uint32_t index)
{
	for (uint32_t i = survey->command_count; pool && i < survey->graph->node_count; i++) {
		if (survey->fences[i - survey->command_count] == core_wait_key(pool, index))
			return i;
	}
	return NO_NODE;
}

static uint32_t note_fence(struct survey *survey, uint32_t number, uint32_t pool, uint32_t index)
{
	survey->fences[number - survey->command_count] = core_wait_key(pool, index);
	return number;
}

/* @root may be NULL. */
static uint32_t add_event(struct survey *survey, uint32_t pool, uint32_t index,
			  const struct drm_halter_finding *root)
{
	struct core_text text;

	name_fence(survey, &text, pool, index);
	if (root)
		core_diagnose_root(survey->session, root, &text);
	return note_fence(
		survey,
		add_node(survey, CORE_NODE_EVENT, root ? CORE_MARK_ROOT : CORE_MARK_NONE, &text),
		pool, index);
}

static uint32_t add_foreign(struct survey *survey, const struct drm_halter_edge *edge)
{
	struct core_path_step step = {
		.owner = edge->flags & HALTER_STEP_HIDDEN ? CORE_HIDDEN : CORE_FOREIGN,
	};
	struct core_text text;

	memcpy(step.step.origin.kernel, edge->label, sizeof(edge->label));
	begin_text(survey, &text);
	core_name_step(&text, &step);
	return note_fence(survey, add_node(survey, CORE_NODE_FOREIGN, CORE_MARK_NONE, &text),
			  edge->pool, edge->index);
}

static uint32_t find_target(struct survey *survey, const struct drm_halter_edge *edge,
			    const struct drm_halter_finding *root)
{
	const struct job *job = edge->flags ? NULL : find_job(survey, edge->cookie);
	uint32_t number;

	if (job && job->is_found)
		return job->number;
	if (!edge->flags || edge->type != HALTER_RING_FENCE)
		return NO_NODE;
	number = find_fence(survey, edge->pool, edge->index);
	if (number != NO_NODE)
		return number;
	if (edge->flags & HALTER_STEP_FOREIGN)
		return add_foreign(survey, edge);
	return add_event(survey, edge->pool, edge->index, root);
}

static void add_edge(struct survey *survey, const struct job *job, uint32_t position)
{
	const struct drm_halter_edge *from = &job->edges[position];
	const uint32_t flags = position ? 0 : job->node->flags;
	struct core_graph *graph = survey->graph;
	struct core_edge edge = {
		.from = job->number,
		.to = find_target(survey, from, flags & HALTER_NODE_ROOT ? &job->node->root : NULL),
		.is_in_ring = flags & HALTER_NODE_RING,
	};
	struct core_text text;

	if (edge.to == NO_NODE)
		return;
	if (flags && from->flags & HALTER_STEP_FOREIGN && !graph->nodes[edge.to].mark)
		graph->nodes[edge.to].mark = graph->nodes[edge.from].mark;
	if (from->type == HALTER_RING_FENCE) {
		name_fence(survey, &text, from->pool, from->index);
		edge.event = end_text(survey, &text);
	}
	graph->edges[graph->edge_count++] = edge;
}

/* First edges go first, so that the event at a root is first met as one. */
static void add_edges(struct survey *survey)
{
	const struct job *end = survey->jobs + survey->count;

	for (const struct job *job = survey->jobs; job < end; job++) {
		if (job->is_found && job->node->edge_count)
			add_edge(survey, job, 0);
	}
	for (const struct job *job = survey->jobs; job < end; job++) {
		for (uint32_t i = 1; job->is_found && i < job->node->edge_count; i++)
			add_edge(survey, job, i);
	}
}

static bool is_awaited(const struct job *job, const struct core_awaited *awaited)
{
	const uint64_t key = core_wait_key(awaited->pool, awaited->index);

	if (awaited->queue)
		return job->node->job.queue == awaited->queue &&
		       job->node->job.seqno <= awaited->seqno;
	return job->signals[0] == key || job->signals[1] == key;
}

static bool says_more(const struct job *job, const struct job *other)
{
	const bool is_stuck = job->node->flags, other_is_stuck = other->node->flags;

	return is_stuck == other_is_stuck ? job->node->job.seqno > other->node->job.seqno :
					    is_stuck;
}

/* A command that the wait is for, or else its event. NO_NODE if it is over, or for one left out. */
static uint32_t find_awaited(struct survey *survey, const struct core_host_wait *wait)
{
	const struct core_awaited *awaited = &wait->awaited;
	const struct job *last = NULL;
	struct core_fence_facts facts;
	uint32_t number;

	for (const struct job *job = survey->jobs; job < survey->jobs + survey->count; job++) {
		if (job->is_found && is_awaited(job, awaited) && (!last || says_more(job, last)))
			last = job;
	}
	if (last)
		return last->number;
	if (awaited->queue ||
	    !core_fence_facts(survey->session, awaited->pool, awaited->index, &facts) ||
	    !facts.is_pending || facts.kind == CORE_FENCE_COMMAND)
		return NO_NODE;
	number = find_fence(survey, awaited->pool, awaited->index);
	if (number != NO_NODE)
		return number;
	return add_event(survey, awaited->pool, awaited->index,
			 wait->root.cause ? &wait->root : NULL);
}

static void add_host_waits(struct survey *survey)
{
	struct core_host_wait waits[WAIT_ROOM];
	struct core_graph *graph = survey->graph;
	const size_t count = core_vigil_list(waits, WAIT_ROOM);
	uint32_t targets[WAIT_ROOM];

	for (size_t i = 0; i < count; i++)
		targets[i] = find_awaited(survey, &waits[i]);
	for (size_t i = 0; i < count; i++) {
		struct core_edge edge = { .to = targets[i] };
		const struct core_awaited *awaited = &waits[i].awaited;
		struct core_text text;

		if (edge.to == NO_NODE)
			continue;
		begin_text(survey, &text);
		core_text_add(&text, "the host");
		core_text_break(&text, 0);
		core_text_add(&text, "waits in ");
		core_name_call(&text, awaited->call);
		edge.from = add_node(survey, CORE_NODE_HOST,
				     graph->nodes[edge.to].mark ? CORE_MARK_STUCK : CORE_MARK_NONE,
				     &text);
		if (!awaited->queue) {
			name_fence(survey, &text, awaited->pool, awaited->index);
			edge.event = end_text(survey, &text);
		}
		graph->edges[graph->edge_count++] = edge;
	}
}

static int survey_graph(struct survey *survey)
{
	struct core_queue *queue = NULL;
	int err = read_device(survey);

	if (err)
		return err;
	while ((queue = core_queue_next(survey->session, queue)))
		find_commands(survey, queue);
	for (uint32_t i = 0; i < survey->count; i++) {
		if (survey->jobs[i].is_found)
			add_command(survey, &survey->jobs[i]);
	}
	survey->command_count = survey->graph->node_count;
	add_edges(survey);
	add_host_waits(survey);
	return survey->has_failed ? -ENOMEM : 0;
}

int core_graph_take(struct core_session *session, struct core_graph *graph)
{
	struct survey *survey = calloc(1, sizeof(*survey));
	int err = -ENOMEM;

	*graph = (struct core_graph){
		.nodes = calloc(JOB_ROOM + EDGE_ROOM + 2 * WAIT_ROOM, sizeof(*graph->nodes)),
		.edges = calloc(EDGE_ROOM + WAIT_ROOM, sizeof(*graph->edges)),
	};
	if (survey && graph->nodes && graph->edges) {
		survey->session = session;
		survey->graph = graph;
		err = survey_graph(survey);
	}
	free(survey);
	if (err)
		core_graph_free(graph);
	return err;
}

void core_graph_free(struct core_graph *graph)
{
	for (uint32_t i = 0; i < graph->node_count; i++) {
		free(graph->nodes[i].text);
		free(graph->nodes[i].kernel);
	}
	for (uint32_t i = 0; i < graph->edge_count; i++)
		free(graph->edges[i].event);
	free(graph->nodes);
	free(graph->edges);
}
