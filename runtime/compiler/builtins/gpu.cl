// SPDX-License-Identifier: MIT
/* What takes the place of SLEEF's functions on a GPU, where libclc's are not accurate enough. */
#include "maths.h"

#define T double

IMPORT_1(exp, _u10)
IMPORT_1(lgamma, _u10)

/* A product, in .x, with what rounding has lost of it. */
HELPER double2 times(double2 product, double factor)
{
	double rounded = product.x * factor;

	return (double2)(rounded, fma(product.x, factor, -rounded) + product.y * factor);
}

HELPER double whole(double2 product)
{
	return isinf(product.x) ? product.x : product.x + product.y;
}

/* The logarithm is small enough only from 1 to 2, and the recurrence leads there. */
double __halter_gpu_tgamma_u10(double x)
{
	double2 above = { 0.5, 0 }, below = { 1, 0 };

	if (x == 0)
		return 1 / x;
	if (!(x > 0 || x != floor(x)))
		return __builtin_nan("");
	if (fabs(x) > 200)
		return x > 0 ? __builtin_inf() : 0;
	while (x > 2)
		above = times(above, --x);
	while (x < 1)
		below = times(below, x++);
	return SLEEF(exp, _u10)(SLEEF(lgamma, _u10)(x)) * whole(above) * 2 / whole(below);
}

float __halter_gpu_tgammaf_u10(float x)
{
	return __halter_gpu_tgamma_u10(x);
}

float __halter_gpu_lgammaf_u10(float x)
{
	return SLEEF(lgamma, _u10)(x);
}
