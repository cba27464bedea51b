// SPDX-License-Identifier: MIT
/* The atomic functions of OpenCL C 1.x, and fences. */
#include "library.h"

#define LEGACY_UPDATE(T, space, name, operation)              \
	BUILTIN T name(volatile space T *p, T value)          \
	{                                                     \
		return operation(p, value, __ATOMIC_RELAXED); \
	}

#define LEGACY_STEP(T, space, name, operation)            \
	BUILTIN T name(volatile space T *p)               \
	{                                                 \
		return operation(p, 1, __ATOMIC_RELAXED); \
	}

#define LEGACY(T, space, prefix)                                                          \
	LEGACY_UPDATE(T, space, prefix##_add, __atomic_fetch_add)                         \
	LEGACY_UPDATE(T, space, prefix##_sub, __atomic_fetch_sub)                         \
	LEGACY_UPDATE(T, space, prefix##_min, __atomic_fetch_min)                         \
	LEGACY_UPDATE(T, space, prefix##_max, __atomic_fetch_max)                         \
	LEGACY_UPDATE(T, space, prefix##_and, __atomic_fetch_and)                         \
	LEGACY_UPDATE(T, space, prefix##_or, __atomic_fetch_or)                           \
	LEGACY_UPDATE(T, space, prefix##_xor, __atomic_fetch_xor)                         \
	LEGACY_UPDATE(T, space, prefix##_xchg, __atomic_exchange_n)                       \
	LEGACY_STEP(T, space, prefix##_inc, __atomic_fetch_add)                           \
	LEGACY_STEP(T, space, prefix##_dec, __atomic_fetch_sub)                           \
	BUILTIN T prefix##_cmpxchg(volatile space T *p, T expected, T value)              \
	{                                                                                 \
		__atomic_compare_exchange_n(p, &expected, value, false, __ATOMIC_RELAXED, \
					    __ATOMIC_RELAXED);                            \
		return expected;                                                          \
	}

#define LEGACY_IN(space)                                                              \
	LEGACY(int, space, atomic)                                                    \
	LEGACY(uint, space, atomic)                                                   \
	LEGACY(int, space, atom)                                                      \
	LEGACY(uint, space, atom)                                                     \
	LEGACY(long, space, atom)                                                     \
	LEGACY(ulong, space, atom)                                                    \
	BUILTIN float atomic_xchg(volatile space float *p, float value)               \
	{                                                                             \
		return as_float(atomic_xchg((volatile space int *)p, as_int(value))); \
	}

LEGACY_IN(global)
LEGACY_IN(local)
/* OpenCL C has none of these, but SPIR-V does. */
LEGACY_IN(GENERIC)

#define FENCE(name)                                      \
	BUILTIN void name(cl_mem_fence_flags flags)      \
	{                                                \
		__atomic_thread_fence(__ATOMIC_ACQ_REL); \
	}

FENCE(mem_fence)
FENCE(read_mem_fence)
FENCE(write_mem_fence)

/* The weaker of these costs no instruction on a CPU that keeps its stores in order. */
BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
				    memory_scope scope)
{
	if (order == memory_order_seq_cst)
		__atomic_thread_fence(__ATOMIC_SEQ_CST);
	else
		__atomic_thread_fence(__ATOMIC_ACQ_REL);
}
