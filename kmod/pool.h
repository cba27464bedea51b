/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_POOL_H
#define HALTER_POOL_H

#include <linux/kref.h>

#include "fence.h"
#include "object.h"

/**
 * struct halter_pool - Fences that share one status area.
 * @ref: One for each holder, and for each descriptor that stands for it.
 * @dev: Its device, whose lock guards the fences.
 * @area: Its status area.
 * @id: Names it in traces and debugfs.
 * @shared: It has been exported.
 * @count: The number of @fences.
 * @fences: The fences.
 */
struct halter_pool {
	struct kref ref;
	struct halter_dev *dev;
	struct halter_area *area;
	u64 id;
	bool shared;
	u32 count;
	struct halter_fence fences[] __counted_by(count);
};

void halter_pool_put(struct halter_pool *pool);
int halter_pool_share(struct halter_client *client, u32 handle, struct halter_pool **pool);
int halter_pool_add_holder(struct halter_pool *pool, struct halter_client *client, u32 *handle,
			   u64 *map_offset);

/* These need the device lock. */
int halter_pool_find_fence(struct halter_client *client, u32 handle, u32 index,
			   struct halter_fence **fence);
struct halter_object *halter_pool_hold(struct halter_client *client, u32 handle);

static inline u32 halter_fence_index(const struct halter_fence *fence)
{
	return fence - fence->pool->fences;
}

#endif
