/* SPDX-License-Identifier: MIT */
/*
 * halter-cc does one job and exits. So an error ends the process where it is found, and memory is
 * left for the exit to free.
 */
#ifndef HALTER_COMPILER_UTIL_H
#define HALTER_COMPILER_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "abi.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

void log_error(const char *fmt, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void die(enum halter_cc_status status, const char *fmt, ...)
	__attribute__((format(printf, 2, 3)));

void *zalloc(size_t count, size_t size) __attribute__((returns_nonnull));
char *format(const char *fmt, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* The rest of @string if it starts with @prefix, or else NULL. */
const char *after_prefix(const char *string, const char *prefix);

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
	return (value + multiple - 1) / multiple * multiple;
}

/* Bytes, with a NUL after them that @size does not count. */
struct bytes {
	const char *data;
	size_t size;
};

struct bytes read_all(int fd);
void write_all(int fd, const void *data, size_t size);

/* An array of pointers that grows, and ends in a NULL that @count leaves out. Zeros are empty. */
struct list {
	void **item;
	unsigned int count;
};

void list_add(struct list *list, const void *item);

/* A table from pointers to pointers. Zeros are empty, and a missing key gives NULL. */
struct map {
	struct map_slot *slot;
	size_t count;
	size_t capacity;
};

void *map_get(const struct map *map, const void *key);
void map_put(struct map *map, const void *key, void *value);

#endif
