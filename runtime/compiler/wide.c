// SPDX-License-Identifier: MIT
#include "wide.h"

static bool is_scalar(LLVMTypeRef type)
{
	return !ir_is_vector(type) && LLVMGetTypeKind(type) != LLVMStructTypeKind &&
	       LLVMGetTypeKind(type) != LLVMArrayTypeKind;
}

static unsigned int member_count(LLVMTypeRef type)
{
	if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
		return LLVMCountStructElementTypes(type);
	return ir_is_vector(type) ? LLVMGetVectorSize(type) : LLVMGetArrayLength2(type);
}

LLVMTypeRef member_type(LLVMTypeRef type, unsigned int member)
{
	if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
		return LLVMStructGetTypeAtIndex(type, member);
	return LLVMGetElementType(type);
}

unsigned int part_count(LLVMTypeRef type)
{
	unsigned int count = 0;

	if (is_scalar(type))
		return type != ir.none;
	for (unsigned int i = 0; i < member_count(type); i++)
		count += part_count(member_type(type, i));
	return count;
}

/* The member of @type that holds @part, which becomes relative to that member. */
static unsigned int find_member(LLVMTypeRef type, unsigned int *part)
{
	unsigned int member = 0;

	while (*part >= part_count(member_type(type, member)))
		*part -= part_count(member_type(type, member++));
	return member;
}

LLVMTypeRef part_type(const struct vectoriser *v, LLVMTypeRef type, unsigned int part)
{
	while (!is_scalar(type))
		type = member_type(type, find_member(type, &part));
	return LLVMVectorType(type, v->width);
}

LLVMValueRef scalar_in(LLVMValueRef whole, unsigned int part)
{
	while (!is_scalar(LLVMTypeOf(whole))) {
		unsigned int member = find_member(LLVMTypeOf(whole), &part);

		if (ir_is_vector(LLVMTypeOf(whole)))
			return LLVMBuildExtractElement(ir.builder, whole, ir_const(ir.i32, member),
						       "");
		whole = LLVMBuildExtractValue(ir.builder, whole, member, "");
	}
	return whole;
}

LLVMValueRef lane_value(LLVMTypeRef type, const LLVMValueRef *parts, LLVMValueRef lane)
{
	LLVMValueRef whole = LLVMGetPoison(type);

	if (is_scalar(type))
		return LLVMBuildExtractElement(ir.builder, *parts, lane, "");
	for (unsigned int i = 0; i < member_count(type); i++) {
		LLVMValueRef member = lane_value(member_type(type, i), parts, lane);

		if (ir_is_vector(type))
			whole = LLVMBuildInsertElement(ir.builder, whole, member,
						       ir_const(ir.i32, i), "");
		else
			whole = LLVMBuildInsertValue(ir.builder, whole, member, i, "");
		parts += part_count(member_type(type, i));
	}
	return whole;
}

struct wide *wide_define(struct vectoriser *v, LLVMValueRef value)
{
	struct wide *wide = zalloc(1, sizeof(*wide));

	map_put(&v->values, value, wide);
	return wide;
}

LLVMValueRef base_of(const struct vectoriser *v, LLVMValueRef value)
{
	const struct wide *wide = map_get(&v->values, value);

	return wide ? wide->base : value;
}

LLVMValueRef guard_of(const struct vectoriser *v, LLVMValueRef value)
{
	const struct wide *wide = map_get(&v->values, value);

	return wide && wide->guard ? wide->guard : ir_const(ir.i1, true);
}

static LLVMValueRef lane_offsets(const struct vectoriser *v, LLVMTypeRef type, uint64_t stride)
{
	LLVMValueRef offsets[MAX_WIDTH];

	for (unsigned int i = 0; i < v->width; i++)
		offsets[i] = ir_const(type, (int64_t)(stride * i));
	return LLVMConstVector(offsets, v->width);
}

/* The part of a strided value is made where it is used; most are never needed. */
LLVMValueRef part_of(const struct vectoriser *v, LLVMValueRef value, unsigned int part)
{
	const struct wide *wide = map_get(&v->values, value);
	int64_t stride = shape_of(&v->shapes, value).stride;
	LLVMTypeRef type = LLVMTypeOf(value);

	if (wide && wide->parts)
		return wide->parts[part];
	if (wide && wide->deferred)
		return widen_parts(v, value)[part];
	if (!stride)
		return splat(v, scalar_in(base_of(v, value), part));
	if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
		return ir_offset(base_of(v, value), lane_offsets(v, ir.i64, stride));
	return LLVMBuildAdd(ir.builder, splat(v, base_of(v, value)), lane_offsets(v, type, stride),
			    "");
}

LLVMValueRef *parts_of(const struct vectoriser *v, LLVMValueRef value)
{
	unsigned int count = part_count(LLVMTypeOf(value));
	LLVMValueRef *parts = values_new(count);

	for (unsigned int i = 0; i < count; i++)
		parts[i] = part_of(v, value, i);
	return parts;
}

LLVMValueRef base_or_part(const struct vectoriser *v, LLVMValueRef value, unsigned int part)
{
	if (is_uniform(shape_of(&v->shapes, value)))
		return scalar_in(base_of(v, value), part);
	return part_of(v, value, part);
}

LLVMValueRef shuffle(LLVMValueRef a, LLVMValueRef b, const int *indices, unsigned int count)
{
	LLVMValueRef *mask = values_new(count);

	for (unsigned int i = 0; i < count; i++)
		mask[i] = ir_const(ir.i32, indices[i]);
	return LLVMBuildShuffleVector(ir.builder, a, b ?: LLVMGetPoison(LLVMTypeOf(a)),
				      LLVMConstVector(mask, count), "");
}

LLVMValueRef slice(LLVMValueRef vector, unsigned int first, unsigned int count)
{
	int *indices = zalloc(count, sizeof(*indices));

	for (unsigned int i = 0; i < count; i++)
		indices[i] = (int)((first + i) % LLVMGetVectorSize(LLVMTypeOf(vector)));
	return shuffle(vector, NULL, indices, count);
}

LLVMValueRef shift_lanes(const struct vectoriser *v, LLVMValueRef values, LLVMValueRef fill,
			 unsigned int distance)
{
	int indices[MAX_WIDTH];

	for (unsigned int i = 0; i < v->width; i++)
		indices[i] = (int)(i < distance ? v->width : i - distance);
	return shuffle(values, fill, indices, v->width);
}

LLVMValueRef splat(const struct vectoriser *v, LLVMValueRef scalar)
{
	return ir_splat(scalar, v->width);
}

LLVMValueRef concatenate(const LLVMValueRef *vectors, unsigned int count)
{
	unsigned int half = (count + 1) / 2, each = LLVMGetVectorSize(LLVMTypeOf(*vectors));
	LLVMValueRef low, high;
	int *indices;

	if (count == 1)
		return *vectors;
	low = concatenate(vectors, half);
	high = concatenate(vectors + half, count - half);
	if (count % 2)
		high = slice(high, 0, half * each);
	indices = zalloc((size_t)count * each, sizeof(*indices));
	for (unsigned int i = 0; i < count * each; i++)
		indices[i] = (int)i;
	return shuffle(low, high, indices, count * each);
}

LLVMValueRef mask_bits(const struct vectoriser *v, LLVMValueRef mask)
{
	return LLVMBuildBitCast(ir.builder, mask, LLVMIntTypeInContext(ir.context, v->width), "");
}

LLVMValueRef has_all_lanes(const struct vectoriser *v)
{
	if (v->mask == ir_const(LLVMTypeOf(v->mask), true))
		return ir_const(ir.i1, true);
	return ir_compare(LLVMIntEQ, mask_bits(v, v->mask), -1);
}
