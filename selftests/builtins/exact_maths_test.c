// SPDX-License-Identifier: MIT
/* The maths functions whose results are exact or correctly rounded. */
#include <limits.h>

#include "harness.h"

/* Rounding to long double first could round twice, though not on the way to a half. */
#define IN_TYPE(name, ...)                            \
	(s->type->bits == 16 ? name##l(__VA_ARGS__) : \
	 s->type->bits == 32 ? name##f(__VA_ARGS__) : \
			       name(__VA_ARGS__))

static long double by_magnitude(long double x, long double y, long double if_less,
				long double if_more, long double otherwise)
{
	if (fabsl(x) < fabsl(y))
		return if_less;
	return fabsl(x) > fabsl(y) ? if_more : otherwise;
}

static long double next(const struct type *type, long double x, long double y)
{
	if (x == 0 && y != 0 && !isnan(y))
		return copysignl(ulp(type, 0), y);
	return x == y ? y : round_to(type, nextafterl(x, y), x < y ? UPWARD : DOWNWARD);
}

SWEEP(arithmetic, FLOATS, 7)
{
	CALL("ceil(x)", ceill(x));
	CALL("floor(x)", floorl(x));
	CALL("trunc(x)", truncl(x));
	CALL("rint(x)", rintl(x));
	CALL("round(x)", roundl(x));
	CALL("fabs(x)", fabsl(x));
	CALL("sqrt(x)", IN_TYPE(sqrt, x), .ulps = s->on_gpu && s->type == &types[FLOAT] ? 3 : 0);
	CALL("copysign(x, y)", copysignl(x, y));
	CALL("fdim(x, y)", IN_TYPE(fdim, x, y));
	CALL("fma(x, y, z)", IN_TYPE(fma, x, y, z));
	/* With the least z, a product that is a tie shows whether the sum is rounded twice. */
	CALL("fma(x, (V)1.5f, nextafter((V)0, y))", IN_TYPE(fma, x, 1.5, next(s->type, 0, y)));
	CALL("mad(x, y, z)", x * y + z, .ulps = 1, .slack = ulp(s->type, x * y), .any_zero = true,
	     .unless = fabsl(x * y) > greatest(s->type));
	CALL("fmin(x, y)", fminl(x, y), .any_zero = x == y);
	CALL("fmax(x, y)", fmaxl(x, y), .any_zero = x == y);
	CALL("fmin(x, (T)2)", fminl(x, 2));
	CALL("fmax(x, (T)2)", fmaxl(x, 2));
	CALL("minmag(x, y)", by_magnitude(x, y, x, y, fminl(x, y)), .any_zero = x == y);
	CALL("maxmag(x, y)", by_magnitude(x, y, y, x, fmaxl(x, y)), .any_zero = x == y);
}

static long double fraction(const struct sweep *s, long double x)
{
	if (x == 0 || isinf(x))
		return copysignl(0, x);
	if (isnan(x))
		return x;
	return fminl(IN_TYPE(fdim, x, floorl(x)), 1 - ulp(s->type, 0.5));
}

SWEEP(parts, FLOATS, 7)
{
	const struct type *integer = &types[INT];
	int exponent;
	long double mantissa = frexpl(x, &exponent);
	long double whole;

	CALL("({ int# e; frexp(x, &e); })", mantissa);
	CALL("frexp(x, &out), out", isfinite(x) ? exponent : 0, .type = integer);
	CALL("frexp(x, g), *g", isfinite(x) ? exponent : 0, .type = integer);
	CALL("frexp(x, l), *l", isfinite(x) ? exponent : 0, .type = integer);
	CALL("modf(x, g)", modfl(x, &whole));
	CALL("modf(x, &out), out", truncl(x));
	CALL("fract(x, l)", fraction(s, x));
	CALL("fract(x, &out), out", floorl(x));
	CALL("ldexp(x, n)", ldexpl(x, s->n));
	CALL("ldexp(x, -140)", ldexpl(x, -140));
	CALL("ilogb(x)", isnan(x) ? INT_MAX : ilogbl(x), .type = integer);
	CALL("logb(x)", logbl(x));
	CALL("nextafter(x, y)", next(s->type, x, y));
	CALLF(("nan(as_%s#(x))", integer_like(s->type, false)->name), NAN);
}

/* libm gives only three bits of the quotient. */
static int low_quotient(long double x, long double y)
{
	int count = rintl((fmodl(fabsl(x), 128 * fabsl(y)) - remainderl(fabsl(x), fabsl(y))) /
			  fabsl(y));

	return !signbit(x) == !signbit(y) ? count % 128 : -(count % 128);
}

SWEEP(remainders, FLOATS, 7)
{
	bool invalid = !isfinite(x) || isnan(y) || y == 0;

	CALL("fmod(x, y)", fmodl(x, y));
	CALL("remainder(x, y)", remainderl(x, y));
	CALL("({ int# q; remquo(x, y, &q); })", remainderl(x, y));
	CALL("remquo(x, y, &out), out", invalid ? 0 : low_quotient(x, y), .type = &types[INT]);
	CALL("remquo(x, y, g), *g", invalid ? 0 : low_quotient(x, y), .type = &types[INT]);
}

TEST_HARNESS_MAIN
