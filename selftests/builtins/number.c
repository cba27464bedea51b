// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "number.h"

const struct type types[] = {
	[CHAR] = { "char", 8, true },
	[UCHAR] = { "uchar", 8, false },
	[SHORT] = { "short", 16, true },
	[USHORT] = { "ushort", 16, false },
	[INT] = { "int", 32, true },
	[UINT] = { "uint", 32, false },
	[LONG] = { "long", 64, true },
	[ULONG] = { "ulong", 64, false },
	[FLOAT] = { "float", 32, true, 24, 128 },
	[DOUBLE] = { "double", 64, true, 53, 1024 },
	[HALF] = { "half", 16, true, 11, 16 },
};

const char *const rounding_suffixes[ROUNDINGS] = { "_rte", "_rtz", "_rtp", "_rtn" };

const struct type *integer_like(const struct type *type, bool is_signed)
{
	const struct type *match = types;

	while (match->bits != type->bits || match->is_signed != is_signed)
		match++;
	return match;
}

long double least(const struct type *type)
{
	if (type->precision)
		return -greatest(type);
	return type->is_signed ? -greatest(type) - 1 : 0;
}

long double greatest(const struct type *type)
{
	if (type->precision)
		return ldexpl(1 - ldexpl(1, -type->precision), type->max_exponent);
	return UINT64_MAX >> (64 - type->bits + type->is_signed);
}

long double wrap(const struct type *type, __int128_t value)
{
	int unused = 64 - type->bits;
	uint64_t top = (uint64_t)value << unused;

	if (type->is_signed)
		return (int64_t)top >> unused;
	return top >> unused;
}

long double saturate(const struct type *type, long double value)
{
	return isnan(value) ? 0 : fminl(fmaxl(value, least(type)), greatest(type));
}

long double round_whole(long double value, enum rounding mode)
{
	static long double (*const functions[ROUNDINGS])(long double) = { rintl, truncl, ceill,
									  floorl };

	return functions[mode](value);
}

long double least_normal(const struct type *type)
{
	return ldexpl(1, 2 - type->max_exponent);
}

long double ulp(const struct type *type, long double value)
{
	int lowest = 2 - type->max_exponent;
	int exponent = ilogbl(value);

	if (exponent >= type->max_exponent)
		exponent = type->max_exponent - 1;
	return ldexpl(1, (exponent < lowest ? lowest : exponent) + 1 - type->precision);
}

long double round_to(const struct type *type, long double value, enum rounding mode)
{
	long double step;

	if (!isfinite(value))
		return value;
	step = ulp(type, value);
	value = round_whole(value / step, mode) * step;
	if (fabsl(value) <= greatest(type))
		return value;
	if (mode == TO_NEAREST || mode == (value < 0 ? DOWNWARD : UPWARD))
		return copysignl(INFINITY, value);
	return copysignl(greatest(type), value);
}

static long double half_value(unsigned int bits)
{
	int exponent = (bits >> 10) & 31;
	int fraction = bits & 1023;
	long double magnitude;

	if (exponent == 31)
		magnitude = fraction ? NAN : INFINITY;
	else if (exponent)
		magnitude = ldexpl(1024 + fraction, exponent - 25);
	else
		magnitude = ldexpl(fraction, -24);
	return bits >> 15 ? -magnitude : magnitude;
}

static unsigned int half_bits(long double value)
{
	long double magnitude = fminl(fabsl(value), 0x1p16), step = ulp(&types[HALF], magnitude);
	unsigned int bits = ((ilogbl(step) + 24) << 10) + lrintl(magnitude / step);

	return isnan(value) ? 0x7e00 : bits | (signbit(value) ? 0x8000 : 0);
}

long double load_number(const struct type *type, const void *array, size_t index)
{
	uint64_t bits = 0;

	if (type == &types[FLOAT])
		return ((const float *)array)[index];
	if (type == &types[DOUBLE])
		return ((const double *)array)[index];
	memcpy(&bits, (const char *)array + index * type->bits / 8, type->bits / 8);
	return type == &types[HALF] ? half_value(bits) : wrap(type, bits);
}

void store_number(const struct type *type, void *array, size_t index, long double value)
{
	if (type == &types[FLOAT]) {
		((float *)array)[index] = value;
	} else if (type == &types[DOUBLE]) {
		((double *)array)[index] = value;
	} else {
		uint64_t bits = type == &types[HALF] ? half_bits(value) : (__int128_t)value;

		memcpy((char *)array + index * type->bits / 8, &bits, type->bits / 8);
	}
}
