// SPDX-License-Identifier: MIT
/* Event callbacks. */
#include "fixture.h"
#include "steps.h"

TEST_F(cl, each_status_is_announced_when_it_is_reached)
{
	struct rig *rig = &self->rig;
	struct notice submitted, running, complete;
	cl_event gate = rig_user_event(rig), event;
	struct held held;

	held_init(rig, &held, 0);
	event = step_launch(rig, rig->queue, held.kernel, gate);
	notice_ask(&complete, event, CL_COMPLETE);
	notice_ask(&running, event, CL_RUNNING);
	notice_ask(&submitted, event, CL_SUBMITTED);
	EXPECT_EQ(CL_SUBMITTED, notice_wait(&submitted));
	EXPECT_NE(0, sem_trywait(&running.called));

	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_RUNNING, notice_wait(&running));
	EXPECT_EQ(CL_RUNNING, event_status(event));
	EXPECT_NE(0, sem_trywait(&complete.called));

	held_release(&held, 0);
	EXPECT_EQ(CL_COMPLETE, notice_wait(&complete));
	EXPECT_EQ(event, complete.event);
	EXPECT_EQ(3, submitted.calls + running.calls + complete.calls);
}

TEST_F(cl, late_callbacks_get_the_status_that_they_asked_for)
{
	struct rig *rig = &self->rig;
	cl_event event = step_store(rig, rig->queue, cell_new(rig), 1, NULL);

	CHECK(clFinish(rig->queue));
	for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++) {
		struct notice notice;

		notice_ask(&notice, event, status);
		EXPECT_EQ(status, notice_wait(&notice));
	}
}

TEST_F(cl, failures_are_passed_to_callbacks)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig);
	struct notice of_gate, of_waiter;

	notice_ask(&of_gate, gate, CL_COMPLETE);
	notice_ask(&of_waiter, step_store(rig, rig->queue, cell_new(rig), 1, gate), CL_RUNNING);
	CHECK(clSetUserEventStatus(gate, -77));
	EXPECT_EQ(-77, notice_wait(&of_gate));
	EXPECT_EQ(WAIT_LIST_FAILED, notice_wait(&of_waiter));
}

TEST_F(cl, callback_outlives_the_handle)
{
	cl_event gate = rig_user_event(&self->rig), event;
	struct notice notice;

	CHECK(clEnqueueMarkerWithWaitList(self->rig.queue, 1, &gate, &event));
	notice_ask(&notice, event, CL_COMPLETE);
	CHECK(clReleaseEvent(event));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	EXPECT_EQ(CL_COMPLETE, notice_wait(&notice));
}

struct relay {
	cl_command_queue queue;
	cl_event done;
	int left;
};

static void CL_CALLBACK pass_on(cl_event event, cl_int status, void *data)
{
	struct relay *relay = data;

	if (event)
		CHECK(clReleaseEvent(event));
	if (!relay->left--) {
		CHECK(clSetUserEventStatus(relay->done, status));
		return;
	}
	CHECK(clEnqueueMarker(relay->queue, &event));
	CHECK(clSetEventCallback(event, CL_COMPLETE, pass_on, relay));
}

TEST_F(cl, callbacks_may_enqueue_release_and_signal)
{
	struct relay relay = { self->rig.queue, rig_user_event(&self->rig), 100 };

	pass_on(NULL, CL_COMPLETE, &relay);
	EXPECT_EQ(CL_COMPLETE, final_status(relay.done));
	EXPECT_EQ(-1, relay.left);
}

TEST_F(cl, bad_callbacks)
{
	cl_event event = rig_user_event(&self->rig);

	EXPECT_REFUSED(CL_INVALID_VALUE, "callback is NULL",
		       clSetEventCallback(event, CL_COMPLETE, NULL, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "status 3",
		       clSetEventCallback(event, CL_QUEUED, pass_on, NULL));
	EXPECT_REFUSED(CL_INVALID_VALUE, "status -1", clSetEventCallback(event, -1, pass_on, NULL));
}

TEST_HARNESS_MAIN
