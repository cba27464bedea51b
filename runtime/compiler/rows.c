// SPDX-License-Identifier: MIT
/*
 * A loop that goes along a work-item's own row loads one element each time round, and merge.c finds
 * neighbours only within a block. Afterwards such a loop is unrolled, so that it has some.
 */
#include "address.h"

#include "shape.h"
#include "target.h"

#define UNROLL 4
#define MOST_UNROLLED 48 /* instructions */

static bool goes_along(const struct block *block, LLVMValueRef load)
{
	struct address address = take_address_apart(ir_pointer_of(load), ir_size(LLVMTypeOf(load)));
	unsigned int counters = 0;

	for (unsigned int i = 0; i < MIN(address.count, MOST_TERMS); i++) {
		LLVMValueRef value = address.terms[i].value, next;

		if (!LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) != block->ref)
			continue;
		next = LLVMIsAPHINode(value) ? phi_value(value, block->ref) : value;
		if (LLVMGetInstructionOpcode(next) != LLVMAdd || LLVMGetOperand(next, 0) != value ||
		    LLVMGetOperand(next, 1) != ir_const(LLVMTypeOf(next), 1))
			return false;
		counters++;
	}
	return counters == 1;
}

static bool should_unroll(const struct shapes *shapes, const struct step *step)
{
	const struct block *block = step->block;
	unsigned int size = 0;
	bool has_row = false;

	if (!block->loop || block->loop->header != block || block->loop->latches.item[0] != block ||
	    step->loses_lanes)
		return false;
	for_each_inst(inst, block->ref) {
		if (LLVMIsAStoreInst(inst) || (LLVMIsACallInst(inst) && !has_vector_form(inst)))
			return false;
		has_row |= is_worth_merging(shapes, inst) && goes_along(block, inst);
		size++;
	}
	return has_row && size <= MOST_UNROLLED;
}

bool unroll_rows(const struct shapes *shapes)
{
	bool found = false;

	for (const struct step *step = shapes->plan.steps; step->block; step++) {
		if (!should_unroll(shapes, step))
			continue;
		ir_hint_loop(LLVMGetBasicBlockTerminator(step->block->ref),
			     "llvm.loop.unroll.count", ir_const(ir.i32, UNROLL));
		found = true;
	}
	if (found)
		target_run_passes("function(loop-unroll<O1;no-partial;no-peeling;no-runtime;"
				  "no-upperbound>,early-cse,simplifycfg)," NORMALISE_LOOPS);
	return found;
}
