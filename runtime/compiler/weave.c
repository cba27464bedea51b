// SPDX-License-Identifier: MIT
/*
 * Between parts and memory order. LLVM makes a long job of one shuffle over many registers. So where
 * the step is a power of two, even and odd elements are parted or paired in rounds, each of which
 * is one instruction for each register. Without masks_all such an instruction stays within blocks of 16
 * bytes, so the blocks change places in a shuffle of their own.
 */
#include "wide.h"

#include <stdlib.h>

#include "target.h"

#define BLOCK_BYTES 16

static unsigned int woven_index(const struct vectoriser *v, unsigned int lane, unsigned int part,
				int step)
{
	return (step < 0 ? v->width - 1 - lane : lane) * abs(step) + part;
}

/* The lanes in a block, or 0 if rounds do not serve. */
static unsigned int block_lanes(const struct vectoriser *v, LLVMValueRef vector, int step)
{
	LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(vector));
	unsigned int size = ir_size(element);

	if (step < 2 || step & (step - 1) || size < sizeof(int32_t) || !is_plain_element(element))
		return 0;
	return isa->masks_all ? v->width : MIN(v->width, BLOCK_BYTES / size);
}

/* Where element @lane of vector @row belongs, between the rounds and memory. */
static unsigned int place_of(unsigned int lane, unsigned int row, unsigned int block, int step)
{
	return (lane / block * step + row) * block + lane % block;
}

/* In each block, every second element of @pair[0] and then of @pair[1]. */
static LLVMValueRef alternate(const struct vectoriser *v, const LLVMValueRef *pair,
			      unsigned int block, unsigned int odd)
{
	int indices[MAX_WIDTH];

	for (unsigned int i = 0; i < v->width; i++) {
		unsigned int at = i % block * 2 + odd;

		indices[i] = (int)(at / block * v->width + i / block * block + at % block);
	}
	return shuffle(pair[0], pair[1], indices, v->width);
}

/* In each block, one half of @even and of @odd, taking turns. */
static LLVMValueRef zip(const struct vectoriser *v, LLVMValueRef even, LLVMValueRef odd,
			unsigned int block, unsigned int high)
{
	int indices[MAX_WIDTH];

	for (unsigned int i = 0; i < v->width; i++)
		indices[i] = (int)(i % 2 * v->width + i / block * block +
				   (high * block + i % block) / 2);
	return shuffle(even, odd, indices, v->width);
}

static LLVMValueRef *part_in_rounds(const struct vectoriser *v, LLVMValueRef *rows,
				    unsigned int count, unsigned int block)
{
	for (unsigned int round = 1; round < count; round *= 2) {
		LLVMValueRef *next = values_new(count);

		for (size_t i = 0; i < count; i++)
			next[i] = alternate(v, rows + 2 * i % count, block, 2 * i / count);
		rows = next;
	}
	return rows;
}

static const LLVMValueRef *pair_in_rounds(const struct vectoriser *v, const LLVMValueRef *rows,
					  unsigned int count, unsigned int block)
{
	for (unsigned int round = 1; round < count; round *= 2) {
		LLVMValueRef *next = values_new(count);

		for (unsigned int i = 0; i < count; i++)
			next[i] = zip(v, rows[i / 2], rows[(count + i) / 2], block, i % 2);
		rows = next;
	}
	return rows;
}

/* The integer that a lane's chars or shorts make, which shifts can take apart; or NULL. */
static LLVMTypeRef packed_type(const struct vectoriser *v, LLVMValueRef vector, int step)
{
	LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(vector));

	if ((step != 2 && step != 4) || LLVMGetTypeKind(element) != LLVMIntegerTypeKind ||
	    !is_plain_element(element) || step * ir_size(element) > sizeof(int32_t))
		return NULL;
	return LLVMVectorType(LLVMIntTypeInContext(ir.context, 8 * step * ir_size(element)),
			      v->width);
}

static LLVMValueRef pack(const struct vectoriser *v, const LLVMValueRef *parts, unsigned int count,
			 LLVMTypeRef type)
{
	LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(*parts));
	LLVMValueRef packed = LLVMConstNull(type);
	LLVMBuilderRef b = ir.builder;

	for (unsigned int i = 0; i < count; i++) {
		LLVMValueRef part = LLVMBuildZExt(b, LLVMBuildFreeze(b, parts[i], ""), type, "");

		part = LLVMBuildShl(b, part,
				    ir_const(type, (int64_t)i * LLVMGetIntTypeWidth(element)), "");
		packed = LLVMBuildOr(b, packed, part, "");
	}
	return LLVMBuildBitCast(b, packed, LLVMVectorType(element, count * v->width), "");
}

static LLVMValueRef *unpack(const struct vectoriser *v, LLVMValueRef woven, unsigned int count,
			    LLVMTypeRef type)
{
	LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(woven));
	LLVMValueRef packed = LLVMBuildBitCast(ir.builder, woven, type, "");
	LLVMValueRef *parts = values_new(count);

	for (unsigned int i = 0; i < count; i++) {
		parts[i] = LLVMBuildLShr(ir.builder, packed,
					 ir_const(type, (int64_t)i * LLVMGetIntTypeWidth(element)),
					 "");
		parts[i] =
			LLVMBuildTrunc(ir.builder, parts[i], LLVMVectorType(element, v->width), "");
	}
	return parts;
}

LLVMValueRef weave(const struct vectoriser *v, const LLVMValueRef *parts, unsigned int count,
		   int step)
{
	unsigned int total = v->width * abs(step), zero = v->width * count;
	unsigned int block = (int)count == step ? block_lanes(v, *parts, step) : 0;
	int *indices = zalloc(total, sizeof(*indices));
	LLVMValueRef all;

	if ((int)count == step && packed_type(v, *parts, step))
		return pack(v, parts, count, packed_type(v, *parts, step));
	all = concatenate(block ? pair_in_rounds(v, parts, count, block) : parts, count);
	for (unsigned int i = 0; i < total; i++)
		indices[i] = (int)zero;
	for (unsigned int i = 0; i < zero; i++) {
		unsigned int lane = i % v->width, row = i / v->width;

		indices[block ? place_of(lane, row, block, step) :
				woven_index(v, lane, row, step)] = (int)i;
	}
	return shuffle(all, LLVMConstNull(LLVMTypeOf(all)), indices, total);
}

LLVMValueRef *unweave(const struct vectoriser *v, LLVMValueRef woven, int step)
{
	unsigned int count = abs(step), block = block_lanes(v, woven, step);
	LLVMValueRef *rows = values_new(count);
	int indices[MAX_WIDTH];

	if (packed_type(v, woven, step))
		return unpack(v, woven, count, packed_type(v, woven, step));
	for (unsigned int row = 0; row < count; row++) {
		for (unsigned int lane = 0; lane < v->width; lane++)
			indices[lane] = (int)(block ? place_of(lane, row, block, step) :
						      woven_index(v, lane, row, step));
		rows[row] = shuffle(woven, NULL, indices, v->width);
	}
	return block ? part_in_rounds(v, rows, count, block) : rows;
}
