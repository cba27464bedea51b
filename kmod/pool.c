// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Pools
 *
 * A pool belongs to no client. Each that has created or imported it has a holder: the object that
 * its handle names, and that is charged to it. Jobs and waits keep their own client's holder, so a
 * pool counts against every client that still uses it. Nothing here keeps a file, so a pool and the
 * descriptors that stand for it cannot keep each other alive.
 */

#include <linux/errno.h>
#include <linux/nospec.h>
#include <linux/overflow.h>
#include <linux/slab.h>

#include "client.h"
#include "ioctl.h"
#include "pool.h"

struct halter_holder {
	struct halter_object object;
	struct halter_pool *pool;
};

static struct halter_pool *pool_create(struct halter_dev *dev, u32 count)
{
	struct drm_halter_fence_status *status;
	struct halter_pool *pool;

	pool = kvzalloc(struct_size(pool, fences, count), HALTER_GFP);
	if (!pool)
		return NULL;

	pool->area = halter_area_create(count * sizeof(*status));
	if (!pool->area) {
		kvfree(pool);
		return NULL;
	}

	kref_init(&pool->ref);
	pool->dev = dev;
	pool->count = count;
	status = pool->area->memory;
	for (u32 i = 0; i < count; i++)
		halter_fence_init(&pool->fences[i], pool, &status[i]);
	return pool;
}

static void pool_release(struct kref *ref)
{
	struct halter_pool *pool = container_of(ref, struct halter_pool, ref);

	halter_area_put(pool->area);
	kvfree(pool);
}

void halter_pool_put(struct halter_pool *pool)
{
	kref_put(&pool->ref, pool_release);
}

static struct halter_holder *to_holder(struct halter_object *object)
{
	return container_of(object, struct halter_holder, object);
}

static void holder_release(struct halter_object *object)
{
	halter_pool_put(to_holder(object)->pool);
	kfree(to_holder(object));
}

static const struct halter_object_kind holder_kind = { .release = holder_release };

static int holder_add(struct halter_holder *holder, u32 *handle, u64 *map_offset)
{
	struct halter_client *client = holder->object.client;
	struct halter_pool *pool = holder->pool;
	int ret = halter_client_lock(client);

	if (ret)
		return ret;

	ret = halter_object_add(&holder->object, handle, map_offset);
	if (!ret)
		kref_get(&pool->ref);
	if (!pool->id)
		pool->id = ++pool->dev->last_pool_id;
	halter_client_unlock(client);
	return ret;
}

/* Gives @client a new handle for @pool, which takes a reference of its own. */
int halter_pool_add_holder(struct halter_pool *pool, struct halter_client *client, u32 *handle,
			   u64 *map_offset)
{
	struct halter_holder *holder = kzalloc(sizeof(*holder), HALTER_GFP);
	int ret;

	if (!holder)
		return -ENOMEM;

	ret = halter_object_init_on(&holder->object, &holder_kind, client, pool->area);
	if (ret)
		goto err_free;

	holder->pool = pool;
	holder->object.cost.of[HALTER_RESOURCE_FENCES] = pool->count;
	holder->object.cost.of[HALTER_RESOURCE_MEMORY] += struct_size(pool, fences, pool->count);
	ret = holder_add(holder, handle, map_offset);
	if (ret)
		goto err_fini;
	return 0;

err_fini:
	halter_object_fini(&holder->object);
err_free:
	kfree(holder);
	return ret;
}

static struct halter_pool *pool_find(struct halter_client *client, u32 handle)
{
	struct halter_object *object = halter_object_find(client, handle, &holder_kind);

	return object ? to_holder(object)->pool : NULL;
}

/* Takes a reference, for a descriptor. */
int halter_pool_share(struct halter_client *client, u32 handle, struct halter_pool **pool)
{
	int ret = halter_client_lock(client);

	if (ret)
		return ret;

	*pool = pool_find(client, handle);
	if (*pool) {
		kref_get(&(*pool)->ref);
		(*pool)->shared = true;
	}
	halter_client_unlock(client);
	return *pool ? 0 : -ENOENT;
}

int halter_pool_find_fence(struct halter_client *client, u32 handle, u32 index,
			   struct halter_fence **fence)
{
	struct halter_pool *pool = pool_find(client, handle);

	if (!pool)
		return -ENOENT;
	if (index >= pool->count)
		return -EINVAL;

	*fence = &pool->fences[array_index_nospec(index, pool->count)];
	return 0;
}

/* Takes a reference to the holder in which a fence has just been found. */
struct halter_object *halter_pool_hold(struct halter_client *client, u32 handle)
{
	struct halter_object *holder = halter_object_find(client, handle, &holder_kind);

	halter_object_get(holder);
	return holder;
}

int halter_pool_create_ioctl(struct halter_client *client, struct drm_halter_pool_create *args)
{
	struct halter_pool *pool;
	int ret;

	if (args->flags || args->pad || !args->count)
		return -EINVAL;
	if (args->count > HALTER_MAX_POOL_FENCES)
		return -E2BIG;

	pool = pool_create(client->dev, args->count);
	if (!pool)
		return -ENOMEM;

	ret = halter_pool_add_holder(pool, client, &args->handle, &args->map_offset);
	halter_pool_put(pool);
	return ret;
}

int halter_pool_destroy_ioctl(struct halter_client *client, struct drm_halter_destroy *args)
{
	struct halter_object *object;
	int ret;

	if (args->flags)
		return -EINVAL;

	ret = halter_client_lock(client);
	if (ret)
		return ret;

	object = halter_object_find(client, args->handle, &holder_kind);
	if (object)
		halter_object_remove(object);
	else
		ret = -ENOENT;
	halter_client_unlock(client);
	return ret;
}
