// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: The scheduler
 *
 * Executors pull. One that asks for work lines up at its CU, and takes a slice itself when the CU
 * is free and it is its turn. A wake is only a hint to look again, so no lease is held and no clock
 * runs while a thread is on its way, and a guest can take the work first.
 *
 * All policy is in three functions:
 *
 * - cu_next(): which client gets a free CU. The first in line that has work.
 * - runqueue_next(): which of its jobs runs. The oldest ready job of the queue whose turn it is.
 * - slice_size(): how much of it. A fixed share of what is left, so slices shrink towards the end.
 *
 * No work is left lying, because whoever frees a CU or passes it up offers it to the next in line,
 * and a run queue is kicked whenever it gains work or a wake of one of its executors is wasted.
 * A kick wakes only as many executors as there are slices to be had.
 *
 * Two cooperative jobs that each held some CUs could wait for the rest for ever, so an engine lets
 * them start one at a time.
 */

#include <linux/errno.h>
#include <linux/ktime.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "client.h"
#include "executor.h"
#include "job.h"
#include "queue.h"
#include "sched.h"

/* A slice is what is left, divided by this many times the number of executors. */
#define SLICES_PER_EXECUTOR 2

int halter_engine_init(struct halter_engine *engine, struct halter_dev *dev, u32 nr_cus)
{
	engine->cus = kvcalloc(nr_cus, sizeof(*engine->cus), GFP_KERNEL);
	if (!engine->cus)
		return -ENOMEM;

	engine->dev = dev;
	engine->nr_cus = nr_cus;
	INIT_LIST_HEAD(&engine->gangs);
	for (u32 i = 0; i < nr_cus; i++)
		halter_cu_init(&engine->cus[i], dev, i);
	return 0;
}

void halter_engine_fini(struct halter_engine *engine)
{
	for (u32 i = 0; i < engine->nr_cus; i++)
		halter_cu_fini(&engine->cus[i]);
	kvfree(engine->cus);
}

int halter_runqueue_init(struct halter_runqueue *runqueue, struct halter_engine *engine)
{
	runqueue->engine = engine;
	INIT_LIST_HEAD(&runqueue->queues);
	INIT_LIST_HEAD(&runqueue->idle);
	INIT_LIST_HEAD(&runqueue->kick_node);
	runqueue->residents =
		kvcalloc(engine->nr_cus, sizeof(struct halter_executor *), GFP_KERNEL_ACCOUNT);
	return runqueue->residents ? 0 : -ENOMEM;
}

void halter_runqueue_fini(struct halter_runqueue *runqueue)
{
	kvfree(runqueue->residents);
}

void halter_work_init(struct halter_work *work, const struct drm_halter_job *desc)
{
	work->grain = desc->grain;
	work->left = desc->units;
	work->fresh.count = desc->units;
	work->uncounted = desc->flags & HALTER_JOB_INDIRECT;
	INIT_LIST_HEAD(&work->tails);
	INIT_LIST_HEAD(&work->slices);
	INIT_LIST_HEAD(&work->node);
}

void halter_work_fini(struct halter_work *work)
{
	kvfree(work->clocks);
}

static struct halter_executor *cu_next(struct halter_cu *cu)
{
	struct halter_executor *executor;

	list_for_each_entry(executor, &cu->line, line_node) {
		if (!list_empty(&executor->runqueue->queues))
			return executor;
	}
	return NULL;
}

static struct halter_job *runqueue_next(struct halter_runqueue *runqueue)
{
	struct halter_queue *queue =
		list_first_entry_or_null(&runqueue->queues, struct halter_queue, runqueue_node);

	return queue ? list_first_entry(&queue->ready, struct halter_job, work.node) : NULL;
}

static u64 slice_size(const struct halter_job *job, const struct halter_range *range)
{
	const struct halter_work *work = &job->work;
	u64 share, size;

	if (job->flags & HALTER_JOB_COOPERATIVE)
		return 1;
	if (range->count / 2 < work->grain)
		return range->count;

	share = div_u64(work->left,
			SLICES_PER_EXECUTOR * max(job->queue->runqueue->nr_residents, 1u));
	size = max_t(u64, div64_u64(share, work->grain), 1) * work->grain;
	return size > range->count - work->grain ? range->count : size;
}

static void runqueue_need_kick(struct halter_runqueue *runqueue)
{
	if (list_empty(&runqueue->kick_node))
		list_add_tail(&runqueue->kick_node, &runqueue->engine->dev->kicks);
}

/* Sends the queue to the back, or takes it out if it has nothing ready. */
static void queue_end_turn(struct halter_queue *queue)
{
	list_del_init(&queue->runqueue_node);
	if (!list_empty(&queue->ready))
		list_add_tail(&queue->runqueue_node, &queue->runqueue->queues);
}

static bool job_has_work(const struct halter_job *job)
{
	return !job->error && (job->work.left || job->work.uncounted);
}

static void job_make_ready(struct halter_job *job)
{
	struct halter_queue *queue = job->queue;

	if (list_empty(&job->work.node))
		list_add_tail(&job->work.node, &queue->ready);
	if (list_empty(&queue->runqueue_node))
		list_add_tail(&queue->runqueue_node, &queue->runqueue->queues);
	runqueue_need_kick(queue->runqueue);
}

static void engine_next_gang(struct halter_engine *engine)
{
	engine->gang = list_first_entry_or_null(&engine->gangs, struct halter_job, work.node);
	if (engine->gang) {
		list_del_init(&engine->gang->work.node);
		job_make_ready(engine->gang);
	}
}

/* The job has nothing more to hand out. */
static void job_make_unready(struct halter_job *job)
{
	struct halter_engine *engine = job->queue->runqueue->engine;

	list_del_init(&job->work.node);
	if (list_empty(&job->queue->ready))
		list_del_init(&job->queue->runqueue_node);
	if (engine->gang == job)
		engine_next_gang(engine);
}

/* The job has nothing left to wait for. */
void halter_sched_add(struct halter_job *job)
{
	struct halter_engine *engine = job->queue->runqueue->engine;

	lockdep_assert_held(&engine->dev->lock);

	if (!job_has_work(job))
		return;

	if (!(job->flags & HALTER_JOB_COOPERATIVE)) {
		job_make_ready(job);
		return;
	}
	list_add_tail(&job->work.node, &engine->gangs);
	if (!engine->gang)
		engine_next_gang(engine);
}

/* The job has failed. It stays busy until every executor has left it. */
void halter_sched_cancel(struct halter_job *job)
{
	struct halter_range *tail, *next;
	struct halter_slice *slice;

	lockdep_assert_held(&job->client->dev->lock);

	job_make_unready(job);
	list_for_each_entry_safe(tail, next, &job->work.tails, node)
		kfree(tail);
	INIT_LIST_HEAD(&job->work.tails);
	list_for_each_entry(slice, &job->work.slices, node)
		halter_slice_stop(slice, HALTER_STOP_DROP);
}

bool halter_sched_is_busy(const struct halter_job *job)
{
	return job_has_work(job) || !list_empty(&job->work.slices);
}

static void slice_cut(struct halter_slice *slice, struct halter_job *job)
{
	struct halter_work *work = &job->work;
	struct halter_range *tail =
		list_first_entry_or_null(&work->tails, struct halter_range, node);
	struct halter_range *range = tail ?: &work->fresh;

	slice->job = job;
	slice->type = work->uncounted ? HALTER_SLICE_COUNT : HALTER_SLICE_RUN;
	slice->first = range->first;
	slice->count = slice_size(job, range);
	list_add_tail(&slice->node, &work->slices);

	work->uncounted = false;
	work->left -= slice->count;
	range->first += slice->count;
	range->count -= slice->count;
	if (tail && !tail->count) {
		list_del(&tail->node);
		kfree(tail);
	}
}

static void executor_start(struct halter_executor *executor, struct halter_cu *cu,
			   struct halter_job *job)
{
	struct halter_engine *engine = executor->runqueue->engine;
	struct halter_slice *slice = &executor->slice;
	u64 now = ktime_get_ns();

	slice_cut(slice, job);
	halter_cu_lease(cu, slice);
	if (!job->start_ns)
		halter_job_start(job, now);
	if (job->limit_ns && !job->work.clocks)
		swap(job->work.clocks, executor->spare_clocks);

	if (engine->gang != job) {
		halter_cu_start_clock(cu, now);
	} else if (!job_has_work(job)) {
		list_for_each_entry(slice, &job->work.slices, node)
			halter_cu_start_clock(slice->cu, now);
	}

	if (!job_has_work(job))
		job_make_unready(job);
	queue_end_turn(job->queue);
}

/* Gives a resident that is in line a slice, if its turn has come. */
bool halter_sched_take(struct halter_executor *executor)
{
	struct halter_cu *cu = executor->cu;

	lockdep_assert_held(&cu->dev->lock);

	if (cu->lease || cu_next(cu) != executor)
		return false;

	executor_start(executor, cu, runqueue_next(executor->runqueue));
	return true;
}

static bool cu_admits_guest(struct halter_cu *cu, struct halter_runqueue *runqueue)
{
	struct halter_executor *next;

	if (cu->lease || !runqueue->residents[cu->id])
		return false;

	next = cu_next(cu);
	return !next || next->runqueue == runqueue;
}

static struct halter_cu *guest_find_cu(struct halter_runqueue *runqueue, struct halter_cu *last)
{
	struct halter_engine *engine = runqueue->engine;

	if (last && cu_admits_guest(last, runqueue))
		return last;

	for (u32 i = 0; i < engine->nr_cus; i++) {
		if (cu_admits_guest(&engine->cus[i], runqueue))
			return &engine->cus[i];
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
	struct halter_job *job = runqueue_next(guest->runqueue);
	struct halter_cu *cu;

	lockdep_assert_held(&guest->runqueue->engine->dev->lock);

	if (!job || job->queue != queue || job->seqno > seqno)
		return false;

	cu = guest_find_cu(guest->runqueue, last);
	if (cu)
		executor_start(guest, cu, job);
	return cu;
}

/* Credits a job that has not failed with what its slice did. */
static void slice_account(struct halter_executor *executor, u32 outcome, u64 done)
{
	struct halter_slice *slice = &executor->slice;
	struct halter_work *work = &slice->job->work;

	if (outcome == HALTER_OUTCOME_COUNTED) {
		work->fresh.count = done;
		work->left = done;
	} else if (slice->type == HALTER_SLICE_COUNT) {
		work->uncounted = true;
	} else if (done < slice->count) {
		struct halter_range *tail = NULL;

		swap(tail, executor->spare_tail);
		tail->first = slice->first + done;
		tail->count = slice->count - done;
		list_add_tail(&tail->node, &work->tails);
		work->left += tail->count;
	} else {
		return;
	}

	if (job_has_work(slice->job))
		job_make_ready(slice->job);
}

/* Takes back the executor's slice. The caller must then use its CU or offer it. */
void halter_sched_put(struct halter_executor *executor, u32 outcome, u64 done)
{
	struct halter_slice *slice = &executor->slice;
	struct halter_job *job = slice->job;

	list_del(&slice->node);
	if (halter_cu_release(slice->cu))
		halter_job_fail(job, HALTER_ERROR_TIMEOUT);
	else if (outcome == HALTER_OUTCOME_FAILED)
		halter_job_fail(job, HALTER_ERROR_EXECUTOR);
	else if (!job->error)
		slice_account(executor, outcome, done);
	slice->job = NULL;
	queue_end_turn(job->queue);

	if (halter_sched_is_busy(job))
		return;
	if (job->work.clocks && !executor->spare_clocks) {
		memset(job->work.clocks, 0, executor->runqueue->engine->nr_cus * sizeof(u64));
		swap(job->work.clocks, executor->spare_clocks);
	}
	halter_job_poke(job);
}

static void executor_wake(struct halter_executor *executor)
{
	if (list_empty(&executor->idle_node))
		return;

	list_del_init(&executor->idle_node);
	executor->runqueue->nr_woken++;
	halter_wake(&executor->sleeper, 0);
}

/* Wakes the executor whose turn it is, if @cu is free. */
void halter_sched_offer(struct halter_cu *cu)
{
	struct halter_executor *next = cu->lease ? NULL : cu_next(cu);

	lockdep_assert_held(&cu->dev->lock);

	if (next)
		executor_wake(next);
}

/* Lets a resident that is in line, and could take no slice, sleep once. */
int halter_sched_idle(struct halter_executor *executor, s64 deadline_ns)
{
	struct halter_runqueue *runqueue = executor->runqueue;
	int ret;

	halter_sched_offer(executor->cu);
	list_add(&executor->idle_node, &runqueue->idle);
	ret = halter_client_sleep(executor->object.client, &executor->sleeper, 0, deadline_ns);

	if (list_empty(&executor->idle_node)) {
		runqueue->nr_woken--;
		/* The wake must go to another if this one cannot use it. */
		runqueue_need_kick(runqueue);
	}
	list_del_init(&executor->idle_node);
	return ret;
}

/* How many slices could be handed out now, counting no further than there are residents. */
static u32 runqueue_demand(struct halter_runqueue *runqueue)
{
	struct halter_queue *queue;
	struct halter_job *job;
	u32 demand = 0;

	list_for_each_entry(queue, &runqueue->queues, runqueue_node) {
		list_for_each_entry(job, &queue->ready, work.node) {
			u64 slices = max_t(u64, div64_u64(job->work.left, job->work.grain), 1);

			if (slices >= runqueue->nr_residents - demand)
				return runqueue->nr_residents;
			demand += slices;
		}
	}
	return demand;
}

static void runqueue_kick(struct halter_runqueue *runqueue)
{
	struct halter_executor *executor, *next;
	u32 demand;

	if (list_empty(&runqueue->idle))
		return;

	demand = runqueue_demand(runqueue);
	list_for_each_entry_safe(executor, next, &runqueue->idle, idle_node) {
		if (runqueue->nr_woken >= demand)
			break;
		halter_sched_offer(executor->cu);
	}
}

void halter_sched_kick(struct halter_dev *dev)
{
	struct halter_runqueue *runqueue, *next;

	lockdep_assert_held(&dev->lock);

	list_for_each_entry_safe(runqueue, next, &dev->kicks, kick_node) {
		list_del_init(&runqueue->kick_node);
		runqueue_kick(runqueue);
	}
}
