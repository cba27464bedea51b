/* SPDX-License-Identifier: MIT */
/* The address range that holds all that kernels index. */
#ifndef HALTER_CORE_ARENA_H
#define HALTER_CORE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

/* No 32-bit index of 16-byte elements reaches farther. */
#define CORE_ARENA_MARGIN (16ull << 32)

/* Whole pages, between guard pages. */
struct core_span {
	char *start;
	size_t size;
	struct core_extent *extent; /* NULL outside the arena */
};

/* @align is a power of two, and at least a page. */
int core_arena_map(struct core_span *span, size_t size, size_t align);

/* As core_arena_map(), but outside the arena, for what no stray index may reach. */
int core_guarded_map(struct core_span *span, size_t size, size_t align);

/* Undoes either, and empties @span. Accepts an empty one. */
void core_span_unmap(struct core_span *span);

/* The reserved range, margins included. Returns false if spans are plain guarded mappings. */
bool core_arena_range(char **start, size_t *size);

#endif
