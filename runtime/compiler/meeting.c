// SPDX-License-Identifier: MIT
/*
 * A sub-group passes a barrier as one, so lanes that wait elsewhere meanwhile count as arrived. That
 * is right for those that have no barrier ahead, and it cannot be helped for those that have left a
 * loop. Any others might belong at this very barrier, later, and only one lane to a sub-group keeps
 * them in step.
 */
#include "meeting.h"

#include "kernel.h"

static void mark_with_predecessors(bool *marked, const struct block *block)
{
	if (marked[block->index])
		return;
	marked[block->index] = true;
	for (unsigned int i = 0; i < block->preds.count; i++)
		mark_with_predecessors(marked, block->preds.item[i]);
}

/* Says for each block, by its index, whether a barrier is in it or may follow it. */
static const bool *find_barriers_ahead(const struct plan *plan)
{
	bool *barrier_ahead = zalloc(plan->count, sizeof(*barrier_ahead));

	for (const struct step *step = plan->steps; step->block; step++)
		if (holds_barrier(step->block->ref))
			mark_with_predecessors(barrier_ahead, step->block);
	return barrier_ahead;
}

bool plan_has_barriers(const struct plan *plan)
{
	return find_barriers_ahead(plan)[0];
}

static bool is_exit_around(const struct plan *plan, const struct step *step,
			   const struct step *inner)
{
	for (const struct loop *loop = inner->block->loop; loop; loop = loop->parent) {
		const struct step *header = plan_step(plan, loop->header);

		if (header->exit == step)
			return true;
	}
	return false;
}

bool lanes_meet_at_barriers(const struct plan *plan)
{
	const bool *barrier_ahead = find_barriers_ahead(plan);

	for (const struct step *at = plan->steps; at->block; at++) {
		if (!holds_barrier(at->block->ref))
			continue;
		for (const struct step *other = at; other->block; other++)
			if (is_pending(at, other) && barrier_ahead[other->block->index] &&
			    !is_exit_around(plan, other, at))
				return false;
	}
	return true;
}
