// SPDX-License-Identifier: MIT
/*
 * When the walk acts and what it costs, on the virtual clock, and random programs against a model.
 */

#include "internal.h"
#include "kmod/client.h"
#include "scenario.h"

#define GRACE (80 * MS)
#define LATEST (GRACE + GRACE / 4)
#define FEW_FENCES 128
#define QUEUES 3

#define OP(kind, fence) { .index = (fence), .type = HALTER_FENCE_OP_##kind }
#define OPS(...) ((struct drm_halter_fence_op[]){ __VA_ARGS__ })
#define SUBMIT(queue, flags, ...) \
	submit(queue, flags, OPS(__VA_ARGS__), sizeof(OPS(__VA_ARGS__)) / sizeof(*OPS({})))

/* A client with no thread, whose jobs have no units. */
static struct user {
	struct client client;
	u32 pool;
	u32 queues[QUEUES];
	const struct drm_halter_queue_status *status[QUEUES];
	u64 seqnos[QUEUES];
	struct drm_halter_finding finding;
} user;

static void user_open(u32 fences, u64 stall_limit_ns)
{
	struct drm_halter_pool_create pool = { .count = fences };
	struct drm_halter_client_policy policy = {
		.grace_ns = GRACE,
		.stall_limit_ns = stall_limit_ns,
		.flags = HALTER_POLICY_BREAK_RINGS,
	};

	user = (struct user){ .client.file = halter_client_create(sim.dev) };
	do_ioctl(&user.client, client_policy, &policy);
	do_ioctl(&user.client, pool_create, &pool);
	user.pool = pool.handle;
	for (int i = 0; i < QUEUES; i++) {
		struct drm_halter_queue_create queue = {};

		do_ioctl(&user.client, queue_create, &queue);
		user.queues[i] = queue.handle;
		user.status[i] = client_map(&user.client, queue.map_offset);
	}
}

static void submit(int queue, u32 flags, struct drm_halter_fence_op *ops, u32 count)
{
	struct drm_halter_job job = {
		.grain = 1,
		.fence_ops = { (uintptr_t)ops, count, sizeof(*ops) },
		.flags = flags,
	};
	struct drm_halter_submit args = {
		.jobs = { (uintptr_t)&job, 1, sizeof(job) },
		.queue = user.queues[queue],
	};

	for (u32 i = 0; i < count; i++)
		ops[i].pool = user.pool;
	do_ioctl(&user.client, submit, &args);
	user.seqnos[queue] = args.seqno;
}

static void set_fence(u32 index, u32 type)
{
	struct drm_halter_fence_op op = { .pool = user.pool, .index = index, .type = type };
	struct drm_halter_fence_set args = { .ops = { (uintptr_t)&op, 1, sizeof(op) } };

	do_ioctl(&user.client, fence_set, &args);
}

static int ask(int queue)
{
	struct drm_halter_stall_ask args = { .queue = user.queues[queue],
					     .seqno = user.seqnos[queue] };

	return try_ioctl(&user.client, stall_ask, &args);
}

/* Empties the log, and keeps the last of its stalls. */
static bool has_stall(void)
{
	struct drm_halter_ring_step steps[HALTER_MAX_FINDING_STEPS];
	struct drm_halter_finding_read args = {
		.steps = { (uintptr_t)steps, HALTER_MAX_FINDING_STEPS, sizeof(*steps) },
	};
	bool found = false;

	while (!try_ioctl(&user.client, finding_read, &args)) {
		if (args.finding.type == HALTER_FINDING_STALL) {
			user.finding = args.finding;
			found = true;
		}
	}
	return found;
}

static bool is_stalled(int queue)
{
	require(!ask(queue), "a question was refused");
	machine_run(2 * MS);
	return has_stall();
}

static u64 failures(void)
{
	u64 sum = 0;

	for (int i = 0; i < QUEUES; i++)
		sum += user.status[i]->failures;
	return sum;
}

static u64 walks(void)
{
	return sim.dev->walk.paper.stamp;
}

FIXTURE(walk){};

FIXTURE_SETUP(walk)
{
	sim_start((struct sim_options){
		.seed = setting("SIM_SEED", 1), .nr_cus = 2, .unwatched = true });
	user_open(FEW_FENCES, 0);
}

FIXTURE_TEARDOWN(walk)
{
	halter_client_free(user.client.file);
	sim_end();
}

static void user_reopen(u32 fences, u64 stall_limit_ns)
{
	halter_client_free(user.client.file);
	user_open(fences, stall_limit_ns);
}

TEST_F(walk, grace_runs_from_when_the_ring_closes)
{
	SUBMIT(0, 0, OP(WAIT, 0), OP(SIGNAL, 1));
	machine_run(10 * GRACE);
	SUBMIT(1, 0, OP(WAIT, 1));
	machine_run(10 * GRACE);
	SUBMIT(1, 0, OP(SIGNAL, 0));
	machine_run(GRACE);
	EXPECT_EQ(0, failures());
	machine_run(LATEST - GRACE);
	EXPECT_EQ(3, failures());
}

TEST_F(walk, ring_after_ring_that_the_host_opens_in_time)
{
	for (u32 i = 0; i < 10; i++)
		SUBMIT(0, 0, OP(WAIT, i), OP(SIGNAL, i));
	for (u32 i = 0; i < 10; i++) {
		machine_run(GRACE - MS);
		set_fence(i, HALTER_FENCE_OP_SIGNAL);
	}
	EXPECT_EQ(10, user.status[0]->retired);
	EXPECT_EQ(0, failures());
}

TEST_F(walk, ring_is_broken_in_time_while_other_work_comes_and_goes)
{
	SUBMIT(0, 0, OP(WAIT, 0), OP(SIGNAL, 0));
	for (u32 i = 1; i <= LATEST / MS; i++) {
		SUBMIT(0, 0, OP(RESET, 0));
		SUBMIT(1, 0, OP(WAIT, i));
		machine_run(MS);
		set_fence(i, HALTER_FENCE_OP_SIGNAL);
	}
	EXPECT_EQ(1, failures());
	EXPECT_GE(12, walks());
}

TEST_F(walk, stall_and_limit_run_from_when_the_root_blocks)
{
	user_reopen(FEW_FENCES, 3 * GRACE);
	SUBMIT(1, 0, OP(WAIT, 99));
	for (u32 i = 0; i <= 10; i++)
		SUBMIT(0, 0, OP(WAIT, i));
	SUBMIT(0, 0, OP(SIGNAL, 99));
	for (u32 i = 0; i < 10; i++) {
		machine_run(GRACE - 3 * MS);
		ASSERT_FALSE(is_stalled(1));
		set_fence(i, HALTER_FENCE_OP_SIGNAL);
	}

	machine_run(GRACE);
	ASSERT_TRUE(is_stalled(1));
	EXPECT_BETWEEN(GRACE, user.finding.stuck_ns, GRACE + 2 * MS);
	machine_run(2 * GRACE - 3 * MS);
	EXPECT_EQ(0, failures());
	machine_run(3 * MS);
	EXPECT_EQ(1, failures());
	EXPECT_EQ(1, user.status[1]->retired);
}

TEST_F(walk, no_timer_unless_something_waits_and_changes)
{
	struct meter_record record = {};

	meter = &record;
	SUBMIT(0, 0, OP(SIGNAL, 0));
	SUBMIT(1, 0, OP(WAIT, 0));
	machine_run(10 * GRACE);
	EXPECT_EQ(0, record.nr_timer_starts);

	SUBMIT(0, 0, OP(WAIT, 1));
	for (int i = 0; i < 100; i++) {
		machine_run(GRACE);
		SUBMIT(1, 0, OP(RESET, 0), OP(SIGNAL, 0));
	}
	EXPECT_EQ(1, record.nr_timer_starts);
	EXPECT_EQ(1, walks());
	meter = NULL;
}

TEST_F(walk, questions_cannot_make_it_spin)
{
	u32 refused = 0;

	SUBMIT(0, 0, OP(WAIT, 0));
	for (int i = 0; i < 1000; i++) {
		refused += ask(0) == -EBUSY;
		machine_run(10 * US);
	}
	EXPECT_BETWEEN(5, walks(), 11);
	EXPECT_LT(0, refused);
}

/* What job @i waits for in a chain, a backward chain, a random graph, and one with rings. */
static u32 shape_wait(int shape, u32 i, u32 count)
{
	switch (shape) {
	case 0:
		return i - 1;
	case 1:
		return (i + 1) % (count + 1);
	case 2:
		return machine_random(0, i - 1);
	default:
		return machine_random(1, count);
	}
}

static u64 steps_per_job(int shape, u32 count)
{
	user_reopen(count + 1, 0);
	for (u32 i = 1; i <= count; i++) {
		u32 flags = shape == 1 || i % 8 ? HALTER_JOB_UNORDERED : 0;

		SUBMIT(i % QUEUES, flags, OP(WAIT, shape_wait(shape, i, count)),
		       OP(WAIT, shape_wait(shape, i, count)), OP(SIGNAL, i),
		       OP(RESET, machine_random(1, count)));
	}
	is_stalled(0);
	return sim.dev->walk.paper.steps / count;
}

TEST_F(walk, steps_are_in_proportion_to_the_jobs)
{
	for (int shape = 0; shape < 4; shape++) {
		EXPECT_BETWEEN(5, steps_per_job(shape, 1000), 80);
		EXPECT_BETWEEN(5, steps_per_job(shape, 20000), 80);
	}
}

#define MODEL_JOBS 9
#define MODEL_FENCES 5

struct model_job {
	int queue;
	u32 flags;
	u32 waits, signals; /* a bit for each fence */
	bool done;
};

static void model_submit(struct model_job *job, bool with_resets)
{
	static const u32 orders[] = { 0, 0, HALTER_JOB_UNORDERED, HALTER_JOB_BARRIER,
				      HALTER_JOB_UNORDERED | HALTER_JOB_BARRIER };
	struct drm_halter_fence_op ops[2];

	*job = (struct model_job){
		.queue = machine_random(0, QUEUES - 1),
		.flags = orders[machine_random(0, 4)],
	};
	for (int i = 0; i < 2; i++) {
		ops[i] = (struct drm_halter_fence_op){
			.index = machine_random(0, MODEL_FENCES - 1),
			.type = machine_random(0, with_resets ? 2 : 1),
		};
		job->waits |= (ops[i].type == HALTER_FENCE_OP_WAIT) << ops[i].index;
		job->signals |= (ops[i].type == HALTER_FENCE_OP_SIGNAL) << ops[i].index;
	}
	submit(job->queue, job->flags, ops, 2);
}

static bool model_may_go(const struct model_job *jobs, const struct model_job *job, u32 signalled)
{
	for (const struct model_job *earlier = jobs; earlier < job; earlier++) {
		if (earlier->queue == job->queue && !earlier->done &&
		    (!(job->flags & HALTER_JOB_UNORDERED) || earlier->flags & HALTER_JOB_BARRIER))
			return false;
	}
	return !job->done && !(job->waits & ~signalled);
}

/* Whether all jobs end once the host has signalled the fences that no job does. */
static bool model_can_finish(struct model_job *jobs, u32 signalled)
{
	int done = 0;

	for (int pass = 0; pass < MODEL_JOBS; pass++) {
		for (struct model_job *job = jobs; job < jobs + MODEL_JOBS; job++) {
			if (model_may_go(jobs, job, signalled)) {
				job->done = true;
				signalled |= job->signals;
				done++;
			}
		}
	}
	return done == MODEL_JOBS;
}

/* Plays a host that signals what each stall names, until all has ended. Returns whether it does. */
static bool follow_advice(void)
{
	for (int turn = 0; turn <= 2 * MODEL_JOBS; turn++) {
		int queue = 0;

		machine_run(MODEL_JOBS * LATEST + GRACE);
		has_stall();
		while (queue < QUEUES && user.status[queue]->retired == user.seqnos[queue])
			queue++;
		if (queue == QUEUES)
			return true;
		if (!is_stalled(queue))
			return false;
		set_fence(user.finding.index, HALTER_FENCE_OP_SIGNAL);
	}
	return false;
}

TEST_F(walk, random_programs_end_and_fail_only_if_they_must)
{
	u32 rounds = setting("SIM_ROUNDS", 1000), failed = 0;

	for (u32 round = 0; round < rounds; round++) {
		struct model_job jobs[MODEL_JOBS];
		bool with_resets = round % 2;
		u32 promised = 0;

		user_reopen(MODEL_FENCES, 0);
		for (int i = 0; i < MODEL_JOBS; i++) {
			model_submit(&jobs[i], with_resets);
			promised |= jobs[i].signals;
		}
		ASSERT_TRUE(follow_advice());
		if (!with_resets)
			ASSERT_EQ(model_can_finish(jobs, ~promised), !failures());
		failed += !!failures();
	}
	EXPECT_BETWEEN(rounds / 10, failed, rounds - rounds / 10);
}

TEST_HARNESS_MAIN
