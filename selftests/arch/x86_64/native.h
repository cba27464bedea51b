/* SPDX-License-Identifier: MIT */
/* What tests need to know of the processor, found without the runtime's help. */
#ifndef HALTER_SELFTESTS_NATIVE_H
#define HALTER_SELFTESTS_NATIVE_H

#include <xmmintrin.h>

#define NATIVE_TRAP_SIGNAL SIGILL
#define NATIVE_DIVISION_TRAPS 1

/* X(name, bytes, target) for each size of vector, and the name of this CPU's largest. */
#define NATIVE_EACH_VECTOR(X) X(narrow, 16, "sse2") X(middle, 32, "avx,fma") X(wide, 64, "avx512f")
#define NATIVE_WIDEST_VECTOR                             \
	(*(__builtin_cpu_supports("avx512f") ? &wide :   \
	   __builtin_cpu_supports("fma")     ? &middle : \
					       &narrow))

/* It rounds down and flushes denormals. */
#define NATIVE_ODD_FLOAT_MODE (_MM_MASK_MASK | _MM_ROUND_DOWN | _MM_FLUSH_ZERO_ON)
#define native_float_mode() _mm_getcsr()
#define native_set_float_mode(mode) _mm_setcsr(mode)

#define native_overflow_stack() __asm__ volatile("1: call 1b")
#define native_divide_by_zero() \
	__asm__ volatile("xor %%ecx, %%ecx; div %%ecx" ::: "eax", "ecx", "edx")

static const char *const native_isas[] = { "sse2", "sse4", "avx2", "avx512" };

/* How many of those this CPU has. */
static inline unsigned int native_level(void)
{
	if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt"))
		return 1;
	if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
	    !__builtin_cpu_supports("bmi2"))
		return 2;
	return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") ? 4 : 3;
}

/* All that a callee may change. Tests are built for SSE2, so their own code uses no others. */
static inline void native_clobber_registers(unsigned int level)
{
	if (level >= 4)
		__asm__ volatile(".irp n,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
				 "vpternlogd $255, %zmm\\n, %zmm\\n, %zmm\\n\n.endr\n"
				 ".irp n,0,1,2,3,4,5,6,7\nkxnorq %k\\n, %k\\n, %k\\n\n.endr");
	if (level >= 3)
		__asm__ volatile("vzeroupper");
	__asm__ volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
			 "pcmpeqd %%xmm\\n, %%xmm\\n\n.endr\n"
			 ".irp r,ax,cx,dx,si,di,8,9,10,11\nmovq $-77, %%r\\r\n.endr"
			 :
			 :
			 : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "xmm0",
			   "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
			   "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "memory");
}

#endif
