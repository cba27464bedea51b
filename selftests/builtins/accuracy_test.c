// SPDX-License-Identifier: MIT
/* The maths functions that may be off by some ulps, against the specification's limits. */
#include "harness.h"

#define PI M_PIl

/* Near a zero, the argument must be reduced before it is multiplied by pi. */
static long double sin_pi(long double x)
{
	long double nearest = rintl(x);

	if (x == nearest)
		return isinf(x) ? NAN : copysignl(0, x);
	return sinl((x - nearest) * PI) * (fmodl(nearest, 2) ? -1 : 1);
}

static long double cos_pi(long double x)
{
	long double turn = fabsl(remainderl(x, 2));

	return turn == 0.5 ? 0 : sin_pi(0.5 - turn);
}

/* The specification wants the inverses in half turns exact where an argument is 0 or infinite. */
static bool is_special(long double x)
{
	return x == 0 || isinf(x);
}

SWEEP(trigonometric, FLOATS, 7)
{
	CALL("sin(x)", sinl(x), .ulps = 4);
	CALL("cos(x)", cosl(x), .ulps = x ? 4 : 0);
	CALL("tan(x)", tanl(x), .ulps = 5);
	CALL("sincos(x, g)", sinl(x), .ulps = 4);
	CALL("sincos(x, &out), out", cosl(x), .ulps = 4);
	CALL("asin(x)", asinl(x), .ulps = 4);
	CALL("acos(x)", acosl(x), .ulps = 4);
	CALL("atan(x)", atanl(x), .ulps = s->type == &types[FLOAT] && !s->on_gpu ? 1 : 5);
	CALL("atan2(x, y)", atan2l(x, y), .ulps = 6);
	CALL("sinpi(x)", sin_pi(x), .ulps = 4);
	CALL("cospi(x)", cos_pi(x), .ulps = x ? 4 : 0);
	CALL("tanpi(x)", sin_pi(x) / cos_pi(x), .ulps = 6);
	CALL("asinpi(x)", asinl(x) / PI, .ulps = 5);
	CALL("acospi(x)", acosl(x) / PI, .ulps = 5);
	CALL("atanpi(x)", atanl(x) / PI, .ulps = is_special(x) ? 0 : 5);
	CALL("atan2pi(x, y)", atan2l(x, y) / PI, .ulps = is_special(x) || is_special(y) ? 0 : 6);
}

SWEEP(hyperbolic, FLOATS, 7)
{
	CALL("sinh(x)", sinhl(x), .ulps = 4);
	CALL("cosh(x)", coshl(x), .ulps = x ? 4 : 0);
	CALL("tanh(x)", tanhl(x), .ulps = is_special(x) ? 0 : 5);
	CALL("asinh(x)", asinhl(x), .ulps = 4);
	CALL("acosh(x)", acoshl(x), .ulps = 4);
	CALL("atanh(x)", atanhl(x), .ulps = 5);
}

/* glibc's powl() is wrong for minus infinity to the power of -2^63. */
static long double power(long double x, long double y)
{
	return powl(fabsl(y) >= 0x1p63 ? fabsl(x) : x, y);
}

static long double positive_power(long double x, long double y)
{
	if (x < 0 || isnan(x) || isnan(y) || (is_special(x) && y == 0) || (x == 1 && isinf(y)))
		return NAN;
	return powl(fabsl(x), y);
}

static long double root(long double x, int n)
{
	if (n == 0 || (x < 0 && n % 2 == 0))
		return NAN;
	return copysignl(powl(fabsl(x), 1.0L / n), n % 2 ? x : 1);
}

SWEEP(exponential, FLOATS, 7)
{
	CALL("exp(x)", expl(x), .ulps = x ? 3 : 0);
	CALL("exp2(x)", exp2l(x), .ulps = x ? 3 : 0);
	CALL("exp10(x)", exp10l(x), .ulps = x ? 3 : 0);
	CALL("expm1(x)", expm1l(x), .ulps = is_special(x) ? 0 : 3);
	CALL("log(x)", logl(x), .ulps = 3);
	CALL("log2(x)", log2l(x), .ulps = 3);
	CALL("log10(x)", log10l(x), .ulps = 3);
	CALL("log1p(x)", log1pl(x), .ulps = 2);
	CALL("rsqrt(x)", 1 / sqrtl(x), .ulps = 2);
	CALL("cbrt(x)", cbrtl(x), .ulps = 2);
	CALL("hypot(x, y)", hypotl(x, y), .ulps = x && y ? 4 : 0);
	CALL("pow(x, y)", power(x, y), .ulps = is_special(y) || x == 1 ? 0 : 16);
	CALL("pow(copysign((V)2, x), (V)1024)", INFINITY);
	CALL("pown(x, n)", powl(x, s->n), .ulps = s->n ? 16 : 0);
	CALL("powr(x, y)", positive_power(x, y), .ulps = is_special(y) || x == 1 ? 0 : 16);
	CALL("rootn(x, n)", root(x, s->n), .ulps = 16);
}

static int gamma_sign(long double x)
{
	int sign;

	if (x <= 0 && x == floorl(x))
		return 0;
	lgammal_r(x, &sign);
	return sign;
}

SWEEP(special, FLOATS, 7)
{
	/* The specification sets no limit for lgamma, which is hard near its zeros. */
	long double blur = 16 * ulp(s->type, 1);

	CALL("erf(x)", erfl(x), .ulps = is_special(x) ? 0 : 16);
	CALL("erfc(x)", erfcl(x), .ulps = isinf(x) ? 0 : 16);
	CALL("tgamma(x)", tgammal(x), .ulps = 16);
	CALL("lgamma(x)", lgammal(x), .ulps = 16, .slack = x == 1 || x == 2 ? 0 : blur);
	CALL("({ int# sign; lgamma_r(x, &sign); })", lgammal(x), .ulps = 16, .slack = blur);
	CALL("lgamma_r(x, l), *l", gamma_sign(x), .type = &types[INT], .unless = !isfinite(x));
}

/* The specification leaves the native_ forms open. Halter holds them to the limit for half_. */
static void reduced(struct sweep *s, long double x, long double y, const char *prefix,
		    long double sine_slack)
{
	const double limit = 8192;
	bool far = fabsl(x) > 0x1p16;

	CALLF(("%s_sin(x)", prefix), sinl(x), .ulps = limit, .slack = sine_slack,
	      .any_zero = sine_slack, .unless = far);
	CALLF(("%s_cos(x)", prefix), cosl(x), .ulps = limit, .slack = sine_slack, .unless = far);
	CALLF(("%s_tan(x)", prefix), tanl(x), .ulps = limit, .unless = far);
	CALLF(("%s_exp(x)", prefix), expl(x), .ulps = limit);
	CALLF(("%s_exp2(x)", prefix), exp2l(x), .ulps = limit);
	CALLF(("%s_exp10(x)", prefix), exp10l(x), .ulps = limit);
	CALLF(("%s_log(x)", prefix), logl(x), .ulps = limit);
	CALLF(("%s_log2(x)", prefix), log2l(x), .ulps = limit);
	CALLF(("%s_log10(x)", prefix), log10l(x), .ulps = limit);
	CALLF(("%s_powr(x, y)", prefix), positive_power(x, y), .ulps = limit);
	CALLF(("%s_divide(x, y)", prefix), x / y, .ulps = limit);
	CALLF(("%s_recip(x)", prefix), 1 / x, .ulps = limit);
	CALLF(("%s_sqrt(x)", prefix), sqrtl(x), .ulps = limit);
	CALLF(("%s_rsqrt(x)", prefix), 1 / sqrtl(x), .ulps = limit);
}

SWEEP(half_and_native, ONLY(FLOAT), 7)
{
	reduced(s, x, y, "half", 0);
	reduced(s, x, y, "native", 4e-6);
}

TEST_HARNESS_MAIN
