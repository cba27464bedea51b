// SPDX-License-Identifier: MIT
/* The part of ir.h that makes new code, where the one builder stands. */
#include "ir.h"

#include <llvm-c/DebugInfo.h>

void ir_at_line_of(LLVMValueRef inst)
{
	LLVMSetCurrentDebugLocation2(ir.builder, LLVMInstructionGetDebugLoc(inst));
}

void ir_insert(LLVMValueRef inst)
{
	ir_at_line_of(inst);
	LLVMInsertIntoBuilder(ir.builder, inst);
}

LLVMBasicBlockRef ir_split_before(LLVMValueRef inst)
{
	LLVMBasicBlockRef tail = LLVMGetInstructionParent(inst);
	LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(ir.context, tail, "");
	LLVMValueRef first;
	LLVMUseRef use;

	/* Only terminators are users of a block; a phi's incoming blocks are not. */
	while ((use = LLVMGetFirstUse(LLVMBasicBlockAsValue(tail)))) {
		LLVMValueRef branch = LLVMGetUser(use);

		for (unsigned int i = 0; i < LLVMGetNumSuccessors(branch); i++)
			if (LLVMGetSuccessor(branch, i) == tail)
				LLVMSetSuccessor(branch, i, head);
	}
	ir_at_end(head);
	while ((first = LLVMGetFirstInstruction(tail)) != inst) {
		LLVMInstructionRemoveFromParent(first);
		ir_insert(first);
	}
	return head;
}

void ir_before(LLVMValueRef inst)
{
	LLVMPositionBuilderBefore(ir.builder, inst);
}

void ir_at_entry(LLVMValueRef function)
{
	LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);

	LLVMPositionBuilder(ir.builder, entry, LLVMGetFirstInstruction(entry));
}

void ir_at_end(LLVMBasicBlockRef block)
{
	LLVMPositionBuilderAtEnd(ir.builder, block);
}

static LLVMValueRef current_function(void)
{
	return LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir.builder));
}

LLVMBasicBlockRef ir_block(const char *name)
{
	return LLVMAppendBasicBlockInContext(ir.context, current_function(), name);
}

LLVMValueRef ir_variable(LLVMTypeRef type)
{
	LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(current_function());
	LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir.context);
	LLVMValueRef variable;

	LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
	variable = LLVMBuildAlloca(builder, type, "");
	LLVMDisposeBuilder(builder);
	return variable;
}

LLVMValueRef ir_get(LLVMValueRef variable)
{
	LLVMValueRef load =
		LLVMBuildLoad2(ir.builder, LLVMGetAllocatedType(variable), variable, "");

	LLVMSetAlignment(load, LLVMGetAlignment(variable));
	return load;
}

void ir_set(LLVMValueRef variable, LLVMValueRef value)
{
	LLVMBuildStore(ir.builder, value, variable);
}

LLVMValueRef ir_call(LLVMValueRef function, LLVMValueRef *args)
{
	return LLVMBuildCall2(ir.builder, LLVMGlobalGetValueType(function), function, args,
			      LLVMCountParams(function), "");
}

LLVMValueRef ir_splat(LLVMValueRef scalar, unsigned int count)
{
	LLVMValueRef none = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), count));

	return LLVMBuildShuffleVector(
		ir.builder,
		LLVMBuildInsertElement(ir.builder, none, scalar, ir_const(ir.i32, 0), ""), none,
		LLVMConstNull(LLVMVectorType(ir.i32, count)), "");
}

LLVMValueRef ir_offset(LLVMValueRef pointer, LLVMValueRef bytes)
{
	return LLVMBuildGEP2(ir.builder, ir.i8, pointer, &bytes, 1, "");
}

LLVMValueRef ir_field(LLVMValueRef pointer, uint64_t offset)
{
	return offset ? ir_offset(pointer, ir_const(ir.i64, (int64_t)offset)) : pointer;
}

LLVMValueRef ir_compare(LLVMIntPredicate predicate, LLVMValueRef left, int64_t right)
{
	return LLVMBuildICmp(ir.builder, predicate, left, ir_const(LLVMTypeOf(left), right), "");
}

void ir_branch_likely(LLVMValueRef condition, LLVMBasicBlockRef likely, LLVMBasicBlockRef rare)
{
	static const char name[] = "branch_weights";
	LLVMValueRef weights[] = {
		LLVMMetadataAsValue(ir.context,
				    LLVMMDStringInContext2(ir.context, name, sizeof(name) - 1)),
		ir_const(ir.i32, 1 << 20),
		ir_const(ir.i32, 1),
	};

	ir_set_metadata(LLVMBuildCondBr(ir.builder, condition, likely, rare), "prof",
			ARRAY_SIZE(weights), weights);
}
