/* SPDX-License-Identifier: MIT */
#ifndef HALTER_ARCH_PROCESSOR_H
#define HALTER_ARCH_PROCESSOR_H

#include <unistd.h>

/* It is 4, 16 or 64 KiB, as the kernel was built. */
#define ARCH_PAGE_BYTES ((unsigned long long)getpagesize())

#define ARCH_ISAS 2
#define ARCH_ISA_CHOICES "neon or neon-lse"

/* What an instruction raises that is illegal, or is the compiler's trap. */
#define ARCH_TRAP_SIGNALS SIGILL, SIGTRAP

/* For each turn of a loop that spins. */
static inline void arch_relax(void)
{
	__asm__ volatile("yield");
}

/* GCC drops a loop that holds only its own prefetches, so these are assembly. */
static inline void arch_prefetch(const void *address)
{
	__asm__ volatile("prfm pldl1keep, [%0]" : : "r"(address));
}

static inline void arch_prefetch_to_write(const void *address)
{
	__asm__ volatile("prfm pstl1keep, [%0]" : : "r"(address));
}

#endif
