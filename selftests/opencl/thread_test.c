// SPDX-License-Identifier: MIT
/* Several threads use the same objects at once. */
#include "fixture.h"
#include "steps.h"

#define THREADS 4
#define ROUNDS 200

static const char source[] = "kernel void k(global int *p) { atomic_inc(p); }";

struct shared {
	struct rig *rig;
	cl_program program;
	cl_kernel kernel;
	cl_event event;
	cl_mem cell;
	int count;
};

static void run_threads(void *(*body)(void *), struct shared *shared)
{
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		CHECK(pthread_create(&threads[i], NULL, body, shared));
	for (int i = 0; i < THREADS; i++)
		CHECK(pthread_join(threads[i], NULL));
}

static void *launch_shared_kernel(void *data)
{
	struct shared *shared = data;

	for (int i = 0; i < ROUNDS; i++) {
		cl_event event;

		CHECK(clRetainKernel(shared->kernel));
		CHECK(clEnqueueTask(shared->rig->queue, shared->kernel, 0, NULL, &event));
		CHECK(clReleaseKernel(shared->kernel));
		if (i % 3 == 0)
			CHECK(clWaitForEvents(1, &event));
		if (i % 50 == 0)
			CHECK(clFinish(shared->rig->queue));
		CHECK(clReleaseEvent(event));
	}
	return NULL;
}

TEST_F(cl, one_queue_and_one_kernel)
{
	struct rig *rig = &self->rig;
	struct shared shared = { .rig = rig, .kernel = rig_kernel(rig, source, "k", NULL) };
	cl_mem cell = cell_new(rig);

	SET_ARG(shared.kernel, 0, cell);
	run_threads(launch_shared_kernel, &shared);
	CHECK(clFinish(rig->queue));
	EXPECT_EQ(THREADS * ROUNDS, cell_value(rig, cell));
	EXPECT_EQ(1, QUERY(cl_uint, Kernel, shared.kernel, CL_KERNEL_REFERENCE_COUNT));
}

static void *use_own_objects(void *data)
{
	struct shared *shared = data;
	cl_command_queue queue = rig_queue(shared->rig, OUT_OF_ORDER);

	for (int i = 0; i < ROUNDS; i++) {
		cl_kernel kernel = clCreateKernel(shared->program, "k", NULL);
		cl_event gate = clCreateUserEvent(shared->rig->context, NULL);

		SET_ARG(kernel, 0, shared->cell);
		CHECK(clEnqueueTask(queue, kernel, 1, &gate, NULL));
		CHECK(clReleaseKernel(kernel));
		CHECK(clSetUserEventStatus(gate, i % 2 ? -1 : CL_COMPLETE));
		CHECK(clReleaseEvent(gate));
	}
	CHECK(clFinish(queue));
	return NULL;
}

TEST_F(cl, queues_and_kernels_of_their_own)
{
	struct rig *rig = &self->rig;
	struct shared shared = { .rig = rig,
				 .program = rig_program(rig, source, NULL),
				 .cell = cell_new(rig) };

	run_threads(use_own_objects, &shared);
	EXPECT_EQ(THREADS * ROUNDS / 2, cell_value(rig, shared.cell));
	EXPECT_EQ(CL_SUCCESS, clBuildProgram(shared.program, 0, NULL, NULL, NULL, NULL));
}

static void *set_event(void *data)
{
	struct shared *shared = data;

	if (!clSetUserEventStatus(shared->event, CL_COMPLETE))
		__atomic_fetch_add(&shared->count, 1, __ATOMIC_RELAXED);
	CHECK(clWaitForEvents(1, &shared->event));
	return NULL;
}

TEST_F(cl, one_thread_sets_a_user_event)
{
	struct shared shared = {};

	for (int i = 1; i <= 20; i++) {
		shared.event = rig_user_event(&self->rig);
		run_threads(set_event, &shared);
		ASSERT_EQ(i, shared.count);
	}
}

static void *build_and_query(void *data)
{
	struct shared *shared = data;

	for (int i = 0; i < 10; i++) {
		const cl_int status = clBuildProgram(shared->program, 0, NULL, NULL, NULL, NULL);
		char log[4096];

		CHECK(status == CL_INVALID_OPERATION ? CL_SUCCESS : status);
		CHECK(clGetProgramBuildInfo(shared->program, shared->rig->device,
					    CL_PROGRAM_BUILD_LOG, sizeof(log), log, NULL));
	}
	return NULL;
}

TEST_F(cl, racing_builds_leave_a_built_program)
{
	struct shared shared = { .rig = &self->rig, .program = rig_source(&self->rig, source) };

	run_threads(build_and_query, &shared);
	EXPECT_STREQ("k", QUERY_TEXT(Program, shared.program, CL_PROGRAM_KERNEL_NAMES));
}

TEST_HARNESS_MAIN
