// SPDX-License-Identifier: MIT
/*
 * Every line of a function must lead, through the calls that were inlined, to that function's own
 * subprogram, and the passes copy the code from one function to the next. So a subprogram is made
 * for the entry point. The first function has it while the kernel is inlined there, and those in
 * between have none, which LLVM does not check.
 */
#include "debug.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define UNITS "llvm.dbg.cu"

bool debug_has_lines(void)
{
	return LLVMGetNamedMetadataNumOperands(ir.module, UNITS);
}

void debug_begin(struct kernel *kernel)
{
	const char *name = format("%s.kernel", kernel->name);
	LLVMMetadataRef file;
	LLVMDIBuilderRef builder;

	if (!debug_has_lines())
		return;
	builder = LLVMCreateDIBuilder(ir.module);
	file = LLVMDIBuilderCreateFile(builder, "(halter)", strlen("(halter)"), "", 0);
	LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageC11, file, "", 0, true, "",
				       0, 0, "", 0, LLVMDWARFEmissionFull, 0, false, false, "", 0,
				       "", 0);
	kernel->subprogram = LLVMDIBuilderCreateFunction(
		builder, file, name, strlen(name), "", 0, file, 0,
		LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero), true,
		true, 0, LLVMDIFlagArtificial, true);
	LLVMDIBuilderFinalize(builder);
	LLVMDisposeDIBuilder(builder);

	LLVMSetSubprogram(kernel->function, kernel->subprogram);
	LLVMSetCurrentDebugLocation2(
		ir.builder,
		LLVMDIBuilderCreateDebugLocation(ir.context, 0, 0, kernel->subprogram, NULL));
}

void debug_end(struct kernel *kernel)
{
	if (kernel->subprogram)
		LLVMSetSubprogram(kernel->function, kernel->subprogram);
}
