// SPDX-License-Identifier: MIT
/* Geometric functions, on up to four elements. */
#ifndef T
#define FOR_FLOATS "geometric.cl"
#include "each_type.h"
#else

#define EACH_DIMENSION(X) X() X(2) X(3) X(4)

BUILTIN T dot(T p, T q)
{
	return p * q;
}

#define DOT(n, rest, last)                                       \
	BUILTIN T dot(VEC(T, n) p, VEC(T, n) q)                  \
	{                                                        \
		return mad(p.last, q.last, dot(p.rest, q.rest)); \
	}
DOT(2, x, y)
DOT(3, xy, z)
DOT(4, xyz, w)

/* Not fused, so that parallel vectors give exactly zero. */
BUILTIN VEC(T, 3) cross(VEC(T, 3) p, VEC(T, 3) q)
{
	return p.yzx * q.zxy - p.zxy * q.yzx;
}

BUILTIN VEC(T, 4) cross(VEC(T, 4) p, VEC(T, 4) q)
{
	return (VEC(T, 4))(cross(p.xyz, q.xyz), 0);
}

/*
 * Given the sum of a vector's squares, the power of two that keeps the sum from overflowing or
 * underflowing when the vector is scaled by it. @inverse asks for the one that scales it back.
 */
HELPER T safe_scale(T squares, bool inverse)
{
	const T up = BY_PRECISION(0x1p100f, 0x1p600);
	const T down = BY_PRECISION(0x1p-65f, 0x1p-513);
	T if_small = inverse ? 1 / up : up;
	T if_large = inverse ? 1 / down : down;

	return squares < 1 / up ? if_small : squares == INF ? if_large : 1;
}

#define LENGTHS(n)                                                  \
	BUILTIN T length(VEC(T, n) p)                               \
	{                                                           \
		T squares = dot(p, p);                              \
                                                                    \
		p *= safe_scale(squares, false);                    \
		return sqrt(dot(p, p)) * safe_scale(squares, true); \
	}                                                           \
	BUILTIN T distance(VEC(T, n) p, VEC(T, n) q)                \
	{                                                           \
		return length(p - q);                               \
	}
EACH_DIMENSION(LENGTHS)

/* Infinite elements count as one, and the others beside them as zero. */
#define NORMALIZE(n)                                                                   \
	BUILTIN VEC(T, n) normalize(VEC(T, n) p)                                       \
	{                                                                              \
		VEC(T, n) units = copysign(isinf(p) ? (VEC(T, n))1 : (VEC(T, n))0, p); \
		VEC(T, n) scaled = p * safe_scale(dot(p, p), false);                   \
		VEC(T, n) finite = dot(scaled, scaled) == INF ? units : scaled;        \
		T squares = dot(finite, finite);                                       \
                                                                                       \
		return finite * rsqrt(squares == 0 ? 1 : squares);                     \
	}
EACH_DIMENSION(NORMALIZE)

#if BITS == 32
#define FAST(n)                                               \
	BUILTIN T fast_length(VEC(T, n) p)                    \
	{                                                     \
		return sqrt(dot(p, p));                       \
	}                                                     \
	BUILTIN T fast_distance(VEC(T, n) p, VEC(T, n) q)     \
	{                                                     \
		return fast_length(p - q);                    \
	}                                                     \
	BUILTIN VEC(T, n) fast_normalize(VEC(T, n) p)         \
	{                                                     \
		T squares = dot(p, p);                        \
                                                              \
		return p * rsqrt(squares == 0 ? 1 : squares); \
	}
EACH_DIMENSION(FAST)
#endif

#endif
