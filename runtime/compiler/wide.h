/* SPDX-License-Identifier: MIT */
/* The vectoriser's state, and its values: those of a work-item, for a whole sub-group. */
#ifndef HALTER_COMPILER_WIDE_H
#define HALTER_COMPILER_WIDE_H

#include "shape.h"

/*
 * A value that is not exactly strided has one part for each scalar in its type, four for a float4,
 * and each part is a vector with an element for each lane.
 */
struct wide {
	LLVMValueRef base; /* if strided */
	LLVMValueRef guard; /* if guarded */
	LLVMValueRef *parts;
	/* If guarded and without parts: how many instructions it takes to make them where used. */
	unsigned int deferred;
};

struct vectoriser {
	struct shapes shapes;
	unsigned int width;
	struct map values; /* of the work-item's function, to struct wide */
	LLVMValueRef mask; /* the lanes that are in the current block: at least one */
	LLVMBasicBlockRef start_again; /* where a failed hope leads */
};

/* wide.c. Each @value is one of the work-item's function; code goes to the builder. */
LLVMTypeRef member_type(LLVMTypeRef type, unsigned int member);
unsigned int part_count(LLVMTypeRef type);
LLVMTypeRef part_type(const struct vectoriser *v, LLVMTypeRef type, unsigned int part);
struct wide *wide_define(struct vectoriser *v, LLVMValueRef value);
LLVMValueRef base_of(const struct vectoriser *v, LLVMValueRef value);
LLVMValueRef guard_of(const struct vectoriser *v, LLVMValueRef value);
LLVMValueRef part_of(const struct vectoriser *v, LLVMValueRef value, unsigned int part);
LLVMValueRef *parts_of(const struct vectoriser *v, LLVMValueRef value);
/* The base if @value is uniform, or else the part: for the operands that LLVM lets be either. */
LLVMValueRef base_or_part(const struct vectoriser *v, LLVMValueRef value, unsigned int part);

/* Between an ordinary value and the scalars in it. */
LLVMValueRef scalar_in(LLVMValueRef whole, unsigned int part);
LLVMValueRef lane_value(LLVMTypeRef type, const LLVMValueRef *parts, LLVMValueRef lane);

LLVMValueRef splat(const struct vectoriser *v, LLVMValueRef scalar);
/* @count elements of @a and then @b, which may be NULL. */
LLVMValueRef shuffle(LLVMValueRef a, LLVMValueRef b, const int *indices, unsigned int count);
/* @count elements from @first on, round and round. */
LLVMValueRef slice(LLVMValueRef vector, unsigned int first, unsigned int count);
/* Each lane gets the value of the one @distance below it, or else the first of @fill. */
LLVMValueRef shift_lanes(const struct vectoriser *v, LLVMValueRef values, LLVMValueRef fill,
			 unsigned int distance);
LLVMValueRef concatenate(const LLVMValueRef *vectors, unsigned int count);

/*
 * weave.c: between parts and memory order, where a lane's parts are together and lanes are @step
 * elements apart, the last one first if that is negative. The gaps are zeros.
 */
LLVMValueRef weave(const struct vectoriser *v, const LLVMValueRef *parts, unsigned int count,
		   int step);
LLVMValueRef *unweave(const struct vectoriser *v, LLVMValueRef woven, int step);

/* @mask as an integer, with a bit for each lane. */
LLVMValueRef mask_bits(const struct vectoriser *v, LLVMValueRef mask);
LLVMValueRef has_all_lanes(const struct vectoriser *v);

/* widen.c: any instruction but a phi or a terminator. */
void widen(struct vectoriser *v, LLVMValueRef inst);
/* widen.c: the parts of its result. */
LLVMValueRef *widen_parts(const struct vectoriser *v, LLVMValueRef inst);
/* widen.c: @inst's operation on other operands, with no flag that could make poison. */
LLVMValueRef build_like(LLVMValueRef inst, LLVMValueRef *operands, LLVMTypeRef type);
void copy_fast_math(LLVMValueRef to, LLVMValueRef from);

/* guard.c: the base and the guard of a strided instruction. */
void widen_strided(const struct vectoriser *v, LLVMValueRef inst, struct wide *result);

/* across.c */
void widen_across(const struct vectoriser *v, LLVMValueRef call, struct wide *result);

/* These return the parts of the result. */
LLVMValueRef *widen_access(const struct vectoriser *v, LLVMValueRef inst);
LLVMValueRef *widen_call(const struct vectoriser *v, LLVMValueRef inst);
LLVMValueRef *combine_atomics(const struct vectoriser *v, LLVMValueRef inst);
LLVMValueRef *lane_by_lane(const struct vectoriser *v, LLVMValueRef inst);

/* replicate.c: a loop over the lanes that are switched on. Its body goes between the two calls. */
struct lane_loop {
	LLVMValueRef lane, remaining;
	LLVMBasicBlockRef head;
};

struct lane_loop begin_lanes(const struct vectoriser *v);
void end_lanes(const struct lane_loop *loop);
/* Puts @vector on the stack before such a loop, for lane_of() to take elements from. */
LLVMValueRef lay_down(LLVMValueRef vector);
LLVMValueRef lane_of(LLVMValueRef laid_down, LLVMValueRef lane);

#endif
