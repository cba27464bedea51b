// SPDX-License-Identifier: MIT
#include "core/item.h"

#include <errno.h>
#include <stdlib.h>

#include "core/allocation.h"
#include "core/trap.h"
#include "core/util.h"

static void for_each_hold(const struct core_item *item, void (*fn)(struct core_ref *ref))
{
	const struct core_entry *entry = &item->entry;
	struct core_ref *owner = core_plan_owner(&item->plan);

	for (unsigned int i = 0; i < entry->wait_count; i++)
		fn(&entry->waits[i]->ref);
	if (entry->reset)
		fn(&entry->reset->ref);
	if (entry->signal)
		fn(&entry->signal->ref);
	for (unsigned int i = 0; i < entry->hold_count; i++) {
		if (entry->holds[i])
			fn(entry->holds[i]);
	}
	if (owner)
		fn(owner);
}

static void release(struct core_ref *ref)
{
	struct core_item *item = core_container_of(ref, struct core_item, ref);

	for_each_hold(item, core_ref_put);
	free(item);
}

static bool is_inherited(const struct core_sync *sync)
{
	return sync && sync->session->inherited;
}

static bool names_inherited(const struct core_entry *entry)
{
	for (unsigned int i = 0; i < entry->wait_count; i++) {
		if (is_inherited(entry->waits[i]))
			return true;
	}
	return is_inherited(entry->signal) || is_inherited(entry->reset);
}

/* The item has room for the plan's data, and after them its arrays. */
static int make(const struct core_place *place, const struct core_entry *entry,
		const struct core_plan *plan, struct core_item **result)
{
	size_t waits_at = core_align(plan->data_size, sizeof(void *));
	size_t pointers = (size_t)entry->wait_count + entry->hold_count;
	struct core_ref **holds;
	struct core_sync **waits;
	struct core_item *item;

	if (names_inherited(entry))
		return -ENODEV;
	if (posix_memalign((void **)&item, _Alignof(struct core_item),
			   sizeof(*item) + waits_at + pointers * sizeof(void *)))
		return -ENOMEM;
	waits = (struct core_sync **)(item->data + waits_at);
	holds = (struct core_ref **)(waits + entry->wait_count);
	*item = (struct core_item){ .place = *place, .plan = *plan, .entry = *entry };
	for (unsigned int i = 0; i < entry->wait_count; i++)
		waits[i] = entry->waits[i];
	for (unsigned int i = 0; i < entry->hold_count; i++)
		holds[i] = entry->holds[i];
	item->entry.waits = waits;
	item->entry.holds = holds;
	core_ref_init(&item->ref, release);
	for_each_hold(item, core_ref_get);
	*result = item;
	return 0;
}

int core_item_create(const struct core_asker *asker, const struct core_place *place,
		     const struct core_entry *entry, const struct core_work *work,
		     struct core_item **item)
{
	struct core_plan plan;
	int err;

	err = core_plan_make(asker, work, &plan);
	if (err)
		return err;
	err = make(place, entry, &plan, item);
	if (!err)
		core_plan_store(&(*item)->plan, (*item)->data);
	return err;
}

int core_item_copy(const struct core_item *original, const struct core_place *place,
		   const struct core_entry *entry, struct core_item **item)
{
	int err = make(place, entry, &original->plan, item);

	if (!err)
		core_plan_move(&(*item)->plan, (*item)->data);
	return err;
}

static uint32_t add_op(struct drm_halter_fence_op *ops, uint32_t count,
		       const struct core_sync *sync, uint32_t type)
{
	if (!sync)
		return count;
	if (ops)
		ops[count] = (struct drm_halter_fence_op){ sync->pool, sync->index, type, 0 };
	return count + 1;
}

uint32_t core_entry_ops(const struct core_entry *entry, struct drm_halter_fence_op *ops)
{
	uint32_t count = 0;

	for (unsigned int i = 0; i < entry->wait_count; i++)
		count = add_op(ops, count, entry->waits[i], HALTER_FENCE_OP_WAIT);
	count = add_op(ops, count, entry->reset, HALTER_FENCE_OP_RESET);
	return add_op(ops, count, entry->signal, HALTER_FENCE_OP_SIGNAL);
}

int core_items_reserve(struct core_items *items, size_t more)
{
	size_t room = core_max(items->count + more, 2 * items->room);
	struct core_item **grown;

	if (items->count + more <= items->room)
		return 0;
	grown = (struct core_item **)reallocarray((void *)items->items, room, sizeof(void *));
	if (!grown)
		return -ENOMEM;
	items->items = grown;
	items->room = room;
	return 0;
}

void core_items_cut(struct core_items *items, size_t count)
{
	while (items->count > count)
		core_ref_put(&items->items[--items->count]->ref);
	if (count)
		return;
	free((void *)items->items);
	*items = (struct core_items){};
}

static int make_command(struct core_item *item, const struct core_execution *execution,
			struct core_event **result)
{
	struct core_ref *pin = item->entry.heap ? core_heap_pin(item->entry.heap) : NULL;
	struct core_submit submit = {
		.queue = execution->queue,
		.call = item->place.call.name,
		.call_site = item->place.call.site,
		.holds = &pin,
		.hold_count = 1,
	};
	struct core_event *command;
	int err;

	if (item->entry.heap && !pin)
		return -ENOMEM;
	err = core_command_create(&submit, 0, &item->ref, &command);
	if (pin)
		core_ref_put(pin);
	if (err)
		return err;
	command->item = item;
	command->execution = execution->call;
	command->submitted_ns = core_device_time();
	command->plan = item->plan;
	command->is_actor = item->entry.signal || item->entry.reset;
	item->running++;
	*result = command;
	return 0;
}

/* A command's own fence comes first, so whoever sees its signal of a sync finds it ended. */
static int add_job(struct core_batch *batch, struct core_item *item,
		   const struct core_execution *execution, struct drm_halter_fence_op **ops)
{
	struct drm_halter_job *job = &batch->jobs[batch->count];
	struct core_event *command;
	int err = make_command(item, execution, &command);

	if (err)
		return err;
	if (item->plan.kind == CORE_WORK_DISPATCH)
		core_traps_arm();
	**ops = core_command_signal(command);
	*job = core_command_job(command);
	job->flags |= HALTER_JOB_INHERIT_ERROR;
	job->fence_ops = HALTER_ARRAY(*ops, 1 + core_entry_ops(&item->entry, *ops + 1));
	*ops += job->fence_ops.count;
	batch->count++;
	return 0;
}

/* The device does not rearm a fence that an unfinished job is to signal. */
static int submit_rearming(const struct core_batch *batch, struct drm_halter_fence_op *signal)
{
	int err;

	signal->flags = HALTER_FENCE_OP_REARM;
	err = core_batch_submit(batch);
	signal->flags = 0;
	return err == -EBUSY ? core_batch_submit(batch) : err;
}

static void discard(struct core_batch *batch)
{
	while (batch->count) {
		struct core_event *command = core_cookie_event(batch->jobs[--batch->count].cookie);

		command->item->running--;
		command->is_actor = false;
		core_command_discard(command);
	}
}

int core_items_submit(const struct core_items *items, const struct core_execution *execution)
{
	struct core_batch batch = { .queue = execution->queue,
				    .is_chained = execution->is_immediate };
	struct drm_halter_fence_op *ops;
	size_t op_count = items->count;
	int err = 0;

	if (!items->count)
		return 0;
	for (size_t i = 0; i < items->count; i++)
		op_count += core_entry_ops(&items->items[i]->entry, NULL);
	if (items->count > HALTER_MAX_BATCH_JOBS || op_count > HALTER_MAX_FENCE_OPS)
		return -EMSGSIZE;
	batch.jobs = malloc(items->count * sizeof(*batch.jobs) + op_count * sizeof(*ops));
	if (!batch.jobs)
		return -ENOMEM;
	ops = (struct drm_halter_fence_op *)(batch.jobs + items->count);

	for (size_t i = 0; i < items->count && !err; i++)
		err = add_job(&batch, items->items[i], execution, &ops);
	if (!err)
		err = execution->rearms ? submit_rearming(&batch, ops - 1) :
					  core_batch_submit(&batch);
	if (err)
		discard(&batch);
	for (size_t i = 0; i < batch.count; i++)
		items->items[i]->has_run = true;
	free(batch.jobs);
	return err;
}

/* The commands of different queues retire in any order. */
static bool note_deed(struct core_deed *deed, const struct core_event *command)
{
	if (command->fence->end_ns < deed->time_ns)
		return false;
	deed->time_ns = command->fence->end_ns;
	deed->cookie = core_event_cookie(command);
	core_command_origin(command, &deed->origin);
	return true;
}

void core_item_retire(struct core_event *command)
{
	struct core_sync *signal = command->item->entry.signal, *reset = command->item->entry.reset;
	bool failed = core_fence_status(command) != CORE_COMPLETE;

	command->item->running--;
	if (!command->is_actor)
		return;
	pthread_mutex_lock(&command->session->lock);
	command->is_actor = false;
	if (reset && !failed)
		note_deed(&reset->reset, command);
	if (signal && note_deed(&signal->signal, command) && failed) {
		signal->failed_queue = command->queue->handle.handle;
		signal->failed_seqno = command->seqno;
	}
	pthread_mutex_unlock(&command->session->lock);
}
