// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <sys/auxv.h>

#include "core/arch.h"

/* The second has the atomic instructions of Armv8.1. */
enum {
	ISA_NEON = 1,
	ISA_NEON_LSE
};

const char *const core_isa_names[CORE_ISA_COUNT] = {
	[ISA_NEON] = "neon",
	[ISA_NEON_LSE] = "neon-lse",
};

unsigned int core_isa_best(void)
{
	return getauxval(AT_HWCAP) & HWCAP_ATOMICS ? ISA_NEON_LSE : ISA_NEON;
}

unsigned int core_isa_vector_bytes(unsigned int isa)
{
	return 16;
}

bool core_isa_has_fma(unsigned int isa)
{
	return true;
}

/* These CPUs have only numbers. Linux answers a read of their register if it sets HWCAP_CPUID. */
void core_processor_name(char *name, size_t size)
{
	unsigned long id;

	if (!(getauxval(AT_HWCAP) & HWCAP_CPUID)) {
		snprintf(name, size, "AArch64");
		return;
	}
	__asm__ volatile("mrs %0, midr_el1" : "=r"(id));
	snprintf(name, size, "AArch64 (implementer %#lx, part %#lx)", id >> 24 & 0xff,
		 id >> 4 & 0xfff);
}
