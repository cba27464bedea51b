// SPDX-License-Identifier: MIT
/*
 * The builtins are the CPU's, but SLEEF has no code for a GPU: afterwards its functions are libclc's.
 * Those were written for AMD's GPUs, and a few are wrong at the edges.
 */
#include "gpu.h"

#include <fcntl.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <string.h>

#include "../program.h"
#include "../target.h"

static const char *const odd_functions[] = { "asin",  "asinh", "atan", "atanh", "cbrt", "erf",
					     "expm1", "log1p", "sin",  "sinh",	"tan",	"tanh" };

/* Those that builtins/gpu.cl has. */
static const char *const substitutes[] = { "lgammaf_u10", "tgamma_u10", "tgammaf_u10" };

void link_gpu_builtins(void)
{
	link_builtins(ir.module);
	for (size_t i = 0; i < ARRAY_SIZE(substitutes); i++) {
		LLVMValueRef import =
			LLVMGetNamedFunction(ir.module, format(SLEEF_PREFIX "%s", substitutes[i]));
		const char *name = format("__halter_gpu_%s", substitutes[i]);

		if (import)
			LLVMSetValueName2(import, name, strlen(name));
	}
	link_builtins(ir.module);
}

static bool is_single(LLVMValueRef value)
{
	return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind;
}

/* "pow" for Sleef_powf_u10, and "sin" for Sleef_fastsinf_u3500. */
static const char *plain_name(LLVMValueRef import)
{
	const char *name = after_prefix(ir_name(import), SLEEF_PREFIX);

	name = after_prefix(name, "fast") ?: name;
	return format("%.*s", (int)strcspn(name, "_") - is_single(LLVMGetParam(import, 0)), name);
}

static LLVMValueRef call_libclc(LLVMValueRef import, LLVMValueRef *args)
{
	const char *name = plain_name(import);

	name = format("_Z%zu%s%.*s", strlen(name), name, (int)LLVMCountParams(import),
		      is_single(args[0]) ? "ff" : "dd");
	return ir_call(LLVMGetNamedFunction(ir.module, name) ?:
			       LLVMAddFunction(ir.module, name, LLVMGlobalGetValueType(import)),
		       args);
}

static LLVMValueRef call_unary(const char *intrinsic, LLVMValueRef x)
{
	return ir_call(ir_intrinsic(intrinsic, 1, (LLVMTypeRef[]){ LLVMTypeOf(x) }), &x);
}

/* A multiple of the divisor may overflow, so the largest dividends are halved. Each step is exact. */
static LLVMValueRef take_remainder(LLVMValueRef import, LLVMValueRef x, LLVMValueRef y)
{
	LLVMBuilderRef b = ir.builder;
	LLVMTypeRef type = LLVMTypeOf(x);
	LLVMValueRef is_large =
		LLVMBuildFCmp(b, LLVMRealOGE, call_unary("llvm.fabs", x),
			      LLVMConstReal(type, is_single(x) ? 0x1p127 : 0x1p1023), "");
	LLVMValueRef half = LLVMBuildFMul(b, x, LLVMConstReal(type, 0.5), "");
	LLVMValueRef rest = call_libclc(
		import, (LLVMValueRef[]){ LLVMBuildSelect(b, is_large, half, x, ""), y });
	LLVMValueRef twice = LLVMBuildFAdd(b, rest, rest, ""),
		     size = call_unary("llvm.fabs", twice);
	LLVMValueRef less = LLVMBuildFSub(b, size, call_unary("llvm.fabs", y), "");

	size = LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealOGE, less, LLVMConstNull(type), ""),
			       less, size, "");
	twice = ir_call(ir_intrinsic("llvm.copysign", 1, &type), (LLVMValueRef[]){ size, x });
	return LLVMBuildSelect(b, is_large, twice, rest, "");
}

static LLVMValueRef replacement(LLVMValueRef call)
{
	LLVMValueRef import = ir_callee(call), x = LLVMGetOperand(call, 0),
		     y = LLVMGetOperand(call, 1), value;

	if (!strcmp(plain_name(import), "fmod"))
		return take_remainder(import, x, y);
	value = call_libclc(import, (LLVMValueRef[]){ x, y });
	/* A zero must keep its sign. */
	for (size_t i = 0; i < ARRAY_SIZE(odd_functions); i++)
		if (!strcmp(plain_name(import), odd_functions[i]))
			return LLVMBuildSelect(ir.builder,
					       LLVMBuildFCmp(ir.builder, LLVMRealOEQ, x,
							     LLVMConstNull(LLVMTypeOf(x)), ""),
					       x, value, "");
	return value;
}

static bool replace_imports(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function);
	bool has_any = false;

	for (unsigned int i = 0; i < insts.count; i++) {
		if (!ir_calls(insts.item[i], SLEEF_PREFIX))
			continue;
		ir_before(insts.item[i]);
		ir_replace(insts.item[i], replacement(insts.item[i]));
		has_any = true;
	}
	return has_any;
}

static LLVMModuleRef open_libclc(void)
{
	static struct bytes bitcode;
	LLVMModuleRef library;
	int fd;

	if (!bitcode.data) {
		fd = open(LIBCLC_PATH, O_RDONLY | O_CLOEXEC);
		if (fd < 0)
			die(HALTER_CC_FAILED, "maths on a GPU needs libclc, and there is no %s",
			    LIBCLC_PATH);
		bitcode = read_all(fd);
	}
	if (LLVMGetBitcodeModuleInContext2(ir.context,
					   LLVMCreateMemoryBufferWithMemoryRange(
						   bitcode.data, bitcode.size, "libclc", false),
					   &library))
		die(HALTER_CC_FAILED, "cannot read %s", LIBCLC_PATH);
	LLVMSetTarget(library, LLVMGetTarget(ir.module));
	LLVMSetDataLayout(library, LLVMGetDataLayoutStr(ir.module));
	return library;
}

/* It indexes its tables by such numbers, and counts on a NaN to become zero. */
static void saturate_conversions(LLVMValueRef function)
{
	struct list insts = ir_instructions(function);

	for (unsigned int i = 0; i < insts.count; i++) {
		LLVMValueRef inst = insts.item[i], real;

		if (!LLVMIsAFPToSIInst(inst))
			continue;
		real = LLVMGetOperand(inst, 0);
		ir_before(inst);
		ir_replace(inst, ir_call(ir_intrinsic("llvm.fptosi.sat", 2,
						      (LLVMTypeRef[]){ LLVMTypeOf(inst),
								       LLVMTypeOf(real) }),
					 &real));
	}
}

void link_libclc(struct kernel *kernel)
{
	static const char features[] = "target-features";

	if (!replace_imports(kernel))
		return;
	if (LLVMLinkModules2(ir.module, open_libclc()))
		die(HALTER_CC_FAILED, "cannot link the program with libclc");
	for_each_function(function, ir.module) {
		if (function == kernel->function || LLVMIsDeclaration(function))
			continue;
		LLVMSetLinkage(function, LLVMInternalLinkage);
		LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, features,
						 strlen(features));
		target_adopt(function);
		saturate_conversions(function);
	}
	for_each_block(block, kernel->function)
		for_each_inst(inst, block)
			if (ir_callee(inst))
				LLVMSetInstructionCallConv(
					inst, LLVMGetFunctionCallConv(ir_callee(inst)));
	for_each_variable(variable, ir.module)
		if (!LLVMIsDeclaration(variable))
			LLVMSetLinkage(variable, LLVMPrivateLinkage);
}
