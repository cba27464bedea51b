/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_WALK_H
#define HALTER_WALK_H

#include <linux/hrtimer.h>
#include <linux/list.h>
#include <linux/workqueue.h>

#include "paper.h"

struct halter_client;
struct halter_job;

typedef void halter_paper_fn(struct halter_paper *paper, void *data);

/**
 * struct halter_walk - The device's watch over stuck work.
 * @blocked: The jobs that have reached a wait which is not over, oldest first.
 * @askers: The logs that hold questions.
 * @paper: The last walk.
 * @timer: Queues @work.
 * @work: Walks.
 * @due_ns: When @timer fires, or %HALTER_NEVER.
 * @rest_ns: No walk begins before this.
 * @period_ns: How soon a change calls for a walk, or %HALTER_NEVER.
 * @ring_stamp: Numbers the rings that clients are told of.
 * @has_changed: A walk has been called for since the last one, because of a change.
 */
struct halter_walk {
	struct list_head blocked;
	struct list_head askers;
	struct halter_paper paper;
	struct hrtimer timer;
	struct work_struct work;
	u64 due_ns;
	u64 rest_ns;
	u64 period_ns;
	u64 ring_stamp;
	bool has_changed;
};

void halter_walk_init(struct halter_walk *walk);
void halter_walk_fini(struct halter_walk *walk);

/* These need the device lock. */
void halter_walk_by(struct halter_walk *walk, u64 time_ns);
int halter_walk_and_read(struct halter_client *client, halter_paper_fn *read, void *data);
void halter_walk_note_change(struct halter_walk *walk);
void halter_walk_block(struct halter_job *job);
void halter_walk_unblock(struct halter_job *job);

#endif
