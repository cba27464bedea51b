// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Objects
 *
 * Whatever a client names by a handle is an object, with a status area whose offset follows from
 * that handle. It is made in two steps, since the device lock's holder may not allocate: one
 * reserves the handle, and the other, under the lock, charges the object and makes the handle valid.
 */

#include <linux/errno.h>
#include <linux/slab.h>

#include "client.h"
#include "object.h"

/* Offsets are aligned for any page size, and stay below 4 GiB, where those of GEM begin. */
#define MAP_OFFSET_SHIFT 16

/* Reserves the object's handle, which may allocate, so call it without the device lock. */
int halter_object_init_on(struct halter_object *object, const struct halter_object_kind *kind,
			  struct halter_client *client, struct halter_area *area)
{
	int ret = xa_alloc(&client->objects, &object->handle, NULL, XA_LIMIT(1, HALTER_MAX_HANDLES),
			   HALTER_GFP);

	if (ret)
		return ret == -EBUSY ? -ENOSPC : ret;

	kref_get(&area->ref);
	object->kind = kind;
	object->client = client;
	object->area = area;
	object->users = 1;
	object->cost.of[HALTER_RESOURCE_QUEUES] = kind->is_queue;
	object->cost.of[HALTER_RESOURCE_MEMORY] = area->size;
	return 0;
}

/* Likewise, with a new status area. */
int halter_object_init(struct halter_object *object, const struct halter_object_kind *kind,
		       struct halter_client *client, size_t area_size)
{
	struct halter_area *area = halter_area_create(area_size);
	int ret;

	if (!area)
		return -ENOMEM;

	ret = halter_object_init_on(object, kind, client, area);
	halter_area_put(area);
	return ret;
}

/* Undoes halter_object_init(), for an object that was never added. */
void halter_object_fini(struct halter_object *object)
{
	xa_erase(&object->client->objects, object->handle);
	halter_area_put(object->area);
}

/* Charges the object and makes its handle valid, which takes over the first reference. */
int halter_object_add(struct halter_object *object, u32 *handle, u64 *map_offset)
{
	struct halter_client *client = object->client;
	int ret = halter_cap_charge(client, &object->cost);

	if (ret)
		return ret;

	/* The slot is reserved, so this allocates nothing. */
	xa_store(&client->objects, object->handle, object, GFP_NOWAIT);
	*handle = object->handle;
	*map_offset = (u64)object->handle << MAP_OFFSET_SHIFT;
	return 0;
}

void halter_object_remove(struct halter_object *object)
{
	xa_erase(&object->client->objects, object->handle);
	WRITE_ONCE(object->handle, 0);
	halter_object_put(object);
}

struct halter_object *halter_object_find(struct halter_client *client, u32 handle,
					 const struct halter_object_kind *kind)
{
	struct halter_object *object = xa_load(&client->objects, handle);

	lockdep_assert_held(&client->dev->lock);

	return object && object->kind == kind ? object : NULL;
}

void halter_object_put(struct halter_object *object)
{
	lockdep_assert_held(&object->client->dev->lock);

	if (--object->users)
		return;
	halter_cap_uncharge(object->client, &object->cost);
	halter_area_put(object->area);
	object->kind->release(object);
}

/* Takes a reference to the area that a mapping of @size bytes at @offset names. */
int halter_object_get_area(struct halter_client *client, u64 offset, size_t size,
			   struct halter_area **area)
{
	u64 handle = offset >> MAP_OFFSET_SHIFT;
	struct halter_object *object;
	int ret;

	if (handle << MAP_OFFSET_SHIFT != offset || handle > HALTER_MAX_HANDLES)
		return -EINVAL;

	ret = halter_client_lock(client);
	if (ret)
		return ret;

	object = xa_load(&client->objects, handle);
	if (object && size && size <= object->area->size) {
		*area = object->area;
		kref_get(&object->area->ref);
	} else {
		ret = -EINVAL;
	}
	halter_client_unlock(client);
	return ret;
}
