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
#include "finding.h"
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

/* It is pending, and nothing has promised to signal it. */
bool halter_fence_is_forsaken(const struct halter_fence *fence)
{
	return halter_fence_is_pending(fence) && list_empty(&fence->signals) && !fence->nr_imports;
}

static void fence_publish(struct halter_fence *fence, u64 word, u64 start_ns, u64 end_ns)
{
	lockdep_assert_held(&fence->pool->dev->lock);

	WRITE_ONCE(fence->status->start_ns, start_ns);
	WRITE_ONCE(fence->status->end_ns, end_ns);
	/* A client that loads the word with acquire ordering sees the times, and the job's work. */
	smp_store_release(&fence->status->word, word);

	if (!list_empty(&fence->armed) || !list_empty(&fence->dormant))
		halter_walk_note_change(&fence->pool->dev->walk);
}

void halter_fence_mark_start(struct halter_fence *fence, u64 now)
{
	if (halter_fence_is_pending(fence))
		WRITE_ONCE(fence->status->start_ns, now);
}

struct halter_actor halter_actor_of(const struct halter_client *client, u32 type, u64 cookie)
{
	return (struct halter_actor){ .client = client->serial, .cookie = cookie, .type = type };
}

/* Posts a finding about the fence, whose one step, if there is a @link, is that link's job. */
static void fence_post(struct halter_client *client, const struct drm_halter_finding *finding,
		       struct halter_link *link)
{
	struct halter_job *job = link ? link->job : NULL;
	struct halter_trail trail = { .reader = client, .first = job, .last = job };

	if (job)
		job->lead = (struct halter_lead){ .wait = link };
	halter_finding_post(client, finding, &trail);
}

/* Call it before @actor signals the fence with no error, through @holder and a job's @signal. */
void halter_fence_check_reuse(struct halter_fence *fence, struct halter_object *holder,
			      struct halter_actor actor, struct halter_link *signal)
{
	struct drm_halter_finding finding = { .type = HALTER_FINDING_REUSE };

	if (halter_fence_is_pending(fence) || halter_fence_error(fence))
		return;

	halter_finding_name_fence(&finding, holder->client, fence, holder->handle);
	finding.actor = (struct drm_halter_actor){ .cookie = actor.cookie, .type = actor.type };
	fence_post(holder->client, &finding, signal);
}

void halter_fence_signal(struct halter_fence *fence, struct halter_actor actor, u32 error,
			 u64 start_ns, u64 end_ns)
{
	u64 count = HALTER_FENCE_COUNT(fence->status->word) + 1;
	u64 word = count << HALTER_FENCE_COUNT_SHIFT;

	if (halter_fence_error(fence))
		error = halter_fence_error(fence);
	word |= error << HALTER_FENCE_ERROR_SHIFT;
	word |= error ? HALTER_FENCE_FAILED : HALTER_FENCE_SIGNALED;
	fence->signaler = actor;
	fence->resetter = (struct halter_actor){};
	fence_publish(fence, word, start_ns, end_ns);
	trace_halter_signal(fence);
	halter_graph_prune(fence);

	/* A job that fails takes all its waits with it, so the next entry cannot be kept. */
	while (!list_empty(&fence->armed))
		halter_job_end_wait(list_first_entry(&fence->armed, struct halter_link, node));
	while (!list_empty(&fence->watches))
		halter_watch_meet(list_first_entry(&fence->watches, struct halter_watch, node));
}

/* A reset of a pending fence takes nothing away, and so is not remembered. */
void halter_fence_reset(struct halter_fence *fence, struct halter_actor actor)
{
	u64 count = HALTER_FENCE_COUNT(fence->status->word);

	if (!halter_fence_is_pending(fence))
		fence->resetter = actor;
	fence->rearming = false;
	fence_publish(fence, count << HALTER_FENCE_COUNT_SHIFT | HALTER_FENCE_PENDING, 0, 0);
}

void halter_fence_renew(struct halter_fence *fence)
{
	fence->signaler = (struct halter_actor){};
	fence->resetter = fence->signaler;
	halter_fence_reset(fence, fence->signaler);
}

static bool wait_is_work_of(const struct halter_link *wait, const struct halter_client *client)
{
	return wait->job->client == client && !(wait->job->flags & HALTER_JOB_OBSERVER);
}

static struct halter_link *waits_find(struct list_head *waits, const struct halter_client *client)
{
	struct halter_link *wait;

	list_for_each_entry(wait, waits, node) {
		if (wait_is_work_of(wait, client))
			return wait;
	}
	return NULL;
}

static void waits_fail(struct list_head *waits, struct halter_client *client, u32 error)
{
	LIST_HEAD(unseen);

	/* A job that fails takes all its waits with it, out of either list. */
	list_splice_init(waits, &unseen);
	while (!list_empty(&unseen)) {
		struct halter_link *wait = list_first_entry(&unseen, struct halter_link, node);

		list_move_tail(&wait->node, waits);
		if (wait_is_work_of(wait, client))
			halter_job_fail(wait->job, error);
		cond_resched();
	}
}

/* Fails the jobs of @client that wait for the fence, or have yet to. */
void halter_fence_fail_waiters(struct halter_fence *fence, struct halter_client *client, u32 error)
{
	waits_fail(&fence->armed, client, error);
	waits_fail(&fence->dormant, client, error);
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
	if (op->flags || op->type == HALTER_FENCE_OP_WAIT || op->type > HALTER_FENCE_OP_RENEW)
		return -EINVAL;
	return 0;
}

static void host_signal(struct halter_fence *fence, struct halter_actor actor, u32 error)
{
	u64 now = ktime_get_ns();

	halter_fence_signal(fence, actor, error, now, now);
	halter_job_settle(fence->pool->dev);
}

static void host_abandon(struct halter_fence *fence, struct halter_object *holder,
			 struct halter_actor actor)
{
	struct drm_halter_finding finding = {
		.type = HALTER_FINDING_STALL,
		.flags = HALTER_FINDING_FAILED,
		.cause = HALTER_CAUSE_ABANDONED,
		.error = HALTER_ERROR_ABANDONED,
	};
	struct halter_link *wait;

	if (!halter_fence_is_forsaken(fence) || fence->pool->shared)
		return;

	wait = waits_find(&fence->armed, holder->client) ?:
		       waits_find(&fence->dormant, holder->client);
	if (wait) {
		halter_finding_name_fence(&finding, holder->client, fence, holder->handle);
		fence_post(holder->client, &finding, wait);
	}
	halter_fence_fail_waiters(fence, holder->client, HALTER_ERROR_ABANDONED);
	host_signal(fence, actor, HALTER_ERROR_ABANDONED);
}

static void host_reconnect(struct halter_client *client, struct halter_fence *fence)
{
	struct halter_search search;

	halter_search_begin(&search, client, 1);
	halter_graph_connect_fence(&search, fence);
	halter_search_end(&search);
}

static void host_op_apply(struct halter_client *client, const struct halter_host_op *host,
			  u64 cookie)
{
	struct halter_actor actor = halter_actor_of(client, HALTER_ACTOR_HOST, cookie);
	struct halter_object *holder = halter_pool_hold(client, host->op.pool);
	struct halter_fence *fence = host->fence;

	switch (host->op.type) {
	case HALTER_FENCE_OP_SIGNAL:
		halter_fence_check_reuse(fence, holder, actor, NULL);
		host_signal(fence, actor, HALTER_ERROR_NONE);
		break;
	case HALTER_FENCE_OP_FAIL:
		host_signal(fence, actor, HALTER_ERROR_HOST);
		break;
	case HALTER_FENCE_OP_ABANDON:
		host_abandon(fence, holder, actor);
		break;
	case HALTER_FENCE_OP_RESET:
		halter_fence_reset(fence, actor);
		host_reconnect(client, fence);
		break;
	default:
		halter_fence_renew(fence);
		host_reconnect(client, fence);
	}
	halter_object_put(holder);
}

static int host_ops_run(struct halter_client *client, struct halter_host_op *ops, u32 count,
			u64 cookie)
{
	int ret = halter_client_lock(client);

	if (ret)
		return ret;

	for (u32 i = 0; i < count && !ret; i++)
		ret = halter_pool_find_fence(client, ops[i].op.pool, ops[i].op.index,
					     &ops[i].fence);
	for (u32 i = 0; i < count && !ret; i++) {
		host_op_apply(client, &ops[i], cookie);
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
		ret = host_ops_run(client, ops, count, args->cookie);
	kvfree(ops);
	return ret;
}
