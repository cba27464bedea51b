// SPDX-License-Identifier: MIT
/* Exponentials, logarithms, powers and roots. */
#ifndef T
#include "maths.h"
#define FOR_FLOATS "exponential.cl"
#include "each_type.h"
#else

FROM_SLEEF_1(expm1, _u10)
FROM_SLEEF_1(log2, _u10)
FROM_SLEEF_1(log10, _u10)
FROM_SLEEF_1(cbrt, _u10)
FROM_SLEEF_2(hypot, _u35)

/* 3 ulp are allowed. SLEEF promises 3.5 for its faster forms, but these keep to 3 on every float. */
FROM_SLEEF_1(exp2, BY_PRECISION(_u35, _u10))
FROM_SLEEF_1(exp10, BY_PRECISION(_u35, _u10))
FROM_SLEEF_1(log, BY_PRECISION(_u35, _u10))

#if BITS == 32
FROM_SLEEF_1(exp, _u10)
FROM_SLEEF_2(pow, _u10)
#else
/* These two of SLEEF's overflow a little too early. */
IMPORT_1(exp, _u10)
IMPORT_2(pow, _u10)

BUILTIN T exp(T x)
{
	bool large = x > 709.78;
	T value = SLEEF(exp, _u10)(large ? x - 1 : x);

	return large ? value * M_E : value;
}
WIDEN_1(T, exp, T)

BUILTIN T pow(T x, T y)
{
	T value = SLEEF(pow, _u10)(x, y);

	if (isinf(value)) {
		T root = SLEEF(pow, _u10)(fabs(x), y / 2);
		int exponent;
		/* The root of the greatest number rounds to this, which is exact for a power of two. */
		bool rounded_up = (root == 0x1p512) & (fabs(frexp(x, &exponent)) != 0.5);
		T square = rounded_up ? DBL_MAX : root * root;

		/* Half of the least y is zero. */
		value = copysign(root == 1 ? value : square, value);
	}
	return value;
}
WIDEN_2(T, pow, T, T)
#endif

IMPORT_1(log1p, _u10)

/* SLEEF's overflows on the largest numbers, beside whose roots the 1 is lost anyway. */
BUILTIN T log1p(T x)
{
	bool large = x > 0x1p120f;
	T root = sqrt(x);
	T value = SLEEF(log1p, _u10)(large ? root : x);

	return large ? 2 * value : value;
}
WIDEN_1(T, log1p, T)

/* Not every int is a float. */
BUILTIN T pown(T x, int n)
{
	return pow((double)x, (double)n);
}
WIDEN_2(T, pown, T, int)

/* As exp(y log x): a NaN wherever that product is one. */
BUILTIN T powr(T x, T y)
{
	T value = pow(fabs(x), y);
	bool infinite_logarithm = (x == 0) | isinf(x);
	bool invalid = (x < 0) | isunordered(x, y) | (infinite_logarithm & (y == 0)) |
		       ((x == 1) & isinf(y));

	return invalid ? QUIET_NAN : value;
}
WIDEN_2(T, powr, T, T)

/*
 * pow() multiplies the error in 1 / n by the logarithm of its result. So the root's exponent is
 * taken out first, which leaves a result between 1/2 and 2.
 */
BUILTIN T rootn(T x, int n)
{
	T degree = n ? n : 1;
	int exponent;

	frexp(x, &exponent);

	int outside = exponent / degree;
	T root = ldexp(pow(ldexp(fabs(x), -outside * n), 1 / degree), outside);
	T odd_root = copysign(root, x);
	T even_root = x < 0 || n == 0 ? QUIET_NAN : root;

	return n & 1 ? odd_root : even_root;
}
WIDEN_2(T, rootn, T, int)

#endif
