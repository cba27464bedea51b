/* SPDX-License-Identifier: MIT */
/*
 * The tightest limits of this process's control groups, of version 1 or 2, or UINT64_MAX. @root is
 * put before /proc and /sys.
 */
#ifndef HALTER_CORE_CGROUP_H
#define HALTER_CORE_CGROUP_H

#include <stdint.h>

/* The quota of CPU time, in CPUs, rounded up. */
uint64_t core_cgroup_cpus(const char *root);

uint64_t core_cgroup_memory(const char *root);

#endif
