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
#define PLAIN_MARK "halter.plain"

/* The operand of a subprogram that holds its unit. The C API has no other way to set it. */
#define SUBPROGRAM_UNIT 5

bool debug_has_lines(void)
{
	return LLVMGetNamedMetadataNumOperands(ir.module, UNITS);
}

void debug_set_plain(void)
{
	LLVMGetOrInsertNamedMetadata(ir.module, PLAIN_MARK, strlen(PLAIN_MARK));
}

bool debug_is_plain(void)
{
	return LLVMGetNamedMetadata(ir.module, PLAIN_MARK, strlen(PLAIN_MARK));
}

/* gdb looks for the places where a function was inlined only in that function's own unit. */
static void join_units(void)
{
	LLVMValueRef *units = values_new(LLVMGetNamedMetadataNumOperands(ir.module, UNITS));

	LLVMGetNamedMetadataOperands(ir.module, UNITS, units);
	for_each_function(function, ir.module) {
		LLVMMetadataRef subprogram = LLVMGetSubprogram(function);

		if (subprogram && !LLVMIsDeclaration(function))
			LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(ir.context, subprogram),
						     SUBPROGRAM_UNIT,
						     LLVMValueAsMetadata(units[0]));
	}
}

void debug_begin(struct kernel *kernel)
{
	const char *name = format("%s.kernel", kernel->name);
	LLVMMetadataRef file, type;
	LLVMDIBuilderRef builder;

	if (!debug_has_lines())
		return;
	builder = LLVMCreateDIBuilder(ir.module);
	file = LLVMDIBuilderCreateFile(builder, "(halter)", strlen("(halter)"), "", 0);
	type = LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
	kernel->subprogram =
		LLVMDIBuilderCreateFunction(builder, file, name, strlen(name), "", 0, file, 0, type,
					    true, true, 0, LLVMDIFlagArtificial, true);
	LLVMDIBuilderFinalizeSubprogram(builder, kernel->subprogram);
	LLVMDisposeDIBuilder(builder);
	LLVMSetSubprogram(kernel->function, kernel->subprogram);
	join_units();
	LLVMSetCurrentDebugLocation2(
		ir.builder,
		LLVMDIBuilderCreateDebugLocation(ir.context, 0, 0, kernel->subprogram, NULL));
}

void debug_end(struct kernel *kernel)
{
	if (kernel->subprogram)
		LLVMSetSubprogram(kernel->function, kernel->subprogram);
}
