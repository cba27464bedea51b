// SPDX-License-Identifier: MIT
/* shuffle and shuffle2, from @m elements to @n. They have no forms for three. */
#ifndef T
#define FOR_INTEGERS "shuffle.cl"
#define FOR_FLOATS "shuffle.cl"
#define FOR_HALF "shuffle.cl"
#include "each_type.h"
#else

#define PICK(m)                             \
	HELPER T pick(VEC(T, m) x, U index) \
	{                                   \
		return x[index & (m - 1)];  \
	}

#define SHUFFLE(m, n, part)                                                         \
	BUILTIN VEC(T, n) shuffle(VEC(T, m) x, VEC(U, n) mask)                      \
	{                                                                           \
		return (VEC(T, n))(part(x, mask.lo), part(x, mask.hi));             \
	}                                                                           \
	BUILTIN VEC(T, n) shuffle2(VEC(T, m) x, VEC(T, m) y, VEC(U, n) mask)        \
	{                                                                           \
		return (mask & (U)m) != (U)0 ? shuffle(y, mask) : shuffle(x, mask); \
	}

#define SHUFFLE_FROM(m)        \
	PICK(m)                \
	SHUFFLE(m, 2, pick)    \
	SHUFFLE(m, 4, shuffle) \
	SHUFFLE(m, 8, shuffle) \
	SHUFFLE(m, 16, shuffle)

SHUFFLE_FROM(2)
SHUFFLE_FROM(4)
SHUFFLE_FROM(8)
SHUFFLE_FROM(16)

#endif
