// SPDX-License-Identifier: MIT
/*
 * Loads and stores of half. They convert by integer arithmetic, since only some CPUs have an
 * instruction for it, and none has one for double.
 */
#ifndef T
#define FOR_FLOATS "vload_half.cl"
#include "each_type.h"
#else

#include "to_half.h"

/* The address of a half's bits, of those of @n packed ones, and of @n aligned ones. */
#define HALF_AT(space, p, offset) ((space ushort *)(p) + (offset))
#define PACKED(n) n
#define ALIGNED(n) vec_step(VEC(ushort, n))

#if BITS == 32
/* From vload.cl. The header does not declare them. */
#define DECLARE_GENERIC(n)                                                       \
	BUILTIN VEC(ushort, n) vload##n(size_t offset, const GENERIC ushort *p); \
	BUILTIN void vstore##n(VEC(ushort, n) data, size_t offset, GENERIC ushort *p);
EACH_VECTOR(DECLARE_GENERIC)

HELPER float from_half(ushort bits)
{
	uint magnitude = bits & ~HALF_SIGN;
	uint moved = magnitude << (FRACTION_BITS - HALF_FRACTION_BITS);
	uint normal = moved + ((EXPONENT_BIAS - HALF_BIAS) << FRACTION_BITS);
	uint subnormal = as_uint((int)magnitude * 0x1p-24f);
	uint finite = magnitude >> HALF_FRACTION_BITS ? normal : subnormal;
	uint value = magnitude < HALF_INFINITY ? finite : moved | as_uint(INF);

	return as_float(value | (uint)(bits & HALF_SIGN) << 16);
}

#define FROM_HALVES(n)                                                                     \
	HELPER VEC(float, n) from_half(VEC(ushort, n) bits)                                \
	{                                                                                  \
		return (VEC(float, n))(from_half(LOW(n, bits)), from_half(HIGH(n, bits))); \
	}
EACH_VECTOR(FROM_HALVES)

#define LOAD_VECTOR(n, space, name, stride)                                                 \
	BUILTIN VEC(float, n) name##n(size_t offset, const space half *p)                   \
	{                                                                                   \
		return from_half(vload##n(0, HALF_AT(const space, p, stride(n) * offset))); \
	}

#define LOAD(space)                                                  \
	BUILTIN float vload_half(size_t offset, const space half *p) \
	{                                                            \
		return from_half(*HALF_AT(const space, p, offset));  \
	}                                                            \
	EACH_VECTOR(LOAD_VECTOR, space, vload_half, PACKED)          \
	EACH_VECTOR(LOAD_VECTOR, space, vloada_half, ALIGNED)

LOAD(constant)
EACH_SPACE(LOAD)
#endif

#define TO_HALVES(n)                                                                          \
	HELPER VEC(ushort, n) to_half(VEC(T, n) x, enum rounding mode)                        \
	{                                                                                     \
		return (VEC(ushort, n))(to_half(LOW(n, x), mode), to_half(HIGH(n, x), mode)); \
	}
EACH_VECTOR(TO_HALVES)

#define STORE_VECTOR(n, suffix, mode, space, name, stride)                                \
	BUILTIN void name##n##suffix(VEC(T, n) data, size_t offset, space half *p)        \
	{                                                                                 \
		vstore##n(to_half(data, mode), 0, HALF_AT(space, p, stride(n) * offset)); \
	}

#define STORE(space, suffix, mode)                                             \
	BUILTIN void vstore_half##suffix(T data, size_t offset, space half *p) \
	{                                                                      \
		*HALF_AT(space, p, offset) = to_half(data, mode);              \
	}                                                                      \
	EACH_VECTOR(STORE_VECTOR, suffix, mode, space, vstore_half, PACKED)    \
	EACH_VECTOR(STORE_VECTOR, suffix, mode, space, vstorea_half, ALIGNED)

#define STORE_ROUNDED(suffix, mode) EACH_SPACE(STORE, suffix, mode)
EACH_ROUNDING(STORE_ROUNDED, TO_NEAREST)

#endif
