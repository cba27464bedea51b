// SPDX-License-Identifier: MIT
/*
 * A sum, a maximum or a queue's counter is one address for all lanes. Their atomic operations on it
 * are put together first, so that the sub-group takes the bus lock once. Each lane gets the result
 * that it would have had in its turn.
 */
#include "wide.h"

static const struct combination {
	const char *reduction;
	LLVMAtomicRMWBinOp operation;
	bool neutral_is_ones, flips_sign; /* what an idle lane counts as, starting from zeros */
} combinations[] = {
	{ "add", LLVMAtomicRMWBinOpAdd, false, false },
	{ "add", LLVMAtomicRMWBinOpSub, false, false },
	{ "and", LLVMAtomicRMWBinOpAnd, true, false },
	{ "or", LLVMAtomicRMWBinOpOr, false, false },
	{ "xor", LLVMAtomicRMWBinOpXor, false, false },
	{ "smax", LLVMAtomicRMWBinOpMax, false, true },
	{ "smin", LLVMAtomicRMWBinOpMin, true, true },
	{ "umax", LLVMAtomicRMWBinOpUMax, false, false },
	{ "umin", LLVMAtomicRMWBinOpUMin, true, false },
};

static const struct combination *find_combination(const struct shapes *shapes, LLVMValueRef inst)
{
	if (!LLVMIsAAtomicRMWInst(inst) || !is_uniform(shape_of(shapes, LLVMGetOperand(inst, 0))) ||
	    (LLVMGetFirstUse(inst) && LLVMGetAtomicRMWBinOp(inst) != LLVMAtomicRMWBinOpAdd))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(combinations); i++)
		if (combinations[i].operation == LLVMGetAtomicRMWBinOp(inst))
			return &combinations[i];
	return NULL;
}

bool can_combine(const struct shapes *shapes, LLVMValueRef inst)
{
	return find_combination(shapes, inst);
}

static LLVMValueRef sums_before(const struct vectoriser *v, LLVMValueRef values)
{
	LLVMValueRef sums = values, zeros = LLVMConstNull(LLVMTypeOf(values));

	for (unsigned int distance = 1; distance < v->width; distance *= 2)
		sums = LLVMBuildAdd(ir.builder, sums, shift_lanes(v, sums, zeros, distance), "");
	return LLVMBuildSub(ir.builder, sums, values, "");
}

LLVMValueRef *combine_atomics(const struct vectoriser *v, LLVMValueRef inst)
{
	const struct combination *how = find_combination(&v->shapes, inst);
	uint64_t sign = (uint64_t)how->flips_sign << (LLVMGetIntTypeWidth(LLVMTypeOf(inst)) - 1);
	LLVMValueRef values = part_of(v, LLVMGetOperand(inst, 1), 0), *parts = values_new(1);
	LLVMValueRef once = LLVMInstructionClone(inst), reduce;
	LLVMTypeRef type = LLVMTypeOf(values);

	values = LLVMBuildSelect(ir.builder, v->mask, values,
				 ir_const(type, (int64_t)(-(uint64_t)how->neutral_is_ones ^ sign)),
				 "");
	reduce = ir_intrinsic(format("llvm.vector.reduce.%s", how->reduction), 1, &type);
	LLVMSetOperand(once, 0, base_of(v, LLVMGetOperand(inst, 0)));
	LLVMSetOperand(once, 1, ir_call(reduce, &values));
	ir_insert(once);
	parts[0] = LLVMBuildAdd(ir.builder, splat(v, once), sums_before(v, values), "");
	return parts;
}
