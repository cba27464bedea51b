// SPDX-License-Identifier: MIT
/*
 * Random programs of jobs and fences, against a model that keeps no order and finds rings by a
 * plain depth-first search. The model also says which jobs may run. GRAPH_SEED and GRAPH_ROUNDS
 * choose other programs, or more.
 */

#include "fixture.h"

#define MAX_JOBS 48
#define MAX_OPS 3
#define MAX_BATCH 3
#define STEPS 80

struct model_job {
	int queue;
	uint32_t flags;
	uint32_t nr_ops;
	struct drm_halter_fence_op ops[MAX_OPS];
	bool over[MAX_OPS];
	bool finished;
};

struct model {
	int nr_jobs;
	struct model_job jobs[MAX_JOBS];
	bool signalled[RIG_FENCES];
};

static struct model model;
static unsigned int seed;
static unsigned int rings, longest_ring;

static int pick(int choices)
{
	return rand_r(&seed) % choices;
}

static bool is_ordered_after(int later, int earlier)
{
	const struct model_job *a = &model.jobs[later], *b = &model.jobs[earlier];

	return earlier < later && a->queue == b->queue && !b->finished &&
	       (!(a->flags & HALTER_JOB_UNORDERED) || b->flags & HALTER_JOB_BARRIER);
}

static bool is_reached(int id)
{
	for (int earlier = 0; earlier < id; earlier++) {
		if (is_ordered_after(id, earlier))
			return false;
	}
	return true;
}

static bool is_waiting(const struct model_job *job, uint32_t op)
{
	return job->ops[op].type == HALTER_FENCE_OP_WAIT && !job->over[op];
}

/* Counts the unfinished operations of @type on @fence, and names the job of the last. */
static int count_ops(uint32_t fence, uint32_t type, int *last)
{
	int count = 0;

	for (int id = 0; id < model.nr_jobs; id++) {
		const struct model_job *job = &model.jobs[id];

		for (uint32_t op = 0; op < job->nr_ops && !job->finished; op++) {
			if (job->ops[op].index == fence && job->ops[op].type == type) {
				*last = id;
				count++;
			}
		}
	}
	return count;
}

/* The job to which a wait has an edge, or -1. */
static int awaited_job(const struct model_job *job, uint32_t op)
{
	uint32_t fence = job->ops[op].index;
	int id = -1;

	if (!is_waiting(job, op) || model.signalled[fence] ||
	    count_ops(fence, HALTER_FENCE_OP_RESET, &id))
		return -1;
	return count_ops(fence, HALTER_FENCE_OP_SIGNAL, &id) == 1 ? id : -1;
}

enum colour {
	UNSEEN,
	ON_PATH,
	DONE
};

static bool leads_to_ring(int id, enum colour *colours)
{
	if (colours[id] != UNSEEN)
		return colours[id] == ON_PATH;

	colours[id] = ON_PATH;
	for (int earlier = 0; earlier < id; earlier++) {
		if (is_ordered_after(id, earlier) && leads_to_ring(earlier, colours))
			return true;
	}
	for (uint32_t op = 0; op < model.jobs[id].nr_ops; op++) {
		int awaited = awaited_job(&model.jobs[id], op);

		if (awaited >= 0 && leads_to_ring(awaited, colours))
			return true;
	}
	colours[id] = DONE;
	return false;
}

static bool model_has_ring(void)
{
	enum colour colours[MAX_JOBS] = {};

	for (int id = 0; id < model.nr_jobs; id++) {
		if (!model.jobs[id].finished && leads_to_ring(id, colours))
			return true;
	}
	return false;
}

static void model_judge_waits(void)
{
	for (int id = 0; id < model.nr_jobs; id++) {
		struct model_job *job = &model.jobs[id];
		bool reached = is_reached(id);

		for (uint32_t op = 0; op < job->nr_ops; op++) {
			if (reached || job->ops[op].flags & HALTER_FENCE_OP_LATCH)
				job->over[op] |= model.signalled[job->ops[op].index];
		}
	}
}

static bool may_run(int id)
{
	for (uint32_t op = 0; op < model.jobs[id].nr_ops; op++) {
		if (is_waiting(&model.jobs[id], op))
			return false;
	}
	return !model.jobs[id].finished && is_reached(id);
}

static void invent_op(struct model_job *job)
{
	struct drm_halter_fence_op op = { .index = pick(RIG_FENCES) };
	int kind = pick(20), id;

	if (kind < 11) {
		op.type = HALTER_FENCE_OP_WAIT;
		op.flags = kind < 3 ? HALTER_FENCE_OP_LATCH : 0;
		job->over[job->nr_ops] = op.flags && model.signalled[op.index];
	} else if (kind == 11) {
		op.type = HALTER_FENCE_OP_RESET;
	} else {
		/* A second signaller hides rings, so most are avoided. */
		for (int i = 0; i < 4 && count_ops(op.index, HALTER_FENCE_OP_SIGNAL, &id); i++)
			op.index = pick(RIG_FENCES);
		op.type = HALTER_FENCE_OP_SIGNAL;
		if (kind % 2 && !count_ops(op.index, HALTER_FENCE_OP_SIGNAL, &id) &&
		    !count_ops(op.index, HALTER_FENCE_OP_RESET, &id)) {
			op.flags = HALTER_FENCE_OP_REARM;
			model.signalled[op.index] = false;
		}
	}
	job->ops[job->nr_ops++] = op;
}

/* The higher its queue, the likelier a job is to be unordered. Its cookie is its number plus one. */
static struct drm_halter_job invent_job(int queue)
{
	struct model_job *job = &model.jobs[model.nr_jobs++];

	*job = (struct model_job){ .queue = queue };
	if (pick(5) < 2 * queue + 1)
		job->flags |= HALTER_JOB_UNORDERED;
	if (!pick(8))
		job->flags |= HALTER_JOB_BARRIER;
	for (int ops = pick(MAX_OPS + 1); ops; ops--)
		invent_op(job);

	return (struct drm_halter_job)JOB(model.nr_jobs, 1, .flags = job->flags,
					  .fence_ops = HALTER_ARRAY(job->ops, job->nr_ops));
}

static bool step_is_an_edge(const struct drm_halter_ring_step *step, int next)
{
	const struct model_job *job = &model.jobs[step->cookie - 1];

	if (step->type == HALTER_RING_QUEUE_ORDER)
		return is_ordered_after(step->cookie - 1, next);

	for (uint32_t op = 0; op < job->nr_ops; op++) {
		if (job->ops[op].index == step->index && awaited_job(job, op) == next)
			return true;
	}
	return false;
}

static bool path_is_a_ring(struct rig *client)
{
	uint32_t length = client->submitted.ring_length;
	uint64_t seen = 0;

	if (!length || length > MAX_JOBS || client->ring[0].type != HALTER_RING_FENCE)
		return false;

	for (uint32_t i = 0; i < length; i++) {
		const struct drm_halter_ring_step *step = &client->ring[i];

		if (seen & 1ULL << step->cookie ||
		    step->queue != client->queues[model.jobs[step->cookie - 1].queue].handle ||
		    !step_is_an_edge(step, client->ring[(i + 1) % length].cookie - 1))
			return false;
		seen |= 1ULL << step->cookie;
	}
	rings++;
	longest_ring = length > longest_ring ? length : longest_ring;
	return true;
}

/* Each move returns what the device got wrong, or NULL. */

static const char *move_submit(struct rig *client)
{
	int queue = pick(COUNT(client->queues)), count = 1 + pick(MAX_BATCH), ret;
	struct drm_halter_job jobs[MAX_BATCH];
	struct model before = model;

	for (int i = 0; i < count; i++)
		jobs[i] = invent_job(queue);

	ret = rig_submit(client, queue, HALTER_ARRAY(jobs, count), HALTER_SUBMIT_REFUSE_RING);
	if (client->submitted.result)
		return "the search ran out of budget";
	if (!model_has_ring())
		return ret || client->submitted.ring_length ? "a sound batch was refused" : NULL;
	if (ret != -EDEADLK)
		return "a ring was missed";
	if (!path_is_a_ring(client))
		return "the path is not a ring";

	model = before;
	return NULL;
}

static const char *move_host(struct rig *client)
{
	int fence = pick(RIG_FENCES);

	model.signalled[fence] = !pick(3);
	rig_set(client, fence,
		model.signalled[fence] ? HALTER_FENCE_OP_SIGNAL : HALTER_FENCE_OP_RESET);
	return NULL;
}

static void model_apply(const struct model_job *job, uint32_t type)
{
	for (uint32_t op = 0; op < job->nr_ops; op++) {
		if (job->ops[op].type == type)
			model.signalled[job->ops[op].index] = type == HALTER_FENCE_OP_SIGNAL;
	}
}

static const char *move_run(struct rig *client)
{
	int id = (int)rig_run(client) - 1;

	if (id < 0) {
		for (id = 0; id < model.nr_jobs; id++) {
			if (may_run(id))
				return "a job was held back";
		}
		return NULL;
	}
	if (!may_run(id))
		return "a job ran too soon";

	model.jobs[id].finished = true;
	model_apply(&model.jobs[id], HALTER_FENCE_OP_RESET);
	model_apply(&model.jobs[id], HALTER_FENCE_OP_SIGNAL);
	return NULL;
}

static const char *play(struct rig *client)
{
	model = (struct model){};

	/* A ring that a reset or a job's end brings about is not submission's to find. */
	for (int i = 0; i < STEPS && model.nr_jobs <= MAX_JOBS - MAX_BATCH && !model_has_ring();
	     i++) {
		int kind = pick(10);
		const char *fault = (kind < 7 ? move_submit :
				     kind < 8 ? move_host :
						move_run)(client);

		if (fault)
			return fault;

		model_judge_waits();
		for (int fence = 0; fence < RIG_FENCES; fence++) {
			if (model.signalled[fence] !=
			    (rig_state(client, fence) == HALTER_FENCE_SIGNALED))
				return "a fence is in the wrong state";
		}
	}
	return NULL;
}

static unsigned int setting(const char *name, unsigned int otherwise)
{
	const char *value = getenv(name);

	return value ? strtoul(value, NULL, 0) : otherwise;
}

TEST_F(device, agrees_with_depth_first_search)
{
	unsigned int rounds =
		setting("GRAPH_ROUNDS", variant->kind == HALTER_DEVICE_MODULE ? 150 : 1500);
	unsigned int first = setting("GRAPH_SEED", 1);

	for (unsigned int round = 0; round < rounds; round++) {
		struct rig *client = rig_join(rig);
		const char *fault;

		seed = first + round;
		fault = play(client);
		rig_close(client);
		if (fault)
			TH_LOG("with GRAPH_SEED=%u, %s", first + round, fault);
		ASSERT_EQ(NULL, fault);
	}
	EXPECT_GE(rings, rounds);
	EXPECT_GE(longest_ring, 8);
}

TEST_HARNESS_MAIN
