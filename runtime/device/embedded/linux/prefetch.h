/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_PREFETCH_H
#define HALTER_STANDIN_PREFETCH_H

#include <linux/types.h>

/* GCC drops a loop or a function that holds nothing but its own prefetches. */
static inline void prefetch(const void *address)
{
	__builtin_prefetch(address);
	__asm__ volatile("");
}

static inline void prefetchw(const void *address)
{
#if defined(__x86_64__)
	__asm__ volatile("prefetchw (%0)" : : "r"(address));
#else
	prefetch(address);
#endif
}

#endif
