/* SPDX-License-Identifier: MIT */
/*
 * What every family of builtins is written with. Most are templates, which each_type.h includes
 * once for each scalar type, with T naming it.
 */
#ifndef HALTER_BUILTINS_LIBRARY_H
#define HALTER_BUILTINS_LIBRARY_H

/* Declared on demand, a name's other overloads would be hidden by the first that is defined. */
#include <opencl-c.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILTIN __attribute__((overloadable))
#define HELPER static inline __attribute__((overloadable))

#define PASTE(a, b) a##b
#define CAT(a, b) PASTE(a, b)
#define CAT3(a, b, c) CAT(CAT(a, b), c)

/* The vector of @n elements of @type; the scalar if @n is empty. */
#define VEC(type, n) CAT(type, n)
#define AS(type, x) __builtin_astype(x, type)

/* Signed and unsigned integer of the same size, bits, and an integer's least and greatest value. */
#define TRAITS_char char, uchar, 8, CHAR_MIN, CHAR_MAX
#define TRAITS_uchar char, uchar, 8, 0, UCHAR_MAX
#define TRAITS_short short, ushort, 16, SHRT_MIN, SHRT_MAX
#define TRAITS_ushort short, ushort, 16, 0, USHRT_MAX
#define TRAITS_int int, uint, 32, INT_MIN, INT_MAX
#define TRAITS_uint int, uint, 32, 0, UINT_MAX
#define TRAITS_long long, ulong, 64, LONG_MIN, LONG_MAX
#define TRAITS_ulong long, ulong, 64, 0, ULONG_MAX
#define TRAITS_half short, ushort, 16, , /* no limits */
#define TRAITS_float int, uint, 32, , /* no limits */
#define TRAITS_double long, ulong, 64, , /* no limits */

#define TRAIT_SIGNED(s, u, bits, least, greatest) s
#define TRAIT_UNSIGNED(s, u, bits, least, greatest) u
#define TRAIT_BITS(s, u, bits, least, greatest) bits
#define TRAIT_LEAST(s, u, bits, least, greatest) least
#define TRAIT_GREATEST(s, u, bits, least, greatest) greatest
#define APPLY(macro, ...) macro(__VA_ARGS__)
#define TRAIT(name, type) APPLY(TRAIT_##name, CAT(TRAITS_, type))

#define S TRAIT(SIGNED, T)
#define U TRAIT(UNSIGNED, T)
#define BITS TRAIT(BITS, T)
#define LEAST TRAIT(LEAST, T)
#define GREATEST TRAIT(GREATEST, T)
#define SIGN_BIT ((U)1 << (BITS - 1))

/* Of a floating T. What takes several steps is worked out in W, which for a half is a float. */
#define BY_FORMAT(binary16, binary32, binary64) CAT(FORMAT_, T)(binary16, binary32, binary64)
#define FORMAT_half(binary16, binary32, binary64) binary16
#define FORMAT_float(binary16, binary32, binary64) binary32
#define FORMAT_double(binary16, binary32, binary64) binary64
#define BY_PRECISION(single, twice) BY_FORMAT(single, single, twice)
#define W BY_PRECISION(float, double)
#define FRACTION_BITS BY_FORMAT(10, 23, 52)
#define FRACTION_MASK (((U)1 << FRACTION_BITS) - 1)
#define EXPONENT_BIAS BY_FORMAT(15, 127, 1023)
#define LEAST_NORMAL BY_FORMAT(HALF_MIN, FLT_MIN, DBL_MIN)
#define FROM_BITS(bits) AS(T, (U)(bits))
#define PI BY_PRECISION(M_PI_F, M_PI)
#define INF ((T)INFINITY)
#define QUIET_NAN ((T)NAN)

/* X(n, ...) for the scalar, whose n is empty, and for each vector. */
#define EACH_WIDTH(X, ...) X(, ##__VA_ARGS__) EACH_VECTOR(X, ##__VA_ARGS__)
#define EACH_VECTOR(X, ...) \
	X(2, ##__VA_ARGS__) \
	X(3, ##__VA_ARGS__) X(4, ##__VA_ARGS__) X(8, ##__VA_ARGS__) X(16, ##__VA_ARGS__)

/* The library is built without the keyword, so that a plain pointer in it stays private. */
#define GENERIC __attribute__((opencl_generic))

/* X(space, ...) for each address space that can be written. */
#define EACH_SPACE(X, ...)       \
	X(global, ##__VA_ARGS__) \
	X(local, ##__VA_ARGS__) X(private, ##__VA_ARGS__) X(GENERIC, ##__VA_ARGS__)

/* The two parts of a vector of @n elements, and their widths. */
#define LOW(n, x) (x).LOW_##n
#define LOW_2 lo
#define LOW_3 s01
#define LOW_4 lo
#define LOW_8 lo
#define LOW_16 lo
#define HIGH(n, x) (x).HIGH_##n
#define HIGH_2 hi
#define HIGH_3 s2
#define HIGH_4 hi
#define HIGH_8 hi
#define HIGH_16 hi
#define LOW_WIDTH(n) LOW_WIDTH_##n
#define LOW_WIDTH_2
#define LOW_WIDTH_3 2
#define LOW_WIDTH_4 2
#define LOW_WIDTH_8 4
#define LOW_WIDTH_16 8
#define HIGH_WIDTH(n) HIGH_WIDTH_##n
#define HIGH_WIDTH_2
#define HIGH_WIDTH_3
#define HIGH_WIDTH_4 2
#define HIGH_WIDTH_8 4
#define HIGH_WIDTH_16 8

/*
 * The vector forms of a scalar function, given its result's and its arguments' types. Each calls
 * the forms for its two parts, which keeps the library small.
 */
#define WIDEN_1(R, name, A) EACH_VECTOR(WIDE_1, R, name, A)
#define WIDE_1(n, R, name, A)                                          \
	BUILTIN VEC(R, n) name(VEC(A, n) a)                            \
	{                                                              \
		return (VEC(R, n))(name(LOW(n, a)), name(HIGH(n, a))); \
	}

#define WIDEN_2(R, name, A, B) EACH_VECTOR(WIDE_2, R, name, A, B)
#define WIDE_2(n, R, name, A, B)                                                              \
	BUILTIN VEC(R, n) name(VEC(A, n) a, VEC(B, n) b)                                      \
	{                                                                                     \
		return (VEC(R, n))(name(LOW(n, a), LOW(n, b)), name(HIGH(n, a), HIGH(n, b))); \
	}

#define WIDEN_3(R, name, A, B, C) EACH_VECTOR(WIDE_3, R, name, A, B, C)
#define WIDE_3(n, R, name, A, B, C)                                           \
	BUILTIN VEC(R, n) name(VEC(A, n) a, VEC(B, n) b, VEC(C, n) c)         \
	{                                                                     \
		return (VEC(R, n))(name(LOW(n, a), LOW(n, b), LOW(n, c)),     \
				   name(HIGH(n, a), HIGH(n, b), HIGH(n, c))); \
	}

/* All widths of a function from T to T whose scalar form is @value, in terms of x, y and z. */
#define UNARY(name, value)    \
	BUILTIN T name(T x)   \
	{                     \
		return value; \
	}                     \
	WIDEN_1(T, name, T)

#define BINARY(name, value)      \
	BUILTIN T name(T x, T y) \
	{                        \
		return value;    \
	}                        \
	WIDEN_2(T, name, T, T)

#define TERNARY(name, value)          \
	BUILTIN T name(T x, T y, T z) \
	{                             \
		return value;         \
	}                             \
	WIDEN_3(T, name, T, T, T)

/* The forms that take a vector and then a scalar of type @B for all of its elements. */
#define WIDEN_SCALAR_SECOND(name, B) EACH_VECTOR(WIDE_SCALAR_SECOND, name, B)
#define WIDE_SCALAR_SECOND(n, name, B)           \
	BUILTIN VEC(T, n) name(VEC(T, n) x, B y) \
	{                                        \
		return name(x, (VEC(B, n))y);    \
	}

enum rounding {
	TO_NEAREST,
	TO_ZERO,
	UPWARD,
	DOWNWARD
};

/* X(suffix, mode, ...) for each way to name a rounding mode. No suffix means @usual. */
#define EACH_ROUNDING(X, usual, ...)       \
	X(, usual, ##__VA_ARGS__)          \
	X(_rte, TO_NEAREST, ##__VA_ARGS__) \
	X(_rtz, TO_ZERO, ##__VA_ARGS__)    \
	X(_rtp, UPWARD, ##__VA_ARGS__)     \
	X(_rtn, DOWNWARD, ##__VA_ARGS__)

/* Whether @mode takes every inexact value of this sign away from zero. */
HELPER bool rounds_away(enum rounding mode, bool negative)
{
	return mode == (negative ? DOWNWARD : UPWARD);
}

#endif
