// SPDX-License-Identifier: MIT
/*
 * The library has thousands of functions and a program uses a few. It is an archive, whose index says
 * which members to open. Those are read lazily, and as their functions are link-once, the linker
 * parses only the bodies that the program refers to.
 */
#include "program.h"

#include <ar.h>
#include <endian.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>

extern const char builtins[];

__asm__(".pushsection .rodata\n"
	".balign 16\n"
	"builtins: .incbin \"" BUILTINS_PATH "\"\n"
	".popsection");

/* The index is the first member: a count, the offset of each symbol's member, and their names. */
#define INDEX (builtins + SARMAG + sizeof(struct ar_hdr))

static uint32_t index_word(size_t position)
{
	uint32_t word;

	memcpy(&word, INDEX + position * sizeof(word), sizeof(word));
	return be32toh(word);
}

static void link_member(LLVMModuleRef module, uint32_t offset)
{
	const struct ar_hdr *header = (const struct ar_hdr *)(builtins + offset);
	LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(
		(const char *)(header + 1), strtoul(header->ar_size, NULL, 10), "builtins", false);
	LLVMModuleRef member;

	if (LLVMGetBitcodeModuleInContext2(ir.context, buffer, &member))
		die(HALTER_CC_FAILED, "cannot read the builtin library");
	for_each_function(function, member)
		if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMInternalLinkage)
			LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);

	/* The program may be from another LLVM, which spells these differently. */
	LLVMSetTarget(module, LLVMGetTarget(member));
	LLVMSetDataLayout(module, LLVMGetDataLayoutStr(member));
	if (LLVMLinkModules2(module, member))
		die(HALTER_CC_BAD_PROGRAM, "cannot link the program with the builtins");
}

/* Returns whether anything was linked, which may need more. */
static bool link_round(LLVMModuleRef module)
{
	uint32_t count = index_word(0);
	const char *name = INDEX + (count + 1) * sizeof(count);
	bool linked = false;

	for (uint32_t i = 1; i <= count; i++, name += strlen(name) + 1) {
		LLVMValueRef function = LLVMGetNamedFunction(module, name);

		if (function && LLVMIsDeclaration(function)) {
			link_member(module, index_word(i));
			linked |= !LLVMIsDeclaration(LLVMGetNamedFunction(module, name));
		}
	}
	return linked;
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
	/* A function of the program never takes the place of one that the library calls. */
	for_each_function(function, module)
		if (!LLVMIsDeclaration(function))
			LLVMSetLinkage(function, LLVMInternalLinkage);

	while (link_round(module))
		;
	define_scratch(module);
}
