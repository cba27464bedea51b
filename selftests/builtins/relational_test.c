// SPDX-License-Identifier: MIT
#include "harness.h"

#define TRUTH(text, condition)                                \
	CALL(text, (condition) ? (s->width > 1 ? -1 : 1) : 0, \
	     .type = s->width > 1 ? integer_like(s->type, true) : &types[INT])

SWEEP(comparisons, FLOATS, 5)
{
	TRUTH("isequal(x, y)", x == y);
	TRUTH("isnotequal(x, y)", x != y);
	TRUTH("isgreater(x, y)", x > y);
	TRUTH("isgreaterequal(x, y)", x >= y);
	TRUTH("isless(x, y)", x < y);
	TRUTH("islessequal(x, y)", x <= y);
	TRUTH("islessgreater(x, y)", islessgreater(x, y));
	TRUTH("isordered(x, y)", !isunordered(x, y));
	TRUTH("isunordered(x, y)", isunordered(x, y));
	TRUTH("isfinite(x)", isfinite(x));
	TRUTH("isinf(x)", isinf(x));
	TRUTH("isnan(x)", isnan(x));
	TRUTH("isnormal(x)", isfinite(x) && fabsl(x) >= least_normal(s->type));
	TRUTH("signbit(x)", signbit(x));
}

static int negative_lanes(const struct sweep *s)
{
	int count = 0;

	for (int lane = 0; lane < s->width; lane++)
		count += sweep_lane(s, s->xs, lane) < 0;
	return count;
}

SWEEP(reductions, SIGNED_INTEGERS, 3)
{
	CALL("any(x)", negative_lanes(s) > 0, .type = &types[INT]);
	CALL("all(x)", negative_lanes(s) == s->width, .type = &types[INT]);
}

/* The bits of element @lane, as a signed integer. */
static __int128_t bits_of(const struct sweep *s, const void *array, int lane)
{
	return load_number(integer_like(s->type, true), array, s->item * s->width + lane);
}

SWEEP(selections, INTEGERS | FLOATS, 7)
{
	const struct type *bits = integer_like(s->type, true);
	__int128_t a = bits_of(s, s->xs, s->lane), b = bits_of(s, s->ys, s->lane);
	bool taken = s->width > 1 ? b < 0 : b != 0;
	long long seven = 0;

	store_number(s->type, &seven, 0, 7);
	CALLF(("select(x, z, as_%s#(y))", bits->name), taken ? z : x);
	CALLF(("select(x, z, as_u%s#(y))", bits->name), taken ? z : x);
	CALLF(("as_%s#(bitselect(x, (V)7, y))", bits->name), (a & ~b) | (seven & b), .type = bits);
}

/* The mask is y, and the source is vector number i / 16 of @size elements, or two of them. */
static long double shuffled(const struct sweep *s, int size, int sources)
{
	int index = bits_of(s, s->ys, s->lane) & (size * sources - 1);

	return load_number(s->type, index < size ? s->xs : s->ys,
			   s->item / 16 * size + index % size);
}

SWEEP(shuffles, INTEGERS | FLOATS, 23)
{
	const char *mask = integer_like(s->type, false)->name;

	for (int size = 2; size <= 16 && s->width % 2 == 0; size *= 2) {
		CALLF(("shuffle(vload%d(i / 16, xs), as_%s#(y))", size, mask),
		      shuffled(s, size, 1));
		CALLF(("shuffle2(vload%d(i / 16, xs), vload%d(i / 16, ys), as_%s#(y))", size, size,
		       mask),
		      shuffled(s, size, 2));
	}
}

TEST_HARNESS_MAIN
