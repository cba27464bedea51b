// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Leases and clocks
 *
 * A CU is leased to one slice at a time, and its one timer serves three deadlines. A slice that
 * has no limit and no rival arms no timer.
 *
 * - The limit. A job with one has a clock for each CU, which runs while one of its slices has the
 *   lease there. The timer drops the slice by its stop word, at once and with no lock. The job then
 *   fails, and so stops on the other CUs, by whichever comes first: the executor's report or the
 *   expiry work. Both judge by the time, not by the timer, so a job never fails early.
 * - The quantum, at which the timer asks the slice to yield.
 * - The grace, for an executor to answer its stop word. One that is stopped, in a debugger or
 *   hostile then loses the lease. It keeps its slice, and nothing fails. Its clock stands, except
 *   on an accelerator.
 */

#include <linux/atomic.h>
#include <linux/ktime.h>
#include <linux/minmax.h>
#include <linux/moduleparam.h>

#include "compat.h"
#include "cu.h"
#include "dev.h"
#include "executor.h"
#include "job.h"
#include "trace.h"

#define MIN_US 50u
#define MAX_QUANTUM_US 1000000u

static unsigned int quantum_us = 1000;
module_param(quantum_us, uint, 0644);
MODULE_PARM_DESC(quantum_us, "How long a slice may keep other work waiting (default: 1000)");

static unsigned int grace_us = 20000;
module_param(grace_us, uint, 0644);
MODULE_PARM_DESC(grace_us,
		 "How long an executor has to answer before it loses its CU (default: 20000)");

u64 halter_quantum_ns(void)
{
	u32 us = max_t(u32, READ_ONCE(quantum_us), MIN_US);

	return min_t(u64, us, MAX_QUANTUM_US) * NSEC_PER_USEC;
}

static void cu_start_grace(struct halter_cu *cu, u64 now)
{
	if (cu->grace_ns == HALTER_NEVER)
		cu->grace_ns = now + max_t(u64, READ_ONCE(grace_us), MIN_US) * NSEC_PER_USEC;
}

static u64 cu_next_deadline(const struct halter_cu *cu)
{
	u64 stop_ns = min(cu->limit_ns, cu->yield_ns);

	return min(stop_ns, cu->grace_ns);
}

static void cu_arm(struct halter_cu *cu)
{
	cu->armed = cu_next_deadline(cu) != HALTER_NEVER;
	if (cu->armed)
		hrtimer_start(&cu->timer, ns_to_ktime(cu_next_deadline(cu)), HRTIMER_MODE_ABS);
}

static void cu_disarm(struct halter_cu *cu)
{
	lockdep_assert_held(&cu->dev->lock);

	if (cu->armed)
		hrtimer_cancel(&cu->timer);
	cu->armed = false;
}

static void cu_clear_deadlines(struct halter_cu *cu)
{
	cu->limit_ns = HALTER_NEVER;
	cu->yield_ns = HALTER_NEVER;
	cu->grace_ns = HALTER_NEVER;
}

static void cu_end_wait(struct halter_cu *cu, u64 now)
{
	if (cu->awaited)
		cu->awaited->seat->late_ns += now - cu->awaited_ns;
	cu->awaited = NULL;
}

static void slice_set_word(struct halter_slice *slice, u32 reason)
{
	if (reason == HALTER_STOP_DROP)
		WRITE_ONCE(*slice->stop, reason);
	else if (cmpxchg(slice->stop, HALTER_STOP_NONE, reason) == HALTER_STOP_NONE)
		trace_halter_preempt(slice);
}

static void cu_stop_lease(struct halter_cu *cu, u32 reason, u64 now)
{
	slice_set_word(cu->lease, reason);
	cu->yield_ns = HALTER_NEVER;
	cu_start_grace(cu, now);
}

static enum hrtimer_restart cu_timer_fired(struct hrtimer *timer)
{
	struct halter_cu *cu = container_of(timer, struct halter_cu, timer);
	u64 now = ktime_get_ns();

	if (now >= cu->limit_ns)
		cu_stop_lease(cu, HALTER_STOP_DROP, now);
	else if (now >= cu->yield_ns)
		cu_stop_lease(cu, HALTER_STOP_YIELD, now);

	if (now >= cu_next_deadline(cu)) {
		queue_work(system_highpri_wq, &cu->expiry);
		return HRTIMER_NORESTART;
	}
	hrtimer_set_expires(timer, ns_to_ktime(cu_next_deadline(cu)));
	return HRTIMER_RESTART;
}

static void cu_expire(struct work_struct *work)
{
	struct halter_cu *cu = container_of(work, struct halter_cu, expiry);
	bool timed_out, overdue;
	u64 now;

	halter_dev_lock(cu->dev);
	cu_disarm(cu);
	now = ktime_get_ns();
	timed_out = cu->lease && halter_slice_end_ns(cu->lease, now) >= cu->limit_ns;
	overdue = now >= cu->grace_ns;
	if (now >= cu->limit_ns)
		cu->limit_ns = HALTER_NEVER;
	if (!overdue)
		cu_arm(cu);

	if (overdue)
		halter_sched_revoke(cu, now);
	else if (timed_out)
		halter_sched_time_out(cu->lease->job);
	halter_dev_unlock(cu->dev);
}

void halter_cu_init(struct halter_cu *cu, struct halter_dev *dev, u32 id)
{
	cu->dev = dev;
	cu->id = id;
	INIT_LIST_HEAD(&cu->line);
	INIT_LIST_HEAD(&cu->unrivalled_node);
	cu_clear_deadlines(cu);
	hrtimer_setup(&cu->timer, cu_timer_fired, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	INIT_WORK(&cu->expiry, cu_expire);
}

void halter_cu_fini(struct halter_cu *cu)
{
	WARN_ON(cu->lease || cu->armed);
	cancel_work_sync(&cu->expiry);
}

void halter_cu_lease(struct halter_cu *cu, struct halter_slice *slice, u64 yield_ns)
{
	struct halter_job *job = slice->job;

	cu_disarm(cu);
	cu_clear_deadlines(cu);
	cu_end_wait(cu, slice->start_ns);
	cu->lease = slice;
	cu->yield_ns = yield_ns;
	if (job->limit_ns) {
		u64 left_ns = job->limit_ns - job->work.clocks[cu->id];

		cu->limit_ns = min_t(u64, slice->start_ns + left_ns, HALTER_NEVER);
	}
	cu_arm(cu);
}

/* Ends the lease. Returns whether the job's clock here has run out. */
bool halter_cu_release(struct halter_cu *cu, u64 now)
{
	struct halter_slice *slice = cu->lease;
	struct halter_job *job = slice->job;

	cu_disarm(cu);
	cu_clear_deadlines(cu);
	cu->lease = NULL;
	cu->busy_ns += now - slice->start_ns;
	if (!job->limit_ns)
		return false;

	job->work.clocks[cu->id] += now - slice->start_ns;
	return job->work.clocks[cu->id] >= job->limit_ns;
}

void halter_cu_yield_by(struct halter_cu *cu, u64 yield_ns)
{
	u64 now = ktime_get_ns();

	cu_disarm(cu);
	if (yield_ns <= now)
		cu_stop_lease(cu, HALTER_STOP_YIELD, now);
	else
		cu->yield_ns = min(cu->yield_ns, yield_ns);
	cu_arm(cu);
}

/*
 * Gives @executor the grace to come and take the free CU, less what it has had since it was woken.
 * NULL waits for nobody any more.
 */
void halter_cu_await(struct halter_cu *cu, struct halter_executor *executor)
{
	u64 now = ktime_get_ns();

	cu_disarm(cu);
	cu_clear_deadlines(cu);
	cu_end_wait(cu, now);
	cu->awaited = executor;
	cu->awaited_ns = now;
	if (executor)
		cu_start_grace(cu, now - executor->seat->late_ns);
	cu_arm(cu);
}

void halter_slice_stop(struct halter_slice *slice, u32 reason)
{
	if (!halter_slice_has_lease(slice)) {
		slice_set_word(slice, reason);
		return;
	}
	cu_disarm(slice->cu);
	cu_stop_lease(slice->cu, reason, ktime_get_ns());
	cu_arm(slice->cu);
}
