// SPDX-License-Identifier: MIT
/* Each program of rows.h under each policy: what becomes of it, and what Halter says. */
#include <pthread.h>
#include <sys/wait.h>

#include <kselftest_harness.h>

#include "rows.h"

/* An emulated guest may have to compile. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 300

#define GRACE "20ms"
#define LIMIT "40ms"
#define NEVER "10m"
#define SEVERAL_GRACES 80000000
#define LONG_RING 10000

#define REFUSED ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT
#define LOST ZE_RESULT_ERROR_DEVICE_LOST

enum policy {
	BREAK,
	WARN,
	REFUSE,
	WARN_WITH_LIMIT,
};

FIXTURE(hang)
{
	struct scene scene;
	enum policy policy;
};

FIXTURE_VARIANT(hang)
{
	enum policy policy;
	const char *deadlock, *stall_limit;
};

FIXTURE_VARIANT_ADD(hang, breaking){ BREAK, "break", "none" };
FIXTURE_VARIANT_ADD(hang, warning){ WARN, "warn", "none" };
FIXTURE_VARIANT_ADD(hang, refusing){ REFUSE, "refuse", "none" };
FIXTURE_VARIANT_ADD(hang, limited){ WARN_WITH_LIMIT, "warn", LIMIT };

FIXTURE_SETUP(hang)
{
	self->policy = variant->policy;
	setenv("HALTER_DEADLOCK", variant->deadlock, 1);
	setenv("HALTER_STALL_LIMIT", variant->stall_limit, 1);
	setenv("HALTER_GRACE", GRACE, 1);
}

FIXTURE_TEARDOWN(hang)
{
	if (self->scene.rig.context)
		scene_close(&self->scene);
}

/* What the helpers need to use the harness's macros. */
#define CASE struct __test_metadata *_metadata, FIXTURE_DATA(hang) * self
#define HERE _metadata, self

/* The log has the text, which is given as for printf(). */
#define EXPECT_SAID(...)                                     \
	do {                                                 \
		char text_[512];                             \
		snprintf(text_, sizeof(text_), __VA_ARGS__); \
		EXPECT_TRUE(rig_heard(text_));               \
	} while (0)

#define EVENT "event %p (index %d of pool %p)"
#define EVENT_A (void *)self->scene.a, 0, (void *)self->scene.pool
#define EVENT_B (void *)self->scene.b, 1, (void *)self->scene.pool
#define LIST(i) ((void *)self->scene.lists[i])

static unsigned int times_said(const char *text)
{
	unsigned int count = 0;

	for (const char *at = rig_log(); (at = strstr(at, text)); at++)
		count++;
	return count;
}

/* For a program that is stuck only until the host's next call, however slow that is. */
static void allow_for_the_host(CASE)
{
	if (self->policy == WARN_WITH_LIMIT)
		setenv("HALTER_STALL_LIMIT", NEVER, 1);
}

/* A kernel runs meanwhile, so that no half of the program can reach the limit. */
static void stage(CASE, row_fn *row)
{
	scene_open(&self->scene);
	if (self->policy == WARN_WITH_LIMIT)
		scene_hold(&self->scene);
	row(&self->scene);
	*self->scene.released = 1;
}

static void expect_runs(CASE, unsigned int marks)
{
	EXPECT_EQ(ZE_RESULT_SUCCESS, scene_wait(&self->scene, FOREVER));
	EXPECT_EQ(marks, scene_marks(&self->scene));
}

static void expect_fails_unrun(CASE, const char *cause)
{
	struct scene *scene = &self->scene;
	ze_command_list_handle_t list = rig_list(&scene->rig, 0);

	EXPECT_EQ(LOST, scene_wait(scene, FOREVER));
	EXPECT_TRUE(rig_heard(cause));
	EXPECT_EQ(0, scene_marks(scene));

	CHECK(scene_fill(scene, list, NULL, NULL));
	rig_submit(scene->queues[0], list);
	expect_runs(HERE, 1);
}

static void expect_stuck_until_signalled(CASE, unsigned int marks)
{
	EXPECT_EQ(ZE_RESULT_NOT_READY,
		  zeCommandQueueSynchronize(self->scene.queues[0], SEVERAL_GRACES));
	EXPECT_EQ(0, scene_marks(&self->scene));
	CHECK(zeEventHostSignal(self->scene.a));
	expect_runs(HERE, marks);
}

/* Without the refused call, @marks_if_refused commands are left. */
static void expect_ring(CASE, const char *closer, unsigned int marks_if_refused)
{
	struct scene *scene = &self->scene;

	EXPECT_SAID("Closed by: %s, called from ", closer);
	EXPECT_SAID("to signal " EVENT "\n", EVENT_A);
	EXPECT_EQ(self->policy == REFUSE ? REFUSED : ZE_RESULT_SUCCESS, scene->closing);
	if (self->policy == REFUSE) {
		EXPECT_SAID("Outcome: that call fails, and changes nothing (--deadlock refuse)");
		CHECK(zeEventHostSignal(scene->a));
		expect_runs(HERE, marks_if_refused);
	} else if (self->policy == WARN) {
		EXPECT_SAID("Release: zeEventHostSignal on event 0x");
		expect_stuck_until_signalled(HERE, scene->cell_count);
		EXPECT_EQ(0, times_said("halter: stall:"));
	} else {
		expect_fails_unrun(HERE, self->policy == BREAK ?
						 "after 20 ms (--grace), Halter has failed" :
						 "after 40 ms (--stall-limit), Halter has failed");
	}
	EXPECT_EQ(1, times_said("Closed by: "));
}

TEST_F(hang, d1_three_commands_in_a_list)
{
	stage(HERE, row_three_in_a_list);
	EXPECT_SAID("halter: deadlock: 3 commands wait for each other in a ring\n");
	for (int position = 1; position <= 3; position++)
		EXPECT_SAID("] command %d of list %p, kernel 'mark'\n"
			    "      appended by zeCommandListAppendLaunchKernel, called from ",
			    position, LIST(0));
	expect_ring(HERE, "zeCommandListAppendLaunchKernel", 2);
}

TEST_F(hang, d2_a_command_waits_for_its_own_signal)
{
	stage(HERE, row_own_signal);
	EXPECT_SAID("halter: deadlock: a command waits for the event that it signals itself\n");
	EXPECT_SAID("Fix: take the event out of the wait list");
	expect_ring(HERE, "zeCommandListAppendMemoryFill", 0);
}

TEST_F(hang, d3_wait_and_then_signal_in_one_list)
{
	stage(HERE, row_wait_then_signal);
	EXPECT_SAID("] command 1 of list %p\n      appended by zeCommandListAppendWaitOnEvents",
		    LIST(0));
	EXPECT_SAID("waits its turn behind [");
	EXPECT_SAID("Fix: put [");
	expect_ring(HERE, "zeCommandListAppendSignalEvent", 1);
}

static void expect_two_queues(CASE)
{
	EXPECT_SAID("halter: deadlock: 4 commands wait for each other in a ring\n");
	EXPECT_SAID("to signal " EVENT "\n", EVENT_B);
	for (int i = 0; i < 2; i++) {
		EXPECT_SAID("] command 2 of list %p\n", LIST(i));
		EXPECT_SAID("submitted to queue %p by zeCommandQueueExecuteCommandLists",
			    (void *)self->scene.queues[i]);
	}
	expect_ring(HERE, "zeCommandQueueExecuteCommandLists", 2);
}

TEST_F(hang, d4_two_queues)
{
	stage(HERE, row_two_queues);
	expect_two_queues(HERE);
}

TEST_F(hang, d5_two_queues_with_resets_between)
{
	stage(HERE, row_two_queues_with_resets);
	expect_two_queues(HERE);
}

TEST_F(hang, a_ring_that_two_signallers_hide_is_found_later)
{
	stage(HERE, row_two_signallers);
	EXPECT_EQ(ZE_RESULT_SUCCESS, self->scene.closing);
	if (self->policy == WARN) {
		rig_await("Outcome: the ring stays (--deadlock warn)");
		expect_stuck_until_signalled(HERE, 4);
	} else if (self->policy == WARN_WITH_LIMIT) {
		expect_fails_unrun(HERE, "after 40 ms (--stall-limit)");
	} else {
		expect_fails_unrun(HERE, "the commands have failed, after 20 ms (--grace)");
	}
	EXPECT_SAID("halter: deadlock: 4 commands wait for each other in a ring\n");
}

/* Only the child's submission closes the ring, and the child is the one that opens it. */
static void expect_half_of_a_ring(CASE, bool is_child)
{
	struct scene *scene = &self->scene;
	const bool is_refused = self->policy == REFUSE;

	*scene->released = 1;
	EXPECT_EQ(is_child && is_refused ? REFUSED : ZE_RESULT_SUCCESS, scene->closing);
	if (self->policy == BREAK || self->policy == WARN_WITH_LIMIT) {
		EXPECT_EQ(LOST, scene_wait(scene, FOREVER));
		EXPECT_EQ(0, scene_marks(scene));
	} else {
		if (is_child)
			CHECK(zeEventHostSignal(scene->a));
		expect_runs(HERE, is_child && is_refused ? 0 : 2);
	}
	if (is_refused && !is_child) {
		EXPECT_EQ(0, times_said("halter: deadlock:"));
		return;
	}
	EXPECT_SAID("halter: deadlock: 4 commands wait for each other in a ring\n");
	EXPECT_SAID("] command 1 of list %p\n", LIST(0));
	EXPECT_SAID("] a command of another process, '");
}

TEST_F(hang, d6_two_processes)
{
	int child, status;

	if (!rig_has_module())
		SKIP(return, "only the module shares events between processes");
	child = row_two_processes(&self->scene, self->policy == WARN_WITH_LIMIT);
	expect_half_of_a_ring(HERE, !child);
	if (!child)
		_exit(_metadata->exit_code);
	EXPECT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
}

TEST_F(hang, d7_a_mutable_update)
{
	stage(HERE, row_mutable_update);
	EXPECT_SAID("halter: deadlock: 2 commands wait for each other in a ring\n");
	EXPECT_SAID("changed by zeCommandListUpdateMutableCommandWaitEventsExp, called from ");
	expect_ring(HERE, "zeCommandQueueExecuteCommandLists", 0);
}

/* The host polls. */
static void expect_stall(CASE, row_fn *row, int position)
{
	stage(HERE, row);
	if (self->policy == WARN_WITH_LIMIT) {
		expect_fails_unrun(HERE, "have failed, after 40 ms (--stall-limit)");
	} else {
		while (!times_said("halter: stall:")) {
			ASSERT_EQ(ZE_RESULT_NOT_READY, zeEventQueryStatus(self->scene.b));
			usleep(1000);
		}
		EXPECT_SAID("The host waits for [1] in zeEventQueryStatus, called from ");
		EXPECT_SAID("Release: zeEventHostSignal on it would end the stall");
		expect_stuck_until_signalled(HERE, 2);
		EXPECT_EQ(1, times_said("halter: "));
	}
	EXPECT_SAID("halter: stall: nothing that can run will signal " EVENT "\n", EVENT_A);
	EXPECT_SAID("] command %d of list %p\n      appended by zeCommandListAppendMemoryFill",
		    position, LIST(0));
	EXPECT_SAID("Event: made by zeEventCreate, called from ");
	EXPECT_EQ(0, times_said("halter: deadlock:"));
}

TEST_F(hang, d8_a_wait_that_nothing_signals)
{
	expect_stall(HERE, row_no_signaller, 1);
	EXPECT_SAID("Cause: the host has not signalled it, and no submitted command does");
}

static void *signal_when_reported(void *event)
{
	rig_await("halter: stall:");
	CHECK(zeEventHostSignal(event));
	return NULL;
}

TEST_F(hang, d8_a_host_that_sleeps)
{
	pthread_t thread;

	allow_for_the_host(HERE);
	stage(HERE, row_no_signaller);
	ASSERT_EQ(0, pthread_create(&thread, NULL, signal_when_reported, self->scene.a));
	expect_runs(HERE, 2);
	pthread_join(thread, NULL);
	EXPECT_SAID("The host waits for [1] in zeCommandQueueSynchronize, called from ");
}

TEST_F(hang, d8_the_host_is_the_only_waiter)
{
	scene_open(&self->scene);
	if (self->policy == WARN_WITH_LIMIT) {
		EXPECT_EQ(LOST, zeEventHostSynchronize(self->scene.a, FOREVER));
		EXPECT_SAID("Outcome: the event fails, after 40 ms (--stall-limit)");
	} else {
		for (int more = 2; more; more -= !!times_said("halter: stall:"))
			ASSERT_EQ(ZE_RESULT_NOT_READY,
				  zeEventHostSynchronize(self->scene.a, SEVERAL_GRACES));
		EXPECT_EQ(1, times_said("halter: "));
	}
	EXPECT_SAID(EVENT "\n  The host waits for it in zeEventHostSynchronize", EVENT_A);
}

TEST_F(hang, d9_signal_reset_and_then_wait)
{
	expect_stall(HERE, row_early_reset, 3);
	EXPECT_SAID("Signalled by: command 1 of list %p\n", LIST(0));
	EXPECT_SAID("Reset by: command 2 of list %p\n"
		    "      appended by zeCommandListAppendEventReset, called from ",
		    LIST(0));
}

static void reset_by_the_host(struct scene *scene)
{
	CHECK(zeEventHostSignal(scene->a));
	CHECK(zeEventHostReset(scene->a));
	row_no_signaller(scene);
}

TEST_F(hang, d9_the_host_resets)
{
	expect_stall(HERE, reset_by_the_host, 1);
	EXPECT_SAID("Signalled by: zeEventHostSignal, called from ");
	EXPECT_SAID("Reset by: zeEventHostReset, called from ");
}

TEST_F(hang, d10_the_signaller_was_never_executed)
{
	expect_stall(HERE, row_list_not_executed, 1);
	EXPECT_SAID("Cause: list %p, which signals it, has never been executed\n"
		    "  Would be signalled by: command 1 of list %p\n",
		    LIST(1), LIST(1));
}

TEST_F(hang, a_ring_through_a_reset_awaits_the_host)
{
	expect_stall(HERE, row_host_goes_first, 1);
	EXPECT_SAID("the first signal is the host's to give");
}

static void expect_reuse(CASE, unsigned int marks, unsigned int reports)
{
	expect_runs(HERE, marks);
	EXPECT_SAID("halter: reuse: " EVENT " was signalled twice with no reset between\n",
		    EVENT_A);
	EXPECT_EQ(reports, times_said("halter: "));
}

TEST_F(hang, d11_signalled_twice)
{
	stage(HERE, row_signalled_twice);
	expect_reuse(HERE, 1, 1);
	EXPECT_SAID("First by: command 1 of list %p\n"
		    "      appended by zeCommandListAppendMemoryFill",
		    LIST(0));
	EXPECT_SAID("Again by: command 2 of list %p\n      appended by zeCommandListAppendBarrier",
		    LIST(0));
}

TEST_F(hang, d11_a_loop_that_never_resets_is_reported_once)
{
	ze_command_list_handle_t list;

	scene_open(&self->scene);
	list = rig_immediate(&self->scene.rig, 0);
	for (int i = 0; i < 100; i++) {
		CHECK(zeCommandListAppendSignalEvent(list, self->scene.a));
		CHECK(zeCommandListHostSynchronize(list, FOREVER));
	}
	expect_reuse(HERE, 0, 1);
	EXPECT_SAID("First by: command 1 of list %p\n", (void *)list);
	EXPECT_SAID("Again by: command 2 of list %p\n", (void *)list);
}

TEST_F(hang, d12_the_host_signals_first)
{
	stage(HERE, row_signalled_first);
	EXPECT_EQ(ZE_RESULT_SUCCESS, self->scene.closing);
	expect_reuse(HERE, 3, 1);
	EXPECT_SAID("First by: zeEventHostSignal, called from ");
	EXPECT_SAID("Again by: command 3 of list %p, kernel 'mark'\n", LIST(0));
}

TEST_F(hang, d13_the_host_opens_the_ring_in_time)
{
	setenv("HALTER_GRACE", NEVER, 1);
	allow_for_the_host(HERE);
	stage(HERE, row_ring_opened);
	if (self->policy == REFUSE)
		expect_runs(HERE, 2);
	else
		expect_reuse(HERE, 3, 2);
	EXPECT_EQ(1, times_said("halter: deadlock: 3 commands"));
}

static void expect_silence(CASE, row_fn *row)
{
	scene_open(&self->scene);
	row(&self->scene);
	expect_runs(HERE,
		    self->scene.cell_count < SCENE_CELLS ? self->scene.cell_count : SCENE_CELLS);
	EXPECT_STREQ("", rig_log());
}

TEST_F(hang, d14_a_wait_before_its_signaller_is_submitted)
{
	allow_for_the_host(HERE);
	expect_silence(HERE, row_late_signaller);
}

TEST_F(hang, d14_reset_and_reuse)
{
	expect_silence(HERE, row_reset_and_reuse);
}

TEST_F(hang, d14_ping_pong)
{
	allow_for_the_host(HERE);
	expect_silence(HERE, row_ping_pong);
}

TEST_F(hang, d14_many_executions_with_resets)
{
	expect_silence(HERE, row_many_executions);
}

TEST_F(hang, d14_a_wait_behind_a_long_kernel)
{
	expect_silence(HERE, row_long_kernel);
}

TEST(d14_queries_that_are_far_apart_are_no_wait)
{
	struct scene scene;

	setenv("HALTER_GRACE", "300ms", 1);
	scene_open(&scene);
	EXPECT_EQ(ZE_RESULT_NOT_READY, zeEventQueryStatus(scene.a));
	usleep(350000);
	EXPECT_EQ(ZE_RESULT_NOT_READY, zeEventQueryStatus(scene.a));
	usleep(SEVERAL_GRACES / 1000);
	EXPECT_STREQ("", rig_log());
	scene_close(&scene);
}

TEST_F(hang, d15_an_awaited_event_is_destroyed)
{
	setenv("HALTER_GRACE", NEVER, 1);
	allow_for_the_host(HERE);
	stage(HERE, row_last_handle);
	EXPECT_SAID("halter: stall: " EVENT " lost its last handle while a command waited for it\n"
		    "  [1] command 1 of list %p\n",
		    EVENT_A, LIST(0));
	expect_fails_unrun(HERE, "Outcome: the commands that wait for it have failed");
}

/* Each command waits for the event that the one before it signals. The last is in @last_list. */
static void expect_long_ring(CASE, unsigned int last_list)
{
	struct scene *scene = &self->scene;
	ze_event_pool_handle_t pool;
	ze_event_handle_t wait;

	scene_open(scene);
	pool = rig_pool(&scene->rig, LONG_RING, 0);
	wait = scene->a;
	for (int i = 1; i < LONG_RING; i++) {
		ze_event_handle_t signal = rig_event_of(&scene->rig, pool, i);

		CHECK(zeCommandListAppendBarrier(scene->lists[0], signal, 1, &wait));
		wait = signal;
	}
	CHECK(zeCommandListAppendBarrier(scene->lists[last_list], scene->a, 1, &wait));
	for (int i = 0; i < 2; i++)
		rig_submit(scene->queues[i], scene->lists[i]);
	expect_fails_unrun(HERE, "halter: deadlock: 10000 commands wait for each other in a ring");
	EXPECT_SAID("] are left out: each waits for the next\n");
	EXPECT_SAID("\n  [10000] command ");
	EXPECT_SAID("to signal " EVENT "\n", EVENT_A);
	EXPECT_GT(70, times_said("\n"));
}

TEST(a_long_ring_in_a_list_is_abridged)
{
	FIXTURE_DATA(hang) data = {};

	setenv("HALTER_GRACE", GRACE, 1);
	expect_long_ring(_metadata, &data, 0);
	scene_close(&data.scene);
}

TEST(a_long_ring_across_queues_is_abridged)
{
	FIXTURE_DATA(hang) data = {};

	setenv("HALTER_GRACE", GRACE, 1);
	expect_long_ring(_metadata, &data, 1);
	scene_close(&data.scene);
}

TEST_HARNESS_MAIN
