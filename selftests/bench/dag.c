// SPDX-License-Identifier: MIT
/*
 * Node 0 waits on a user event, and every other node on up to three distinct earlier nodes, drawn
 * uniformly. Each is a one-item kernel that stores its depth, so that running one too early is
 * noticed. The total includes releasing the events.
 */
#include <stdlib.h>
#include <string.h>

#include "dag.h"
#include "measure.h"

#define FAN_IN 3

struct dag {
	int nodes;
	cl_command_queue queue;
	cl_kernel kernel;
	cl_mem depths;
	cl_int *want;
	cl_event *events;
	cl_event gate;
	uint64_t random;
};

static const char source[] = "kernel void node(global int *depth, int4 n)\n"
			     "{ depth[n.w] = 1 + max(depth[n.x], max(depth[n.y], depth[n.z])); }\n";

static void open_dag(struct dag *dag, const struct target *target, int nodes)
{
	cl_int4 links = {};
	cl_int status;

	dag->nodes = nodes;
	dag->random = 1;
	dag->want = zalloc(nodes * sizeof(*dag->want));
	dag->events = zalloc(nodes * sizeof(*dag->events));
	dag->queue = new_queue(target, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	dag->kernel = build_kernel(target, source, "node");
	dag->depths = new_buffer(target, nodes * sizeof(*dag->want), dag->want);
	SET_ARG(dag->kernel, 0, dag->depths);
	SET_ARG(dag->kernel, 1, links);

	/* A warm-up, which leaves its mark. */
	timed_launch(dag->queue, dag->kernel, 1, 1);
	dag->want[0] = 1;

	dag->gate = clCreateUserEvent(target->context, &status);
	CHECK(status);
}

static void close_dag(struct dag *dag)
{
	CHECK(clReleaseEvent(dag->gate));
	CHECK(clReleaseMemObject(dag->depths));
	CHECK(clReleaseKernel(dag->kernel));
	CHECK(clReleaseCommandQueue(dag->queue));
	free(dag->events);
	free(dag->want);
}

static void enqueue_node(struct dag *dag, int node)
{
	cl_event waits[FAN_IN] = { dag->gate };
	cl_int deepest = node ? 0 : dag->want[0];
	cl_int4 links = { .s = { 0, 0, 0, node } };
	cl_uint count = !node;
	const size_t one = 1;

	for (int k = 0; node && k < FAN_IN; k++) {
		int parent = next_random(&dag->random) % node;

		links.s[k] = parent;
		if ((k < 1 || parent != links.s[0]) && (k < 2 || parent != links.s[1]))
			waits[count++] = dag->events[parent];
		if (dag->want[parent] > deepest)
			deepest = dag->want[parent];
	}
	dag->want[node] = deepest + 1;
	SET_ARG(dag->kernel, 1, links);
	CHECK(clEnqueueNDRangeKernel(dag->queue, dag->kernel, 1, NULL, &one, &one, count, waits,
				     &dag->events[node]));
}

static void check_depths(const struct dag *dag)
{
	size_t bytes = dag->nodes * sizeof(*dag->want);
	cl_int *got = zalloc(bytes);

	read_buffer(dag->queue, dag->depths, bytes, got);
	require(!memcmp(got, dag->want, bytes), "DAG nodes ran out of dependency order");
	free(got);
}

void measure_dag(const struct target *target, const char *name, int nodes)
{
	double start, enqueued, drained, released;
	struct dag dag;

	open_dag(&dag, target, nodes);
	start = now();
	for (int node = 0; node < nodes; node++)
		enqueue_node(&dag, node);
	CHECK(clFlush(dag.queue));
	require(event_status(dag.events[0]) > CL_RUNNING,
		"the DAG started before its user event was set");
	enqueued = now();
	CHECK(clSetUserEventStatus(dag.gate, CL_COMPLETE));
	CHECK(clFinish(dag.queue));
	drained = now();
	for (int node = 0; node < nodes; node++)
		CHECK(clReleaseEvent(dag.events[node]));
	released = now();

	check_depths(&dag);
	report(name, "enqueue", 1e6 * (enqueued - start) / nodes, "us");
	report(name, "drain", 1e6 * (drained - enqueued) / nodes, "us");
	report(name, "per_command", 1e6 * (released - start) / nodes, "us");
	close_dag(&dag);
}
