// SPDX-License-Identifier: MIT
/* A ring that was reported at an append does not hide another through the same command. */
#include <kselftest_harness.h>

#include "support.h"

TEST(second_ring_in_a_recorded_list_is_reported)
{
	ze_command_queue_handle_t queue;
	ze_command_list_handle_t list;
	ze_event_handle_t events[2];
	struct rig rig;

	setenv("HALTER_DEADLOCK", "warn", 1);
	setenv("HALTER_GRACE", "1ms", 1);
	rig_open(&rig);
	queue = rig_queue(&rig);
	list = rig_list(&rig, 0);
	events[0] = rig_event(&rig);
	events[1] = rig_event(&rig);
	CHECK(zeEventHostSignal(events[0]));
	CHECK(zeCommandListAppendBarrier(list, events[0], 2, events));
	CHECK(zeCommandListAppendSignalEvent(list, events[1]));
	EXPECT_TRUE(rig_heard("deadlock: 2 commands wait for each other"));

	CHECK(zeEventHostSignal(events[1]));
	CHECK(zeEventHostReset(events[0]));
	rig_submit(queue, list);
	rig_await("deadlock: a command waits for the event that it signals itself");
	CHECK(zeEventHostSignal(events[0]));
	CHECK(zeCommandQueueSynchronize(queue, FOREVER));
	rig_close(&rig);
}

TEST_HARNESS_MAIN
