// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Throttling
 *
 * Time is cut into periods, and a throttled queue may run only in the first part of each. The
 * periods are the same for all queues and CUs, so nothing has to be counted, and throttled queues
 * cannot fill one another's gaps.
 */

#include <linux/ktime.h>
#include <linux/math64.h>

#include "compat.h"
#include "dev.h"
#include "queue.h"
#include "throttle.h"

#define PERIOD_QUANTA 8

static u64 period_ns(void)
{
	return PERIOD_QUANTA * halter_quantum_ns();
}

static u64 period_start(u64 now)
{
	return div64_u64(now, period_ns()) * period_ns();
}

/* When the queue's part of the period that holds @now ends. */
u64 halter_throttle_deadline(const struct halter_queue *queue, u64 now)
{
	return period_start(now) + div_u64(period_ns() * (100 - queue->throttle), 100);
}

/* Sends the queue to rest if it has had its part. */
void halter_throttle_check(struct halter_queue *queue)
{
	struct halter_throttle *throttle = &queue->runqueue->engine->throttle;
	u64 now;

	if (!queue->throttle || halter_queue_rests(queue))
		return;
	now = ktime_get_ns();
	if (now < halter_throttle_deadline(queue, now))
		return;

	if (list_empty(&throttle->resting))
		hrtimer_start(&throttle->timer, ns_to_ktime(period_start(now) + period_ns()),
			      HRTIMER_MODE_ABS);
	list_add_tail(&queue->rest_node, &throttle->resting);
	halter_runqueue_end_turn(queue);
}

static enum hrtimer_restart throttle_timer_fired(struct hrtimer *timer)
{
	queue_work(system_highpri_wq, &container_of(timer, struct halter_throttle, timer)->release);
	return HRTIMER_NORESTART;
}

static void throttle_release(struct work_struct *work)
{
	struct halter_engine *engine = container_of(work, struct halter_engine, throttle.release);
	struct halter_queue *queue, *next;

	halter_dev_lock(engine->dev);
	list_for_each_entry_safe(queue, next, &engine->throttle.resting, rest_node) {
		list_del_init(&queue->rest_node);
		halter_runqueue_announce(queue);
	}
	/* For the units that they have parked. */
	for (u32 i = 0; i < engine->nr_cus; i++)
		halter_sched_offer(&engine->cus[i]);
	halter_dev_unlock(engine->dev);
}

void halter_throttle_init(struct halter_throttle *throttle)
{
	INIT_LIST_HEAD(&throttle->resting);
	hrtimer_setup(&throttle->timer, throttle_timer_fired, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	INIT_WORK(&throttle->release, throttle_release);
}

void halter_throttle_fini(struct halter_throttle *throttle)
{
	hrtimer_cancel(&throttle->timer);
	cancel_work_sync(&throttle->release);
}
