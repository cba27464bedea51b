// SPDX-License-Identifier: MIT
/* The snapshots of a client's graph and of the device's use. */

#include <unistd.h>

#include "findings.h"
#include "fixture.h"
#include "refuse.h"

#define ROOM 16
#define IN_RING (HALTER_NODE_STUCK | HALTER_NODE_RING)

static struct drm_halter_node nodes[ROOM];
static struct drm_halter_edge edges[ROOM];
static struct drm_halter_cu_usage cus[ROOM];
static struct drm_halter_client_usage clients[ROOM];
static struct drm_halter_queue_usage queues[ROOM];

static struct drm_halter_graph_read read_graph(uint32_t room)
{
	struct drm_halter_graph_read args = {
		.nodes = HALTER_ARRAY(nodes, room),
		.edges = HALTER_ARRAY(edges, ROOM),
	};

	MUST(CALL(GRAPH_READ, &args));
	return args;
}

static struct drm_halter_usage_read read_usage(struct rig *reader)
{
	struct drm_halter_usage_read args = {
		.cus = HALTER_ARRAY(cus, ROOM),
		.clients = HALTER_ARRAY(clients, ROOM),
		.queues = HALTER_ARRAY(queues, ROOM),
	};

	MUST(halter_device_call(reader->device, DRM_IOCTL_HALTER_USAGE_READ, &args));
	return args;
}

TEST_F(device, graph_arguments)
{
	struct drm_halter_graph_read args = read_graph(ROOM);

	EXPECT_EQ(0, args.node_count);
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))));
	REFUSES(GRAPH_READ, &args, args.flags, 1, EINVAL);
	REFUSES(GRAPH_READ, &args, args.nodes.count, 0, EINVAL);
	REFUSES(GRAPH_READ, &args, args.edges.count, HALTER_MAX_SNAPSHOT_ROOM + 1, E2BIG);
	REFUSES_BAD_ARRAY(GRAPH_READ, &args, args.nodes);
	REFUSES_BAD_ARRAY(GRAPH_READ, &args, args.edges);
}

TEST_F(device, root_comes_first_with_its_cause)
{
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(1))), JOB(2, 0));
	SUBMIT(rig, 1, JOB(3, 0, OPS(WAIT(5), SIGNAL(1))));
	ASSERT_EQ(3, read_graph(ROOM).node_count);
	EXPECT_EQ(3, nodes[0].cookie);
	EXPECT_EQ(HALTER_NODE_STUCK | HALTER_NODE_ROOT, nodes[0].flags);
	EXPECT_EQ(HALTER_CAUSE_NO_SIGNALER, nodes[0].root.cause);
	EXPECT_EQ(5, nodes[0].root.index);
	EXPECT_EQ(HALTER_EDGE_NO_JOB, edges[0].flags);
	EXPECT_EQ(HALTER_NODE_STUCK, nodes[1].flags);
	EXPECT_EQ(3, edges[1].cookie);
	EXPECT_EQ(HALTER_PHASE_QUEUED, nodes[2].job.phase);
	EXPECT_EQ(HALTER_RING_QUEUE_ORDER, edges[2].type);

	EXPECT_EQ(HALTER_SNAPSHOT_PARTIAL, read_graph(1).result);
	EXPECT_EQ(3, nodes[0].cookie);
}

TEST_F(device, only_the_members_of_a_ring_are_in_it)
{
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))), JOB(2, 0, OPS(SIGNAL(0))), JOB(3, 0));
	ASSERT_EQ(3, read_graph(ROOM).edge_count);
	EXPECT_EQ(IN_RING, nodes[0].flags);
	EXPECT_EQ(IN_RING, nodes[1].flags);
	EXPECT_EQ(HALTER_NODE_STUCK, nodes[2].flags);
}

TEST_F(device, wait_behind_a_running_job_is_not_stuck)
{
	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0))));
	SUBMIT(rig, 1, JOB(2, 0, OPS(WAIT(0))));
	rig_take(rig, 0);
	ASSERT_EQ(2, read_graph(ROOM).node_count);
	EXPECT_EQ(HALTER_PHASE_RUNNING, nodes[0].job.phase);
	EXPECT_EQ(0, nodes[0].flags | nodes[1].flags);
	EXPECT_EQ(1, edges[0].cookie);
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
}

TEST_F(device, reading_does_not_put_off_the_end_of_a_ring)
{
	set_policy(rig, 20 * MS, 0, BREAK);
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0), SIGNAL(0))));
	while (read_graph(ROOM).node_count)
		;
	EXPECT_EQ(HALTER_ERROR_DEADLOCK, rig_error(rig, 0));
}

TEST_F(device, graph_hides_other_users)
{
	struct rig *other;

	if (variant->kind != HALTER_DEVICE_MODULE)
		return;
	other = rig_join_as(NOBODY);
	SUBMIT(other, 0, JOB(1, 0, .label = "secret", OPS(WAIT(0), SIGNAL(1))));
	SUBMIT(rig, 0, JOB(2, 0, OPS(WAIT(1), SIGNAL(0))));
	ASSERT_EQ(1, read_graph(ROOM).node_count);
	EXPECT_EQ(IN_RING, nodes[0].flags);
	EXPECT_EQ(HALTER_STEP_FOREIGN | HALTER_STEP_HIDDEN, edges[0].flags);
	EXPECT_EQ(0, edges[0].cookie);
	EXPECT_STREQ("", edges[0].label);
	rig_close(other);
}

TEST_F(device, usage_hides_other_users)
{
	struct drm_halter_usage_read args = {};
	struct rig *other;

	if (variant->kind != HALTER_DEVICE_MODULE) {
		EXPECT_EQ(-EOPNOTSUPP, CALL(USAGE_READ, &args));
		return;
	}
	other = rig_join_as(NOBODY);
	SUBMIT(rig, 0, JOB(1, 1, .label = "secret"), JOB(2, 0));
	rig_take(rig, 0);
	args = read_usage(other);
	EXPECT_EQ(2, args.client_count);
	EXPECT_EQ(getpid(), clients[0].pid);
	EXPECT_EQ(2, queues[0].pending);
	EXPECT_STREQ("secret", cus[0].job.label);
	REFUSES(USAGE_READ, &args, args.flags, 1, EINVAL);
	REFUSES(USAGE_READ, &args, args.engine, 1, ENOENT);
	REFUSES_BAD_ARRAY(USAGE_READ, &args, args.queues);

	ASSERT_EQ(0, seteuid(NOBODY));
	args = read_usage(other);
	ASSERT_EQ(0, seteuid(0));
	EXPECT_EQ(1, args.client_count);
	EXPECT_EQ(0, args.queue_count);
	EXPECT_EQ(HALTER_CU_BUSY, cus[0].flags);
	EXPECT_EQ(0, cus[0].client);
	EXPECT_STREQ("", cus[0].job.label);
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	rig_close(other);
}

TEST_F(device, usage_counts_timeouts)
{
	if (variant->kind != HALTER_DEVICE_MODULE)
		return;
	SUBMIT(rig, 0, JOB(1, 1, .limit_ns = MS));
	rig_take(rig, 0);
	rig_await_stop(rig, 0);
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 0);
	read_usage(rig);
	EXPECT_EQ(1, clients[0].timeouts);
	EXPECT_EQ(0, clients[0].preemptions);
	EXPECT_GE(clients[0].busy_ns, MS);
}

TEST_HARNESS_MAIN
