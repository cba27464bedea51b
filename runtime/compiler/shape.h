/* SPDX-License-Identifier: MIT */
/* How each value differs between the lanes of a sub-group. */
#ifndef HALTER_COMPILER_SHAPE_H
#define HALTER_COMPILER_SHAPE_H

#include "kernel.h"
#include "plan.h"

/*
 * A strided value is, in lane i, a base plus i strides, in the arithmetic of its type. Uniform is
 * stride 0. A guarded value is strided only when a scalar test says so at run time, which is how an
 * int index that might wrap, or a clamped one, still gives a plain vector access nearly always.
 */
struct shape {
	enum {
		SHAPE_UNKNOWN,
		SHAPE_STRIDED,
		SHAPE_VARYING
	} kind;
	bool guarded;
	int64_t stride;
};

struct shapes {
	struct plan plan;
	unsigned int width;
	bool spans_rows;
	struct map hoped; /* the instructions whose own tests are taken to hold */
	struct map by_value;
};

/* Also settles the plan, since shapes and divergent branches depend on each other. */
struct shapes find_shapes(const struct kernel *kernel, unsigned int width, struct map hoped);
struct shape shape_of(const struct shapes *shapes, LLVMValueRef value);

static inline bool is_exact(struct shape shape)
{
	return shape.kind == SHAPE_STRIDED && !shape.guarded;
}

static inline bool is_uniform(struct shape shape)
{
	return is_exact(shape) && !shape.stride;
}

/* What must hold of the base of operand 0 for an instruction's result to be strided. */
enum stride_test {
	TEST_NONE,
	TEST_WRAP, /* no lane passes the end of the signed or unsigned range */
	TEST_LOW_BITS, /* no lane carries out of the low @bits */
	TEST_PERIOD, /* all lanes lie between two multiples of operand 1 */
	TEST_CHOSEN, /* a minimum or maximum picks operand 0 in all lanes */
	TEST_PICKED, /* a select picks its second operand, or if swapped its third */
	TEST_AGREE, /* a comparison is the same in all lanes */
	/* As TEST_LOW_BITS, and operand 1 has those bits all clear; or all set; or shifts them out. */
	TEST_BITS_CLEAR,
	TEST_BITS_SET,
	TEST_BITS_GONE,
};

struct stride_rule {
	struct shape shape;
	enum stride_test test;
	unsigned int bits;
	bool is_signed;
	bool swapped; /* read operand 1 for operand 0 and the reverse */
	LLVMIntPredicate chosen; /* how operand 0 then compares with operand 1 */
};

/* stride.c: for an instruction whose operands are all strided, and not all uniform. */
struct stride_rule stride_rule(const struct shapes *shapes, LLVMValueRef inst);

/* How a load or a store that is not uniform is done. */
struct access {
	enum {
		ACCESS_ONE_PLACE, /* all lanes have one address */
		ACCESS_SPAN, /* whole vectors, with the lanes @step elements apart */
		ACCESS_SCATTERED,
		ACCESS_EACH_LANE,
	} kind;
	int step;
	bool guarded; /* scattered when the address's guard fails */
	LLVMValueRef address;
	LLVMTypeRef element;
	unsigned int count; /* of elements for each lane */
};

/* across.c */
struct shape across_shape(const struct shapes *shapes, LLVMValueRef call);

/* hope.c: the shapes for a sub-group that starts again if a test fails. False if none is worth it. */
bool find_hopeful_shapes(const struct kernel *kernel, struct shapes *shapes);

/* remarks.c: on a kernel whose width is 1, with the shapes that it would have had. */
void remark_on_scalars(const struct kernel *kernel, const struct shapes *shapes);

/* strips.c: the most work-groups in a strip, once the width is chosen. */
unsigned int strip_groups(const struct kernel *kernel, const struct shapes *shapes);

/* calls.c */
bool has_vector_form(LLVMValueRef call);

/* combine.c: whether the lanes' atomic operations can be one. */
bool can_combine(const struct shapes *shapes, LLVMValueRef inst);

/* merge.c: whether @inst is an access that gains from being done with its neighbours. */
bool is_worth_merging(const struct shapes *shapes, LLVMValueRef inst);

/* rows.c: returns whether it has changed the function, whose shapes must then be found again. */
bool unroll_rows(const struct shapes *shapes);

/* cost.c: for one work-item. @shapes may be those of another width. */
double cost_at_width(const struct shapes *shapes, unsigned int width);

/* memory.c. A plain element is a scalar that fills its 1 to 8 bytes. */
bool is_plain_element(LLVMTypeRef type);
struct access classify_access(const struct shapes *shapes, LLVMValueRef inst);

#endif
