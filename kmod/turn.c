// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Turns
 *
 * Which client gets a CU, and when it must give it up.
 *
 * Executors pull. One that asks for work lines up at its CU, and takes a slice itself when the CU
 * is free and it is its turn. A wake is only a hint to look again, so no lease is held and no clock
 * runs while a thread is on its way, and a guest can take the work first.
 *
 * No work is left lying, because whoever frees a CU or passes it up offers it to the next in line,
 * and a run queue is kicked whenever it gains work or a wake of one of its executors is wasted.
 * A kick wakes only as many executors as there are slices to be had.
 *
 * A slice gets a quantum only once something else waits for its CU. Until then the CU is on the
 * engine's list of the unrivalled, which a kick looks through if it cannot place new work. So a lone
 * job is never interrupted, and under contention that list is short.
 *
 * A client pays for the time that it keeps from others. That includes the time for which a free CU
 * waits for its thread, but not a long slice's time before anything else wanted the CU.
 */

#include <linux/ktime.h>

#include "client.h"
#include "executor.h"
#include "job.h"
#include "queue.h"
#include "sched.h"

static bool executor_wants_cu(const struct halter_executor *executor)
{
	return !executor->absent && halter_seat_has_other_work(executor->seat, NULL);
}

/* A client with brief slices keeps the CU for a while, or changing threads would be most of it. */
static bool keeps_turn(const struct halter_executor *incumbent, const struct halter_executor *other,
		       u64 now)
{
	return incumbent->runqueue->priority >= other->runqueue->priority &&
	       now - incumbent->cu->turn_ns < halter_quantum_ns() / 2;
}

/* Between equals, the line decides. Those that have waited go first, so that none waits for ever. */
static bool wins_tie(const struct halter_executor *later, const struct halter_executor *earlier)
{
	if (earlier->seat->passed_over)
		return false;
	return later->seat->passed_over || later->runqueue->priority > earlier->runqueue->priority;
}

/* The resident in line that should have the CU next, if any. */
struct halter_executor *halter_sched_next(struct halter_cu *cu, u64 now)
{
	struct halter_executor *executor, *best = NULL, *incumbent = NULL;
	s64 least = 0;

	list_for_each_entry(executor, &cu->line, line_node) {
		s64 lead = halter_share_lead(executor->seat->vtime, cu->vclock);

		if (!executor_wants_cu(executor))
			continue;
		if (executor->seat == cu->incumbent)
			incumbent = executor;
		if (!best || lead < least || (lead == least && wins_tie(executor, best))) {
			best = executor;
			least = lead;
		}
	}
	return incumbent && keeps_turn(incumbent, best, now) ? incumbent : best;
}

/*
 * Whether a resident may take its free CU. One that was woken for a turn keeps that against all but
 * a higher priority, or two that are slow to come could each always find that it is the other's.
 */
bool halter_sched_has_turn(struct halter_executor *executor, u64 now)
{
	struct halter_executor *next = halter_sched_next(executor->cu, now);

	return next == executor || (executor->seat->summoned && executor_wants_cu(executor) &&
				    executor->runqueue->priority >= next->runqueue->priority);
}

static bool slice_has_rival(const struct halter_slice *slice)
{
	struct halter_executor *executor;

	list_for_each_entry(executor, &slice->cu->line, line_node) {
		if (executor->seat != slice->seat && executor_wants_cu(executor))
			return true;
	}
	return halter_seat_has_other_work(slice->seat, slice->job);
}

/* Marks the other clients that want the seat's CU, and returns the sum of their weights. */
static u32 seat_overtake(struct halter_seat *seat)
{
	struct halter_executor *executor;
	u32 weight = 0;

	list_for_each_entry(executor, &seat->cu->line, line_node) {
		executor->seat->passed_over = executor->seat != seat && executor_wants_cu(executor);
		if (executor->seat->passed_over)
			weight += halter_share_weight(HALTER_LEVEL(executor->runqueue->priority));
	}
	return weight;
}

/* The slice is about to get its CU. Returns when it must yield. */
u64 halter_sched_begin_turn(struct halter_slice *slice)
{
	struct halter_queue *queue = slice->job->queue;
	u64 now = slice->start_ns, yield_ns = HALTER_NEVER;
	struct halter_seat *seat = slice->seat;
	struct halter_cu *cu = slice->cu;

	halter_share_begin_turn(&seat->vtime, &cu->vclock);
	halter_share_begin_turn(&seat->level_vtimes[queue->level], &seat->level_vclock);
	if (cu->incumbent != seat || now - cu->turn_ns >= halter_quantum_ns() / 2) {
		cu->incumbent = seat;
		cu->turn_ns = now;
	}

	slice->owed_ns = now;
	slice->rival_weight = seat_overtake(seat);
	if (slice->rival_weight || halter_seat_has_other_work(seat, slice->job))
		yield_ns = now + halter_quantum_ns();
	else
		list_add_tail(&cu->unrivalled_node, &seat->runqueue->engine->unrivalled);
	if (slice->is_gamble)
		yield_ns = now + halter_quantum_ns() / 4;
	if (queue->throttle)
		yield_ns = min(yield_ns, halter_throttle_deadline(queue, now));
	return yield_ns;
}

static void cu_end_solitude(struct halter_cu *cu, u64 now)
{
	list_del_init(&cu->unrivalled_node);
	if (now - cu->lease->owed_ns > halter_quantum_ns())
		cu->lease->owed_ns = now - halter_quantum_ns();
}

/* The slice is about to lose its CU. */
void halter_sched_end_turn(struct halter_slice *slice, u64 now)
{
	u32 level = slice->job->queue->level;
	struct halter_seat *seat = slice->seat;
	struct halter_cu *cu = slice->cu;
	u64 ns;

	if (!list_empty(&cu->unrivalled_node))
		cu_end_solitude(cu, now);

	ns = now - min(slice->owed_ns, now);
	seat->vtime += halter_share_cost(ns, slice->level);
	seat->level_vtimes[level] += halter_share_cost(ns, level);
	if (slice->rival_weight)
		cu->vclock += halter_share_drift(ns, slice->rival_weight +
							     halter_share_weight(slice->level));
}

/* Charges the time for which the seat's CU has stood idle, waiting for its resident. */
void halter_sched_charge_wait(struct halter_seat *seat)
{
	u64 clock = seat->cu->vclock;

	if (!seat->late_ns)
		return;
	seat->vtime = clock + halter_share_lead(seat->vtime, clock) +
		      halter_share_cost(seat->late_ns, HALTER_LEVEL(seat->runqueue->priority));
	seat->late_ns = 0;
}

/* The wake must go to another if this one does not use it. */
static void executor_end_wake(struct halter_executor *executor)
{
	if (!executor->woken)
		return;

	executor->woken = false;
	executor->runqueue->nr_woken--;
	halter_runqueue_need_kick(executor->runqueue);
}

/* The resident that was woken for the free CU has not come. */
void halter_sched_pass_over(struct halter_cu *cu)
{
	struct halter_executor *executor = cu->awaited;

	executor->absent = true;
	executor_end_wake(executor);
	halter_cu_await(cu, NULL);
	halter_sched_charge_wait(executor->seat);
}

static void cu_check_rivals(struct halter_cu *cu)
{
	if (list_empty(&cu->unrivalled_node) || !slice_has_rival(cu->lease))
		return;

	cu_end_solitude(cu, ktime_get_ns());
	halter_cu_yield_by(cu, cu->lease->start_ns + halter_quantum_ns());
}

static void executor_set_idle(struct halter_executor *executor, bool idle)
{
	if (idle == !list_empty(&executor->idle_node))
		return;

	if (idle)
		list_add(&executor->idle_node, &executor->runqueue->idle);
	else
		list_del_init(&executor->idle_node);
	executor->runqueue->nr_idle += idle ? 1 : -1;
}

static void executor_wake(struct halter_executor *executor)
{
	struct halter_cu *cu = executor->cu;

	if (!executor->asleep)
		return;
	/* Its thread may be slow to get a CPU, and must not hold up other clients for long. */
	if (cu->awaited != executor && !list_is_singular(&cu->line))
		halter_cu_await(cu, executor);
	if (executor->woken)
		return;

	executor_set_idle(executor, false);
	executor->woken = true;
	executor->seat->summoned = true;
	executor->runqueue->nr_woken++;
	halter_wake(&executor->sleeper, 0);
}

/* Something may have changed for @cu: wakes whoever should have it, or gives its slice a quantum. */
void halter_sched_offer(struct halter_cu *cu)
{
	struct halter_executor *executor;

	lockdep_assert_held(&cu->dev->lock);

	if (cu->lease) {
		cu_check_rivals(cu);
		return;
	}
	executor = halter_sched_next(cu, ktime_get_ns());
	if (executor) {
		executor_wake(executor);
		return;
	}
	list_for_each_entry(executor, &cu->line, line_node)
		executor_set_idle(executor, executor->asleep && !executor->woken);
}

/* Lets a resident that is in line, and could take no slice, sleep once. */
int halter_sched_idle(struct halter_executor *executor, s64 deadline_ns)
{
	int ret = 0;

	executor->asleep = true;
	halter_sched_offer(executor->cu);
	/* Turns end with time, so its own may have come since it looked. */
	if (!executor->woken)
		ret = halter_client_sleep(executor->object.client, &executor->sleeper, 0,
					  deadline_ns);

	if (executor->cu->awaited == executor)
		halter_cu_await(executor->cu, NULL);
	executor_end_wake(executor);
	executor_set_idle(executor, false);
	executor->asleep = false;
	executor->absent = false;
	return ret;
}

static void runqueue_wake(struct halter_runqueue *runqueue, u32 demand)
{
	while (runqueue->nr_woken < demand && runqueue->nr_idle) {
		struct halter_executor *executor =
			list_first_entry(&runqueue->idle, struct halter_executor, idle_node);

		/* If its CU is another's, it is found in line there when that ends. */
		executor_set_idle(executor, false);
		if (executor_wants_cu(executor))
			halter_sched_offer(executor->cu);
	}
}

static bool outranks(const struct halter_runqueue *runqueue, const struct halter_slice *lease)
{
	const struct halter_seat *seat = &runqueue->seats[lease->cu->id];

	if (lease->seat == seat)
		return runqueue->arrived >> (lease->job->queue->level + 1);
	return seat->resident && lease->level < (u32)HALTER_LEVEL(runqueue->priority);
}

static bool outranks_any(const struct halter_runqueue *runqueue)
{
	for (u32 level = 0; level < HALTER_LEVELS - 1; level++) {
		if (runqueue->levels[level].nr_leases && runqueue->arrived >> (level + 1))
			return true;
		if (runqueue->engine->nr_leases[level] &&
		    level < (u32)HALTER_LEVEL(runqueue->priority))
			return true;
	}
	return false;
}

static void runqueue_preempt(struct halter_runqueue *runqueue)
{
	struct halter_engine *engine = runqueue->engine;
	u32 demand = halter_runqueue_demand(runqueue, engine->nr_cus);

	for (u32 i = 0; i < engine->nr_cus && demand > runqueue->nr_woken; i++) {
		struct halter_slice *lease = engine->cus[i].lease;

		/* One that is already on its way out is making room for earlier work. */
		if (lease && !READ_ONCE(*lease->stop) && outranks(runqueue, lease)) {
			halter_slice_stop(lease, HALTER_STOP_YIELD);
			demand--;
		}
	}
}

static void runqueue_kick(struct halter_runqueue *runqueue)
{
	u32 demand = halter_runqueue_demand(runqueue, runqueue->nr_woken + runqueue->nr_idle + 1);
	struct halter_cu *cu, *next;

	/* A promise spares a wake. Where none is idle, the work may need room made for it. */
	if (demand && runqueue->promise.due_ns && runqueue->nr_idle)
		demand--;
	runqueue_wake(runqueue, demand);
	for (u32 level = 0; level < HALTER_LEVELS; level++) {
		if (list_empty(&runqueue->levels[level].queues))
			runqueue->arrived &= ~(1u << level);
	}
	/* Those that are woken may leave, or take something else. Each then kicks again. */
	if (!runqueue->arrived || demand <= runqueue->nr_woken)
		return;

	if (outranks_any(runqueue))
		runqueue_preempt(runqueue);
	list_for_each_entry_safe(cu, next, &runqueue->engine->unrivalled, unrivalled_node)
		cu_check_rivals(cu);
	runqueue->arrived = 0;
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
