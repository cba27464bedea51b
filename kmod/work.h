/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_WORK_H
#define HALTER_WORK_H

#include <linux/list.h>
#include <linux/types.h>

#include "halter_accel.h"

struct halter_slice;

/* Units that nobody holds. */
struct halter_range {
	u64 first;
	u64 count;
	struct list_head node;
};

/**
 * struct halter_work - The scheduler's part of a job.
 * @grain: The smallest slice.
 * @pace: The units that fill a slice's time, as last measured, or zero.
 * @units: All its units.
 * @done: Those that have been run.
 * @left: Those in @fresh and @tails.
 * @turn_ns: How long it has run since it last went to the back of its queue's ready jobs.
 * @nr_tails: The length of @tails.
 * @uncounted: The slice that finds the job's size is still to be handed out.
 * @whole: Its next slice is to be all of it.
 * @fresh: The units that were never handed out.
 * @tails: The ranges that stopped slices handed back.
 * @slices: The slices that executors hold.
 * @parked: Its units that were stopped in their midst.
 * @node: In its queue's ready jobs or in &halter_runqueue.gangs, or empty.
 * @clocks: For a job with a limit that has started: the time that it has had on each CU.
 */
struct halter_work {
	u64 grain;
	u64 pace;
	u64 units;
	u64 done;
	u64 left;
	u64 turn_ns;
	u32 nr_tails;
	bool uncounted;
	bool whole;
	struct halter_range fresh;
	struct list_head tails;
	struct list_head slices;
	struct list_head parked;
	struct list_head node;
	u64 *clocks;
};

void halter_work_init(struct halter_work *work, const struct drm_halter_job *desc);
void halter_work_fini(struct halter_work *work);

void halter_work_set_units(struct halter_work *work, u64 units);
void halter_work_cut(struct halter_slice *slice, u32 nr_executors);
void halter_work_measure(struct halter_work *work, u64 done, u64 ran_ns);
void halter_work_hand_back(struct halter_work *work, struct halter_range *tail);

#endif
