// SPDX-License-Identifier: MIT
/* Division, roots and exponentials of floats use the GPU's instructions, within OpenCL's bounds. */
#include "gpu.h"

static bool is_float(LLVMValueRef value)
{
	LLVMTypeRef type = LLVMTypeOf(value);

	if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
		type = LLVMGetElementType(type);
	return LLVMGetTypeKind(type) == LLVMFloatTypeKind;
}

static LLVMValueRef divide(LLVMValueRef dividend, LLVMValueRef divisor)
{
	LLVMTypeRef type = LLVMTypeOf(dividend);
	LLVMValueRef quotient = LLVMGetPoison(type);
	LLVMBuilderRef b = ir.builder;

	if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
		return ptx_pure("div.full.f32 $0, $1, $2;", "=f,f,f", type, 2,
				(LLVMValueRef[]){ dividend, divisor });
	for (unsigned int i = 0; i < LLVMGetVectorSize(type); i++) {
		LLVMValueRef at = ir_const(ir.i32, i);

		quotient =
			LLVMBuildInsertElement(b, quotient,
					       divide(LLVMBuildExtractElement(b, dividend, at, ""),
						      LLVMBuildExtractElement(b, divisor, at, "")),
					       at, "");
	}
	return quotient;
}

/* Before the builtins are linked, since theirs must be exact. clang marks those that need not be. */
void loosen_divisions(void)
{
	for_each_function(function, ir.module) {
		struct list insts = ir_instructions(function);

		for (unsigned int i = 0; i < insts.count; i++) {
			LLVMValueRef inst = insts.item[i];

			if (LLVMGetInstructionOpcode(inst) != LLVMFDiv || !is_float(inst) ||
			    !ir_has_metadata(inst, "fpmath") ||
			    LLVMIsConstant(LLVMGetOperand(inst, 1)))
				continue;
			ir_before(inst);
			ir_replace(inst, divide(LLVMGetOperand(inst, 0), LLVMGetOperand(inst, 1)));
		}
	}
}

/* The power of two of a product, and then what rounding that product has lost. */
#define EXPONENTIAL                                                                  \
	"{ .reg .f32 t, lost; .reg .pred mends; mul.rn.f32 t, $1, 0f3FB8AA3B; "      \
	"fma.rn.f32 lost, t, 0fBF317218, $1; fma.rn.f32 lost, t, 0f3102E308, lost; " \
	"setp.lt.f32 mends, t, 128.0; setp.gt.and.f32 mends, t, -200.0, mends; "     \
	"ex2.approx.f32 $0, t; @mends fma.rn.f32 $0, $0, lost, $0; }"

void use_exponentials(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function);

	for (unsigned int i = 0; i < insts.count; i++) {
		LLVMValueRef inst = insts.item[i], power;
		const bool is_natural = ir_calls(inst, SLEEF_PREFIX "expf_");

		if (!is_natural && !ir_calls(inst, SLEEF_PREFIX "exp2f_"))
			continue;
		power = LLVMGetOperand(inst, 0);
		ir_before(inst);
		ir_replace(inst, ptx_pure(is_natural ? EXPONENTIAL : "ex2.approx.f32 $0, $1;",
					  "=f,f", LLVMTypeOf(inst), 1, &power));
	}
}

static bool is_root(LLVMValueRef value)
{
	return ir_calls(value, "llvm.sqrt.f32");
}

static void replace_root(LLVMValueRef inst, const char *text, LLVMValueRef root)
{
	LLVMValueRef square = LLVMGetOperand(root, 0);

	ir_before(inst);
	ir_replace(inst, ptx_pure(text, "=f,f", LLVMTypeOf(inst), 1, &square));
}

void loosen_roots(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function);
	LLVMValueRef one = LLVMConstReal(LLVMFloatTypeInContext(ir.context), 1);

	for (unsigned int i = 0; i < insts.count; i++) {
		LLVMValueRef inst = insts.item[i];

		if (LLVMGetInstructionOpcode(inst) == LLVMFDiv && LLVMGetOperand(inst, 0) == one &&
		    is_root(LLVMGetOperand(inst, 1)))
			replace_root(inst, "rsqrt.approx.f32 $0, $1;", LLVMGetOperand(inst, 1));
	}
	insts = ir_instructions(kernel->function);
	for (unsigned int i = 0; i < insts.count; i++)
		if (is_root(insts.item[i]))
			replace_root(insts.item[i], "sqrt.approx.f32 $0, $1;", insts.item[i]);
}
