// SPDX-License-Identifier: MIT
/*
 * The plan of the vectoriser, with sub-groups in the place of lanes. Nothing that memory holds is
 * taken to be common, since one sub-group may write it before the next reads it.
 */
#include "lockstep.h"

#include "kernel.h"
#include "plan.h"

static bool may_differ(const struct map *differing, const struct step *step, LLVMValueRef inst)
{
	if (LLVMIsALoadInst(inst) && !ir_is_invariant(inst))
		return true;
	if (ir_is_atomic_update(inst) || (LLVMIsAPHINode(inst) && step->blends))
		return true;
	if (LLVMIsACallInst(inst) &&
	    (!LLVMGetIntrinsicID(LLVMGetCalledValue(inst)) || ir_calls(inst, "llvm.masked.")))
		return true;
	for (int i = 0; i < LLVMGetNumOperands(inst); i++)
		if (map_get(differing, LLVMGetOperand(inst, i)))
			return true;
	return false;
}

static void find_differing(struct plan *plan, struct map *differing)
{
	size_t before;

	do {
		before = differing->count;
		for (struct step *step = plan->steps; step->block; step++) {
			for_each_inst(inst, step->block->ref)
				if (may_differ(differing, step, inst))
					map_put(differing, inst, inst);
			step->divergent =
				step->succ[1] &&
				map_get(differing, LLVMGetBasicBlockTerminator(step->block->ref));
		}
		plan_update(plan);
	} while (differing->count != before);
}

static bool gets_everyone(const struct plan *plan, const struct step *step)
{
	for (const struct loop *loop = step->block->loop; loop; loop = loop->parent)
		if (plan_step(plan, loop->header)->loses_lanes)
			return false;
	return !plan_next(plan, step, NULL, NULL);
}

bool is_in_lockstep(LLVMValueRef function, struct map *differing)
{
	LLVMValueRef sub_group = LLVMGetParam(function, PARAM_SUB_GROUP);
	struct plan plan = plan_build(function);

	map_put(differing, sub_group, sub_group);
	find_differing(&plan, differing);
	for (const struct step *step = plan.steps; step->block; step++)
		if (holds_barrier(step->block->ref) && !gets_everyone(&plan, step))
			return false;
	return true;
}
