// SPDX-License-Identifier: MIT
/* The scalar code for a strided value: its base, and the test that stride.c asks for. */
#include "wide.h"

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
	LLVMValueRef first = LLVMBuildICmp(ir.builder, rule->chosen, base, other, "");
	LLVMValueRef last = LLVMBuildICmp(ir.builder, rule->chosen, add(base, span), other, "");

	return both(both(first, last),
		    in_range(base, span, LLVMGetIntTypeWidth(LLVMTypeOf(base)), rule->is_signed));
}

static LLVMValueRef build_test(const struct vectoriser *v, LLVMValueRef inst,
			       const struct stride_rule *rule, LLVMValueRef *bases)
{
	int64_t stride = shape_of(&v->shapes, LLVMGetOperand(inst, rule->swapped)).stride;
	int64_t span = (int64_t)((uint64_t)stride * (v->width - 1));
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
	default:
		return ir_const(ir.i1, true);
	}
}

static LLVMValueRef build_base(LLVMValueRef inst, const struct stride_rule *rule,
			       LLVMValueRef *bases)
{
	switch (LLVMGetInstructionOpcode(inst)) {
	case LLVMCall:
		return bases[rule->swapped];
	case LLVMOr: /* the bits need not be disjoint in a lane that is switched off */
		return LLVMBuildAdd(ir.builder, bases[0], bases[1], "");
	case LLVMSDiv: /* which could trap in such a lane */
		return LLVMBuildUDiv(ir.builder, bases[0], bases[1], "");
	case LLVMSRem:
		return LLVMBuildURem(ir.builder, bases[0], bases[1], "");
	default:
		return build_like(inst, bases, LLVMTypeOf(inst));
	}
}

void widen_strided(const struct vectoriser *v, LLVMValueRef inst, struct wide *result)
{
	struct stride_rule rule = stride_rule(&v->shapes, inst);
	int count = LLVMGetNumOperands(inst);
	LLVMValueRef *bases = values_new(count);

	for (int i = 0; i < count; i++)
		bases[i] = base_of(v, LLVMGetOperand(inst, i));
	result->base = build_base(inst, &rule, bases);
	if (!rule.shape.guarded)
		return;
	result->guard = build_test(v, inst, &rule, bases);
	for (int i = 0; i < count; i++)
		result->guard = both(result->guard, guard_of(v, LLVMGetOperand(inst, i)));
}
