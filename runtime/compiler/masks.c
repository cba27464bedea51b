// SPDX-License-Identifier: MIT
/*
 * Where the CPU has no registers for masks, LLVM packs one into bytes or shorts at the end of each
 * block, and unpacks it in the next. Afterwards a mask goes from block to block as the ints that
 * comparisons give and blends take. This comes after the optimiser, which would undo it.
 */
#include "kernel.h"

#include "target.h"

static bool is_mask(const struct kernel *kernel, LLVMValueRef value)
{
	return LLVMTypeOf(value) == LLVMVectorType(ir.i1, kernel->width);
}

static LLVMValueRef as_ints(struct map *ints, LLVMValueRef mask);

static LLVMValueRef choice_as_ints(struct map *ints, LLVMValueRef select, LLVMTypeRef type)
{
	LLVMValueRef values[] = { as_ints(ints, LLVMGetOperand(select, 1)),
				  as_ints(ints, LLVMGetOperand(select, 2)) };
	LLVMValueRef which = LLVMGetOperand(select, 0);
	LLVMBuilderRef b = ir.builder;

	which = LLVMTypeOf(which) == ir.i1 ? which : as_ints(ints, which);
	ir_before(select);
	/* The back end would branch on a scalar. */
	if (LLVMTypeOf(which) == ir.i1)
		which = ir_splat(LLVMBuildSExt(b, which, ir.i32, ""), LLVMGetVectorSize(type));
	return LLVMBuildOr(
		b, LLVMBuildAnd(b, which, LLVMBuildFreeze(b, values[0], ""), ""),
		LLVMBuildAnd(b, LLVMBuildNot(b, which, ""), LLVMBuildFreeze(b, values[1], ""), ""),
		"");
}

/* A phi is left without its values. */
static LLVMValueRef make_ints(struct map *ints, LLVMValueRef mask)
{
	LLVMTypeRef type = LLVMVectorType(ir.i32, LLVMGetVectorSize(LLVMTypeOf(mask)));
	LLVMOpcode opcode = LLVMGetInstructionOpcode(mask);
	LLVMValueRef operands[2] = {};

	switch (opcode) {
	case LLVMPHI:
		ir_before(mask);
		return LLVMBuildPhi(ir.builder, type, "");
	case LLVMSelect:
		return choice_as_ints(ints, mask, type);
	case LLVMFreeze:
	case LLVMAnd:
	case LLVMOr:
	case LLVMXor:
		for (int i = 0; i < LLVMGetNumOperands(mask); i++)
			operands[i] = as_ints(ints, LLVMGetOperand(mask, i));
		ir_before(mask);
		if (opcode == LLVMFreeze)
			return LLVMBuildFreeze(ir.builder, operands[0], "");
		return LLVMBuildBinOp(ir.builder, opcode, operands[0], operands[1], "");
	default:
		if (LLVMIsAInstruction(mask))
			ir_before(LLVMGetNextInstruction(mask));
		return LLVMBuildSExt(ir.builder, mask, type, "");
	}
}

static LLVMValueRef as_ints(struct map *ints, LLVMValueRef mask)
{
	if (!map_get(ints, mask))
		map_put(ints, mask, make_ints(ints, mask));
	return map_get(ints, mask);
}

static void fill_phi(struct map *ints, LLVMValueRef phi)
{
	for (unsigned int i = 0; i < LLVMCountIncoming(phi); i++) {
		LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
		LLVMValueRef value = as_ints(ints, LLVMGetIncomingValue(phi, i));

		LLVMAddIncoming(as_ints(ints, phi), &value, &from, 1);
	}
}

static bool leaves_block(LLVMValueRef inst)
{
	for_each_use(use, inst)
		if (LLVMGetInstructionParent(LLVMGetUser(use)) != LLVMGetInstructionParent(inst))
			return true;
	return false;
}

static void take_from_ints(const struct map *ints, LLVMValueRef inst)
{
	for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
		LLVMValueRef mask = LLVMGetOperand(inst, i);

		if (!LLVMIsAInstruction(mask) || !map_get(ints, mask))
			continue;
		ir_before(inst);
		LLVMSetOperand(inst, i, ir_compare(LLVMIntSLT, map_get(ints, mask), 0));
	}
}

void widen_masks(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function);
	struct map ints = {};

	if (isa->masks_all || kernel->width == 1)
		return;
	for (unsigned int i = 0; i < insts.count; i++) {
		LLVMValueRef inst = insts.item[i];

		if (!is_mask(kernel, inst))
			continue;
		if (LLVMIsAPHINode(inst))
			fill_phi(&ints, inst);
		else if (leaves_block(inst) || LLVMIsASelectInst(inst))
			as_ints(&ints, inst);
	}
	for (unsigned int i = 0; i < insts.count; i++)
		if (!LLVMIsAPHINode(insts.item[i]))
			take_from_ints(&ints, insts.item[i]);
}
