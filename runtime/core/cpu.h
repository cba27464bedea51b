/* SPDX-License-Identifier: MIT */
/* The CPUs that this process may use. */
#ifndef HALTER_CORE_CPU_H
#define HALTER_CORE_CPU_H

#include "core/device.h"

/* The x86-64 levels. */
enum core_isa {
	CORE_ISA_BEST, /* as a setting: no cap */
	CORE_ISA_SSE2,
	CORE_ISA_SSE4,
	CORE_ISA_AVX2,
	CORE_ISA_AVX512,
	CORE_ISA_COUNT,
};

/* As HALTER_ISA and halter-cc name them. */
extern const char *const core_isa_names[CORE_ISA_COUNT];

/* The instruction set of kernels: the CPU's, capped by HALTER_ISA. */
enum core_isa core_cpu_isa(void);

/* The CPUs in the affinity mask, capped by the cgroup's quota. */
unsigned int core_cpu_count(void);

/* Fills in all but the type and the units. */
void core_cpu_describe(struct core_device *device);

#endif
