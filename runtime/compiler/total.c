// SPDX-License-Identifier: MIT
/*
 * LLVM takes a division by zero, an endless loop or an uninitialised value as licence to delete
 * code, and the CPU traps on the first. Afterwards a division gives some value whatever its
 * operands, signed arithmetic wraps, and nothing says that a loop ends, a value is
 * set or a place cannot be reached.
 */
#include "kernel.h"

static const char *const promises[] = { "mustprogress", "willreturn", "noreturn" };

static void guard_division(LLVMValueRef inst)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
	LLVMTypeRef type = LLVMTypeOf(inst);
	LLVMValueRef divisor = LLVMGetOperand(inst, 1), traps;
	LLVMBuilderRef b = ir.builder;

	if (LLVMIsAConstantInt(divisor) && LLVMConstIntGetSExtValue(divisor) > 0)
		return;
	ir_before(inst);
	divisor = LLVMBuildFreeze(b, divisor, "");
	traps = ir_compare(LLVMIntEQ, divisor, 0);
	if (opcode == LLVMSDiv || opcode == LLVMSRem) {
		/* Dividing by -1 is dividing the negative by 1, which wraps and does not trap. */
		LLVMValueRef dividend = LLVMGetOperand(inst, 0);
		LLVMValueRef negate = ir_compare(LLVMIntEQ, divisor, -1);

		LLVMSetOperand(
			inst, 0,
			LLVMBuildSelect(b, negate, LLVMBuildNeg(b, dividend, ""), dividend, ""));
		traps = LLVMBuildOr(b, traps, negate, "");
	}
	LLVMSetOperand(inst, 1, LLVMBuildSelect(b, traps, ir_const(type, 1), divisor, ""));
}

/* Makes @inst give some value where LLVM would have it give poison. */
static void freeze_result(LLVMValueRef inst)
{
	LLVMValueRef frozen;

	ir_before(LLVMGetNextInstruction(inst));
	frozen = LLVMBuildFreeze(ir.builder, inst, "");
	LLVMReplaceAllUsesWith(inst, frozen);
	LLVMSetOperand(frozen, 0, inst);
}

/* Or a structure. The element may be unset or out of bounds. */
static bool reads_private_array(LLVMValueRef inst)
{
	LLVMValueRef address = LLVMIsALoadInst(inst) ? LLVMGetOperand(inst, 0) : NULL;

	return address && !LLVMIsAAllocaInst(address) && ir_space(address) == SPACE_PRIVATE;
}

static bool is_scalar_variable(LLVMValueRef variable)
{
	LLVMTypeKind kind = LLVMGetTypeKind(LLVMGetAllocatedType(variable));

	return kind != LLVMArrayTypeKind && kind != LLVMStructTypeKind;
}

/* Freezing each use of a plain variable instead would hide loop counters from LLVM. */
static void initialise_scalar(LLVMValueRef variable)
{
	LLVMValueRef next = variable;

	if (!is_scalar_variable(variable))
		return;
	/* The inliner takes only the allocas at the very start for those of the frame. */
	while (LLVMIsAAllocaInst(next))
		next = LLVMGetNextInstruction(next);
	ir_before(next);
	ir_set(variable, LLVMConstNull(LLVMGetAllocatedType(variable)));
}

static bool unsets_scalar(LLVMValueRef inst)
{
	LLVMValueRef variable;

	if (!ir_calls(inst, "llvm.lifetime."))
		return false;
	variable = LLVMGetOperand(inst, LLVMGetNumArgOperands(inst) - 1);
	return LLVMIsAAllocaInst(variable) && is_scalar_variable(variable);
}

/* LLVM would conclude that a loop ends if its counter would otherwise overflow. */
static bool may_overflow(LLVMValueRef inst)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);

	return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl;
}

static void drop_promises(LLVMValueRef function_or_call, unsigned int arg_count, bool has_body)
{
	for (size_t i = 0; has_body && i < ARRAY_SIZE(promises); i++)
		ir_remove_attribute(function_or_call, LLVMAttributeFunctionIndex, promises[i]);
	for (unsigned int i = 0; i <= arg_count; i++)
		ir_remove_attribute(function_or_call, i, "noundef");
}

static bool promises_progress(LLVMValueRef branch)
{
	LLVMValueRef loop = LLVMGetMetadata(branch, ir_metadata_kind("llvm.loop"));

	for (int i = 1; loop && i < LLVMGetNumOperands(loop); i++) {
		LLVMValueRef hint = LLVMGetOperand(loop, i);
		unsigned int length;
		const char *name;

		if (!hint || !LLVMIsAMDNode(hint) || !LLVMGetNumOperands(hint))
			continue;
		name = LLVMGetMDString(LLVMGetOperand(hint, 0), &length);
		if (name && after_prefix(name, "llvm.loop.mustprogress"))
			return true;
	}
	return false;
}

static void return_instead(LLVMValueRef function, LLVMValueRef unreachable)
{
	LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));

	ir_before(unreachable);
	if (type == ir.none)
		LLVMBuildRetVoid(ir.builder);
	else
		LLVMBuildRet(ir.builder, LLVMConstNull(type));
	ir_replace(unreachable, NULL);
}

/* The runtime leaves the signal of a breakpoint to debuggers. */
static void trap_instead(LLVMValueRef call)
{
	LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, ir_intrinsic("llvm.trap", 0, NULL));
}

static void total_instruction(LLVMValueRef function, LLVMValueRef inst)
{
	if (ir_is_division(inst))
		guard_division(inst);
	else if (LLVMIsAFPToSIInst(inst) || LLVMIsAFPToUIInst(inst) || reads_private_array(inst))
		freeze_result(inst);
	else if (LLVMIsAAllocaInst(inst))
		initialise_scalar(inst);
	else if (may_overflow(inst))
		LLVMSetNSW(inst, false);
	else if (ir_calls(inst, "llvm.assume") || unsets_scalar(inst))
		ir_replace(inst, NULL);
	else if (ir_calls(inst, "llvm.debugtrap"))
		trap_instead(inst);
	else if (ir_callee(inst))
		drop_promises(inst, LLVMGetNumArgOperands(inst),
			      !LLVMIsDeclaration(ir_callee(inst)));
	else if (LLVMIsAUnreachableInst(inst))
		return_instead(function, inst);
	else if (LLVMIsATerminatorInst(inst) && promises_progress(inst))
		LLVMSetMetadata(inst, ir_metadata_kind("llvm.loop"), NULL);
}

void make_total(struct kernel *kernel)
{
	for_each_function(function, ir.module) {
		struct list insts = ir_instructions(function);

		if (!LLVMGetIntrinsicID(function))
			drop_promises(function, LLVMCountParams(function), insts.count);
		for (unsigned int i = 0; i < insts.count; i++)
			total_instruction(function, insts.item[i]);
	}
}
