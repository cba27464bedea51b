// SPDX-License-Identifier: MIT
/* Calls made while the application holds a lock. A fault here shows as a wait that never ends. */
#define QUEUE_PROPERTIES (LIMITED | CL_QUEUE_PROFILING_ENABLE)
#include "fixture.h"

#include <dlfcn.h>
#include <libgen.h>

#include "plugin/plugin.h"
#include "steps.h"

/* Long enough for another thread to get as far as it can. Too short only weakens a test. */
#define HEAD_START_MS 50

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t entered, ended;

static void CL_CALLBACK lock_at_end(cl_mem buffer, void *data)
{
	sem_post(&entered);
	pthread_mutex_lock(&lock);
	pthread_mutex_unlock(&lock);
	sem_post(&ended);
}

/* The command holds the last reference to a buffer whose destructor takes the lock. */
static cl_event doomed_store(struct rig *rig)
{
	cl_mem cell = clCreateBuffer(rig->context, 0, sizeof(cl_int), NULL, NULL);
	cl_event gate = rig_user_event(rig), event = step_store(rig, rig->queue, cell, 1, gate);

	sem_init(&entered, 0, 0);
	sem_init(&ended, 0, 0);
	CHECK(clSetMemObjectDestructorCallback(cell, lock_at_end, NULL));
	CHECK(clReleaseMemObject(cell));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	return event;
}

static cl_int poll_status(cl_event event)
{
	while (event_status(event) > CL_COMPLETE)
		sched_yield();
	return event_status(event);
}

TEST_F(cl, a_query_neither_runs_nor_waits_for_a_destructor)
{
	cl_event event;

	pthread_mutex_lock(&lock);
	event = doomed_store(&self->rig);
	EXPECT_EQ(CL_COMPLETE, poll_status(event));
	ASSERT_EQ(0, sem_wait(&entered));
	EXPECT_EQ(CL_COMPLETE, event_status(event));
	EXPECT_NE(0, QUERY(cl_ulong, EventProfiling, event, CL_PROFILING_COMMAND_END));
	pthread_mutex_unlock(&lock);
	EXPECT_EQ(0, sem_wait(&ended));
}

/* The rig's callback takes the rig's lock. */
TEST_F(cl, a_query_neither_runs_nor_waits_for_the_context_callback)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig);
	cl_event event = step_launch(rig, rig->queue, endless_kernel(rig, 1), gate);

	pthread_mutex_lock(&rig->lock);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, poll_status(event));
	sleep_ms(HEAD_START_MS);
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, event_status(event));
	pthread_mutex_unlock(&rig->lock);
	rig_await(rig, "halter: timeout:");
}

TEST_F(cl, a_failed_query_calls_no_callback)
{
	cl_event event = rig_user_event(&self->rig);
	char byte;

	pthread_mutex_lock(&self->rig.lock);
	EXPECT_EQ(CL_INVALID_VALUE, clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, 1, &byte, NULL));
	EXPECT_EQ(CL_PROFILING_INFO_NOT_AVAILABLE,
		  clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, NULL, NULL));
	pthread_mutex_unlock(&self->rig.lock);
}

void (*on_plugin_load)(plugin_launch_fn *launch);

static struct rig *plugin_rig;
static cl_kernel plugin_kernel;

static bool load_plugin(struct rig *rig, void (*constructor)(plugin_launch_fn *launch))
{
	char *program = realpath("/proc/self/exe", NULL);
	char path[4096];

	snprintf(path, sizeof(path), "%s/plugin.so", dirname(program));
	free(program);
	plugin_rig = rig;
	on_plugin_load = constructor;
	return dlopen(path, RTLD_NOW);
}

/* Only the callback thread can make the report that this waits for. */
static void time_out(plugin_launch_fn *launch)
{
	launch(plugin_rig->queue, endless_kernel(plugin_rig, 1));
	rig_await(plugin_rig, "halter: timeout:");
	CHECK(clFinish(plugin_rig->queue));
}

TEST_F(cl, a_constructor_may_wait_for_a_timeout)
{
	EXPECT_TRUE(load_plugin(&self->rig, time_out));
}

/* The callback thread retires the command, and with it drops the last reference to its code. */
static void outlive_a_program(plugin_launch_fn *launch)
{
	const char *source = "kernel void k(void) {}";
	cl_program program = clCreateProgramWithSource(plugin_rig->context, 1, &source, NULL, NULL);
	cl_event gate = rig_user_event(plugin_rig), event;
	struct notice notice;
	cl_kernel kernel;

	CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	kernel = clCreateKernel(program, "k", NULL);
	event = step_launch(plugin_rig, plugin_rig->queue, kernel, gate);
	CHECK(clReleaseKernel(kernel));
	CHECK(clReleaseProgram(program));
	notice_ask(&notice, event, CL_COMPLETE);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(notice_wait(&notice));
	CHECK(clFinish(plugin_rig->queue));
}

TEST_F(cl, a_constructor_may_wait_for_the_last_user_of_a_program)
{
	EXPECT_TRUE(load_plugin(&self->rig, outlive_a_program));
}

static void *launch_when_entered(void *data)
{
	while (sem_wait(&entered))
		;
	return step_launch(plugin_rig, plugin_rig->queue, plugin_kernel, NULL);
}

static void race_to_load(plugin_launch_fn *launch)
{
	sem_post(&entered);
	sleep_ms(HEAD_START_MS);
	launch(plugin_rig->queue, plugin_kernel);
}

TEST_F(cl, a_constructor_may_launch_a_kernel_that_another_thread_is_loading)
{
	pthread_t thread;
	void *event;

	plugin_kernel = rig_kernel(&self->rig, "kernel void k(void) {}", "k", NULL);
	sem_init(&entered, 0, 0);
	ASSERT_EQ(0, pthread_create(&thread, NULL, launch_when_entered, NULL));
	ASSERT_TRUE(load_plugin(&self->rig, race_to_load));
	ASSERT_EQ(0, pthread_join(thread, &event));
	EXPECT_EQ(CL_COMPLETE, final_status(event));
}

TEST_HARNESS_MAIN
