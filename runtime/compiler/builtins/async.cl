// SPDX-License-Identifier: MIT
/*
 * Asynchronous copies. Each work-item copies its share at once, so an event stands for nothing, and
 * to wait is to meet the others.
 */
#ifndef T
#define FOR_INTEGERS "async.cl"
#define FOR_FLOATS "async.cl"
#define FOR_HALF "async.cl"
#include "each_type.h"

#define WAIT(space)                                                      \
	BUILTIN void wait_group_events(int count, space event_t *events) \
	{                                                                \
		barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);     \
	}

WAIT(private)
WAIT(GENERIC)

#else

/* A vector of three is copied as one of four. */
#define COPY(n, as_n, to_space, from_space, to_stride, from_stride)                               \
	BUILTIN event_t async_work_group_strided_copy(to_space VEC(T, n) * to,                    \
						      const from_space VEC(T, n) * from,          \
						      size_t count, size_t stride, event_t event) \
	{                                                                                         \
		size_t items = get_local_size(0) * get_local_size(1) * get_local_size(2);         \
                                                                                                  \
		for (size_t i = get_local_linear_id(); i < count; i += items)                     \
			((to_space VEC(T, as_n) *)to)[i * to_stride] =                            \
				((const from_space VEC(T, as_n) *)from)[i * from_stride];         \
		return event;                                                                     \
	}                                                                                         \
	BUILTIN event_t async_work_group_copy(to_space VEC(T, n) * to,                            \
					      const from_space VEC(T, n) * from, size_t count,    \
					      event_t event)                                      \
	{                                                                                         \
		return async_work_group_strided_copy(to, from, count, 1, event);                  \
	}

/* The CPU's own prefetcher serves: the specification makes prefetch() a hint. */
#define TRANSFERS(n, as_n)                                              \
	COPY(n, as_n, local, global, 1, stride)                         \
	COPY(n, as_n, global, local, stride, 1)                         \
	BUILTIN void prefetch(const global VEC(T, n) * p, size_t count) \
	{                                                               \
	}

TRANSFERS(, )
TRANSFERS(2, 2)
TRANSFERS(3, 4)
TRANSFERS(4, 4)
TRANSFERS(8, 8)
TRANSFERS(16, 16)

#endif
