// SPDX-License-Identifier: MIT
/*
 * Whether a sub-group beats its work-items one by one. It nearly always does, unless the time goes
 * into gathers and scatters, which cost more than the scalar accesses that they stand for. The
 * figures are rough, and in units of one scalar instruction.
 */
#include "wide.h"

#define VECTOR_OPERATION 1.5
#define GATHERED_LANE 4.0
#define SINGLE_LANE 6.0
#define MATHS_CALL 40.0

/* Alone in a loop, a work-item whose neighbours' data is beside its own wastes each cache line. */
#define WASTED_LINE 6.0

#define LOOP_TRIPS 8.0
/* A sub-group stays in a loop for as long as its slowest lane. */
#define IDLE_LANES 1.5

struct cost {
	double together; /* for a sub-group */
	double alone; /* for one work-item */
};

static struct cost access_cost(const struct shapes *shapes, LLVMValueRef inst, bool in_loop)
{
	struct access access = classify_access(shapes, inst);
	double lanes = (double)shapes->width * access.count;

	switch (access.kind) {
	case ACCESS_SCATTERED:
		return (struct cost){ lanes * (LLVMIsALoadInst(inst) ? GATHERED_LANE : SINGLE_LANE),
				      1 };
	case ACCESS_EACH_LANE:
		return (struct cost){ lanes * SINGLE_LANE, 1 };
	default:
		return (struct cost){ VECTOR_OPERATION * access.count, in_loop ? WASTED_LINE : 1 };
	}
}

static struct cost instruction_cost(const struct shapes *shapes, LLVMValueRef inst, bool in_loop)
{
	bool is_call = LLVMIsACallInst(inst);

	if (is_exact(shape_of(shapes, inst)))
		return (struct cost){ 1, 1 };
	if (LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst))
		return access_cost(shapes, inst, in_loop);
	if (LLVMIsAAtomicRMWInst(inst) || LLVMIsAAtomicCmpXchgInst(inst) ||
	    (is_call && !has_vector_form(inst)))
		return (struct cost){ shapes->width * SINGLE_LANE, SINGLE_LANE / 2 };
	if (ir_calls(inst, SLEEF_PREFIX))
		return (struct cost){ MATHS_CALL * VECTOR_OPERATION, MATHS_CALL };
	return (struct cost){ VECTOR_OPERATION * part_count(LLVMTypeOf(inst)), 1 };
}

bool vectors_pay(const struct shapes *shapes)
{
	struct cost total = {};

	for (const struct step *step = shapes->plan.steps; step->block; step++) {
		struct cost weight = { 1, 1 };

		for (const struct loop *loop = step->block->loop; loop; loop = loop->parent) {
			const struct step *header =
				map_get(&shapes->plan.by_ref, loop->header->ref);

			weight.together *= LOOP_TRIPS * (header->loses_lanes ? IDLE_LANES : 1);
			weight.alone *= LOOP_TRIPS;
		}
		for_each_inst(inst, step->block->ref) {
			struct cost cost = instruction_cost(shapes, inst, step->block->loop);

			total.together += weight.together * cost.together;
			total.alone += weight.alone * cost.alone;
		}
	}
	return total.together < total.alone * shapes->width;
}
