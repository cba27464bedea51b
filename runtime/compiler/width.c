// SPDX-License-Identifier: MIT
/* How many work-items a sub-group has. */
#include "shape.h"

#include "debug.h"
#include "target.h"

/* A row of this many lanes beats a wider sub-group that spans rows. */
#define GOOD_ROW 8

static bool holds_barrier(const struct block *block)
{
	for_each_inst(inst, block->ref)
		if (ir_calls(inst, BARRIER_FUNCTION))
			return true;
	return false;
}

static void mark_with_predecessors(bool *marked, const struct block *block)
{
	if (marked[block->index])
		return;
	marked[block->index] = true;
	for (unsigned int i = 0; i < block->preds.count; i++)
		mark_with_predecessors(marked, block->preds.item[i]);
}

static bool is_exit_around(const struct plan *plan, const struct step *step,
			   const struct step *inner)
{
	for (const struct loop *loop = inner->block->loop; loop; loop = loop->parent) {
		const struct step *header = map_get(&plan->by_ref, loop->header->ref);

		if (header->exit == step)
			return true;
	}
	return false;
}

/*
 * A sub-group passes a barrier as one, so lanes that wait elsewhere meanwhile count as arrived. That
 * is right for those that have no barrier ahead, and it cannot be helped for those that have left a
 * loop. Any others might belong at this very barrier, later, and only one lane to a sub-group keeps
 * them in step.
 */
static bool lanes_meet_at_barriers(const struct plan *plan, const bool *barrier_ahead)
{
	for (const struct step *at = plan->steps; at->block; at++) {
		if (!holds_barrier(at->block))
			continue;
		for (const struct step *other = at; other->block; other++)
			if (is_pending(at, other) && barrier_ahead[other->block->index] &&
			    !is_exit_around(plan, other, at))
				return false;
	}
	return true;
}

/* The widest that the CPU and the local size can fill. */
static unsigned int natural_width(const struct kernel *kernel)
{
	const unsigned int *size = kernel->local_size;
	unsigned int width = isa->vector_bytes / sizeof(int32_t);
	unsigned int row = kernel->x_multiple & -kernel->x_multiple;

	if (row >= MIN(width, GOOD_ROW) && size[1] * size[2] != 1)
		return MIN(width, row);
	while (size[0] && width / 2 >= size[0] * size[1] * size[2])
		width /= 2;
	return width;
}

void choose_width(struct kernel *kernel)
{
	unsigned int width = kernel->width ?: natural_width(kernel);
	struct shapes shapes = find_shapes(kernel, MAX(width, 2));
	bool *barrier_ahead = zalloc(shapes.plan.count, sizeof(*barrier_ahead));

	for (const struct step *step = shapes.plan.steps; step->block; step++)
		if (holds_barrier(step->block))
			mark_with_predecessors(barrier_ahead, step->block);
	kernel->has_barriers = barrier_ahead[0];
	if (kernel->sees_sub_groups)
		return;
	if (!lanes_meet_at_barriers(&shapes.plan, barrier_ahead) ||
	    (!kernel->width && (debug_is_plain() || !vectors_pay(&shapes))))
		width = 1;
	kernel->width = width;
}
