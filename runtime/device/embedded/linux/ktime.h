/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_KTIME_H
#define HALTER_STANDIN_KTIME_H

#include <time.h>

#include <linux/types.h>

#define NSEC_PER_USEC 1000L
#define NSEC_PER_SEC 1000000000L

typedef s64 ktime_t;

#define ns_to_ktime(ns) ((ktime_t)(ns))

static inline struct timespec ktime_to_timespec(ktime_t time)
{
	return (struct timespec){ .tv_sec = time / NSEC_PER_SEC, .tv_nsec = time % NSEC_PER_SEC };
}

static inline u64 ktime_get_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

#endif
