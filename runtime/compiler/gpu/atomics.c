// SPDX-License-Identifier: MIT
/*
 * LLVM's back end for PTX drops or refuses memory orders, as its version has it. Afterwards every
 * atomic operation is relaxed, and one that was not stands between two fences.
 */
#include "gpu.h"

static void fence_before(LLVMValueRef inst, LLVMValueRef pointer)
{
	ir_before(inst);
	ptx_ordered(pointer && is_local_pointer(pointer) ? "membar.cta;" : "membar.gl;", "",
		    ir.none, 0, NULL);
}

static void relax(LLVMValueRef inst)
{
	LLVMValueRef pointer = ir_pointer_of(inst);
	bool swaps = LLVMIsAAtomicCmpXchgInst(inst);
	LLVMAtomicOrdering order =
		swaps ? LLVMGetCmpXchgSuccessOrdering(inst) : LLVMGetOrdering(inst);

	if (order == LLVMAtomicOrderingNotAtomic)
		return;
	if (order > LLVMAtomicOrderingMonotonic) {
		fence_before(inst, pointer);
		fence_before(LLVMGetNextInstruction(inst), pointer);
	}
	if (swaps) {
		LLVMSetCmpXchgFailureOrdering(inst, LLVMAtomicOrderingMonotonic);
		LLVMSetCmpXchgSuccessOrdering(inst, LLVMAtomicOrderingMonotonic);
	} else if (LLVMIsAAtomicRMWInst(inst)) {
		LLVMSetOrdering(inst, LLVMAtomicOrderingMonotonic);
	} else {
		LLVMSetOrdering(inst, LLVMAtomicOrderingNotAtomic);
		LLVMSetVolatile(inst, true);
	}
}

void lower_gpu_atomics(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function);

	for (unsigned int i = 0; i < insts.count; i++) {
		LLVMValueRef inst = insts.item[i];

		if (LLVMIsAFenceInst(inst)) {
			fence_before(inst, NULL);
			ir_replace(inst, NULL);
		} else if (ir_is_access(inst) || ir_is_atomic_update(inst)) {
			relax(inst);
		}
	}
}
