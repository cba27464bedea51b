/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_PROMISE_H
#define HALTER_PROMISE_H

#include <linux/hrtimer.h>
#include <linux/types.h>
#include <linux/workqueue.h>

/**
 * struct halter_promise - A client's word that one of its threads is about to ask for work.
 * @due_ns: Until when it holds, or zero if it does not.
 * @timer_ns: What @timer was started for, or %HALTER_NEVER once @expiry has run.
 * @timer: Fires no later than @due_ns.
 * @expiry: Ends the promise if it is due.
 */
struct halter_promise {
	u64 due_ns;
	u64 timer_ns;
	struct hrtimer timer;
	struct work_struct expiry;
};

void halter_promise_init(struct halter_promise *promise);
void halter_promise_fini(struct halter_promise *promise);
void halter_promise_set(struct halter_promise *promise, u64 due_ns);

#endif
