// SPDX-License-Identifier: MIT
#include "core/list.h"

#include <errno.h>
#include <stdlib.h>

#include "core/item.h"

static const struct core_work no_work = { .kind = CORE_WORK_NONE };

int core_list_create(const struct core_device *device, struct core_listener *listener,
		     const void *handle, struct core_queue *queue, struct core_list **result)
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
	list->listener = listener;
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
	core_list_forget_draft(list);
	pthread_mutex_unlock(&list->lock);
	for (size_t i = 0; i < items.count; i++)
		withdraw(items.items[i]);
	core_items_cut(&items, 0);
}

void core_list_destroy(struct core_list *list)
{
	core_list_reset(list);
	if (!list->session->inherited)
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
	if (!err && !list->queue)
		err = core_list_check_ring(list, entry);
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
		const struct core_item *item = items.items[i];
		struct core_place place = item->place;

		place.list = list->handle;
		err = core_item_copy(item, &place, &item->entry, &list->items.items[i]);
		if (!err)
			list->items.count++;
	}
	if (!err)
		list->length = original->length;
	core_items_cut(&items, 0);
	return keep(list, 0, err);
}

size_t core_list_find(const struct core_list *list, uint64_t position)
{
	size_t low = 0, high = list->items.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (list->items.items[middle]->place.position < position)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool has_position(const struct core_list *list, uint64_t position)
{
	return !list->queue && position && position <= list->length;
}

/* Returns the item that it replaces. */
static struct core_item *replace(struct core_list *list, size_t index, struct core_item *item)
{
	struct core_item *old = list->items.items[index];

	withdraw(old);
	enrol(item);
	list->items.items[index] = item;
	core_list_forget_draft(list);
	return old;
}

static int rewire_item(struct core_list *list, size_t index, const struct core_entry *change,
		       bool is_signal)
{
	const struct core_item *old = list->items.items[index];
	struct core_place place = old->place;
	struct core_entry entry = old->entry;
	struct core_item *item;
	int err;

	place.update = change->call;
	if (is_signal) {
		entry.signal = change->signal;
	} else {
		entry.waits = change->waits;
		entry.wait_count = change->wait_count;
	}
	err = core_item_copy(old, &place, &entry, &item);
	if (!err)
		core_ref_put(&replace(list, index, item)->ref);
	return err;
}

static int rewire(struct core_list *list, uint64_t position, const struct core_entry *entry,
		  bool is_signal)
{
	int err = -EINVAL;

	if (list->session->inherited)
		return -ENODEV;
	pthread_mutex_lock(&list->lock);
	if (has_position(list, position)) {
		size_t index = is_signal ? core_list_find(list, position + 1) - 1 :
					   core_list_find(list, position);

		err = rewire_item(list, index, entry, is_signal);
	}
	pthread_mutex_unlock(&list->lock);
	return err;
}

int core_list_set_waits(struct core_list *list, uint64_t position, const struct core_entry *entry)
{
	return rewire(list, position, entry, false);
}

int core_list_set_signal(struct core_list *list, uint64_t position, const struct core_entry *entry)
{
	return rewire(list, position, entry, true);
}

static int add_change(struct core_items *items, struct core_list *list,
		      const struct core_change *change)
{
	const struct core_item *old;
	struct core_place place;
	struct core_entry entry;

	if (!has_position(list, change->position))
		return -EINVAL;
	old = list->items.items[core_list_find(list, change->position)];
	place = old->place;
	place.update = change->entry.call;
	entry = old->entry;
	entry.call = change->entry.call;
	entry.holds = change->entry.holds;
	entry.hold_count = change->entry.hold_count;
	return add_item(items, list->device, &place, &entry, &change->work);
}

int core_list_set_works(struct core_list *list, const struct core_change *changes,
			unsigned int count)
{
	struct core_items items = {};
	int err = 0;

	if (list->session->inherited)
		return -ENODEV;
	pthread_mutex_lock(&list->lock);
	for (unsigned int i = 0; i < count && !err; i++)
		err = add_change(&items, list, &changes[i]);
	for (size_t i = 0; i < items.count && !err; i++)
		items.items[i] =
			replace(list, core_list_find(list, changes[i].position), items.items[i]);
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
	execution.rearms = !err && fence && core_sync_state(fence) == HALTER_FENCE_SIGNALED;
	if (!err)
		err = core_items_submit(&items, &execution);
	core_items_cut(&items, 0);
	return err;
}
