// SPDX-License-Identifier: MIT
#include <errno.h>
#include <time.h>

#include "steps.h"

static const char source[] = "kernel void endless(void) { for (;;); }\n"
			     "kernel void held(volatile global int *flags)\n"
			     "{\n"
			     "	atomic_xchg(&flags[0], 1);\n"
			     "	while (!atomic_or(&flags[1], 0));\n"
			     "}\n";

cl_event step_store(struct rig *rig, cl_command_queue queue, cl_mem cell, cl_int value,
		    cl_event after)
{
	cl_event *event = rig_event(rig);

	CHECK(clEnqueueFillBuffer(queue, cell, &value, sizeof(value), 0, sizeof(value), !!after,
				  after ? &after : NULL, event));
	return *event;
}

cl_event step_groups(struct rig *rig, cl_command_queue queue, cl_kernel kernel, size_t groups,
		     cl_event after)
{
	cl_event *event = rig_event(rig);
	const size_t one = 1;

	CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &groups, &one, !!after,
				     after ? &after : NULL, event));
	CHECK(clFlush(queue));
	return *event;
}

cl_event step_launch(struct rig *rig, cl_command_queue queue, cl_kernel kernel, cl_event after)
{
	return step_groups(rig, queue, kernel, 1, after);
}

cl_event running(cl_event event)
{
	while (event_status(event) > CL_RUNNING)
		sleep_ms(1);
	return event;
}

cl_event_progress_halter progress_of(cl_event event)
{
	cl_event_progress_halter progress;

	CHECK(clGetEventInfo(event, CL_EVENT_PROGRESS_HALTER, sizeof(progress), &progress, NULL));
	return progress;
}

cl_mem cell_new(struct rig *rig)
{
	return rig_buffer(rig, sizeof(cl_int), NULL);
}

cl_int cell_value(struct rig *rig, cl_mem cell)
{
	cl_int value;

	CHECK(clEnqueueReadBuffer(rig_queue(rig, 0), cell, CL_TRUE, 0, sizeof(value), &value, 0,
				  NULL, NULL));
	return value;
}

cl_kernel endless_kernel(struct rig *rig, cl_uint limit_ms)
{
	cl_kernel kernel = rig_kernel(rig, source, "endless", NULL);

	CHECK(__ti_set_kernel_timeout_ms(kernel, limit_ms));
	return kernel;
}

void held_init(struct rig *rig, struct held *held, cl_uint limit_ms)
{
	*held = (struct held){ .kernel = rig_kernel(rig, source, "held", NULL) };
	held->flags = rig_host_buffer(rig, 2 * sizeof(cl_int), held);
	SET_ARG(held->kernel, 0, held->flags);
	CHECK(__ti_set_kernel_timeout_ms(held->kernel, limit_ms));
}

void held_release(struct held *held, unsigned int ms)
{
	while (!__atomic_load_n(&held->started, __ATOMIC_ACQUIRE))
		sleep_ms(1);
	sleep_ms(ms);
	__atomic_store_n(&held->released, 1, __ATOMIC_RELEASE);
}

static void CL_CALLBACK take_notice(cl_event event, cl_int status, void *data)
{
	struct notice *notice = data;

	notice->event = event;
	notice->status = status;
	__atomic_fetch_add(&notice->calls, 1, __ATOMIC_RELAXED);
	sem_post(&notice->called);
}

void notice_ask(struct notice *notice, cl_event event, cl_int status)
{
	*notice = (struct notice){};
	sem_init(&notice->called, 0, 0);
	CHECK(clSetEventCallback(event, status, take_notice, notice));
}

cl_int notice_wait(struct notice *notice)
{
	while (sem_wait(&notice->called))
		;
	return notice->status;
}

void sleep_ms(unsigned int ms)
{
	struct timespec left = { .tv_sec = ms / 1000, .tv_nsec = ms % 1000 * 1000000L };

	while (nanosleep(&left, &left) && errno == EINTR)
		;
}

uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ull + now.tv_nsec;
}
