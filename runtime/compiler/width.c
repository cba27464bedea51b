// SPDX-License-Identifier: MIT
/* How many work-items a sub-group has. */
#include "shape.h"

#include "debug.h"
#include "target.h"

/* A row of this many lanes beats a wider sub-group that spans rows. */
#define GOOD_ROW 8
/* The work-items in a row of a strip. */
#define LONG_ROW 2048

#define MOST_LANES 32
/* In instructions times lanes. */
#define MOST_WIDE_WORK 32768
#define CLEAR_WIN 0.92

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
		const struct step *header = plan_step(plan, loop->header);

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
		if (!holds_barrier(at->block->ref))
			continue;
		for (const struct step *other = at; other->block; other++)
			if (is_pending(at, other) && barrier_ahead[other->block->index] &&
			    !is_exit_around(plan, other, at))
				return false;
	}
	return true;
}

/* The widest, up to @width, that the local size can fill. */
static unsigned int fitting_width(const struct kernel *kernel, unsigned int width)
{
	const unsigned int *size = kernel->local_size;
	unsigned int natural = isa->vector_bytes / sizeof(int32_t);
	unsigned int row = kernel->x_multiple & -kernel->x_multiple;

	if (kernel->in_strips)
		return width;
	if (row >= MIN(natural, GOOD_ROW) && size[1] * size[2] != 1)
		return MIN(width, row);
	if (row < width)
		width = MAX(row, natural);
	while (size[0] && width / 2 >= size[0] * size[1] * size[2])
		width /= 2;
	return width;
}

/* Wider code takes longer to compile, and has more idle lanes at an edge, so it must clearly win. */
static unsigned int cheapest_width(const struct kernel *kernel, const struct shapes *shapes)
{
	unsigned int width = shapes->width, most = fitting_width(kernel, MOST_LANES);
	unsigned int size = ir_instructions(kernel->function).count;

	while (2 * width <= most && size * 2 * width <= MOST_WIDE_WORK &&
	       cost_at_width(shapes, 2 * width) < CLEAR_WIN * cost_at_width(shapes, width))
		width *= 2;
	return cost_at_width(shapes, width) < cost_at_width(shapes, 1) ? width : 1;
}

/* Unrolled, a loop whose trips differ between work-items has two branches to mispredict. */
static void keep_uneven_loops(const struct plan *plan)
{
	for (const struct step *step = plan->steps; step->block; step++) {
		const struct block *latch =
			step->loses_lanes ? step->block->loop->latches.item[0] : NULL;

		if (latch)
			ir_keep_loop(LLVMGetBasicBlockTerminator(latch->ref));
	}
}

/* Long rows suit a kernel that passes over memory once. Others may need what a tile keeps near. */
static bool streams(const struct shapes *shapes)
{
	for (const struct step *step = shapes->plan.steps; step->block; step++) {
		for_each_inst(inst, step->block->ref) {
			if (!ir_is_access(inst))
				continue;
			if (step->block->loop ||
			    classify_access(shapes, inst).kind == ACCESS_SCATTERED)
				return false;
		}
	}
	return true;
}

static unsigned int strip_groups(const struct kernel *kernel, const struct shapes *shapes)
{
	unsigned int x = kernel->local_size[0];
	unsigned int filling = kernel->width / MIN(x & -x, kernel->width); /* whole sub-groups */

	if (filling * x > LONG_ROW)
		return MAX(LONG_ROW / x, 1);
	return streams(shapes) ? LONG_ROW / (filling * x) * filling : filling;
}

/* The builtins work element by element, which would make a lone work-item look slow. */
static void restore_own_vectors(const struct kernel *kernel)
{
	for_each_inst_in(inst, kernel->function) {
		if (!ir_is_vector(LLVMTypeOf(inst)) ||
		    ir_size(LLVMTypeOf(inst)) < isa->vector_bytes)
			continue;
		target_run_passes("function(slp-vectorizer,vector-combine,adce)");
		return;
	}
}

static void settle_width(struct kernel *kernel, const struct shapes *shapes,
			 const bool *barrier_ahead)
{
	if (kernel->width) {
		kernel->why_width = kernel->sees_sub_groups ? "that is the size of its sub-groups" :
							      "it requires that";
	} else if (fitting_width(kernel, MOST_LANES) == 1) {
		kernel->width = 1;
		kernel->why_width = "a work-group has one work-item";
	} else if (debug_is_plain()) {
		kernel->width = 1;
		kernel->why_width = "of -cl-opt-disable";
	} else {
		kernel->width = cheapest_width(kernel, shapes);
		kernel->why_width =
			kernel->width == 1 ?
				"vectors across work-items would cost more than they save" :
				NULL;
	}
	if (kernel->width > 1 && !kernel->sees_sub_groups &&
	    !lanes_meet_at_barriers(&shapes->plan, barrier_ahead)) {
		kernel->width = 1;
		kernel->why_width = "work-items might reach a barrier by different ways";
	}
}

void choose_width(struct kernel *kernel)
{
	unsigned int width =
		kernel->width ?: fitting_width(kernel, isa->vector_bytes / sizeof(int32_t));
	struct shapes shapes;
	bool *barrier_ahead;

	if (!kernel->width)
		restore_own_vectors(kernel);
	shapes = find_shapes(kernel, MAX(width, 2), (struct map){});
	barrier_ahead = zalloc(shapes.plan.count, sizeof(*barrier_ahead));
	for (const struct step *step = shapes.plan.steps; step->block; step++)
		if (holds_barrier(step->block->ref))
			mark_with_predecessors(barrier_ahead, step->block);
	kernel->has_barriers = barrier_ahead[0];
	settle_width(kernel, &shapes, barrier_ahead);
	if (kernel->in_strips)
		kernel->joined = strip_groups(kernel, &shapes);
	if (kernel->width == 1) {
		keep_uneven_loops(&shapes.plan);
		remark_on_scalars(kernel, &shapes);
	}
}
