/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_SCHED_H
#define HALTER_SCHED_H

#include <linux/list.h>
#include <linux/types.h>

#include "cu.h"
#include "engine.h"
#include "halter_accel.h"
#include "runqueue.h"
#include "throttle.h"
#include "work.h"

/* For jobs. */
void halter_sched_add(struct halter_job *job);
void halter_sched_cancel(struct halter_job *job);
bool halter_sched_is_busy(const struct halter_job *job);

/* For executors. */
bool halter_sched_take(struct halter_executor *executor);
bool halter_sched_take_guest(struct halter_executor *guest, struct halter_cu *last,
			     struct halter_queue *queue, u64 seqno);
void halter_sched_put(struct halter_executor *executor, u32 outcome, u64 done);
void halter_sched_vacate(struct halter_seat *seat);

/* For a CU's timer. */
void halter_sched_time_out(struct halter_job *job);
void halter_sched_revoke(struct halter_cu *cu, u64 now);

/* turn.c */
struct halter_executor *halter_sched_next(struct halter_cu *cu, u64 now);
bool halter_sched_has_turn(struct halter_executor *executor, u64 now);
u64 halter_sched_begin_turn(struct halter_slice *slice);
void halter_sched_end_turn(struct halter_slice *slice, u64 now);
void halter_sched_charge_wait(struct halter_seat *seat);
void halter_sched_pass_over(struct halter_cu *cu);
void halter_sched_offer(struct halter_cu *cu);
int halter_sched_idle(struct halter_executor *executor, s64 deadline_ns);
void halter_sched_kick(struct halter_dev *dev);

#endif
