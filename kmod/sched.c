// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: The scheduler
 *
 * This file hands slices out and takes them back. The policy is elsewhere:
 *
 * - turn.c: which client gets a CU, and when it must yield.
 * - runqueue.c: which of its jobs runs.
 * - work.c: how much of it.
 *
 * Each unit of an active job is in exactly one place: left in its work, in a slice, parked, or done.
 * The scheduler never allocates, and so cannot fail: executors bring what it may need.
 */

#include <linux/ktime.h>
#include <linux/minmax.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "client.h"
#include "executor.h"
#include "job.h"
#include "overtime.h"
#include "queue.h"
#include "sched.h"
#include "trace.h"

/* The job has nothing left to wait for. */
void halter_sched_add(struct halter_job *job)
{
	lockdep_assert_held(&job->client->dev->lock);

	if (halter_job_has_work(job))
		halter_runqueue_add(job);
}

/* The job has failed. It stays busy until every executor has left it. */
void halter_sched_cancel(struct halter_job *job)
{
	struct halter_parked *parked, *next;
	struct halter_slice *slice;

	lockdep_assert_held(&job->client->dev->lock);

	halter_runqueue_remove(job);
	list_for_each_entry(slice, &job->work.slices, node)
		halter_slice_stop(slice, HALTER_STOP_DROP);
	list_for_each_entry_safe(parked, next, &job->work.parked, job_node) {
		halter_seat_unpark(parked);
		halter_seat_free_slot(parked->seat, parked->slot);
		halter_sched_offer(parked->seat->cu);
		kfree(parked);
	}
}

bool halter_sched_is_busy(const struct halter_job *job)
{
	return halter_job_has_work(job) || !list_empty(&job->work.slices) ||
	       !list_empty(&job->work.parked);
}

/* To fail a job visits all its slices, so each of those must not do it again. */
static void job_fail_once(struct halter_job *job, u32 error)
{
	if (!job->error)
		halter_job_fail(job, error);
}

void halter_sched_time_out(struct halter_job *job)
{
	if (job->error)
		return;

	trace_halter_timeout(job);
	job->queue->runqueue->timeouts++;
	halter_job_fail(job, HALTER_ERROR_TIMEOUT);
}

/* Only such a job uses up its queue's turn. Units that others have parked have turns of their own. */
static bool job_leads_queue(const struct halter_job *job)
{
	return job->queue->ready.next == &job->work.node;
}

static void slice_resume(struct halter_executor *executor, struct halter_parked *parked)
{
	struct halter_slice *slice = &executor->slice;

	slice->type = HALTER_SLICE_RESUME;
	slice->slot = parked->slot;
	slice->first = parked->unit;
	slice->count = 1;
	slice->is_gamble = false;
	halter_seat_unpark(parked);
	if (!executor->spare_parked)
		swap(executor->spare_parked, parked);
	kfree(parked);
}

static void slice_start(struct halter_executor *executor)
{
	struct halter_slice *slice = &executor->slice;
	struct halter_job *job = slice->job;

	slice->slot = halter_seat_take_slot(slice->seat, job->queue->level);
	halter_work_cut(slice, executor->runqueue->nr_residents);
	if (!job->start_ns)
		halter_job_start(job, slice->start_ns);
	if (job->limit_ns && !job->work.clocks)
		swap(job->work.clocks, executor->spare_clocks);
	if (!halter_job_has_work(job))
		halter_runqueue_remove(job);
}

static void executor_start(struct halter_executor *executor, struct halter_seat *seat,
			   struct halter_choice choice, u64 now)
{
	struct halter_runqueue *runqueue = executor->runqueue;
	struct halter_slice *slice = &executor->slice;
	struct halter_queue *queue = choice.job->queue;
	bool leads = job_leads_queue(choice.job);

	slice->job = choice.job;
	slice->seat = seat;
	slice->cu = seat->cu;
	slice->start_ns = now;
	slice->level = HALTER_LEVEL(runqueue->priority);
	list_add_tail(&slice->node, &choice.job->work.slices);
	if (choice.parked)
		slice_resume(executor, choice.parked);
	else
		slice_start(executor);
	if (leads)
		halter_runqueue_end_turn(queue);

	runqueue->engine->nr_leases[slice->level]++;
	runqueue->levels[queue->level].nr_leases++;
	halter_cu_lease(seat->cu, slice, halter_sched_begin_turn(slice));
	trace_halter_slice(slice);
}

/* Gives a resident that is in line a slice, if its turn has come. */
bool halter_sched_take(struct halter_executor *executor)
{
	struct halter_cu *cu = executor->cu;
	struct halter_seat *seat = executor->seat;
	u64 now = ktime_get_ns();

	lockdep_assert_held(&cu->dev->lock);

	if (!cu->lease && halter_sched_has_turn(executor, now))
		executor_start(executor, seat, halter_seat_choose(seat), now);
	seat->summoned = false;

	/* No sooner, or the wait for an executor could cost it the turn that it was woken for. */
	halter_sched_charge_wait(seat);
	return executor->slice.job;
}

/* Another client that wants the CU keeps a guest out unless its own resident is next in line. */
static bool seat_admits_guest(struct halter_seat *seat, u64 now)
{
	struct halter_executor *next;

	if (seat->cu->lease || !seat->resident)
		return false;

	next = halter_sched_next(seat->cu, now);
	return !next || next->seat == seat;
}

static struct halter_seat *guest_find_seat(struct halter_runqueue *runqueue, struct halter_cu *last,
					   u64 now)
{
	if (last && seat_admits_guest(&runqueue->seats[last->id], now))
		return &runqueue->seats[last->id];
	if (!halter_runqueue_demand(runqueue, 1))
		return NULL;

	for (u32 i = 0; i < runqueue->engine->nr_cus; i++) {
		if (seat_admits_guest(&runqueue->seats[i], now))
			return &runqueue->seats[i];
	}
	return NULL;
}

/*
 * Gives a guest a slice of @queue up to @seqno, on the CU that it had @last if possible. It takes
 * only what a resident would take next, and so jumps no line.
 */
bool halter_sched_take_guest(struct halter_executor *guest, struct halter_cu *last,
			     struct halter_queue *queue, u64 seqno)
{
	struct halter_choice choice;
	struct halter_seat *seat;
	u64 now = ktime_get_ns();

	lockdep_assert_held(&guest->runqueue->engine->dev->lock);

	seat = guest_find_seat(guest->runqueue, last, now);
	if (!seat)
		return false;

	choice = halter_seat_choose(seat);
	if (!choice.job || choice.job->queue != queue || choice.job->seqno > seqno)
		return false;

	executor_start(guest, seat, choice, now);
	return true;
}

/* Charges the lease to the client, the priority and the job, which fails if its time is up. */
static void cu_end_lease(struct halter_cu *cu, u64 now)
{
	struct halter_slice *slice = cu->lease;
	struct halter_runqueue *runqueue = slice->seat->runqueue;
	struct halter_job *job = slice->job;
	u64 ran_ns = now - slice->start_ns;

	runqueue->busy_ns += ran_ns;
	job->work.turn_ns += ran_ns;
	halter_sched_end_turn(slice, now);

	runqueue->engine->nr_leases[slice->level]--;
	runqueue->levels[job->queue->level].nr_leases--;
	if (halter_cu_release(cu, now))
		halter_sched_time_out(job);
}

/* The executor that has the CU, or that was woken to take it, has not answered. */
void halter_sched_revoke(struct halter_cu *cu, u64 now)
{
	struct halter_slice *slice = cu->lease;

	if (slice) {
		now = halter_slice_end_ns(slice, now);
		cu_end_lease(cu, now);
		halter_overtime_begin(slice, now);
	} else {
		halter_sched_pass_over(cu);
	}
	halter_sched_offer(cu);
}

static void slice_park(struct halter_executor *executor, u64 unit)
{
	struct halter_slice *slice = &executor->slice;
	struct halter_parked *parked = NULL;

	swap(parked, executor->spare_parked);
	parked->job = slice->job;
	parked->seat = slice->seat;
	parked->unit = unit;
	parked->slot = slice->slot;
	halter_seat_park(parked);
}

/* Credits a job that has not failed with what its slice did. */
static void slice_account(struct halter_executor *executor, u32 outcome, u64 done)
{
	struct halter_slice *slice = &executor->slice;
	struct halter_work *work = &slice->job->work;
	struct halter_range *tail = NULL;

	if (outcome == HALTER_OUTCOME_COUNTED) {
		halter_work_set_units(work, done);
		return;
	}
	work->uncounted = slice->type == HALTER_SLICE_COUNT;
	work->done += done;
	if (done < slice->count && READ_ONCE(*slice->stop) == HALTER_STOP_YIELD)
		executor->runqueue->preemptions++;
	if (outcome == HALTER_OUTCOME_PARKED)
		slice_park(executor, slice->first + done++);
	if (done == slice->count)
		return;

	swap(tail, executor->spare_tail);
	tail->first = slice->first + done;
	tail->count = slice->count - done;
	halter_work_hand_back(work, tail);
}

static void job_requeue(struct halter_job *job)
{
	struct halter_work *work = &job->work;

	halter_throttle_check(job->queue);
	if (halter_job_has_work(job) && list_empty(&work->node))
		halter_runqueue_ready(job);
	if (!job_leads_queue(job))
		return;

	halter_runqueue_end_turn(job->queue);
	if (work->turn_ns >= halter_quantum_ns()) {
		list_move_tail(&work->node, &job->queue->ready);
		work->turn_ns = 0;
	}
}

/* Takes back the executor's slice. The caller must then use its CU or offer it. */
void halter_sched_put(struct halter_executor *executor, u32 outcome, u64 done)
{
	struct halter_slice *slice = &executor->slice;
	bool parks = outcome == HALTER_OUTCOME_PARKED;
	struct halter_job *job = slice->job;
	u64 end_ns = halter_slice_ended_ns(slice);

	job->end_ns = max(job->end_ns, end_ns);
	list_del(&slice->node);
	if (halter_slice_has_lease(slice)) {
		cu_end_lease(slice->cu, end_ns);
		if (slice->type == HALTER_SLICE_RUN)
			halter_work_measure(&job->work, done, end_ns - slice->start_ns);
	} else if (halter_overtime_end(slice, end_ns)) {
		halter_sched_time_out(job);
	}
	if (outcome == HALTER_OUTCOME_FAILED || (parks && !slice->seat->resident))
		job_fail_once(job, HALTER_ERROR_EXECUTOR);
	if (!job->error)
		slice_account(executor, outcome, done);
	if (job->error || !parks)
		halter_seat_free_slot(slice->seat, slice->slot);
	slice->job = NULL;
	job_requeue(job);

	if (halter_sched_is_busy(job))
		return;
	if (job->work.clocks && !executor->spare_clocks) {
		memset(job->work.clocks, 0, executor->runqueue->engine->nr_cus * sizeof(u64));
		swap(job->work.clocks, executor->spare_clocks);
	}
	halter_job_poke(job);
}

/* The seat has lost its resident, so what is parked there can never go on. */
void halter_sched_vacate(struct halter_seat *seat)
{
	while (!list_empty(&seat->parked)) {
		struct halter_parked *parked =
			list_first_entry(&seat->parked, struct halter_parked, seat_node);

		halter_job_fail(parked->job, HALTER_ERROR_EXECUTOR);
	}
	if (seat->cu->incumbent == seat)
		seat->cu->incumbent = NULL;
}
