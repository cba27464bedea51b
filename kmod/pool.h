/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_POOL_H
#define HALTER_POOL_H

#include "fence.h"
#include "object.h"

/* Fences that share one status area. */
struct halter_pool {
	struct halter_object object;
	u64 id;
	u32 count;
	struct halter_fence fences[] __counted_by(count);
};

int halter_pool_find_fence(struct halter_client *client, u32 handle, u32 index,
			   struct halter_fence **fence);

static inline u32 halter_fence_index(const struct halter_fence *fence)
{
	return fence - fence->pool->fences;
}

#endif
