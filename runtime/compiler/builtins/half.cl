// SPDX-License-Identifier: MIT
/*
 * The maths and geometric functions of half that are those of float, rounded. A float's error is a
 * small part of a half's ulp, and the remainders are exact in both.
 */
#include "maths.h"

#define T half

#define AS_FLOAT_1(name) UNARY(name, name((float)x))
#define AS_FLOAT_2(name) BINARY(name, name((float)x, (float)y))
#define AS_FLOAT_WITH_INT(name)           \
	BUILTIN half name(half x, int n)  \
	{                                 \
		return name((float)x, n); \
	}                                 \
	WIDEN_2(half, name, half, int)

AS_FLOAT_1(acos)
AS_FLOAT_1(acosh)
AS_FLOAT_1(acospi)
AS_FLOAT_1(asin)
AS_FLOAT_1(asinh)
AS_FLOAT_1(asinpi)
AS_FLOAT_1(atan)
AS_FLOAT_1(atanh)
AS_FLOAT_1(atanpi)
AS_FLOAT_1(cbrt)
AS_FLOAT_1(cos)
AS_FLOAT_1(cosh)
AS_FLOAT_1(cospi)
AS_FLOAT_1(erf)
AS_FLOAT_1(erfc)
AS_FLOAT_1(exp)
AS_FLOAT_1(exp2)
AS_FLOAT_1(exp10)
AS_FLOAT_1(expm1)
AS_FLOAT_1(lgamma)
AS_FLOAT_1(log)
AS_FLOAT_1(log2)
AS_FLOAT_1(log10)
AS_FLOAT_1(log1p)
AS_FLOAT_1(sin)
AS_FLOAT_1(sinh)
AS_FLOAT_1(sinpi)
AS_FLOAT_1(tan)
AS_FLOAT_1(tanh)
AS_FLOAT_1(tanpi)
AS_FLOAT_1(tgamma)
AS_FLOAT_2(atan2)
AS_FLOAT_2(atan2pi)
AS_FLOAT_2(fmod)
AS_FLOAT_2(hypot)
AS_FLOAT_2(pow)
AS_FLOAT_2(powr)
AS_FLOAT_2(remainder)
AS_FLOAT_WITH_INT(pown)
AS_FLOAT_WITH_INT(rootn)

BUILTIN half sincos(half x, private half *cosine)
{
	*cosine = cos(x);
	return sin(x);
}
WIDEN_STORING(sincos, 1, half)

BUILTIN half lgamma_r(half x, private int *sign)
{
	return lgamma_r((float)x, sign);
}
WIDEN_STORING(lgamma_r, 1, int)

BUILTIN half remquo(half x, half y, private int *quotient)
{
	return remquo((float)x, (float)y, quotient);
}
WIDEN_STORING(remquo, 2, int)

#define GEOMETRIC(n)                                                            \
	BUILTIN half dot(half##n p, half##n q)                                  \
	{                                                                       \
		return dot(convert_float##n(p), convert_float##n(q));           \
	}                                                                       \
	BUILTIN half length(half##n p)                                          \
	{                                                                       \
		return fast_length(convert_float##n(p));                        \
	}                                                                       \
	BUILTIN half distance(half##n p, half##n q)                             \
	{                                                                       \
		return fast_distance(convert_float##n(p), convert_float##n(q)); \
	}                                                                       \
	BUILTIN half##n normalize(half##n p)                                    \
	{                                                                       \
		return convert_half##n(normalize(convert_float##n(p)));         \
	}

/* No sum of the squares of halves leaves a float's range, so the fast lengths are right. */
GEOMETRIC()
GEOMETRIC(2)
GEOMETRIC(3)
GEOMETRIC(4)

#define CROSS(n)                                                                         \
	BUILTIN half##n cross(half##n p, half##n q)                                      \
	{                                                                                \
		return convert_half##n(cross(convert_float##n(p), convert_float##n(q))); \
	}

CROSS(3)
CROSS(4)
