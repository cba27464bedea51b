// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Watches
 *
 * A watch is met by its fence's next signal, or at once if there has been one since the client saw
 * the fence pending. Here are the watches of a thread that sleeps for them; async.c has those that
 * outlive their call.
 */

#include <linux/errno.h>
#include <linux/slab.h>

#include "array.h"
#include "client.h"
#include "ioctl.h"
#include "pool.h"
#include "watch.h"

/* One call's wait for fences. */
struct halter_host_wait {
	struct list_head sleeper;
	u32 nr_met;
};

struct halter_host_watch {
	struct halter_watch watch;
	struct drm_halter_fence_watch asked;
	struct halter_host_wait *wait;
};

/* Finds the fence and keeps hold of it. */
int halter_watch_init(struct halter_watch *watch, struct halter_client *client, u32 pool, u32 index)
{
	int ret = halter_pool_find_fence(client, pool, index, &watch->fence);

	if (ret)
		return ret;

	watch->holder = halter_pool_hold(client, pool);
	INIT_LIST_HEAD(&watch->node);
	return 0;
}

/* @count is the fence's when the client saw it pending. The watch may be met before this returns. */
void halter_watch_start(struct halter_watch *watch, u32 count)
{
	struct halter_fence *fence = watch->fence;

	lockdep_assert_held(&fence->pool->dev->lock);

	list_add_tail(&watch->node, &fence->watches);
	if (!halter_fence_is_pending(fence) || HALTER_FENCE_COUNT(fence->status->word) != count)
		halter_watch_meet(watch);
}

void halter_watch_meet(struct halter_watch *watch)
{
	list_del_init(&watch->node);
	watch->met(watch);
}

void halter_watch_fini(struct halter_watch *watch)
{
	list_del(&watch->node);
	halter_object_put(watch->holder);
}

static void host_watch_met(struct halter_watch *watch)
{
	struct halter_host_wait *wait = container_of(watch, struct halter_host_watch, watch)->wait;

	halter_wake(&wait->sleeper, ++wait->nr_met);
}

static int host_watch_read(const struct drm_halter_array *array, u32 i,
			   struct halter_host_watch *host)
{
	int ret = halter_array_read(array, i, &host->asked, sizeof(host->asked));

	if (ret)
		return ret;
	return host->asked.pad ? -EINVAL : 0;
}

static int host_watch_start(struct halter_host_watch *host, struct halter_client *client,
			    struct halter_host_wait *wait)
{
	int ret = halter_watch_init(&host->watch, client, host->asked.pool, host->asked.index);

	if (ret)
		return ret;

	host->wait = wait;
	host->watch.met = host_watch_met;
	halter_watch_start(&host->watch, host->asked.count);
	return 0;
}

static int host_wait(struct halter_client *client, struct halter_host_watch *hosts,
		     struct drm_halter_fence_wait *args)
{
	u32 needed = args->flags & HALTER_FENCE_WAIT_ANY ? 1 : args->watches.count;
	struct halter_host_wait wait = { .sleeper = LIST_HEAD_INIT(wait.sleeper) };
	u32 started;
	int ret = 0;

	for (started = 0; started < args->watches.count; started++) {
		ret = host_watch_start(&hosts[started], client, &wait);
		if (ret)
			break;
	}

	while (wait.nr_met < needed && !ret)
		ret = halter_client_sleep(client, &wait.sleeper, needed, args->deadline_ns);

	while (started--) {
		if (list_empty(&hosts[started].watch.node))
			args->first = started;
		halter_watch_fini(&hosts[started].watch);
	}
	return ret;
}

int halter_fence_wait_ioctl(struct halter_client *client, struct drm_halter_fence_wait *args)
{
	struct halter_host_watch *hosts;
	int ret;

	if (args->flags & ~HALTER_FENCE_WAIT_ANY || args->deadline_ns < 0)
		return -EINVAL;
	ret = halter_array_check(&args->watches, sizeof(hosts->asked), 1, HALTER_MAX_HOST_FENCES);
	if (ret)
		return ret;

	hosts = kvcalloc(args->watches.count, sizeof(*hosts), HALTER_GFP);
	if (!hosts)
		return -ENOMEM;

	for (u32 i = 0; i < args->watches.count; i++) {
		ret = host_watch_read(&args->watches, i, &hosts[i]);
		if (ret)
			goto out_free;
	}

	ret = halter_client_lock(client);
	if (ret)
		goto out_free;
	ret = host_wait(client, hosts, args);
	halter_client_unlock(client);
out_free:
	kvfree(hosts);
	return ret;
}
