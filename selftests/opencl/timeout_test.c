// SPDX-License-Identifier: MIT
/* What a time limit does to its kernel, and to the commands around it. */
#define QUEUE_PROPERTIES LIMITED
#include "fixture.h"
#include "steps.h"

#define SHORT_MS 5

/* Long enough that a kernel with nothing to do meets it on the slowest machine. */
#define AMPLE_MS 1000

TEST_F(cl, names_and_values_are_those_of_ti)
{
	struct rig *rig = &self->rig;

	EXPECT_EQ(1 << 20, CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI);
	EXPECT_EQ(-7103, CL_ERROR_KERNEL_TIMEOUT_TI);
	EXPECT_NE(NULL, strstr(QUERY_TEXT(Platform, rig->platform, CL_PLATFORM_EXTENSIONS),
			       "cl_ti_kernel_timeout"));
	EXPECT_NE(NULL, strstr(QUERY_TEXT(Device, rig->device, CL_DEVICE_EXTENSIONS),
			       "cl_ti_kernel_timeout_compute_unit"));
	EXPECT_TRUE(QUERY(cl_bitfield, Device, rig->device, CL_DEVICE_QUEUE_PROPERTIES) & LIMITED);
	EXPECT_EQ(LIMITED, QUERY(cl_bitfield, CommandQueue, rig->queue, CL_QUEUE_PROPERTIES));
}

TEST_F(cl, setter_is_found_by_name)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = endless_kernel(rig, 0);
	__ti_set_kernel_timeout_ms_fn set = clGetExtensionFunctionAddressForPlatform(
		rig->platform, "__ti_set_kernel_timeout_ms");

	ASSERT_NE(NULL, set);
	EXPECT_EQ(CL_SUCCESS, set(kernel, SHORT_MS));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI,
		  final_status(step_launch(rig, rig->queue, kernel, NULL)));
}

TEST_F(cl, t1_zero_is_no_limit)
{
	struct rig *rig = &self->rig;
	struct held held;
	cl_event event;

	held_init(rig, &held, 1);
	CHECK(__ti_set_kernel_timeout_ms(held.kernel, 0));
	event = step_launch(rig, rig->queue, held.kernel, NULL);
	held_release(&held, 50);
	EXPECT_EQ(CL_COMPLETE, final_status(event));
}

TEST_F(cl, t1_queue_without_the_property_has_no_limit)
{
	struct rig *rig = &self->rig;
	struct held held;
	cl_event event;

	held_init(rig, &held, 1);
	event = step_launch(rig, rig_queue(rig, 0), held.kernel, NULL);
	held_release(&held, 50);
	EXPECT_EQ(CL_COMPLETE, final_status(event));
}

TEST(t1_process_limit_serves_kernels_with_none_of_their_own)
{
	struct held held;
	struct rig rig;
	cl_event event;

	setenv("HALTER_TIMEOUT", "5ms", 1);
	rig_open(&rig, 0);
	event = step_launch(&rig, rig.queue, endless_kernel(&rig, UINT32_MAX), NULL);
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(event));

	held_init(&rig, &held, UINT32_MAX);
	event = step_launch(&rig, rig_queue(&rig, LIMITED), held.kernel, NULL);
	held_release(&held, 50);
	EXPECT_EQ(CL_COMPLETE, final_status(event));
	rig_close(&rig);
}

TEST_F(cl, t2_command_keeps_its_limit)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = endless_kernel(rig, SHORT_MS);
	cl_event gate = rig_user_event(rig);
	cl_event event = step_launch(rig, rig->queue, kernel, gate);

	CHECK(__ti_set_kernel_timeout_ms(kernel, 0));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(event));
}

TEST_F(cl, t2_command_keeps_its_lack_of_a_limit)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig);
	struct held held;
	cl_event event;

	held_init(rig, &held, 0);
	event = step_launch(rig, rig->queue, held.kernel, gate);
	CHECK(__ti_set_kernel_timeout_ms(held.kernel, 1));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	held_release(&held, 50);
	EXPECT_EQ(CL_COMPLETE, final_status(event));
}

TEST_F(cl, t2_null_kernel_is_invalid)
{
	EXPECT_EQ(CL_INVALID_KERNEL, __ti_set_kernel_timeout_ms(NULL, 1));
	EXPECT_EQ(CL_INVALID_KERNEL, __ti_set_kernel_timeout_ms((cl_kernel)self->rig.queue, 1));
}

TEST_F(cl, t3_limit_never_fires_early)
{
	struct rig *rig = &self->rig;
	cl_command_queue queue = rig_queue(rig, LIMITED | CL_QUEUE_PROFILING_ENABLE);
	cl_kernel kernel = endless_kernel(rig, 0);

	for (cl_uint ms = 1; ms <= 64; ms *= 2) {
		cl_event gate = rig_user_event(rig);
		cl_event event;
		uint64_t start;

		CHECK(__ti_set_kernel_timeout_ms(kernel, ms));
		event = step_launch(rig, queue, kernel, gate);
		start = now_ns();
		CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
		EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(event));
		EXPECT_GE(now_ns() - start, ms * 1000000ull);
	}
}

TEST_F(cl, t3_time_queued_is_not_counted)
{
	struct rig *rig = &self->rig;
	struct held held;
	cl_event ahead, event;

	held_init(rig, &held, AMPLE_MS);
	held.released = 1;
	ahead = step_launch(rig, rig->queue, endless_kernel(rig, AMPLE_MS + 100), NULL);
	event = step_launch(rig, rig->queue, held.kernel, NULL);
	EXPECT_EQ(CL_COMPLETE, final_status(event));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, event_status(ahead));
}

/* One clock for all CUs would run out sooner than this, once several of them are busy. */
TEST_F(cl, t3_each_unit_has_its_own_clock)
{
	struct rig *rig = &self->rig;
	const size_t global = 1024, local = 1;
	cl_event gate = rig_user_event(rig);
	cl_event *event = rig_event(rig);
	uint64_t start;

	CHECK(clEnqueueNDRangeKernel(rig->queue, endless_kernel(rig, 100), 1, NULL, &global, &local,
				     1, &gate, event));
	start = now_ns();
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(*event));
	EXPECT_GE(now_ns() - start, 100 * 1000000ull);
}

TEST_F(cl, t3_clock_runs_through_later_groups)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel =
		rig_kernel(rig, "kernel void k(global int *p) { atomic_or(p, 1); }", "k", NULL);
	const size_t global = 1ull << 40, local = 1;
	cl_event *event = rig_event(rig);

	SET_ARG(kernel, 0, cell_new(rig));
	CHECK(__ti_set_kernel_timeout_ms(kernel, 20));
	CHECK(clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &global, &local, 0, NULL, event));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(*event));
}

TEST_F(cl, t4_everyone_is_told)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig);
	cl_event event = step_launch(rig, rig->queue, endless_kernel(rig, SHORT_MS), gate);
	struct notice early, late;

	notice_ask(&early, event, CL_COMPLETE);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(WAIT_LIST_FAILED, clWaitForEvents(1, &event));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, event_status(event));
	EXPECT_EQ(CL_SUCCESS, clFinish(rig->queue));
	notice_ask(&late, event, CL_COMPLETE);
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, notice_wait(&early));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, notice_wait(&late));
}

TEST_F(cl, t4_kernel_stops_on_every_unit)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = rig_kernel(
		rig, "kernel void k(global int *p) { for (;;) atomic_inc(p); }", "k", NULL);
	const size_t global = 1024, local = 1;
	cl_event *event = rig_event(rig);
	_Alignas(128) cl_int counter = 0;
	cl_int at_end;

	SET_ARG(kernel, 0, rig_host_buffer(rig, sizeof(counter), &counter));
	CHECK(__ti_set_kernel_timeout_ms(kernel, 20));
	CHECK(clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &global, &local, 0, NULL, event));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(*event));
	at_end = __atomic_load_n(&counter, __ATOMIC_RELAXED);
	sleep_ms(20);
	EXPECT_EQ(at_end, __atomic_load_n(&counter, __ATOMIC_RELAXED));
}

TEST_F(cl, t5_waiters_enqueued_before_the_failure_never_run)
{
	struct rig *rig = &self->rig;
	cl_mem cell = cell_new(rig);
	cl_event gate = rig_user_event(rig);
	cl_event event = step_launch(rig, rig->queue, endless_kernel(rig, SHORT_MS), gate);
	cl_event direct = step_store(rig, rig->queue, cell, 1, event);
	cl_event indirect = step_store(rig, rig_queue(rig, OUT_OF_ORDER), cell, 2, direct);

	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(WAIT_LIST_FAILED, final_status(indirect));
	EXPECT_EQ(WAIT_LIST_FAILED, event_status(direct));
	EXPECT_EQ(0, cell_value(rig, cell));
}

TEST_F(cl, t5_waiters_enqueued_after_the_failure_never_run)
{
	struct rig *rig = &self->rig;
	cl_mem cell = cell_new(rig);
	cl_event event = step_launch(rig, rig->queue, endless_kernel(rig, SHORT_MS), NULL);
	cl_event direct, indirect;
	cl_int value = 7;

	ASSERT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(event));
	direct = step_store(rig, rig->queue, cell, 1, event);
	EXPECT_EQ(WAIT_LIST_FAILED, final_status(direct));
	indirect = step_store(rig, rig_queue(rig, 0), cell, 2, direct);
	EXPECT_EQ(WAIT_LIST_FAILED, final_status(indirect));
	EXPECT_EQ(0, cell_value(rig, cell));

	EXPECT_EQ(WAIT_LIST_FAILED, clEnqueueReadBuffer(rig->queue, cell, CL_TRUE, 0, sizeof(value),
							&value, 1, &event, NULL));
	EXPECT_EQ(7, value);
}

TEST_F(cl, t6_queue_kernel_and_buffer_stay_usable)
{
	struct rig *rig = &self->rig;
	cl_mem cell = cell_new(rig);
	cl_event gate = rig_user_event(rig);
	cl_event event, next;
	struct held held;

	held_init(rig, &held, SHORT_MS);
	event = step_launch(rig, rig->queue, held.kernel, gate);
	next = step_store(rig, rig->queue, cell, 1, NULL);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_COMPLETE, final_status(next));
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, event_status(event));
	EXPECT_EQ(1, cell_value(rig, cell));

	held.started = 0;
	held.released = 1;
	CHECK(__ti_set_kernel_timeout_ms(held.kernel, AMPLE_MS));
	EXPECT_EQ(CL_COMPLETE, final_status(step_launch(rig, rig->queue, held.kernel, NULL)));
	EXPECT_EQ(1, held.started);
}

TEST_F(cl, t7_reported_without_an_event)
{
	struct rig *rig = &self->rig;

	CHECK(clEnqueueTask(rig->queue, endless_kernel(rig, SHORT_MS), 0, NULL, NULL));
	CHECK(clFlush(rig->queue));
	rig_await(rig, "halter: timeout:");
	EXPECT_TRUE(rig_heard(rig, "endless"));
}

TEST_F(cl, limit_is_for_each_kernel_and_not_their_sum)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig), events[5];
	struct held held[5];

	for (int i = 0; i < 5; i++) {
		held_init(rig, &held[i], AMPLE_MS);
		events[i] = step_launch(rig, rig->queue, held[i].kernel, gate);
	}
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	for (int i = 0; i < 5; i++)
		held_release(&held[i], AMPLE_MS / 3);
	EXPECT_EQ(CL_SUCCESS, clWaitForEvents(5, events));
}

TEST_F(cl, clone_keeps_the_limit)
{
	struct rig *rig = &self->rig;
	cl_kernel clone = clCloneKernel(endless_kernel(rig, SHORT_MS), &self->status);

	CHECK(self->status);
	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI,
		  final_status(step_launch(rig, rig->queue, clone, NULL)));
	CHECK(clReleaseKernel(clone));
}

TEST_HARNESS_MAIN
