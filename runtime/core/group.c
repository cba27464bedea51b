// SPDX-License-Identifier: MIT
/*
 * A work-group should fill whole vectors along x, be large enough to hide the cost of starting it,
 * and leave each unit several. Its bound is a power of two, so that a kernel that is launched over
 * many global sizes needs code for few local ones.
 */
#include "core/group.h"

#include "compiler/abi.h"

#define LARGEST_CHOICE 256
#define GROUPS_PER_UNIT 4

/* The largest multiple of @step, up to @bound, that divides @size; or 0. */
static uint64_t largest_divisor(uint64_t size, uint64_t bound, uint64_t step)
{
	uint64_t divisor = bound / step * step;

	while (divisor && size % divisor)
		divisor -= step;
	return divisor;
}

void core_choose_local_size(const uint64_t global_size[3], unsigned int units,
			    uint64_t local_size[3])
{
	uint64_t items = global_size[0] * global_size[1] * global_size[2];
	uint64_t bound = LARGEST_CHOICE;

	while (bound > HALTER_ROW_MULTIPLE && items / bound < (uint64_t)units * GROUPS_PER_UNIT)
		bound /= 2;
	for (unsigned int d = 0; d < 3; d++) {
		uint64_t size = global_size[d];

		local_size[d] = d ? 0 : largest_divisor(size, bound, HALTER_ROW_MULTIPLE);
		if (!local_size[d])
			local_size[d] = largest_divisor(size, size < bound ? size : bound, 1);
		/* A size with only large factors would otherwise run in one lane of each vector. */
		if (!d && local_size[d] < HALTER_ROW_MULTIPLE / 2 && size <= LARGEST_CHOICE)
			local_size[d] = size;
		bound = local_size[d] < bound ? bound / local_size[d] : 1;
	}
}
