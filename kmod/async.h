/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_ASYNC_H
#define HALTER_ASYNC_H

#include "watch.h"

/**
 * struct halter_async - A wait that outlives its call. Its maker zeroes it and fills in the first
 *			 four fields.
 * @client: Its owner.
 * @end: Called once, with the device lock, and may free it. The result is the fence's error, or
 *	 -ECANCELED, or -ESHUTDOWN.
 * @scope: With @cookie, its name for a cancellation.
 * @cookie: See @scope.
 * @node: In &halter_client.asyncs.
 * @watch: Its fence. A wait for notices has none, and is in &halter_client.notice_watches.
 */
struct halter_async {
	struct halter_client *client;
	void (*end)(struct halter_async *async, int result);
	const void *scope;
	u64 cookie;
	struct list_head node;
	struct halter_watch watch;
};

/* These need the device lock. Where one of the first three fails, @end is not called. */
int halter_async_hold_fence(struct halter_async *async, u32 pool, u32 index);
int halter_async_watch_fence(struct halter_async *async,
			     const struct drm_halter_fence_watch *asked);
int halter_async_watch_notices(struct halter_async *async);
void halter_async_end(struct halter_async *async, int result);
void halter_async_end_all(struct halter_client *client);

int halter_async_cancel(struct halter_client *client, const void *scope, u64 cookie);

#endif
