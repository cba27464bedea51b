// SPDX-License-Identifier: MIT
/* Trigonometric functions and their inverses. */
#ifndef T
#include "maths.h"
#define FOR_FLOATS "trigonometric.cl"
#include "each_type.h"
#else

FROM_SLEEF_1(sin, _u35)
FROM_SLEEF_1(cos, _u35)
FROM_SLEEF_1(tan, _u35)
FROM_SLEEF_1(asin, _u35)
FROM_SLEEF_1(acos, _u35)
FROM_SLEEF_2(atan2, _u35)

/* Programs expect more of a float's than the 5 ulp that are allowed: PyOpenCL wants under 2. */
FROM_SLEEF_1(atan, BY_PRECISION(_u10, _u35))

BUILTIN T sincos(T x, private T *cosine)
{
	*cosine = cos(x);
	return sin(x);
}
WIDEN_STORING(sincos, 1, T)

/* The division can double the error in ulps, so these start from the more accurate forms. */
IMPORT_1(asin, _u10)
IMPORT_1(acos, _u10)
IMPORT_1(atan, _u10)
IMPORT_2(atan2, _u10)
UNARY(asinpi, SLEEF(asin, _u10)(x) / PI)
UNARY(acospi, SLEEF(acos, _u10)(x) / PI)
UNARY(atanpi, SLEEF(atan, _u10)(x) / PI)
BINARY(atan2pi, SLEEF(atan2, _u10)(x, y) / PI)

IMPORT_1(sinpi, _u05)
IMPORT_1(cospi, _u05)

/* SLEEF's sinpi and cospi have a limited range, and sign their zeros in their own way. */
HELPER T within_one_turn(T x)
{
	return x - 2 * trunc(x / 2);
}

BUILTIN T sinpi(T x)
{
	T sine = SLEEF(sinpi, _u05)(within_one_turn(x));
	T zero = copysign((T)0, x);

	return sine == 0 ? zero : sine;
}
WIDEN_1(T, sinpi, T)

BUILTIN T cospi(T x)
{
	T cosine = SLEEF(cospi, _u05)(within_one_turn(x));

	return cosine == 0 ? 0 : cosine;
}
WIDEN_1(T, cospi, T)

UNARY(tanpi, sinpi(x) / cospi(x))

#endif
