// SPDX-License-Identifier: MIT
/* Loops of sub-group functions, collectives and copies are stopped and preempted like any other. */
#include <sched.h>

#define QUEUE_PROPERTIES LIMITED
#include "fixture.h"

#define ITEMS 40
#define TOTAL (ITEMS * (ITEMS - 1) / 2)

enum {
	STOP,
	ROUNDS,
	RESULT,
	WORDS
};

static const char source[] =
	"kernel void vote(global atomic_uint *p) { while (sub_group_all(!atomic_load(p))); }\n"
	"kernel void copy(global uint *p) { local uint x;\n"
	"	do { event_t e = async_work_group_copy(&x, p, 1, 0); wait_group_events(1, &e);\n"
	"	} while (!x); }\n"
	"kernel void add_up(global atomic_uint *p) { uint id = get_local_id(0), sum = 0;\n"
	"	do { sum += work_group_reduce_add(sub_group_shuffle_xor(id, 1));\n"
	"		if (!id) atomic_fetch_add(p + 1, 1);\n"
	"	} while (!work_group_any(atomic_load(p)));\n"
	"	if (id == 39) atomic_store(p + 2, sum); }\n"
	"kernel void stop(global atomic_uint *p) { atomic_store(p, 1); }\n";

static _Alignas(128) cl_uint words[WORDS];

__attribute__((constructor)) static void use_one_unit(void)
{
	setenv("HALTER_UNITS", "1", 1);
}

static cl_event start(struct rig *rig, cl_command_queue queue, const char *name, cl_uint limit_ms)
{
	cl_kernel kernel = rig_kernel(rig, source, name, "-cl-std=CL3.0");
	cl_event *event = rig_event(rig);
	const size_t items = ITEMS;

	SET_ARG(kernel, 0, rig_host_buffer(rig, sizeof(words), words));
	CHECK(__ti_set_kernel_timeout_ms(kernel, limit_ms));
	CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, event));
	return *event;
}

TEST_F(cl, each_is_stopped_at_its_limit)
{
	static const char *const names[] = { "vote", "copy", "add_up" };

	for (int i = 0; i < 3; i++)
		EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI,
			  final_status(start(&self->rig, self->rig.queue, names[i], 5)));
}

/* There is one unit, so the second kernel runs only if the first is parked. */
TEST_F(cl, a_collective_resumes_intact)
{
	struct rig *rig = &self->rig;
	cl_event event = start(rig, rig->queue, "add_up", 0);

	while (!__atomic_load_n(&words[ROUNDS], __ATOMIC_RELAXED))
		sched_yield();
	start(rig, rig_queue(rig, 0), "stop", 0);
	ASSERT_EQ(CL_COMPLETE, final_status(event));
	EXPECT_EQ(words[ROUNDS] * TOTAL, words[RESULT]);
}

static size_t ask(cl_kernel kernel, cl_kernel_sub_group_info name, const size_t *input, int count)
{
	size_t answer;

	CHECK(clGetKernelSubGroupInfo(kernel, NULL, name, count * sizeof(*input), input,
				      sizeof(answer), &answer, NULL));
	return answer;
}

TEST_F(cl, the_host_is_told_the_size_that_the_kernel_sees)
{
	static const char text[] =
		"kernel void k(global int *p) { *p = get_max_sub_group_size(); }";
	cl_kernel kernel = rig_kernel(&self->rig, text, "k", "-cl-std=CL3.0");
	cl_mem out = rig_buffer(&self->rig, sizeof(cl_uint), NULL);
	const size_t local[] = { 5, 7 };
	cl_uint width;

	SET_ARG(kernel, 0, out);
	rig_launch(&self->rig, kernel, 2, NULL, local, local);
	rig_read(&self->rig, out, &width, sizeof(width));
	EXPECT_EQ(width, ask(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, local, 2));
	EXPECT_EQ((35 + width - 1) / width,
		  ask(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, local, 2));
	EXPECT_EQ(5 * width, ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, local, 1));
	EXPECT_EQ(0, ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, &(size_t){ 5000 }, 1));
	EXPECT_EQ(0, ask(kernel, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, NULL, 0));
}

TEST_HARNESS_MAIN
