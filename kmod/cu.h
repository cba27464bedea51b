/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_CU_H
#define HALTER_CU_H

#include <linux/atomic.h>
#include <linux/hrtimer.h>
#include <linux/ktime.h>
#include <linux/limits.h>
#include <linux/list.h>
#include <linux/minmax.h>
#include <linux/workqueue.h>

#define HALTER_NEVER ((u64)S64_MAX)

struct halter_dev;
struct halter_executor;
struct halter_job;
struct halter_seat;

/**
 * struct halter_slice - A part of a job that an executor holds.
 * @job: The job, or NULL while the executor holds nothing.
 * @node: In &halter_work.slices.
 * @type: An &enum drm_halter_slice_type.
 * @slot: Its slot in @seat.
 * @first: Its first unit.
 * @count: Its number of units.
 * @is_gamble: It is all of a job that would have been cut up, had it not been called brief.
 * @cu: The CU whose lease it has, unless that has been revoked.
 * @seat: Its client's seat at @cu.
 * @stop: The executor's stop word.
 * @start_ns: When its lease began.
 * @report_ns: When the call that is to report it began, or zero. Written without the device lock.
 * @owed_ns: Since when the lease counts against its shares.
 * @level: Its client's priority at @start_ns.
 * @rival_weight: The weights of the other clients that then had work for @cu.
 * @overtime_ns: Since when its clock has run without the lease, or zero.
 * @overtime: Fires when that clock runs out.
 */
struct halter_slice {
	struct halter_job *job;
	struct list_head node;
	u32 type;
	u32 slot;
	u64 first;
	u64 count;
	bool is_gamble;
	struct halter_cu *cu;
	struct halter_seat *seat;
	u32 *stop;
	u64 start_ns;
	u64 report_ns;
	u64 owed_ns;
	u32 level;
	u32 rival_weight;
	u64 overtime_ns;
	struct hrtimer overtime;
};

/**
 * struct halter_cu - A compute unit.
 * @dev: Its device.
 * @id: Its number in its engine.
 * @nr_residents: The executors, of all clients, that are resident here.
 * @line: The residents that ask for work, in the order in which they came.
 * @vclock: The clock for the virtual times of its seats.
 * @incumbent: The seat whose turn it is, or was last.
 * @turn_ns: When that turn began.
 * @awaited: The resident that has been woken to take the CU while others wait, if any.
 * @awaited_ns: Since when.
 * @unrivalled_node: In &halter_engine.unrivalled, or empty.
 * @lease: The slice that runs here, if any.
 * @busy_ns: The length of the leases that have ended.
 * @limit_ns: When the clock of @lease runs out.
 * @yield_ns: When @lease is to be asked to yield.
 * @grace_ns: When @lease, which has been asked to stop, or @awaited has had long enough to answer.
 * @armed: @timer may be pending. It then owns @lease and the three times, until it is cancelled.
 * @timer: Fires at the earliest of those times.
 * @expiry: Does what the timer cannot without the device lock.
 */
struct halter_cu {
	struct halter_dev *dev;
	u32 id;
	u32 nr_residents;
	struct list_head line;
	u64 vclock;
	const struct halter_seat *incumbent;
	u64 turn_ns;
	struct halter_executor *awaited;
	u64 awaited_ns;
	struct list_head unrivalled_node;
	struct halter_slice *lease;
	u64 busy_ns;
	u64 limit_ns;
	u64 yield_ns;
	u64 grace_ns;
	bool armed;
	struct hrtimer timer;
	struct work_struct expiry;
};

static inline bool halter_slice_has_lease(const struct halter_slice *slice)
{
	return slice->cu->lease == slice;
}

/* Up to when the slice has run, at @now. */
static inline u64 halter_slice_end_ns(const struct halter_slice *slice, u64 now)
{
	u64 report_ns = READ_ONCE(slice->report_ns);

	return report_ns >= slice->start_ns ? min(report_ns, now) : now;
}

/* When the slice ended, for a caller that has no need of the time otherwise. */
static inline u64 halter_slice_ended_ns(const struct halter_slice *slice)
{
	u64 report_ns = READ_ONCE(slice->report_ns);

	return report_ns >= slice->start_ns ? report_ns : ktime_get_ns();
}

void halter_cu_init(struct halter_cu *cu, struct halter_dev *dev, u32 id);
void halter_cu_fini(struct halter_cu *cu);
void halter_cu_lease(struct halter_cu *cu, struct halter_slice *slice, u64 yield_ns);
bool halter_cu_release(struct halter_cu *cu, u64 now);
void halter_cu_yield_by(struct halter_cu *cu, u64 yield_ns);
void halter_cu_await(struct halter_cu *cu, struct halter_executor *executor);
void halter_slice_stop(struct halter_slice *slice, u32 reason);

#endif
