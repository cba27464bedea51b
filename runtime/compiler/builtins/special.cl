// SPDX-License-Identifier: MIT
/* The error and gamma functions. */
#ifndef T
#include "maths.h"
#define FOR_FLOATS "special.cl"
#include "each_type.h"
#else

FROM_SLEEF_1(erf, _u10)
FROM_SLEEF_1(erfc, _u15)
FROM_SLEEF_1(tgamma, _u10)
FROM_SLEEF_1(lgamma, _u10)

BUILTIN T lgamma_r(T x, private int *sign)
{
	T below = floor(x);
	bool odd = below != 2 * floor(below / 2);
	bool pole = (x <= 0) & (x == below);

	*sign = pole ? 0 : x < 0 && odd ? -1 : 1;
	return lgamma(x);
}
WIDEN_STORING(lgamma_r, 1, int)

#endif
