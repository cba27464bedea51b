/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_THROTTLE_H
#define HALTER_THROTTLE_H

#include <linux/hrtimer.h>
#include <linux/list.h>
#include <linux/workqueue.h>

struct halter_queue;

/**
 * struct halter_throttle - An engine's throttled queues that have had their part of this period.
 * @resting: The queues.
 * @timer: Fires at the next period, while there are any.
 * @release: Then lets them go, which the timer cannot do without the device lock.
 */
struct halter_throttle {
	struct list_head resting;
	struct hrtimer timer;
	struct work_struct release;
};

void halter_throttle_init(struct halter_throttle *throttle);
void halter_throttle_fini(struct halter_throttle *throttle);
u64 halter_throttle_deadline(const struct halter_queue *queue, u64 now);
void halter_throttle_check(struct halter_queue *queue);

#endif
