// SPDX-License-Identifier: MIT
/* Relational functions. Like the operators, they give 1 for a true scalar and -1 for an element. */
#ifndef T
#define FOR_INTEGERS "relational.cl"
#define FOR_FLOATS "relational.cl"
#define FOR_HALF "relational.cl"
#include "each_type.h"
#else

#define BITWISE(n)                                                                       \
	BUILTIN VEC(T, n) bitselect(VEC(T, n) a, VEC(T, n) b, VEC(T, n) mask)            \
	{                                                                                \
		VEC(U, n) differences = AS(VEC(U, n), a) ^ AS(VEC(U, n), b);             \
		VEC(U, n) bits = AS(VEC(U, n), a) ^ (differences & AS(VEC(U, n), mask)); \
                                                                                         \
		return AS(VEC(T, n), bits);                                              \
	}
EACH_WIDTH(BITWISE)

/* ?: tests a scalar against zero and an element by its top bit, just as select() must. */
#define SELECT(n, C)                                                            \
	BUILTIN VEC(T, n) select(VEC(T, n) a, VEC(T, n) b, VEC(C, n) condition) \
	{                                                                       \
		return condition ? b : a;                                       \
	}
EACH_WIDTH(SELECT, S)
EACH_WIDTH(SELECT, U)

#if FLOATING
#define TRUTH(n) TRUTH_##n
#define TRUTH_ int
#define TRUTH_2 VEC(S, 2)
#define TRUTH_3 VEC(S, 3)
#define TRUTH_4 VEC(S, 4)
#define TRUTH_8 VEC(S, 8)
#define TRUTH_16 VEC(S, 16)

#define COMPARE(n, name, value)                         \
	BUILTIN TRUTH(n) name(VEC(T, n) x, VEC(T, n) y) \
	{                                               \
		return value;                           \
	}
EACH_WIDTH(COMPARE, isequal, x == y)
EACH_WIDTH(COMPARE, isnotequal, x != y)
EACH_WIDTH(COMPARE, isgreater, x > y)
EACH_WIDTH(COMPARE, isgreaterequal, x >= y)
EACH_WIDTH(COMPARE, isless, x < y)
EACH_WIDTH(COMPARE, islessequal, x <= y)
EACH_WIDTH(COMPARE, islessgreater, (x < y) | (x > y))
EACH_WIDTH(COMPARE, isordered, (x == x) & (y == y))
EACH_WIDTH(COMPARE, isunordered, (x != x) | (y != y))

#define CLASSIFY(n, name, value)           \
	BUILTIN TRUTH(n) name(VEC(T, n) x) \
	{                                  \
		return value;              \
	}
EACH_WIDTH(CLASSIFY, isfinite, fabs(x) < INF)
EACH_WIDTH(CLASSIFY, isinf, fabs(x) == INF)
EACH_WIDTH(CLASSIFY, isnan, x != x)
EACH_WIDTH(CLASSIFY, isnormal, isfinite(x) & (fabs(x) >= LEAST_NORMAL))

#define SIGNBIT(n) CLASSIFY(n, signbit, AS(VEC(S, n), x) < (S)0)
EACH_WIDTH(SIGNBIT)

#elif LEAST < 0
#define REDUCE(name, op)      \
	BUILTIN int name(T x) \
	{                     \
		return x < 0; \
	}                     \
	EACH_VECTOR(REDUCE_PARTS, name, op)
#define REDUCE_PARTS(n, name, op)                           \
	BUILTIN int name(VEC(T, n) x)                       \
	{                                                   \
		return name(LOW(n, x)) op name(HIGH(n, x)); \
	}
REDUCE(any, |)
REDUCE(all, &)
#endif

#endif
