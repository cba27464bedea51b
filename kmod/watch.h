/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_WATCH_H
#define HALTER_WATCH_H

#include <linux/list.h>

#include "halter_accel.h"

struct halter_client;

/**
 * struct halter_watch - The host's wait for one fence.
 * @met: Called with the device lock, once, after @node has been emptied.
 * @holder: Keeps the fence's pool, for the client.
 * @fence: The fence.
 * @node: In &halter_fence.watches from the start until it is met.
 */
struct halter_watch {
	void (*met)(struct halter_watch *watch);
	struct halter_object *holder;
	struct halter_fence *fence;
	struct list_head node;
};

/* These need the device lock. */
int halter_watch_init(struct halter_watch *watch, struct halter_client *client, u32 pool,
		      u32 index);
void halter_watch_start(struct halter_watch *watch, u32 count);
void halter_watch_meet(struct halter_watch *watch);
void halter_watch_fini(struct halter_watch *watch);

#endif
