// SPDX-License-Identifier: MIT
/* Atomic arithmetic, on integers and on floating types. */
#include "atomic.h"

#define FETCH(space, T, Operand, key)                                      \
	FORMS(T, atomic_fetch_##key, 1, (OBJECT(space, T), Operand value), \
	      return __atomic_fetch_##key((volatile space T *)p, value, __ATOMIC_SEQ_CST))

#define SUMS(space, T, Operand) FETCH(space, T, Operand, add) FETCH(space, T, Operand, sub)
#define NUMBER(space, T) SUMS(space, T, T) FETCH(space, T, T, min) FETCH(space, T, T, max)
#define INTEGER(space, T) \
	NUMBER(space, T) FETCH(space, T, T, and) FETCH(space, T, T, or) FETCH(space, T, T, xor)

EACH_SHARED_SPACE(INTEGER, int)
EACH_SHARED_SPACE(INTEGER, uint)
EACH_SHARED_SPACE(INTEGER, long)
EACH_SHARED_SPACE(INTEGER, ulong)
EACH_SHARED_SPACE(NUMBER, half)
EACH_SHARED_SPACE(NUMBER, float)
EACH_SHARED_SPACE(NUMBER, double)

/* An atomic_uintptr_t and a ptrdiff_t. */
EACH_SHARED_SPACE(SUMS, ulong, long)
