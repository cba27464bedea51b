/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_FENCE_H
#define HALTER_FENCE_H

#include <linux/list.h>
#include <linux/prefetch.h>
#include <linux/types.h>

#include "halter_accel.h"
#include "paper.h"

struct halter_client;
struct halter_job;
struct halter_object;
struct halter_pool;

/**
 * struct halter_actor - Who signalled or reset a fence. It may outlast both job and client.
 * @client: The client's serial number.
 * @cookie: That of the job or the call.
 * @type: An &enum drm_halter_actor_type.
 */
struct halter_actor {
	u64 client;
	u64 cookie;
	u32 type;
};

/**
 * struct halter_fence - A fence. Its state is in @status.
 * @pool: The pool that holds it.
 * @status: Its place in the pool's status area.
 * @armed: Waits that its next signal satisfies.
 * @dormant: Waits that their jobs have yet to reach.
 * @signals: Signals of unfinished jobs.
 * @watches: The host's waits.
 * @source: The signal from which its waits have edges in the graph, if any.
 * @epoch: Changes with @source, which so takes away all those edges at once.
 * @signaler: Who signalled it last, since it was renewed.
 * @resetter: Who reset it after that.
 * @mark: The paper's part.
 * @nr_resets: Resets of unfinished jobs.
 * @nr_imports: The sync_files that are to signal it.
 * @rearming: The batch that is being submitted resets it, if that is accepted.
 */
struct halter_fence {
	struct halter_pool *pool;
	struct drm_halter_fence_status *status;
	struct list_head armed;
	struct list_head dormant;
	struct list_head signals;
	struct list_head watches;
	struct halter_link *source;
	u64 epoch;
	struct halter_actor signaler;
	struct halter_actor resetter;
	struct halter_fence_mark mark;
	u32 nr_resets;
	u32 nr_imports;
	bool rearming;
};

/**
 * struct halter_link - A job's wait for a fence, or its signal or reset of one.
 * @op: What the client asked for.
 * @job: The job.
 * @fence: The fence. NULL unless the link is attached.
 * @holder: Keeps the fence's pool meanwhile, for the job's client.
 * @node: In one of the fence's lists. Empty for a reset, and for a wait that is over.
 * @epoch: A wait has an edge in the graph while this is the fence's epoch.
 * @ring_told: The job's client has been told of a ring through this wait.
 */
struct halter_link {
	struct drm_halter_fence_op op;
	struct halter_job *job;
	struct halter_fence *fence;
	struct halter_object *holder;
	struct list_head node;
	u64 epoch;
	bool ring_told;
};

void halter_fence_init(struct halter_fence *fence, struct halter_pool *pool,
		       struct drm_halter_fence_status *status);
bool halter_fence_is_pending(const struct halter_fence *fence);
bool halter_fence_is_forsaken(const struct halter_fence *fence);
void halter_fence_mark_start(struct halter_fence *fence, u64 now);
void halter_fence_check_reuse(struct halter_fence *fence, struct halter_object *holder,
			      struct halter_actor actor, struct halter_link *signal);
void halter_fence_signal(struct halter_fence *fence, struct halter_actor actor, u32 error,
			 u64 start_ns, u64 end_ns);
void halter_fence_reset(struct halter_fence *fence, struct halter_actor actor);
void halter_fence_renew(struct halter_fence *fence);
void halter_fence_fail_waiters(struct halter_fence *fence, struct halter_client *client, u32 error);

struct halter_actor halter_actor_of(const struct halter_client *client, u32 type, u64 cookie);

void halter_link_hold(struct halter_link *link, struct halter_fence *fence);
void halter_link_drop(struct halter_link *link);

static inline u32 halter_fence_error(const struct halter_fence *fence)
{
	return fence->rearming ? HALTER_ERROR_NONE : HALTER_FENCE_ERROR(fence->status->word);
}

static inline struct halter_job *halter_fence_first_signaller(const struct halter_fence *fence)
{
	if (list_empty(&fence->signals))
		return NULL;
	return list_first_entry(&fence->signals, struct halter_link, node)->job;
}

static inline void halter_fence_prefetch(struct halter_fence *fence)
{
	prefetch(fence);
	prefetch(&fence->source);
	prefetch(&fence->rearming);
}

/* What the fence points to. */
static inline void halter_fence_prefetch_links(struct halter_fence *fence)
{
	prefetchw(fence->status);
	prefetch(fence->armed.next);
	prefetch(fence->armed.prev);
	if (fence->source)
		prefetch(&fence->source->job);
}

static inline bool halter_link_is_waiting(const struct halter_link *link)
{
	return link->op.type == HALTER_FENCE_OP_WAIT && !list_empty(&link->node);
}

#endif
