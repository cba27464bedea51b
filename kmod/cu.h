/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_CU_H
#define HALTER_CU_H

#include <linux/hrtimer.h>
#include <linux/list.h>
#include <linux/workqueue.h>

struct halter_dev;
struct halter_job;

/**
 * struct halter_slice - A part of a job that an executor holds.
 * @job: The job, or NULL while the executor holds nothing.
 * @node: In &halter_work.slices.
 * @type: An &enum drm_halter_slice_type.
 * @first: Its first unit.
 * @count: Its number of units.
 * @cu: The CU whose lease it has.
 * @stop: The executor's stop word.
 * @clock_start_ns: Since when the job's clock on @cu has been running, or zero if it is not.
 */
struct halter_slice {
	struct halter_job *job;
	struct list_head node;
	u32 type;
	u64 first;
	u64 count;
	struct halter_cu *cu;
	u32 *stop;
	u64 clock_start_ns;
};

/**
 * struct halter_cu - A compute unit.
 * @dev: Its device.
 * @id: Its number in its engine.
 * @nr_residents: The executors, of all clients, that are resident here.
 * @lease: The slice that runs here, if any. It does not change while @timer is armed.
 * @line: The residents that ask for work, in the order of their turns.
 * @timer: Fires when the clock of @lease runs out.
 * @expiry: Then fails the job, which the timer cannot do without the device lock.
 */
struct halter_cu {
	struct halter_dev *dev;
	u32 id;
	u32 nr_residents;
	struct halter_slice *lease;
	struct list_head line;
	struct hrtimer timer;
	struct work_struct expiry;
};

void halter_cu_init(struct halter_cu *cu, struct halter_dev *dev, u32 id);
void halter_cu_fini(struct halter_cu *cu);
void halter_cu_lease(struct halter_cu *cu, struct halter_slice *slice);
void halter_cu_start_clock(struct halter_cu *cu, u64 now);
bool halter_cu_release(struct halter_cu *cu);
void halter_slice_stop(struct halter_slice *slice, u32 reason);

#endif
