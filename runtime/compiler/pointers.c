// SPDX-License-Identifier: MIT
/*
 * Afterwards the functions that look into a pointer are arithmetic. All address spaces are one, so a
 * generic pointer's space shows only in the range that it lies in. A private variable whose address
 * is passed to one of these stays in memory, and so comes to lie in private memory.
 */
#include "kernel.h"

#include <string.h>

/* As opencl-c-base.h has them. */
#define LOCAL_FENCE 1
#define GLOBAL_FENCE 2

static LLVMValueRef address_of(LLVMValueRef pointer)
{
	return LLVMBuildPtrToInt(ir.builder, pointer, ir.i64, "");
}

static LLVMValueRef lies_in(LLVMValueRef pointer, enum param memory, size_t size_field)
{
	LLVMValueRef offset =
		LLVMBuildSub(ir.builder, address_of(pointer), address_of(own_param(memory)), "");

	return LLVMBuildICmp(ir.builder, LLVMIntULT, offset, dispatch_field(size_field, 0), "");
}

static LLVMValueRef is_local(LLVMValueRef pointer)
{
	return lies_in(pointer, PARAM_LOCAL, DISPATCH_FIELD(local_bytes));
}

static LLVMValueRef is_private(LLVMValueRef pointer)
{
	return lies_in(pointer, PARAM_PRIVATE, DISPATCH_FIELD(private_bytes));
}

static LLVMValueRef cast(LLVMValueRef value, LLVMTypeRef type)
{
	if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPointerTypeKind)
		return LLVMBuildIntToPtr(ir.builder, value, type, "");
	return LLVMBuildPointerCast(ir.builder, value, type, "");
}

static LLVMValueRef cast_if(LLVMValueRef condition, LLVMValueRef pointer, LLVMTypeRef type)
{
	return LLVMBuildSelect(ir.builder, condition, cast(pointer, type), LLVMConstNull(type), "");
}

static LLVMValueRef to_local(LLVMValueRef pointer, LLVMTypeRef type)
{
	return cast_if(is_local(pointer), pointer, type);
}

static LLVMValueRef to_private(LLVMValueRef pointer, LLVMTypeRef type)
{
	return cast_if(is_private(pointer), pointer, type);
}

static LLVMValueRef to_global(LLVMValueRef pointer, LLVMTypeRef type)
{
	LLVMValueRef other = LLVMBuildOr(ir.builder, is_local(pointer), is_private(pointer), "");

	return cast_if(LLVMBuildNot(ir.builder, other, ""), pointer, type);
}

static LLVMValueRef get_fence(LLVMValueRef pointer, LLVMTypeRef type)
{
	return LLVMBuildSelect(ir.builder, is_local(pointer), ir_const(type, LOCAL_FENCE),
			       ir_const(type, GLOBAL_FENCE), "");
}

struct lowering {
	const char *name;
	LLVMValueRef (*value)(LLVMValueRef argument, LLVMTypeRef type);
};

static const struct lowering lowerings[] = {
	{ "__to_global", to_global },
	{ "__to_local", to_local },
	{ "__to_private", to_private },
	{ "_Z9get_fencePU3AS4v", get_fence },
	{ "_Z9get_fencePU3AS4Kv", get_fence },
	/* A sampler's bits stand in the place of an address. */
	{ "__translate_sampler_initializer", cast },
};

/* The library's way to what an image or a sampler is, whatever its type. */
static const struct lowering unwrap = { "_Z15__halter_unwrap", cast };

static const struct lowering *find_lowering(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(lowerings); i++)
		if (!strcmp(name, lowerings[i].name))
			return &lowerings[i];
	return after_prefix(name, unwrap.name) ? &unwrap : NULL;
}

bool is_pointer_function(const char *name)
{
	return find_lowering(name);
}

void lower_pointer_functions(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function);

	for (unsigned int i = 0; i < insts.count; i++) {
		LLVMValueRef inst = insts.item[i], callee = ir_callee(inst);
		const struct lowering *lowering = callee ? find_lowering(ir_name(callee)) : NULL;

		if (!lowering)
			continue;
		ir_before(inst);
		ir_replace(inst, lowering->value(LLVMGetOperand(inst, 0), LLVMTypeOf(inst)));
	}
}
