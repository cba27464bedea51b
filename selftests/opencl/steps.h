/* SPDX-License-Identifier: MIT */
/* Small commands and callbacks from which tests of order and outcome are put together. */
#ifndef HALTER_SELFTESTS_OPENCL_STEPS_H
#define HALTER_SELFTESTS_OPENCL_STEPS_H

#include <semaphore.h>
#include <stdint.h>

#include "support.h"

/* Each of these enqueues a command that waits for @after, unless that is NULL. */
cl_event step_store(struct rig *rig, cl_command_queue queue, cl_mem cell, cl_int value,
		    cl_event after);
cl_event step_launch(struct rig *rig, cl_command_queue queue, cl_kernel kernel, cl_event after);

/* Launches @groups work-groups of one work-item. */
cl_event step_groups(struct rig *rig, cl_command_queue queue, cl_kernel kernel, size_t groups,
		     cl_event after);

/* Waits until the command has started. */
cl_event running(cl_event event);

cl_event_progress_halter progress_of(cl_event event);

/* A buffer of one int, which starts as zero. */
cl_mem cell_new(struct rig *rig);

/* Reads through a queue of its own, so it waits for no other command. */
cl_int cell_value(struct rig *rig, cl_mem cell);

/* A kernel that never ends, with a limit of @limit_ms. */
cl_kernel endless_kernel(struct rig *rig, cl_uint limit_ms);

/* A kernel that runs until the host lets it go. */
struct held {
	_Alignas(128) cl_int started;
	cl_int released;
	cl_kernel kernel;
	cl_mem flags;
};

void held_init(struct rig *rig, struct held *held, cl_uint limit_ms);

/* Waits for the kernel to start, keeps it running for @ms more, and lets it go. */
void held_release(struct held *held, unsigned int ms);

/* What an event callback was told. */
struct notice {
	sem_t called;
	cl_event event;
	cl_int status;
	unsigned int calls;
};

void notice_ask(struct notice *notice, cl_event event, cl_int status);
cl_int notice_wait(struct notice *notice);

void sleep_ms(unsigned int ms);
uint64_t now_ns(void);

#endif
