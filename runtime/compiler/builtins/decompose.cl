// SPDX-License-Identifier: MIT
/* The maths functions that take a number apart or put one together. All are exact. */
#ifndef T
#include "maths.h"
#define FOR_FLOATS "decompose.cl"
#define FOR_HALF "decompose.cl"
#include "each_type.h"
#else

HELPER bool has_exponent(T x)
{
	return (x != 0) & isfinite(x);
}

BUILTIN T frexp(T x, private int *exponent)
{
	int shift = fabs(x) < LEAST_NORMAL ? FRACTION_BITS : 0;
	U bits = AS(U, (x * POWER_OF_TWO(shift)));
	int biased = (bits & ~SIGN_BIT) >> FRACTION_BITS;
	T fraction = FROM_BITS((bits & (SIGN_BIT | FRACTION_MASK)) | AS(U, (T)0.5));
	bool splits = has_exponent(x);

	*exponent = splits ? biased - (EXPONENT_BIAS - 1) - shift : 0;
	return splits ? fraction : x;
}
WIDEN_STORING(frexp, 1, int)

/* The first product is exact, so a subnormal result is rounded only once. */
BUILTIN T ldexp(T x, int n)
{
	const int reach = 2 * (EXPONENT_BIAS - 2);
	int exponent;
	T fraction = frexp(x, &exponent);
	int total = clamp(add_sat(exponent, n), -reach, reach);
	int first = total >> 1;

	return fraction * POWER_OF_TWO(first) * POWER_OF_TWO(total - first);
}
WIDEN_2(T, ldexp, T, int)
WIDEN_SCALAR_SECOND(ldexp, int)

BUILTIN int ilogb(T x)
{
	int special = x == 0 ? FP_ILOGB0 : x != x ? FP_ILOGBNAN : INT_MAX;
	int exponent;

	frexp(x, &exponent);
	exponent--;
	return has_exponent(x) ? exponent : special;
}
WIDEN_1(int, ilogb, T)

BUILTIN T logb(T x)
{
	T special = x == 0 ? -INF : x * x;
	T exponent = ilogb(x);

	return has_exponent(x) ? exponent : special;
}
WIDEN_1(T, logb, T)

BUILTIN T modf(T x, private T *whole)
{
	T truncated = trunc(x);

	*whole = truncated;
	return copysign(isinf(x) ? 0 : x - truncated, x);
}
WIDEN_STORING(modf, 1, T)

BUILTIN T fract(T x, private T *whole)
{
	const T below_one = FROM_BITS(AS(U, (T)1) - 1);
	T floored = floor(x);
	T rest = min(x - floored, below_one);
	T zero = copysign((T)0, x);

	*whole = floored;
	return (x == 0) | isinf(x) ? zero : rest;
}
WIDEN_STORING(fract, 1, T)

BUILTIN T nan(U code)
{
	const U quiet = (U)1 << (FRACTION_BITS - 1);

	return FROM_BITS(AS(U, INF) | quiet | (code & FRACTION_MASK));
}
WIDEN_1(T, nan, U)

BUILTIN T nextafter(T x, T y)
{
	T least = copysign(FROM_BITS(1), y);
	T neighbour = FROM_BITS(AS(S, x) + ((x < y) == (x > 0) ? 1 : -1));
	T next = x == 0 ? least : neighbour;

	return isunordered(x, y) ? x + y : x == y ? y : next;
}
WIDEN_2(T, nextafter, T, T)

#endif
