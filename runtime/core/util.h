/* SPDX-License-Identifier: MIT */
/* Small things that all of core uses. */
#ifndef HALTER_CORE_UTIL_H
#define HALTER_CORE_UTIL_H

#include <stdint.h>

#include "processor.h"

#define KIB (1ull << 10)
#define MIB (1ull << 20)
#define GIB (1ull << 30)

#define NS_PER_US 1000ull
#define NS_PER_MS 1000000ull
#define NS_PER_S 1000000000ull

#define CORE_PAGE ARCH_PAGE_BYTES
#define CORE_HUGE_PAGE (2 * MIB)

#define CORE_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* For code on a stack that the sanitizers do not know. */
#define CORE_UNSANITIZED __attribute__((no_sanitize("address", "thread")))

static inline uint64_t core_min(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t core_max(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static inline uint64_t core_div_up(uint64_t value, uint64_t divisor)
{
	return value / divisor + (value % divisor != 0);
}

/* @align is a power of two. */
static inline uint64_t core_align(uint64_t value, uint64_t align)
{
	return (value + align - 1) & ~(align - 1);
}

#endif
