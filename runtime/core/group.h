/* SPDX-License-Identifier: MIT */
/* How work-items make groups, where a dispatch leaves that open, and how groups make strips. */
#ifndef HALTER_CORE_GROUP_H
#define HALTER_CORE_GROUP_H

#include <stdint.h>

#include "compiler/abi.h"

/* No global size is zero, and their product fits in 64 bits. */
void core_choose_local_size(const uint64_t global_size[3], unsigned int units,
			    uint64_t local_size[3]);

/* How many work-groups of @range, which is not ragged, it is good to run as a strip; or 1. */
uint64_t core_most_joined(const struct halter_dispatch *range, unsigned int units);

static inline uint64_t core_strips_in_row(const struct halter_dispatch *range)
{
	return (range->group_count[0] - 1) / range->joined + 1;
}

static inline uint64_t core_strip_count(const struct halter_dispatch *range)
{
	return core_strips_in_row(range) * range->group_count[1] * range->group_count[2];
}

#endif
