// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Leases and clocks
 *
 * A CU is leased to one slice at a time. A job with a limit has a clock for each CU, which runs
 * while one of its slices has the lease there. The CU's timer is armed for what is left on that
 * clock, and not at all for a job with no limit.
 *
 * The timer drops the slice by its stop word, at once and with no lock. The job then fails, and so
 * stops on the other CUs, by whichever comes first: the executor's report or the expiry work. Both
 * judge by the time, not by the timer, so a timer that is stale can never fail a job early.
 */

#include <linux/atomic.h>
#include <linux/ktime.h>
#include <linux/limits.h>
#include <linux/minmax.h>

#include "compat.h"
#include "cu.h"
#include "dev.h"
#include "job.h"

/* Safe in the timer's callback, against which a yield must not overwrite a drop. */
void halter_slice_stop(struct halter_slice *slice, u32 reason)
{
	if (reason == HALTER_STOP_DROP)
		WRITE_ONCE(*slice->stop, reason);
	else
		cmpxchg(slice->stop, HALTER_STOP_NONE, reason);
}

static enum hrtimer_restart cu_timer_fired(struct hrtimer *timer)
{
	struct halter_cu *cu = container_of(timer, struct halter_cu, timer);

	halter_slice_stop(cu->lease, HALTER_STOP_DROP);
	queue_work(system_highpri_wq, &cu->expiry);
	return HRTIMER_NORESTART;
}

static u64 cu_read_clock(const struct halter_cu *cu)
{
	const struct halter_slice *slice = cu->lease;

	return slice->job->work.clocks[cu->id] + (ktime_get_ns() - slice->clock_start_ns);
}

static void cu_expire(struct work_struct *work)
{
	struct halter_cu *cu = container_of(work, struct halter_cu, expiry);
	struct halter_slice *slice;

	halter_dev_lock(cu->dev);
	slice = cu->lease;
	if (slice && slice->clock_start_ns && cu_read_clock(cu) >= slice->job->limit_ns)
		halter_job_fail(slice->job, HALTER_ERROR_TIMEOUT);
	halter_dev_unlock(cu->dev);
}

void halter_cu_init(struct halter_cu *cu, struct halter_dev *dev, u32 id)
{
	cu->dev = dev;
	cu->id = id;
	INIT_LIST_HEAD(&cu->line);
	hrtimer_setup(&cu->timer, cu_timer_fired, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	INIT_WORK(&cu->expiry, cu_expire);
}

void halter_cu_fini(struct halter_cu *cu)
{
	WARN_ON(cu->lease);
	cancel_work_sync(&cu->expiry);
}

void halter_cu_lease(struct halter_cu *cu, struct halter_slice *slice)
{
	lockdep_assert_held(&cu->dev->lock);

	cu->lease = slice;
	slice->cu = cu;
	slice->clock_start_ns = 0;
}

void halter_cu_start_clock(struct halter_cu *cu, u64 now)
{
	struct halter_job *job = cu->lease->job;
	u64 expires;

	lockdep_assert_held(&cu->dev->lock);

	if (!job->limit_ns)
		return;

	cu->lease->clock_start_ns = now;
	expires = min_t(u64, now + (job->limit_ns - job->work.clocks[cu->id]), S64_MAX);
	hrtimer_start(&cu->timer, ns_to_ktime(expires), HRTIMER_MODE_ABS);
}

/* Ends the lease. Returns whether the job's clock here has run out. */
bool halter_cu_release(struct halter_cu *cu)
{
	struct halter_slice *slice = cu->lease;
	struct halter_job *job = slice->job;
	bool expired = false;

	lockdep_assert_held(&cu->dev->lock);

	if (slice->clock_start_ns) {
		hrtimer_cancel(&cu->timer);
		job->work.clocks[cu->id] = cu_read_clock(cu);
		expired = job->work.clocks[cu->id] >= job->limit_ns;
	}
	cu->lease = NULL;
	return expired;
}
