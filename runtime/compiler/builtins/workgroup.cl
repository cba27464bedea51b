// SPDX-License-Identifier: MIT
/*
 * Work-group collectives. Between two barriers the sub-groups run one after another, in order, so one
 * word of local memory carries the result from each to the next. A collective ends with a barrier,
 * which frees that word for the next.
 */
#include "lanes.h"

#ifndef T
local ulong *__halter_scratch(void);

#define MEET() barrier(CLK_LOCAL_MEM_FENCE)

#define FOR_INTEGERS "workgroup.cl"
#define FOR_FLOATS "workgroup.cl"
#define FOR_HALF "workgroup.cl"
#include "each_type.h"

BUILTIN int work_group_any(int predicate)
{
	return work_group_reduce_max((int)!!predicate);
}

BUILTIN int work_group_all(int predicate)
{
	return work_group_reduce_min((int)!!predicate);
}

#else

#define SCRATCH (*(local T *)__halter_scratch())

HELPER T take_scratch(T unused)
{
	T result;

	MEET();
	result = SCRATCH;
	MEET();
	return result;
}

BUILTIN T work_group_broadcast(T x, size_t id)
{
	if (get_local_linear_id() == id)
		SCRATCH = x;
	return take_scratch(x);
}

BUILTIN T work_group_broadcast(T x, size_t column, size_t row, size_t slice)
{
	return work_group_broadcast(x,
				    (slice * get_local_size(1) + row) * get_local_size(0) + column);
}

BUILTIN T work_group_broadcast(T x, size_t column, size_t row)
{
	return work_group_broadcast(x, column, row, 0);
}

/* @own, after what the earlier sub-groups have left. */
#define AFTER_EARLIER(name, own) (get_sub_group_id() ? JOIN_##name(SCRATCH, own) : own)
#define JOIN_add(a, b) (T)((a) + (b))
#define JOIN_min(a, b) min(a, b)
#define JOIN_max(a, b) max(a, b)

#define SCAN(name, operation, form)                             \
	BUILTIN T work_group_scan_##form##_##name(T x)          \
	{                                                       \
		T result = __halter_lanes_##form(x, operation); \
		T total = __halter_lanes_reduce(x, operation);  \
                                                                \
		result = AFTER_EARLIER(name, result);           \
		SCRATCH = AFTER_EARLIER(name, total);           \
		MEET();                                         \
		return result;                                  \
	}

#define COLLECTIVES(name, operation)                           \
	SCAN(name, operation, inclusive)                       \
	SCAN(name, operation, exclusive)                       \
	BUILTIN T work_group_reduce_##name(T x)                \
	{                                                      \
		T total = __halter_lanes_reduce(x, operation); \
                                                               \
		SCRATCH = AFTER_EARLIER(name, total);          \
		return take_scratch(x);                        \
	}

EACH_COMMON_OPERATION(COLLECTIVES)

#endif
