// SPDX-License-Identifier: MIT
/*
 * Only one thread ever sees a group's local memory, and by now the lanes of a sub-group take their
 * turns at an atomic operation. So afterwards those on local memory are plain loads and stores,
 * with no bus lock.
 */
#include "kernel.h"

static LLVMValueRef pick(LLVMIntPredicate keep_old, LLVMValueRef old, LLVMValueRef value)
{
	return LLVMBuildSelect(ir.builder, LLVMBuildICmp(ir.builder, keep_old, old, value, ""), old,
			       value, "");
}

/* NULL for an operation that is left to the CPU. */
static LLVMValueRef combine(LLVMAtomicRMWBinOp op, LLVMValueRef old, LLVMValueRef value)
{
	switch (op) {
	case LLVMAtomicRMWBinOpXchg:
		return value;
	case LLVMAtomicRMWBinOpAdd:
		return LLVMBuildAdd(ir.builder, old, value, "");
	case LLVMAtomicRMWBinOpSub:
		return LLVMBuildSub(ir.builder, old, value, "");
	case LLVMAtomicRMWBinOpAnd:
		return LLVMBuildAnd(ir.builder, old, value, "");
	case LLVMAtomicRMWBinOpOr:
		return LLVMBuildOr(ir.builder, old, value, "");
	case LLVMAtomicRMWBinOpXor:
		return LLVMBuildXor(ir.builder, old, value, "");
	case LLVMAtomicRMWBinOpMax:
		return pick(LLVMIntSGT, old, value);
	case LLVMAtomicRMWBinOpMin:
		return pick(LLVMIntSLT, old, value);
	case LLVMAtomicRMWBinOpUMax:
		return pick(LLVMIntUGT, old, value);
	case LLVMAtomicRMWBinOpUMin:
		return pick(LLVMIntULT, old, value);
	case LLVMAtomicRMWBinOpFAdd:
		return LLVMBuildFAdd(ir.builder, old, value, "");
	case LLVMAtomicRMWBinOpFSub:
		return LLVMBuildFSub(ir.builder, old, value, "");
	default:
		return NULL;
	}
}

bool is_local_pointer(LLVMValueRef pointer)
{
	while (ir_space(pointer) == SPACE_GENERIC &&
	       (LLVMIsAAddrSpaceCastInst(pointer) || LLVMIsAGetElementPtrInst(pointer) ||
		LLVMIsAExtractElementInst(pointer)))
		pointer = LLVMGetOperand(pointer, 0);
	return ir_space(pointer) == SPACE_LOCAL;
}

static void lower(LLVMValueRef inst)
{
	LLVMValueRef pointer = LLVMGetOperand(inst, 0), value = LLVMGetOperand(inst, 1);
	LLVMValueRef old, next, result;
	LLVMBuilderRef b = ir.builder;

	ir_before(inst);
	old = LLVMBuildLoad2(b, LLVMTypeOf(value), pointer, "");
	if (LLVMIsAAtomicRMWInst(inst)) {
		next = combine(LLVMGetAtomicRMWBinOp(inst), old, value);
		result = old;
	} else {
		LLVMValueRef equal = LLVMBuildICmp(b, LLVMIntEQ, old, value, "");

		next = LLVMBuildSelect(b, equal, LLVMGetOperand(inst, 2), old, "");
		result = LLVMBuildInsertValue(b, LLVMGetPoison(LLVMTypeOf(inst)), old, 0, "");
		result = LLVMBuildInsertValue(b, result, equal, 1, "");
	}
	if (!next)
		return;
	LLVMBuildStore(b, next, pointer);
	ir_replace(inst, result);
}

void lower_local_atomics(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function);

	for (unsigned int i = 0; i < insts.count; i++) {
		LLVMValueRef inst = insts.item[i];

		if (ir_is_atomic_update(inst) && is_local_pointer(LLVMGetOperand(inst, 0)))
			lower(inst);
	}
}
