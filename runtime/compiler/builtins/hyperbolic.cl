// SPDX-License-Identifier: MIT
/*
 * Hyperbolic functions and their inverses. Most of SLEEF's overflow too early. Large arguments are
 * brought into their range by the double-angle identities, whose constant terms vanish there.
 */
#ifndef T
#include "maths.h"
#define FOR_FLOATS "hyperbolic.cl"
#include "each_type.h"
#else

FROM_SLEEF_1(tanh, _u35)
FROM_SLEEF_1(atanh, _u10)

/* f(x) = 2 f(x / 2)^2 */
#define BY_HALF_ANGLE(name)                                     \
	IMPORT_1(name, _u10)                                    \
	BUILTIN T name(T x)                                     \
	{                                                       \
		bool large = fabs(x) > BY_PRECISION(88, 709);   \
		T value = SLEEF(name, _u10)(large ? x / 2 : x); \
		T factor = 2 * fabs(value);                     \
                                                                \
		return large ? value * factor : value;          \
	}                                                       \
	WIDEN_1(T, name, T)

BY_HALF_ANGLE(sinh)
BY_HALF_ANGLE(cosh)

/* f(x) = 2 f(sqrt(x / 2)) */
#define BY_ROOT(name)                                          \
	IMPORT_1(name, _u10)                                   \
	BUILTIN T name(T x)                                    \
	{                                                      \
		bool large = fabs(x) > 0x1p60f;                \
		T root = copysign(sqrt(fabs(x) / 2), x);       \
		T value = SLEEF(name, _u10)(large ? root : x); \
                                                               \
		return large ? 2 * value : value;              \
	}                                                      \
	WIDEN_1(T, name, T)

BY_ROOT(asinh)
BY_ROOT(acosh)

#endif
