// SPDX-License-Identifier: MIT
/* Common functions, with min, max and clamp for the integers too. */
#ifndef T
#define FOR_INTEGERS "common.cl"
#define FOR_FLOATS "common.cl"
#define FOR_HALF "common.cl"
#include "each_type.h"
#else

#if FLOATING
/* The specification's own definitions, which are one instruction where fmin and fmax are not. */
BINARY(min, y < x ? y : x)
BINARY(max, x < y ? y : x)
TERNARY(clamp, fmin(fmax(x, y), z))
#else
BINARY(min, __builtin_elementwise_min(x, y))
BINARY(max, __builtin_elementwise_max(x, y))
TERNARY(clamp, min(max(x, y), z))
#endif

WIDEN_SCALAR_SECOND(min, T)
WIDEN_SCALAR_SECOND(max, T)

#define CLAMP_TO_SCALARS(n)                                             \
	BUILTIN VEC(T, n) clamp(VEC(T, n) x, T least, T greatest)       \
	{                                                               \
		return clamp(x, (VEC(T, n))least, (VEC(T, n))greatest); \
	}
EACH_VECTOR(CLAMP_TO_SCALARS)

#if FLOATING
UNARY(degrees, (W)(180 / M_PI) * x)
UNARY(radians, (W)(M_PI / 180) * x)
TERNARY(mix, mad((W)y - x, (W)z, (W)x))
BINARY(step, y < x ? (T)0 : (T)1)

BUILTIN T sign(T x)
{
	T unit = copysign(x == 0 ? (T)0 : (T)1, x);

	return x != x ? 0 : unit;
}
WIDEN_1(T, sign, T)

BUILTIN T smoothstep(T from, T to, T x)
{
	W t = clamp(((W)x - from) / ((W)to - from), (W)0, (W)1);

	return t * t * mad(t, (W)-2, (W)3);
}
WIDEN_3(T, smoothstep, T, T, T)

#define BLEND_BY_SCALARS(n)                                           \
	BUILTIN VEC(T, n) mix(VEC(T, n) x, VEC(T, n) y, T weight)     \
	{                                                             \
		return mix(x, y, (VEC(T, n))weight);                  \
	}                                                             \
	BUILTIN VEC(T, n) step(T edge, VEC(T, n) x)                   \
	{                                                             \
		return step((VEC(T, n))edge, x);                      \
	}                                                             \
	BUILTIN VEC(T, n) smoothstep(T from, T to, VEC(T, n) x)       \
	{                                                             \
		return smoothstep((VEC(T, n))from, (VEC(T, n))to, x); \
	}
EACH_VECTOR(BLEND_BY_SCALARS)
#endif

#endif
