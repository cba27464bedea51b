// SPDX-License-Identifier: MIT
/*
 * Proves that a loop ends, and how soon. LLVM's C API has no way to its scalar evolution, and a
 * wrong answer would leave a cycle with no poll, so only a few plain forms are recognised.
 */
#include "cfg.h"

#define MOST_TRIPS 1024

/* A counter that a constant is added to, or shifts, each time round; and the test that keeps it going. */
struct counter {
	LLVMValueRef start; /* NULL if it has several */
	LLVMOpcode operation;
	uint64_t step, bound;
	bool tests_next;
	LLVMIntPredicate predicate;
	bool stays_if;
	unsigned int bits;
};

static bool read_counter(const struct loop *loop, LLVMValueRef tested, struct counter *counter)
{
	const struct block *latch = loop->latches.item[0];
	LLVMValueRef phi = tested, next;

	counter->tests_next = LLVMIsABinaryOperator(tested);
	if (counter->tests_next)
		phi = LLVMGetOperand(tested, 0);
	if (!LLVMIsAPHINode(phi) || LLVMGetInstructionParent(phi) != loop->header->ref)
		return false;
	next = phi_value(phi, latch->ref);
	if (!LLVMIsABinaryOperator(next) || LLVMGetOperand(next, 0) != phi ||
	    !LLVMIsAConstantInt(LLVMGetOperand(next, 1)) || (counter->tests_next && next != tested))
		return false;
	counter->operation = LLVMGetInstructionOpcode(next);
	counter->step = LLVMConstIntGetZExtValue(LLVMGetOperand(next, 1));
	if (LLVMCountIncoming(phi) == 2)
		counter->start =
			LLVMGetIncomingValue(phi, LLVMGetIncomingBlock(phi, 0) == latch->ref);
	return true;
}

static bool read_exit_test(const struct cfg *cfg, const struct loop *loop,
			   const struct block *block, struct counter *counter)
{
	LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ref), test, bound;

	if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
		return false;
	counter->stays_if = loop_holds(loop, cfg_block(cfg, LLVMGetSuccessor(branch, 0)));
	test = LLVMGetCondition(branch);
	if (counter->stays_if == loop_holds(loop, cfg_block(cfg, LLVMGetSuccessor(branch, 1))) ||
	    !LLVMIsAICmpInst(test))
		return false;
	bound = LLVMIsAConstantInt(LLVMGetOperand(test, 1));
	if (!bound || LLVMGetIntTypeWidth(LLVMTypeOf(bound)) > 64)
		return false;
	counter->bits = LLVMGetIntTypeWidth(LLVMTypeOf(bound));
	counter->bound = LLVMConstIntGetZExtValue(bound);
	counter->predicate = LLVMGetICmpPredicate(test);
	return read_counter(loop, LLVMGetOperand(test, 0), counter);
}

static bool stays(const struct counter *counter, uint64_t value)
{
	LLVMTypeRef type = LLVMIntTypeInContext(ir.context, counter->bits);
	LLVMValueRef test = ir_compare(counter->predicate, ir_const(type, (int64_t)value),
				       (int64_t)counter->bound);

	return LLVMConstIntGetZExtValue(test) == counter->stays_if;
}

/* Whatever it starts as, it is soon all zeros, or all ones if it keeps its sign. */
static uint64_t count_shifts(const struct counter *counter)
{
	const bool keeps_sign = counter->operation == LLVMAShr;

	if ((counter->operation != LLVMLShr && !keeps_sign) || !counter->step ||
	    counter->step >= counter->bits)
		return 0;
	return stays(counter, 0) || (keeps_sign && stays(counter, UINT64_MAX)) ? 0 :
										 counter->bits + 1;
}

/* At most how often the loop's body runs, or 0 if that is unknown or too often. */
static uint64_t count_trips(const struct counter *counter)
{
	uint64_t value;

	if (counter->operation != LLVMAdd)
		return count_shifts(counter);
	if (!counter->start || !LLVMIsAConstantInt(counter->start)) {
		bool climbs =
			counter->predicate == LLVMIntULT && counter->stays_if && counter->step == 1;

		return climbs && counter->bound < MOST_TRIPS ? counter->bound + 1 : 0;
	}
	value = LLVMConstIntGetZExtValue(counter->start) + counter->tests_next * counter->step;
	for (uint64_t trips = 1; trips <= MOST_TRIPS; trips++, value += counter->step)
		if (!stays(counter, value))
			return trips;
	return 0;
}

static bool is_operation(LLVMValueRef value, LLVMOpcode opcode)
{
	return LLVMGetInstructionOpcode(value) == opcode;
}

/* The loop over lanes clears the lowest bit of a mask until none is left. Returns the bits, or 0. */
static uint64_t count_lanes(const struct loop *loop)
{
	LLVMBasicBlockRef latch = ((const struct block *)loop->latches.item[0])->ref;
	LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch), test, rest, phi, less;

	if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
		return 0;
	test = LLVMIsAICmpInst(LLVMGetCondition(branch));
	if (!test || LLVMGetICmpPredicate(test) != LLVMIntEQ ||
	    LLVMGetSuccessor(branch, 0) == loop->header->ref ||
	    !is_operation(LLVMGetOperand(test, 0), LLVMAnd) || !LLVMIsNull(LLVMGetOperand(test, 1)))
		return 0;
	rest = LLVMGetOperand(test, 0);
	phi = LLVMIsAPHINode(LLVMGetOperand(rest, 0)) ?: LLVMGetOperand(rest, 1);
	less = LLVMGetOperand(rest, phi == LLVMGetOperand(rest, 0));
	if (!LLVMIsAPHINode(phi) || LLVMGetInstructionParent(phi) != loop->header->ref ||
	    phi_value(phi, latch) != rest || !is_operation(less, LLVMAdd) ||
	    LLVMGetOperand(less, 0) != phi ||
	    LLVMGetOperand(less, 1) != ir_const(LLVMTypeOf(phi), -1))
		return 0;
	return LLVMGetIntTypeWidth(LLVMTypeOf(phi));
}

uint64_t trip_bound(const struct cfg *cfg, const struct loop *loop)
{
	const struct block *block = loop->latches.item[0];

	if (loop->latches.count == 1 && count_lanes(loop))
		return count_lanes(loop);
	/* These are the blocks that every way round passes. */
	for (; loop->latches.count == 1 && block != loop->header->idom; block = block->idom) {
		struct counter counter = {};
		uint64_t trips =
			read_exit_test(cfg, loop, block, &counter) ? count_trips(&counter) : 0;

		if (trips)
			return trips;
	}
	return 0;
}
