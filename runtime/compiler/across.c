// SPDX-License-Identifier: MIT
/* The functions of across.h, as vector code. A lane that is switched off counts as the identity. */
#include "across.h"

#include <math.h>
#include <string.h>

#include "wide.h"

static LLVMValueRef operand(const struct vectoriser *v, LLVMValueRef call, unsigned int index)
{
	return LLVMBuildFreeze(ir.builder, part_of(v, LLVMGetOperand(call, index), 0), "");
}

static enum across_operation operation_of(LLVMValueRef call)
{
	LLVMValueRef operation = LLVMIsAConstantInt(LLVMGetOperand(call, 1));

	if (!operation || LLVMConstIntGetZExtValue(operation) > ACROSS_XOR)
		die(HALTER_CC_BAD_PROGRAM, "'%s' is not for programs to call",
		    ir_name(ir_callee(call)));
	return LLVMConstIntGetZExtValue(operation);
}

static bool is_integer(LLVMValueRef call)
{
	return LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMIntegerTypeKind;
}

static LLVMValueRef identity(LLVMValueRef call)
{
	static const double reals[ACROSS_XOR + 1] = {
		[ACROSS_MUL] = 1,
		[ACROSS_SIGNED_MIN] = INFINITY,
		[ACROSS_SIGNED_MAX] = -INFINITY,
	};
	LLVMTypeRef type = LLVMTypeOf(call);
	uint64_t sign = UINT64_C(1) << (8 * ir_size(type) - 1);
	const uint64_t integers[ACROSS_XOR + 1] = {
		[ACROSS_MUL] = 1,	    [ACROSS_SIGNED_MIN] = sign - 1,
		[ACROSS_SIGNED_MAX] = sign, [ACROSS_UNSIGNED_MIN] = UINT64_MAX,
		[ACROSS_AND] = UINT64_MAX,
	};

	return is_integer(call) ? ir_const(type, (int64_t)integers[operation_of(call)]) :
				  LLVMConstReal(type, reals[operation_of(call)]);
}

/* The back end would call libm for each lane of a half's llvm.minnum. */
static LLVMValueRef extreme_half(LLVMValueRef call, LLVMValueRef a, LLVMValueRef b)
{
	LLVMRealPredicate wins =
		operation_of(call) == ACROSS_SIGNED_MIN ? LLVMRealOLT : LLVMRealOGT;
	LLVMValueRef keep = LLVMBuildOr(ir.builder, LLVMBuildFCmp(ir.builder, wins, a, b, ""),
					LLVMBuildFCmp(ir.builder, LLVMRealUNO, b, b, ""), "");

	return LLVMBuildSelect(ir.builder, keep, a, b, "");
}

static LLVMValueRef combine(LLVMValueRef call, LLVMValueRef a, LLVMValueRef b)
{
	/* For a floating type, and for an integer. */
	static const struct {
		LLVMOpcode opcode[2];
		const char *intrinsic[2];
	} forms[] = {
		[ACROSS_ADD] = { { LLVMFAdd, LLVMAdd } },
		[ACROSS_MUL] = { { LLVMFMul, LLVMMul } },
		[ACROSS_SIGNED_MIN] = { .intrinsic = { "llvm.minnum", "llvm.smin" } },
		[ACROSS_SIGNED_MAX] = { .intrinsic = { "llvm.maxnum", "llvm.smax" } },
		[ACROSS_UNSIGNED_MIN] = { .intrinsic = { "llvm.minnum", "llvm.umin" } },
		[ACROSS_UNSIGNED_MAX] = { .intrinsic = { "llvm.maxnum", "llvm.umax" } },
		[ACROSS_AND] = { { LLVMAnd, LLVMAnd } },
		[ACROSS_OR] = { { LLVMOr, LLVMOr } },
		[ACROSS_XOR] = { { LLVMXor, LLVMXor } },
	};
	const char *intrinsic = forms[operation_of(call)].intrinsic[is_integer(call)];
	LLVMTypeRef type = LLVMTypeOf(a);

	if (intrinsic && LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMHalfTypeKind)
		return extreme_half(call, a, b);
	if (intrinsic)
		return ir_call(ir_intrinsic(intrinsic, 1, &type), (LLVMValueRef[]){ a, b });
	return LLVMBuildBinOp(ir.builder, forms[operation_of(call)].opcode[is_integer(call)], a, b,
			      "");
}

static LLVMValueRef contributions(const struct vectoriser *v, LLVMValueRef call)
{
	return LLVMBuildSelect(ir.builder, v->mask, operand(v, call, 0), splat(v, identity(call)),
			       "");
}

static LLVMValueRef move_up(const struct vectoriser *v, LLVMValueRef call, LLVMValueRef values,
			    unsigned int distance)
{
	return shift_lanes(v, values, splat(v, identity(call)), distance);
}

static LLVMValueRef inclusive(const struct vectoriser *v, LLVMValueRef call)
{
	LLVMValueRef values = contributions(v, call);

	for (unsigned int distance = 1; distance < v->width; distance *= 2)
		values = combine(call, move_up(v, call, values, distance), values);
	return values;
}

static LLVMValueRef exclusive(const struct vectoriser *v, LLVMValueRef call)
{
	return move_up(v, call, inclusive(v, call), 1);
}

static LLVMValueRef cluster(const struct vectoriser *v, LLVMValueRef call)
{
	LLVMValueRef values = contributions(v, call), size = operand(v, call, 2);
	int partners[MAX_WIDTH];

	for (unsigned int distance = 1; distance < v->width; distance *= 2) {
		LLVMValueRef wider;

		for (unsigned int i = 0; i < v->width; i++)
			partners[i] = (int)(i ^ distance);
		wider = combine(call, values, shuffle(values, NULL, partners, v->width));
		values = LLVMBuildSelect(ir.builder, ir_compare(LLVMIntUGT, size, distance), wider,
					 values, "");
	}
	return values;
}

static LLVMValueRef reduce(const struct vectoriser *v, LLVMValueRef call)
{
	LLVMValueRef values = contributions(v, call);

	for (unsigned int half = v->width / 2; half; half /= 2)
		values = combine(call, slice(values, 0, half), slice(values, half, half));
	return scalar_in(values, 0);
}

static LLVMValueRef ballot(const struct vectoriser *v, LLVMValueRef call)
{
	LLVMValueRef lanes = LLVMBuildAnd(ir.builder, operand(v, call, 0), v->mask, "");

	return LLVMBuildZExtOrBitCast(ir.builder, mask_bits(v, lanes), ir.i64, "");
}

static LLVMValueRef permute(const struct vectoriser *v, LLVMValueRef call)
{
	LLVMValueRef values = operand(v, call, 0), result = values;
	LLVMValueRef lanes = base_or_part(v, LLVMGetOperand(call, 1), 0);
	LLVMBuilderRef b = ir.builder;

	lanes = LLVMBuildAnd(b, LLVMBuildFreeze(b, lanes, ""),
			     ir_const(LLVMTypeOf(lanes), v->width - 1), "");
	if (is_uniform(shape_of(&v->shapes, call)))
		return LLVMBuildExtractElement(b, values, scalar_in(lanes, 0), "");
	/* The back end knows this for a permutation. */
	for (unsigned int i = 0; i < v->width; i++)
		result = LLVMBuildInsertElement(
			b, result, LLVMBuildExtractElement(b, values, scalar_in(lanes, i), ""),
			ir_const(ir.i32, i), "");
	return result;
}

static const struct across {
	const char *name;
	/* Returns a scalar if the call's shape is uniform, and else a vector. */
	LLVMValueRef (*build)(const struct vectoriser *v, LLVMValueRef call);
	bool is_uniform;
} functions[] = {
	{ "ballot", ballot, true },	   { "shuffle", permute, false },
	{ "reduce", reduce, true },	   { "inclusive", inclusive, false },
	{ "exclusive", exclusive, false }, { "cluster", cluster, false },
};

static const struct across *find_across(LLVMValueRef function)
{
	const char *name = function ? after_prefix(ir_source_name(function), ACROSS_PREFIX) : NULL;

	for (size_t i = 0; name && i < ARRAY_SIZE(functions); i++)
		if (!strcmp(name, functions[i].name))
			return &functions[i];
	return NULL;
}

bool is_across_function(LLVMValueRef function)
{
	return function && strstr(ir_name(function), ACROSS_PREFIX) && find_across(function);
}

struct shape across_shape(const struct shapes *shapes, LLVMValueRef call)
{
	const struct across *across = find_across(ir_callee(call));
	struct shape shape = { .kind = across->is_uniform ? SHAPE_STRIDED : SHAPE_VARYING };

	for (unsigned int i = 0; across->build == permute && i < 2; i++) {
		struct shape given = shape_of(shapes, LLVMGetOperand(call, i));

		if (given.kind == SHAPE_UNKNOWN || is_uniform(given))
			return given;
	}
	return shape;
}

void widen_across(const struct vectoriser *v, LLVMValueRef call, struct wide *result)
{
	LLVMValueRef value = find_across(ir_callee(call))->build(v, call);

	if (is_uniform(shape_of(&v->shapes, call))) {
		result->base = value;
		return;
	}
	result->parts = values_new(1);
	result->parts[0] = value;
}

LLVMValueRef across_one_lane(LLVMValueRef call)
{
	const struct across *across = find_across(ir_callee(call));

	if (across->build == ballot)
		return LLVMBuildZExt(ir.builder, LLVMGetOperand(call, 0), ir.i64, "");
	return across->build == exclusive ? identity(call) : LLVMGetOperand(call, 0);
}
