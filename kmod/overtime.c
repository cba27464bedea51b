// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Overtime
 *
 * An accelerator cannot park a unit, so the best of executors may fail to yield within the grace.
 * It loses the lease as any other does, and other clients go on. But its unit runs on too, and may
 * be endless. So the job's clock keeps running, and a timer of the slice's own drops it at the limit.
 */

#include <linux/atomic.h>
#include <linux/minmax.h>

#include "compat.h"
#include "dev.h"
#include "job.h"
#include "overtime.h"

static enum hrtimer_restart overtime_fired(struct hrtimer *timer)
{
	struct halter_slice *slice = container_of(timer, struct halter_slice, overtime);

	WRITE_ONCE(*slice->stop, HALTER_STOP_DROP);
	return HRTIMER_NORESTART;
}

void halter_overtime_init(struct halter_slice *slice)
{
	hrtimer_setup(&slice->overtime, overtime_fired, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
}

/* The slice has just lost its lease. */
void halter_overtime_begin(struct halter_slice *slice, u64 now)
{
	const struct halter_job *job = slice->job;
	u64 due_ns;

	if (slice->seat->runqueue->engine == slice->cu->dev->host || !job->limit_ns || job->error)
		return;

	slice->overtime_ns = now;
	due_ns = min_t(u64, now + job->limit_ns - job->work.clocks[slice->cu->id], HALTER_NEVER);
	hrtimer_start(&slice->overtime, ns_to_ktime(due_ns), HRTIMER_MODE_ABS);
}

/* The slice has been reported. Returns whether the job's clock has run out. */
bool halter_overtime_end(struct halter_slice *slice, u64 now)
{
	u64 *clock;

	if (!slice->overtime_ns)
		return false;

	hrtimer_cancel(&slice->overtime);
	clock = &slice->job->work.clocks[slice->cu->id];
	*clock += now - min(slice->overtime_ns, now);
	slice->overtime_ns = 0;
	return *clock >= slice->job->limit_ns;
}
