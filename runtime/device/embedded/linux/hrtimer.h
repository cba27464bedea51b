/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_HRTIMER_H
#define HALTER_STANDIN_HRTIMER_H

#include <linux/ktime.h>
#include <linux/list.h>

enum hrtimer_restart {
	HRTIMER_NORESTART,
	HRTIMER_RESTART,
};

enum hrtimer_mode {
	HRTIMER_MODE_ABS,
};

struct hrtimer {
	enum hrtimer_restart (*function)(struct hrtimer *timer);
	ktime_t expires;
	struct list_head node; /* empty unless it is armed */
};

static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	timer->function = function;
	INIT_LIST_HEAD(&timer->node);
}

static inline void hrtimer_set_expires(struct hrtimer *timer, ktime_t expires)
{
	timer->expires = expires;
}

void hrtimer_start(struct hrtimer *timer, ktime_t expires, enum hrtimer_mode mode);
void hrtimer_cancel(struct hrtimer *timer);
void schedule_hrtimeout(const ktime_t *expires, enum hrtimer_mode mode);

#endif
