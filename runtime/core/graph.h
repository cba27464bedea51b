/* SPDX-License-Identifier: MIT */
/* This process's part of the device's graph at one moment, in the words of the reports. */
#ifndef HALTER_CORE_GRAPH_H
#define HALTER_CORE_GRAPH_H

#include <stdio.h>

#include "core/session.h"

enum core_node_type {
	CORE_NODE_COMMAND,
	CORE_NODE_EVENT, /* that no command is to signal */
	CORE_NODE_FOREIGN, /* commands of another process */
	CORE_NODE_HOST, /* a call that has waited for the grace period */
};

enum core_mark {
	CORE_MARK_NONE,
	CORE_MARK_STUCK, /* behind a ring or a root */
	CORE_MARK_RING,
	CORE_MARK_ROOT,
};

struct core_node {
	enum core_node_type type;
	enum core_mark mark;
	char *text; /* its name, and then a line for each detail */
	char *kernel; /* or NULL */
	struct drm_halter_job_info job; /* of a command */
};

/* Node @from waits for node @to. */
struct core_edge {
	uint32_t from, to;
	bool is_in_ring;
	char *event; /* the event's name, or NULL for queue order */
};

struct core_graph {
	struct core_node *nodes;
	struct core_edge *edges;
	uint32_t node_count, edge_count;
	bool is_partial;
};

/* Call it with no lock held. */
int core_graph_take(struct core_session *session, struct core_graph *graph);
void core_graph_free(struct core_graph *graph);

void core_graph_write_dot(const struct core_graph *graph, FILE *out);
void core_graph_write_json(const struct core_graph *graph, FILE *out);

#endif
