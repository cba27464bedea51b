/* SPDX-License-Identifier: MIT */
/* OpenCL's scalar types on the host, where a long double holds any value of any of them. */
#ifndef HALTER_SELFTESTS_BUILTINS_NUMBER_H
#define HALTER_SELFTESTS_BUILTINS_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

enum type_id {
	CHAR,
	UCHAR,
	SHORT,
	USHORT,
	INT,
	UINT,
	LONG,
	ULONG,
	FLOAT,
	DOUBLE,
	HALF,
	TYPES
};

/* Sets of types. */
#define ONLY(id) (1u << (id))
#define SIGNED_INTEGERS (ONLY(CHAR) | ONLY(SHORT) | ONLY(INT) | ONLY(LONG))
#define INTEGERS (ONLY(FLOAT) - 1)
#define FLOATS (ONLY(FLOAT) | ONLY(DOUBLE) | ONLY(HALF))

struct type {
	const char *name;
	int bits;
	bool is_signed;
	int precision; /* in bits; zero for an integer */
	int max_exponent; /* of the first power of two that overflows */
};

extern const struct type types[];

enum rounding {
	TO_NEAREST,
	TO_ZERO,
	UPWARD,
	DOWNWARD,
	ROUNDINGS
};

extern const char *const rounding_suffixes[ROUNDINGS];

/* The integer type of the same size as @type. */
const struct type *integer_like(const struct type *type, bool is_signed);

long double least(const struct type *type);
long double greatest(const struct type *type);

/* The integer of @type that has the same low bits as @value. */
long double wrap(const struct type *type, __int128_t value);
long double saturate(const struct type *type, long double value);
long double round_whole(long double value, enum rounding mode);

long double least_normal(const struct type *type);

/* The spacing of floating @type at @value. */
long double ulp(const struct type *type, long double value);
long double round_to(const struct type *type, long double value, enum rounding mode);

long double load_number(const struct type *type, const void *array, size_t index);
void store_number(const struct type *type, void *array, size_t index, long double value);

#endif
