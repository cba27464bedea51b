// SPDX-License-Identifier: MIT
/*
 * LLVM 19 compares vectors of halves one element at a time. Afterwards they are compared as floats.
 * This comes after the optimiser, which would undo it.
 */
#include "kernel.h"

static bool compares_halves(LLVMValueRef inst)
{
	LLVMTypeRef type = LLVMIsAFCmpInst(inst) ? LLVMTypeOf(LLVMGetOperand(inst, 0)) : ir.none;

	return ir_is_vector(type) && LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMHalfTypeKind;
}

void compare_halves_as_floats(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function);

	for (unsigned int i = 0; i < insts.count; i++) {
		LLVMValueRef inst = insts.item[i];
		LLVMTypeRef floats;

		if (!compares_halves(inst))
			continue;
		floats = LLVMVectorType(LLVMFloatTypeInContext(ir.context),
					LLVMGetVectorSize(LLVMTypeOf(inst)));
		ir_before(inst);
		for (unsigned int k = 0; k < 2; k++)
			LLVMSetOperand(
				inst, k,
				LLVMBuildFPExt(ir.builder, LLVMGetOperand(inst, k), floats, ""));
	}
}
