// SPDX-License-Identifier: MIT
/* cl_khr_terminate_context. */
#include "fixture.h"
#include "steps.h"

#define TERMINATED CL_CONTEXT_TERMINATED_KHR

static const cl_context_properties terminable[] = { CL_CONTEXT_TERMINATE_KHR, CL_TRUE, 0 };

TEST_F(cl, t10_only_a_context_that_asked_for_it_can_be_terminated)
{
	const cl_context_properties bad[] = { CL_CONTEXT_TERMINATE_KHR, 2, 0 };
	struct rig *rig = &self->rig;

	EXPECT_NE(NULL, strstr(QUERY_TEXT(Device, rig->device, CL_DEVICE_EXTENSIONS),
			       "cl_khr_terminate_context"));
	EXPECT_EQ(1, QUERY(cl_bitfield, Device, rig->device, CL_DEVICE_TERMINATE_CAPABILITY_KHR));
	EXPECT_EQ((void *)clTerminateContextKHR,
		  clGetExtensionFunctionAddressForPlatform(rig->platform, "clTerminateContextKHR"));
	EXPECT_EQ(CL_INVALID_CONTEXT, clTerminateContextKHR(NULL));
	EXPECT_REFUSED(CL_INVALID_OPERATION, "without CL_CONTEXT_TERMINATE_KHR",
		       clTerminateContextKHR(rig->context));
	EXPECT_EQ(CL_SUCCESS, clFinish(rig->queue));
	EXPECT_EQ(NULL, clCreateContext(bad, 1, &rig->device, NULL, NULL, &self->status));
	EXPECT_EQ(CL_INVALID_PROPERTY, self->status);
}

TEST_F(cl, t10_all_outstanding_commands_end_and_no_other_contexts)
{
	cl_event done, events[6], bystander;
	cl_command_queue released, older;
	struct notice notice;
	struct held held;
	struct rig rig;

	held_init(&self->rig, &held, 0);
	bystander = running(step_launch(&self->rig, self->rig.queue, held.kernel, NULL));
	rig_open_with(&rig, terminable, 0);
	done = step_store(&rig, rig.queue, cell_new(&rig), 1, NULL);
	older = rig_queue(&rig, OUT_OF_ORDER);
	released = clCreateCommandQueue(rig.context, rig.device, 0, NULL);

	events[0] = running(step_groups(&rig, rig.queue, endless_kernel(&rig, 0), 64, NULL));
	events[1] = step_store(&rig, rig.queue, cell_new(&rig), 1, NULL);
	events[2] = step_store(&rig, older, cell_new(&rig), 1, rig_user_event(&rig));
	events[3] = running(step_launch(&rig, released, endless_kernel(&rig, 0), NULL));
	events[4] = step_store(&rig, older, cell_new(&rig), 1, events[3]);
	events[5] = step_store(&rig, rig_queue(&rig, 0), cell_new(&rig), 1, events[2]);
	CHECK(clReleaseCommandQueue(released));
	notice_ask(&notice, events[0], CL_COMPLETE);

	ASSERT_EQ(CL_SUCCESS, clTerminateContextKHR(rig.context));
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		EXPECT_EQ(TERMINATED, event_status(events[i]));
	EXPECT_EQ(CL_COMPLETE, event_status(done));
	EXPECT_EQ(TERMINATED, notice_wait(&notice));
	EXPECT_TRUE(rig_heard(&rig, "halter: terminated:"));
	rig_close(&rig);

	held_release(&held, 0);
	EXPECT_EQ(CL_COMPLETE, final_status(bystander));
}

static void CL_CALLBACK note_end(cl_mem buffer, void *ended)
{
	sem_post(ended);
}

TEST(t10_later_calls_are_refused_but_for_queries_and_lifetimes)
{
	cl_event gate, event;
	struct notice notice;
	cl_kernel kernel;
	struct rig rig;
	cl_int status;
	sem_t ended;
	cl_mem cell;

	rig_open_with(&rig, terminable, 0);
	kernel = endless_kernel(&rig, 0);
	cell = clCreateBuffer(rig.context, 0, sizeof(cl_int), NULL, NULL);
	gate = rig_user_event(&rig);
	event = step_store(&rig, rig.queue, cell, 1, gate);
	CHECK(clTerminateContextKHR(rig.context));

	EXPECT_EQ(TERMINATED, clTerminateContextKHR(rig.context));
	EXPECT_EQ(TERMINATED, clEnqueueTask(rig.queue, kernel, 0, NULL, NULL));
	EXPECT_EQ(TERMINATED, clFinish(rig.queue));
	EXPECT_EQ(TERMINATED, clWaitForEvents(1, &gate));
	EXPECT_EQ(TERMINATED, __ti_set_kernel_timeout_ms(kernel, 1));
	EXPECT_EQ(NULL, clCreateBuffer(rig.context, 0, 1, NULL, &status));
	EXPECT_EQ(TERMINATED, status);
	EXPECT_EQ(NULL, clCreateCommandQueue(rig.context, rig.device, 0, &status));
	EXPECT_EQ(TERMINATED, status);

	EXPECT_EQ(sizeof(cl_int), QUERY(size_t, MemObject, cell, CL_MEM_SIZE));
	EXPECT_EQ(CL_SUCCESS, clSetUserEventStatus(gate, CL_COMPLETE));
	notice_ask(&notice, event, CL_COMPLETE);
	EXPECT_EQ(TERMINATED, notice_wait(&notice));
	sem_init(&ended, 0, 0);
	CHECK(clSetMemObjectDestructorCallback(cell, note_end, &ended));
	CHECK(clRetainMemObject(cell));
	CHECK(clReleaseMemObject(cell));
	CHECK(clReleaseMemObject(cell));
	EXPECT_EQ(0, sem_wait(&ended));
	rig_close(&rig);
}

static void CL_CALLBACK terminate(cl_event event, cl_int status, void *context)
{
	CHECK(clTerminateContextKHR(context));
}

TEST(t10_a_callback_frees_a_thread_that_waits)
{
	struct notice notice;
	struct rig rig;
	cl_event event;

	rig_open_with(&rig, terminable, 0);
	event = step_launch(&rig, rig.queue, endless_kernel(&rig, 0), NULL);
	CHECK(clSetEventCallback(event, CL_RUNNING, terminate, rig.context));
	EXPECT_EQ(TERMINATED, clWaitForEvents(1, &event));
	notice_ask(&notice, event, CL_COMPLETE);
	EXPECT_EQ(TERMINATED, notice_wait(&notice));
	rig_close(&rig);
}

static void *terminate_soon(void *context)
{
	sleep_ms(5);
	CHECK(clTerminateContextKHR(context));
	return NULL;
}

TEST(t10_no_thread_is_told_before_all_commands_have_ended)
{
	cl_event events[200];
	cl_kernel endless;
	pthread_t thread;
	struct rig rig;

	rig_open_with(&rig, terminable, 0);
	endless = endless_kernel(&rig, 0);
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		events[i] = step_launch(&rig, rig_queue(&rig, 0), endless, NULL);
	ASSERT_EQ(0, pthread_create(&thread, NULL, terminate_soon, rig.context));
	while (clFlush(rig.queue) != TERMINATED)
		;
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		ASSERT_EQ(TERMINATED, event_status(events[i]));
	ASSERT_EQ(0, pthread_join(thread, NULL));
	rig_close(&rig);
}

TEST_HARNESS_MAIN
