// SPDX-License-Identifier: MIT
/*
 * PTX numbers global and local memory as SPIR does. Afterwards constant memory is global, and a generic
 * pointer is in space 0 with the private ones. LLVM's C API cannot change a value's type, so that
 * is done to the module's text.
 */
#include "gpu.h"

#include <llvm-c/IRReader.h>
#include <string.h>

#define SAME_PREFIX "halter.same."

static unsigned int mapped(unsigned int space)
{
	if (space == SPACE_CONSTANT)
		return SPACE_GLOBAL;
	return space == SPACE_GENERIC ? SPACE_PRIVATE : space;
}

/* A cast between spaces that are to be one would not parse, so it hides in a call. */
static void hide_cast(LLVMValueRef cast)
{
	LLVMValueRef pointer = LLVMGetOperand(cast, 0);
	LLVMTypeRef from = LLVMTypeOf(pointer);

	if (mapped(ir_space(pointer)) != mapped(ir_space(cast)))
		return;
	ir_before(cast);
	ir_replace(cast, ir_call(ir_declare(format(SAME_PREFIX "%u", ir_space(pointer)),
					    LLVMTypeOf(cast), 1, &from),
				 &pointer));
}

static void rewrite(char *text)
{
	static const char word[] = "addrspace(";
	bool is_quoted = false;

	for (char *at = text; *at; at++) {
		is_quoted ^= *at == '"';
		if (!is_quoted && after_prefix(at, word) && at[sizeof(word)] == ')')
			at[sizeof(word) - 1] = (char)('0' + mapped(at[sizeof(word) - 1] - '0'));
	}
}

void map_address_spaces(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function);
	char *text, *message;

	for (unsigned int i = 0; i < insts.count; i++)
		if (LLVMIsAAddrSpaceCastInst(insts.item[i]))
			hide_cast(insts.item[i]);
	text = LLVMPrintModuleToString(ir.module);
	rewrite(text);
	if (LLVMParseIRInContext(
		    ir.context,
		    LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "kernel", true),
		    &ir.module, &message))
		die(HALTER_CC_FAILED, "internal fault in mapping address spaces: %s", message);

	kernel->function = LLVMGetNamedFunction(ir.module, HALTER_GPU_SYMBOL);
	insts = ir_instructions(kernel->function);
	for (unsigned int i = 0; i < insts.count; i++)
		if (ir_calls(insts.item[i], SAME_PREFIX))
			ir_replace(insts.item[i], LLVMGetOperand(insts.item[i], 0));
}
