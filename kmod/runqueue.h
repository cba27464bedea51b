/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_RUNQUEUE_H
#define HALTER_RUNQUEUE_H

#include <linux/list.h>
#include <linux/types.h>

#include "promise.h"
#include "share.h"

struct halter_engine;
struct halter_executor;
struct halter_job;
struct halter_queue;

/**
 * struct halter_seat - What one client has on one CU.
 * @runqueue: The client's run queue.
 * @cu: The CU.
 * @resident: The client's executor there, or NULL.
 * @vtime: The client's virtual time on the CU.
 * @level_vtimes: Those of its queues of each priority, within its time there.
 * @level_vclock: The clock for @level_vtimes.
 * @late_ns: How long the free CU has waited for @resident since that was last charged.
 * @parked: The units that are parked here, the oldest first.
 * @used_slots: By level, a bit for each of its slots that holds a slice or a parked unit.
 * @summoned: @resident has been woken for a turn, and has not yet tried to take it.
 * @passed_over: It had work when the last turn on the CU went to another client.
 */
struct halter_seat {
	struct halter_runqueue *runqueue;
	struct halter_cu *cu;
	struct halter_executor *resident;
	u64 vtime;
	u64 level_vtimes[HALTER_LEVELS];
	u64 level_vclock;
	u64 late_ns;
	struct list_head parked;
	u32 used_slots[HALTER_LEVELS];
	bool summoned;
	bool passed_over;
};

/**
 * struct halter_parked - A unit that was stopped in its midst, and can only go on where it is.
 * @job: Its job.
 * @seat: Where it is.
 * @unit: Its number.
 * @ticket: Its place in turn, against &halter_queue.ticket.
 * @slot: The slot that holds it.
 * @seat_node: In &halter_seat.parked.
 * @job_node: In &halter_work.parked.
 */
struct halter_parked {
	struct halter_job *job;
	struct halter_seat *seat;
	u64 unit;
	u64 ticket;
	u32 slot;
	struct list_head seat_node;
	struct list_head job_node;
};

/**
 * struct halter_level - A client's queues of one priority.
 * @queues: Those that have ready jobs and do not rest, in the order of their turns.
 * @nr_leases: The CUs that they hold.
 */
struct halter_level {
	struct list_head queues;
	u32 nr_leases;
};

/**
 * struct halter_runqueue - What one client has on one engine.
 * @engine: The engine.
 * @seats: One for each CU.
 * @levels: Its ready work, by priority.
 * @tickets: The last ticket given out.
 * @busy_ns: The length of its leases that have ended.
 * @preemptions: Its slices that yielded before their end.
 * @timeouts: Its jobs whose time ran out.
 * @gang: The one cooperative job that may have some of its units started and others not.
 * @gangs: Cooperative jobs that wait to be @gang.
 * @priority: The client's.
 * @nr_residents: How many of @seats have a resident.
 * @nr_woken: How many residents have been woken and have yet to look for work.
 * @nr_idle: The length of @idle.
 * @idle: Residents that sleep for want of work, the most recent first.
 * @arrived: A bit for each level with work that running slices have yet to be told of.
 * @kick_node: In &halter_dev.kicks, or empty.
 * @promise: Stands for one more woken resident.
 */
struct halter_runqueue {
	struct halter_engine *engine;
	struct halter_seat *seats;
	struct halter_level levels[HALTER_LEVELS];
	u64 tickets;
	u64 busy_ns;
	u64 preemptions;
	u64 timeouts;
	struct halter_job *gang;
	struct list_head gangs;
	s32 priority;
	u32 nr_residents;
	u32 nr_woken;
	u32 nr_idle;
	struct list_head idle;
	u32 arrived;
	struct list_head kick_node;
	struct halter_promise promise;
};

/* What a seat would run next: the unit that is @parked, or else new units of @job, if any. */
struct halter_choice {
	struct halter_job *job;
	struct halter_parked *parked;
};

struct halter_runqueue *halter_runqueue_create(u32 nr_cus);
void halter_runqueue_attach(struct halter_runqueue *runqueue, struct halter_engine *engine);
void halter_runqueue_free(struct halter_runqueue *runqueue);
u64 halter_runqueue_busy_ns(struct halter_runqueue *runqueue);
u32 halter_runqueue_demand(struct halter_runqueue *runqueue, u32 most);
void halter_runqueue_need_kick(struct halter_runqueue *runqueue);

bool halter_job_has_work(const struct halter_job *job);
void halter_runqueue_add(struct halter_job *job);
void halter_runqueue_ready(struct halter_job *job);
void halter_runqueue_remove(struct halter_job *job);
void halter_runqueue_end_turn(struct halter_queue *queue);
void halter_runqueue_announce(struct halter_queue *queue);

struct halter_choice halter_seat_choose(const struct halter_seat *seat);
bool halter_seat_has_other_work(const struct halter_seat *seat, const struct halter_job *job);
u32 halter_seat_take_slot(struct halter_seat *seat, u32 level);
void halter_seat_free_slot(struct halter_seat *seat, u32 slot);
void halter_seat_park(struct halter_parked *parked);
void halter_seat_unpark(struct halter_parked *parked);

#endif
