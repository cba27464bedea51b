// SPDX-License-Identifier: MIT
/*
 * Sub-group functions. The work-items of a sub-group are the lanes of a vector and move together, so
 * the forms for uniform control flow and the others are the same.
 */
#include "lanes.h"

#ifndef T
#define FOR_INTEGERS "subgroup.cl"
#define FOR_FLOATS "subgroup.cl"
#define FOR_HALF "subgroup.cl"
#include "each_type.h"

#define LANE get_sub_group_local_id()

static uint count_sub_groups(uint items)
{
	return (items + get_max_sub_group_size() - 1) / get_max_sub_group_size();
}

static uint group_items(void)
{
	return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

BUILTIN uint get_sub_group_size(void)
{
	uint most = get_max_sub_group_size();

	return min(most, group_items() - get_sub_group_id() * most);
}

BUILTIN uint get_num_sub_groups(void)
{
	return count_sub_groups(group_items());
}

BUILTIN uint get_enqueued_num_sub_groups(void)
{
	return count_sub_groups(get_enqueued_local_size(0) * get_enqueued_local_size(1) *
				get_enqueued_local_size(2));
}

/* The ballot keeps the lanes together here, and the fence keeps their accesses on either side. */
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
	__halter_lanes_ballot(true);
	__atomic_thread_fence(__ATOMIC_ACQ_REL);
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags)
{
	sub_group_barrier(flags, memory_scope_sub_group);
}

#define VOTES(prefix)                                        \
	BUILTIN int prefix##_all(int predicate)              \
	{                                                    \
		return !__halter_lanes_ballot(!predicate);   \
	}                                                    \
	BUILTIN int prefix##_any(int predicate)              \
	{                                                    \
		return !!__halter_lanes_ballot(!!predicate); \
	}

VOTES(sub_group)
VOTES(sub_group_non_uniform)

BUILTIN int sub_group_elect(void)
{
	return LANE == ctz(__halter_lanes_ballot(true));
}

#define LOGICAL(name, operation)                                                        \
	LOGICAL_FORM(reduce, name)                                                      \
	LOGICAL_FORM(scan_inclusive, name)                                              \
	LOGICAL_FORM(scan_exclusive, name)                                              \
	BUILTIN int sub_group_clustered_reduce_logical_##name(int predicate, uint size) \
	{                                                                               \
		return sub_group_clustered_reduce_##name((int)!!predicate, size) & 1;   \
	}
#define LOGICAL_FORM(form, name)                                                    \
	BUILTIN int sub_group_non_uniform_##form##_logical_##name(int predicate)    \
	{                                                                           \
		return sub_group_non_uniform_##form##_##name((int)!!predicate) & 1; \
	}

EACH_BITWISE_OPERATION(LOGICAL)

/* A bit for each lane below @lane, which may be 64. */
static ulong below(uint lane)
{
	return lane < 64 ? (1ul << lane) - 1 : ~0ul;
}

static ulong bits_of(uint4 ballot)
{
	return as_ulong(ballot.lo) & below(get_sub_group_size());
}

static uint4 ballot_of(ulong bits)
{
	return (uint4)(as_uint2(bits & below(get_sub_group_size())), 0, 0);
}

#define MASK(name, bits)                                \
	BUILTIN uint4 get_sub_group_##name##_mask(void) \
	{                                               \
		return ballot_of(bits);                 \
	}

MASK(eq, 1ul << LANE)
MASK(lt, below(LANE))
MASK(le, below(LANE + 1))
MASK(ge, ~below(LANE))
MASK(gt, ~below(LANE + 1))

BUILTIN uint4 sub_group_ballot(int predicate)
{
	return ballot_of(__halter_lanes_ballot(predicate));
}

BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index)
{
	return (index < 64 ? as_ulong(ballot.lo) : as_ulong(ballot.hi)) >> index & 1;
}

#define OF_BALLOT(R, name, value)                \
	BUILTIN R sub_group_##name(uint4 ballot) \
	{                                        \
		ulong bits = bits_of(ballot);    \
                                                 \
		return value;                    \
	}

OF_BALLOT(int, inverse_ballot, bits >> LANE & 1)
OF_BALLOT(uint, ballot_bit_count, popcount(bits))
OF_BALLOT(uint, ballot_inclusive_scan, popcount(below(LANE + 1) & bits))
OF_BALLOT(uint, ballot_exclusive_scan, popcount(below(LANE) & bits))

/* Unlike the others, these two count the lanes that a partial sub-group lacks. */
BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot)
{
	return ctz(as_ulong(ballot.lo) & below(get_max_sub_group_size()));
}

BUILTIN uint sub_group_ballot_find_msb(uint4 ballot)
{
	return 63 - clz(as_ulong(ballot.lo) & below(get_max_sub_group_size()));
}

#else

#define BROADCAST(n, name)                                                         \
	BUILTIN VEC(T, n) name(VEC(T, n) x, uint lane)                             \
	{                                                                          \
		return (VEC(T, n))(name(LOW(n, x), lane), name(HIGH(n, x), lane)); \
	}

/* The value of the lane @from, in terms of the own lane and the @argument. */
#define SHUFFLE(name, argument, from)                   \
	BUILTIN T name(T x, argument)                   \
	{                                               \
		uint own = get_sub_group_local_id();    \
                                                        \
		(void)own;                              \
		return __halter_lanes_shuffle(x, from); \
	}

SHUFFLE(sub_group_broadcast, uint lane, lane)
SHUFFLE(sub_group_non_uniform_broadcast, uint lane, lane)
SHUFFLE(sub_group_shuffle, uint lane, lane)
SHUFFLE(sub_group_shuffle_xor, uint mask, own ^ mask)
SHUFFLE(sub_group_shuffle_up, uint delta, own - delta)
SHUFFLE(sub_group_shuffle_down, uint delta, own + delta)
SHUFFLE(sub_group_rotate, int delta, own + delta)
EACH_VECTOR(BROADCAST, sub_group_broadcast)
EACH_VECTOR(BROADCAST, sub_group_non_uniform_broadcast)

BUILTIN T sub_group_clustered_rotate(T x, int delta, uint size)
{
	uint own = get_sub_group_local_id();

	return __halter_lanes_shuffle(x, (own & -size) + ((own + delta) & (size - 1)));
}

BUILTIN T sub_group_broadcast_first(T x)
{
	return __halter_lanes_shuffle(x, (uint)ctz(__halter_lanes_ballot(true)));
}

BUILTIN int sub_group_non_uniform_all_equal(T x)
{
	return sub_group_all(x == sub_group_broadcast_first(x));
}

#define COMBINE(name, primitive, operation)                      \
	BUILTIN T name(T x)                                      \
	{                                                        \
		return __halter_lanes_##primitive(x, operation); \
	}

#define FORMS(prefix, name, operation)                                \
	COMBINE(prefix##_reduce_##name, reduce, operation)            \
	COMBINE(prefix##_scan_inclusive_##name, inclusive, operation) \
	COMBINE(prefix##_scan_exclusive_##name, exclusive, operation)

#define UNIFORM(name, operation) FORMS(sub_group, name, operation)
#define NON_UNIFORM(name, operation)                                \
	FORMS(sub_group_non_uniform, name, operation)               \
	BUILTIN T sub_group_clustered_reduce_##name(T x, uint size) \
	{                                                           \
		return __halter_lanes_cluster(x, operation, size);  \
	}

EACH_COMMON_OPERATION(UNIFORM)
EACH_COMMON_OPERATION(NON_UNIFORM)
NON_UNIFORM(mul, ACROSS_MUL)
#if !FLOATING
EACH_BITWISE_OPERATION(NON_UNIFORM)
#endif

#endif
