// SPDX-License-Identifier: MIT
/*
 * One instruction, for all lanes. Lanes that are switched off compute too, on whatever they hold,
 * so only what can trap or has an effect looks at the mask.
 */
#include "wide.h"

#define MOST_DEFERRED 24

void copy_fast_math(LLVMValueRef to, LLVMValueRef from)
{
	if (LLVMIsAInstruction(to) && LLVMCanValueUseFastMathFlags(to) &&
	    LLVMCanValueUseFastMathFlags(from))
		LLVMSetFastMathFlags(to, LLVMGetFastMathFlags(from));
}

LLVMValueRef build_like(LLVMValueRef inst, LLVMValueRef *operands, LLVMTypeRef type)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
	LLVMBuilderRef b = ir.builder;

	switch (opcode) {
	case LLVMFNeg:
		return LLVMBuildFNeg(b, operands[0], "");
	case LLVMFreeze:
		return LLVMBuildFreeze(b, operands[0], "");
	case LLVMICmp:
		return LLVMBuildICmp(b, LLVMGetICmpPredicate(inst), operands[0], operands[1], "");
	case LLVMFCmp:
		return LLVMBuildFCmp(b, LLVMGetFCmpPredicate(inst), operands[0], operands[1], "");
	case LLVMSelect:
		return LLVMBuildSelect(b, operands[0], operands[1], operands[2], "");
	case LLVMGetElementPtr:
		return LLVMBuildGEP2(b, LLVMGetGEPSourceElementType(inst), operands[0],
				     operands + 1, LLVMGetNumOperands(inst) - 1, "");
	default:
		if (LLVMIsACastInst(inst))
			return LLVMBuildCast(b, opcode, operands[0], type, "");
		return LLVMBuildBinOp(b, opcode, operands[0], operands[1], "");
	}
}

/* No CPU divides vectors of integers, but a double holds the quotient of two ints exactly enough. */
static LLVMValueRef divide_as_doubles(const struct vectoriser *v, LLVMOpcode opcode,
				      LLVMValueRef dividend, LLVMValueRef divisor)
{
	LLVMTypeRef doubles = LLVMVectorType(LLVMDoubleTypeInContext(ir.context), v->width);
	bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
	LLVMOpcode widen = is_signed ? LLVMSIToFP : LLVMUIToFP;
	LLVMBuilderRef b = ir.builder;
	LLVMValueRef quotient;

	quotient = LLVMBuildFDiv(b, LLVMBuildCast(b, widen, dividend, doubles, ""),
				 LLVMBuildCast(b, widen, divisor, doubles, ""), "");
	quotient = LLVMBuildCast(b, is_signed ? LLVMFPToSI : LLVMFPToUI, quotient,
				 LLVMTypeOf(dividend), "");
	if (opcode == LLVMSDiv || opcode == LLVMUDiv)
		return quotient;
	return LLVMBuildSub(b, dividend, LLVMBuildMul(b, quotient, divisor, ""), "");
}

static LLVMValueRef divide(const struct vectoriser *v, LLVMValueRef inst, LLVMValueRef *operands)
{
	LLVMTypeRef type = LLVMTypeOf(operands[1]);

	if (LLVMIsConstant(operands[1]))
		return build_like(inst, operands, type);
	if (LLVMGetIntTypeWidth(LLVMGetElementType(type)) <= 32)
		return divide_as_doubles(v, LLVMGetInstructionOpcode(inst), operands[0],
					 operands[1]);
	operands[1] = LLVMBuildSelect(ir.builder, v->mask, operands[1], ir_const(type, 1), "");
	return build_like(inst, operands, type);
}

static LLVMValueRef *element_wise(const struct vectoriser *v, LLVMValueRef inst)
{
	unsigned int count = part_count(LLVMTypeOf(inst));
	LLVMValueRef *parts = values_new(count), *operands = values_new(LLVMGetNumOperands(inst));

	for (unsigned int part = 0; part < count; part++) {
		for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
			LLVMValueRef operand = LLVMGetOperand(inst, i);
			unsigned int own = part_count(LLVMTypeOf(operand)) > 1 ? part : 0;

			if (LLVMIsAGetElementPtrInst(inst) || (LLVMIsASelectInst(inst) && !i))
				operands[i] = base_or_part(v, operand, own);
			else
				operands[i] = part_of(v, operand, own);
		}
		if (ir_is_division(inst))
			parts[part] = divide(v, inst, operands);
		else
			parts[part] =
				build_like(inst, operands, part_type(v, LLVMTypeOf(inst), part));
		copy_fast_math(parts[part], inst);
	}
	return parts;
}

/* A bit cast that cuts the bits up anew, as from uchar4 to uint. */
static LLVMValueRef *regroup(const struct vectoriser *v, LLVMValueRef inst)
{
	LLVMValueRef source = LLVMGetOperand(inst, 0), woven;
	unsigned int from = part_count(LLVMTypeOf(source)), to = part_count(LLVMTypeOf(inst));
	LLVMTypeRef element = LLVMGetElementType(part_type(v, LLVMTypeOf(inst), 0));

	woven = weave(v, parts_of(v, source), from, (int)from);
	woven = LLVMBuildBitCast(ir.builder, woven, LLVMVectorType(element, to * v->width), "");
	return unweave(v, woven, (int)to);
}

/* @chosen in the lanes where @index is @element, and @otherwise in the rest. */
static LLVMValueRef if_index_is(const struct vectoriser *v, LLVMValueRef index,
				unsigned int element, LLVMValueRef chosen, LLVMValueRef otherwise)
{
	if (LLVMIsAConstantInt(index))
		return LLVMConstIntGetZExtValue(index) == element ? chosen : otherwise;
	return LLVMBuildSelect(ir.builder,
			       ir_compare(LLVMIntEQ, base_or_part(v, index, 0), element), chosen,
			       otherwise, "");
}

static LLVMValueRef *extract_element(const struct vectoriser *v, LLVMValueRef inst)
{
	LLVMValueRef vector = LLVMGetOperand(inst, 0), *parts = parts_of(v, vector);

	for (unsigned int i = 1; i < part_count(LLVMTypeOf(vector)); i++)
		parts[0] = if_index_is(v, LLVMGetOperand(inst, 1), i, parts[i], parts[0]);
	return parts;
}

static LLVMValueRef *insert_element(const struct vectoriser *v, LLVMValueRef inst)
{
	LLVMValueRef *parts = parts_of(v, LLVMGetOperand(inst, 0));
	LLVMValueRef element = part_of(v, LLVMGetOperand(inst, 1), 0);

	for (unsigned int i = 0; i < part_count(LLVMTypeOf(inst)); i++)
		parts[i] = if_index_is(v, LLVMGetOperand(inst, 2), i, element, parts[i]);
	return parts;
}

static LLVMValueRef *shuffle_elements(const struct vectoriser *v, LLVMValueRef inst)
{
	unsigned int count = LLVMGetNumMaskElements(inst);
	unsigned int each = part_count(LLVMTypeOf(LLVMGetOperand(inst, 0)));
	LLVMValueRef *parts = values_new(count);

	for (unsigned int i = 0; i < count; i++) {
		unsigned int index = MAX(LLVMGetMaskValue(inst, i), 0);

		parts[i] = part_of(v, LLVMGetOperand(inst, index >= each),
				   index >= each ? index - each : index);
	}
	return parts;
}

/* extractvalue and insertvalue. */
static LLVMValueRef *access_member(const struct vectoriser *v, LLVMValueRef inst)
{
	LLVMValueRef *parts = parts_of(v, LLVMGetOperand(inst, 0)), *member = parts;
	LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(inst, 0));

	for (unsigned int depth = 0; depth < LLVMGetNumIndices(inst); depth++) {
		unsigned int index = LLVMGetIndices(inst)[depth];

		for (unsigned int i = 0; i < index; i++)
			member += part_count(member_type(type, i));
		type = member_type(type, index);
	}
	if (LLVMIsAExtractValueInst(inst))
		return member;
	for (unsigned int i = 0; i < part_count(type); i++)
		member[i] = part_of(v, LLVMGetOperand(inst, 1), i);
	return parts;
}

LLVMValueRef *widen_parts(const struct vectoriser *v, LLVMValueRef inst)
{
	switch (LLVMGetInstructionOpcode(inst)) {
	case LLVMLoad:
	case LLVMStore:
		return widen_access(v, inst);
	case LLVMCall:
		return widen_call(v, inst);
	case LLVMAtomicRMW:
	case LLVMAtomicCmpXchg:
		return can_combine(&v->shapes, inst) ? combine_atomics(v, inst) :
						       lane_by_lane(v, inst);
	case LLVMExtractElement:
		return extract_element(v, inst);
	case LLVMInsertElement:
		return insert_element(v, inst);
	case LLVMShuffleVector:
		return shuffle_elements(v, inst);
	case LLVMExtractValue:
	case LLVMInsertValue:
		return access_member(v, inst);
	case LLVMBitCast:
		if (part_count(LLVMTypeOf(inst)) != part_count(LLVMTypeOf(LLVMGetOperand(inst, 0))))
			return regroup(v, inst);
		return element_wise(v, inst);
	default:
		return element_wise(v, inst);
	}
}

static LLVMValueRef once(const struct vectoriser *v, LLVMValueRef inst)
{
	LLVMValueRef copy = LLVMInstructionClone(inst);

	for (int i = 0; i < LLVMGetNumOperands(inst); i++)
		LLVMSetOperand(copy, i, base_of(v, LLVMGetOperand(inst, i)));
	ir_insert(copy);
	return copy;
}

static bool has_uniform_operands(const struct vectoriser *v, LLVMValueRef inst)
{
	for (int i = 0; i < LLVMGetNumOperands(inst); i++)
		if (!is_uniform(shape_of(&v->shapes, LLVMGetOperand(inst, i))))
			return false;
	return true;
}

/* The parts of a guarded value are mostly for rare paths, which should bear their cost. */
static unsigned int deferred_work(const struct vectoriser *v, LLVMValueRef inst)
{
	unsigned int work = 1;

	for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
		const struct wide *operand = map_get(&v->values, LLVMGetOperand(inst, i));

		work += operand ? operand->deferred : 0;
	}
	return work;
}

void widen(struct vectoriser *v, LLVMValueRef inst)
{
	struct shape shape = shape_of(&v->shapes, inst);
	struct wide *result = wide_define(v, inst);

	if (ir_calls(inst, "llvm.assume"))
		return;
	if (is_across_function(ir_callee(inst))) {
		widen_across(v, inst, result);
		return;
	}
	if (ir_calls(inst, LANE_FUNCTION))
		result->base = ir_const(ir.i32, 0);
	else if (is_uniform(shape) && has_uniform_operands(v, inst))
		result->base = once(v, inst);
	else if (shape.kind == SHAPE_STRIDED)
		widen_strided(v, inst, result);
	if (shape.guarded && deferred_work(v, inst) <= MOST_DEFERRED)
		result->deferred = deferred_work(v, inst);
	else if (!is_exact(shape))
		result->parts = widen_parts(v, inst);
}
