// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Asynchronous waits
 *
 * An eventfd, an io_uring command and an imported sync_file each leave a wait behind when their call
 * returns. Such a wait is charged to its client, and ends exactly once, under the device lock: when
 * it is met, when it is cancelled, or when the client ends.
 */

#include <linux/errno.h>
#include <linux/sched.h>

#include "async.h"
#include "client.h"
#include "fence.h"
#include "notice.h"
#include "object.h"

static void async_met(struct halter_watch *watch)
{
	halter_async_end(container_of(watch, struct halter_async, watch),
			 watch->fence ? (int)halter_fence_error(watch->fence) : 0);
}

static int async_add(struct halter_async *async)
{
	struct halter_amounts cost = halter_cap_cost_of_jobs(1, 0);
	int ret;

	/* This bounds the search for one to cancel. */
	if (async->client->nr_asyncs == HALTER_MAX_PENDING_WAITS)
		return -ENOSPC;
	ret = halter_cap_charge(async->client, &cost);
	if (ret)
		return ret;

	async->client->nr_asyncs++;
	async->watch.met = async_met;
	list_add_tail(&async->node, &async->client->asyncs);
	return 0;
}

/* Begins a wait that keeps a fence without watching it, and that its maker will end. */
int halter_async_hold_fence(struct halter_async *async, u32 pool, u32 index)
{
	int ret = halter_watch_init(&async->watch, async->client, pool, index);

	if (ret)
		return ret;

	ret = async_add(async);
	if (ret)
		halter_watch_fini(&async->watch);
	return ret;
}

/* The wait may have ended by the time that this returns. */
int halter_async_watch_fence(struct halter_async *async, const struct drm_halter_fence_watch *asked)
{
	int ret = asked->pad ? -EINVAL : halter_async_hold_fence(async, asked->pool, asked->index);

	if (!ret)
		halter_watch_start(&async->watch, asked->count);
	return ret;
}

/* Likewise. */
int halter_async_watch_notices(struct halter_async *async)
{
	int ret = async_add(async);

	if (!ret)
		halter_notice_watch(async->client, &async->watch);
	return ret;
}

void halter_async_end(struct halter_async *async, int result)
{
	struct halter_amounts cost = halter_cap_cost_of_jobs(1, 0);
	struct halter_object *holder = async->watch.holder;

	lockdep_assert_held(&async->client->dev->lock);

	async->client->nr_asyncs--;
	list_del(&async->node);
	list_del(&async->watch.node);
	halter_cap_uncharge(async->client, &cost);
	async->end(async, result);
	if (holder)
		halter_object_put(holder);
}

/* The end of one may signal a fence and so end others, so the next entry cannot be kept. */
void halter_async_end_all(struct halter_client *client)
{
	while (!list_empty(&client->asyncs)) {
		halter_async_end(list_first_entry(&client->asyncs, struct halter_async, node),
				 -ESHUTDOWN);
		cond_resched();
	}
}

static struct halter_async *async_find(struct halter_client *client, const void *scope, u64 cookie)
{
	struct halter_async *async;

	list_for_each_entry(async, &client->asyncs, node) {
		if (async->scope == scope && async->cookie == cookie)
			return async;
	}
	return NULL;
}

int halter_async_cancel(struct halter_client *client, const void *scope, u64 cookie)
{
	struct halter_async *async;
	int ret = halter_client_lock(client);

	if (ret)
		return ret;

	async = async_find(client, scope, cookie);
	if (async)
		halter_async_end(async, -ECANCELED);
	else
		ret = -ENOENT;
	halter_client_unlock(client);
	return ret;
}
