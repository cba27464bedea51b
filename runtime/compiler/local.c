// SPDX-License-Identifier: MIT
/*
 * SPIR makes a kernel's local variables globals, but each running work-group needs its own.
 * Afterwards they are offsets in the group's local memory.
 */
#include "kernel.h"

#include "program.h"

struct local_layout lay_out_locals(LLVMValueRef source_kernel)
{
	struct map reached = reachable_from(source_kernel);
	struct local_layout layout = {};

	for (LLVMValueRef variable = LLVMGetFirstGlobal(ir.module); variable;
	     variable = LLVMGetNextGlobal(variable))
		if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == SPACE_LOCAL &&
		    map_get(&reached, variable))
			list_add(&layout.variables, variable);

	layout.offset = zalloc(layout.variables.count, sizeof(*layout.offset));
	for (unsigned int i = 0; i < layout.variables.count; i++) {
		LLVMValueRef variable = layout.variables.item[i];
		uint64_t size = ir_size(LLVMGlobalGetValueType(variable));
		/* so that whole vectors do not straddle two lines */
		uint64_t least = size >= CACHE_LINE ? CACHE_LINE : 1;

		layout.offset[i] = round_up(layout.bytes, MAX(LLVMGetAlignment(variable), least));
		layout.bytes = layout.offset[i] + size;
	}
	return layout;
}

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

/* @value, or instructions for it if it is a constant that is made of local addresses. */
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

void place_locals(struct kernel *kernel, const struct local_layout *layout)
{
	struct list insts = ir_instructions(kernel->function);
	struct map known = {};
	LLVMValueRef base;

	ir_at_entry(kernel->function);
	base = LLVMBuildAddrSpaceCast(ir.builder, LLVMGetParam(kernel->function, PARAM_LOCAL),
				      LLVMPointerTypeInContext(ir.context, SPACE_LOCAL), "");
	for (unsigned int i = 0; i < layout->variables.count; i++)
		map_put(&known, layout->variables.item[i], ir_field(base, layout->offset[i]));
	for (unsigned int i = 0; i < insts.count; i++)
		for (int k = 0; k < LLVMGetNumOperands(insts.item[i]); k++)
			LLVMSetOperand(insts.item[i], k,
				       resolve(&known, LLVMGetOperand(insts.item[i], k)));
}
