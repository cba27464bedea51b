/* SPDX-License-Identifier: MIT */
/* What the families of maths functions share. */
#ifndef HALTER_BUILTINS_MATHS_H
#define HALTER_BUILTINS_MATHS_H

#include "library.h"

/* The name of SLEEF's scalar function for T. @accuracy is _u10 or the like, or empty. */
#define SLEEF(name, accuracy) CAT3(Sleef_##name, BY_PRECISION(f, ), accuracy)

/* halter-cc turns a call to one of these into a call to its vector form. */
#define IMPORT_1(name, accuracy) __attribute__((const)) T SLEEF(name, accuracy)(T);
#define IMPORT_2(name, accuracy) __attribute__((const)) T SLEEF(name, accuracy)(T, T);

/* A builtin that is SLEEF's function of the same name, over its whole range. */
#define FROM_SLEEF_1(name, accuracy) IMPORT_1(name, accuracy) UNARY(name, SLEEF(name, accuracy)(x))
#define FROM_SLEEF_2(name, accuracy) \
	IMPORT_2(name, accuracy) BINARY(name, SLEEF(name, accuracy)(x, y))

/*
 * All other forms of a scalar function that stores a second result, a @P, in private memory. It
 * takes @arity arguments of type T before the pointer.
 */
#define WIDEN_STORING(name, arity, P)                  \
	EACH_VECTOR(WIDE_STORING, name, arity, P)      \
	EACH_WIDTH(STORING_IN, global, name, arity, P) \
	EACH_WIDTH(STORING_IN, local, name, arity, P)  \
	EACH_WIDTH(STORING_IN, GENERIC, name, arity, P)

#define PARAMETERS_1(type) type x
#define PARAMETERS_2(type) type x, type y
#define ARGUMENTS_1(part, n) part(n, x)
#define ARGUMENTS_2(part, n) part(n, x), part(n, y)
#define WHOLE(n, x) x

#define WIDE_STORING(n, name, arity, P)                                                \
	BUILTIN VEC(T, n) name(PARAMETERS_##arity(VEC(T, n)), private VEC(P, n) * out) \
	{                                                                              \
		VEC(P, LOW_WIDTH(n)) low;                                              \
		VEC(P, HIGH_WIDTH(n)) high;                                            \
		VEC(T, n)                                                              \
		result = (VEC(T, n))(name(ARGUMENTS_##arity(LOW, n), &low),            \
				     name(ARGUMENTS_##arity(HIGH, n), &high));         \
                                                                                       \
		*out = (VEC(P, n))(low, high);                                         \
		return result;                                                         \
	}

#define STORING_IN(n, space, name, arity, P)                                         \
	BUILTIN VEC(T, n) name(PARAMETERS_##arity(VEC(T, n)), space VEC(P, n) * out) \
	{                                                                            \
		VEC(P, n) second;                                                    \
		VEC(T, n) result = name(ARGUMENTS_##arity(WHOLE, n), &second);       \
                                                                                     \
		*out = second;                                                       \
		return result;                                                       \
	}

/* 2^@n, which must be a normal number. */
#define POWER_OF_TWO(n) FROM_BITS((U)((n) + EXPONENT_BIAS) << FRACTION_BITS)

#endif
