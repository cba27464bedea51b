// SPDX-License-Identifier: MIT
#include "core/event.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/callback.h"
#include "core/cap.h"
#include "core/group.h"
#include "core/job.h"
#include "core/util.h"

/* A command may fail through what it waits for, in the moment before its own queue is aborted. */
static bool ended_after_abort(const struct core_event *event)
{
	uint64_t aborted_ns = event->queue ? event->queue->aborted_ns : 0;

	return aborted_ns && event->fence->end_ns >= aborted_ns;
}

/* Zero if its work has not begun. */
static uint64_t start_of(const struct core_event *event)
{
	uint64_t errand_ns = event->errand_ns;

	if (errand_ns && errand_ns != CORE_ERRAND_CANCELED)
		return errand_ns;
	return halter_device_fence_start(event->fence);
}

static bool is_void(const struct core_event *event)
{
	uint64_t first = event->queue ? event->queue->stage.first_void : 0;

	return first && event->seqno >= first;
}

enum core_status core_fence_status(const struct core_event *event)
{
	uint64_t word;

	if (is_void(event))
		return CORE_FAILED_ABORTED;
	if (core_event_is_staged(event))
		return CORE_SUBMITTED;
	word = halter_device_fence_word(event->fence);
	if (HALTER_FENCE_STATE(word) == HALTER_FENCE_PENDING)
		return start_of(event) ? CORE_RUNNING : CORE_SUBMITTED;
	switch (HALTER_FENCE_ERROR(word)) {
	case HALTER_ERROR_NONE:
		return CORE_COMPLETE;
	case HALTER_ERROR_TIMEOUT:
		return CORE_FAILED_TIMEOUT;
	case HALTER_ERROR_DEPENDENCY:
		return ended_after_abort(event) ? CORE_FAILED_ABORTED : CORE_FAILED_DEPENDENCY;
	case HALTER_ERROR_ABORTED:
		return ended_after_abort(event) ? CORE_FAILED_ABORTED : CORE_FAILED_DEVICE;
	case HALTER_ERROR_CANCELED:
		return CORE_FAILED_CANCELED;
	case HALTER_ERROR_HOST:
		return CORE_FAILED_HOST;
	case HALTER_ERROR_DEADLOCK:
		return CORE_FAILED_DEADLOCK;
	case HALTER_ERROR_STALLED:
	case HALTER_ERROR_ABANDONED:
		return CORE_FAILED_STALLED;
	default:
		return CORE_FAILED_DEVICE;
	}
}

static int set_fence(const struct core_event *event, uint32_t type)
{
	return halter_device_fence_set(event->session->device, event->pool, event->index, type);
}

void core_fence_abandon(const struct core_event *event, const void *site)
{
	if (HALTER_FENCE_STATE(halter_device_fence_word(event->fence)) != HALTER_FENCE_PENDING)
		return;
	halter_device_fence_set_as(event->session->device, event->pool, event->index,
				   HALTER_FENCE_OP_ABANDON, (uintptr_t)site);
	core_findings_deliver(event->session);
}

int core_event_create(const struct core_device *device, struct core_event **event)
{
	struct core_session *session;
	struct core_event *made;
	int err;

	err = core_session_start(&session);
	if (err)
		return err;
	err = core_pool_take(session, &made);
	if (err)
		return err;
	err = set_fence(made, HALTER_FENCE_OP_RENEW);
	if (err)
		core_pool_return(made);
	else
		*event = made;
	return err;
}

int core_event_signal(struct core_event *event, bool failed)
{
	int err;

	if (event->session->inherited)
		return -ENODEV;
	if (atomic_exchange(&event->signalled, true))
		return -EALREADY;
	err = set_fence(event, failed ? HALTER_FENCE_OP_FAIL : HALTER_FENCE_OP_SIGNAL);
	if (err)
		event->signalled = false;
	else
		core_event_close_fd(event);
	return err;
}

void core_event_name(struct core_event *event, const void *handle, struct core_call creation)
{
	if (!event->queue) {
		event->call = creation.name;
		event->call_site = creation.site;
	}
	event->name = handle;
}

void core_event_get(struct core_event *event)
{
	core_ref_get(&event->ref);
}

void core_event_put(struct core_event *event)
{
	core_ref_put(&event->ref);
}

static bool is_in_order(const struct core_event *event)
{
	return event->queue && !(event->queue->flags & CORE_QUEUE_OUT_OF_ORDER);
}

static bool is_unretired(const struct core_event *event)
{
	return event->queue && event->outcome < CORE_COMPLETE && !event->session->inherited;
}

static enum core_status peek(const struct core_event *event)
{
	enum core_status status = event->outcome;

	if (status >= CORE_COMPLETE)
		return status;
	return event->session->inherited ? CORE_FAILED_DEVICE : core_fence_status(event);
}

/* It is met when the event has ended, even if the fence has gone on to another use by then. */
static struct drm_halter_fence_watch watch_of(const struct core_event *event)
{
	return (struct drm_halter_fence_watch){
		.pool = event->pool,
		.index = event->index,
		.count = HALTER_FENCE_COUNT(halter_device_fence_word(event->fence)),
	};
}

static struct core_awaited awaited_of(const struct core_event *event)
{
	return (struct core_awaited){ .pool = event->pool, .index = event->index };
}

enum core_status core_event_status(struct core_event *event)
{
	enum core_status status = peek(event);

	if (status >= CORE_COMPLETE && is_unretired(event)) {
		core_findings_deliver(event->session);
		core_failure_log(event);
		core_callback_ask_sweep(event->session);
	}
	return status;
}

enum core_status core_event_poll(struct core_event *event)
{
	struct core_awaited awaited = awaited_of(event);
	enum core_status status = core_event_status(event);

	if (status == CORE_SUBMITTED && !core_event_is_staged(event))
		core_host_waits(event->session, &event->vigil, watch_of(event).count, &awaited);
	return status;
}

enum core_status core_event_settle(struct core_event *event)
{
	enum core_status status = peek(event);

	if (status >= CORE_COMPLETE && is_unretired(event) && !core_event_is_staged(event))
		core_retire(event->queue, is_in_order(event) ? event->seqno : 0, event);
	return status;
}

int64_t core_deadline(uint64_t timeout_ns)
{
	int64_t now;

	if (!timeout_ns || timeout_ns >= HALTER_FOREVER)
		return timeout_ns ? HALTER_FOREVER : 0;
	now = halter_device_now();
	return now + core_min(timeout_ns, HALTER_FOREVER - now);
}

int core_fence_await(struct core_session *session, struct core_vigil *vigil,
		     const struct core_awaited *awaited, uint64_t word, int64_t deadline_ns)
{
	struct drm_halter_fence_watch watch = {
		.pool = awaited->pool,
		.index = awaited->index,
		.count = HALTER_FENCE_COUNT(word),
	};

	for (;;) {
		int64_t due = core_host_waits(session, vigil, watch.count, awaited);
		int err;

		if (!deadline_ns)
			return -ETIME;
		due = core_min(due, deadline_ns);
		err = halter_device_fence_wait(session->device, &watch, 1, 0, due, NULL);
		if (err != -ETIME || due == deadline_ns)
			return err;
	}
}

static int await(struct core_event *event)
{
	struct core_awaited awaited = awaited_of(event);
	enum core_help help;

	if (!is_in_order(event))
		return core_fence_await(event->session, &event->vigil, &awaited,
					halter_device_fence_word(event->fence), HALTER_FOREVER);
	awaited.queue = event->queue->handle.handle;
	awaited.seqno = event->seqno;
	pthread_mutex_lock(&event->queue->lock);
	help = core_queue_plan_wait(event->queue, event->seqno, event->is_brief);
	pthread_mutex_unlock(&event->queue->lock);
	return core_queue_await(event->queue, &awaited, help, HALTER_FOREVER);
}

int core_event_wait(struct core_event *const *events, unsigned int count)
{
	/* The last is likely to end last, and then one sleep serves for all. */
	while (count--) {
		while (core_event_settle(events[count]) < CORE_COMPLETE) {
			int err = core_stage_expose(events[count]) ?: await(events[count]);

			if (err)
				return err;
		}
	}
	return 0;
}

int core_event_times(struct core_event *event, struct core_times *times)
{
	if (!event->queued_ns || event->session->inherited ||
	    core_event_status(event) != CORE_COMPLETE)
		return -ENODATA;
	times->queued = event->queued_ns;
	times->submitted = event->submitted_ns;
	times->started = core_max(times->submitted, start_of(event) ?: event->fence->end_ns);
	times->ended = core_max(times->started, event->fence->end_ns);
	return 0;
}

static struct drm_halter_job_name job_of(const struct core_event *command)
{
	return (struct drm_halter_job_name){
		.cookie = core_event_cookie(command),
		.pool = command->pool,
		.index = command->index,
	};
}

static int cancel_job(struct core_event *command)
{
	struct core_queue *queue = command->queue;
	int err = core_stage_expose(command);

	if (err)
		return err;
	pthread_mutex_lock(&queue->lock);
	core_stage_depose(queue);
	pthread_mutex_unlock(&queue->lock);
	err = halter_device_job_cancel(command->session->device, job_of(command));
	return err == -ESRCH ? 0 : err;
}

int core_event_cancel(struct core_event *event)
{
	uint64_t errand_ns = 0;

	if (event->session->inherited)
		return -ENODEV;
	if (!event->gate)
		return cancel_job(event);
	if (!atomic_compare_exchange_strong(&event->errand_ns, &errand_ns, CORE_ERRAND_CANCELED))
		return 0;
	return cancel_job(event) ?: cancel_job(event->gate);
}

/* The device forgets a job that has ended, so the last of its answers is kept. */
static void update_progress(struct core_event *event)
{
	uint64_t seen = event->units_seen;
	uint64_t done, units;

	if (halter_device_job_progress(event->session->device, job_of(event), &done, &units))
		return;
	while (seen < done && !atomic_compare_exchange_weak(&event->units_seen, &seen, done))
		;
}

/* The device counts a launch's strips, and the application its work-groups. */
static uint64_t as_shown(const struct core_event *event, uint64_t units)
{
	const struct halter_dispatch *range = &event->plan.launch.dispatch;

	if (!units || event->plan.kind != CORE_WORK_DISPATCH || range->joined == 1)
		return units;
	return (__uint128_t)units * range->group_count[0] / core_strips_in_row(range);
}

struct core_progress core_event_progress(struct core_event *event)
{
	if (event->units && peek(event) == CORE_RUNNING)
		update_progress(event);
	return (struct core_progress){
		.done = as_shown(event,
				 peek(event) == CORE_COMPLETE ? event->units : event->units_seen),
		.total = as_shown(event, event->units),
	};
}

/* The device keeps a wait until it is met, so all of an event's descriptors share one. */
static int copy_fd(struct core_event *event)
{
	int fd;

	if (!event->has_fd) {
		fd = halter_device_fence_fd(event->session->device, watch_of(event),
					    (uintptr_t)event);
		if (fd < 0)
			return fd;
		event->fd = fd;
		event->has_fd = true;
	}
	fd = fcntl(event->fd, F_DUPFD_CLOEXEC, 0);
	return fd < 0 ? -errno : fd;
}

void core_event_close_fd(struct core_event *event)
{
	if (!event->has_fd)
		return;
	pthread_mutex_lock(&event->session->lock);
	if (atomic_exchange(&event->has_fd, false))
		close(event->fd);
	pthread_mutex_unlock(&event->session->lock);
}

int core_event_open_fd(struct core_event *event)
{
	struct core_session *session = event->session;
	struct core_patience patience = {};
	int fd;

	if (session->inherited)
		return -ENODEV;
	fd = core_stage_expose(event);
	if (fd)
		return fd;
	do {
		pthread_mutex_lock(&session->lock);
		fd = copy_fd(event);
		pthread_mutex_unlock(&session->lock);
	} while (core_wait_for_room(session, &patience, fd));
	if (peek(event) >= CORE_COMPLETE)
		core_event_close_fd(event);
	return fd;
}
