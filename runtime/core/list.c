// SPDX-License-Identifier: MIT
#include "core/list.h"

#include <errno.h>
#include <stdlib.h>

#include "core/item.h"

struct core_list {
	struct core_session *session;
	const struct core_device *device;
	const void *handle;
	struct core_queue *queue; /* if it is immediate, and then it keeps no items */

	pthread_mutex_t lock; /* guards what follows; taken before any other of core's */
	struct core_items items; /* by position */
	_Atomic uint64_t length;
};

static const struct core_work no_work = { .kind = CORE_WORK_NONE };

int core_list_create(const struct core_device *device, const void *handle, struct core_queue *queue,
		     struct core_list **result)
{
	struct core_session *session;
	struct core_list *list;
	int err;

	err = core_session_start(&session);
	if (err)
		return err;
	list = calloc(1, sizeof(*list));
	if (!list)
		return -ENOMEM;
	list->session = session;
	list->device = device;
	list->handle = handle;
	list->queue = queue;
	pthread_mutex_init(&list->lock, NULL);
	*result = list;
	return 0;
}

/* A sync knows the recorded items that signal it, for the report of a stall. */
static void enrol(struct core_item *item)
{
	struct core_sync *sync = item->entry.signal;

	if (!sync)
		return;
	pthread_mutex_lock(&sync->session->lock);
	LIST_INSERT_HEAD(&sync->signallers, item, link);
	pthread_mutex_unlock(&sync->session->lock);
}

static void withdraw(struct core_item *item)
{
	struct core_sync *sync = item->entry.signal;

	if (!sync)
		return;
	pthread_mutex_lock(&sync->session->lock);
	LIST_REMOVE(item, link);
	pthread_mutex_unlock(&sync->session->lock);
}

void core_list_reset(struct core_list *list)
{
	struct core_items items;

	if (list->session->inherited)
		return;
	pthread_mutex_lock(&list->lock);
	items = list->items;
	list->items = (struct core_items){};
	list->length = 0;
	pthread_mutex_unlock(&list->lock);
	for (size_t i = 0; i < items.count; i++)
		withdraw(items.items[i]);
	core_items_cut(&items, 0);
}

void core_list_destroy(struct core_list *list)
{
	if (list->session->inherited)
		return;
	core_list_reset(list);
	pthread_mutex_destroy(&list->lock);
	free(list);
}

uint64_t core_list_length(struct core_list *list)
{
	return list->length;
}

static int add_item(struct core_items *items, const struct core_device *device,
		    const struct core_place *place, const struct core_entry *entry,
		    const struct core_work *work)
{
	struct core_asker asker = { .device = device, .call = entry->call.name };
	int err = core_items_reserve(items, 1);

	if (!err)
		err = core_item_create(&asker, place, entry, work, &items->items[items->count]);
	if (!err)
		items->count++;
	return err;
}

/* Of a command that has several items, the first waits and the last signals. */
static int add_part(struct core_list *list, const struct core_entry *entry,
		    const struct core_work *work, bool is_first, bool is_last)
{
	struct core_place place = {
		.call = entry->call,
		.list = list->handle,
		.position = list->length + 1,
	};
	struct core_entry part = *entry;

	if (!is_first)
		part.wait_count = 0;
	if (!is_last) {
		part.signal = NULL;
		part.reset = NULL;
	}
	return add_item(&list->items, list->device, &place, &part, work);
}

static int add_works(struct core_list *list, const struct core_entry *entry,
		     const struct core_work *works, unsigned int count)
{
	int err = count ? 0 : add_part(list, entry, &no_work, true, true);

	for (unsigned int i = 0; i < count && !err; i++)
		err = add_part(list, entry, &works[i], i == 0, i == count - 1);
	return err;
}

static int add_list(struct core_items *items, struct core_list *list)
{
	int err;

	if (list->session->inherited)
		return -ENODEV;
	pthread_mutex_lock(&list->lock);
	err = core_items_reserve(items, list->items.count);
	for (size_t i = 0; i < list->items.count && !err; i++) {
		core_ref_get(&list->items.items[i]->ref);
		items->items[items->count++] = list->items.items[i];
	}
	pthread_mutex_unlock(&list->lock);
	return err;
}

static int add_lists(struct core_items *items, struct core_list *const *lists, unsigned int count)
{
	int err = 0;

	for (unsigned int i = 0; i < count && !err; i++)
		err = add_list(items, lists[i]);
	return err;
}

/* Ends an append to an immediate list. @call is that which brings in other lists' items. */
static int flush(struct core_list *list, struct core_call call, int err)
{
	struct core_execution execution = {
		.queue = list->queue,
		.call = call,
		.is_immediate = true,
	};

	list->queue->executions++;
	if (!err)
		err = core_items_submit(&list->items, &execution);
	core_items_cut(&list->items, 0);
	return err;
}

/* Ends an append, whose items begin at @first, to any other list. */
static int keep(struct core_list *list, size_t first, int err)
{
	if (err) {
		core_items_cut(&list->items, first);
		return err;
	}
	for (size_t i = first; i < list->items.count; i++)
		enrol(list->items.items[i]);
	return 0;
}

int core_list_append(struct core_list *list, const struct core_entry *entry,
		     const struct core_work *works, unsigned int count)
{
	size_t first;
	int err;

	if (list->session->inherited)
		return -ENODEV;
	pthread_mutex_lock(&list->lock);
	first = list->items.count;
	err = add_works(list, entry, works, count);
	err = list->queue ? flush(list, (struct core_call){}, err) : keep(list, first, err);
	if (!err)
		list->length++;
	pthread_mutex_unlock(&list->lock);
	return err;
}

int core_list_append_lists(struct core_list *list, const struct core_entry *entry,
			   struct core_list *const *lists, unsigned int count)
{
	int err = 0;

	if (list->session->inherited)
		return -ENODEV;
	pthread_mutex_lock(&list->lock);
	if (entry->wait_count)
		err = add_part(list, entry, &no_work, true, false);
	if (!err)
		err = add_lists(&list->items, lists, count);
	if (!err && entry->signal)
		err = add_part(list, entry, &no_work, false, true);
	err = flush(list, entry->call, err);
	if (!err)
		list->length++;
	pthread_mutex_unlock(&list->lock);
	return err;
}

int core_list_clone(struct core_list *list, struct core_list *original)
{
	struct core_items items = {};
	int err = add_list(&items, original) ?: core_items_reserve(&list->items, items.count);

	for (size_t i = 0; i < items.count && !err; i++) {
		err = core_item_clone(items.items[i], list->handle, &list->items.items[i]);
		if (!err)
			list->items.count++;
	}
	if (!err)
		list->length = original->length;
	core_items_cut(&items, 0);
	return keep(list, 0, err);
}

static int compare_position(const void *position, const void *slot)
{
	uint64_t wanted = *(const uint64_t *)position;
	uint64_t found = (*(struct core_item *const *)slot)->place.position;

	return (wanted > found) - (wanted < found);
}

static struct core_item **find_slot(struct core_list *list, uint64_t position)
{
	if (!list->items.count)
		return NULL;
	return (struct core_item **)bsearch(&position, (const void *)list->items.items,
					    list->items.count, sizeof(void *), compare_position);
}

static int add_change(struct core_items *items, struct core_list *list,
		      const struct core_change *change)
{
	struct core_item **slot = find_slot(list, change->position);
	struct core_place place;

	if (!slot)
		return -EINVAL;
	place = (*slot)->place;
	place.update = change->entry.call;
	return add_item(items, list->device, &place, &change->entry, &change->work);
}

/* Leaves in *@item the one that it replaces. */
static void swap_in(struct core_list *list, struct core_item **item)
{
	struct core_item **slot = find_slot(list, (*item)->place.position);
	struct core_item *old = *slot;

	withdraw(old);
	enrol(*item);
	*slot = *item;
	*item = old;
}

int core_list_update(struct core_list *list, const struct core_change *changes, unsigned int count)
{
	struct core_items items = {};
	int err = 0;

	if (list->session->inherited)
		return -ENODEV;
	pthread_mutex_lock(&list->lock);
	for (unsigned int i = 0; i < count && !err; i++)
		err = add_change(&items, list, &changes[i]);
	for (size_t i = 0; i < items.count && !err; i++)
		swap_in(list, &items.items[i]);
	pthread_mutex_unlock(&list->lock);
	core_items_cut(&items, 0);
	return err;
}

int core_list_execute(struct core_queue *queue, struct core_call call,
		      struct core_list *const *lists, unsigned int count, struct core_sync *fence)
{
	struct core_entry end = { .call = call, .signal = fence };
	struct core_execution execution = { .queue = queue, .call = call };
	struct core_place place = { .call = call };
	struct core_items items = {};
	int err;

	if (queue->session->inherited)
		return -ENODEV;
	place.position = ++queue->executions;
	err = add_lists(&items, lists, count);
	if (!err && fence)
		err = add_item(&items, queue->device, &place, &end, &no_work);
	if (!err && fence)
		execution.rearms = HALTER_FENCE_STATE(halter_device_fence_word(fence->fence)) ==
				   HALTER_FENCE_SIGNALED;
	if (!err)
		err = core_items_submit(&items, &execution);
	core_items_cut(&items, 0);
	return err;
}
