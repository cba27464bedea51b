/* SPDX-License-Identifier: MIT */
/* Executors: the threads, and the waiting callers, that run the slices which the device gives. */
#ifndef HALTER_CORE_EXECUTOR_H
#define HALTER_CORE_EXECUTOR_H

#include <signal.h>

#include "core/session.h"
#include "core/stage.h"

struct core_queue;

struct core_executor {
	struct core_session *session;
	struct halter_device_executor handle;
	struct core_gpu *gpu; /* that it drives, or NULL */
	bool is_guest;
	sigset_t signal_mask; /* of the thread that a guest is on */
	uint64_t coming[CORE_STAGE_BATCH]; /* cookies that it may get next, only to prefetch */
	SLIST_ENTRY(core_executor) link;
};

/* The number of @gpu's engine, or for NULL of the host's. */
uint32_t core_engine_of(const struct core_gpu *gpu);

/* Starts the resident of @gpu. For NULL, it starts one more on a CU of the device's choice. */
int core_executor_start(struct core_session *session, struct core_gpu *gpu);

/*
 * Runs the queue's slices up to @seqno on this thread, if a CU is idle, and sleeps until they have
 * ended, or until @deadline_ns. It may return early, so the caller still waits.
 */
void core_executor_help(const struct core_queue *queue, uint64_t seqno, int64_t deadline_ns);

#endif
