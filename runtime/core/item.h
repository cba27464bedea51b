/* SPDX-License-Identifier: MIT */
/*
 * The insides of lists and syncs. A list is a series of items, which never change. Each execution
 * makes of an item a command, like an enqueued one, which holds the item until it retires.
 */
#ifndef HALTER_CORE_ITEM_H
#define HALTER_CORE_ITEM_H

#include "core/job.h"
#include "core/list.h"

struct core_sync_pool {
	struct core_ref ref;
	struct core_session *session;
	struct halter_device_pool handle;
	uint32_t count;
	/* The session's lock guards these. */
	LIST_ENTRY(core_sync_pool) link;
	LIST_HEAD(, core_sync) syncs;
};

/* A signal or a reset that has happened. */
struct core_deed {
	uint64_t time_ns;
	uint64_t cookie; /* zero for the host */
	struct core_origin origin;
};

struct core_sync {
	struct core_ref ref;
	struct core_session *session;
	const struct drm_halter_fence_status *fence;
	uint32_t pool, index;
	/* The fence belongs to one of these. */
	struct core_sync_pool *shared;
	struct core_event *own;
	struct core_sync_name name;
	struct core_vigil vigil;

	/* The session's lock guards what follows. */
	LIST_ENTRY(core_sync) link; /* in @shared */
	LIST_HEAD(, core_item) signallers; /* those that are in a list */
	struct core_deed signal, reset;
	/* The job that failed it, until a wait has returned that. */
	uint32_t failed_queue;
	uint64_t failed_seqno;
};

static inline enum drm_halter_fence_state core_sync_state(const struct core_sync *sync)
{
	return HALTER_FENCE_STATE(halter_device_fence_word(sync->fence));
}

/* Where an item is in its list, and how it came there. */
struct core_place {
	struct core_call call, update;
	const void *list; /* NULL for the item that ends an execution */
	uint64_t position;
};

struct core_item {
	struct core_ref ref;
	struct core_place place;
	struct core_plan plan;
	struct core_entry entry; /* with arrays of its own */
	LIST_ENTRY(core_item) link; /* among the signallers of its sync */
	atomic_uint running; /* its commands that have not retired */
	atomic_bool has_run;
	_Atomic uint64_t ring_wait; /* as in struct core_origin */
	_Alignas(HALTER_KERNEL_ALIGN) char data[];
};

int core_item_create(const struct core_asker *asker, const struct core_place *place,
		     const struct core_entry *entry, const struct core_work *work,
		     struct core_item **item);
/* Makes an item with the work of @original, whose holds @entry must have. */
int core_item_copy(const struct core_item *original, const struct core_place *place,
		   const struct core_entry *entry, struct core_item **item);

/* Writes the entry's operations, and returns their number. @ops may be NULL. */
uint32_t core_entry_ops(const struct core_entry *entry, struct drm_halter_fence_op *ops);

/* Items, with a reference on each. */
struct core_items {
	struct core_item **items;
	size_t count, room;
};

int core_items_reserve(struct core_items *items, size_t more);
/* Drops all but the first @count. With none left it owns no memory. */
void core_items_cut(struct core_items *items, size_t count);

struct core_list {
	struct core_session *session;
	const struct core_device *device;
	struct core_listener *listener;
	const void *handle;
	struct core_queue *queue; /* if it is immediate, and then it keeps no items */

	pthread_mutex_t lock; /* guards what follows; taken before any other of core's */
	struct core_items items; /* by position */
	_Atomic uint64_t length;
	struct halter_draft *draft; /* of the commands since its last change, or NULL */
};

/* The index of the first item at @position or later. */
size_t core_list_find(const struct core_list *list, uint64_t position);

/* Reports the ring that @entry closes, if any. Its items are the list's last. */
int core_list_check_ring(struct core_list *list, const struct core_entry *entry);
void core_list_forget_draft(struct core_list *list);

struct core_execution {
	struct core_queue *queue;
	struct core_call call; /* unless the items are an immediate list's own */
	bool is_immediate;
	bool rearms; /* the sync that the last item signals is made pending at once */
};

/* Submits the items in order, whole or not at all. */
int core_items_submit(const struct core_items *items, const struct core_execution *execution);

/* Notes what an item's command has done to its syncs. */
void core_item_retire(struct core_event *command);

void core_item_origin(const struct core_item *item, struct core_origin *origin);

#endif
