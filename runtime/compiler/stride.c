// SPDX-License-Identifier: MIT
/*
 * Which operations keep a value strided. Addition and multiplication by a constant always do, since
 * they wrap alike in every lane. Others are linear only piecewise, and do if all lanes fall on one
 * piece. No flag such as nsw is trusted: the base belongs to lane 0, which may be switched off.
 */
#include "shape.h"

static const struct stride_rule no_rule = { .shape.kind = SHAPE_VARYING };

/* 0 unless a value of @type can be strided. */
static unsigned int stride_bits(LLVMTypeRef type)
{
	unsigned int bits;

	if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
		return 64;
	bits = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
	return bits >= 8 && bits <= 64 ? bits : 0;
}

static struct stride_rule linear(uint64_t stride)
{
	return (struct stride_rule){ .shape = { .kind = SHAPE_STRIDED,
						.stride = (int64_t)stride } };
}

/* Whether lanes that are @stride apart can all fit in a range of @bits. */
static bool fits(const struct shapes *shapes, int64_t stride, unsigned int bits)
{
	int64_t most = (int64_t)(((UINT64_C(1) << MIN(bits, 62)) - 1) / (shapes->width - 1));

	return stride >= -most && stride <= most;
}

static int64_t stride_of(const struct shapes *shapes, LLVMValueRef inst, unsigned int operand)
{
	return shape_of(shapes, LLVMGetOperand(inst, operand)).stride;
}

static struct stride_rule unless_wrapped(const struct shapes *shapes, LLVMValueRef inst,
					 bool is_signed, int64_t result)
{
	unsigned int bits = stride_bits(LLVMTypeOf(LLVMGetOperand(inst, 0)));
	struct stride_rule rule = linear(result);

	if (!bits || !fits(shapes, stride_of(shapes, inst, 0), bits - 1))
		return no_rule;
	rule.test = TEST_WRAP;
	rule.is_signed = is_signed;
	return rule;
}

static struct stride_rule unless_carried(const struct shapes *shapes, int64_t stride,
					 unsigned int bits, int64_t result)
{
	struct stride_rule rule = linear(result);

	if (!fits(shapes, stride, bits))
		return no_rule;
	rule.test = TEST_LOW_BITS;
	rule.bits = bits;
	return rule;
}

static bool is_multiple(int64_t stride, unsigned int bits)
{
	return !stride || (unsigned int)__builtin_ctzll(stride) >= bits;
}

static struct stride_rule and_rule(const struct shapes *shapes, int64_t stride, uint64_t mask)
{
	unsigned int low, high;

	if (!mask)
		return no_rule;
	low = __builtin_ctzll(mask);
	if (!is_multiple(stride, low))
		return unless_carried(shapes, stride, low, 0);
	/* The lanes differ only in the lowest run of ones, which the mask keeps. */
	high = ~(mask >> low) ? low + __builtin_ctzll(~(mask >> low)) : 64;
	return unless_carried(shapes, stride, MIN(high, 62), stride);
}

static bool is_one_less(LLVMValueRef value)
{
	return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMAdd &&
	       LLVMGetOperand(value, 1) == ir_const(LLVMTypeOf(value), -1);
}

/*
 * Bits that are known only at run time. Sorts and transforms use a power of two, or one less, which
 * in most of their steps is greater than the width.
 */
static struct stride_rule bits_rule(const struct shapes *shapes, LLVMValueRef inst)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
	bool swapped = !stride_of(shapes, inst, 0);
	int64_t stride = stride_of(shapes, inst, swapped);
	LLVMValueRef other = LLVMGetOperand(inst, !swapped);
	struct stride_rule rule = linear(stride);

	if (stride < 0 || stride_of(shapes, inst, !swapped) ||
	    !fits(shapes, stride, stride_bits(LLVMTypeOf(inst)) - 1))
		return no_rule;
	rule.swapped = swapped;
	rule.bits = 64 - __builtin_clzll(stride * (shapes->width - 1));
	rule.test = TEST_BITS_CLEAR;
	if (opcode == LLVMAnd && is_one_less(other)) {
		rule.test = TEST_BITS_SET;
	} else if (opcode == LLVMAnd) {
		rule.shape.stride = 0;
	} else if ((opcode == LLVMLShr || opcode == LLVMAShr) && !swapped) {
		rule.test = TEST_BITS_GONE;
		rule.shape.stride = 0;
	} else if (opcode != LLVMXor && opcode != LLVMOr) {
		return no_rule;
	}
	if (LLVMIsAConstantInt(other) && !is_multiple(LLVMConstIntGetSExtValue(other), rule.bits))
		return no_rule;
	return rule;
}

static struct stride_rule constant_rule(const struct shapes *shapes, LLVMValueRef inst)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
	LLVMValueRef operand = LLVMGetOperand(inst, 1);
	int64_t stride = stride_of(shapes, inst, 0);
	uint64_t value;

	if (!LLVMIsAConstantInt(operand))
		return bits_rule(shapes, inst);
	value = LLVMConstIntGetZExtValue(operand);
	if (opcode == LLVMMul)
		return linear(stride * value);
	if (opcode == LLVMXor)
		return LLVMConstIntGetSExtValue(operand) == -1 ? linear(-(uint64_t)stride) :
								 bits_rule(shapes, inst);
	if (opcode == LLVMAnd)
		return and_rule(shapes, stride, value);
	if (value >= stride_bits(LLVMTypeOf(inst)))
		return no_rule;
	if (opcode == LLVMShl)
		return linear((uint64_t)stride << value);
	if (is_multiple(stride, value))
		return unless_wrapped(shapes, inst, opcode == LLVMAShr, stride >> value);
	return unless_carried(shapes, stride, value, 0);
}

static struct stride_rule division_rule(const struct shapes *shapes, LLVMValueRef inst)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
	LLVMValueRef divisor = LLVMGetOperand(inst, 1);
	int64_t stride = stride_of(shapes, inst, 0);
	struct stride_rule rule;

	rule = unless_wrapped(shapes, inst, opcode == LLVMSDiv || opcode == LLVMSRem,
			      opcode == LLVMURem || opcode == LLVMSRem ? stride : 0);
	if (rule.shape.kind == SHAPE_VARYING || stride < 0 ||
	    !is_uniform(shape_of(shapes, divisor)))
		return no_rule;
	if (LLVMIsAConstantInt(divisor) &&
	    LLVMConstIntGetSExtValue(divisor) <= stride * (shapes->width - 1))
		return no_rule;
	rule.test = TEST_PERIOD;
	return rule;
}

static struct stride_rule clamp_rule(const struct shapes *shapes, LLVMValueRef call)
{
	static const struct {
		const char *name;
		LLVMIntPredicate chosen;
		bool is_signed;
	} clamps[] = {
		{ "llvm.smin.", LLVMIntSLE, true },
		{ "llvm.smax.", LLVMIntSGE, true },
		{ "llvm.umin.", LLVMIntULE, false },
		{ "llvm.umax.", LLVMIntUGE, false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(clamps); i++) {
		struct stride_rule rule;

		if (!ir_calls(call, clamps[i].name))
			continue;
		rule = linear(stride_of(shapes, call, 0) ?: stride_of(shapes, call, 1));
		rule.swapped = !stride_of(shapes, call, 0);
		if (stride_of(shapes, call, !rule.swapped) ||
		    !fits(shapes, rule.shape.stride, stride_bits(LLVMTypeOf(call)) - 1))
			break;
		rule.test = TEST_CHOSEN;
		rule.chosen = clamps[i].chosen;
		rule.is_signed = clamps[i].is_signed;
		return rule;
	}
	return no_rule;
}

static struct stride_rule address_rule(const struct shapes *shapes, LLVMValueRef gep)
{
	uint64_t stride = stride_of(shapes, gep, 0);
	LLVMTypeRef type = NULL;

	for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
		if (stride_of(shapes, gep, i) && LLVMTypeOf(LLVMGetOperand(gep, i)) != ir.i64)
			return no_rule;
		stride += (uint64_t)ir_gep_step(gep, i, &type).scale * stride_of(shapes, gep, i);
	}
	return linear(stride);
}

static struct stride_rule cast_rule(const struct shapes *shapes, LLVMValueRef inst)
{
	unsigned int from = stride_bits(LLVMTypeOf(LLVMGetOperand(inst, 0)));
	int64_t stride = stride_of(shapes, inst, 0);

	if (from >= stride_bits(LLVMTypeOf(inst)))
		return linear(stride);
	return unless_wrapped(shapes, inst, LLVMIsASExtInst(inst), stride);
}

/* Of two strides, the greater is likely to be the rule and the other the exception at an edge. */
static struct stride_rule select_rule(const struct shapes *shapes, LLVMValueRef inst)
{
	int64_t strides[] = { stride_of(shapes, inst, 1), stride_of(shapes, inst, 2) };
	bool second = !strides[0] || (strides[1] && strides[1] > strides[0]);
	struct stride_rule rule = linear(strides[second]);

	if (strides[0] != strides[1]) {
		rule.test = TEST_PICKED;
		rule.swapped = second;
	}
	return rule;
}

static struct stride_rule comparison_rule(const struct shapes *shapes, LLVMValueRef inst)
{
	LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(inst, 0));
	struct stride_rule rule = linear(0);

	for (unsigned int i = 0; i < 2; i++)
		if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind ||
		    !fits(shapes, stride_of(shapes, inst, i), stride_bits(type) - 2))
			return no_rule;
	rule.test = TEST_AGREE;
	return rule;
}

/* Whether the lanes agree on the result wherever they do on the operands, and none can trap. */
static bool follows_operands(const struct shapes *shapes, LLVMValueRef inst)
{
	for (int i = 0; i < LLVMGetNumOperands(inst); i++)
		if (stride_of(shapes, inst, i))
			return false;
	return (LLVMIsABinaryOperator(inst) && !ir_is_division(inst)) || LLVMIsAICmpInst(inst) ||
	       LLVMIsASelectInst(inst) || LLVMIsAFreezeInst(inst) || LLVMIsATruncInst(inst) ||
	       LLVMIsAZExtInst(inst) || LLVMIsASExtInst(inst);
}

static struct stride_rule find_rule(const struct shapes *shapes, LLVMValueRef inst)
{
	if (follows_operands(shapes, inst))
		return linear(0);
	if (!stride_bits(LLVMTypeOf(inst)) && !LLVMIsAICmpInst(inst))
		return no_rule;
	switch (LLVMGetInstructionOpcode(inst)) {
	case LLVMOr:
		if (!LLVMGetIsDisjoint(inst))
			return bits_rule(shapes, inst);
		/* fallthrough */
	case LLVMAdd:
		return linear((uint64_t)stride_of(shapes, inst, 0) + stride_of(shapes, inst, 1));
	case LLVMSub:
		return linear((uint64_t)stride_of(shapes, inst, 0) - stride_of(shapes, inst, 1));
	case LLVMMul:
	case LLVMXor:
	case LLVMAnd:
	case LLVMShl:
	case LLVMLShr:
	case LLVMAShr:
		return constant_rule(shapes, inst);
	case LLVMTrunc:
	case LLVMZExt:
	case LLVMSExt:
	case LLVMPtrToInt:
	case LLVMIntToPtr:
	case LLVMAddrSpaceCast:
	case LLVMFreeze:
		return cast_rule(shapes, inst);
	case LLVMGetElementPtr:
		return address_rule(shapes, inst);
	case LLVMSelect:
		return select_rule(shapes, inst);
	case LLVMICmp:
		return comparison_rule(shapes, inst);
	case LLVMCall:
		return clamp_rule(shapes, inst);
	default:
		return ir_is_division(inst) ? division_rule(shapes, inst) : no_rule;
	}
}

struct stride_rule stride_rule(const struct shapes *shapes, LLVMValueRef inst)
{
	unsigned int bits = LLVMTypeOf(inst) == ir.i1 ? 1 : stride_bits(LLVMTypeOf(inst));
	struct stride_rule rule = bits ? find_rule(shapes, inst) : no_rule;

	if (!bits || rule.shape.kind == SHAPE_VARYING)
		return no_rule;
	rule.shape.stride = (int64_t)((uint64_t)rule.shape.stride << (64 - bits)) >> (64 - bits);
	rule.shape.guarded = rule.test != TEST_NONE && !map_get(&shapes->hoped, inst);
	for (int i = 0; i < LLVMGetNumOperands(inst); i++)
		rule.shape.guarded |= shape_of(shapes, LLVMGetOperand(inst, i)).guarded;
	return rule;
}
