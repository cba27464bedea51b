// SPDX-License-Identifier: MIT
/* The order of commands in queues, with markers and barriers. */
#define QUEUE_PROPERTIES OUT_OF_ORDER
#include "fixture.h"
#include "steps.h"

/* Gives a command that should be waiting every chance to run, by running another. */
static bool is_waiting(struct rig *rig, cl_event event)
{
	cell_value(rig, cell_new(rig));
	return event_status(event) > CL_RUNNING;
}

static cl_event store(struct rig *rig, cl_event after)
{
	return step_store(rig, rig->queue, cell_new(rig), 1, after);
}

TEST_F(cl, in_order_queue_keeps_its_order)
{
	struct rig *rig = &self->rig;
	cl_kernel kernel = rig_kernel(
		rig, "kernel void k(global uint *p, uint n) { *p = *p * 31 + n; }", "k", NULL);
	cl_command_queue queue = rig_queue(rig, 0);
	cl_event gate = rig_user_event(rig);
	cl_mem cell = cell_new(rig);
	cl_uint expected = 1;

	step_store(rig, queue, cell, 1, gate);
	SET_ARG(kernel, 0, cell);
	for (cl_uint n = 0; n < 1000; n++) {
		SET_ARG(kernel, 1, n);
		CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
		expected = expected * 31 + n;
	}
	EXPECT_EQ(0, cell_value(rig, cell));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clFinish(queue));
	EXPECT_EQ(expected, (cl_uint)cell_value(rig, cell));
}

TEST_F(cl, out_of_order_queue_overtakes_and_finish_waits_for_all)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig), gated = store(rig, gate);

	EXPECT_EQ(CL_COMPLETE, final_status(store(rig, NULL)));
	EXPECT_TRUE(is_waiting(rig, gated));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clFinish(rig->queue));
	EXPECT_EQ(CL_COMPLETE, event_status(gated));
}

TEST_F(cl, marker_waits_but_holds_nothing_back)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig), gated = store(rig, gate), done = store(rig, NULL);
	cl_event *of_all = rig_event(rig), *of_one = rig_event(rig);

	CHECK(clEnqueueMarkerWithWaitList(rig->queue, 0, NULL, of_all));
	CHECK(clEnqueueMarkerWithWaitList(rig->queue, 1, &done, of_one));
	EXPECT_EQ(CL_COMPLETE, final_status(*of_one));
	EXPECT_EQ(CL_COMPLETE, final_status(store(rig, NULL)));
	EXPECT_TRUE(is_waiting(rig, *of_all));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_COMPLETE, final_status(*of_all));
	EXPECT_EQ(CL_COMPLETE, event_status(gated));
}

TEST_F(cl, barrier_parts_earlier_from_later)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig), earlier = store(rig, gate), later;

	CHECK(clEnqueueBarrier(rig->queue));
	later = store(rig, NULL);
	EXPECT_TRUE(is_waiting(rig, later));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_COMPLETE, final_status(later));
	EXPECT_EQ(CL_COMPLETE, event_status(earlier));
}

TEST_F(cl, barrier_with_a_list_waits_for_that_alone)
{
	struct rig *rig = &self->rig;
	cl_event other = rig_user_event(rig), earlier = store(rig, other), later;
	cl_event first = rig_user_event(rig), second = rig_user_event(rig);

	CHECK(clEnqueueBarrierWithWaitList(rig->queue, 1, &first, NULL));
	CHECK(clEnqueueWaitForEvents(rig->queue, 1, &second));
	later = store(rig, NULL);
	CHECK(clSetUserEventStatus(second, CL_COMPLETE));
	EXPECT_TRUE(is_waiting(rig, later));
	CHECK(clSetUserEventStatus(first, CL_COMPLETE));
	EXPECT_EQ(CL_COMPLETE, final_status(later));
	EXPECT_TRUE(is_waiting(rig, earlier));
	CHECK(clSetUserEventStatus(other, CL_COMPLETE));
}

TEST_F(cl, queries)
{
	struct rig *rig = &self->rig;
	cl_command_queue old = clCreateCommandQueue(rig->context, rig->device, LIMITED, NULL);
	cl_queue_properties list[3], properties;
	size_t size;

	EXPECT_EQ(rig->device, QUERY(cl_device_id, CommandQueue, old, CL_QUEUE_DEVICE));
	CHECK(clGetCommandQueueInfo(old, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &size));
	EXPECT_EQ(0, size);
	CHECK(clSetCommandQueueProperty(old, LIMITED, CL_TRUE, &properties));
	EXPECT_EQ(LIMITED, properties);
	EXPECT_EQ(CL_INVALID_COMMAND_QUEUE,
		  clGetCommandQueueInfo(old, CL_QUEUE_SIZE, 0, NULL, &size));
	CHECK(clReleaseCommandQueue(old));

	CHECK(clGetCommandQueueInfo(rig->queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof(list), list,
				    &size));
	EXPECT_EQ(sizeof(list), size);
	EXPECT_TRUE(list[0] == CL_QUEUE_PROPERTIES && list[1] == OUT_OF_ORDER && !list[2]);
}

TEST_F(cl, properties_can_be_changed)
{
	const cl_command_queue_properties both = OUT_OF_ORDER | CL_QUEUE_PROFILING_ENABLE;
	struct rig *rig = &self->rig;
	cl_command_queue queue = rig_queue(rig, 0);
	cl_event gate = rig_user_event(rig), store;
	cl_mem cell = cell_new(rig);

	CHECK(clSetCommandQueueProperty(queue, both, CL_TRUE, NULL));
	EXPECT_EQ(both, QUERY(cl_bitfield, CommandQueue, queue, CL_QUEUE_PROPERTIES));
	step_store(rig, queue, cell, 1, gate);
	store = step_store(rig, queue, cell, 2, NULL);
	EXPECT_EQ(CL_COMPLETE, final_status(store));
	EXPECT_NE(0, QUERY(cl_ulong, EventProfiling, store, CL_PROFILING_COMMAND_END));

	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clSetCommandQueueProperty(queue, both, CL_FALSE, NULL));
	EXPECT_EQ(1, cell_value(rig, cell));
	store = step_store(rig, queue, cell, 3, NULL);
	EXPECT_EQ(CL_COMPLETE, final_status(store));
	EXPECT_EQ(CL_PROFILING_INFO_NOT_AVAILABLE,
		  clGetEventProfilingInfo(store, CL_PROFILING_COMMAND_END, 0, NULL, NULL));
}

TEST_F(cl, bad_properties)
{
	static const struct {
		cl_int code;
		const char *cause;
		cl_queue_properties list[5];
	} cases[] = {
		{ CL_INVALID_VALUE, "property 0x1234", { 0x1234, 0 } },
		{ CL_INVALID_VALUE, "queue on the host", { CL_QUEUE_SIZE, 16 } },
		{ CL_INVALID_VALUE, "property 0x400", { CL_QUEUE_PROPERTIES, 1 << 10 } },
		{ CL_INVALID_VALUE, "twice", { CL_QUEUE_PROPERTIES, 0, CL_QUEUE_PROPERTIES, 0 } },
		{ CL_INVALID_QUEUE_PROPERTIES,
		  "no queues on the device",
		  { CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | OUT_OF_ORDER } },
	};
	struct rig *rig = &self->rig;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_NOT_MADE(cases[i].code, cases[i].cause,
				clCreateCommandQueueWithProperties(rig->context, rig->device,
								   cases[i].list, &self->status));
	EXPECT_NOT_MADE(CL_INVALID_DEVICE, "device is NULL",
			clCreateCommandQueue(rig->context, NULL, 0, &self->status));
}

TEST_HARNESS_MAIN
