// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Imported sync_files
 *
 * An import is a promise to signal a fence when a dma_fence is signalled. The dma_fence's callback
 * may run in an interrupt, and must never wait for the device lock, so it only queues work.
 *
 * Once the callback has run, the work frees the import. If the client ends before that, the end
 * does.
 */

#include <linux/dma-fence.h>
#include <linux/ktime.h>
#include <linux/slab.h>
#include <linux/sync_file.h>
#include <linux/workqueue.h>

#include "../async.h"
#include "../fence.h"
#include "drv.h"

/**
 * struct halter_import - A sync_file that is waited for.
 * @async: Keeps the fence to signal. Its client may be gone once @ended is set.
 * @halter: The device.
 * @source: The sync_file's fence.
 * @callback: On @source.
 * @work: Does what @callback cannot.
 * @ended: The fence has been signalled. Guarded by the device lock.
 */
struct halter_import {
	struct halter_async async;
	struct halter_drm *halter;
	struct dma_fence *source;
	struct dma_fence_cb callback;
	struct work_struct work;
	bool ended;
};

static void import_free(struct halter_import *import)
{
	dma_fence_put(import->source);
	kfree(import);
}

static void import_end(struct halter_async *async, int result)
{
	struct halter_import *import = container_of(async, struct halter_import, async);
	struct halter_actor actor = halter_actor_of(async->client, HALTER_ACTOR_SYNC_FILE, 0);
	struct halter_fence *fence = async->watch.fence;
	u64 now = ktime_get_ns();

	import->ended = true;
	fence->nr_imports--;
	if (!result)
		halter_fence_check_reuse(fence, async->watch.holder, actor, NULL);
	halter_fence_signal(fence, actor, result < 0 ? HALTER_ERROR_ABORTED : result, now, now);
	if (result < 0 && dma_fence_remove_callback(import->source, &import->callback))
		import_free(import);
}

/* The source has been signalled. */
static void import_finish(struct halter_import *import)
{
	bool failed = dma_fence_get_status(import->source) < 0;

	lockdep_assert_held(&import->halter->dev.lock);

	if (!import->ended)
		halter_async_end(&import->async, failed ? HALTER_ERROR_SYNC_FILE : 0);
	import_free(import);
}

static void import_work(struct work_struct *work)
{
	struct halter_import *import = container_of(work, struct halter_import, work);
	struct halter_dev *dev = &import->halter->dev;

	halter_dev_lock(dev);
	import_finish(import);
	halter_dev_unlock(dev);
}

static void import_signaled(struct dma_fence *source, struct dma_fence_cb *callback)
{
	struct halter_import *import = container_of(callback, struct halter_import, callback);

	queue_work(import->halter->wq, &import->work);
}

static int import_start(struct halter_import *import, u32 pool, u32 index)
{
	struct halter_client *client = import->async.client;
	int ret = halter_client_lock(client);

	if (ret)
		return ret;

	ret = halter_async_hold_fence(&import->async, pool, index);
	if (ret)
		goto out_unlock;

	import->async.watch.fence->nr_imports++;
	halter_graph_prune(import->async.watch.fence);
	if (dma_fence_add_callback(import->source, &import->callback, import_signaled))
		import_finish(import);
out_unlock:
	halter_client_unlock(client);
	return ret;
}

int halter_sync_file_import_ioctl(struct halter_file *file,
				  struct drm_halter_sync_file_import *args)
{
	struct halter_import *import;
	int ret;

	if (args->flags)
		return -EINVAL;

	import = kzalloc(sizeof(*import), HALTER_GFP);
	if (!import)
		return -ENOMEM;

	import->async.client = file->client;
	import->async.end = import_end;
	/* No cancellation can name this scope. */
	import->async.scope = import;
	import->halter = to_halter_drm(file->drm->minor->dev);
	INIT_WORK(&import->work, import_work);

	import->source = sync_file_get_fence(args->fd);
	ret = import->source ? import_start(import, args->pool, args->index) : -EINVAL;
	if (ret)
		import_free(import);
	return ret;
}
