// SPDX-License-Identifier: MIT
/*
 * Stalls, under each policy. OpenCL has no rings and no reuse, since a command can wait only for
 * events that exist, and none can be reset.
 */
#include <sys/mman.h>

#include "fixture.h"
#include "steps.h"

#define SEVERAL_GRACES_MS 100

FIXTURE(stall)
{
	struct rig rig;
	int log;
	cl_event gate;
	cl_mem cell;
	char text[4096];
};

FIXTURE_VARIANT(stall)
{
	const char *deadlock;
	bool is_limited;
};

FIXTURE_VARIANT_ADD(stall, breaking){ "break", false };
FIXTURE_VARIANT_ADD(stall, warning){ "warn", false };
FIXTURE_VARIANT_ADD(stall, refusing){ "refuse", false };
FIXTURE_VARIANT_ADD(stall, limited){ "break", true };

/* What the helpers need to use the harness's macros. */
#define CASE struct __test_metadata *_metadata, FIXTURE_DATA(stall) * self
#define HERE _metadata, self

static void open_rig(CASE)
{
	rig_open(&self->rig, 0);
	self->gate = rig_user_event(&self->rig);
	self->cell = cell_new(&self->rig);
}

FIXTURE_SETUP(stall)
{
	self->log = memfd_create("log", MFD_CLOEXEC);
	ASSERT_LE(0, self->log);
	snprintf(self->text, sizeof(self->text), "/proc/self/fd/%d", self->log);
	setenv("HALTER_LOG", self->text, 1);
	setenv("HALTER_GRACE", "20ms", 1);
	setenv("HALTER_DEADLOCK", variant->deadlock, 1);
	setenv("HALTER_STALL_LIMIT", variant->is_limited ? "40ms" : "none", 1);
}

FIXTURE_TEARDOWN(stall)
{
	rig_close(&self->rig);
	close(self->log);
}

static const char *read_log(CASE)
{
	ssize_t length = pread(self->log, self->text, sizeof(self->text) - 1, 0);

	ASSERT_LE(0, length);
	self->text[length] = '\0';
	return self->text;
}

/* The log has the text, which is given as for printf(). */
#define EXPECT_LOGGED(...)                                          \
	do {                                                        \
		char part_[512];                                    \
		snprintf(part_, sizeof(part_), __VA_ARGS__);        \
		EXPECT_NE(NULL, strstr(read_log(HERE), part_))      \
		TH_LOG("\"%s\" is not in:\n%s", part_, self->text); \
	} while (0)

static void *set_when_told(void *data)
{
	FIXTURE_DATA(stall) *self = data;

	rig_await(&self->rig, "halter: stall:");
	sleep_ms(SEVERAL_GRACES_MS);
	CHECK(clSetUserEventStatus(self->gate, CL_COMPLETE));
	return NULL;
}

static void expect_one_report(CASE)
{
	EXPECT_LOGGED("halter: stall: nothing that can run will signal user event %p\n",
		      (void *)self->gate);
	EXPECT_LOGGED("Event: made by clCreateUserEvent, called from ");
	EXPECT_LOGGED("Cause: the host has not set its status\n");
	EXPECT_EQ(NULL, strstr(self->text + 1, "halter: "));
	rig_await(&self->rig, self->text);
}

static void wait_by_finish(CASE, cl_event last)
{
	CHECK(clFinish(self->rig.queue));
}

static void wait_for_event(CASE, cl_event last)
{
	final_status(last);
}

static void wait_by_polling(CASE, cl_event last)
{
	while (event_status(last) > CL_COMPLETE)
		sleep_ms(1);
}

static void wait_by_reading(CASE, cl_event last)
{
	cl_int value;

	rig_read(&self->rig, self->cell, &value, sizeof(value));
}

static void expect_stall(CASE, bool is_limited, void (*wait)(CASE, cl_event last), const char *call)
{
	pthread_t thread;
	cl_event last;

	open_rig(HERE);
	last = step_store(&self->rig, self->rig.queue, self->cell, 1, self->gate);
	last = step_store(&self->rig, self->rig.queue, self->cell, 2, last);
	if (is_limited) {
		wait(HERE, last);
		EXPECT_LOGGED("Outcome: the commands have failed, after 40 ms (--stall-limit)\n");
		EXPECT_EQ(WAIT_LIST_FAILED, event_status(last));
		EXPECT_EQ(0, cell_value(&self->rig, self->cell));
	} else {
		ASSERT_EQ(0, pthread_create(&thread, NULL, set_when_told, self));
		wait(HERE, last);
		pthread_join(thread, NULL);
		EXPECT_LOGGED("The host waits for [1] in %s, called from ", call);
		EXPECT_LOGGED("Release: clSetUserEventStatus on it would end the stall\n");
		EXPECT_EQ(2, cell_value(&self->rig, self->cell));
		expect_one_report(HERE);
	}
	EXPECT_LOGGED("] command 1 of queue %p\n      enqueued by clEnqueue",
		      (void *)self->rig.queue);
	EXPECT_LOGGED("      waits for user event %p\n", (void *)self->gate);
}

TEST_F(stall, d8_the_host_finishes_the_queue)
{
	expect_stall(HERE, variant->is_limited, wait_by_finish, "clFinish");
}

TEST_F(stall, d8_the_host_waits_for_an_event)
{
	expect_stall(HERE, variant->is_limited, wait_for_event, "clWaitForEvents");
}

TEST_F(stall, d8_the_host_polls)
{
	expect_stall(HERE, variant->is_limited, wait_by_polling, "clGetEventInfo");
}

TEST_F(stall, d8_the_host_blocks_in_a_read)
{
	expect_stall(HERE, variant->is_limited, wait_by_reading, "clEnqueueReadBuffer");
}

static void *wait_in_thread(void *event)
{
	final_status(event);
	return NULL;
}

TEST_F(stall, d8_threads_wait_for_different_commands_of_a_queue)
{
	pthread_t threads[3];

	/* Long enough for each thread to wake several times within it. */
	setenv("HALTER_GRACE", "600ms", 1);
	if (variant->is_limited)
		setenv("HALTER_STALL_LIMIT", "10m", 1);
	open_rig(HERE);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++) {
		cl_event store = step_store(&self->rig, self->rig.queue, self->cell, 1, self->gate);

		ASSERT_EQ(0, pthread_create(&threads[i], NULL, wait_in_thread, store));
	}
	set_when_told(self);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		pthread_join(threads[i], NULL);
	expect_one_report(HERE);
}

TEST_F(stall, d8_the_host_is_the_only_waiter)
{
	pthread_t thread;

	open_rig(HERE);
	if (variant->is_limited) {
		EXPECT_EQ(WAIT_LIST_FAILED, final_status(self->gate));
		EXPECT_LOGGED("Outcome: the event fails, after 40 ms (--stall-limit)\n");
	} else {
		ASSERT_EQ(0, pthread_create(&thread, NULL, set_when_told, self));
		EXPECT_EQ(CL_COMPLETE, final_status(self->gate));
		pthread_join(thread, NULL);
		expect_one_report(HERE);
	}
	EXPECT_LOGGED("The host waits for it in clWaitForEvents, called from ");
}

TEST_F(stall, d14_a_gate_that_the_host_does_not_wait_for)
{
	cl_event store;

	if (variant->is_limited)
		setenv("HALTER_STALL_LIMIT", "10m", 1);
	open_rig(HERE);
	store = step_store(&self->rig, self->rig.queue, self->cell, 1, self->gate);
	sleep_ms(SEVERAL_GRACES_MS);
	CHECK(clSetUserEventStatus(self->gate, CL_COMPLETE));
	EXPECT_EQ(CL_COMPLETE, final_status(store));
	EXPECT_STREQ("", read_log(HERE));
}

TEST_F(stall, d14_a_callback_is_no_waiter)
{
	struct notice notice;

	open_rig(HERE);
	notice_ask(&notice, self->gate, CL_COMPLETE);
	sleep_ms(SEVERAL_GRACES_MS);
	CHECK(clSetUserEventStatus(self->gate, CL_COMPLETE));
	EXPECT_EQ(CL_COMPLETE, notice_wait(&notice));
	EXPECT_STREQ("", read_log(HERE));
}

static void *release_later(void *held)
{
	held_release(held, SEVERAL_GRACES_MS);
	return NULL;
}

TEST_F(stall, d14_a_wait_behind_a_long_kernel)
{
	static struct held held;
	pthread_t thread;
	cl_event event;

	open_rig(HERE);
	held_init(&self->rig, &held, 0);
	event = step_launch(&self->rig, self->rig.queue, held.kernel, NULL);
	event = step_store(&self->rig, rig_queue(&self->rig, 0), self->cell, 1, event);
	ASSERT_EQ(0, pthread_create(&thread, NULL, release_later, &held));
	EXPECT_EQ(CL_COMPLETE, final_status(event));
	pthread_join(thread, NULL);
	EXPECT_STREQ("", read_log(HERE));
}

TEST_F(stall, d15_a_user_event_is_released_unset)
{
	cl_event gate, launch;
	cl_kernel kernel;

	setenv("HALTER_GRACE", "10m", 1);
	if (variant->is_limited)
		setenv("HALTER_STALL_LIMIT", "10m", 1);
	open_rig(HERE);
	kernel = endless_kernel(&self->rig, 0);
	gate = clCreateUserEvent(self->rig.context, NULL);
	launch = step_launch(&self->rig, self->rig.queue, kernel, gate);
	CHECK(clReleaseEvent(gate));
	EXPECT_LOGGED(
		"halter: stall: user event %p lost its last handle while a command waited for it\n"
		"  [1] command 1 of queue %p, kernel 'endless'\n",
		(void *)gate, (void *)self->rig.queue);
	EXPECT_EQ(WAIT_LIST_FAILED, final_status(launch));
	rig_await(&self->rig, self->text);
}

TEST_F(stall, a_user_event_that_nothing_awaits_goes_in_silence)
{
	open_rig(HERE);
	CHECK(clReleaseEvent(clCreateUserEvent(self->rig.context, NULL)));
	EXPECT_STREQ("", read_log(HERE));
}

TEST_HARNESS_MAIN
