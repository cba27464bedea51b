/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_EXECUTOR_H
#define HALTER_EXECUTOR_H

#include "object.h"
#include "sched.h"

/**
 * struct halter_executor - A place from which one of a client's threads runs slices.
 * @object: Its handle and status area.
 * @runqueue: Its client's run queue on its engine.
 * @cu: Where it is resident, or NULL for a guest.
 * @seat: Its client's seat at @cu.
 * @slice: What it holds.
 * @line_node: In &halter_cu.line while it asks for work.
 * @idle_node: In &halter_runqueue.idle while it sleeps at a CU that it could have at once.
 * @sleeper: Its thread, while a resident sleeps.
 * @serving: The queue for which a guest sleeps.
 * @spare_tail: For the scheduler, which so never allocates and cannot fail.
 * @spare_parked: Likewise.
 * @spare_clocks: Likewise. Zeroed, with one for each CU.
 * @asleep: It is in line, and its thread has gone to sleep.
 * @woken: It has been woken for work since.
 * @absent: It then failed to come in time, and is passed over until it does.
 * @in_call: A thread is asking it for work.
 * @retired: It gets no more.
 */
struct halter_executor {
	struct halter_object object;
	struct halter_runqueue *runqueue;
	struct halter_cu *cu;
	struct halter_seat *seat;
	struct halter_slice slice;
	struct list_head line_node;
	struct list_head idle_node;
	struct list_head sleeper;
	struct halter_queue *serving;
	struct halter_range *spare_tail;
	struct halter_parked *spare_parked;
	u64 *spare_clocks;
	bool asleep;
	bool woken;
	bool absent;
	bool in_call;
	bool retired;
};

void halter_executor_evict_all(struct halter_client *client);

#endif
