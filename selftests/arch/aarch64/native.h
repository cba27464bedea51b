/* SPDX-License-Identifier: MIT */
/* What tests need to know of the processor, found without the runtime's help. */
#ifndef HALTER_SELFTESTS_NATIVE_H
#define HALTER_SELFTESTS_NATIVE_H

#include <sys/auxv.h>

#define NATIVE_TRAP_SIGNAL SIGTRAP
#define NATIVE_DIVISION_TRAPS 0

/* X(name, bytes, target) for each size of vector, and the name of this CPU's largest. */
#define NATIVE_EACH_VECTOR(X) X(neon, 16, "+simd")
#define NATIVE_WIDEST_VECTOR neon

/* It rounds down and flushes denormals. */
#define NATIVE_ODD_FLOAT_MODE (2u << 22 | 1u << 24)
#define native_float_mode() __builtin_aarch64_get_fpcr()
#define native_set_float_mode(mode) __builtin_aarch64_set_fpcr(mode)

#define native_overflow_stack() __asm__ volatile("1: stp x29, x30, [sp, #-16]!; b 1b")
#define native_divide_by_zero() __asm__ volatile("udiv xzr, xzr, xzr")

static const char *const native_isas[] = { "neon", "neon-lse" };

/* How many of those this CPU has. */
static inline unsigned int native_level(void)
{
	return getauxval(AT_HWCAP) & HWCAP_ATOMICS ? 2 : 1;
}

/* All that a callee may change, which includes the upper halves of v8 to v15. */
static inline void native_clobber_registers(unsigned int level)
{
	__asm__ volatile(".irp n,0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
			 "movi v\\n\\().16b, #255\n.endr\n"
			 ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18\n"
			 "mov x\\n, #-77\n.endr\n"
			 ".irp n,8,9,10,11,12,13,14,15\nmov v\\n\\().d[1], x0\n.endr"
			 :
			 :
			 : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
			   "x12", "x13", "x14", "x15", "x16", "x17", "x18", "v0", "v1", "v2", "v3",
			   "v4", "v5", "v6", "v7", "v16", "v17", "v18", "v19", "v20", "v21", "v22",
			   "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31", "memory");
}

#endif
