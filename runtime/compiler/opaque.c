// SPDX-License-Identifier: MIT
/*
 * Clang gives images, samplers and events types of their own, which no CPU can hold; the SPIR-V
 * translator gives them as pointers. Afterwards all are those pointers. LLVM's C API cannot change a
 * type throughout a module, so this goes by way of its text. builtins/build.mk does the same to the
 * library.
 */
#include "program.h"

#include <llvm-c/IRReader.h>
#include <string.h>

/* In a name or a string, LLVM would have escaped the quote. */
#define OPAQUE "target(\"spirv."

static bool is_opaque(LLVMTypeRef type)
{
	while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
		type = LLVMGetElementType(type);
	return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind;
}

static bool has_opaque_values(LLVMValueRef function)
{
	for (LLVMValueRef param = LLVMGetFirstParam(function); param;
	     param = LLVMGetNextParam(param))
		if (is_opaque(LLVMTypeOf(param)))
			return true;
	for_each_inst_in(inst, function)
		if (is_opaque(LLVMIsAAllocaInst(inst) ? LLVMGetAllocatedType(inst) :
							LLVMTypeOf(inst)))
			return true;
	return false;
}

/* None is longer than the type that it stands for. */
static const char *pointer_for(const char *name)
{
	if (after_prefix(name, "Event\""))
		return "ptr";
	return after_prefix(name, "Sampler\"") ? "ptr addrspace(2)" : "ptr addrspace(1)";
}

static void reparse(void)
{
	char *text = LLVMPrintModuleToString(ir.module), *in = text, *out = text, *type, *message;
	LLVMMemoryBufferRef buffer;

	while ((type = strstr(in, OPAQUE))) {
		const char *pointer = pointer_for(type + strlen(OPAQUE));

		out = (char *)memmove(out, in, type - in) + (type - in);
		in = strchr(type, ')') + 1;
		out = mempcpy(out, pointer, strlen(pointer));
	}
	memmove(out, in, strlen(in) + 1);
	buffer = LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "program", true);
	if (LLVMParseIRInContext(ir.context, buffer, &ir.module, &message))
		die(HALTER_CC_BAD_PROGRAM, "an image, a sampler or an event is misused: %s",
		    message);
}

void lower_opaque_types(void)
{
	for_each_function(function, ir.module) {
		if (has_opaque_values(function)) {
			reparse();
			return;
		}
	}
}
