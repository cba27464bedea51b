/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_SCHED_H
#define HALTER_SCHED_H

#include <linux/list.h>
#include <linux/types.h>

#include "cu.h"
#include "halter_accel.h"

struct halter_executor;
struct halter_queue;

/**
 * struct halter_engine - A set of like CUs.
 * @dev: Its device.
 * @cus: The CUs.
 * @nr_cus: Their number.
 * @gang: The one cooperative job that may have some of its units started and others not.
 * @gangs: Cooperative jobs that wait to be @gang.
 */
struct halter_engine {
	struct halter_dev *dev;
	struct halter_cu *cus;
	u32 nr_cus;
	struct halter_job *gang;
	struct list_head gangs;
};

/**
 * struct halter_runqueue - What one client has on one engine.
 * @engine: The engine.
 * @priority: The client's.
 * @queues: Its queues that have ready jobs, in the order of their turns.
 * @residents: Its resident executor on each CU, or NULL.
 * @nr_residents: How many there are.
 * @nr_woken: How many have been woken and have yet to look for work.
 * @idle: Those that sleep for want of work or of their CU, the most recent first.
 * @kick_node: In &halter_dev.kicks, or empty.
 */
struct halter_runqueue {
	struct halter_engine *engine;
	s32 priority;
	struct list_head queues;
	struct halter_executor **residents;
	u32 nr_residents;
	u32 nr_woken;
	struct list_head idle;
	struct list_head kick_node;
};

/* Units that nobody holds. */
struct halter_range {
	u64 first;
	u64 count;
	struct list_head node;
};

/**
 * struct halter_work - The scheduler's part of a job.
 * @grain: The smallest slice.
 * @units: All its units.
 * @done: Those that have been run.
 * @left: The units in @fresh and @tails.
 * @uncounted: The slice that finds the job's size is still to be handed out.
 * @fresh: The units that were never handed out.
 * @tails: The ranges that stopped slices handed back.
 * @slices: The slices that executors hold.
 * @node: In its queue's ready jobs or in &halter_engine.gangs, or empty.
 * @clocks: For a job with a limit that has started: the time that it has had on each CU.
 */
struct halter_work {
	u64 grain;
	u64 units;
	u64 done;
	u64 left;
	bool uncounted;
	struct halter_range fresh;
	struct list_head tails;
	struct list_head slices;
	struct list_head node;
	u64 *clocks;
};

int halter_engine_init(struct halter_engine *engine, struct halter_dev *dev, u32 nr_cus);
void halter_engine_fini(struct halter_engine *engine);
int halter_runqueue_init(struct halter_runqueue *runqueue, struct halter_engine *engine);
void halter_runqueue_fini(struct halter_runqueue *runqueue);
void halter_work_init(struct halter_work *work, const struct drm_halter_job *desc);
void halter_work_fini(struct halter_work *work);

/* For jobs. */
void halter_sched_add(struct halter_job *job);
void halter_sched_cancel(struct halter_job *job);
bool halter_sched_is_busy(const struct halter_job *job);

/* For executors. */
bool halter_sched_take(struct halter_executor *executor);
bool halter_sched_take_guest(struct halter_executor *guest, struct halter_cu *last,
			     struct halter_queue *queue, u64 seqno);
void halter_sched_put(struct halter_executor *executor, u32 outcome, u64 done);
void halter_sched_offer(struct halter_cu *cu);
int halter_sched_idle(struct halter_executor *executor, s64 deadline_ns);

void halter_sched_kick(struct halter_dev *dev);

#endif
