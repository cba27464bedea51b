// SPDX-License-Identifier: MIT
/*
 * The runtime does the formatting. Afterwards a call of printf() has put its arguments in a private
 * array of 64-bit words, and hands that over with a constant that says what they are.
 */
#include "kernel.h"

#define WORD sizeof(uint64_t)

/* The translator adds a suffix where formats lie in several address spaces, or mangles the name. */
bool is_printf(LLVMValueRef function)
{
	const char *rest = function ? after_prefix(ir_source_name(function), "printf") : NULL;

	return rest && (!*rest || *rest == '.') && LLVMCountParams(function) &&
	       LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(function, 0))) == LLVMPointerTypeKind &&
	       LLVMGetReturnType(LLVMGlobalGetValueType(function)) == ir.i32;
}

static struct halter_print_arg describe(LLVMTypeRef type)
{
	struct halter_print_arg arg = { .count = 1 };

	if (ir_is_vector(type)) {
		arg.count = MIN(LLVMGetVectorSize(type), UINT8_MAX);
		type = LLVMGetElementType(type);
	}
	switch (LLVMGetTypeKind(type)) {
	case LLVMIntegerTypeKind:
		arg.kind = HALTER_PRINT_INTEGER;
		break;
	case LLVMHalfTypeKind:
	case LLVMFloatTypeKind:
	case LLVMDoubleTypeKind:
		arg.kind = HALTER_PRINT_REAL;
		break;
	case LLVMPointerTypeKind:
		arg.kind = HALTER_PRINT_POINTER;
		break;
	default:
		arg.count = 0;
	}
	return arg;
}

static LLVMValueRef word_of(LLVMValueRef value, struct halter_print_arg arg, unsigned int element)
{
	LLVMBuilderRef b = ir.builder;

	if (ir_is_vector(LLVMTypeOf(value)))
		value = LLVMBuildExtractElement(b, value, ir_const(ir.i32, element), "");
	if (arg.kind == HALTER_PRINT_REAL)
		return LLVMBuildFPCast(b, value, LLVMDoubleTypeInContext(ir.context), "");
	if (arg.kind == HALTER_PRINT_POINTER)
		return LLVMBuildPtrToInt(b, value, ir.i64, "");
	return LLVMBuildIntCast2(b, value, ir.i64, true, "");
}

static LLVMValueRef constant_of(const void *bytes, size_t size)
{
	LLVMValueRef value = LLVMConstStringInContext2(ir.context, bytes, size, true);
	LLVMValueRef constant = LLVMAddGlobal(ir.module, LLVMTypeOf(value), "");

	LLVMSetInitializer(constant, value);
	LLVMSetGlobalConstant(constant, true);
	LLVMSetLinkage(constant, LLVMPrivateLinkage);
	return constant;
}

static LLVMValueRef declare_print(void)
{
	LLVMTypeRef params[] = { ir.ptr, ir.ptr, ir.ptr, ir.ptr };

	return ir_declare(PRINT_FUNCTION, ir.i32, ARRAY_SIZE(params), params);
}

static void lower_call(LLVMValueRef call)
{
	unsigned int count = LLVMGetNumArgOperands(call) - 1, word_count = 0;
	struct halter_print_arg *args = zalloc(count + 1, sizeof(*args));
	LLVMValueRef words, operands[4];

	for (unsigned int i = 0; i < count; i++) {
		args[i] = describe(LLVMTypeOf(LLVMGetOperand(call, i + 1)));
		word_count += args[i].count;
	}
	ir_before(call);
	words = ir_variable(LLVMArrayType2(ir.i64, MAX(word_count, 1)));
	word_count = 0;
	for (unsigned int i = 0; i < count; i++)
		for (unsigned int k = 0; k < args[i].count; k++)
			LLVMBuildStore(ir.builder, word_of(LLVMGetOperand(call, i + 1), args[i], k),
				       ir_field(words, WORD * word_count++));
	operands[0] = own_param(PARAM_DISPATCH);
	operands[1] = LLVMBuildPointerCast(ir.builder, LLVMGetOperand(call, 0), ir.ptr, "");
	operands[2] = constant_of(args, (count + 1) * sizeof(*args));
	operands[3] = words;
	ir_replace(call, ir_call(declare_print(), operands));
}

void lower_printf(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function);

	for (unsigned int i = 0; i < insts.count; i++)
		if (is_printf(ir_callee(insts.item[i])))
			lower_call(insts.item[i]);
}

/* Not before the vectoriser, which knows only calls by name. */
void define_print(void)
{
	LLVMValueRef function = LLVMGetNamedFunction(ir.module, PRINT_FUNCTION), args[3], hook;
	LLVMTypeRef params[] = { ir.ptr, ir.ptr, ir.ptr };

	if (!function)
		return;
	LLVMSetLinkage(function, LLVMInternalLinkage);
	ir_add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);
	ir_at_end(LLVMAppendBasicBlockInContext(ir.context, function, "entry"));
	hook = load_invariant(ir.ptr, LLVMGetParam(function, 0), DISPATCH_FIELD(print));
	for (unsigned int i = 0; i < ARRAY_SIZE(args); i++)
		args[i] = LLVMGetParam(function, i + 1);
	LLVMBuildRet(ir.builder,
		     LLVMBuildCall2(ir.builder,
				    LLVMFunctionType(ir.i32, params, ARRAY_SIZE(params), false),
				    hook, args, ARRAY_SIZE(args), ""));
}
