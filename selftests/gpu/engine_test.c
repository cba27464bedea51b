// SPDX-License-Identifier: MIT
/* Limits, slices and faults on a GPU. The names start with the rows of the behaviour that they hold. */
#define QUEUE_PROPERTIES LIMITED
#include "fixture.h"

#include <dlfcn.h>
#include <sys/wait.h>

#include "actor.h"
#include "steps.h"

/* More than any GPU holds at once. */
#define FULL 20000
#define YEARS (1ull << 44)

static cl_kernel endless(struct rig *rig, cl_uint limit_ms)
{
	return actor(rig, ACT_ENDLESS, NULL, 0, limit_ms);
}

static cl_event start_huge(struct rig *rig, cl_command_queue queue)
{
	return running(act(rig, queue, actor(rig, ACT_BUSY, NULL, 20000, 0), YEARS, NULL));
}

TEST_F(cl, t1_a_queue_without_the_property_has_no_limit)
{
	struct rig *rig = &self->rig;
	cl_event event = running(act(rig, rig_queue(rig, 0), endless(rig, 1), 1, NULL));

	sleep_ms(50);
	EXPECT_EQ(CL_RUNNING, event_status(event));
	CHECK(clCancelCommandHALTER(event));
}

TEST_F(cl, t2_t3_a_command_keeps_its_limit_and_is_not_stopped_early)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = endless(rig, 30);
	cl_event gate = rig_user_event(rig), event = act(rig, rig->queue, kernel, FULL, gate);
	uint64_t start;

	CHECK(__ti_set_kernel_timeout_ms(kernel, 1));
	sleep_ms(40);
	start = now_ns();
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(event));
	EXPECT_GE(now_ns() - start, 30000000);
}

TEST_F(cl, t3_the_clock_runs_through_all_slices)
{
	struct rig *rig = &self->rig;

	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI,
		  final_status(act(rig, rig->queue, actor(rig, ACT_BUSY, NULL, 20000, 120), YEARS,
				   NULL)));
}

TEST_F(cl, t3_the_clock_runs_while_a_group_keeps_others_waiting)
{
	struct rig *rig = &self->rig;
	cl_event event = running(act(rig, rig_queue(rig, LIMITED), endless(rig, 300), FULL, NULL));

	EXPECT_TRUE(still_works(rig));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(event));
}

TEST_F(cl, t4_t5_t6_waiters_fail_and_the_queue_goes_on)
{
	struct rig *rig = &self->rig;
	cl_mem cell = cell_new(rig);
	cl_event event = act(rig, rig->queue, endless(rig, 10), FULL, NULL);
	cl_event waiter = step_store(rig, rig_queue(rig, 0), cell, 1, event);

	EXPECT_EQ(WAIT_LIST_FAILED, clWaitForEvents(1, &event));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, event_status(event));
	EXPECT_EQ(WAIT_LIST_FAILED, final_status(waiter));
	EXPECT_EQ(0, cell_value(rig, cell));
	EXPECT_TRUE(still_works(rig));
}

TEST_F(cl, t7_a_command_with_no_event_is_reported)
{
	struct rig *rig = &self->rig;
	const size_t one = 1;

	CHECK(clEnqueueNDRangeKernel(rig->queue, endless(rig, 5), 1, NULL, &one, NULL, 0, NULL,
				     NULL));
	EXPECT_EQ(CL_SUCCESS, clFinish(rig->queue));
	rig_await(rig, "kernel 'act' was stopped at its limit of 5 ms");
}

TEST_F(cl, t9_a_running_kernel_is_canceled)
{
	struct rig *rig = &self->rig;
	cl_event event = running(act(rig, rig->queue, endless(rig, 0), FULL, NULL));
	cl_event waiter = step_store(rig, rig_queue(rig, 0), cell_new(rig), 1, NULL);

	/* By now it has lost its lease, since it cannot yield. */
	sleep_ms(300);
	CHECK(clCancelCommandHALTER(event));
	EXPECT_EQ(CL_COMMAND_CANCELED_HALTER, final_status(event));
	EXPECT_EQ(CL_COMPLETE, final_status(waiter));
	EXPECT_TRUE(still_works(rig));
}

TEST_F(cl, t10_a_terminated_context_leaves_the_gpu_to_others)
{
	struct rig doomed;
	cl_event event;

	rig_open_with(&doomed, (cl_context_properties[]){ CL_CONTEXT_TERMINATE_KHR, CL_TRUE, 0 },
		      0);
	event = running(act(&doomed, doomed.queue, endless(&doomed, 0), FULL, NULL));
	CHECK(clTerminateContextKHR(doomed.context));
	EXPECT_EQ(CL_CONTEXT_TERMINATED_KHR, event_status(event));
	rig_close(&doomed);
	EXPECT_TRUE(still_works(&self->rig));
}

TEST_F(cl, s1_each_work_item_runs_once_and_sees_the_whole_dispatch)
{
	static const size_t shapes[][3][3] = {
		{ { 5, 0, 0 }, { 3 * 20011, 1, 1 }, { 3, 1, 1 } },
		{ { 1ull << 40, 7, 0 }, { 202, 303, 1 }, { 2, 3, 1 } },
		{ { 1, 2, 3 }, { 7, 22, 1313 }, { 1, 2, 1 } },
		{ { 0, 0, 0 }, { 1, 200003, 2 }, { 1, 1, 1 } },
		{ { 0, 0, 0 }, { 1, 1, 200003 }, { 1, 1, 1 } },
		{ { 0, 0, 0 }, { 2, 3, 128 }, { 2, 3, 64 } },
		{ { 0, 0, 0 }, { 64, 64, 3 }, { 32, 32, 1 } },
		{ { 0, 0, 0 }, { 1028, 1, 1 }, { 257, 1, 1 } },
	};

	for (size_t i = 0; i < sizeof(shapes) / sizeof(shapes[0]); i++) {
		EXPECT_TRUE(marks_once(&self->rig, shapes[i][0], shapes[i][1], shapes[i][2]))
		TH_LOG("shape %zu", i);
	}
}

TEST_F(cl, s1_a_chosen_local_size_suits_the_gpu)
{
	struct rig *rig = &self->rig;
	const size_t global[] = { 1, 1, 1 << 18 }, deep[] = { 1, 1, 128 };
	cl_kernel kernel = actor(rig, ACT_BUSY, NULL, 1, 0);

	rig_launch(rig, kernel, 3, NULL, global, NULL);
	EXPECT_REFUSED(
		CL_INVALID_WORK_ITEM_SIZE, "over the limit of 64",
		clEnqueueNDRangeKernel(rig->queue, kernel, 3, NULL, global, deep, 0, NULL, NULL));
}

TEST_F(cl, s2_other_work_passes_a_huge_dispatch_which_shows_progress)
{
	struct rig *rig = &self->rig;
	cl_event huge = start_huge(rig, rig_queue(rig, 0));

	while (!progress_of(huge).done)
		sleep_ms(1);
	for (int i = 0; i < 5; i++)
		EXPECT_TRUE(still_works(rig));
	EXPECT_EQ(CL_RUNNING, event_status(huge));
	CHECK(clCancelCommandHALTER(huge));
}

TEST_F(cl, s2_low_priority_does_not_starve)
{
	struct rig *rig = &self->rig;
	const cl_queue_properties high[] = { CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_HIGH_KHR, 0 };
	cl_event huge = start_huge(rig, rig_queue_with(rig, high));

	EXPECT_TRUE(still_works(rig));
	CHECK(clCancelCommandHALTER(huge));
}

static void *finish_queue(void *queue)
{
	CHECK(clFinish(queue));
	return NULL;
}

TEST_F(cl, d8_a_stall_is_reported_and_a_later_signal_ends_it)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig);
	cl_event event = act(rig, rig->queue, actor(rig, ACT_BUSY, NULL, 1, 0), 1, gate);
	pthread_t thread;

	ASSERT_EQ(0, pthread_create(&thread, NULL, finish_queue, rig->queue));
	rig_await(rig, "stall");
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_COMPLETE, final_status(event));
	pthread_join(thread, NULL);
}

TEST_F(cl, d15_waiters_of_an_abandoned_event_fail)
{
	struct rig *rig = &self->rig;
	cl_event gate = clCreateUserEvent(rig->context, NULL);
	cl_event event = act(rig, rig->queue, endless(rig, 0), 1, gate);

	CHECK(clReleaseEvent(gate));
	EXPECT_GT(0, final_status(event));
	rig_await(rig, "stall");
}

/* The driver would wait for the endless kernel in each of these. */
TEST_F(cl, the_host_allocates_frees_and_loads_while_a_kernel_runs)
{
	struct rig *rig = &self->rig;
	cl_event event = running(act(rig, rig->queue, endless(rig, 0), FULL, NULL)), later;
	char data[4096] = "data";

	sleep_ms(10);
	for (int i = 0; i < 3; i++)
		CHECK(clReleaseMemObject(clCreateBuffer(rig->context, CL_MEM_COPY_HOST_PTR,
							sizeof(data), data, NULL)));
	later = act(rig, rig->queue, actor(rig, ACT_BUSY, NULL, 1, 1000), 1, NULL);
	EXPECT_EQ(CL_RUNNING, event_status(event));
	CHECK(clCancelCommandHALTER(event));
	EXPECT_EQ(CL_COMPLETE, final_status(later));
}

static size_t free_gpu_bytes(void)
{
	static void *context;
	void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
	int (*create)(void **context, unsigned int flags, int device) =
		dlsym(driver, "cuCtxCreate_v2");
	int (*get_info)(size_t *free_bytes, size_t *total) = dlsym(driver, "cuMemGetInfo_v2");
	size_t free_bytes, total;

	if (!context)
		CHECK(create(&context, 0, 0));
	CHECK(get_info(&free_bytes, &total));
	return free_bytes;
}

static void stop_many(struct rig *rig, cl_kernel kernel, int count)
{
	const size_t local = ACT_GROUP, global = FULL * local;

	while (count--) {
		cl_mem buffer = clCreateBuffer(rig->context, 0, 1 << 20, NULL, NULL);
		cl_event event;

		SET_ARG(kernel, 0, buffer);
		CHECK(clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &global, &local, 0, NULL,
					     &event));
		CHECK(clReleaseMemObject(buffer));
		CHECK(final_status(event) - CL_ERROR_KERNEL_TIMEOUT_TI);
		CHECK(clReleaseEvent(event));
	}
	/* It starts only when the last buffer has been freed. */
	CHECK(!still_works(rig));
}

TEST_F(cl, a_thousand_stops_leak_none_of_the_gpu)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = endless(rig, 1);
	size_t before;

	stop_many(rig, kernel, 10);
	before = free_gpu_bytes();
	stop_many(rig, kernel, 1000);
	EXPECT_GE(free_gpu_bytes() + (4 << 20), before);
}

TEST_F(cl, a_fault_is_named_and_costs_the_gpu)
{
	struct rig *rig = &self->rig;
	cl_mem cell = cell_new(rig);
	cl_event event = act(rig, rig->queue, actor(rig, ACT_FAULT, cell, FULL - 1, 0), FULL, NULL);

	EXPECT_EQ(CL_OUT_OF_RESOURCES, final_status(event));
	rig_await(rig, "halter: fault: kernel 'act' faulted on the GPU (an illegal memory access");
	EXPECT_EQ(CL_OUT_OF_RESOURCES, final_status(step_store(rig, rig->queue, cell, 1, NULL)));
	rig_await(rig, "an earlier fault has cost this process the GPU");
}

TEST_F(cl, a_forked_child_is_refused_and_the_parent_goes_on)
{
	struct rig *rig = &self->rig;
	int status;

	if (!fork()) {
		clCreateCommandQueueWithProperties(rig->context, rig->device, NULL, &status);
		_exit(status == CL_SUCCESS);
	}
	ASSERT_LT(0, wait(&status));
	EXPECT_EQ(0, status);
	EXPECT_TRUE(still_works(rig));
}

TEST(a_process_exits_while_a_kernel_runs)
{
	static struct rig rig;
	int status;

	if (!fork()) {
		rig_open(&rig, 0);
		running(act(&rig, rig.queue, endless(&rig, 0), FULL, NULL));
		sleep_ms(20);
		exit(0);
	}
	ASSERT_LT(0, wait(&status));
	EXPECT_EQ(0, status);
}

TEST_HARNESS_MAIN
