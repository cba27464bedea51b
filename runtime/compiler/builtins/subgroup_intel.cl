// SPDX-License-Identifier: MIT
/*
 * Intel's sub-group shuffles and block moves on buffers. DPC++ uses them, by SPV_INTEL_subgroups,
 * without asking whether the device has them.
 */
#include "lanes.h"

#ifndef T
#define LANE get_sub_group_local_id()
#define SIZE get_max_sub_group_size()

#define FOR_INTEGERS "subgroup_intel.cl"
#define FOR_FLOATS "subgroup_intel.cl"
#define FOR_HALF "subgroup_intel.cl"
#include "each_type.h"

/* The lanes' first elements lie side by side, then their second, and so on. */
#define BLOCK_MOVES(n, type, suffix, space)                                                    \
	BUILTIN VEC(type, n) intel_sub_group_block_read##suffix##n(const space type *block)    \
	{                                                                                      \
		VEC(type, n) x;                                                                \
                                                                                               \
		_Pragma("unroll") for (uint i = 0; i < sizeof(x) / sizeof(type);               \
				       i++)((type *)&x)[i] = block[i * SIZE + LANE];           \
		return x;                                                                      \
	}                                                                                      \
	BUILTIN void intel_sub_group_block_write##suffix##n(space type *block, VEC(type, n) x) \
	{                                                                                      \
		_Pragma("unroll") for (uint i = 0; i < sizeof(x) / sizeof(type); i++)          \
			block[i * SIZE + LANE] = ((type *)&x)[i];                              \
	}

#define BLOCKS(space, type, suffix)         \
	BLOCK_MOVES(, type, suffix, space)  \
	BLOCK_MOVES(2, type, suffix, space) \
	BLOCK_MOVES(4, type, suffix, space) \
	BLOCK_MOVES(8, type, suffix, space) \
	BLOCK_MOVES(16, type, suffix, space)

#define SHARED_BLOCKS(type, suffix) BLOCKS(global, type, suffix) BLOCKS(local, type, suffix)

SHARED_BLOCKS(uchar, _uc)
SHARED_BLOCKS(ushort, _us)
SHARED_BLOCKS(uint, )
SHARED_BLOCKS(uint, _ui)
SHARED_BLOCKS(ulong, _ul)

#else

BUILTIN T intel_sub_group_shuffle(T x, uint lane)
{
	return __halter_lanes_shuffle(x, lane);
}

BUILTIN T intel_sub_group_shuffle_xor(T x, uint mask)
{
	return __halter_lanes_shuffle(x, LANE ^ mask);
}

BUILTIN T intel_sub_group_shuffle_down(T x, T next, uint delta)
{
	T near = __halter_lanes_shuffle(x, LANE + delta);
	T far = __halter_lanes_shuffle(next, LANE + delta);

	return LANE + delta < SIZE ? near : far;
}

BUILTIN T intel_sub_group_shuffle_up(T previous, T x, uint delta)
{
	T near = __halter_lanes_shuffle(x, LANE - delta);
	T far = __halter_lanes_shuffle(previous, LANE - delta);

	return LANE >= delta ? near : far;
}

#define OF_ONE(n, name)                                                            \
	BUILTIN VEC(T, n) name(VEC(T, n) x, uint lane)                             \
	{                                                                          \
		return (VEC(T, n))(name(LOW(n, x), lane), name(HIGH(n, x), lane)); \
	}

#define OF_TWO(n, name)                                                  \
	BUILTIN VEC(T, n) name(VEC(T, n) x, VEC(T, n) y, uint delta)     \
	{                                                                \
		return (VEC(T, n))(name(LOW(n, x), LOW(n, y), delta),    \
				   name(HIGH(n, x), HIGH(n, y), delta)); \
	}

EACH_VECTOR(OF_ONE, intel_sub_group_shuffle)
EACH_VECTOR(OF_ONE, intel_sub_group_shuffle_xor)
EACH_VECTOR(OF_TWO, intel_sub_group_shuffle_down)
EACH_VECTOR(OF_TWO, intel_sub_group_shuffle_up)

#endif
