// SPDX-License-Identifier: MIT
/*
 * Rings in a list that is being recorded. A draft finds them with the device's own code. Each
 * command is one job there, whose cookie is its position.
 */
#include <errno.h>
#include <stdlib.h>

#include "core/item.h"
#include "core/settings.h"
#include "device/draft.h"

struct found {
	struct core_list *list;
	struct halter_draft_ring ring;
};

static void describe_step(void *data, uint32_t index, struct core_step *step)
{
	const struct found *found = data;
	const struct drm_halter_ring_step *from = &found->ring.steps[index];

	core_item_origin(found->list->items.items[core_list_find(found->list, from->cookie)],
			 &step->origin);
	step->by_order = from->type == HALTER_RING_QUEUE_ORDER;
	step->pool = from->pool;
	step->index = from->index;
}

static void mark_known(const struct found *found)
{
	for (uint32_t i = 0; i < found->ring.length; i++) {
		const struct drm_halter_ring_step *step = &found->ring.steps[i];
		size_t at = core_list_find(found->list, step->cookie);

		if (step->type != HALTER_RING_QUEUE_ORDER)
			found->list->items.items[at]->ring_wait =
				core_wait_key(step->pool, step->index);
	}
}

static void report(struct found *found, struct core_call closer, bool refused)
{
	struct core_ring ring = {
		.length = found->ring.length,
		.step = describe_step,
		.data = found,
		.closer = closer,
		.refused = refused,
		.listener = found->list->listener,
	};

	core_diagnose_ring(found->list->session, &ring);
	if (!refused)
		mark_known(found);
}

/* A wait that would pass now closes no ring. If a reset comes first, the device finds it. */
static uint32_t list_ops(const struct core_entry *entry, struct drm_halter_fence_op *ops)
{
	uint32_t all = core_entry_ops(entry, ops), count = 0;

	for (uint32_t i = 0; i < all; i++) {
		if (i >= entry->wait_count ||
		    core_sync_state(entry->waits[i]) == HALTER_FENCE_PENDING)
			ops[count++] = ops[i];
	}
	return count;
}

int core_list_check_ring(struct core_list *list, const struct core_entry *entry)
{
	bool refuses = core_settings()->deadlock == CORE_DEADLOCK_REFUSE;
	struct drm_halter_job job = { .cookie = list->length + 1, .grain = 1 };
	uint32_t count = core_entry_ops(entry, NULL);
	struct found found = { .list = list };
	struct drm_halter_fence_op *ops;
	int err;

	if (!count)
		return 0;
	if (!list->draft)
		list->draft = halter_draft_create();
	ops = list->draft ? calloc(count, sizeof(*ops)) : NULL;
	if (!ops)
		return -ENOMEM;
	job.fence_ops = HALTER_ARRAY(ops, list_ops(entry, ops));
	err = halter_draft_append(list->draft, &job, refuses, &found.ring);
	if ((!err || err == -EDEADLK) && found.ring.length)
		report(&found, entry->call, err);
	free(ops);
	return err == -E2BIG ? -EMSGSIZE : err;
}

void core_list_forget_draft(struct core_list *list)
{
	if (list->draft)
		halter_draft_destroy(list->draft);
	list->draft = NULL;
}
