// SPDX-License-Identifier: MIT
/*
 * A work-group should fill whole vectors along x, be large enough to hide the cost of starting it,
 * and leave each unit several. Its bound is a power of two, so that a kernel that is launched over
 * many global sizes needs code for few local ones.
 */
#include "core/group.h"

#include "core/util.h"

#define LARGEST_CHOICE 256
/* Every device takes a group of this depth. */
#define DEEPEST_CHOICE 64
#define GROUPS_PER_UNIT 4

#define STRIPS_PER_UNIT 16
#define SHORTEST_STRIP 32
/* A group that is one row of a multiple of this gains nothing from its neighbours. */
#define WHOLE_ROW 64

/* The largest multiple of @step, up to @bound, that divides @size; or else 1. */
static uint64_t largest_divisor(uint64_t size, uint64_t bound, uint64_t step)
{
	for (uint64_t divisor = core_min(size, bound) / step * step; divisor; divisor -= step) {
		if (size % divisor == 0)
			return divisor;
	}
	return 1;
}

static uint64_t choose_x(uint64_t size, uint64_t bound)
{
	uint64_t x =
		largest_divisor(size, bound, size % HALTER_ROW_MULTIPLE ? 1 : HALTER_ROW_MULTIPLE);

	/* A size with only large factors would otherwise leave most of each vector empty. */
	return x < HALTER_ROW_MULTIPLE / 2 && size <= LARGEST_CHOICE ? size : x;
}

void core_choose_local_size(const uint64_t global_size[3], unsigned int units,
			    uint64_t local_size[3])
{
	uint64_t bound = LARGEST_CHOICE, items = 1;

	for (unsigned int d = 0; d < 3; d++) {
		if (__builtin_mul_overflow(items, global_size[d], &items))
			items = UINT64_MAX;
	}
	while (bound > HALTER_ROW_MULTIPLE && items / bound < (uint64_t)units * GROUPS_PER_UNIT)
		bound /= 2;
	local_size[0] = choose_x(global_size[0], bound);
	for (unsigned int d = 1; d < 3; d++) {
		bound /= local_size[d - 1];
		local_size[d] = largest_divisor(
			global_size[d], d == 2 ? core_min(bound, DEEPEST_CHOICE) : bound, 1);
	}
}

uint64_t core_most_joined(const struct halter_dispatch *range, unsigned int units)
{
	const uint64_t *size = range->local_size, *count = range->group_count;
	uint64_t most;

	if (count[0] == 1 || (size[0] % WHOLE_ROW == 0 && size[1] * size[2] == 1))
		return 1;
	most = core_min(count[0], count[0] * count[1] * count[2] / units / STRIPS_PER_UNIT);
	if (most * size[0] < SHORTEST_STRIP)
		return 1;
	/* A power of two fills whole vectors, if any number does. */
	return most == count[0] ? most : UINT64_C(1) << (63 - __builtin_clzll(most));
}
