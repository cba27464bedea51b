// SPDX-License-Identifier: MIT
/* The maths functions that are an instruction or a few. */
#ifndef T
#define FOR_FLOATS "arithmetic.cl"
#define FOR_HALF "arithmetic.cl"
#include "each_type.h"
#else

/*
 * LLVM would do these operations on the half itself, and then one element at a time. Clearing a bit
 * that is already clear hides where the float came from.
 */
HELPER W widen(T x)
{
	return BITS == 16 ? as_float(as_uint((float)x) & ~1u) : (W)x;
}

UNARY(ceil, __builtin_elementwise_ceil(widen(x)))
UNARY(floor, __builtin_elementwise_floor(widen(x)))
UNARY(trunc, __builtin_elementwise_trunc(widen(x)))
UNARY(rint, __builtin_elementwise_rint(widen(x)))
UNARY(round, __builtin_elementwise_round(widen(x)))
UNARY(fabs, __builtin_elementwise_abs(x))
UNARY(sqrt, __builtin_elementwise_sqrt(widen(x)))
UNARY(rsqrt, 1 / sqrt(widen(x)))
BINARY(copysign, __builtin_elementwise_copysign(x, y))
BINARY(fdim, x <= y ? 0 : x - y)
BINARY(fmin, BY_PRECISION(__builtin_fminf, __builtin_fmin)(widen(x), widen(y)))
BINARY(fmax, BY_PRECISION(__builtin_fmaxf, __builtin_fmax)(widen(x), widen(y)))

#if BITS == 16
/* A float would round twice. A double is inexact only for a sum that is very near z. */
TERNARY(fma, convert_half((double)x *y + z))
#else
TERNARY(fma, __builtin_elementwise_fma(x, y, z))
#endif

WIDEN_SCALAR_SECOND(fmin, T)
WIDEN_SCALAR_SECOND(fmax, T)

BUILTIN T mad(T x, T y, T z)
{
#pragma OPENCL FP_CONTRACT ON
	return x * y + z;
}
WIDEN_3(T, mad, T, T, T)

HELPER T by_order(T left, T right, T if_less, T if_greater, T otherwise)
{
	return left < right ? if_less : left > right ? if_greater : otherwise;
}

BINARY(minmag, by_order(fabs(x), fabs(y), x, y, fmin(x, y)))
BINARY(maxmag, by_order(fabs(x), fabs(y), y, x, fmax(x, y)))

#endif
