// SPDX-License-Identifier: MIT
/* Timestamps. */
#define QUEUE_PROPERTIES CL_QUEUE_PROFILING_ENABLE
#include "fixture.h"
#include "steps.h"

#define TIME(event, name) QUERY(cl_ulong, EventProfiling, event, CL_PROFILING_COMMAND_##name)

static cl_ulong device_time(struct rig *rig)
{
	cl_ulong device, host;

	CHECK(clGetDeviceAndHostTimer(rig->device, &device, &host));
	return device;
}

static void expect_order(struct __test_metadata *_metadata, cl_ulong before, cl_event event,
			 cl_ulong after)
{
	for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE;
	     name++) {
		const cl_ulong time = QUERY(cl_ulong, EventProfiling, event, name);

		EXPECT_LE(before, time);
		before = time;
	}
	EXPECT_LE(before, after);
}

TEST_F(cl, every_kind_of_command_has_ordered_times)
{
	struct rig *rig = &self->rig;
	const cl_ulong before = device_time(rig);
	cl_event store = step_store(rig, rig->queue, cell_new(rig), 1, NULL);
	cl_event *marker = rig_event(rig);

	CHECK(clEnqueueMarker(rig->queue, marker));
	CHECK(clFinish(rig->queue));
	expect_order(_metadata, before, store, device_time(rig));
	expect_order(_metadata, before, *marker, device_time(rig));
	EXPECT_LE(TIME(store, END), TIME(*marker, START));
}

TEST_F(cl, start_and_end_enclose_the_run_and_not_the_wait)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig), event;
	cl_ulong opened, running;
	struct held held;

	held_init(rig, &held, 0);
	event = step_launch(rig, rig->queue, held.kernel, gate);
	opened = device_time(rig);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	while (event_status(event) != CL_RUNNING)
		sleep_ms(1);
	running = device_time(rig);
	held_release(&held, 0);
	CHECK(clFinish(rig->queue));

	EXPECT_LE(TIME(event, QUEUED), opened);
	EXPECT_LE(opened, TIME(event, START));
	EXPECT_LE(TIME(event, START), running);
	EXPECT_LE(running, TIME(event, END));
}

static cl_int ask_end(cl_event event)
{
	cl_ulong time;

	return clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(time), &time, NULL);
}

TEST_F(cl, times_that_are_not_there)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig);
	cl_event gated = step_store(rig, rig->queue, cell_new(rig), 1, gate);
	cl_event plain = step_store(rig, rig_queue(rig, 0), cell_new(rig), 1, NULL);

	EXPECT_EQ(CL_PROFILING_INFO_NOT_AVAILABLE, ask_end(gated));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_PROFILING_INFO_NOT_AVAILABLE, ask_end(gate));
	EXPECT_EQ(CL_COMPLETE, final_status(plain));
	EXPECT_EQ(CL_PROFILING_INFO_NOT_AVAILABLE, ask_end(plain));
}

TEST_HARNESS_MAIN
