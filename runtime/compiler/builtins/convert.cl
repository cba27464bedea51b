// SPDX-License-Identifier: MIT
/* Explicit conversions from T to each type D. */
#ifndef T
#define FOR_INTEGERS "convert.cl"
#define FOR_FLOATS "convert.cl"
#define FOR_HALF "convert.cl"
#include "each_type.h"
#else

#define EACH_INTEGER(X) X(char) X(uchar) X(short) X(ushort) X(int) X(uint) X(long) X(ulong)

#define CONVERT(D, suffix, value)          \
	BUILTIN D convert_##D##suffix(T x) \
	{                                  \
		return value;              \
	}                                  \
	EACH_VECTOR(CONVERT_PARTS, D, suffix)

#define CONVERT_PARTS(n, D, suffix)                                                  \
	BUILTIN D##n convert_##D##n##suffix(VEC(T, n) x)                             \
	{                                                                            \
		return (D##n)(CAT3(convert_##D, LOW_WIDTH(n), suffix)(LOW(n, x)),    \
			      CAT3(convert_##D, HIGH_WIDTH(n), suffix)(HIGH(n, x))); \
	}

#define AS_FLOAT(suffix, mode, D) CONVERT(D, suffix, convert_##D##suffix((float)x))

/* The power of two just above an integer type's greatest value, which floating type @F can hold. */
#define BEYOND(F, type) (2 * (F)(TRAIT(GREATEST, type) / 2 + 1))

#if FLOATING && BITS == 16
/* A float holds every half. */
#define SATURATED_AS_FLOAT(suffix, mode, D) AS_FLOAT(_sat##suffix, mode, D)
#define INTEGER_AS_FLOAT(D) EACH_ROUNDING(AS_FLOAT, , D) EACH_ROUNDING(SATURATED_AS_FLOAT, , D)
EACH_INTEGER(INTEGER_AS_FLOAT)
EACH_ROUNDING(AS_FLOAT, , half)
EACH_ROUNDING(AS_FLOAT, , float)
EACH_ROUNDING(AS_FLOAT, , double)
#else

#if FLOATING
#define CONVERT_BACK(value) (value)
#define BEYOND_T(D, value) false

/* The cast that follows rounds towards zero. */
HELPER T to_whole(T x, enum rounding mode)
{
	return mode == TO_ZERO	  ? x :
	       mode == TO_NEAREST ? rint(x) :
	       mode == UPWARD	  ? ceil(x) :
				    floor(x);
}

#define SATURATE(D)                                                          \
	HELPER D saturate_##D(T x)                                           \
	{                                                                    \
		bool above = x >= BEYOND(T, D);                              \
		D within = max(above || x != x ? 0 : x, (T)TRAIT(LEAST, D)); \
                                                                             \
		return above ? TRAIT(GREATEST, D) : within;                  \
	}
#else
#define CONVERT_BACK(value) CAT3(convert_, T, _sat)(value)
#define BEYOND_T(D, value) ((value) >= BEYOND(D, T))

HELPER T to_whole(T x, enum rounding mode)
{
	return x;
}

#define SATURATE(D)                                                                               \
	HELPER D saturate_##D(T x)                                                                \
	{                                                                                         \
		const T least = (long)TRAIT(LEAST, D) > (long)LEAST ? (T)TRAIT(LEAST, D) : LEAST; \
		const T greatest = (ulong)TRAIT(GREATEST, D) < (ulong)GREATEST ?                  \
					   (T)TRAIT(GREATEST, D) :                                \
					   GREATEST;                                              \
                                                                                                  \
		return clamp(x, least, greatest);                                                 \
	}
#endif

#define TO_INTEGER_ROUNDED(suffix, mode, D)   \
	CONVERT(D, suffix, to_whole(x, mode)) \
	CONVERT(D, _sat##suffix, saturate_##D(to_whole(x, mode)))
#define TO_INTEGER(D) SATURATE(D) EACH_ROUNDING(TO_INTEGER_ROUNDED, TO_ZERO, D)
EACH_INTEGER(TO_INTEGER)

/*
 * Rounds to nearest, and converts back to see which way that went. If it was the wrong way, the
 * neighbour is right, and that is one step away in the bits. Only rounding up can leave T's range.
 */
#define ROUND_TO(D)                                                              \
	HELPER D round_to_##D(T x, enum rounding mode)                           \
	{                                                                        \
		D nearest = x;                                                   \
                                                                                 \
		if (mode == TO_NEAREST)                                          \
			return nearest;                                          \
                                                                                 \
		T back = CONVERT_BACK(nearest);                                  \
		bool above = (back > x) | BEYOND_T(D, nearest);                  \
		bool below = back < x;                                           \
		bool negative = x < 0;                                           \
		int too_large = negative ? below : above;                        \
		int too_small = negative ? above : below;                        \
		int step = rounds_away(mode, negative) ? too_small : -too_large; \
                                                                                 \
		return AS(D, AS(TRAIT(SIGNED, D), nearest) + step);              \
	}

#define TO_FLOATING_ROUNDED(suffix, mode, D) CONVERT(D, suffix, round_to_##D(x, mode))
#define TO_FLOATING(D) ROUND_TO(D) EACH_ROUNDING(TO_FLOATING_ROUNDED, TO_NEAREST, D)
TO_FLOATING(float)
TO_FLOATING(double)

#if FLOATING
#include "to_half.h"

/* CPUs have an instruction only for this one case. */
#define TO_HALF(suffix, mode) \
	CONVERT(half, suffix, \
		BITS == 32 && mode == TO_NEAREST ? (half)x : as_half(to_half(x, mode)))
EACH_ROUNDING(TO_HALF, TO_NEAREST)
#else
/* An integer that a float does not hold is far beyond the greatest half. */
EACH_ROUNDING(AS_FLOAT, , half)
#endif

#undef SATURATE
#undef CONVERT_BACK
#undef BEYOND_T
#endif
#endif
