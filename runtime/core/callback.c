// SPDX-License-Identifier: MIT
/*
 * The thread sleeps on the device's notices, in an io_uring where it can. A watch is a job of no
 * units that leaves one, at once or when an event has ended; the thread then calls those of the
 * event's callbacks that are due.
 *
 * A notice for every command would cost each launch a wake. So commands that succeed unobserved are
 * swept up from a timer. That slows while it finds none, and stops only when the queues have been
 * empty from one sweep to the next, so a thread that launches and waits never has to start it.
 */
#include "core/callback.h"

#include <errno.h>
#include <stdlib.h>

#include "core/cap.h"
#include "core/diagnosis.h"
#include "core/job.h"
#include "core/thread.h"
#include "core/util.h"

#define NOTICE_BATCH 64

#define SHORTEST_PAUSE (5 * NS_PER_MS)
#define LONGEST_PAUSE NS_PER_S
/* Keeps the sweeps of a long out-of-order queue to a small part of the time. */
#define PAUSE_PER_COMMAND (2 * NS_PER_US)

struct core_callback {
	struct core_callback *next;
	enum core_status status;
	core_event_fn *fn;
	void *data;
};

struct timer {
	int64_t due;
	int64_t earliest; /* for a sweep that is asked for */
	uint64_t pause;
	uint64_t retirements; /* the session's, after the last sweep */
};

/* Notices that were read in the midst of a callback, to make room. The oldest is at @next. */
struct backlog {
	struct drm_halter_notice *notices;
	size_t next, count, room;
};

static _Thread_local struct core_session *own_session; /* set only on a callback thread */
static _Thread_local struct backlog backlog;

static struct drm_halter_fence_op op_on(const struct core_event *event, uint32_t type)
{
	return (struct drm_halter_fence_op){
		.pool = event->pool,
		.index = event->index,
		.type = type,
	};
}

/* The watch has a reference on @event until its notice is read. */
static int submit_watch(struct core_event *event, struct drm_halter_array ops)
{
	struct drm_halter_job job = {
		.cookie = (uintptr_t)event,
		.grain = 1,
		.fence_ops = ops,
		.flags = HALTER_JOB_UNORDERED | HALTER_JOB_NOTIFY | HALTER_JOB_OBSERVER,
		.label = "callback",
	};
	struct drm_halter_submit args = {
		.jobs = HALTER_ARRAY(&job, 1),
		.queue = event->session->watches.handle,
	};
	int err;

	core_event_get(event);
	err = halter_device_submit(event->session->device, &args);
	if (err)
		core_event_put(event);
	return err;
}

static int watch(struct core_event *event, bool at_end)
{
	struct drm_halter_fence_op wait = op_on(event, HALTER_FENCE_OP_WAIT);

	return submit_watch(event, HALTER_ARRAY(&wait, at_end));
}

int core_callback_relay(struct core_event *from, struct core_event *to)
{
	struct drm_halter_fence_op ops[] = { core_event_wait_op(from),
					     op_on(to, HALTER_FENCE_OP_SIGNAL) };
	struct core_patience patience = {};
	int err;

	do {
		err = submit_watch(to, HALTER_ARRAY(ops, CORE_COUNT(ops)));
	} while (core_wait_for_room(to->session, &patience, err));
	return err;
}

/* Keeps the list in the order of the statuses, and within one status in that of arrival. */
static void insert(struct core_event *event, struct core_callback *callback)
{
	struct core_callback **link = &event->callbacks;

	while (*link && (*link)->status <= callback->status)
		link = &(*link)->next;
	callback->next = *link;
	*link = callback;
}

/* The lock keeps the thread from answering the watch before the callback is listed. */
static int enlist(struct core_event *event, struct core_callback *callback)
{
	int err;

	pthread_mutex_lock(&event->session->lock);
	err = watch(event, callback->status > CORE_SUBMITTED);
	if (!err)
		insert(event, callback);
	pthread_mutex_unlock(&event->session->lock);
	return err;
}

int core_event_notify(struct core_event *event, enum core_status status, core_event_fn *fn,
		      void *data)
{
	struct core_session *session = event->session;
	struct core_patience patience = {};
	struct core_callback *callback;
	int err;

	if (session->inherited)
		return -ENODEV;
	err = core_stage_expose(event);
	if (err)
		return err;
	callback = malloc(sizeof(*callback));
	if (!callback)
		return -ENOMEM;
	*callback = (struct core_callback){ .status = status, .fn = fn, .data = data };

	do {
		err = enlist(event, callback);
	} while (core_wait_for_room(session, &patience, err));
	if (err) {
		free(callback);
		return err;
	}
	if (status == CORE_RUNNING) {
		event->wants_start = true;
		if (core_fence_status(event) == CORE_RUNNING)
			core_callback_note_start(event);
	}
	return 0;
}

/* If the watch cannot be had, the next slice tries again; the end calls the callback anyway. */
void core_callback_note_start(struct core_event *command)
{
	if (command->wants_start && atomic_exchange(&command->wants_start, false) &&
	    watch(command, false))
		command->wants_start = true;
}

static struct core_callback *take_due(struct core_event *event, enum core_status status)
{
	struct core_callback *callback;

	pthread_mutex_lock(&event->session->lock);
	callback = event->callbacks;
	if (callback && callback->status <= status)
		event->callbacks = callback->next;
	else
		callback = NULL;
	pthread_mutex_unlock(&event->session->lock);
	return callback;
}

static void answer_watch(struct core_event *event)
{
	enum core_status status = core_event_settle(event);
	struct core_callback *callback;

	while ((callback = take_due(event, status))) {
		callback->fn(callback->data, status);
		free(callback);
	}
	core_event_put(event);
}

/* Returns whether a command has failed in a way that must be reported. */
static bool answer_notices(struct core_session *session, const struct drm_halter_notice *notices,
			   int count)
{
	bool failed = false;

	for (int i = 0; i < count; i++) {
		if (notices[i].type != HALTER_NOTICE_JOB)
			continue;
		if (notices[i].queue == session->watches.handle)
			answer_watch(core_cookie_event(notices[i].cookie));
		else if (notices[i].error != HALTER_ERROR_DEPENDENCY)
			failed = true;
	}
	return failed;
}

static bool answer_backlog(struct core_session *session)
{
	bool failed = false;

	/* A callback may add to the backlog, and so move it. */
	while (backlog.next < backlog.count) {
		struct drm_halter_notice notice = backlog.notices[backlog.next++];

		failed |= answer_notices(session, &notice, 1);
	}
	free(backlog.notices);
	backlog = (struct backlog){};
	return failed;
}

/* Returns whether there may be more to read. */
static bool extend_backlog(struct core_session *session)
{
	int count;

	if (backlog.room - backlog.count < NOTICE_BATCH) {
		size_t room = 2 * backlog.room + NOTICE_BATCH;
		void *notices = reallocarray(backlog.notices, room, sizeof(*backlog.notices));

		if (!notices)
			return false;
		backlog.notices = notices;
		backlog.room = room;
	}
	count = halter_device_notice_read(session->device, backlog.notices + backlog.count,
					  NOTICE_BATCH, 0);
	if (count > 0)
		backlog.count += count;
	return count == NOTICE_BATCH;
}

void core_callback_make_room(struct core_session *session)
{
	if (own_session == session) {
		while (extend_backlog(session))
			;
		core_retire_all(session, true);
	} else if (!atomic_exchange(&session->room_wanted, true)) {
		halter_device_notice_wake(session->device);
	}
}

static void sweep(struct core_session *session, struct timer *timer)
{
	const bool was_active = timer->retirements != session->retirements;
	struct core_sweep found;
	int64_t now;

	/* Cleared first, so that a command which the sweep misses sets it again. */
	session->is_swept = false;
	session->sweep_asked = false;
	session->room_wanted = false;
	found = core_retire_all(session, false);
	now = halter_device_now();
	timer->pause = found.retired ? SHORTEST_PAUSE : core_min(2 * timer->pause, LONGEST_PAUSE);
	timer->earliest = now + (int64_t)(found.left * PAUSE_PER_COMMAND);
	timer->retirements = session->retirements;
	timer->due = HALTER_FOREVER;
	if (found.left || was_active) {
		timer->due = core_max(now + timer->pause, timer->earliest);
		session->is_swept = true;
	}
}

static void hasten(struct timer *timer, bool at_any_cost)
{
	if (at_any_cost)
		timer->earliest = 0;
	timer->pause = SHORTEST_PAUSE;
	timer->due = core_min(timer->due,
			      core_max(halter_device_now() + SHORTEST_PAUSE, timer->earliest));
}

static void *run_thread(void *data)
{
	struct drm_halter_notice notices[NOTICE_BATCH];
	struct timer timer = { .due = HALTER_FOREVER, .pause = SHORTEST_PAUSE };
	struct core_session *session = data;

	own_session = session;
	for (;;) {
		bool failed;
		int count;

		if (session->sweep_asked || session->room_wanted)
			hasten(&timer, session->room_wanted);
		count = halter_device_notice_wait(session->device, notices, NOTICE_BATCH,
						  timer.due);
		if (count < 0 && count != -ETIME && count != -ENOMEM)
			return NULL;
		core_findings_deliver(session);
		core_reports_flush(session);
		failed = answer_notices(session, notices, count);
		/* A sweep may call a destructor, which may add to the backlog in its turn. */
		do {
			if (answer_backlog(session) || failed || halter_device_now() >= timer.due)
				sweep(session, &timer);
			failed = false;
		} while (backlog.count);
	}
}

void core_callback_ask_sweep(struct core_session *session)
{
	if (!session->sweep_asked && !atomic_exchange(&session->sweep_asked, true))
		halter_device_notice_wake(session->device);
}

void core_callback_keep_sweeping(struct core_session *session)
{
	if (!session->is_swept)
		core_callback_ask_sweep(session);
}

int core_callback_start(struct core_session *session)
{
	int err;

	err = halter_device_queue_create(session->device, CORE_HOST_ENGINE, &session->watches);
	if (err)
		return err;
	err = core_thread_spawn("halter-callback", run_thread, session);
	if (err)
		halter_device_queue_destroy(session->device, &session->watches, 0);
	return err;
}
