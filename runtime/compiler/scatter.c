// SPDX-License-Identifier: MIT
/*
 * Loads and stores with an address for each lane. What the CPU has no instruction for, LLVM would
 * do with a branch for each lane, which is long and cannot be predicted.
 */
#include "access.h"

#include "target.h"

#define WORD_BYTES 4
/* The most that a lane loads at once: a vector of 16 doubles. */
#define IDLE_BYTES 128
#define IDLE_NAME "halter.idle"

static unsigned int lane_bytes(const struct operation *op)
{
	return op->access.count * op->size;
}

/* Idle lanes get an address that can be read, so that no mask is needed. */
static LLVMValueRef harmless(const struct operation *op, LLVMValueRef addresses)
{
	LLVMValueRef idle = LLVMGetNamedGlobal(ir.module, IDLE_NAME);

	if (!idle) {
		idle = LLVMAddGlobal(ir.module, LLVMArrayType2(ir.i8, IDLE_BYTES), IDLE_NAME);
		LLVMSetInitializer(idle, LLVMConstNull(LLVMGlobalGetValueType(idle)));
		LLVMSetLinkage(idle, LLVMPrivateLinkage);
		LLVMSetAlignment(idle, IDLE_BYTES);
	}
	idle = LLVMBuildPointerCast(ir.builder, idle, LLVMTypeOf(op->access.address), "");
	return LLVMBuildSelect(ir.builder, op->v->mask, addresses, splat(op->v, idle), "");
}

static LLVMValueRef gather(const struct operation *op, LLVMTypeRef element, LLVMValueRef addresses)
{
	LLVMValueRef mask = op->v->mask;

	if (!isa->masks_words) {
		addresses = harmless(op, addresses);
		mask = ir_const(LLVMTypeOf(mask), true);
	}
	return call_masked(op, "llvm.masked.gather",
			   LLVMConstNull(LLVMVectorType(element, op->v->width)), addresses, mask);
}

/* No CPU gathers less than a word. The aligned word that holds an element is in the same page. */
static LLVMValueRef gather_narrow(const struct operation *op, LLVMValueRef addresses)
{
	LLVMTypeRef longs = LLVMVectorType(ir.i64, op->v->width);
	LLVMTypeRef narrow = LLVMIntTypeInContext(ir.context, 8 * op->size);
	LLVMBuilderRef b = ir.builder;
	LLVMValueRef before, words;

	before = LLVMBuildAnd(b, LLVMBuildPtrToInt(b, addresses, longs, ""),
			      ir_const(longs, WORD_BYTES - 1), "");
	words = gather(op, ir.i32, ir_offset(addresses, LLVMBuildNeg(b, before, "")));
	before = LLVMBuildTrunc(b, before, LLVMTypeOf(words), "");
	words = LLVMBuildLShr(b, words, LLVMBuildShl(b, before, ir_const(LLVMTypeOf(words), 3), ""),
			      "");
	words = LLVMBuildTrunc(b, words, LLVMVectorType(narrow, op->v->width), "");
	return LLVMBuildBitCast(b, words, LLVMVectorType(op->access.element, op->v->width), "");
}

static void take_apart(const struct operation *op, LLVMValueRef woven)
{
	unsigned int count = op->access.count;
	LLVMValueRef *parts;

	woven = LLVMBuildBitCast(ir.builder, woven,
				 LLVMVectorType(op->access.element, count * op->v->width), "");
	parts = unweave(op->v, woven, (int)count);
	for (unsigned int i = 0; i < count; i++)
		op->loaded[i] = parts[i];
}

/* One load for each lane and a transposition cost less than a gather for each element. */
static void load_vectors(const struct operation *op, LLVMValueRef addresses)
{
	LLVMTypeRef type = LLVMVectorType(op->access.element, op->access.count);
	LLVMValueRef loads[MAX_WIDTH];

	addresses = harmless(op, addresses);
	for (unsigned int lane = 0; lane < op->v->width; lane++) {
		loads[lane] = LLVMBuildLoad2(ir.builder, type, scalar_in(addresses, lane), "");
		LLVMSetAlignment(loads[lane], op->align);
	}
	take_apart(op, concatenate(loads, op->v->width));
}

static void load_elements(const struct operation *op, LLVMValueRef addresses)
{
	bool is_narrow = isa->masks_words && op->size < WORD_BYTES && op->align == op->size;

	if (op->size < WORD_BYTES && lane_bytes(op) == WORD_BYTES) {
		take_apart(op, gather(op, ir.i32, addresses));
		return;
	}
	for (unsigned int i = 0; i < op->access.count; i++) {
		LLVMValueRef element = ir_field(addresses, (uint64_t)i * op->size);

		op->loaded[i] = is_narrow ? gather_narrow(op, element) :
					    gather(op, op->access.element, element);
	}
}

static void store_in_loop(const struct operation *op, LLVMValueRef addresses)
{
	LLVMValueRef *values = values_new(op->access.count), address;
	struct lane_loop loop;

	addresses = lay_down(addresses);
	for (unsigned int i = 0; i < op->access.count; i++)
		values[i] = lay_down(op->stored[i]);
	loop = begin_lanes(op->v);
	address = lane_of(addresses, loop.lane);
	for (unsigned int i = 0; i < op->access.count; i++)
		LLVMSetAlignment(LLVMBuildStore(ir.builder, lane_of(values[i], loop.lane),
						ir_field(address, (uint64_t)i * op->size)),
				 op->align);
	end_lanes(&loop);
}

static void store_all(const struct operation *op, LLVMValueRef addresses)
{
	unsigned int count = op->access.count;
	LLVMValueRef woven = weave(op->v, op->stored, count, (int)count);

	for (unsigned int lane = 0; lane < op->v->width; lane++) {
		LLVMValueRef value =
			count > 1 ? slice(woven, lane * count, count) : scalar_in(woven, lane);

		LLVMSetAlignment(LLVMBuildStore(ir.builder, value, scalar_in(addresses, lane)),
				 op->align);
	}
}

static void store_scattered(const struct operation *op, LLVMValueRef addresses)
{
	LLVMBasicBlockRef all = ir_block("all"), some = ir_block("some"), done = ir_block("stored");

	LLVMBuildCondBr(ir.builder, has_all_lanes(op->v), all, some);
	ir_at_end(all);
	store_all(op, addresses);
	LLVMBuildBr(ir.builder, done);
	ir_at_end(some);
	store_in_loop(op, addresses);
	LLVMBuildBr(ir.builder, done);
	ir_at_end(done);
}

static bool can_scatter(const struct operation *op)
{
	return isa->masks_all && op->size >= WORD_BYTES && op->access.count == 1;
}

void access_rarely(const struct operation *op)
{
	LLVMValueRef addresses = part_of(op->v, op->access.address, 0);

	if (!op->stored)
		load_elements(op, addresses);
	else if (can_scatter(op))
		call_masked(op, "llvm.masked.scatter", op->stored[0], addresses, op->v->mask);
	else
		store_in_loop(op, addresses);
}

void access_scattered(const struct operation *op)
{
	if (op->stored && !can_scatter(op))
		store_scattered(op, part_of(op->v, op->access.address, 0));
	else if (!op->stored && op->access.count > 1 && lane_bytes(op) > WORD_BYTES &&
		 lane_bytes(op) <= IDLE_BYTES)
		load_vectors(op, part_of(op->v, op->access.address, 0));
	else
		access_rarely(op);
}
