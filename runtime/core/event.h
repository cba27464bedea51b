/* SPDX-License-Identifier: MIT */
/* Events: the outcome of a command, or a signal that the host gives. */
#ifndef HALTER_CORE_EVENT_H
#define HALTER_CORE_EVENT_H

#include <stdint.h>

#include "core/device.h"
#include "core/origin.h"

struct core_event;

/* A status only ever rises. All from CORE_COMPLETE on are final, and all after it are failures. */
enum core_status {
	CORE_SUBMITTED,
	CORE_RUNNING,
	CORE_COMPLETE,
	CORE_FAILED_TIMEOUT, /* the kernel was stopped at its limit */
	CORE_FAILED_DEPENDENCY, /* it never ran, because an event in its wait list failed */
	CORE_FAILED_HOST, /* core_event_signal() failed it */
	CORE_FAILED_CANCELED, /* by core_event_cancel() */
	CORE_FAILED_ABORTED, /* by core_queue_abort_all() */
	CORE_FAILED_DEADLOCK, /* it was in a ring that the device broke */
	CORE_FAILED_STALLED, /* by the stall limit, or it waited for an abandoned event */
	CORE_FAILED_DEVICE, /* the kernel faulted, or the device lacked resources or was lost */
};

/* By core_device_time(). Each is no earlier than the one before. */
struct core_times {
	uint64_t queued;
	uint64_t submitted;
	uint64_t started;
	uint64_t ended;
};

/* Makes an event that stays CORE_SUBMITTED until core_event_signal(). */
int core_event_create(const struct core_device *device, struct core_event **event);

/*
 * Ends an event from core_event_create(), as CORE_COMPLETE or with @failed as CORE_FAILED_HOST.
 * Returns -EALREADY if it has been signalled before.
 */
int core_event_signal(struct core_event *event, bool failed);

/* What reports call the event. @creation is ignored for a command's, which has its own call. */
void core_event_name(struct core_event *event, const void *handle, struct core_call creation);

void core_event_get(struct core_event *event);
/* A host's event that loses its last reference unsignalled fails, and its waiters with it. */
void core_event_put(struct core_event *event);

/*
 * Neither runs the application's code nor waits for it. So a command whose status is final has its
 * report in the log, but may not have retired yet.
 */
enum core_status core_event_status(struct core_event *event);

/* The same, for the application, which may be waiting by asking again and again. */
enum core_status core_event_poll(struct core_event *event);

/* Waits until each has ended and retired. A failed event is no error here. */
int core_event_wait(struct core_event *const *events, unsigned int count);

/* Returns -ENODATA unless @event is CORE_COMPLETE and from a queue with CORE_QUEUE_PROFILING. */
int core_event_times(struct core_event *event, struct core_times *times);

/*
 * Has the command of @event end as CORE_FAILED_CANCELED, unless it has ended or failed already.
 * It does so once the commands that its queue orders before it have. Does not wait.
 */
int core_event_cancel(struct core_event *event);

/* In units: for a dispatch, work-groups. A host's event, and a command with no work, have none. */
struct core_progress {
	uint64_t done; /* never falls; once the command has failed, it no longer rises either */
	uint64_t total;
};

struct core_progress core_event_progress(struct core_event *event);

/* Returns a new eventfd, the caller's, that becomes readable when the status is final. */
int core_event_open_fd(struct core_event *event);

/* @status is the event's status at the time of the call. */
typedef void core_event_fn(void *data, enum core_status status);

/*
 * Has @fn called once, on the callback thread, when the status is @status or higher; @status is at
 * most CORE_COMPLETE. Core holds @event until then. @fn may call any function of core.
 */
int core_event_notify(struct core_event *event, enum core_status status, core_event_fn *fn,
		      void *data);

#endif
