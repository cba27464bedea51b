// SPDX-License-Identifier: MIT
/* A variable's address is a constant, and so are expressions of it, until the variable is moved. */
#include "ir.h"

static LLVMValueRef rebuild_expression(LLVMValueRef expression, LLVMValueRef *operands,
				       unsigned int count)
{
	LLVMOpcode opcode;

	if (LLVMIsAConstantVector(expression)) {
		LLVMValueRef vector = LLVMGetPoison(LLVMTypeOf(expression));

		for (unsigned int i = 0; i < count; i++)
			vector = LLVMBuildInsertElement(ir.builder, vector, operands[i],
							ir_const(ir.i32, i), "");
		return vector;
	}
	opcode = LLVMGetConstOpcode(expression);
	if (opcode == LLVMGetElementPtr)
		return LLVMBuildGEP2(ir.builder, LLVMGetGEPSourceElementType(expression),
				     operands[0], operands + 1, count - 1, "");
	if (count == 1)
		return LLVMBuildCast(ir.builder, opcode, operands[0], LLVMTypeOf(expression), "");
	return LLVMBuildBinOp(ir.builder, opcode, operands[0], operands[1], "");
}

/* @value, or instructions for it if it is a constant that is made of such addresses. */
static LLVMValueRef resolve(struct map *known, LLVMValueRef value)
{
	LLVMValueRef result = map_get(known, value), *operands;
	bool changed = false;
	int count;

	if (result || !(LLVMIsAConstantExpr(value) || LLVMIsAConstantVector(value)))
		return result ?: value;
	count = LLVMGetNumOperands(value);
	operands = values_new(count);
	for (int i = 0; i < count; i++) {
		operands[i] = resolve(known, LLVMGetOperand(value, i));
		changed |= operands[i] != LLVMGetOperand(value, i);
	}
	result = changed ? rebuild_expression(value, operands, count) : value;
	map_put(known, value, result);
	return result;
}

void ir_move_variables(const struct list *insts, struct map *places)
{
	for (unsigned int i = 0; i < insts->count; i++)
		for (int k = 0; k < LLVMGetNumOperands(insts->item[i]); k++)
			LLVMSetOperand(insts->item[i], k,
				       resolve(places, LLVMGetOperand(insts->item[i], k)));
}
