// SPDX-License-Identifier: MIT
/*
 * Loads and stores whose addresses are regular. No byte is written for a lane that is switched off,
 * nor between the lanes' elements: it may be another work-group's. No page is read but those of the
 * lanes that are switched on.
 */
#include "access.h"

#include <stdlib.h>
#include <string.h>

#include "target.h"

/* Beyond this many elements between lanes, whole vectors would be mostly gaps. */
#define MAX_SPARSE_STEP 4

bool is_plain_element(LLVMTypeRef type)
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
	LLVMTypeRef type = ir_accessed_type(inst);
	struct access access = {
		.kind = ACCESS_EACH_LANE,
		.address = ir_pointer_of(inst),
		.element = ir_is_vector(type) ? LLVMGetElementType(type) : type,
		.count = part_count(type),
	};
	struct shape shape = shape_of(shapes, access.address);
	int64_t size = (int64_t)ir_size(access.element), most = MAX(access.count, MAX_SPARSE_STEP);

	if (!is_plain_element(access.element) || ir_is_volatile_or_atomic(inst))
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
LLVMValueRef call_masked(const struct operation *op, const char *name, LLVMValueRef value,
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

static LLVMValueRef element_at(const struct operation *op, int64_t index)
{
	return ir_field(base_of(op->v, op->access.address), index * op->size);
}

/* @vectors of them, less the last @gap elements, which lie beyond those of the last lane. */
static LLVMValueRef load_whole(const struct operation *op, LLVMValueRef address,
			       unsigned int vectors, unsigned int gap)
{
	unsigned int width = op->v->width;
	LLVMValueRef *loads = values_new(vectors);

	for (unsigned int i = 0; i < vectors; i++) {
		unsigned int back = i + 1 < vectors ? 0 : gap;

		loads[i] = LLVMBuildLoad2(
			ir.builder, LLVMVectorType(op->access.element, width),
			ir_field(address, (uint64_t)(i * width - back) * op->size), "");
		LLVMSetAlignment(loads[i], op->align);
		loads[i] = slice(loads[i], back, width);
	}
	return concatenate(loads, vectors);
}

static void store_one_by_one(const struct operation *op, unsigned int first, unsigned int count)
{
	for (unsigned int lane = 0; lane < op->v->width; lane++) {
		for (unsigned int i = first; i < first + count; i++) {
			LLVMValueRef place = element_at(op, (int64_t)lane * op->access.step + i);

			LLVMSetAlignment(
				LLVMBuildStore(ir.builder, scalar_in(op->stored[i], lane), place),
				op->align);
		}
	}
}

/* @count of each lane's elements from @first on. @lanes is NULL for all. */
static void one_span(const struct operation *op, unsigned int first, unsigned int count,
		     LLVMValueRef lanes)
{
	const struct vectoriser *v = op->v;
	int step = op->access.step;
	unsigned int apart = abs(step);
	LLVMValueRef address = element_at(op, first + MIN(step, 0) * ((int64_t)v->width - 1));
	LLVMTypeRef type = LLVMVectorType(op->access.element, apart * v->width);
	LLVMValueRef *masks = values_new(apart), woven;

	for (unsigned int i = 0; i < apart; i++)
		masks[i] = lanes ?: ir_const(LLVMTypeOf(v->mask), true);
	if (op->stored && !lanes && count < apart && !isa->masks_all) {
		store_one_by_one(op, first, count);
	} else if (op->stored) {
		call_masked(op, "llvm.masked.store", weave(v, op->stored + first, count, step),
			    address, weave(v, masks, count, step));
	} else {
		if (!lanes && apart <= v->width)
			woven = load_whole(op, address, apart, apart - count);
		else
			woven = call_masked(op, "llvm.masked.load", LLVMConstNull(type), address,
					    weave(v, masks, count, step));
		memcpy((void *)(op->loaded + first), (void *)unweave(v, woven, step),
		       count * sizeof(LLVMValueRef));
	}
}

/* It takes several spans if neighbouring lanes overlap, as with vload4(0, p + id). */
static void spans(const struct operation *op, LLVMValueRef lanes)
{
	unsigned int apart = abs(op->access.step);

	for (unsigned int first = 0; first < op->access.count; first += apart)
		one_span(op, first, MIN(apart, op->access.count - first), lanes);
}

static void whole_spans(const struct operation *op)
{
	spans(op, NULL);
}

static void masked_spans(const struct operation *op)
{
	spans(op, op->v->mask);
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
		LLVMValueRef address = element_at(op, i), access;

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

/* The ways to do one access, each for when those before it do not apply. */
struct choice {
	const struct operation *op;
	LLVMValueRef *results;
	LLVMBasicBlockRef done;
	bool is_made;
};

static void offer(struct choice *choice, LLVMValueRef condition, bool nearly_always,
		  void (*way)(const struct operation *op))
{
	const struct operation *op = choice->op;
	LLVMBasicBlockRef taken, otherwise = NULL;

	if (choice->is_made)
		return;
	choice->is_made = condition == ir_const(ir.i1, true);
	if (!choice->is_made) {
		taken = ir_block("regular");
		otherwise = ir_block("irregular");
		if (nearly_always)
			ir_branch_likely(condition, taken, otherwise);
		else
			LLVMBuildCondBr(ir.builder, condition, taken, otherwise);
		ir_at_end(taken);
	}
	way(op);
	for (unsigned int i = 0; !op->stored && i < op->access.count; i++)
		ir_set(choice->results[i], op->loaded[i]);
	LLVMBuildBr(ir.builder, choice->done);
	ir_at_end(otherwise ?: choice->done);
}

static LLVMValueRef both(LLVMValueRef a, LLVMValueRef b)
{
	return b == ir_const(ir.i1, true) ? a : LLVMBuildAnd(ir.builder, a, b, "");
}

/* Without registers for masks, only a plain load costs no more under one. */
static void offer_spans(struct choice *choice, LLVMValueRef guard)
{
	const struct operation *op = choice->op;
	bool can_mask = isa->masks_all || (isa->masks_words && op->size >= sizeof(int32_t));
	bool is_free = isa->masks_all || (can_mask && !op->stored && op->access.step == 1);

	if (!is_free || LLVMIsConstant(op->v->mask))
		offer(choice, both(has_all_lanes(op->v), guard), LLVMIsConstant(op->v->mask),
		      whole_spans);
	if (can_mask && !LLVMIsConstant(op->v->mask))
		offer(choice, guard, true, masked_spans);
}

static void access_regular(const struct operation *op)
{
	const struct vectoriser *v = op->v;
	struct choice choice = { op, values_new(op->access.count), ir_block("accessed"), false };
	LLVMValueRef guard = guard_of(v, op->access.address);
	unsigned int count = op->stored ? 0 : op->access.count;

	for (unsigned int i = 0; i < count; i++)
		choice.results[i] = ir_variable(LLVMVectorType(op->access.element, v->width));
	if (op->access.kind == ACCESS_ONE_PLACE)
		offer(&choice, guard, true, one_place);
	else
		offer_spans(&choice, guard);
	offer(&choice, ir_const(ir.i1, true), true, access_rarely);
	for (unsigned int i = 0; i < count; i++)
		op->loaded[i] = ir_get(choice.results[i]);
}

LLVMValueRef *widen_access(const struct vectoriser *v, LLVMValueRef inst)
{
	struct operation op = { .v = v, .access = classify_access(&v->shapes, inst) };

	if (op.access.kind == ACCESS_EACH_LANE)
		return lane_by_lane(v, inst);
	op.size = ir_size(op.access.element);
	op.align = MIN(LLVMGetAlignment(inst), op.size);
	op.loaded = values_new(op.access.count);
	if (LLVMIsAStoreInst(inst))
		op.stored = parts_of(v, LLVMGetOperand(inst, 0));
	if (op.access.kind == ACCESS_SCATTERED)
		access_scattered(&op);
	else
		access_regular(&op);
	return op.loaded;
}
