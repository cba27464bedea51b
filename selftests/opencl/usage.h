/* SPDX-License-Identifier: MIT */
/* What this process uses of the machine. */
#ifndef HALTER_SELFTESTS_OPENCL_USAGE_H
#define HALTER_SELFTESTS_OPENCL_USAGE_H

struct usage {
	long descriptors, threads, mappings;
	long resident_kib, heap_kib;
	long wakeups; /* of all threads but the first */
};

struct usage usage_now(void);

#endif
