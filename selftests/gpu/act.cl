// SPDX-License-Identifier: MIT
#include "act.h"

kernel void act(global uint *out, uint what, uint n)
{
	size_t at = 0;
	uint mark = n;

	if (what == ACT_ENDLESS)
		for (;;)
			;
	if (what == ACT_FAULT) {
		if (get_group_id(0) >= n)
			out[1ul << 45] = n;
		return;
	}
	if (what == ACT_BUSY) {
		for (uint i = 0; i < n / 8; i++)
			mark = (mark | 1) * (mark | 1);
		if (!mark)
			*out = n;
		return;
	}
	for (int d = 2; d >= 0; d--) {
		at = at * get_global_size(d) + get_global_id(d) - get_global_offset(d);
		mark += ACT_MARK_OF(d, get_group_id(d), get_num_groups(d), get_global_id(d),
				    get_global_size(d));
	}
	out[at] += mark;
}
