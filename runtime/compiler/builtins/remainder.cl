// SPDX-License-Identifier: MIT
/* Remainders, all exact. */
#ifndef T
#include "maths.h"
#define FOR_FLOATS "remainder.cl"
#include "each_type.h"
#else

IMPORT_2(fmod, )

/*
 * SLEEF needs a quotient that T can hold. A larger one is cut down first, by multiples of y, in
 * two steps of a third of the widest span of exponents. A multiple that overflows changes nothing.
 */
BUILTIN T fmod(T x, T y)
{
	const T step = BY_PRECISION(0x1p93f, 0x1p700);

	if (fabs(x) > fabs(y) * step) {
		x = SLEEF(fmod, )(x, y * step * step);
		x = SLEEF(fmod, )(x, y * step);
	}
	return SLEEF(fmod, )(x, y);
}
WIDEN_2(T, fmod, T, T)

/* One step of long division. The difference is exact, as @rest is below twice @divisor. */
HELPER T take(T rest, T divisor, private int *quotient)
{
	bool fits = rest >= divisor;

	*quotient = 2 * *quotient + fits;
	return fits ? rest - divisor : rest;
}

/* The specification asks for the quotient's seven lowest bits. */
BUILTIN T remquo(T x, T y, private int *quotient)
{
	T divisor = fabs(y);
	T rest = fmod(fabs(x), 128 * divisor);
	int count = 0;

	rest = take(rest, 64 * divisor, &count);
	rest = take(rest, 32 * divisor, &count);
	rest = take(rest, 16 * divisor, &count);
	rest = take(rest, 8 * divisor, &count);
	rest = take(rest, 4 * divisor, &count);
	rest = take(rest, 2 * divisor, &count);
	rest = take(rest, divisor, &count);

	bool up = (2 * rest > divisor) | ((2 * rest == divisor) & count);

	rest = up ? rest - divisor : rest;
	count = (count + up) & 127;
	*quotient = signbit(x) != signbit(y) ? -count : count;
	return signbit(x) ? -rest : rest;
}
WIDEN_STORING(remquo, 2, int)

BUILTIN T remainder(T x, T y)
{
	int quotient;

	return remquo(x, y, &quotient);
}
WIDEN_2(T, remainder, T, T)

#endif
