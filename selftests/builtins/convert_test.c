// SPDX-License-Identifier: MIT
#include "harness.h"

static void to_integer(struct sweep *s, long double x, const struct type *to, const char *suffix,
		       enum rounding mode)
{
	bool wraps = !s->type->precision;

	CALLF(("convert_%s#_sat%s(x)", to->name, suffix), saturate(to, round_whole(x, mode)),
	      .type = to);
	CALLF(("convert_%s#%s(x)", to->name, suffix), wraps ? wrap(to, x) : round_whole(x, mode),
	      .type = to,
	      .unless = !wraps && saturate(to, round_whole(x, mode)) != round_whole(x, mode));
}

SWEEP(integer_to_integer, INTEGERS, 97)
{
	for (const struct type *to = types; to < &types[FLOAT]; to++) {
		to_integer(s, x, to, "", TO_ZERO);
		/* The modes make no difference here, so a short run tries only a few. */
		for (int mode = 0; mode < ROUNDINGS; mode++) {
			if (long_run() || (to == s->type && mode == (to - types) % ROUNDINGS))
				to_integer(s, x, to, rounding_suffixes[mode], mode);
		}
	}
}

SWEEP(floating_to_integer, FLOATS, 37)
{
	for (const struct type *to = types; to < &types[FLOAT]; to++) {
		to_integer(s, x, to, "", TO_ZERO);
		for (int mode = 0; mode < ROUNDINGS; mode++)
			to_integer(s, x, to, rounding_suffixes[mode], mode);
	}
}

SWEEP(to_floating, INTEGERS | FLOATS, 29)
{
	for (const struct type *to = &types[FLOAT]; to <= &types[HALF]; to++) {
		CALLF(("convert_%s#(x)", to->name), x, .type = to);
		for (int mode = 0; mode < ROUNDINGS; mode++)
			CALLF(("convert_%s#%s(x)", to->name, rounding_suffixes[mode]),
			      round_to(to, x, mode), .type = to);
	}
}

SWEEP(to_half, ONLY(FLOAT) | ONLY(DOUBLE), 7)
{
	const struct type *half = &types[HALF];

	CALL("vstore_half#(x, 0, (private half *)&out), out", x, .type = half);
	for (int mode = 0; mode < ROUNDINGS; mode++)
		CALLF(("vstore_half#%s(x, 0, (private half *)&out), out", rounding_suffixes[mode]),
		      round_to(half, x, mode), .type = half);
}

SWEEP(from_half, ONLY(USHORT), 1)
{
	CALL("vload_half#(i, (global half *)xs)",
	     load_number(&types[HALF], s->xs, s->item * s->width + s->lane), .type = &types[FLOAT]);
}

TEST_HARNESS_MAIN
