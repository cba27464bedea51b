// SPDX-License-Identifier: MIT
/* LLVM's names for PTX's instructions change between its versions, so most are written out. */
#include "gpu.h"

#include <llvm-c/Support.h>
#include <string.h>

#include "../target.h"

void ptx_select_target(void)
{
	static const struct isa gpu = {
		.name = "ptx",
		.cpu = "sm_" HALTER_TEXT(HALTER_GPU_GENERATION) "0",
		.tune = "sm_" HALTER_TEXT(HALTER_GPU_GENERATION) "0",
		.features = "+ptx63",
	};
	/* LLVM leaves most unrolling to the driver, which does none to a loop with a poll. */
	static const char *const options[] = { "halter-cc", "-unroll-partial-threshold=240" };

	LLVMParseCommandLineOptions(ARRAY_SIZE(options), options, NULL);
	LLVMInitializeNVPTXTargetInfo();
	LLVMInitializeNVPTXTarget();
	LLVMInitializeNVPTXTargetMC();
	LLVMInitializeNVPTXAsmPrinter();
	/* In any other model, LLVM turns tables of pointers into offsets, which PTX cannot hold. */
	target_use("nvptx64-nvidia-cuda", &gpu, LLVMCodeModelLarge);
}

static LLVMValueRef call_assembly(const char *text, const char *constraints, LLVMTypeRef result,
				  unsigned int count, LLVMValueRef *args, bool has_effect)
{
	LLVMTypeRef *params = zalloc(count, sizeof(LLVMTypeRef)), type;
	LLVMValueRef call;

	for (unsigned int i = 0; i < count; i++)
		params[i] = LLVMTypeOf(args[i]);
	type = LLVMFunctionType(result, params, count, false);
	call = LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints),
				has_effect, false, LLVMInlineAsmDialectATT, false);
	call = LLVMBuildCall2(ir.builder, type, call, args, count, "");
	ir_add_attribute(call, LLVMAttributeFunctionIndex, "nounwind", 0);
	return call;
}

LLVMValueRef ptx_pure(const char *text, const char *constraints, LLVMTypeRef result,
		      unsigned int count, LLVMValueRef *args)
{
	LLVMValueRef call = call_assembly(text, constraints, result, count, args, false);

	ir_add_attribute(call, LLVMAttributeFunctionIndex, "memory", 0);
	ir_add_attribute(call, LLVMAttributeFunctionIndex, "willreturn", 0);
	return call;
}

LLVMValueRef ptx_ordered(const char *text, const char *constraints, LLVMTypeRef result,
			 unsigned int count, LLVMValueRef *args)
{
	LLVMValueRef call =
		call_assembly(text, format("%s%s~{memory}", constraints, *constraints ? "," : ""),
			      result, count, args, true);

	ir_add_attribute(call, LLVMAttributeFunctionIndex, "convergent", 0);
	return call;
}

LLVMValueRef ptx_register(const char *name)
{
	return ir_call(ir_intrinsic(format("llvm.nvvm.read.ptx.sreg.%s", name), 0, NULL), NULL);
}
