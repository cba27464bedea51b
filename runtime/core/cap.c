// SPDX-License-Identifier: MIT
/*
 * Room appears when any job ends, a notice is read or an event is released, and no one wait covers
 * all of those. So the caller polls. A client at a cap has plenty queued to fill each pause.
 */
#include "core/cap.h"

#include <errno.h>
#include <time.h>

#include "core/callback.h"
#include "core/job.h"
#include "core/settings.h"
#include "core/util.h"

static const struct timespec poll_pause = { .tv_nsec = NS_PER_MS };

/*
 * Changes when a command ends. The device's counts miss those that end out of order, and the
 * session's stands still while the callback thread is in a callback.
 */
static uint64_t measure_progress(struct core_session *session)
{
	uint64_t sum = session->retirements;

	pthread_mutex_lock(&session->lock);
	for (struct core_queue *queue = LIST_FIRST(&session->queues); queue;
	     queue = LIST_NEXT(queue, link))
		sum += halter_device_queue_retired(&queue->handle);
	pthread_mutex_unlock(&session->lock);
	return sum;
}

bool core_wait_for_room(struct core_session *session, struct core_patience *patience, int err)
{
	uint64_t progress, now;

	if (err != -ENOSPC)
		return false;
	now = core_device_time();
	progress = measure_progress(session);
	if (!patience->since_ns || progress != patience->progress)
		*patience = (struct core_patience){ .since_ns = now, .progress = progress };
	if (now - patience->since_ns >= core_settings()->grace_ns)
		return false;
	core_callback_make_room(session);
	nanosleep(&poll_pause, NULL);
	return true;
}
