// SPDX-License-Identifier: MIT
/*
 * The library has thousands of functions and a program uses a few. It is read lazily, and as its
 * functions are link-once, the linker parses only the bodies that the program refers to.
 */
#include "program.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

extern const char builtins_start[], builtins_end[];

__asm__(".pushsection .rodata\n"
	".balign 16\n"
	"builtins_start: .incbin \"" BUILTINS_PATH "\"\n"
	"builtins_end:\n"
	".popsection");

static LLVMModuleRef open_library(void)
{
	LLVMMemoryBufferRef buffer;
	LLVMModuleRef library;

	buffer = LLVMCreateMemoryBufferWithMemoryRange(
		builtins_start, (uintptr_t)builtins_end - (uintptr_t)builtins_start, "builtins", 0);
	if (LLVMGetBitcodeModuleInContext2(ir.context, buffer, &library))
		die(HALTER_CC_FAILED, "cannot read the builtin library");
	for_each_function(function, library)
		if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMInternalLinkage)
			LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
	return library;
}

/* OpenCL C has no way to give a function a local variable. */
static void define_scratch(LLVMModuleRef module)
{
	LLVMValueRef function = LLVMGetNamedFunction(module, "__halter_scratch"), scratch;

	if (!function || !LLVMIsDeclaration(function))
		return;
	scratch = LLVMAddGlobalInAddressSpace(module, ir.i64, "halter.scratch", SPACE_LOCAL);
	LLVMSetInitializer(scratch, LLVMGetUndef(ir.i64));
	LLVMSetLinkage(scratch, LLVMInternalLinkage);
	LLVMSetAlignment(scratch, sizeof(uint64_t));
	ir_at_end(LLVMAppendBasicBlockInContext(ir.context, function, "entry"));
	LLVMBuildRet(ir.builder, scratch);
}

void link_builtins(LLVMModuleRef module)
{
	LLVMModuleRef library = open_library();

	/* A function of the program never takes the place of one that the library calls. */
	for_each_function(function, module)
		if (!LLVMIsDeclaration(function))
			LLVMSetLinkage(function, LLVMInternalLinkage);

	/* The program may be from another LLVM, which spells these differently. */
	LLVMSetTarget(module, LLVMGetTarget(library));
	LLVMSetDataLayout(module, LLVMGetDataLayoutStr(library));
	if (LLVMLinkModules2(module, library))
		die(HALTER_CC_BAD_PROGRAM, "cannot link the program with the builtins");
	define_scratch(module);
}
