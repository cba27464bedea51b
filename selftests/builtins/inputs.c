// SPDX-License-Identifier: MIT
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "inputs.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

struct edges {
	long double values[64];
	size_t count;
};

static const int int_edges[] = { 0,	  1,	  -1,	2,     -2,    3,    -3,	   7,
				 24,	  -24,	  127,	128,   -126,  -149, -150,  277,
				 -277,	  1023,	  1024, -1074, -1075, 2097, -2098, (1 << 29) + 31,
				 INT_MAX, INT_MIN };

static uint64_t random_bits(unsigned short *seed)
{
	uint64_t high = (uint32_t)jrand48(seed);

	return high << 32 | (uint32_t)jrand48(seed);
}

static int random_between(unsigned short *seed, int from, int to)
{
	return from + nrand48(seed) / 256 % (to - from + 1);
}

static void add_edge(struct edges *edges, long double value)
{
	assert(edges->count < COUNT(edges->values));
	edges->values[edges->count++] = value;
}

static void integer_edges(const struct type *type, struct edges *edges)
{
	static const int powers[] = { 1, 7, 8, 15, 16, 24, 31, 32, 53, 63 };

	add_edge(edges, 0);
	for (size_t i = 0; i < COUNT(powers) && powers[i] < type->bits; i++) {
		for (int offset = -1; offset <= 1; offset++) {
			__int128_t value = ((__int128_t)1 << powers[i]) + offset;

			add_edge(edges, wrap(type, value));
			add_edge(edges, wrap(type, -value));
		}
	}
}

static void floating_edges(const struct type *type, struct edges *edges)
{
	const long double normal = least_normal(type);
	const long double magnitudes[] = {
		0,
		ulp(type, 0),
		normal - ulp(type, 0),
		normal,
		0.25,
		0.5 - ulp(type, 0.25),
		0.5,
		1 - ulp(type, 0.5),
		1,
		1 + ulp(type, 1),
		1.5,
		M_PI_2,
		2,
		2.5,
		3,
		M_PI,
		127.5,
		255.5,
		/* Near where erfc underflows, where sinh overflows, and where a half does. */
		type->bits == 32 ? 9.5 : 26.9,
		type->max_exponent * M_LN2 + 0.5,
		65520,
		/* The last fraction, the last odd number, and the limits of the integers. */
		1 / ulp(type, 1) - 0.5,
		2 / ulp(type, 1) - 1,
		0x1p31,
		0x1p32,
		0x1p63,
		0x1p64,
		greatest(type) / 2,
		greatest(type),
		INFINITY,
	};

	for (size_t i = 0; i < COUNT(magnitudes); i++) {
		add_edge(edges, magnitudes[i]);
		add_edge(edges, -magnitudes[i]);
	}
	add_edge(edges, NAN);
}

/* Just short of where an exponential or the gamma function leaves the type's range. */
static long double near_limit(const struct type *type, unsigned short *seed, long double fraction)
{
	const long double limits[] = {
		logl(greatest(type)),  logl(2 * greatest(type)),
		log2l(greatest(type)), log10l(greatest(type)),
		-logl(ulp(type, 0)),   -log2l(ulp(type, 0)),
		-log10l(ulp(type, 0)), type->bits == 32 ? 35.04 : 171.6243,
	};

	return limits[random_between(seed, 0, COUNT(limits) - 1)] *
	       (1 - ldexpl(fraction, -random_between(seed, 4, type->precision)));
}

static long double random_floating(const struct type *type, unsigned short *seed)
{
	long double mantissa = ldexpl(random_bits(seed) | 1ULL << 63, -64);
	int top = type->max_exponent;

	switch (random_between(seed, 0, 9)) {
	case 0:
	case 1:
		return ldexpl(mantissa, random_between(seed, 3 - top - type->precision, top));
	case 2:
		return ldexpl(mantissa, random_between(seed, -30, 66));
	case 3:
		return 1 + ldexpl(mantissa - 0.75, -random_between(seed, 0, type->precision));
	case 4: /* few bits: whole numbers, and ties of all kinds */
		return ldexpl(random_between(seed, 1, 4095), random_between(seed, -26, 5));
	case 5:
		return random_between(seed, 0, 400) / 2.0;
	case 6:
		return near_limit(type, seed, mantissa);
	case 7:
		return random_between(seed, 1, 400) / 2.0 +
		       ldexpl(mantissa - 0.75, -random_between(seed, 0, type->precision));
	default:
		return ldexpl(mantissa, random_between(seed, -4, 10));
	}
}

static long double random_number(const struct type *type, unsigned short *seed)
{
	int sign = random_between(seed, 0, 1) ? 1 : -1;
	__int128_t bits;

	if (type->precision)
		return sign * random_floating(type, seed);
	bits = random_bits(seed) >> (64 - type->bits);
	if (random_between(seed, 0, 1))
		bits >>= random_between(seed, 0, type->bits - 1);
	return wrap(type, sign * bits);
}

void make_inputs(const struct type *type, size_t count, void *x, void *y, void *z, int *n)
{
	unsigned short seed[3] = { 1, 2, type - types };
	struct edges edges = {};
	size_t i;

	if (type->precision)
		floating_edges(type, &edges);
	else
		integer_edges(type, &edges);

	for (i = 0; i < count - edges.count * edges.count; i++) {
		store_number(type, x, i, random_number(type, seed));
		store_number(type, y, i, random_number(type, seed));
		store_number(type, z, i, random_number(type, seed));
		n[i] = i % 4 ? random_between(seed, -40, 40) : random_number(&types[INT], seed);
	}
	for (size_t pair = 0; i < count; pair++, i++) {
		store_number(type, x, i, edges.values[pair / edges.count]);
		store_number(type, y, i, edges.values[pair % edges.count]);
		store_number(type, z, i, edges.values[nrand48(seed) % edges.count]);
		n[i] = int_edges[pair % COUNT(int_edges)];
	}
}
