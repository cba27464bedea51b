// SPDX-License-Identifier: MIT
#include "compiler/target.h"

#include <llvm-c/Target.h>

const char arch_triple[] = "x86_64-pc-linux-gnu";

const struct isa arch_isas[] = {
	{ "sse2", "x86-64", "generic", "sse2", "", 16, 16, false, false },
	{ "sse4", "x86-64-v2", "x86-64-v2", "sse4", "", 16, 16, false, false },
	{ "avx2", "x86-64-v3", "x86-64-v3", "avx2", "+fast-gather", 32, 16, true, false },
	{ "avx512", "x86-64-v4", "x86-64-v4", "avx512f", "", 64, 32, true, true },
	{},
};

void arch_load_back_end(void)
{
	LLVMInitializeX86TargetInfo();
	LLVMInitializeX86Target();
	LLVMInitializeX86TargetMC();
	LLVMInitializeX86AsmPrinter();
}
