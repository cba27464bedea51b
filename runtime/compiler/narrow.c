// SPDX-License-Identifier: MIT
/*
 * C makes ints of chars and shorts before it compares them. LLVM undoes that for a lone minimum or
 * maximum, but not in a sorting network, where each operand has two uses. Afterwards all are as
 * narrow as their operands, so a register holds up to four times the lanes.
 */
#include "kernel.h"

static void narrow(LLVMValueRef call, const char *name)
{
	LLVMValueRef wide[] = { LLVMGetOperand(call, 0), LLVMGetOperand(call, 1) }, args[2];
	LLVMOpcode opcode = LLVMGetInstructionOpcode(wide[0]);
	LLVMTypeRef type;

	if ((opcode != LLVMZExt && opcode != LLVMSExt) ||
	    opcode != LLVMGetInstructionOpcode(wide[1]))
		return;
	for (unsigned int i = 0; i < 2; i++)
		args[i] = LLVMGetOperand(wide[i], 0);
	type = LLVMTypeOf(args[0]);
	/* Either extension keeps the unsigned order, and only one the signed. */
	if (type != LLVMTypeOf(args[1]) || (opcode == LLVMZExt && after_prefix(name, "llvm.s")))
		return;
	ir_before(call);
	ir_replace(call,
		   LLVMBuildCast(ir.builder, opcode, ir_call(ir_intrinsic(name, 1, &type), args),
				 LLVMTypeOf(call), ""));
}

void narrow_extremes(struct kernel *kernel)
{
	static const char *const names[] = { "llvm.umin", "llvm.umax", "llvm.smin", "llvm.smax" };
	struct list insts = ir_instructions(kernel->function);

	for (unsigned int i = 0; i < insts.count; i++) {
		for (size_t k = 0; k < ARRAY_SIZE(names); k++) {
			if (ir_calls(insts.item[i], names[k])) {
				narrow(insts.item[i], names[k]);
				break;
			}
		}
	}
}
