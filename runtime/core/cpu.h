/* SPDX-License-Identifier: MIT */
/* The CPUs that this process may use. */
#ifndef HALTER_CORE_CPU_H
#define HALTER_CORE_CPU_H

#include "core/arch.h"
#include "core/device.h"

/* The instruction set of kernels: the CPU's, capped by HALTER_ISA. */
unsigned int core_cpu_isa(void);

/* The CPUs in the affinity mask, capped by the cgroup's quota. */
unsigned int core_cpu_count(void);

/* Fills in all but the type and the units. */
void core_cpu_describe(struct core_device *device);

#endif
