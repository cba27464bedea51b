/* SPDX-License-Identifier: MIT */
#ifndef HALTER_ARCH_PROCESSOR_H
#define HALTER_ARCH_PROCESSOR_H

#define ARCH_PAGE_BYTES 4096ull

/* The x86-64 levels. */
#define ARCH_ISAS 4
#define ARCH_ISA_CHOICES "sse2, sse4, avx2 or avx512"

/* What an instruction raises that is illegal, or is the compiler's trap. */
#define ARCH_TRAP_SIGNALS SIGILL

/* For each turn of a loop that spins. */
static inline void arch_relax(void)
{
	__asm__ volatile("pause");
}

/* GCC drops a loop that holds only its own prefetches, so these are assembly. */
static inline void arch_prefetch(const void *address)
{
	__asm__ volatile("prefetcht0 (%0)" : : "r"(address));
}

static inline void arch_prefetch_to_write(const void *address)
{
	__asm__ volatile("prefetchw (%0)" : : "r"(address));
}

#endif
