// SPDX-License-Identifier: MIT
/* vloadn and vstoren, whose addresses are aligned only as an element is. */
#ifndef T
#define FOR_INTEGERS "vload.cl"
#define FOR_FLOATS "vload.cl"
#define FOR_HALF "vload.cl"
#include "each_type.h"
#else

#define LOOSE(n) CAT3(loose_, T, n)

#define LOAD(space, n)                                              \
	BUILTIN VEC(T, n) vload##n(size_t offset, const space T *p) \
	{                                                           \
		return *(const space LOOSE(n) *)(p + n * offset);   \
	}

#define STORE(space, n)                                                   \
	BUILTIN void vstore##n(VEC(T, n) data, size_t offset, space T *p) \
	{                                                                 \
		*(space LOOSE(n) *)(p + n * offset) = data;               \
	}

#define LOAD_AND_STORE(n)                                               \
	typedef VEC(T, n) LOOSE(n) __attribute__((aligned(sizeof(T)))); \
	LOAD(constant, n)                                               \
	EACH_SPACE(LOAD, n)                                             \
	EACH_SPACE(STORE, n)

LOAD_AND_STORE(2)
LOAD_AND_STORE(4)
LOAD_AND_STORE(8)
LOAD_AND_STORE(16)

/* An access to a vector of three may touch a fourth element. */
#define LOAD_3(space)                                             \
	BUILTIN VEC(T, 3) vload3(size_t offset, const space T *p) \
	{                                                         \
		p += 3 * offset;                                  \
		return (VEC(T, 3))(p[0], p[1], p[2]);             \
	}

#define STORE_3(space)                                                  \
	BUILTIN void vstore3(VEC(T, 3) data, size_t offset, space T *p) \
	{                                                               \
		p += 3 * offset;                                        \
		p[0] = data.x;                                          \
		p[1] = data.y;                                          \
		p[2] = data.z;                                          \
	}

LOAD_3(constant)
EACH_SPACE(LOAD_3)
EACH_SPACE(STORE_3)

#endif
