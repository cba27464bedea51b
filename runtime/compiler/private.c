// SPDX-License-Identifier: MIT
/*
 * What is still on the stack after optimisation is indexed at run time, and a stray index there
 * would reach return addresses. Afterwards it lies in the sub-group's private memory.
 *
 * Work-items mostly use the same index at the same time. So where all accesses to an array are of
 * one size, the lanes' copies are interleaved and such an access is one vector. Any other array has
 * its copies one after another.
 */
#include "kernel.h"

/* The runtime refuses far less, so an array may be cut to this to keep the sums from wrapping. */
#define MOST_BYTES (1ull << 36)

struct array {
	LLVMValueRef alloca;
	uint64_t size; /* of one copy */
	uint64_t offset;
};

static bool is_access(LLVMValueRef user, LLVMValueRef pointer)
{
	return LLVMIsALoadInst(user) ||
	       (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer);
}

static uint64_t access_size(LLVMValueRef access)
{
	return ir_size(ir_accessed_type(access));
}

/* Collects the accesses through @pointer. False unless they are its only uses, and all alike. */
static bool collect_accesses(LLVMValueRef pointer, struct list *accesses)
{
	for_each_use(use, pointer) {
		LLVMValueRef user = LLVMGetUser(use);

		if (LLVMIsAGetElementPtrInst(user)) {
			if (!collect_accesses(user, accesses))
				return false;
			continue;
		}
		if (!is_access(user, pointer))
			return false;
		list_add(accesses, user);
		if (access_size(user) != access_size(accesses->item[0]) ||
		    access_size(user) & (access_size(user) - 1) ||
		    LLVMGetAlignment(user) < access_size(user))
			return false;
	}
	return true;
}

/* The bytes from the array's start to @pointer, in 32 bits. */
static LLVMValueRef offset_in_array(LLVMValueRef pointer)
{
	LLVMValueRef offset;
	LLVMTypeRef type = NULL;

	if (LLVMIsAAllocaInst(pointer))
		return ir_const(ir.i32, 0);
	offset = offset_in_array(LLVMGetOperand(pointer, 0));
	for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
		LLVMValueRef index =
			LLVMBuildIntCast2(ir.builder, LLVMGetOperand(pointer, i), ir.i32, true, "");
		struct gep_step step = ir_gep_step(pointer, i, &type);

		index = LLVMBuildMul(ir.builder, index, ir_const(ir.i32, step.scale), "");
		offset = LLVMBuildAdd(ir.builder, offset, index, "");
		offset = LLVMBuildAdd(ir.builder, offset, ir_const(ir.i32, step.offset), "");
	}
	return offset;
}

static LLVMValueRef scale(LLVMValueRef value, uint64_t factor)
{
	value = LLVMBuildMul(ir.builder, value, ir_const(ir.i32, (int64_t)factor), "");
	return LLVMBuildSExt(ir.builder, value, ir.i64, "");
}

static LLVMValueRef nth(LLVMValueRef base, LLVMValueRef index, uint64_t size)
{
	index = LLVMBuildZExt(ir.builder, index, ir.i64, "");
	return ir_offset(base,
			 LLVMBuildMul(ir.builder, index, ir_const(ir.i64, (int64_t)size), ""));
}

/* The offset wraps at 32 bits, so the interleaving does not carry a stray index any further. */
static void interleave(const struct kernel *kernel, const struct list *accesses, LLVMValueRef base)
{
	LLVMValueRef own = nth(base, lane_index(), access_size(accesses->item[0]));

	for (unsigned int i = 0; i < accesses->count; i++) {
		LLVMValueRef access = accesses->item[i], offset;
		unsigned int operand = LLVMIsALoadInst(access) ? 0 : 1;

		ir_before(access);
		offset = offset_in_array(LLVMGetOperand(access, operand));
		LLVMSetOperand(access, operand, ir_offset(own, scale(offset, kernel->width)));
		LLVMSetAlignment(access, MIN(access_size(access), HALTER_KERNEL_ALIGN));
	}
}

static void place(const struct kernel *kernel, const struct array *array)
{
	LLVMValueRef base = LLVMGetParam(kernel->function, PARAM_PRIVATE), own;
	struct list accesses = {};

	ir_at_entry(kernel->function);
	if (kernel->has_barriers)
		base = nth(base, LLVMGetParam(kernel->function, PARAM_SUB_GROUP),
			   kernel->private_bytes);
	base = ir_field(base, array->offset);
	own = nth(base, lane_index(), array->size);
	if (kernel->width > 1 && array->size * kernel->width <= INT32_MAX &&
	    collect_accesses(array->alloca, &accesses) && accesses.count)
		interleave(kernel, &accesses, base);
	ir_replace(array->alloca, own);
}

void place_private_arrays(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function), arrays = {};
	unsigned int align = 1;

	for (unsigned int i = 0; i < insts.count; i++) {
		LLVMValueRef inst = insts.item[i];
		struct array *array;

		if (ir_calls(inst, "llvm.lifetime.")) {
			ir_replace(inst, NULL);
		} else if (LLVMIsAAllocaInst(inst)) {
			array = zalloc(1, sizeof(*array));
			array->alloca = inst;
			array->size = ir_size(LLVMGetAllocatedType(inst)) *
				      LLVMConstIntGetZExtValue(LLVMGetOperand(inst, 0));
			array->size =
				round_up(MIN(array->size, MOST_BYTES), LLVMGetAlignment(inst));
			array->offset = round_up(kernel->private_bytes, LLVMGetAlignment(inst));
			kernel->private_bytes =
				array->offset +
				round_up(array->size * kernel->width, HALTER_KERNEL_ALIGN);
			align = MAX(align, LLVMGetAlignment(inst));
			list_add(&arrays, array);
		}
	}
	kernel->private_bytes = round_up(kernel->private_bytes, align);
	for (unsigned int i = 0; i < arrays.count; i++)
		place(kernel, arrays.item[i]);
}
