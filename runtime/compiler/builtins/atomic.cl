// SPDX-License-Identifier: MIT
/*
 * Atomic functions on 32 bits, and fences. Whatever order and scope the caller names, those of
 * OpenCL C 3.0 acquire and release across the device: on x86 that takes no further instruction.
 */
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
	BUILTIN float atomic_xchg(volatile space float *p, float value)               \
	{                                                                             \
		return as_float(atomic_xchg((volatile space int *)p, as_int(value))); \
	}

LEGACY_IN(global)
LEGACY_IN(local)
/* OpenCL C has none of these, but SPIR-V does. */
LEGACY_IN(GENERIC)

#define WORD(space, p) ((volatile space int *)(p))

#define FETCH(T, space, key)                                                                 \
	BUILTIN T atomic_fetch_##key##_explicit(volatile space atomic_##T *p, T value,       \
						memory_order order, memory_scope scope)      \
	{                                                                                    \
		return __atomic_fetch_##key((volatile space T *)p, value, __ATOMIC_ACQ_REL); \
	}

#define ARITHMETIC(T, space) \
	FETCH(T, space, add) \
	FETCH(T, space, sub) \
	FETCH(T, space, min) \
	FETCH(T, space, max) \
	FETCH(T, space, and) \
	FETCH(T, space, or)  \
	FETCH(T, space, xor)

/* Only a failure may write to @expected, which can be shared with other work-items. */
#define COMPARE_EXCHANGE(expected_space, T, space, name)                                         \
	BUILTIN bool name(volatile space atomic_##T *p, expected_space T *expected, T value,     \
			  memory_order success, memory_order failure, memory_scope scope)        \
	{                                                                                        \
		int seen = as_int(*expected);                                                    \
		bool done =                                                                      \
			__atomic_compare_exchange_n(WORD(space, p), &seen, as_int(value), false, \
						    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);         \
                                                                                                 \
		if (!done)                                                                       \
			*expected = AS(T, seen);                                                 \
		return done;                                                                     \
	}

#define ACCESS(T, space)                                                                         \
	BUILTIN void atomic_init(volatile space atomic_##T *p, T value)                          \
	{                                                                                        \
		*(space T *)p = value;                                                           \
	}                                                                                        \
	BUILTIN void atomic_store_explicit(volatile space atomic_##T *p, T value,                \
					   memory_order order, memory_scope scope)               \
	{                                                                                        \
		__atomic_store_n(WORD(space, p), as_int(value), __ATOMIC_RELEASE);               \
	}                                                                                        \
	BUILTIN T atomic_load_explicit(volatile space atomic_##T *p, memory_order order,         \
				       memory_scope scope)                                       \
	{                                                                                        \
		return AS(T, __atomic_load_n(WORD(space, p), __ATOMIC_ACQUIRE));                 \
	}                                                                                        \
	BUILTIN T atomic_exchange_explicit(volatile space atomic_##T *p, T value,                \
					   memory_order order, memory_scope scope)               \
	{                                                                                        \
		return AS(T,                                                                     \
			  __atomic_exchange_n(WORD(space, p), as_int(value), __ATOMIC_ACQ_REL)); \
	}                                                                                        \
	EACH_SPACE(COMPARE_EXCHANGE, T, space, atomic_compare_exchange_strong_explicit)          \
	EACH_SPACE(COMPARE_EXCHANGE, T, space, atomic_compare_exchange_weak_explicit)

#define EXPLICIT_IN(space)                                                                         \
	ACCESS(int, space)                                                                         \
	ACCESS(uint, space)                                                                        \
	ACCESS(float, space)                                                                       \
	ARITHMETIC(int, space)                                                                     \
	ARITHMETIC(uint, space)                                                                    \
	BUILTIN bool atomic_flag_test_and_set_explicit(volatile space atomic_flag *p,              \
						       memory_order order, memory_scope scope)     \
	{                                                                                          \
		return atomic_exchange_explicit(p, 1, order, scope);                               \
	}                                                                                          \
	BUILTIN void atomic_flag_clear_explicit(volatile space atomic_flag *p, memory_order order, \
						memory_scope scope)                                \
	{                                                                                          \
		atomic_store_explicit(p, 0, order, scope);                                         \
	}

EXPLICIT_IN(global)
EXPLICIT_IN(local)
EXPLICIT_IN(GENERIC)

#define FENCE(name, ...)                                 \
	BUILTIN void name(__VA_ARGS__)                   \
	{                                                \
		__atomic_thread_fence(__ATOMIC_ACQ_REL); \
	}

FENCE(mem_fence, cl_mem_fence_flags flags)
FENCE(read_mem_fence, cl_mem_fence_flags flags)
FENCE(write_mem_fence, cl_mem_fence_flags flags)
FENCE(atomic_work_item_fence, cl_mem_fence_flags flags, memory_order order, memory_scope scope)
