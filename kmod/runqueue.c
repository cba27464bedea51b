// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Run queues
 *
 * Which of a client's work runs next on a CU. The three priorities share the client's time there.
 * Within one, ready queues and the units parked on that CU take turns, in order of tickets, and
 * within a queue the ready jobs do, a quantum each. Nothing here looks at more than the heads of
 * three lists and a CU's slots, however many queues there are.
 *
 * A job resumes the unit that it has parked on a CU before it starts another there. So a job never
 * needs more than one slot, and the units of a cooperative job end up on different CUs. A client's
 * cooperative jobs start one at a time, or they could fill all slots with units that wait for others.
 */

#include <linux/errno.h>
#include <linux/ktime.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/slab.h>

#include "dev.h"
#include "gfp.h"
#include "job.h"
#include "queue.h"
#include "runqueue.h"

#define ALL_SLOTS ((1u << HALTER_PRIORITY_SLOTS) - 1)

_Static_assert(!(HALTER_SLOTS - HALTER_LEVELS * HALTER_PRIORITY_SLOTS), "each level has its slots");

struct halter_runqueue *halter_runqueue_create(u32 nr_cus)
{
	struct halter_runqueue *runqueue = kzalloc(sizeof(*runqueue), HALTER_GFP);

	if (!runqueue)
		return NULL;

	runqueue->seats = kvcalloc(nr_cus, sizeof(*runqueue->seats), HALTER_GFP);
	if (!runqueue->seats) {
		kfree(runqueue);
		return NULL;
	}

	for (u32 i = 0; i < HALTER_LEVELS; i++)
		INIT_LIST_HEAD(&runqueue->levels[i].queues);
	INIT_LIST_HEAD(&runqueue->gangs);
	INIT_LIST_HEAD(&runqueue->idle);
	INIT_LIST_HEAD(&runqueue->kick_node);
	halter_promise_init(&runqueue->promise);
	return runqueue;
}

/* The engine has as many CUs as the run queue was made for. */
void halter_runqueue_attach(struct halter_runqueue *runqueue, struct halter_engine *engine)
{
	runqueue->engine = engine;
	for (u32 i = 0; i < engine->nr_cus; i++) {
		runqueue->seats[i].runqueue = runqueue;
		runqueue->seats[i].cu = &engine->cus[i];
		INIT_LIST_HEAD(&runqueue->seats[i].parked);
	}
}

/* Accepts NULL. */
void halter_runqueue_free(struct halter_runqueue *runqueue)
{
	if (!runqueue)
		return;

	halter_promise_fini(&runqueue->promise);
	kvfree(runqueue->seats);
	kfree(runqueue);
}

/* How long the client has held CUs, the leases that it has now included. */
u64 halter_runqueue_busy_ns(struct halter_runqueue *runqueue)
{
	struct halter_engine *engine = runqueue->engine;
	u64 busy_ns = runqueue->busy_ns, now = ktime_get_ns();

	lockdep_assert_held(&engine->dev->lock);

	for (u32 i = 0; i < engine->nr_cus; i++) {
		const struct halter_slice *lease = engine->cus[i].lease;

		if (lease && lease->seat->runqueue == runqueue)
			busy_ns += now - lease->start_ns;
	}
	return busy_ns;
}

static u32 queue_demand(const struct halter_queue *queue, u32 most)
{
	const struct halter_job *job;
	u32 demand = 0;

	list_for_each_entry(job, &queue->ready, work.node) {
		u64 slices = 1;

		if (!job->work.whole && job->work.left > job->work.grain)
			slices = div64_u64(job->work.left, job->work.grain);
		if (slices >= most - demand)
			return most;
		demand += slices;
	}
	return demand;
}

/* How many slices could be handed out now, counting no further than @most. */
u32 halter_runqueue_demand(struct halter_runqueue *runqueue, u32 most)
{
	const struct halter_queue *queue;
	u32 demand = 0;

	for (u32 i = 0; i < HALTER_LEVELS; i++) {
		list_for_each_entry(queue, &runqueue->levels[i].queues, runqueue_node) {
			demand += queue_demand(queue, most - demand);
			if (demand == most)
				return most;
		}
	}
	return demand;
}

void halter_runqueue_need_kick(struct halter_runqueue *runqueue)
{
	if (list_empty(&runqueue->kick_node))
		list_add_tail(&runqueue->kick_node, &runqueue->engine->dev->kicks);
}

/* Sends the queue to the back, or takes it out if it has nothing to run. */
void halter_runqueue_end_turn(struct halter_queue *queue)
{
	struct halter_runqueue *runqueue = queue->runqueue;

	list_del_init(&queue->runqueue_node);
	if (list_empty(&queue->ready) || halter_queue_rests(queue))
		return;

	queue->ticket = ++runqueue->tickets;
	list_add_tail(&queue->runqueue_node, &runqueue->levels[queue->level].queues);
}

/* The queue has work that the running slices were not started against. */
void halter_runqueue_announce(struct halter_queue *queue)
{
	if (list_empty(&queue->runqueue_node))
		halter_runqueue_end_turn(queue);
	if (list_empty(&queue->runqueue_node))
		return;

	queue->runqueue->arrived |= 1u << queue->level;
	halter_runqueue_need_kick(queue->runqueue);
}

bool halter_job_has_work(const struct halter_job *job)
{
	return !job->error && (job->work.left || job->work.uncounted);
}

/* The job has units to hand out, and had none. */
void halter_runqueue_ready(struct halter_job *job)
{
	list_add_tail(&job->work.node, &job->queue->ready);
	halter_throttle_check(job->queue);
	halter_runqueue_announce(job->queue);
}

static void runqueue_next_gang(struct halter_runqueue *runqueue)
{
	runqueue->gang = list_first_entry_or_null(&runqueue->gangs, struct halter_job, work.node);
	if (runqueue->gang) {
		list_del(&runqueue->gang->work.node);
		halter_runqueue_ready(runqueue->gang);
	}
}

/* The job has work, and nothing left to wait for. */
void halter_runqueue_add(struct halter_job *job)
{
	struct halter_runqueue *runqueue = job->queue->runqueue;

	if (!(job->flags & HALTER_JOB_COOPERATIVE)) {
		halter_runqueue_ready(job);
		return;
	}
	list_add_tail(&job->work.node, &runqueue->gangs);
	if (!runqueue->gang)
		runqueue_next_gang(runqueue);
}

/* The job has nothing more to hand out. */
void halter_runqueue_remove(struct halter_job *job)
{
	struct halter_queue *queue = job->queue;

	list_del_init(&job->work.node);
	if (list_empty(&queue->ready))
		list_del_init(&queue->runqueue_node);
	if (queue->runqueue->gang == job)
		runqueue_next_gang(queue->runqueue);
}

static struct halter_parked *seat_find_parked(const struct halter_seat *seat,
					      const struct halter_job *job)
{
	struct halter_parked *parked;

	list_for_each_entry(parked, &seat->parked, seat_node) {
		if (parked->job == job)
			return parked;
	}
	return NULL;
}

static struct halter_choice level_choose(const struct halter_seat *seat, u32 level)
{
	struct list_head *queues = &seat->runqueue->levels[level].queues;
	struct halter_queue *queue = NULL;
	struct halter_parked *parked;
	struct halter_job *job;

	if (seat->used_slots[level] != ALL_SLOTS)
		queue = list_first_entry_or_null(queues, struct halter_queue, runqueue_node);

	list_for_each_entry(parked, &seat->parked, seat_node) {
		if (queue && queue->ticket < parked->ticket)
			break;
		if (parked->job->queue->level == level && !halter_queue_rests(parked->job->queue))
			return (struct halter_choice){ parked->job, parked };
	}
	if (!queue)
		return (struct halter_choice){};

	job = list_first_entry(&queue->ready, struct halter_job, work.node);
	return (struct halter_choice){ job, seat_find_parked(seat, job) };
}

struct halter_choice halter_seat_choose(const struct halter_seat *seat)
{
	struct halter_choice best = {};
	s64 least = 0;

	for (u32 level = HALTER_LEVELS; level--;) {
		struct halter_choice choice = level_choose(seat, level);
		s64 lead;

		if (!choice.job)
			continue;
		lead = halter_share_lead(seat->level_vtimes[level], seat->level_vclock);
		if (!best.job || lead < least) {
			best = choice;
			least = lead;
		}
	}
	return best;
}

/* Whether the client has anything for this CU that is not of @job, which may be NULL. */
bool halter_seat_has_other_work(const struct halter_seat *seat, const struct halter_job *job)
{
	const struct halter_parked *parked;
	const struct halter_queue *queue;

	list_for_each_entry(parked, &seat->parked, seat_node) {
		if (!halter_queue_rests(parked->job->queue))
			return true;
	}
	for (u32 i = 0; i < HALTER_LEVELS; i++) {
		if (seat->used_slots[i] == ALL_SLOTS)
			continue;
		list_for_each_entry(queue, &seat->runqueue->levels[i].queues, runqueue_node) {
			if (!list_is_singular(&queue->ready) ||
			    list_first_entry(&queue->ready, struct halter_job, work.node) != job)
				return true;
		}
	}
	return false;
}

/* The lowest, so that a client seldom has to set up the others. */
u32 halter_seat_take_slot(struct halter_seat *seat, u32 level)
{
	u32 slot = 0;

	while (seat->used_slots[level] & 1u << slot)
		slot++;
	seat->used_slots[level] |= 1u << slot;
	return level * HALTER_PRIORITY_SLOTS + slot;
}

void halter_seat_free_slot(struct halter_seat *seat, u32 slot)
{
	seat->used_slots[slot / HALTER_PRIORITY_SLOTS] &= ~(1u << slot % HALTER_PRIORITY_SLOTS);
}

void halter_seat_park(struct halter_parked *parked)
{
	parked->ticket = ++parked->seat->runqueue->tickets;
	list_add_tail(&parked->seat_node, &parked->seat->parked);
	list_add_tail(&parked->job_node, &parked->job->work.parked);
}

/* Its slot stays taken. */
void halter_seat_unpark(struct halter_parked *parked)
{
	list_del(&parked->seat_node);
	list_del(&parked->job_node);
}
