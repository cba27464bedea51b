// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <linux/errno.h>
#include <linux/nospec.h>
#include <linux/overflow.h>
#include <linux/slab.h>

#include "client.h"
#include "ioctl.h"
#include "pool.h"

static void pool_release(struct halter_object *object)
{
	struct halter_pool *pool = container_of(object, struct halter_pool, object);

	object->client->nr_fences -= pool->count;
	kvfree(pool);
}

static const struct halter_object_kind pool_kind = { .release = pool_release };

int halter_pool_find_fence(struct halter_client *client, u32 handle, u32 index,
			   struct halter_fence **fence)
{
	struct halter_object *object = halter_object_find(client, handle, &pool_kind);
	struct halter_pool *pool;

	if (!object)
		return -ENOENT;

	pool = container_of(object, struct halter_pool, object);
	if (index >= pool->count)
		return -EINVAL;

	*fence = &pool->fences[array_index_nospec(index, pool->count)];
	return 0;
}

static int pool_add(struct halter_pool *pool, struct drm_halter_pool_create *args)
{
	struct halter_client *client = pool->object.client;
	int ret = halter_client_lock(client);

	if (ret)
		return ret;

	if (pool->count > HALTER_CLIENT_MAX_FENCES - client->nr_fences)
		ret = -ENOSPC;
	else
		ret = halter_object_add(&pool->object, &args->handle, &args->map_offset);
	if (!ret)
		client->nr_fences += pool->count;
	halter_client_unlock(client);
	return ret;
}

int halter_pool_create_ioctl(struct halter_client *client, struct drm_halter_pool_create *args)
{
	struct drm_halter_fence_status *status;
	struct halter_pool *pool;
	int ret;

	if (args->flags || args->pad || !args->count)
		return -EINVAL;
	if (args->count > HALTER_MAX_POOL_FENCES)
		return -E2BIG;

	pool = kvzalloc(struct_size(pool, fences, args->count), GFP_KERNEL_ACCOUNT);
	if (!pool)
		return -ENOMEM;
	pool->count = args->count;

	ret = halter_object_init(&pool->object, &pool_kind, client, pool->count * sizeof(*status));
	if (ret)
		goto err_free;

	status = pool->object.area->memory;
	for (u32 i = 0; i < pool->count; i++)
		halter_fence_init(&pool->fences[i], pool, &status[i]);

	ret = pool_add(pool, args);
	if (ret)
		goto err_fini;
	return 0;

err_fini:
	halter_object_fini(&pool->object);
err_free:
	kvfree(pool);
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

	object = halter_object_find(client, args->handle, &pool_kind);
	if (object)
		halter_object_remove(object);
	else
		ret = -ENOENT;
	halter_client_unlock(client);
	return ret;
}
