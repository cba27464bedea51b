// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Fences
 *
 * A fence is pending, signalled or failed. It can be reset, and can be waited for before anything
 * has promised to signal it, so it cannot be a dma_fence, which must end without help from user
 * space.
 *
 * A job's wait lies dormant until queue order lets the job go, and misses any signal that is reset
 * before then. It is then armed, and the next signal satisfies it for good. A latched wait is armed
 * from submission. The host's waits, called watches, are always armed.
 */

#include <linux/errno.h>
#include <linux/ktime.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "array.h"
#include "client.h"
#include "ioctl.h"
#include "job.h"
#include "pool.h"
#include "trace.h"
#include "watch.h"

struct halter_host_op {
	struct drm_halter_fence_op op;
	struct halter_fence *fence;
};

void halter_fence_init(struct halter_fence *fence, struct halter_pool *pool,
		       struct drm_halter_fence_status *status)
{
	fence->pool = pool;
	fence->status = status;
	fence->epoch = 1;
	INIT_LIST_HEAD(&fence->armed);
	INIT_LIST_HEAD(&fence->dormant);
	INIT_LIST_HEAD(&fence->signals);
	INIT_LIST_HEAD(&fence->watches);
}

bool halter_fence_is_pending(const struct halter_fence *fence)
{
	return fence->rearming || HALTER_FENCE_STATE(fence->status->word) == HALTER_FENCE_PENDING;
}

static void fence_publish(struct halter_fence *fence, u64 word, u64 start_ns, u64 end_ns)
{
	lockdep_assert_held(&fence->pool->dev->lock);

	WRITE_ONCE(fence->status->start_ns, start_ns);
	WRITE_ONCE(fence->status->end_ns, end_ns);
	/* A client that loads the word with acquire ordering sees the times, and the job's work. */
	smp_store_release(&fence->status->word, word);
}

void halter_fence_mark_start(struct halter_fence *fence, u64 now)
{
	if (halter_fence_is_pending(fence))
		WRITE_ONCE(fence->status->start_ns, now);
}

void halter_fence_signal(struct halter_fence *fence, u32 error, u64 start_ns, u64 end_ns)
{
	u64 count = HALTER_FENCE_COUNT(fence->status->word) + 1;
	u64 word = count << HALTER_FENCE_COUNT_SHIFT;

	if (halter_fence_error(fence))
		error = halter_fence_error(fence);
	word |= error << HALTER_FENCE_ERROR_SHIFT;
	word |= error ? HALTER_FENCE_FAILED : HALTER_FENCE_SIGNALED;
	fence_publish(fence, word, start_ns, end_ns);
	trace_halter_signal(fence);
	halter_graph_prune(fence);

	/* A job that fails takes all its waits with it, so the next entry cannot be kept. */
	while (!list_empty(&fence->armed))
		halter_job_end_wait(list_first_entry(&fence->armed, struct halter_link, node));
	while (!list_empty(&fence->watches))
		halter_watch_meet(list_first_entry(&fence->watches, struct halter_watch, node));
}

void halter_fence_reset(struct halter_fence *fence)
{
	u64 count = HALTER_FENCE_COUNT(fence->status->word);

	fence->rearming = false;
	fence_publish(fence, count << HALTER_FENCE_COUNT_SHIFT | HALTER_FENCE_PENDING, 0, 0);
}

/* @fence is the one that the link's operation names, and the lock has been held since. */
void halter_link_hold(struct halter_link *link, struct halter_fence *fence)
{
	link->holder = halter_pool_hold(link->job->client, link->op.pool);
	link->fence = fence;
}

void halter_link_drop(struct halter_link *link)
{
	halter_object_put(link->holder);
	link->fence = NULL;
}

static int host_op_read(const struct drm_halter_array *array, u32 i, struct drm_halter_fence_op *op)
{
	int ret = halter_array_read(array, i, op, sizeof(*op));

	if (ret)
		return ret;
	if (op->flags || op->type == HALTER_FENCE_OP_WAIT || op->type > HALTER_FENCE_OP_FAIL)
		return -EINVAL;
	return 0;
}

static void host_op_apply(struct halter_client *client, const struct halter_host_op *host)
{
	bool fail = host->op.type == HALTER_FENCE_OP_FAIL;
	struct halter_search search;
	u64 now = ktime_get_ns();

	if (host->op.type != HALTER_FENCE_OP_RESET) {
		halter_fence_signal(host->fence, fail ? HALTER_ERROR_HOST : 0, now, now);
		halter_job_settle(client->dev);
		return;
	}

	halter_fence_reset(host->fence);
	halter_search_begin(&search, client, 1);
	halter_graph_connect_fence(&search, host->fence);
	halter_search_end(&search);
}

static int host_ops_run(struct halter_client *client, struct halter_host_op *ops, u32 count)
{
	int ret = halter_client_lock(client);

	if (ret)
		return ret;

	for (u32 i = 0; i < count && !ret; i++)
		ret = halter_pool_find_fence(client, ops[i].op.pool, ops[i].op.index,
					     &ops[i].fence);
	for (u32 i = 0; i < count && !ret; i++) {
		host_op_apply(client, &ops[i]);
		cond_resched();
	}
	halter_client_unlock(client);
	return ret;
}

int halter_fence_set_ioctl(struct halter_client *client, struct drm_halter_fence_set *args)
{
	struct halter_host_op *ops;
	u32 count = args->ops.count;
	int ret;

	if (args->flags || args->pad)
		return -EINVAL;
	ret = halter_array_check(&args->ops, sizeof(ops->op), 1, HALTER_MAX_HOST_FENCES);
	if (ret)
		return ret;

	ops = kvcalloc(count, sizeof(*ops), HALTER_GFP);
	if (!ops)
		return -ENOMEM;

	for (u32 i = 0; i < count && !ret; i++)
		ret = host_op_read(&args->ops, i, &ops[i].op);
	if (!ret)
		ret = host_ops_run(client, ops, count);
	kvfree(ops);
	return ret;
}
