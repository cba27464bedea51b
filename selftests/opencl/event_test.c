// SPDX-License-Identifier: MIT
/* Events, user events and wait lists. */
#include "fixture.h"
#include "steps.h"

TEST_F(cl, user_event_gates_a_command)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig);
	cl_mem cell = cell_new(rig);
	cl_event store = step_store(rig, rig->queue, cell, 1, gate);

	EXPECT_EQ(0, cell_value(rig, cell));
	EXPECT_EQ(CL_SUBMITTED, event_status(gate));
	EXPECT_GT(event_status(store), CL_RUNNING);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_COMPLETE, event_status(gate));
	while (event_status(store) > CL_COMPLETE)
		sleep_ms(1);
	EXPECT_EQ(1, cell_value(rig, cell));
}

TEST_F(cl, queries)
{
	struct rig *rig = &self->rig;
	cl_event user = rig_user_event(rig);
	cl_event store = step_store(rig, rig->queue, cell_new(rig), 1, NULL);

	EXPECT_EQ(CL_COMMAND_USER, QUERY(cl_uint, Event, user, CL_EVENT_COMMAND_TYPE));
	EXPECT_EQ(NULL, QUERY(cl_command_queue, Event, user, CL_EVENT_COMMAND_QUEUE));
	EXPECT_EQ(CL_COMMAND_FILL_BUFFER, QUERY(cl_uint, Event, store, CL_EVENT_COMMAND_TYPE));
	EXPECT_EQ(rig->queue, QUERY(cl_command_queue, Event, store, CL_EVENT_COMMAND_QUEUE));
	EXPECT_EQ(rig->context, QUERY(cl_context, Event, store, CL_EVENT_CONTEXT));
	EXPECT_EQ(1, QUERY(cl_uint, Event, store, CL_EVENT_REFERENCE_COUNT));
}

TEST_F(cl, long_wait_list_waits_for_all)
{
	struct rig *rig = &self->rig;
	cl_event gates[200], *marker = rig_event(rig);

	for (size_t i = 0; i < ARRAY_SIZE(gates); i++)
		gates[i] = i == 1 ? gates[0] : rig_user_event(rig);
	CHECK(clEnqueueMarkerWithWaitList(rig->queue, ARRAY_SIZE(gates), gates, marker));
	for (size_t i = 1; i < ARRAY_SIZE(gates); i++) {
		ASSERT_GT(event_status(*marker), CL_COMPLETE);
		CHECK(clSetUserEventStatus(gates[i], CL_COMPLETE));
	}
	EXPECT_EQ(CL_SUCCESS, clWaitForEvents(ARRAY_SIZE(gates), gates));
	EXPECT_EQ(CL_COMPLETE, final_status(*marker));
}

TEST_F(cl, fill_after_a_user_event_has_failed)
{
	struct rig *rig = &self->rig;
	cl_command_queue queue = rig_queue(rig, OUT_OF_ORDER);
	cl_event gate = rig_user_event(rig);
	cl_mem cell = cell_new(rig);

	CHECK(clSetUserEventStatus(gate, -1234));
	EXPECT_EQ(WAIT_LIST_FAILED, final_status(step_store(rig, queue, cell, 1, gate)));
	EXPECT_EQ(CL_SUCCESS, clFinish(queue));
	EXPECT_EQ(WAIT_LIST_FAILED, clWaitForEvents(1, &gate));
	EXPECT_EQ(-1234, event_status(gate));
	EXPECT_EQ(0, cell_value(rig, cell));
}

TEST_F(cl, fill_before_a_user_event_fails)
{
	struct rig *rig = &self->rig;
	cl_command_queue queue = rig_queue(rig, OUT_OF_ORDER);
	cl_event gate = rig_user_event(rig);
	cl_mem cell = cell_new(rig);
	cl_event store = step_store(rig, queue, cell, 1, gate);

	CHECK(clSetUserEventStatus(gate, -1));
	EXPECT_EQ(WAIT_LIST_FAILED, final_status(store));
	EXPECT_EQ(CL_SUCCESS, clFinish(queue));
	EXPECT_EQ(0, cell_value(rig, cell));
}

TEST_F(cl, fresh_work_runs_after_a_failed_gate)
{
	struct rig *rig = &self->rig;
	cl_command_queue queues[] = { rig->queue, rig_queue(rig, OUT_OF_ORDER) };

	for (size_t i = 0; i < ARRAY_SIZE(queues); i++) {
		cl_event gate = rig_user_event(rig);
		cl_mem cell = cell_new(rig);

		step_store(rig, queues[i], cell, 1, gate);
		CHECK(clEnqueueBarrierWithWaitList(queues[i], 1, &gate, NULL));
		CHECK(clSetUserEventStatus(gate, -1));
		EXPECT_EQ(CL_COMPLETE, final_status(step_store(rig, queues[i], cell, 2, NULL)));
		EXPECT_EQ(2, cell_value(rig, cell));
	}
}

TEST_F(cl, user_event_released_unset_fails_its_waiters)
{
	struct rig *rig = &self->rig;
	cl_event gate = clCreateUserEvent(rig->context, NULL);
	cl_event store = step_store(rig, rig->queue, cell_new(rig), 1, gate);

	CHECK(clReleaseEvent(gate));
	EXPECT_EQ(WAIT_LIST_FAILED, final_status(store));
}

TEST_F(cl, user_event_is_set_once)
{
	struct rig *rig = &self->rig;
	cl_event store = step_store(rig, rig->queue, cell_new(rig), 1, NULL);
	cl_event user = rig_user_event(rig);

	EXPECT_REFUSED(CL_INVALID_EVENT, "not a user event",
		       clSetUserEventStatus(store, CL_COMPLETE));
	EXPECT_REFUSED(CL_INVALID_VALUE, "status 1", clSetUserEventStatus(user, CL_RUNNING));
	CHECK(clSetUserEventStatus(user, CL_COMPLETE));
	EXPECT_REFUSED(CL_INVALID_OPERATION, "already", clSetUserEventStatus(user, -1));
	EXPECT_EQ(CL_COMPLETE, event_status(user));
}

TEST_F(cl, a_wait_list_past_the_limit_is_refused_and_nothing_is_lost)
{
	const cl_uint limit = 262143;
	cl_event *waits = calloc(limit + 1, sizeof(cl_event)), *marker = rig_event(&self->rig);
	cl_event gate = rig_user_event(&self->rig);

	for (cl_uint i = 0; i <= limit; i++)
		waits[i] = gate;
	EXPECT_REFUSED(CL_OUT_OF_RESOURCES, "past the limit of 262143 unfinished events",
		       clEnqueueMarkerWithWaitList(self->rig.queue, limit + 1, waits, NULL));
	CHECK(clEnqueueMarkerWithWaitList(self->rig.queue, limit, waits, marker));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_COMPLETE, final_status(*marker));
	free((void *)waits);
}

TEST_F(cl, bad_wait_lists)
{
	cl_command_queue queue = self->rig.queue;
	cl_event events[] = { rig_user_event(&self->rig), (cl_event)queue };

	EXPECT_REFUSED(CL_INVALID_EVENT_WAIT_LIST, "is NULL, but its length is 1",
		       clEnqueueMarkerWithWaitList(queue, 1, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_EVENT_WAIT_LIST, "not NULL, but its length is 0",
		       clEnqueueMarkerWithWaitList(queue, 0, events, NULL));
	EXPECT_REFUSED(CL_INVALID_EVENT_WAIT_LIST, "entry 1",
		       clEnqueueMarkerWithWaitList(queue, 2, events, NULL));
	EXPECT_REFUSED(CL_INVALID_EVENT, "of another kind", clWaitForEvents(2, events));
	EXPECT_REFUSED(CL_INVALID_EVENT, "of another kind",
		       clEnqueueWaitForEvents(queue, 2, events));
	EXPECT_REFUSED(CL_INVALID_VALUE, "empty", clEnqueueWaitForEvents(queue, 0, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "place for the event", clEnqueueMarker(queue, NULL));
}

TEST_HARNESS_MAIN
