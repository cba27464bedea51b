// SPDX-License-Identifier: MIT
/*
 * The products, bitwise and logical collectives of SPV_KHR_uniform_group_instructions, by the names
 * that the translator gives them. DPC++ uses them without asking whether the device has them.
 */
#include "lanes.h"

#ifndef T
local ulong *__halter_scratch(void);

#define JOIN_mul *
#define JOIN_and &
#define JOIN_or |
#define JOIN_xor ^

#define EACH_FORM(X, ...) \
	X(reduce, __VA_ARGS__) X(scan_inclusive, __VA_ARGS__) X(scan_exclusive, __VA_ARGS__)

#define FOR_INTEGERS "uniform.cl"
#define FOR_FLOATS "uniform.cl"
#define FOR_HALF "uniform.cl"
#include "each_type.h"

#define LOGICAL_FORM(form, scope, name)                                       \
	BUILTIN int scope##_##form##_logical_##name(int predicate)            \
	{                                                                     \
		return scope##_##form##_bitwise_##name((int)!!predicate) & 1; \
	}
#define LOGICAL(name, operation) \
	EACH_FORM(LOGICAL_FORM, sub_group, name) EACH_FORM(LOGICAL_FORM, work_group, name)

EACH_BITWISE_OPERATION(LOGICAL)

#else

#define OF_SUB_GROUP(form, name, plain)                           \
	BUILTIN T sub_group_##form##_##name(T x)                  \
	{                                                         \
		return sub_group_non_uniform_##form##_##plain(x); \
	}

/* As in workgroup.cl, each sub-group leaves the result so far for the next. */
#define OF_WORK_GROUP(form, name, plain)                          \
	BUILTIN T work_group_##form##_##name(T x)                 \
	{                                                         \
		local T *earlier = (local T *)__halter_scratch(); \
		T result = sub_group_##form##_##name(x);          \
		T total = sub_group_reduce_##name(x);             \
                                                                  \
		if (get_sub_group_id()) {                         \
			result = *earlier JOIN_##plain result;    \
			total = *earlier JOIN_##plain total;      \
		}                                                 \
		*earlier = total;                                 \
		barrier(CLK_LOCAL_MEM_FENCE);                     \
		return result;                                    \
	}

/* Clang declares it for no type narrower than int, and would have it convert to one. */
BUILTIN T work_group_broadcast(T x, size_t id);

#define COLLECTIVES(name, plain)                                                             \
	EACH_FORM(OF_SUB_GROUP, name, plain)                                                 \
	OF_WORK_GROUP(scan_inclusive, name, plain)                                           \
	OF_WORK_GROUP(scan_exclusive, name, plain)                                           \
	BUILTIN T work_group_reduce_##name(T x)                                              \
	{                                                                                    \
		size_t items = get_local_size(0) * get_local_size(1) * get_local_size(2);    \
                                                                                             \
		return work_group_broadcast(work_group_scan_inclusive_##name(x), items - 1); \
	}

#define BITWISE(name, operation) COLLECTIVES(bitwise_##name, name)

COLLECTIVES(mul, mul)
#if !FLOATING
EACH_BITWISE_OPERATION(BITWISE)
#endif

#endif
