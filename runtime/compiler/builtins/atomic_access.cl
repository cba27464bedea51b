// SPDX-License-Identifier: MIT
/* Atomic loads, stores, exchanges and flags. They work on an object's bits. */
#include "atomic.h"

#define WORD(space, T) ((volatile space TRAIT(SIGNED, T) *)p)
#define BITS_OF(T, x) AS(TRAIT(SIGNED, T), x)

#define STORE(word, bits)                                                                 \
	(order == memory_order_seq_cst ? __atomic_store_n(word, bits, __ATOMIC_SEQ_CST) : \
					 __atomic_store_n(word, bits, __ATOMIC_RELEASE))

#define ACCESS(space, T)                                                       \
	BUILTIN void atomic_init(OBJECT(space, T), T value)                    \
	{                                                                      \
		*(space T *)p = value;                                         \
	}                                                                      \
	FORMS(void, atomic_store, 1, (OBJECT(space, T), T value),              \
	      STORE(WORD(space, T), BITS_OF(T, value)))                        \
	FORMS(T, atomic_load, 1, (OBJECT(space, T)),                           \
	      return AS(T, __atomic_load_n(WORD(space, T), __ATOMIC_SEQ_CST))) \
	FORMS(T, atomic_exchange, 1, (OBJECT(space, T), T value),              \
	      return AS(T,                                                     \
			__atomic_exchange_n(WORD(space, T), BITS_OF(T, value), __ATOMIC_SEQ_CST)))

/* Only a failure may write to @expected, which can be shared with other work-items. */
#define COMPARE_EXCHANGE(expected_space, space, T)                                              \
	HELPER bool swap_if(OBJECT(space, T), expected_space T *expected, T value)              \
	{                                                                                       \
		TRAIT(SIGNED, T) seen = BITS_OF(T, *expected);                                  \
		bool done =                                                                     \
			__atomic_compare_exchange_n(WORD(space, T), &seen, BITS_OF(T, value),   \
						    false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
                                                                                                \
		if (!done)                                                                      \
			*expected = AS(T, seen);                                                \
		return done;                                                                    \
	}                                                                                       \
	SWAP_IF(atomic_compare_exchange_strong, OBJECT(space, T), expected_space T *expected,   \
		T value)                                                                        \
	SWAP_IF(atomic_compare_exchange_weak, OBJECT(space, T), expected_space T *expected, T value)

#define SWAP_IF(name, ...) FORMS(bool, name, 2, (__VA_ARGS__), return swap_if(p, expected, value))

#define ALL(space, T) ACCESS(space, T) EACH_SPACE(COMPARE_EXCHANGE, space, T)

EACH_SHARED_SPACE(ALL, int)
EACH_SHARED_SPACE(ALL, uint)
EACH_SHARED_SPACE(ALL, long)
EACH_SHARED_SPACE(ALL, ulong)
EACH_SHARED_SPACE(ALL, float)
EACH_SHARED_SPACE(ALL, double)
EACH_SHARED_SPACE(ACCESS, half)

/* The table from which clang declares a program's builtins gives this value the wrong type. */
#define STORE_HALF(space)                                                      \
	FORMS(void, atomic_store, 1, (OBJECT(space, half), atomic_half value), \
	      STORE(WORD(space, half), *(private short *)&value))

EACH_SHARED_SPACE(STORE_HALF)

#define FLAG(space)                                                     \
	FORMS(bool, atomic_flag_test_and_set, 1, (OBJECT(space, flag)), \
	      return atomic_exchange(p, 1))                             \
	FORMS(void, atomic_flag_clear, 1, (OBJECT(space, flag)), atomic_store_explicit(p, 0, order))

EACH_SHARED_SPACE(FLAG)
