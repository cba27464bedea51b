// SPDX-License-Identifier: MIT
/* The scalar code for a strided value: its base, and the test that stride.c asks for. */
#include "wide.h"

#include <stdlib.h>

static LLVMValueRef both(LLVMValueRef a, LLVMValueRef b)
{
	return LLVMBuildAnd(ir.builder, a, b, "");
}

static LLVMValueRef add(LLVMValueRef value, int64_t constant)
{
	return LLVMBuildAdd(ir.builder, value, ir_const(LLVMTypeOf(value), constant), "");
}

/* Whether @base + @span stays between the unsigned or signed limits of @bits. */
static LLVMValueRef in_range(LLVMValueRef base, int64_t span, unsigned int bits, bool is_signed)
{
	uint64_t most = UINT64_MAX >> (64 - bits + is_signed), least = is_signed ? ~most : 0;

	if (span >= 0)
		return ir_compare(is_signed ? LLVMIntSLE : LLVMIntULE, base,
				  (int64_t)(most - span));
	return ir_compare(is_signed ? LLVMIntSGE : LLVMIntUGE, base, (int64_t)(least - span));
}

static LLVMValueRef low_bits_hold(LLVMValueRef base, int64_t span, unsigned int bits)
{
	LLVMValueRef mask = ir_const(LLVMTypeOf(base), (int64_t)((UINT64_C(1) << bits) - 1));

	return in_range(both(base, mask), span, bits, false);
}

static LLVMValueRef in_one_period(LLVMValueRef base, int64_t span, LLVMValueRef period,
				  bool is_signed)
{
	LLVMValueRef place = LLVMBuildURem(ir.builder, base, period, "");
	LLVMValueRef test = LLVMBuildICmp(ir.builder, LLVMIntULT, add(place, span), period, "");

	/* Taking the sign bit away leaves the numbers on which both kinds of division agree. */
	test = both(test,
		    in_range(base, span, LLVMGetIntTypeWidth(LLVMTypeOf(base)) - is_signed, false));
	return is_signed ? both(test, ir_compare(LLVMIntSGT, period, 0)) : test;
}

static LLVMValueRef always_chosen(const struct stride_rule *rule, LLVMValueRef base, int64_t span,
				  LLVMValueRef other)
{
	bool is_minimum = rule->chosen == LLVMIntSLE || rule->chosen == LLVMIntULE;
	LLVMValueRef worst = add(base, is_minimum ? MAX(span, 0) : MIN(span, 0));

	return both(LLVMBuildICmp(ir.builder, rule->chosen, worst, other, ""),
		    in_range(base, span, LLVMGetIntTypeWidth(LLVMTypeOf(base)), rule->is_signed));
}

static int64_t span_of(const struct vectoriser *v, LLVMValueRef inst, unsigned int operand)
{
	return (int64_t)((uint64_t)shape_of(&v->shapes, LLVMGetOperand(inst, operand)).stride *
			 (v->width - 1));
}

/* The result changes only where the difference of the operands passes zero, or one wraps. */
static LLVMValueRef lanes_agree(const struct vectoriser *v, LLVMValueRef inst, LLVMValueRef *bases)
{
	LLVMIntPredicate predicate = LLVMGetICmpPredicate(inst);
	int64_t spans[] = { span_of(v, inst, 0), span_of(v, inst, 1) }, span = spans[0] - spans[1];
	LLVMValueRef gap = add(LLVMBuildSub(ir.builder, bases[1], bases[0], ""), -MIN(span, 0));
	bool splits_at_one = predicate == LLVMIntSLT || predicate == LLVMIntSGE ||
			     predicate == LLVMIntULT || predicate == LLVMIntUGE;
	LLVMValueRef test;

	if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
		return span ? ir_compare(LLVMIntUGT, gap, llabs(span)) : ir_const(ir.i1, true);
	test = ir_compare(LLVMIntUGE, add(gap, -splits_at_one), llabs(span));
	for (unsigned int i = 0; i < 2; i++)
		test = both(test, in_range(bases[i], spans[i], LLVMGetIntTypeWidth(LLVMTypeOf(gap)),
					   predicate >= LLVMIntSGT));
	return test;
}

static LLVMValueRef bits_suit(const struct stride_rule *rule, LLVMValueRef other)
{
	int64_t low = (int64_t)((UINT64_C(1) << rule->bits) - 1);

	if (rule->test == TEST_BITS_GONE)
		return ir_compare(LLVMIntUGE, other, rule->bits);
	return ir_compare(LLVMIntEQ, both(other, ir_const(LLVMTypeOf(other), low)),
			  rule->test == TEST_BITS_SET ? low : 0);
}

static LLVMValueRef build_test(const struct vectoriser *v, LLVMValueRef inst,
			       const struct stride_rule *rule, LLVMValueRef *bases)
{
	int64_t span = span_of(v, inst, rule->swapped);
	LLVMValueRef base = bases[rule->swapped];

	switch (rule->test) {
	case TEST_WRAP:
		return in_range(base, span, LLVMGetIntTypeWidth(LLVMTypeOf(base)), rule->is_signed);
	case TEST_LOW_BITS:
		return low_bits_hold(base, span, rule->bits);
	case TEST_PERIOD:
		return in_one_period(base, span, bases[1], rule->is_signed);
	case TEST_CHOSEN:
		return always_chosen(rule, base, span, bases[!rule->swapped]);
	case TEST_PICKED:
		return ir_compare(LLVMIntNE, bases[0], rule->swapped);
	case TEST_AGREE:
		return lanes_agree(v, inst, bases);
	case TEST_BITS_CLEAR:
	case TEST_BITS_SET:
	case TEST_BITS_GONE:
		return both(low_bits_hold(base, span, rule->bits),
			    bits_suit(rule, bases[!rule->swapped]));
	default:
		return ir_const(ir.i1, true);
	}
}

static LLVMValueRef build_base(LLVMValueRef inst, const struct stride_rule *rule,
			       LLVMValueRef *bases)
{
	if (rule->test == TEST_PICKED)
		return bases[1 + rule->swapped];
	switch (LLVMGetInstructionOpcode(inst)) {
	case LLVMCall:
		return bases[rule->swapped];
	case LLVMOr: /* the bits need not be disjoint in a lane that is switched off */
		if (LLVMGetIsDisjoint(inst) && LLVMTypeOf(inst) != ir.i1)
			return LLVMBuildAdd(ir.builder, bases[0], bases[1], "");
		return LLVMBuildOr(ir.builder, bases[0], bases[1], "");
	case LLVMSDiv: /* which could trap in such a lane */
		return LLVMBuildUDiv(ir.builder, bases[0], bases[1], "");
	case LLVMSRem:
		return LLVMBuildURem(ir.builder, bases[0], bases[1], "");
	default:
		return build_like(inst, bases, LLVMTypeOf(inst));
	}
}

/* A branch for each part of @test costs less than putting them together. */
static void hope_for(const struct vectoriser *v, LLVMValueRef test)
{
	LLVMBasicBlockRef held;

	if (LLVMIsAInstruction(test) && LLVMGetInstructionOpcode(test) == LLVMAnd) {
		hope_for(v, LLVMGetOperand(test, 1));
		hope_for(v, LLVMGetOperand(test, 0));
		return;
	}
	held = ir_block("held");
	/* What a work-item never uses may be poison. */
	ir_branch_likely(LLVMBuildFreeze(ir.builder, test, ""), held, v->start_again);
	ir_at_end(held);
}

void widen_strided(const struct vectoriser *v, LLVMValueRef inst, struct wide *result)
{
	struct stride_rule rule = stride_rule(&v->shapes, inst);
	int count = LLVMGetNumOperands(inst);
	LLVMValueRef *bases = values_new(count), test;

	for (int i = 0; i < count; i++)
		bases[i] = base_of(v, LLVMGetOperand(inst, i));
	result->base = build_base(inst, &rule, bases);
	test = build_test(v, inst, &rule, bases);
	if (map_get(&v->shapes.hoped, inst)) {
		hope_for(v, test);
		test = ir_const(ir.i1, true);
	}
	if (!rule.shape.guarded)
		return;
	result->guard = test;
	for (int i = 0; i < count; i++)
		result->guard = both(result->guard, guard_of(v, LLVMGetOperand(inst, i)));
}
