// SPDX-License-Identifier: MIT
/* A graph as DOT and as JSON. Documentation/watching.md makes a promise of the second. */
#include <string.h>

#include "core/graph.h"
#include "core/json.h"

static const struct {
	const char *name, *shape;
} types[] = {
	[CORE_NODE_COMMAND] = { "command", "box" },
	[CORE_NODE_EVENT] = { "event", "note" },
	[CORE_NODE_FOREIGN] = { "foreign", "box3d" },
	[CORE_NODE_HOST] = { "host", "tab" },
};

static const struct {
	const char *name, *caption, *fill;
} marks[] = {
	[CORE_MARK_NONE] = { NULL, "", "white" },
	[CORE_MARK_STUCK] = { "stuck", "STUCK: ", "lightyellow" },
	[CORE_MARK_RING] = { "ring", "IN A RING: ", "lightpink" },
	[CORE_MARK_ROOT] = { "root", "ROOT CAUSE: ", "lightpink" },
};

/* Returns the length of the line at *@text, less its indent, which it steps past. */
static size_t find_line(const char **text)
{
	*text += strspn(*text, "\n ");
	return strcspn(*text, "\n");
}

/* Graphviz would also read an ampersand as the start of an entity. */
static void write_dot_text(FILE *out, const char *text)
{
	for (size_t length; (length = find_line(&text)); fputs("\\l", out)) {
		for (; length; length--, text++) {
			if (*text == '&')
				fputs("&amp;", out);
			else
				fprintf(out, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
		}
	}
}

static void write_dot_node(FILE *out, const struct core_node *node, uint32_t id)
{
	fprintf(out, "\t%u [shape=%s, fillcolor=%s, label=\"%s", id, types[node->type].shape,
		marks[node->mark].fill, marks[node->mark].caption);
	write_dot_text(out, node->text);
	if (node->job.phase >= HALTER_PHASE_READY)
		fprintf(out, "%s, %llu of %llu units done\\l", halter_phase_name(node->job.phase),
			node->job.done, node->job.units);
	fputs("\"];\n", out);
}

static void write_dot_edge(FILE *out, const struct core_graph *graph, const struct core_edge *edge)
{
	fprintf(out, "\t%u -> %u [%s%slabel=\"", edge->from + 1, edge->to + 1,
		edge->is_in_ring ? "color=red, penwidth=2, " : "",
		edge->event ? "" : "style=dashed, ");
	if (edge->event && graph->nodes[edge->to].type != CORE_NODE_EVENT)
		write_dot_text(out, edge->event);
	fputs("\"];\n", out);
}

void core_graph_write_dot(const struct core_graph *graph, FILE *out)
{
	fputs("digraph halter {\n\tnode [style=filled, fontname=sans];\n\tedge [fontname=sans];\n",
	      out);
	if (graph->is_partial)
		fputs("\tlabel=\"There are more commands or waits than are shown.\";\n", out);
	else if (!graph->node_count)
		fputs("\tlabel=\"No command is outstanding.\";\n", out);
	for (uint32_t i = 0; i < graph->node_count; i++)
		write_dot_node(out, &graph->nodes[i], i + 1);
	for (uint32_t i = 0; i < graph->edge_count; i++)
		write_dot_edge(out, graph, &graph->edges[i]);
	fputs("}\n", out);
}

static void write_json_member(FILE *out, const char *key, const char *value)
{
	if (!value)
		return;
	fprintf(out, ", \"%s\": ", key);
	core_json_string(out, value);
}

static void write_json_node(FILE *out, const struct core_node *node, uint32_t id)
{
	const char *text = node->text, *comma = "";
	size_t length = find_line(&text);

	fprintf(out, "{\"id\": %u, \"type\": \"%s\"", id, types[node->type].name);
	write_json_member(out, "mark", marks[node->mark].name);
	write_json_member(out, "kernel", node->kernel);
	if (node->type == CORE_NODE_COMMAND)
		fprintf(out, ", \"state\": \"%s\", \"done\": %llu, \"units\": %llu",
			halter_phase_name(node->job.phase), node->job.done, node->job.units);
	fputs(", \"name\": ", out);
	core_json_span(out, text, length);
	fputs(", \"details\": [", out);
	for (text += length; (length = find_line(&text)); text += length, comma = ", ") {
		fputs(comma, out);
		core_json_span(out, text, length);
	}
	fputs("]}", out);
}

void core_graph_write_json(const struct core_graph *graph, FILE *out)
{
	fprintf(out, "{\"partial\": %s,\n \"nodes\": [", graph->is_partial ? "true" : "false");
	for (uint32_t i = 0; i < graph->node_count; i++) {
		fputs(i ? ",\n  " : "\n  ", out);
		write_json_node(out, &graph->nodes[i], i + 1);
	}
	fputs("],\n \"edges\": [", out);
	for (uint32_t i = 0; i < graph->edge_count; i++) {
		const struct core_edge *edge = &graph->edges[i];

		fprintf(out, "%s\n  {\"from\": %u, \"to\": %u", i ? "," : "", edge->from + 1,
			edge->to + 1);
		write_json_member(out, "mark",
				  edge->is_in_ring ? marks[CORE_MARK_RING].name : NULL);
		write_json_member(out, "event", edge->event);
		fputc('}', out);
	}
	fputs("]}\n", out);
}
