// SPDX-License-Identifier: MIT
/* The only calls that are left are of LLVM's intrinsics and of SLEEF. Most have a vector form. */
#include "wide.h"

#include <string.h>

#include "target.h"

struct intrinsic {
	const char *name;
	bool flag_last; /* its last argument stays scalar */
	bool by_result; /* it is overloaded on its result, before its first argument */
};

static const struct intrinsic intrinsics[] = {
	{ "llvm.abs", .flag_last = true },
	{ "llvm.ctlz", .flag_last = true },
	{ "llvm.cttz", .flag_last = true },
	{ "llvm.is.fpclass", .flag_last = true },
	{ "llvm.fptosi.sat", .by_result = true },
	{ "llvm.fptoui.sat", .by_result = true },
	{ "llvm.scmp", .by_result = true },
	{ "llvm.ucmp", .by_result = true },
#define PLAIN(intrinsic) { .name = "llvm." intrinsic }
	/* clang-format off */
	PLAIN("bitreverse"), PLAIN("bswap"), PLAIN("ctpop"), PLAIN("fshl"), PLAIN("fshr"),
	PLAIN("smax"), PLAIN("smin"), PLAIN("umax"), PLAIN("umin"),
	PLAIN("sadd.sat"), PLAIN("ssub.sat"), PLAIN("uadd.sat"), PLAIN("usub.sat"),
	PLAIN("sadd.with.overflow"), PLAIN("ssub.with.overflow"), PLAIN("smul.with.overflow"),
	PLAIN("uadd.with.overflow"), PLAIN("usub.with.overflow"), PLAIN("umul.with.overflow"),
	PLAIN("canonicalize"), PLAIN("copysign"), PLAIN("fabs"), PLAIN("fma"), PLAIN("fmuladd"),
	PLAIN("maximum"), PLAIN("maxnum"), PLAIN("minimum"), PLAIN("minnum"), PLAIN("sqrt"),
	PLAIN("ceil"), PLAIN("floor"), PLAIN("nearbyint"), PLAIN("rint"), PLAIN("round"),
	PLAIN("roundeven"), PLAIN("trunc"),
	/* clang-format on */
};

static const struct intrinsic *find_intrinsic(LLVMValueRef callee)
{
	for (size_t i = 0; i < ARRAY_SIZE(intrinsics); i++) {
		const char *name = intrinsics[i].name;

		if (LLVMGetIntrinsicID(callee) &&
		    LLVMGetIntrinsicID(callee) == LLVMLookupIntrinsicID(name, strlen(name)))
			return &intrinsics[i];
	}
	return NULL;
}

static LLVMValueRef *widen_intrinsic(const struct vectoriser *v, LLVMValueRef call,
				     const struct intrinsic *intrinsic)
{
	unsigned int arg_count = LLVMGetNumArgOperands(call);
	unsigned int count = part_count(LLVMTypeOf(LLVMGetOperand(call, 0)));
	LLVMValueRef *parts = values_new(part_count(LLVMTypeOf(call))),
		     *args = values_new(arg_count);
	LLVMTypeRef types[] = { part_type(v, LLVMTypeOf(call), 0),
				part_type(v, LLVMTypeOf(LLVMGetOperand(call, 0)), 0) };
	LLVMValueRef callee = intrinsic->by_result ? ir_intrinsic(intrinsic->name, 2, types) :
						     ir_intrinsic(intrinsic->name, 1, &types[1]);

	for (unsigned int part = 0; part < count; part++) {
		LLVMValueRef result;

		for (unsigned int i = 0; i < arg_count; i++) {
			args[i] = LLVMGetOperand(call, i);
			if (!intrinsic->flag_last || i + 1 < arg_count)
				args[i] = part_of(v, args[i], part);
		}
		result = ir_call(callee, args);
		copy_fast_math(result, call);
		parts[part] = result;
		if (LLVMGetTypeKind(LLVMTypeOf(result)) == LLVMStructTypeKind) {
			parts[part] = LLVMBuildExtractValue(ir.builder, result, 0, "");
			parts[count + part] = LLVMBuildExtractValue(ir.builder, result, 1, "");
		}
	}
	return parts;
}

/* Whether @call is of a SLEEF function from floats to a float, or from doubles to a double. */
static bool is_plain_sleef(LLVMValueRef call)
{
	LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(call));

	if (!ir_calls(call, SLEEF_PREFIX) ||
	    (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind))
		return false;
	for (unsigned int i = 0; i < LLVMGetNumArgOperands(call); i++)
		if (LLVMTypeOf(LLVMGetOperand(call, i)) != LLVMTypeOf(call))
			return false;
	return true;
}

/* Sleef_expf_u10 becomes Sleef_expf8_u10avx2, and Sleef_fmod becomes Sleef_fmodd4_avx2. */
static LLVMValueRef declare_sleef(LLVMValueRef call, unsigned int lanes)
{
	const char *name = ir_name(ir_callee(call));
	const char *accuracy = strchrnul(name + strlen(SLEEF_PREFIX), '_');
	unsigned int arg_count = LLVMGetNumArgOperands(call);
	LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(call), lanes);
	LLVMTypeRef *params = zalloc(arg_count, sizeof(LLVMTypeRef));
	LLVMValueRef function;

	for (unsigned int i = 0; i < arg_count; i++)
		params[i] = type;
	name = format("%.*s%s%u%s%s", (int)(accuracy - name), name,
		      LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMDoubleTypeKind ? "d" : "", lanes,
		      *accuracy ? accuracy : "_", isa->sleef);
	function = ir_declare(name, type, arg_count, params);
	ir_mark_pure(function);
	return function;
}

static LLVMValueRef *widen_sleef(const struct vectoriser *v, LLVMValueRef call)
{
	unsigned int lanes = isa->vector_bytes / ir_size(LLVMTypeOf(call));
	unsigned int arg_count = LLVMGetNumArgOperands(call), pieces = MAX(v->width / lanes, 1);
	LLVMValueRef *args = values_new(arg_count), *results = values_new(pieces);
	/* What an idle lane happens to hold could send SLEEF down a slow path, or a long loop. */
	LLVMValueRef harmless = splat(v, LLVMConstReal(LLVMTypeOf(call), 1));

	for (unsigned int piece = 0; piece < pieces; piece++) {
		for (unsigned int i = 0; i < arg_count; i++) {
			args[i] = part_of(v, LLVMGetOperand(call, i), 0);
			args[i] = LLVMBuildSelect(ir.builder, v->mask, args[i], harmless, "");
			args[i] = slice(args[i], piece * lanes, lanes);
		}
		results[piece] = ir_call(declare_sleef(call, lanes), args);
	}
	results[0] = slice(concatenate(results, pieces), 0, v->width);
	return results;
}

bool has_vector_form(LLVMValueRef call)
{
	return is_plain_sleef(call) || find_intrinsic(ir_callee(call));
}

LLVMValueRef *widen_call(const struct vectoriser *v, LLVMValueRef inst)
{
	const struct intrinsic *intrinsic = find_intrinsic(ir_callee(inst));

	if (intrinsic)
		return widen_intrinsic(v, inst, intrinsic);
	return is_plain_sleef(inst) ? widen_sleef(v, inst) : lane_by_lane(v, inst);
}
