// SPDX-License-Identifier: MIT
/* Small launches are staged, left to the thread that waits, and run whole. None of that may show. */
#define QUEUE_PROPERTIES LIMITED
#include "fixture.h"

#include <linux/perf_event.h>
#include <poll.h>
#include <sys/syscall.h>

#include "steps.h"

/* More than can be staged at once. */
#define MANY 1000

static const char source[] =
	"kernel void next(volatile global int *n, int i) { if (*n == i) *n = i + 1; }\n"
	"kernel void count(volatile global int *n) { atomic_inc(n); }\n"
	"kernel void meet(volatile global int *n, int all) { atomic_inc(n); while (*n < all); }\n";

/* A kernel whose first argument the host can watch. */
struct counter {
	_Alignas(128) cl_int value;
	cl_kernel kernel;
	cl_int launches;
};

static void counter_init(struct counter *counter, struct rig *rig, const char *name)
{
	*counter = (struct counter){ .kernel = rig_kernel(rig, source, name, NULL) };
	SET_ARG(counter->kernel, 0, rig_host_buffer(rig, sizeof(cl_int), &counter->value));
}

static void launch(cl_command_queue queue, cl_kernel kernel, size_t groups)
{
	CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &groups, &(size_t){ 1 }, 0, NULL,
				     NULL));
}

/* The value keeps up only if they run in order. */
static void count_on(struct counter *counter, cl_command_queue queue, int times)
{
	while (times--) {
		SET_ARG(counter->kernel, 1, counter->launches++);
		launch(queue, counter->kernel, 1);
	}
}

static void await_value(struct counter *counter, cl_int value)
{
	while (__atomic_load_n(&counter->value, __ATOMIC_ACQUIRE) != value)
		sleep_ms(1);
}

TEST_F(cl, launches_keep_their_order_among_other_commands)
{
	struct rig *rig = &self->rig;
	struct counter counter;

	counter_init(&counter, rig, "next");
	for (int run = 1; run < MANY; run *= 3) {
		count_on(&counter, rig->queue, run);
		SET_ARG(counter.kernel, 1, counter.launches++);
		EXPECT_EQ(CL_COMPLETE,
			  final_status(step_launch(rig, rig->queue, counter.kernel, NULL)));
		ASSERT_EQ(counter.launches, counter.value);
		count_on(&counter, rig->queue, run);
		CHECK(clFinish(rig->queue));
		ASSERT_EQ(counter.launches, counter.value);
	}
}

TEST_F(cl, launches_start_with_no_flush_and_no_queue)
{
	struct rig *rig = &self->rig;
	struct counter counter;
	struct held held;

	counter_init(&counter, rig, "next");
	held_init(rig, &held, 0);
	for (int run = 1; run < MANY; run *= 5) {
		cl_command_queue queue = clCreateCommandQueue(rig->context, rig->device, 0, NULL);

		held.started = 0;
		held.released = 0;
		launch(queue, held.kernel, 1);
		count_on(&counter, queue, run);
		CHECK(clReleaseCommandQueue(queue));
		held_release(&held, 0);
		await_value(&counter, counter.launches);
	}
}

TEST_F(cl, a_launch_starts_though_the_host_has_always_waited_before)
{
	struct counter counter;

	counter_init(&counter, &self->rig, "next");
	for (int round = 0; round < 4; round++) {
		for (int i = 0; i < 100; i++) {
			count_on(&counter, self->rig.queue, 1);
			CHECK(clFinish(self->rig.queue));
		}
		count_on(&counter, self->rig.queue, 1 + round);
		await_value(&counter, counter.launches);
	}
}

TEST_F(cl, launches_go_on_behind_one_that_fails)
{
	struct rig *rig = &self->rig;
	cl_event gate = rig_user_event(rig);
	struct counter counter;

	counter_init(&counter, rig, "next");
	count_on(&counter, rig->queue, 1);
	launch(rig->queue, endless_kernel(rig, 50), 1);
	count_on(&counter, rig->queue, 10);
	await_value(&counter, counter.launches);
	rig_await(rig, "halter: timeout:");

	step_launch(rig, rig->queue, counter.kernel, gate);
	count_on(&counter, rig->queue, 10);
	CHECK(clSetUserEventStatus(gate, -1));
	await_value(&counter, counter.launches);
}

/* Each use is of an event whose command has just been put behind one that has yet to end. */
TEST_F(cl, the_event_of_a_staged_launch_serves_as_any_other)
{
	struct rig *rig = &self->rig;
	cl_event event, waiter, cancelled;
	struct pollfd entry = { .events = POLLIN };
	struct counter counter;
	struct notice notice;
	struct held held;

	counter_init(&counter, rig, "count");
	held_init(rig, &held, 0);
	/* The events that follow get fences that have been signalled. */
	for (int i = 0; i < 20; i++)
		launch(rig->queue, counter.kernel, 1);
	CHECK(clFinish(rig->queue));

	running(step_launch(rig, rig->queue, held.kernel, NULL));
	event = step_launch(rig, rig->queue, counter.kernel, NULL);
	EXPECT_EQ(CL_SUBMITTED, event_status(event));
	waiter = step_launch(rig, rig_queue(rig, 0), counter.kernel, event);
	notice_ask(&notice, step_launch(rig, rig->queue, counter.kernel, NULL), CL_COMPLETE);
	CHECK(clCreateEventFdHALTER(step_launch(rig, rig->queue, counter.kernel, NULL), &entry.fd));
	cancelled = step_launch(rig, rig->queue, counter.kernel, NULL);
	CHECK(clCancelCommandHALTER(cancelled));
	launch(rig->queue, counter.kernel, 1);
	sleep_ms(20);
	EXPECT_EQ(CL_SUBMITTED, event_status(waiter));
	EXPECT_EQ(0, notice.calls);
	EXPECT_EQ(0, poll(&entry, 1, 0));

	held_release(&held, 0);
	await_value(&counter, 20 + 5);
	EXPECT_EQ(CL_COMPLETE, notice_wait(&notice));
	EXPECT_EQ(1, poll(&entry, 1, -1));
	EXPECT_EQ(CL_COMMAND_CANCELED_HALTER, final_status(cancelled));
	close(entry.fd);
}

TEST_F(cl, no_launch_runs_once_its_context_is_terminated)
{
	const cl_context_properties terminable[] = { CL_CONTEXT_TERMINATE_KHR, CL_TRUE, 0 };
	struct counter counter;
	struct rig rig;

	rig_open_with(&rig, terminable, 0);
	counter_init(&counter, &rig, "next");
	launch(rig.queue, endless_kernel(&rig, 0), 1);
	count_on(&counter, rig.queue, 10);
	ASSERT_EQ(CL_SUCCESS, clTerminateContextKHR(rig.context));
	rig_close(&rig);
	sleep_ms(20);
	EXPECT_EQ(0, counter.value);
}

struct sharer {
	pthread_t thread;
	cl_command_queue queue;
	cl_kernel kernel;
};

static void *share_queue(void *data)
{
	struct sharer *sharer = data;

	for (int i = 1; i <= MANY; i++) {
		launch(sharer->queue, sharer->kernel, 1 + i % 2);
		if (i % 300 == 0)
			CHECK(clFinish(sharer->queue));
	}
	return NULL;
}

TEST_F(cl, threads_launch_into_one_queue)
{
	struct sharer sharers[3];
	struct counter counter;

	counter_init(&counter, &self->rig, "count");
	for (size_t i = 0; i < ARRAY_SIZE(sharers); i++) {
		sharers[i] = (struct sharer){ .queue = self->rig.queue, .kernel = counter.kernel };
		ASSERT_EQ(0, pthread_create(&sharers[i].thread, NULL, share_queue, &sharers[i]));
	}
	for (size_t i = 0; i < ARRAY_SIZE(sharers); i++)
		ASSERT_EQ(0, pthread_join(sharers[i].thread, NULL));
	await_value(&counter, ARRAY_SIZE(sharers) * MANY * 3 / 2);
}

TEST_F(cl, a_kernel_that_has_been_brief_is_shared_out_when_it_is_not)
{
	struct counter counter;

	if (QUERY(cl_uint, Device, self->rig.device, CL_DEVICE_MAX_COMPUTE_UNITS) < 2)
		SKIP(return, "there is one unit");
	counter_init(&counter, &self->rig, "meet");
	for (int i = 0; i <= 20; i++) {
		counter.value = 0;
		SET_ARG(counter.kernel, 1, i < 20 ? 0 : 2);
		launch(self->rig.queue, counter.kernel, 2);
		CHECK(clFinish(self->rig.queue));
		ASSERT_EQ(2, counter.value);
	}
}

/* Counts the system calls of this thread, and of those that it goes on to start. */
static int open_call_counter(void)
{
	FILE *file = fopen("/sys/kernel/tracing/events/raw_syscalls/sys_enter/id", "re");
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attr),
		.inherit = 1,
	};
	char id[32];

	if (!file)
		return -1;
	attr.config = fgets(id, sizeof(id), file) ? strtoull(id, NULL, 10) : 0;
	fclose(file);
	return (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

/* Since it was last called, and without its own. */
static long count_calls(int fd)
{
	static uint64_t last;
	uint64_t before = last;

	if (read(fd, &last, sizeof(last)) != sizeof(last))
		abort();
	return (long)(last - before - 1);
}

/* Timers add a few calls now and then, so single launches are judged by the most of them. */
TEST(system_calls_on_the_module)
{
	const int fd = open_call_counter();
	struct counter counter;
	long calls = 0, within = 0;
	struct rig rig;

	if (strcmp(getenv("HALTER_DEVICE") ?: "", "module") != 0)
		SKIP(return, "the embedded device makes no calls of its own");
	ASSERT_GE(fd, 0);
	rig_open(&rig, 0);
	counter_init(&counter, &rig, "count");
	rig_run(&rig, counter.kernel, 1, 1);

	count_calls(fd);
	for (int i = 0; i < MANY; i++) {
		long made;

		launch(rig.queue, counter.kernel, 1);
		CHECK(clFinish(rig.queue));
		made = count_calls(fd);
		calls += made;
		within += made <= 3;
	}
	TH_LOG("launch and wait: %.2f calls, and at most 3 in %ld of %d", (double)calls / MANY,
	       within, MANY);
	EXPECT_GT(calls, MANY);
	EXPECT_LT(calls, 4 * MANY);
	EXPECT_GT(within, MANY * 3 / 4);

	count_calls(fd);
	for (int i = 0; i < 10 * MANY; i++)
		launch(rig.queue, counter.kernel, 1);
	CHECK(clFinish(rig.queue));
	calls = count_calls(fd);
	TH_LOG("launch in a burst: %.2f calls", (double)calls / (10 * MANY));
	EXPECT_LT(calls, 2 * 10 * MANY);

	EXPECT_EQ(1 + 11 * MANY, counter.value);
	rig_close(&rig);
	close(fd);
}

TEST_HARNESS_MAIN
