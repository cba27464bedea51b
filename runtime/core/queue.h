/* SPDX-License-Identifier: MIT */
/* Command queues. A command reaches the device by the time that it could start, with no flush. */
#ifndef HALTER_CORE_QUEUE_H
#define HALTER_CORE_QUEUE_H

#include "core/device.h"
#include "core/origin.h"
#include "core/report.h"

/* Commands are ordered only by their wait lists and by barriers. */
#define CORE_QUEUE_OUT_OF_ORDER (1u << 0)
/* Events keep timestamps. */
#define CORE_QUEUE_PROFILING (1u << 1)
/* Against the process's other queues. At most one of the two. */
#define CORE_QUEUE_LOW_PRIORITY (1u << 2)
#define CORE_QUEUE_HIGH_PRIORITY (1u << 3)
/* Its commands leave half of each unit's time unused. */
#define CORE_QUEUE_THROTTLED (1u << 4)

struct core_queue;

/*
 * @device may be a copy of the device with fewer units, which lasts while commands are enqueued.
 * @listener, which may be NULL, gets the reports about the queue's commands. It must last for as
 * long as commands are enqueued; each then holds it.
 */
int core_queue_create(const struct core_device *device, unsigned int flags,
		      struct core_listener *listener, struct core_queue **queue);

/*
 * Takes CORE_QUEUE_OUT_OF_ORDER and CORE_QUEUE_PROFILING from @flags. A change of order first
 * drains the queue. No other thread may enqueue meanwhile.
 */
int core_queue_change(struct core_queue *queue, unsigned int flags);

/* What reports call the queue. It is set before any command is submitted. */
void core_queue_name(struct core_queue *queue, const void *handle);

/* Gives up the caller's handle without waiting. Outstanding commands still run. */
void core_queue_destroy(struct core_queue *queue);

/* Waits until all commands enqueued so far have retired, whether they failed or not. */
int core_queue_drain(struct core_queue *queue);

/* The same, for each queue that was made with @listener, destroyed or not. */
int core_queue_drain_all(const struct core_listener *listener);

/*
 * As core_queue_drain(), but gives -ETIME after @timeout_ns, and -EIO if a command has failed since
 * it last gave that.
 */
int core_queue_wait(struct core_queue *queue, struct core_call call, uint64_t timeout_ns);

/*
 * Aborts the queues that were made with @listener, destroyed or not: their outstanding commands end
 * as CORE_FAILED_ABORTED, and they take no more. Returns once all have ended, and retires none.
 */
int core_queue_abort_all(const struct core_listener *listener);

#endif
