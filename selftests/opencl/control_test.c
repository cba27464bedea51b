// SPDX-License-Identifier: MIT
/* cl_halter_event_control: cancellation, progress and descriptors. */
#include "fixture.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>

#include "steps.h"

TEST_F(cl, names_and_values_are_fixed)
{
	struct rig *rig = &self->rig;

	EXPECT_EQ(-48400, CL_COMMAND_CANCELED_HALTER);
	EXPECT_EQ(0x48400, CL_EVENT_PROGRESS_HALTER);
	EXPECT_NE(NULL, strstr(QUERY_TEXT(Device, rig->device, CL_DEVICE_EXTENSIONS),
			       "cl_halter_event_control"));
	EXPECT_EQ((void *)clCancelCommandHALTER,
		  clGetExtensionFunctionAddressForPlatform(rig->platform, "clCancelCommandHALTER"));
	EXPECT_EQ((void *)clCreateEventFdHALTER,
		  clGetExtensionFunctionAddressForPlatform(rig->platform, "clCreateEventFdHALTER"));
}

TEST_F(cl, t9_a_running_kernel_stops_on_every_unit)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = rig_kernel(
		rig, "kernel void k(global int *p) { for (;;) atomic_inc(p); }", "k", NULL);
	_Alignas(128) cl_int counter = 0;
	struct notice notice;
	cl_event event;
	cl_int at_end;

	SET_ARG(kernel, 0, rig_host_buffer(rig, sizeof(counter), &counter));
	event = running(step_groups(rig, rig->queue, kernel, 1024, NULL));
	notice_ask(&notice, event, CL_COMPLETE);
	CHECK(clCancelCommandHALTER(event));
	EXPECT_EQ(WAIT_LIST_FAILED, clWaitForEvents(1, &event));
	at_end = __atomic_load_n(&counter, __ATOMIC_RELAXED);
	EXPECT_EQ(CL_COMMAND_CANCELED_HALTER, event_status(event));
	EXPECT_EQ(CL_COMMAND_CANCELED_HALTER, notice_wait(&notice));
	EXPECT_EQ(CL_SUCCESS, clFinish(rig->queue));
	sleep_ms(20);
	EXPECT_EQ(at_end, __atomic_load_n(&counter, __ATOMIC_RELAXED));
}

TEST_F(cl, t9_waiters_never_run_and_the_queue_goes_on)
{
	struct rig *rig = &self->rig;
	cl_mem spared = cell_new(rig), stored = cell_new(rig);
	cl_event event = running(step_launch(rig, rig->queue, endless_kernel(rig, 0), NULL));
	cl_event direct = step_store(rig, rig_queue(rig, 0), spared, 1, event);
	cl_event next = step_store(rig, rig->queue, stored, 2, NULL);

	CHECK(clCancelCommandHALTER(event));
	EXPECT_EQ(WAIT_LIST_FAILED, final_status(direct));
	EXPECT_EQ(WAIT_LIST_FAILED, final_status(step_store(rig, rig->queue, spared, 1, direct)));
	EXPECT_EQ(CL_COMPLETE, final_status(next));
	EXPECT_EQ(0, cell_value(rig, spared));
	EXPECT_EQ(2, cell_value(rig, stored));
}

TEST_F(cl, t9_a_waiting_command_never_runs_and_keeps_the_order)
{
	struct rig *rig = &self->rig;
	cl_mem cell = cell_new(rig);
	cl_event gate = rig_user_event(rig), never = rig_user_event(rig);
	cl_event first = step_store(rig, rig->queue, cell, 1, gate);
	cl_event second = step_store(rig, rig->queue, cell, 2, never);
	cl_event third = step_store(rig, rig->queue, cell_new(rig), 3, NULL);

	CHECK(clCancelCommandHALTER(second));
	EXPECT_EQ(0, cell_value(rig, cell));
	EXPECT_EQ(CL_SUBMITTED, event_status(third));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_COMPLETE, final_status(third));
	EXPECT_EQ(CL_COMPLETE, event_status(first));
	EXPECT_EQ(CL_COMMAND_CANCELED_HALTER, event_status(second));
	EXPECT_EQ(1, cell_value(rig, cell));
}

TEST_F(cl, t9_a_command_that_has_ended_keeps_its_status)
{
	struct rig *rig = &self->rig;
	cl_event event = step_store(rig, rig->queue, cell_new(rig), 1, NULL);

	CHECK(clFinish(rig->queue));
	EXPECT_EQ(CL_SUCCESS, clCancelCommandHALTER(event));
	EXPECT_EQ(CL_COMPLETE, event_status(event));
	EXPECT_EQ(CL_INVALID_EVENT, clCancelCommandHALTER(NULL));
	EXPECT_REFUSED(CL_INVALID_EVENT, "user event", clCancelCommandHALTER(rig_user_event(rig)));
}

TEST_F(cl, progress_counts_the_groups_that_are_done)
{
	static const char source[] = "kernel void k(global int *open)\n"
				     "{ while (get_group_id(0) == 99 && !atomic_or(open, 0)); }";
	struct rig *rig = &self->rig;
	cl_kernel kernel = rig_kernel(rig, source, "k", NULL);
	cl_event gate = rig_user_event(rig), event;
	_Alignas(128) cl_int open = 0;
	cl_ulong done = 0;

	SET_ARG(kernel, 0, rig_host_buffer(rig, sizeof(open), &open));
	event = step_groups(rig, rig->queue, kernel, 100, gate);
	EXPECT_EQ(0, progress_of(event).done);
	EXPECT_EQ(100, progress_of(event).total);
	EXPECT_EQ(0, progress_of(gate).total);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	/* A slice's groups count when it ends, which a command on another queue brings about. */
	while (done < 99) {
		CHECK(final_status(step_groups(rig, rig_queue(rig, 0), kernel, 99, NULL)));
		ASSERT_LE(done, progress_of(event).done);
		done = progress_of(event).done;
	}
	EXPECT_EQ(99, done);
	__atomic_store_n(&open, 1, __ATOMIC_RELAXED);
	EXPECT_EQ(CL_COMPLETE, final_status(event));
	EXPECT_EQ(100, progress_of(event).done);
}

TEST_F(cl, progress_counts_groups_that_run_in_strips)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = rig_kernel(rig, "kernel void k(void) {}", "k", NULL);
	cl_event event = step_groups(rig, rig->queue, kernel, 1000003, NULL);

	EXPECT_EQ(1000003, progress_of(event).total);
	EXPECT_EQ(CL_COMPLETE, final_status(event));
	EXPECT_EQ(1000003, progress_of(event).done);
}

TEST_F(cl, progress_rises_in_a_lone_dispatch_and_stands_once_it_is_cancelled)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel =
		rig_kernel(rig, "kernel void k(global int *p) { atomic_or(p, 1); }", "k", NULL);
	cl_ulong done = 0;
	cl_event event;

	SET_ARG(kernel, 0, cell_new(rig));
	event = step_groups(rig, rig->queue, kernel, 1ull << 40, NULL);
	for (int i = 0; i < 4; i++) {
		while (progress_of(event).done == done)
			sleep_ms(1);
		done = progress_of(event).done;
	}
	CHECK(clCancelCommandHALTER(event));
	EXPECT_EQ(CL_COMMAND_CANCELED_HALTER, final_status(event));
	EXPECT_EQ(done, progress_of(event).done);
	EXPECT_EQ(1ull << 40, progress_of(event).total);
}

static int fd_of(cl_event event)
{
	int fd;

	CHECK(clCreateEventFdHALTER(event, &fd));
	return fd;
}

static bool is_readable(int fd, int timeout_ms)
{
	struct pollfd entry = { .fd = fd, .events = POLLIN };

	return poll(&entry, 1, timeout_ms) == 1 && entry.revents == POLLIN;
}

TEST_F(cl, a_descriptor_is_readable_once_its_event_has_ended)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig);
	cl_event event = step_launch(rig, rig->queue, endless_kernel(rig, 0), gate);
	int of_gate = fd_of(gate), of_event = fd_of(event);

	EXPECT_EQ(FD_CLOEXEC, fcntl(of_gate, F_GETFD));
	EXPECT_EQ(0, close(fd_of(event)));
	EXPECT_FALSE(is_readable(of_gate, 0));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_TRUE(is_readable(of_gate, -1));
	running(event);
	EXPECT_FALSE(is_readable(of_event, 0));
	CHECK(clCancelCommandHALTER(event));
	EXPECT_TRUE(is_readable(of_event, -1));
	EXPECT_EQ(CL_COMMAND_CANCELED_HALTER, event_status(event));
	EXPECT_TRUE(is_readable(of_event, 0));
	EXPECT_TRUE(is_readable(fd_of(event), 0));
}

TEST_F(cl, a_descriptor_outlives_its_event)
{
	for (int i = 0; i < 10; i++) {
		cl_event gate = clCreateUserEvent(self->rig.context, NULL), event;
		int fd;

		CHECK(clEnqueueMarkerWithWaitList(self->rig.queue, 1, &gate, &event));
		fd = fd_of(event);
		CHECK(clReleaseEvent(event));
		EXPECT_FALSE(is_readable(fd, 0));
		CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
		CHECK(clReleaseEvent(gate));
		CHECK(clFinish(self->rig.queue));
		EXPECT_TRUE(is_readable(fd, -1));
		close(fd);
	}
}

TEST_F(cl, closed_descriptors_leave_nothing_behind)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig);
	struct rlimit limit;

	ASSERT_EQ(0, getrlimit(RLIMIT_NOFILE, &limit));
	ASSERT_EQ(0, setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 64, limit.rlim_max }));
	for (int i = 0; i < 100; i++) {
		cl_event user = rig_user_event(rig);
		cl_event event = step_store(rig, rig->queue, cell_new(rig), 1, user);

		close(fd_of(gate));
		close(fd_of(user));
		close(fd_of(event));
		CHECK(clSetUserEventStatus(user, CL_COMPLETE));
		CHECK(clFinish(rig->queue));
		close(fd_of(event));
	}
}

TEST_F(cl, a_descriptor_that_cannot_be_had)
{
	cl_event event = rig_user_event(&self->rig);
	struct rlimit limit;
	int fd = -7;

	EXPECT_EQ(CL_INVALID_EVENT, clCreateEventFdHALTER(NULL, &fd));
	EXPECT_REFUSED(CL_INVALID_VALUE, "is NULL", clCreateEventFdHALTER(event, NULL));
	ASSERT_EQ(0, getrlimit(RLIMIT_NOFILE, &limit));
	ASSERT_EQ(0, setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 3, limit.rlim_max }));
	EXPECT_REFUSED(CL_OUT_OF_RESOURCES, "no more descriptors",
		       clCreateEventFdHALTER(event, &fd));
	ASSERT_EQ(0, setrlimit(RLIMIT_NOFILE, &limit));
	EXPECT_EQ(-7, fd);
}

TEST_HARNESS_MAIN
