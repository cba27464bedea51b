// SPDX-License-Identifier: MIT
/* How many work-items a sub-group has. */
#include "shape.h"

#include "debug.h"
#include "meeting.h"
#include "target.h"

/* A row of this many lanes beats a wider sub-group that spans rows. */
#define GOOD_ROW 8

#define MOST_LANES 32
/* In instructions times lanes. */
#define MOST_WIDE_WORK 32768
#define CLEAR_WIN 0.92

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

static void settle_width(struct kernel *kernel, const struct shapes *shapes)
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
	    !lanes_meet_at_barriers(&shapes->plan)) {
		kernel->width = 1;
		kernel->why_width = "work-items might reach a barrier by different ways";
	}
}

void choose_width(struct kernel *kernel)
{
	unsigned int width =
		kernel->width ?: fitting_width(kernel, isa->vector_bytes / sizeof(int32_t));
	struct shapes shapes;

	if (!kernel->width)
		restore_own_vectors(kernel);
	shapes = find_shapes(kernel, MAX(width, 2), (struct map){});
	kernel->has_barriers = plan_has_barriers(&shapes.plan);
	settle_width(kernel, &shapes);
	if (kernel->in_strips)
		kernel->joined = strip_groups(kernel, &shapes);
	if (kernel->width == 1) {
		keep_uneven_loops(&shapes.plan);
		remark_on_scalars(kernel, &shapes);
	}
}
