// SPDX-License-Identifier: MIT
/*
 * What has no vector form runs in a loop over the lanes that are switched on, lowest first. This
 * serves any instruction, so the vectoriser never has to give up on a kernel.
 */
#include "wide.h"

static LLVMValueRef run_in_lane(const struct vectoriser *v, LLVMValueRef inst,
				LLVMValueRef *const *operands, LLVMValueRef lane)
{
	LLVMValueRef copy = LLVMInstructionClone(inst);

	for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
		LLVMValueRef operand = LLVMGetOperand(inst, i);

		LLVMSetOperand(copy, i,
			       operands[i] ? lane_value(LLVMTypeOf(operand), operands[i], lane) :
					     base_of(v, operand));
	}
	ir_insert(copy);
	return copy;
}

static LLVMValueRef take_lowest_lane(LLVMValueRef remaining)
{
	LLVMValueRef bits = ir_get(remaining);
	LLVMTypeRef type = LLVMTypeOf(bits);
	LLVMValueRef args[] = { bits, ir_const(ir.i1, true) };

	ir_set(remaining, LLVMBuildAnd(ir.builder, bits,
				       LLVMBuildSub(ir.builder, bits, ir_const(type, 1), ""), ""));
	return ir_call(ir_intrinsic("llvm.cttz", 1, &type), args);
}

LLVMValueRef *lane_by_lane(const struct vectoriser *v, LLVMValueRef inst)
{
	LLVMValueRef **operands = zalloc(LLVMGetNumOperands(inst), sizeof(*operands));
	LLVMBasicBlockRef loop = ir_block("lane"), done = ir_block("lanes.done");
	unsigned int count = part_count(LLVMTypeOf(inst));
	LLVMValueRef remaining = ir_variable(ir.i64), *parts = values_new(count), lane, result;

	for (int i = 0; i < LLVMGetNumOperands(inst); i++)
		if (!is_uniform(shape_of(&v->shapes, LLVMGetOperand(inst, i))))
			operands[i] = parts_of(v, LLVMGetOperand(inst, i));
	for (unsigned int i = 0; i < count; i++) {
		parts[i] = ir_variable(part_type(v, LLVMTypeOf(inst), i));
		ir_set(parts[i], LLVMConstNull(LLVMGetAllocatedType(parts[i])));
	}
	ir_set(remaining, LLVMBuildZExtOrBitCast(ir.builder, mask_bits(v, v->mask), ir.i64, ""));
	LLVMBuildBr(ir.builder, loop);

	ir_at_end(loop);
	lane = take_lowest_lane(remaining);
	result = run_in_lane(v, inst, operands, lane);
	for (unsigned int i = 0; i < count; i++)
		ir_set(parts[i], LLVMBuildInsertElement(ir.builder, ir_get(parts[i]),
							scalar_in(result, i), lane, ""));
	LLVMBuildCondBr(ir.builder, ir_compare(LLVMIntNE, ir_get(remaining), 0), loop, done);

	ir_at_end(done);
	for (unsigned int i = 0; i < count; i++)
		parts[i] = ir_get(parts[i]);
	return parts;
}
