/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_OBJECT_H
#define HALTER_OBJECT_H

#include <linux/types.h>

#include "area.h"
#include "cap.h"

struct halter_client;
struct halter_object;

/* Its address tells the kinds apart. */
struct halter_object_kind {
	/* Frees what holds the object, whose area has gone. Called with the device lock. */
	void (*release)(struct halter_object *object);
	/* It counts against the client's cap on queues. */
	bool is_queue;
};

/**
 * struct halter_object - What queues, executors and the holders of pools share.
 * @kind: Which of them it is.
 * @client: Its owner.
 * @area: Its status area.
 * @cost: What its client is charged. Its maker may add to that before it is added.
 * @users: References, counted under the device lock. The handle is one.
 * @handle: Its handle, or zero once that has been removed.
 */
struct halter_object {
	const struct halter_object_kind *kind;
	struct halter_client *client;
	struct halter_area *area;
	struct halter_amounts cost;
	unsigned long users;
	u32 handle;
};

int halter_object_init(struct halter_object *object, const struct halter_object_kind *kind,
		       struct halter_client *client, size_t area_size);
int halter_object_init_on(struct halter_object *object, const struct halter_object_kind *kind,
			  struct halter_client *client, struct halter_area *area);
void halter_object_fini(struct halter_object *object);
int halter_object_add(struct halter_object *object, u32 *handle, u64 *map_offset);
void halter_object_remove(struct halter_object *object);
struct halter_object *halter_object_find(struct halter_client *client, u32 handle,
					 const struct halter_object_kind *kind);
void halter_object_put(struct halter_object *object);
int halter_object_get_area(struct halter_client *client, u64 offset, size_t size,
			   struct halter_area **area);

static inline void halter_object_get(struct halter_object *object)
{
	object->users++;
}

#endif
