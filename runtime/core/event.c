// SPDX-License-Identifier: MIT
#include "core/event.h"

#include <errno.h>

#include "core/callback.h"
#include "core/job.h"
#include "core/util.h"

enum core_status core_fence_status(const struct core_event *event)
{
	uint64_t word = halter_device_fence_word(event->fence);

	if (HALTER_FENCE_STATE(word) == HALTER_FENCE_PENDING)
		return halter_device_fence_start(event->fence) ? CORE_RUNNING : CORE_SUBMITTED;
	switch (HALTER_FENCE_ERROR(word)) {
	case HALTER_ERROR_NONE:
		return CORE_COMPLETE;
	case HALTER_ERROR_TIMEOUT:
		return CORE_FAILED_TIMEOUT;
	case HALTER_ERROR_DEPENDENCY:
		return CORE_FAILED_DEPENDENCY;
	case HALTER_ERROR_HOST:
		return CORE_FAILED_HOST;
	default:
		return CORE_FAILED_DEVICE;
	}
}

static int set_fence(const struct core_event *event, uint32_t type)
{
	return halter_device_fence_set(event->session->device, event->pool, event->index, type);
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
	err = set_fence(made, HALTER_FENCE_OP_RESET);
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
	return err;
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

enum core_status core_event_status(struct core_event *event)
{
	enum core_status status = peek(event);

	if (status >= CORE_COMPLETE && is_unretired(event)) {
		core_failure_log(event);
		core_callback_ask_sweep(event->session);
	}
	return status;
}

enum core_status core_event_settle(struct core_event *event)
{
	enum core_status status = peek(event);

	if (status >= CORE_COMPLETE && is_unretired(event))
		core_retire(event->queue, is_in_order(event) ? event->seqno : 0, event);
	return status;
}

static int await(struct core_event *event)
{
	uint64_t word = halter_device_fence_word(event->fence);
	struct drm_halter_fence_watch watch = {
		.pool = event->pool,
		.index = event->index,
		.count = HALTER_FENCE_COUNT(word),
	};

	if (HALTER_FENCE_STATE(word) != HALTER_FENCE_PENDING)
		return 0;
	if (is_in_order(event))
		return core_queue_await(event->queue, event->seqno, event->is_brief);
	return halter_device_fence_wait(event->session->device, &watch, 1, 0, HALTER_FOREVER, NULL);
}

int core_event_wait(struct core_event *const *events, unsigned int count)
{
	/* The last is likely to end last, and then one sleep serves for all. */
	while (count--) {
		while (core_event_settle(events[count]) < CORE_COMPLETE) {
			int err = await(events[count]);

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
	times->started = core_max(times->submitted, event->fence->start_ns ?: event->fence->end_ns);
	times->ended = core_max(times->started, event->fence->end_ns);
	return 0;
}
