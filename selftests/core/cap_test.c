// SPDX-License-Identifier: MIT
/* Calls that meet the device's caps, which are lowered here. */
#include "kselftest_harness.h"

#include <semaphore.h>

#include "core/command.h"
#include "core/session.h"
#include "core/util.h"

#define MAX_JOBS 8

/* Makes a queue, and brings the client to its cap with commands that each wait for a gate. */
static void fill_up(struct __test_metadata *_metadata, struct core_submit *submit,
		    struct core_event **gates, const char *grace)
{
	const struct core_device *device;

	setenv("HALTER_GRACE", grace, 1);
	device = core_device_get();
	ASSERT_EQ(0, core_queue_create(device, CORE_QUEUE_OUT_OF_ORDER, NULL, &submit->queue));
	ASSERT_EQ(0, halter_device_cap_lower(core_session_peek()->device, HALTER_RESOURCE_JOBS,
					     MAX_JOBS));
	for (int i = 0; i < MAX_JOBS; i++) {
		struct core_submit gated = { .queue = submit->queue,
					     .waits = &gates[i],
					     .wait_count = 1 };

		ASSERT_EQ(0, core_event_create(device, &gates[i]));
		ASSERT_EQ(0, core_enqueue_nop(&gated, 0));
	}
}

static void clean_up(struct core_submit *submit, struct core_event **gates)
{
	for (int i = 0; i < MAX_JOBS; i++)
		core_event_put(gates[i]);
	core_queue_drain(submit->queue);
	core_queue_destroy(submit->queue);
}

static void ignore_status(void *data, enum core_status status)
{
}

TEST(a_stuck_device_refuses_after_the_grace_period_and_loses_nothing)
{
	struct core_event *gates[MAX_JOBS];
	struct core_submit submit = {};
	uint64_t start;

	fill_up(_metadata, &submit, gates, "20ms");
	start = core_device_time();
	EXPECT_EQ(-ENOSPC, core_enqueue_nop(&submit, 0));
	EXPECT_EQ(-ENOSPC, core_event_notify(gates[0], CORE_COMPLETE, ignore_status, NULL));
	EXPECT_EQ(-ENOSPC, core_event_open_fd(gates[0]));
	EXPECT_GE(core_device_time() - start, 3 * 20 * NS_PER_MS);
	ASSERT_EQ(0, core_event_signal(gates[MAX_JOBS - 1], false));
	EXPECT_EQ(0, core_enqueue_nop(&submit, 0));
	clean_up(&submit, gates);
}

static void *open_later(void *gate)
{
	usleep(30000);
	core_event_signal(gate, false);
	return NULL;
}

TEST(an_enqueue_is_held_back_until_there_is_room)
{
	struct core_event *gates[MAX_JOBS];
	struct core_submit submit = {};
	static int values[200];
	pthread_t thread;

	fill_up(_metadata, &submit, gates, "10m");
	ASSERT_EQ(0, pthread_create(&thread, NULL, open_later, gates[1]));
	for (int i = 0; i < (int)CORE_COUNT(values); i++) {
		ASSERT_EQ(0, core_enqueue_fill(&submit, &values[i], sizeof(i), &i, sizeof(i)));
		ASSERT_EQ(CORE_COMPLETE, core_event_status(gates[1]));
	}
	ASSERT_EQ(0, pthread_join(thread, NULL));
	clean_up(&submit, gates);
	for (int i = 0; i < (int)CORE_COUNT(values); i++)
		EXPECT_EQ(i, values[i]);
}

/* All but the first two, each well within the grace period of the last, and together beyond it. */
static void *open_slowly(void *data)
{
	struct core_event **gates = data;

	for (int i = 2; i < MAX_JOBS; i++) {
		usleep(200000);
		core_event_signal(gates[i], false);
	}
	return NULL;
}

TEST(each_job_that_ends_starts_the_grace_period_again)
{
	struct core_event *gates[MAX_JOBS];
	struct core_submit submit = {};
	pthread_t thread;

	fill_up(_metadata, &submit, gates, "1s");
	ASSERT_EQ(0, halter_device_cap_lower(core_session_peek()->device, HALTER_RESOURCE_JOBS, 3));
	ASSERT_EQ(0, pthread_create(&thread, NULL, open_slowly, gates));
	EXPECT_EQ(0, core_enqueue_nop(&submit, 0));
	ASSERT_EQ(0, pthread_join(thread, NULL));
	clean_up(&submit, gates);
}

TEST(at_the_cap_on_fences_retired_events_are_used_again)
{
	struct core_submit submit = {};

	setenv("HALTER_GRACE", "10m", 1);
	ASSERT_EQ(0, core_queue_create(core_device_get(), 0, NULL, &submit.queue));
	ASSERT_EQ(0, core_enqueue_nop(&submit, 0));
	ASSERT_EQ(0,
		  halter_device_cap_lower(core_session_peek()->device, HALTER_RESOURCE_FENCES, 1));
	for (int i = 0; i < 2000; i++)
		ASSERT_EQ(0, core_enqueue_nop(&submit, 0));
	EXPECT_EQ(0, core_queue_drain(submit.queue));
	core_queue_destroy(submit.queue);
}

/* The first is long enough for others to be staged, and each overwrites a part of the last. */
TEST(staged_commands_wait_for_room)
{
	static int values[1 << 20];
	struct core_submit submit = {};
	const int count = 2000;

	setenv("HALTER_GRACE", "10m", 1);
	ASSERT_EQ(0, core_queue_create(core_device_get(), 0, NULL, &submit.queue));
	ASSERT_EQ(0, halter_device_cap_lower(core_session_peek()->device, HALTER_RESOURCE_JOBS, 3));
	ASSERT_EQ(0, core_enqueue_fill(&submit, values, sizeof(values), &count, sizeof(count)));
	for (int i = 0; i < count; i++)
		ASSERT_EQ(0, core_enqueue_fill(&submit, &values[i], 2 * sizeof(i), &i, sizeof(i)));
	EXPECT_EQ(0, core_queue_drain(submit.queue));
	for (int i = 0; i < count; i++)
		ASSERT_EQ(i, values[i]);
	core_queue_destroy(submit.queue);
}

#define FLOOD 300

struct flood {
	struct core_queue *queue;
	sem_t called;
	int err;
};

static void count_call(void *data, enum core_status status)
{
	sem_post(data);
}

/* Commands with no event pass the cap on fences, and callbacks the cap on jobs. */
static void flood_from_callback(void *data, enum core_status status)
{
	struct flood *flood = data;
	struct core_event *event = NULL;
	struct core_submit submit = { .queue = flood->queue, .event = &event };

	flood->err = core_enqueue_nop(&submit, 0);
	submit.event = NULL;
	for (int i = 0; i < FLOOD && !flood->err; i++)
		flood->err =
			core_enqueue_nop(&submit, 0) ?:
				core_event_notify(event, CORE_COMPLETE, count_call, &flood->called);
	if (event)
		core_event_put(event);
	sem_post(&flood->called);
}

TEST(a_callback_makes_its_own_room)
{
	static struct flood flood;
	struct halter_device *device;
	struct core_event *start;

	sem_init(&flood.called, 0, 0);
	ASSERT_EQ(0, core_queue_create(core_device_get(), 0, NULL, &flood.queue));
	ASSERT_EQ(0, core_event_create(core_device_get(), &start));
	device = core_session_peek()->device;
	ASSERT_EQ(0, halter_device_cap_lower(device, HALTER_RESOURCE_JOBS, MAX_JOBS));
	ASSERT_EQ(0, halter_device_cap_lower(device, HALTER_RESOURCE_FENCES, 1));
	ASSERT_EQ(0, core_event_notify(start, CORE_SUBMITTED, flood_from_callback, &flood));
	for (int i = 0; i <= FLOOD; i++) {
		ASSERT_EQ(0, sem_wait(&flood.called));
		ASSERT_EQ(0, flood.err);
	}
	core_event_put(start);
	EXPECT_EQ(0, core_queue_drain(flood.queue));
	core_queue_destroy(flood.queue);
}

TEST_HARNESS_MAIN
