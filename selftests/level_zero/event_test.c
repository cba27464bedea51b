// SPDX-License-Identifier: MIT
/* Events and their pools: the results of the calls on them, and rings that those close. */
#define BEFORE_OPEN setenv("HALTER_GRACE", "20ms", 1)

#include "commands.h"
#include "fixture.h"

#define MILLISECOND 1000000

/* Two immediate lists and two events. */
struct pair {
	ze_command_list_handle_t lists[2];
	ze_event_handle_t events[2];
};

static struct pair make_pair(struct rig *rig)
{
	return (struct pair){ { rig_immediate(rig, 0), rig_immediate(rig, 0) },
			      { rig_event(rig), rig_event(rig) } };
}

/* Each list waits for the event of its own number, and then signals the other. */
static void cross(struct pair *pair)
{
	for (int i = 0; i < 2; i++)
		CHECK(zeCommandListAppendBarrier(pair->lists[i], pair->events[!i], 1,
						 &pair->events[i]));
}

static bool is_broken(const struct pair *pair)
{
	return zeCommandListHostSynchronize(pair->lists[0], FOREVER) ==
		       ZE_RESULT_ERROR_DEVICE_LOST &&
	       zeCommandListHostSynchronize(pair->lists[1], FOREVER) ==
		       ZE_RESULT_ERROR_DEVICE_LOST &&
	       rig_heard("halter: deadlock:");
}

static void destroy(struct rig *rig, ze_event_handle_t event)
{
	rig_disown(rig, event);
	CHECK(zeEventDestroy(event));
}

/* An event at an index whose last event was left signalled. */
static ze_event_handle_t create_again(struct rig *rig, ze_event_pool_flags_t flags)
{
	ze_event_pool_handle_t pool = rig_pool(rig, 2, flags);
	ze_event_handle_t first = rig_event_of(rig, pool, 1);

	CHECK(zeEventHostSignal(first));
	destroy(rig, first);
	return rig_event_of(rig, pool, 1);
}

TEST_F(ze, create_gives_a_pending_event)
{
	EXPECT_EQ(ZE_RESULT_NOT_READY, zeEventQueryStatus(rig_event(&self->rig)));
	EXPECT_EQ(ZE_RESULT_NOT_READY, zeEventQueryStatus(create_again(&self->rig, 0)));
	EXPECT_EQ(ZE_RESULT_NOT_READY,
		  zeEventQueryStatus(create_again(&self->rig, ZE_EVENT_POOL_FLAG_IPC)));
}

TEST_F(ze, create_closes_a_ring)
{
	struct pair pair = make_pair(&self->rig);

	pair.events[0] = create_again(&self->rig, 0);
	cross(&pair);
	EXPECT_TRUE(is_broken(&pair));
}

TEST_F(ze, destroy_fails_only_those_that_can_never_go_on)
{
	struct pair pair = make_pair(&self->rig);
	ze_event_handle_t gate = rig_event(&self->rig);

	CHECK(zeCommandListAppendBarrier(pair.lists[0], pair.events[0], 1, &gate));
	CHECK(zeCommandListAppendWaitOnEvents(pair.lists[1], 1, &pair.events[0]));
	destroy(&self->rig, pair.events[0]);
	CHECK(zeEventHostSignal(gate));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeCommandListHostSynchronize(pair.lists[1], FOREVER));

	CHECK(zeCommandListAppendWaitOnEvents(pair.lists[1], 1, &pair.events[1]));
	destroy(&self->rig, pair.events[1]);
	EXPECT_EQ(ZE_RESULT_ERROR_DEVICE_LOST, zeCommandListHostSynchronize(pair.lists[1], 0));
}

TEST_F(ze, destroy_leaves_a_ring_to_be_closed)
{
	struct pair pair = make_pair(&self->rig);
	ze_command_list_handle_t recorded = rig_list(&self->rig, 0);

	CHECK(zeCommandListAppendBarrier(recorded, pair.events[0], 1, &pair.events[1]));
	CHECK(zeCommandListClose(recorded));
	CHECK(zeCommandListAppendBarrier(pair.lists[0], pair.events[1], 1, &pair.events[0]));
	destroy(&self->rig, pair.events[1]);
	CHECK(zeCommandListImmediateAppendCommandListsExp(pair.lists[1], 1, &recorded, NULL, 0,
							  NULL));
	EXPECT_TRUE(is_broken(&pair));
}

TEST_F(ze, host_signal_and_reset_take_turns)
{
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	ze_event_handle_t event = rig_event(&self->rig);

	for (int i = 0; i < 3; i++) {
		CHECK(zeCommandListAppendWaitOnEvents(list, 1, &event));
		EXPECT_EQ(ZE_RESULT_NOT_READY, zeCommandListHostSynchronize(list, 0));
		CHECK(zeEventHostSignal(event));
		EXPECT_EQ(ZE_RESULT_SUCCESS, zeEventQueryStatus(event));
		EXPECT_EQ(ZE_RESULT_SUCCESS, zeCommandListHostSynchronize(list, FOREVER));
		CHECK(zeEventHostReset(event));
		EXPECT_EQ(ZE_RESULT_NOT_READY, zeEventHostSynchronize(event, 1));
	}
}

/* Returns a gate, behind which the lists would run because the first event is signalled. */
static ze_event_handle_t gate_and_signal(struct rig *rig, const struct pair *pair)
{
	ze_event_handle_t gate = rig_event(rig);

	CHECK(zeEventHostSignal(pair->events[0]));
	CHECK(zeCommandListAppendWaitOnEvents(pair->lists[0], 1, &gate));
	return gate;
}

TEST_F(ze, host_signal_closes_a_ring)
{
	struct pair pair = make_pair(&self->rig);
	ze_event_handle_t gate = gate_and_signal(&self->rig, &pair);

	CHECK(zeCommandListAppendEventReset(pair.lists[0], pair.events[0]));
	cross(&pair);
	CHECK(zeEventHostSignal(gate));
	EXPECT_TRUE(is_broken(&pair));
}

TEST_F(ze, host_reset_closes_a_ring)
{
	struct pair pair = make_pair(&self->rig);
	ze_event_handle_t gate = gate_and_signal(&self->rig, &pair);

	cross(&pair);
	EXPECT_STREQ("", rig_log());
	CHECK(zeEventHostReset(pair.events[0]));
	CHECK(zeEventHostSignal(gate));
	EXPECT_TRUE(is_broken(&pair));
}

TEST_F(ze, appended_reset_takes_its_turn)
{
	struct pair pair = make_pair(&self->rig);
	ze_event_handle_t gate = gate_and_signal(&self->rig, &pair);

	CHECK(zeCommandListAppendEventReset(pair.lists[0], pair.events[0]));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeEventQueryStatus(pair.events[0]));
	CHECK(zeEventHostSignal(gate));
	CHECK(zeCommandListHostSynchronize(pair.lists[0], FOREVER));
	EXPECT_EQ(ZE_RESULT_NOT_READY, zeEventQueryStatus(pair.events[0]));
}

TEST_F(ze, appended_reset_closes_a_ring)
{
	struct pair pair = make_pair(&self->rig);

	CHECK(zeEventHostSignal(pair.events[0]));
	CHECK(zeCommandListAppendEventReset(pair.lists[0], pair.events[0]));
	cross(&pair);
	EXPECT_TRUE(is_broken(&pair));
}

TEST_F(ze, an_immediate_append_returns_before_its_wait_is_met)
{
	ze_command_list_handle_t list = rig_immediate(&self->rig, ZE_COMMAND_QUEUE_FLAG_IN_ORDER);
	ze_event_handle_t gate = rig_event(&self->rig);
	int *data = rig_memory(&self->rig, 2 * sizeof(int));
	ze_kernel_handle_t kernel = adder(&self->rig, data, 3);

	CHECK(zeCommandListAppendLaunchKernel(list, kernel, GROUPS(1, 1, 1), NULL, 1, &gate));
	EXPECT_EQ(ZE_RESULT_NOT_READY, zeCommandListHostSynchronize(list, MILLISECOND));
	EXPECT_EQ(0, data[1]);
	CHECK(zeEventHostSignal(gate));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_EQ(3, data[1]);
}

TEST_F(ze, a_reset_before_the_wait_is_reached_stalls_until_the_next_signal)
{
	ze_command_queue_handle_t a = rig_queue(&self->rig), b = rig_queue(&self->rig);
	ze_command_list_handle_t signals = rig_list(&self->rig, 0), waits = rig_list(&self->rig, 0);
	ze_event_handle_t event = rig_event(&self->rig), gate = rig_event(&self->rig);

	CHECK(zeCommandListAppendSignalEvent(signals, event));
	CHECK(zeCommandListAppendWaitOnEvents(waits, 1, &gate));
	CHECK(zeCommandListAppendWaitOnEvents(waits, 1, &event));
	rig_submit(b, waits);
	rig_submit(a, signals);
	CHECK(zeEventHostSynchronize(event, FOREVER));
	CHECK(zeEventHostReset(event));
	CHECK(zeEventHostSignal(gate));
	do {
		ASSERT_EQ(ZE_RESULT_NOT_READY, zeCommandQueueSynchronize(b, 5 * MILLISECOND));
	} while (!strstr(rig_log(), "halter: stall:"));
	EXPECT_TRUE(rig_heard("zeEventHostReset"));
	CHECK(zeEventHostSignal(event));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeCommandQueueSynchronize(b, FOREVER));
}

TEST_F(ze, a_command_waits_for_all_of_many)
{
	ze_event_pool_handle_t pool = rig_pool(&self->rig, 40, 0);
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	ze_event_handle_t events[40];

	for (int i = 0; i < 40; i++)
		events[i] = rig_event_of(&self->rig, pool, i);
	CHECK(zeCommandListAppendWaitOnEvents(list, 40, events));
	for (int i = 0; i < 40; i++) {
		EXPECT_EQ(ZE_RESULT_NOT_READY, zeCommandListHostSynchronize(list, 0));
		CHECK(zeEventHostSignal(events[i]));
	}
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeCommandListHostSynchronize(list, FOREVER));
}

TEST_F(ze, kernel_timestamps_span_the_kernel)
{
	ze_event_pool_handle_t pool = rig_pool(&self->rig, 1, ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP);
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	ze_event_handle_t event = rig_event_of(&self->rig, pool, 0);
	int *words = rig_memory(&self->rig, 2 * sizeof(int));
	ze_kernel_handle_t kernel = spinner(&self->rig, words, 0);
	ze_synchronized_timestamp_result_ext_t synchronized;
	ze_event_query_kernel_timestamps_results_ext_properties_t results = {
		.pSynchronizedTimestampsBuffer = &synchronized,
	};
	ze_kernel_timestamp_result_t times, again;
	uint64_t host, before, during, after;
	uint32_t count = 0;

	CHECK(zeDeviceGetGlobalTimestamps(self->rig.device, &host, &before));
	CHECK(zeCommandListAppendLaunchKernel(list, kernel, GROUPS(1, 1, 1), event, 0, NULL));
	while (!__atomic_load_n(&words[1], __ATOMIC_RELAXED))
		usleep(100);
	CHECK(zeDeviceGetGlobalTimestamps(self->rig.device, &host, &during));
	EXPECT_EQ(ZE_RESULT_NOT_READY, zeEventQueryKernelTimestamp(event, &times));
	__atomic_store_n(&words[0], 1, __ATOMIC_RELAXED);
	CHECK(zeEventHostSynchronize(event, FOREVER));
	CHECK(zeDeviceGetGlobalTimestamps(self->rig.device, &host, &after));

	CHECK(zeEventQueryKernelTimestamp(event, &times));
	EXPECT_TRUE(before <= times.global.kernelStart && times.global.kernelStart <= during);
	EXPECT_TRUE(during <= times.context.kernelEnd && times.context.kernelEnd <= after);
	CHECK(zeEventQueryTimestampsExp(event, self->rig.device, &count, NULL));
	ASSERT_EQ(1, count);
	CHECK(zeEventQueryTimestampsExp(event, self->rig.device, &count, &again));
	EXPECT_EQ(0, memcmp(&times, &again, sizeof(times)));
	CHECK(zeEventQueryKernelTimestampsExt(event, self->rig.device, &count, &results));
	EXPECT_EQ(times.global.kernelEnd, synchronized.global.kernelEnd);
}

TEST_F(ze, queries_give_what_creation_was_given)
{
	ze_event_pool_handle_t pool = rig_pool(&self->rig, 100000, 0), found;
	ze_context_handle_t context;
	ze_event_handle_t event;
	uint32_t flags;

	CHECK(zeEventCreate(pool, DESC(event, EVENT, .index = 99999, .signal = 4, .wait = 2),
			    &event));
	CHECK(zeEventGetEventPool(event, &found));
	EXPECT_EQ(pool, found);
	CHECK(zeEventGetSignalScope(event, &flags));
	EXPECT_EQ(4, flags);
	CHECK(zeEventGetWaitScope(event, &flags));
	EXPECT_EQ(2, flags);
	CHECK(zeEventPoolGetFlags(pool, &flags));
	EXPECT_EQ(ZE_EVENT_POOL_FLAG_HOST_VISIBLE, flags);
	CHECK(zeEventPoolGetContextHandle(pool, &context));
	EXPECT_EQ(self->rig.context, context);
	CHECK(zeEventDestroy(event));
}

static ze_result_t create_pool(struct rig *rig, uint32_t count, ze_event_pool_flags_t flags)
{
	ze_event_pool_handle_t pool;

	return zeEventPoolCreate(rig->context,
				 DESC(event_pool, EVENT_POOL, .flags = flags, .count = count), 0,
				 NULL, &pool);
}

TEST_F(ze, bad_arguments_are_refused)
{
	ze_event_pool_handle_t pool = rig_pool(&self->rig, 2, 0);
	ze_event_handle_t event = rig_event_of(&self->rig, pool, 0);
	ze_ipc_event_pool_handle_t handle = {};
	ze_kernel_timestamp_result_t times;

	EXPECT_REFUSED(INVALID_SIZE, "is 0", create_pool(&self->rig, 0, 0));
	EXPECT_REFUSED(INVALID_ENUMERATION, "0x100", create_pool(&self->rig, 1, 0x100));
	EXPECT_REFUSED(UNSUPPORTED_SIZE, "65536",
		       create_pool(&self->rig, 65537, ZE_EVENT_POOL_FLAG_IPC));
	EXPECT_REFUSED(INVALID_ARGUMENT, "has 2 events",
		       zeEventCreate(pool, DESC(event, EVENT, .index = 2), &event));
	EXPECT_REFUSED(INVALID_ENUMERATION, "wait scope",
		       zeEventCreate(pool, DESC(event, EVENT, .wait = 8), &event));
	EXPECT_REFUSED(INVALID_NULL_POINTER, "descriptor", zeEventCreate(pool, NULL, &event));
	EXPECT_REFUSED(INVALID_SYNCHRONIZATION_OBJECT, "TIMESTAMP",
		       zeEventQueryKernelTimestamp(event, &times));
	EXPECT_REFUSED(INVALID_SYNCHRONIZATION_OBJECT, "FLAG_IPC",
		       zeEventPoolGetIpcHandle(pool, &handle));
	EXPECT_REFUSED(INVALID_ARGUMENT, "not opened", zeEventPoolCloseIpcHandle(pool));
	EXPECT_REFUSED(INVALID_ARGUMENT, "damaged",
		       zeEventPoolOpenIpcHandle(self->rig.context, handle, &pool));
}

/* Waits on the device for event 0 of the pool whose handle comes by @fd, and signals event 1. */
static int answer(int fd)
{
	ze_ipc_event_pool_handle_t handle;
	ze_event_pool_handle_t pool;
	ze_command_list_handle_t list;
	ze_event_handle_t ping, pong;
	struct rig rig;

	if (read(fd, &handle, sizeof(handle)) != sizeof(handle))
		return 1;
	rig_open(&rig);
	CHECK(zeEventPoolOpenIpcHandle(rig.context, handle, &pool));
	CHECK(zeEventCreate(pool, DESC(event, EVENT, .index = 0), &ping));
	CHECK(zeEventCreate(pool, DESC(event, EVENT, .index = 1), &pong));
	list = rig_immediate(&rig, 0);
	CHECK(zeCommandListAppendBarrier(list, pong, 1, &ping));
	CHECK(zeCommandListHostSynchronize(list, FOREVER));
	CHECK(zeEventDestroy(pong));
	CHECK(zeEventDestroy(ping));
	CHECK(zeEventPoolCloseIpcHandle(pool));
	rig_close(&rig);
	return 0;
}

/* The child is older than the pool, so it inherits nothing of it. */
TEST_F(ze, only_the_module_shares_a_pool_with_another_process)
{
	ze_ipc_event_pool_handle_t handle;
	ze_event_pool_handle_t pool;
	int fds[2], status;
	pid_t child;

	if (!rig_has_module()) {
		pool = rig_pool(&self->rig, 2, ZE_EVENT_POOL_FLAG_IPC);
		EXPECT_REFUSED(UNSUPPORTED_FEATURE, "module",
			       zeEventPoolGetIpcHandle(pool, &handle));
		return;
	}
	ASSERT_EQ(0, pipe(fds));
	child = fork();
	if (!child) {
		close(fds[1]);
		_exit(answer(fds[0]));
	}
	pool = rig_pool(&self->rig, 2, ZE_EVENT_POOL_FLAG_IPC);
	CHECK(zeEventPoolGetIpcHandle(pool, &handle));
	CHECK(zeEventHostSignal(rig_event_of(&self->rig, pool, 0)));
	ASSERT_EQ(sizeof(handle), write(fds[1], &handle, sizeof(handle)));
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeEventQueryStatus(rig_event_of(&self->rig, pool, 1)));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeEventPoolPutIpcHandle(self->rig.context, handle));
	close(fds[0]);
	close(fds[1]);
}

TEST_HARNESS_MAIN
