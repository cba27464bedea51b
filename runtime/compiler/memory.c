// SPDX-License-Identifier: MIT
/*
 * Loads and stores. No byte is touched for a lane that is switched off, nor between the lanes'
 * elements: it may be unmapped, or another work-group's.
 */
#include "wide.h"

#include <stdlib.h>

#include "target.h"

/* Beyond this many elements between lanes, whole vectors would be mostly gaps. */
#define MAX_SPARSE_STEP 4

struct operation {
	const struct vectoriser *v;
	struct access access;
	unsigned int size, align; /* of an element */
	LLVMValueRef *stored; /* NULL for a load */
	LLVMValueRef *loaded;
};

static bool is_plain_element(LLVMTypeRef type)
{
	switch (LLVMGetTypeKind(type)) {
	case LLVMIntegerTypeKind:
		return ir_size(type) <= 8 && LLVMGetIntTypeWidth(type) == 8 * ir_size(type);
	case LLVMHalfTypeKind:
	case LLVMFloatTypeKind:
	case LLVMDoubleTypeKind:
	case LLVMPointerTypeKind:
		return true;
	default:
		return false;
	}
}

struct access classify_access(const struct shapes *shapes, LLVMValueRef inst)
{
	bool is_store = LLVMIsAStoreInst(inst);
	LLVMTypeRef type = LLVMTypeOf(is_store ? LLVMGetOperand(inst, 0) : inst);
	struct access access = {
		.kind = ACCESS_EACH_LANE,
		.address = LLVMGetOperand(inst, is_store),
		.element = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) :
									 type,
		.count = part_count(type),
	};
	struct shape shape = shape_of(shapes, access.address);
	int64_t size = (int64_t)ir_size(access.element), most = MAX(access.count, MAX_SPARSE_STEP);

	if (!is_plain_element(access.element) || LLVMGetVolatile(inst) ||
	    LLVMGetOrdering(inst) != LLVMAtomicOrderingNotAtomic)
		return access;

	access.kind = ACCESS_SCATTERED;
	if (shape.kind == SHAPE_VARYING || shape.stride % size || shape.stride / size > most ||
	    shape.stride / size < -most)
		return access;
	access.step = (int)(shape.stride / size);
	access.guarded = shape.guarded;
	access.kind = access.step ? ACCESS_SPAN : ACCESS_ONE_PLACE;
	return access;
}

/* LLVM 22 moved the alignment of these intrinsics from an argument to an attribute. */
static LLVMValueRef call_masked(const struct operation *op, const char *name, LLVMValueRef value,
				LLVMValueRef address, LLVMValueRef mask)
{
	LLVMTypeRef types[] = { LLVMTypeOf(value), LLVMTypeOf(address) };
	LLVMValueRef callee = ir_intrinsic(name, ARRAY_SIZE(types), types), args[4], call;
	unsigned int count = 0;

	if (op->stored)
		args[count++] = value;
	args[count++] = address;
	if (LLVMCountParams(callee) == ARRAY_SIZE(args))
		args[count++] = ir_const(ir.i32, op->align);
	args[count++] = mask;
	if (!op->stored)
		args[count++] = value;
	call = ir_call(callee, args);
	if (count < ARRAY_SIZE(args))
		LLVMSetInstrParamAlignment(call, op->stored ? 2 : 1, op->align);
	return call;
}

static LLVMValueRef element_at(const struct operation *op, LLVMValueRef address, int64_t index)
{
	return ir_field(address, index * op->size);
}

static LLVMValueRef zeros(const struct operation *op, unsigned int count)
{
	return LLVMConstNull(LLVMVectorType(op->access.element, count));
}

static void scattered(const struct operation *op)
{
	const struct vectoriser *v = op->v;

	for (unsigned int i = 0; i < op->access.count; i++) {
		LLVMValueRef address = element_at(op, part_of(v, op->access.address, 0), i);

		if (op->stored)
			call_masked(op, "llvm.masked.scatter", op->stored[i], address, v->mask);
		else
			op->loaded[i] = call_masked(op, "llvm.masked.gather", zeros(op, v->width),
						    address, v->mask);
	}
}

static void span(const struct operation *op, LLVMValueRef lanes)
{
	const struct vectoriser *v = op->v;
	int step = op->access.step;
	unsigned int apart = abs(step);
	LLVMValueRef *masks = values_new(apart);

	for (unsigned int i = 0; i < apart; i++)
		masks[i] = lanes;
	/* It takes several spans if neighbouring lanes overlap, as with vload4(0, p + id). */
	for (unsigned int first = 0; first < op->access.count; first += apart) {
		unsigned int count = MIN(apart, op->access.count - first);
		LLVMValueRef mask = weave(v, masks, count, step), woven;
		LLVMValueRef address = element_at(op, base_of(v, op->access.address),
						  first + MIN(step, 0) * ((int64_t)v->width - 1));

		if (op->stored) {
			call_masked(op, "llvm.masked.store",
				    weave(v, op->stored + first, count, step), address, mask);
			continue;
		}
		woven = call_masked(op, "llvm.masked.load", zeros(op, apart * v->width), address,
				    mask);
		for (unsigned int i = 0; i < count; i++)
			op->loaded[first + i] = unweave(v, woven, i, step);
	}
}

static LLVMValueRef highest_lane(const struct vectoriser *v)
{
	LLVMValueRef args[] = { LLVMBuildZExtOrBitCast(ir.builder, mask_bits(v, v->mask), ir.i64,
						       ""),
				ir_const(ir.i1, true) };
	LLVMValueRef above = ir_call(ir_intrinsic("llvm.ctlz", 1, &ir.i64), args);

	return LLVMBuildXor(ir.builder, above, ir_const(ir.i64, 63), "");
}

/* Of several stores to one place, the last lane's stays, as if they had run in turn. */
static void one_place(const struct operation *op)
{
	const struct vectoriser *v = op->v;

	for (unsigned int i = 0; i < op->access.count; i++) {
		LLVMValueRef address = element_at(op, base_of(v, op->access.address), i), access;

		if (op->stored) {
			access = lane_value(op->access.element, &op->stored[i], highest_lane(v));
			access = LLVMBuildStore(ir.builder, access, address);
		} else {
			access = LLVMBuildLoad2(ir.builder, op->access.element, address, "");
			op->loaded[i] = splat(v, access);
		}
		LLVMSetAlignment(access, op->align);
	}
}

static void regular(const struct operation *op, LLVMValueRef lanes)
{
	if (op->access.kind == ACCESS_SPAN)
		span(op, lanes);
	else
		one_place(op);
}

static void finish_path(const struct operation *op, const LLVMValueRef *results,
			LLVMBasicBlockRef done)
{
	for (unsigned int i = 0; !op->stored && i < op->access.count; i++)
		ir_set(results[i], op->loaded[i]);
	LLVMBuildBr(ir.builder, done);
}

static void regular_if(const struct operation *op, LLVMValueRef condition, LLVMValueRef lanes)
{
	LLVMBasicBlockRef fast = ir_block("regular"), slow = ir_block("scattered");
	LLVMBasicBlockRef done = ir_block("accessed");
	unsigned int count = op->stored ? 0 : op->access.count;
	LLVMValueRef *results = values_new(op->access.count);

	for (unsigned int i = 0; i < count; i++)
		results[i] = ir_variable(LLVMVectorType(op->access.element, op->v->width));
	ir_branch_likely(condition, fast, slow);
	ir_at_end(fast);
	regular(op, lanes);
	finish_path(op, results, done);
	ir_at_end(slow);
	scattered(op);
	finish_path(op, results, done);
	ir_at_end(done);
	for (unsigned int i = 0; i < count; i++)
		op->loaded[i] = ir_get(results[i]);
}

LLVMValueRef *widen_access(const struct vectoriser *v, LLVMValueRef inst)
{
	struct operation op = { .v = v, .access = classify_access(&v->shapes, inst) };
	LLVMValueRef guard = guard_of(v, op.access.address), lanes = v->mask;

	if (op.access.kind == ACCESS_EACH_LANE)
		return lane_by_lane(v, inst);
	op.size = ir_size(op.access.element);
	op.align = MIN(LLVMGetAlignment(inst), op.size);
	op.loaded = values_new(op.access.count);
	if (LLVMIsAStoreInst(inst))
		op.stored = parts_of(v, LLVMGetOperand(inst, 0));

	/* Where the CPU cannot mask, a span is worth having only with every lane in it. */
	if (op.access.kind == ACCESS_SPAN && (!isa->masked_bytes || op.size < isa->masked_bytes)) {
		guard = LLVMBuildAnd(ir.builder, guard,
				     ir_compare(LLVMIntEQ, mask_bits(v, lanes), -1), "");
		lanes = ir_const(LLVMTypeOf(lanes), true);
	}
	if (op.access.kind == ACCESS_SCATTERED)
		scattered(&op);
	else if (guard == ir_const(ir.i1, true))
		regular(&op, lanes);
	else
		regular_if(&op, guard, lanes);
	return op.loaded;
}
