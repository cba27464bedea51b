// SPDX-License-Identifier: MIT
#include "harness.h"

#define PI M_PIl

static long double smooth(long double from, long double to, long double x)
{
	long double t = fminl(fmaxl((x - from) / (to - from), 0), 1);

	return t * t * (3 - 2 * t);
}

/* Whether the difference of two such values, or its square, stays a normal number. */
static bool is_moderate(long double value)
{
	return value == 0 || (fabsl(value) > 0x1p-30 && fabsl(value) < 0x1p30);
}

SWEEP(common, FLOATS, 5)
{
	bool infinite = !isfinite(x) || !isfinite(y);
	bool extreme = !is_moderate(x) || !is_moderate(y);
	long double blur = 4 * ulp(s->type, fmaxl(fabsl(x), fabsl(y)));

	CALL("min(x, y)", y < x ? y : x, .unless = infinite, .any_zero = true);
	CALL("max(x, y)", x < y ? y : x, .unless = infinite, .any_zero = true);
	CALL("clamp(x, y, z)", fminl(fmaxl(x, y), z), .unless = !(y <= z), .any_zero = true);
	CALL("degrees(x)", x * 180 / PI, .ulps = 2);
	CALL("radians(x)", x * PI / 180, .ulps = 2);
	CALL("sign(x)", isnan(x) ? 0 : x == 0 ? x : copysignl(1, x));
	CALL("step(x, y)", y < x ? 0 : 1);
	CALL("mix(x, y, z)", x + (y - x) * z, .slack = blur, .any_zero = true,
	     .unless = extreme || !(z >= 0 && z <= 1));
	CALL("smoothstep(x, y, z)", smooth(x, y, z), .ulps = 1, .slack = 1e-5, .any_zero = true,
	     .unless = extreme || x >= y || isnan(z));

	CALL("min(x, (T)2)", fminl(x, 2), .unless = infinite);
	CALL("max(x, (T)2)", fmaxl(x, 2), .unless = infinite);
	CALL("clamp(x, (T)1, (T)9)", fminl(fmaxl(x, 1), 9));
	CALL("step((T)2, x)", x < 2 ? 0 : 1);
	CALL("mix(x, y, (T)0.25)", x + (y - x) / 4, .slack = blur, .any_zero = true,
	     .unless = extreme);
	CALL("smoothstep((T)1, (T)9, x)", smooth(1, 9, x), .ulps = 1, .slack = 1e-5,
	     .any_zero = true, .unless = isnan(x));
}

/* Sums over the lanes of the vectors p and q, which are x and y. */
struct sums {
	long double pq, pp, differences;
	long double largest;
	int infinities; /* in p */
	bool moderate;
};

static struct sums sum_lanes(const struct sweep *s)
{
	struct sums sums = { .moderate = true };

	for (int lane = 0; lane < s->width; lane++) {
		long double p = sweep_lane(s, s->xs, lane), q = sweep_lane(s, s->ys, lane);

		sums.pq += p * q;
		sums.pp += p * p;
		sums.differences += (p - q) * (p - q);
		sums.largest = fmaxl(sums.largest, fmaxl(fabsl(p), fabsl(q)));
		sums.infinities += !!isinf(p);
		sums.moderate &= is_moderate(p) && is_moderate(q);
	}
	return sums;
}

static long double normalized(const struct sums *sums, long double x)
{
	if (isinf(sums->pp))
		return copysignl(!!isinf(x), x) / sqrtl(sums->infinities);
	return sums->pp == 0 ? x : x / sqrtl(sums->pp);
}

static long double crossed(const struct sweep *s)
{
	int a = (s->lane + 1) % 3, b = (s->lane + 2) % 3;

	if (s->lane == 3)
		return 0;
	return sweep_lane(s, s->xs, a) * sweep_lane(s, s->ys, b) -
	       sweep_lane(s, s->xs, b) * sweep_lane(s, s->ys, a);
}

SWEEP(geometric, FLOATS, 1)
{
	struct sums sums = sum_lanes(s);
	long double blur = sums.largest * sums.largest * ulp(s->type, 1);
	int n = s->width;

	if (n > 4)
		return;
	CALL("dot(x, y)", sums.pq, .ulps = 0.5, .slack = (2 * n - 1) * blur, .any_zero = true,
	     .unless = !sums.moderate);
	if (n >= 3)
		CALL("cross(x, y)", crossed(s), .ulps = 0.5, .slack = 3 * blur, .any_zero = true,
		     .unless = !sums.moderate);
	CALL("length(x)", sqrtl(sums.pp), .ulps = 2.75 + n / 2.0);
	CALL("distance(x, y)", sqrtl(sums.differences), .ulps = 2.5 + 2 * n);
	CALL("normalize(x)", normalized(&sums, x), .ulps = 2 + n);
	if (s->type != &types[FLOAT])
		return;
	CALL("fast_length(x)", sqrtl(sums.pp), .ulps = 8192, .unless = !sums.moderate);
	CALL("fast_distance(x, y)", sqrtl(sums.differences), .ulps = 8192,
	     .unless = !sums.moderate);
	CALL("fast_normalize(x)", normalized(&sums, x), .ulps = 8192, .unless = !sums.moderate);
}

TEST_HARNESS_MAIN
