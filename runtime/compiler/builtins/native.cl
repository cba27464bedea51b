// SPDX-License-Identifier: MIT
/* The half_ and native_ functions, which exist for float only and may trade accuracy for speed. */
#include "maths.h"

#define T float

IMPORT_1(log2, _u35)
IMPORT_1(fastsin, _u3500)
IMPORT_1(fastcos, _u3500)

#define BOTH(form, name, value) form(half_##name, value) form(native_##name, value)

BOTH(UNARY, exp, exp(x))
BOTH(UNARY, exp2, exp2(x))
BOTH(UNARY, exp10, exp10(x))
BOTH(UNARY, log, log(x))
BOTH(UNARY, log2, SLEEF(log2, _u35)(x))
BOTH(UNARY, log10, M_LOG10E_F *log(x))
BOTH(UNARY, recip, 1 / x)
BOTH(UNARY, rsqrt, rsqrt(x))
BOTH(UNARY, sqrt, sqrt(x))
BOTH(UNARY, tan, tan(x))
BOTH(BINARY, divide, x / y)

/* The logarithm's error grows with it, to a few hundred ulp, which must not make an overflow. */
HELPER float from_logarithm(float logarithm)
{
	return min(exp2(logarithm), logarithm < 128.0001f ? FLT_MAX : INF);
}

BOTH(BINARY, powr, from_logarithm(native_log2(x) * y))

/* The fast forms bound only the absolute error near a zero, which is not enough for half_. */
UNARY(half_sin, sin(x))
UNARY(half_cos, cos(x))
UNARY(native_sin, SLEEF(fastsin, _u3500)(x))
UNARY(native_cos, SLEEF(fastcos, _u3500)(x))
