// SPDX-License-Identifier: MIT
/* Work-groups that are preempted in their midst. The host replays what each of them computed. */
#include "fixture.h"
#include "steps.h"

#define MAX_UNITS 2
#define ITEMS 32
#define CELLS 16

/* How many work-groups of one process can be under way on a unit. */
#define SLOTS 16
#define MAX_CHURNS (SLOTS + 4)

/* A group goes round until it is told to stop. Every kind of state feeds all later rounds. */
static const char source[] =
	"kernel void churn(global uint *stop, global uint *rounds, global uint *words,\n"
	"		   global double *sums, uint seed)\n"
	"{\n"
	"	local uint ring[32], last;\n"
	"	uint id = get_local_id(0), word = seed + get_global_id(0), cells[16];\n"
	"	float single = 0;\n"
	"	double twice = 0;\n"
	"	bool done;\n"
	"\n"
	"	for (int i = 0; i < 16; i++) cells[i] = word + i;\n"
	"	do {\n"
	"		ring[id] = word;\n"
	"		if (!id) {\n"
	"			atomic_inc(&rounds[get_group_id(0)]);\n"
	"			for (int i = 0; i < 500 && !(last = atomic_or(stop, 0)); i++);\n"
	"		}\n"
	"		barrier(CLK_LOCAL_MEM_FENCE);\n"
	"		uint next = ring[(id + 1) % 32];\n"
	"		cells[next % 16] += next;\n"
	"		word = word * 1664525 + cells[next >> 28];\n"
	"		single += next >> 8;\n"
	"		twice += single;\n"
	"		done = last;\n"
	"		barrier(CLK_LOCAL_MEM_FENCE);\n"
	"	} while (!done);\n"
	"	words[get_global_id(0)] = word;\n"
	"	sums[get_global_id(0)] = twice;\n"
	"}\n";

struct churn {
	_Alignas(128) cl_uint stop;
	_Alignas(128) cl_uint rounds[MAX_UNITS];
	_Alignas(128) cl_uint words[MAX_UNITS][ITEMS];
	cl_double sums[MAX_UNITS][ITEMS];
	cl_uint seed, groups;
	cl_event event;
};

static struct churn churns[MAX_CHURNS];

__attribute__((constructor)) static void limit_units(void)
{
	setenv("HALTER_UNITS", "2", 1);
}

static cl_uint unit_count(struct rig *rig)
{
	cl_uint units;

	CHECK(clGetDeviceInfo(rig->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(units), &units,
			      NULL));
	return units;
}

/* Each launch has a queue of its own. */
static void start(struct rig *rig, struct churn *churn, cl_uint groups)
{
	static cl_kernel kernel;
	const size_t global = groups * ITEMS, local = ITEMS;
	cl_event *event = rig_event(rig);

	kernel = kernel ?: rig_kernel(rig, source, "churn", NULL);
	churn->seed = random();
	churn->groups = groups;
	SET_ARG(kernel, 0, rig_host_buffer(rig, sizeof(churn->stop), &churn->stop));
	SET_ARG(kernel, 1, rig_host_buffer(rig, sizeof(churn->rounds), churn->rounds));
	SET_ARG(kernel, 2, rig_host_buffer(rig, sizeof(churn->words), churn->words));
	SET_ARG(kernel, 3, rig_host_buffer(rig, sizeof(churn->sums), churn->sums));
	SET_ARG(kernel, 4, churn->seed);
	CHECK(clEnqueueNDRangeKernel(rig_queue(rig, 0), kernel, 1, NULL, &global, &local, 0, NULL,
				     event));
	churn->event = *event;
}

static cl_uint rounds_of(const struct churn *churn, cl_uint group)
{
	return __atomic_load_n(&churn->rounds[group], __ATOMIC_RELAXED);
}

static void await_round(const struct churn *churn, cl_uint group)
{
	cl_uint before = rounds_of(churn, group);

	while (rounds_of(churn, group) == before)
		sleep_ms(1);
}

static void stop(struct churn *churn)
{
	__atomic_store_n(&churn->stop, 1, __ATOMIC_RELAXED);
}

static bool replays(const struct churn *churn, cl_uint group)
{
	cl_uint words[ITEMS], ring[ITEMS], cells[ITEMS][CELLS];
	float singles[ITEMS] = {};
	double sums[ITEMS] = {};
	bool same = true;

	for (int id = 0; id < ITEMS; id++) {
		words[id] = churn->seed + group * ITEMS + id;
		for (int i = 0; i < CELLS; i++)
			cells[id][i] = words[id] + i;
	}
	for (cl_uint round = 0; round < churn->rounds[group]; round++) {
		memcpy(ring, words, sizeof(ring));
		for (int id = 0; id < ITEMS; id++) {
			cl_uint next = ring[(id + 1) % ITEMS];

			cells[id][next % CELLS] += next;
			words[id] = words[id] * 1664525 + cells[id][next >> 28];
			singles[id] += (float)(next >> 8);
			sums[id] += singles[id];
		}
	}
	for (int id = 0; id < ITEMS; id++)
		same &= words[id] == churn->words[group][id] && sums[id] == churn->sums[group][id];
	return same;
}

static bool ends_right(const struct churn *churn)
{
	bool right = final_status(churn->event) == CL_COMPLETE;

	for (cl_uint group = 0; group < churn->groups; group++)
		right = right && replays(churn, group);
	return right;
}

TEST_F(cl, s3_small_kernels_run_between_the_turns_of_endless_groups)
{
	struct rig *rig = &self->rig;
	const cl_uint units = unit_count(rig);

	start(rig, churns, units);
	for (int i = 1; i < MAX_CHURNS; i++) {
		for (cl_uint group = 0; group < units; group++)
			await_round(churns, group);
		stop(&churns[i]);
		start(rig, &churns[i], units);
		EXPECT_TRUE(ends_right(&churns[i]));
	}
	EXPECT_EQ(CL_RUNNING, event_status(churns->event));
	stop(churns);
	EXPECT_TRUE(ends_right(churns));
}

static void fill_all_slots(struct rig *rig)
{
	const cl_uint units = unit_count(rig);
	cl_uint started;

	for (int i = 0; i < MAX_CHURNS; i++)
		start(rig, &churns[i], units);
	do {
		sleep_ms(1);
		started = 0;
		for (cl_uint i = 0; i < MAX_CHURNS * units; i++)
			started += rounds_of(&churns[i / units], i % units) > 0;
	} while (started < SLOTS * units);
}

TEST_F(cl, s3_more_endless_groups_than_slots_all_end_right)
{
	fill_all_slots(&self->rig);
	sleep_ms(50);
	for (int i = 0; i < MAX_CHURNS; i++)
		stop(&churns[i]);
	for (int i = 0; i < MAX_CHURNS; i++)
		EXPECT_TRUE(ends_right(&churns[i]));
}

TEST_F(cl, s3_a_cancelled_group_gives_up_its_slot_and_spoils_no_other)
{
	fill_all_slots(&self->rig);
	for (int i = 0; i < MAX_CHURNS; i += 2) {
		CHECK(clCancelCommandHALTER(churns[i].event));
		EXPECT_EQ(CL_COMMAND_CANCELED_HALTER, final_status(churns[i].event));
	}
	for (int i = 1; i < MAX_CHURNS; i += 2)
		await_round(&churns[i], 0);
	for (int i = 1; i < MAX_CHURNS; i += 2) {
		stop(&churns[i]);
		EXPECT_TRUE(ends_right(&churns[i]));
	}
}

struct rival {
	struct rig *rig;
	cl_kernel endless;
	struct churn *churn;
};

static void *interrupt(void *data)
{
	const struct rival *rival = data;
	cl_event event;

	await_round(rival->churn, 0);
	event = running(step_groups(rival->rig, rival->rig->queue, rival->endless, 64, NULL));
	sleep_ms(10);
	CHECK(clCancelCommandHALTER(event));
	await_round(rival->churn, 0);
	stop(rival->churn);
	return NULL;
}

/* A thread that waits for a lone work-group often starts it itself. */
TEST_F(cl, s3_a_group_may_start_on_the_thread_that_waits_for_it)
{
	struct rival rival = { .rig = &self->rig, .endless = endless_kernel(&self->rig, 0) };
	pthread_t thread;

	for (rival.churn = churns; rival.churn < churns + MAX_CHURNS; rival.churn++) {
		ASSERT_EQ(0, pthread_create(&thread, NULL, interrupt, &rival));
		sleep_ms(1);
		start(&self->rig, rival.churn, 1);
		EXPECT_TRUE(ends_right(rival.churn));
		ASSERT_EQ(0, pthread_join(thread, NULL));
	}
}

TEST_HARNESS_MAIN
