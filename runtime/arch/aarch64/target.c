// SPDX-License-Identifier: MIT
#include "compiler/target.h"

#include <llvm-c/Target.h>

const char arch_triple[] = "aarch64-unknown-linux-gnu";

const struct isa arch_isas[] = {
	{ "neon", "generic", "generic", "advsimd", "+neon", 16, 32, false, false },
	{ "neon-lse", "generic", "generic", "advsimd", "+neon,+lse", 16, 32, false, false },
	{},
};

void arch_load_back_end(void)
{
	LLVMInitializeAArch64TargetInfo();
	LLVMInitializeAArch64Target();
	LLVMInitializeAArch64TargetMC();
	LLVMInitializeAArch64AsmPrinter();
}
