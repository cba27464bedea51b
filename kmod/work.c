// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Slices
 *
 * Nothing is known of a new job's units, so its first slices are one grain. Later ones last about
 * half a quantum at the pace last measured, so that a CU usually changes hands with nothing to
 * preempt. Towards the end they shrink to a share of what is left, so that the CUs finish together.
 *
 * A job that its client expects to be brief is handed out whole, and cut up only if it comes back.
 */

#include <linux/limits.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/slab.h>

#include "job.h"
#include "work.h"

/* A slice is at most what is left, divided by this many times the number of executors. */
#define SLICES_PER_EXECUTOR 2

/* Beyond so many, tails are handed out whole. Each piece that is cut off could come back. */
#define TAILS_PER_EXECUTOR 4

void halter_work_init(struct halter_work *work, const struct drm_halter_job *desc)
{
	work->grain = desc->grain;
	work->uncounted = desc->flags & HALTER_JOB_INDIRECT;
	work->whole = desc->flags & HALTER_JOB_BRIEF;
	halter_work_set_units(work, desc->units);
	INIT_LIST_HEAD(&work->tails);
	INIT_LIST_HEAD(&work->slices);
	INIT_LIST_HEAD(&work->parked);
	INIT_LIST_HEAD(&work->node);
}

void halter_work_fini(struct halter_work *work)
{
	struct halter_range *tail, *next;

	list_for_each_entry_safe(tail, next, &work->tails, node)
		kfree(tail);
	kvfree(work->clocks);
}

void halter_work_set_units(struct halter_work *work, u64 units)
{
	work->units = units;
	work->left = units;
	work->fresh.count = units;
}

static u64 slice_size(const struct halter_job *job, const struct halter_range *range,
		      u32 nr_executors)
{
	const struct halter_work *work = &job->work;
	u64 share, size;

	if (job->flags & HALTER_JOB_COOPERATIVE)
		return 1;
	if (work->whole || range->count / 2 < work->grain ||
	    work->nr_tails > TAILS_PER_EXECUTOR * nr_executors)
		return range->count;

	share = div_u64(work->left, SLICES_PER_EXECUTOR * nr_executors);
	share = min(share, work->pace);
	size = max_t(u64, div64_u64(share, work->grain), 1) * work->grain;
	return size > range->count - work->grain ? range->count : size;
}

/* Gives @slice the next units of its job. */
void halter_work_cut(struct halter_slice *slice, u32 nr_executors)
{
	struct halter_work *work = &slice->job->work;
	struct halter_range *tail =
		list_first_entry_or_null(&work->tails, struct halter_range, node);
	struct halter_range *range = tail ?: &work->fresh;

	slice->type = work->uncounted ? HALTER_SLICE_COUNT : HALTER_SLICE_RUN;
	slice->first = range->first;
	slice->count = slice_size(slice->job, range, nr_executors);
	slice->is_gamble = work->whole && slice->count / 2 >= work->grain;

	work->uncounted = false;
	work->whole = false;
	work->left -= slice->count;
	range->first += slice->count;
	range->count -= slice->count;
	if (tail && !tail->count) {
		list_del(&tail->node);
		work->nr_tails--;
		kfree(tail);
	}
}

void halter_work_measure(struct halter_work *work, u64 done, u64 ran_ns)
{
	u64 target_ns = halter_quantum_ns() / 2;

	/* Either order keeps the product in range, since the quantum is below 2^32 ns. */
	if (done <= U32_MAX)
		work->pace = div64_u64(done * target_ns, ran_ns ?: 1);
	else
		work->pace = min_t(u64, div64_u64(done, ran_ns ?: 1), U32_MAX) * target_ns;
}

void halter_work_hand_back(struct halter_work *work, struct halter_range *tail)
{
	list_add_tail(&tail->node, &work->tails);
	work->nr_tails++;
	work->left += tail->count;
}
