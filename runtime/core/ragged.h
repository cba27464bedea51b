/* SPDX-License-Identifier: MIT */
/* Dispatches whose last work-groups in some dimension are smaller than the others. */
#ifndef HALTER_CORE_RAGGED_H
#define HALTER_CORE_RAGGED_H

#include <stdbool.h>

#include "compiler/abi.h"

static inline bool core_is_ragged(const struct halter_dispatch *dispatch)
{
	for (unsigned int d = 0; d < 3; d++) {
		if (dispatch->group_count[d] * dispatch->enqueued_size[d] !=
		    dispatch->global_size[d])
			return true;
	}
	return false;
}

/* Gives @dispatch the local size of @group. Returns how many from it on, in its row, have that. */
static inline uint64_t core_ragged_select(struct halter_dispatch *dispatch, uint64_t group)
{
	uint64_t x = group % dispatch->group_count[0];
	uint64_t whole = dispatch->global_size[0] / dispatch->enqueued_size[0];

	for (unsigned int d = 0; d < 3; d++) {
		uint64_t size = dispatch->enqueued_size[d];
		uint64_t left = dispatch->global_size[d] - group % dispatch->group_count[d] * size;

		dispatch->local_size[d] = left < size ? left : size;
		group /= dispatch->group_count[d];
	}
	return x < whole ? whole - x : 1;
}

#endif
