// SPDX-License-Identifier: MIT
/* Integer functions. The library is built with -fwrapv, so signed arithmetic wraps. */
#ifndef T
#define FOR_INTEGERS "integer.cl"
#include "each_type.h"
#else

#define WIDER CAT(WIDER_, T)
#define WIDER_char short
#define WIDER_uchar ushort
#define WIDER_short int
#define WIDER_ushort uint
#define WIDER_int long
#define WIDER_uint ulong

BUILTIN U abs(T x)
{
#if LEAST < 0
	return __builtin_elementwise_abs(x);
#else
	return x;
#endif
}
WIDEN_1(U, abs, T)

BUILTIN U abs_diff(T x, T y)
{
	return max(x, y) - min(x, y);
}
WIDEN_2(U, abs_diff, T, T)

#if BITS < 32
/* Clang's saturating builtins promote their operands to int in some versions. */
BINARY(add_sat, clamp(x + y, LEAST, GREATEST))
BINARY(sub_sat, clamp(x - y, LEAST, GREATEST))
#else
BINARY(add_sat, __builtin_elementwise_add_sat(x, y))
BINARY(sub_sat, __builtin_elementwise_sub_sat(x, y))
#endif

BINARY(hadd, (x & y) + ((x ^ y) >> 1))
BINARY(rhadd, (x | y) - ((x ^ y) >> 1))
BINARY(rotate, CAT(__builtin_rotateleft, BITS)(x, y))
UNARY(clz, __builtin_clzg((U)x, BITS))
UNARY(ctz, __builtin_ctzg((U)x, BITS))
UNARY(popcount, __builtin_popcountg((U)x))

#if BITS < 64
BINARY(mul_hi, ((WIDER)x * y) >> BITS)

BUILTIN T mad_sat(T x, T y, T z)
{
	WIDER exact = (WIDER)x * y + z;

	return CAT3(convert_, T, _sat)(exact);
}
WIDEN_3(T, mad_sat, T, T, T)

BUILTIN WIDER upsample(T high, U low)
{
	return (WIDER)high << BITS | low;
}
WIDEN_2(WIDER, upsample, T, U)
#else
/* Long multiplication in base 2^32. The upper digits carry the signs. */
BUILTIN T mul_hi(T x, T y)
{
	T x0 = (uint)x, x1 = x >> 32;
	T y0 = (uint)y, y1 = y >> 32;
	T first = x1 * y0 + (T)((U)(x0 * y0) >> 32);
	T second = x0 * y1 + (uint)first;

	return x1 * y1 + (first >> 32) + (second >> 32);
}
WIDEN_2(T, mul_hi, T, T)

/* The sum has 128 bits. It fits if its upper half only extends its lower half. */
BUILTIN T mad_sat(T x, T y, T z)
{
	T low = x * y + z;
	T high = mul_hi(x, y) + ((U)low < (U)z);

#if LEAST < 0
	high += z >> 63;
	return high == low >> 63 ? low : (high >> 63) ^ GREATEST;
#else
	return high ? GREATEST : low;
#endif
}
WIDEN_3(T, mad_sat, T, T, T)
#endif

TERNARY(mad_hi, mul_hi(x, y) + z)

#if BITS == 32
/* The result for operands beyond 24 bits is the implementation's choice. */
BINARY(mul24, (x * y))
TERNARY(mad24, (x * y + z))
#endif

#endif
