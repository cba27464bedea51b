// SPDX-License-Identifier: MIT
/* The error and gamma functions. */
#ifndef T
#include "maths.h"
#define FOR_FLOATS "special.cl"
#include "each_type.h"
#else

FROM_SLEEF_1(erf, _u10)
FROM_SLEEF_1(erfc, _u15)
FROM_SLEEF_1(lgamma, _u10)

/* Zero at a pole. */
HELPER int gamma_sign(T x)
{
	T below = floor(x);
	bool odd = below != 2 * floor(below / 2);

	return x <= 0 && x == below ? 0 : x < 0 && odd ? -1 : 1;
}

BUILTIN T lgamma_r(T x, private int *sign)
{
	*sign = gamma_sign(x);
	return lgamma(x);
}
WIDEN_STORING(lgamma_r, 1, int)

IMPORT_1(tgamma, _u10)

/*
 * Near underflow SLEEF's loses accuracy, and then its sign. Legendre's duplication formula does
 * the same job with two arguments of half the size.
 */
BUILTIN T tgamma(T x)
{
	T value = SLEEF(tgamma, _u10)(x);
	T zero = gamma_sign(x) * (T)0;

	if (x < BY_PRECISION(-30, -165)) {
		T first = SLEEF(tgamma, _u10)(x / 2) * (T)M_2_SQRTPI;
		T second = SLEEF(tgamma, _u10)((x + 1) / 2) * (exp2(x) / 4);

		value = first * second;
	}
	return value == 0 ? zero : value;
}
WIDEN_1(T, tgamma, T)

#endif
