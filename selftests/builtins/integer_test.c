// SPDX-License-Identifier: MIT
#include <stdint.h>

#include "harness.h"

/* Only two ulongs can have a product that needs all 128 bits. */
static __int128_t upper_half(const struct type *type, __int128_t a, __int128_t b)
{
	if (type->is_signed)
		return a * b >> type->bits;
	return (__uint128_t)a * b >> type->bits;
}

static long double saturated_mad(const struct type *type, __int128_t a, __int128_t b, __int128_t c)
{
	if (!type->is_signed && upper_half(type, a, b))
		return greatest(type);
	return saturate(type, a * b + c);
}

/* How many zeros come first, going from bit @from by @step. */
static int zeros(const struct type *type, __int128_t bits, int from, int step)
{
	int count = 0;

	while (count < type->bits && !(bits >> (from + count * step) & 1))
		count++;
	return count;
}

SWEEP(arithmetic, INTEGERS, 17)
{
	const struct type *type = s->type, *unsigned_type = integer_like(type, false);
	__int128_t a = x, b = y, c = z;

	CALL("abs(x)", fabsl(x), .type = unsigned_type);
	CALL("abs_diff(x, y)", fabsl(x - y), .type = unsigned_type);
	CALL("add_sat(x, y)", saturate(type, a + b));
	CALL("sub_sat(x, y)", saturate(type, a - b));
	CALL("hadd(x, y)", (a + b) >> 1);
	CALL("rhadd(x, y)", (a + b + 1) >> 1);
	CALL("mul_hi(x, y)", upper_half(type, a, b));
	CALL("mad_hi(x, y, z)", wrap(type, upper_half(type, a, b) + c));
	CALL("mad_sat(x, y, z)", saturated_mad(type, a, b, c));
	CALL("min(x, y)", fminl(x, y));
	CALL("max(x, y)", fmaxl(x, y));
	CALL("clamp(x, y, z)", fminl(fmaxl(x, y), z), .unless = y > z);
	CALL("min(x, (T)9)", fminl(x, 9));
	CALL("max(x, (T)9)", fmaxl(x, 9));
	CALL("clamp(x, (T)9, (T)99)", fminl(fmaxl(x, 9), 99));
	if (type->bits == 32) {
		CALL("mul24(x >> 8, y >> 8)", wrap(type, (a >> 8) * (b >> 8)));
		CALL("mad24(x >> 8, y >> 8, z)", wrap(type, (a >> 8) * (b >> 8) + c));
	}
}

SWEEP(bits, INTEGERS, 11)
{
	const struct type *type = s->type, *unsigned_type = integer_like(type, false);
	__uint128_t a = wrap(unsigned_type, x), b = wrap(unsigned_type, y);
	int turn = b % type->bits;

	CALL("clz(x)", zeros(type, a, type->bits - 1, -1));
	CALL("ctz(x)", zeros(type, a, 0, 1));
	CALL("popcount(x)", __builtin_popcountll(a));
	CALL("rotate(x, y)", wrap(type, a << turn | a >> (type->bits - turn)));
	if (type->bits < 64)
		CALLF(("upsample(x, as_%s#(y))", unsigned_type->name), ldexpl(x, type->bits) + b,
		      .type = type + (SHORT - CHAR));
}

TEST_HARNESS_MAIN
