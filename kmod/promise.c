// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Promises
 *
 * To wake a thread costs more than to run a small job. So a submitter that is about to ask for the
 * work itself can say so, and is counted as an executor that has been woken. The promise ends at
 * its deadline, so the work starts even if nobody comes. Only the client itself can lose by it.
 *
 * Nearly every promise is kept, and followed by another. So the timer is never cancelled, and is
 * started only if it would otherwise be late.
 */

#include <linux/atomic.h>
#include <linux/ktime.h>

#include "compat.h"
#include "dev.h"
#include "promise.h"

static struct halter_runqueue *to_runqueue(struct halter_promise *promise)
{
	return container_of(promise, struct halter_runqueue, promise);
}

/* Replaces the promise. A @due_ns of zero ends it. */
void halter_promise_set(struct halter_promise *promise, u64 due_ns)
{
	lockdep_assert_held(&to_runqueue(promise)->engine->dev->lock);

	if (promise->due_ns && !due_ns)
		halter_runqueue_need_kick(to_runqueue(promise));
	promise->due_ns = due_ns;
	if (!due_ns || due_ns >= promise->timer_ns)
		return;

	promise->timer_ns = due_ns;
	hrtimer_start(&promise->timer, ns_to_ktime(due_ns), HRTIMER_MODE_ABS);
}

static void promise_expire(struct work_struct *work)
{
	struct halter_promise *promise = container_of(work, struct halter_promise, expiry);
	struct halter_dev *dev = to_runqueue(promise)->engine->dev;

	halter_dev_lock(dev);
	promise->timer_ns = HALTER_NEVER;
	halter_promise_set(promise, ktime_get_ns() < promise->due_ns ? promise->due_ns : 0);
	halter_dev_unlock(dev);
}

static enum hrtimer_restart promise_timer_fired(struct hrtimer *timer)
{
	queue_work(system_highpri_wq, &container_of(timer, struct halter_promise, timer)->expiry);
	return HRTIMER_NORESTART;
}

void halter_promise_init(struct halter_promise *promise)
{
	promise->timer_ns = HALTER_NEVER;
	hrtimer_setup(&promise->timer, promise_timer_fired, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	INIT_WORK(&promise->expiry, promise_expire);
}

/* The promise has ended, so the work cannot start the timer again. */
void halter_promise_fini(struct halter_promise *promise)
{
	hrtimer_cancel(&promise->timer);
	cancel_work_sync(&promise->expiry);
}
