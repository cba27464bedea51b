// SPDX-License-Identifier: MIT
/* One step of a bitonic sort in global memory: each key meets the one at the given distance. */
kernel void bitonic_step(global uint *keys, int span, int distance)
{
	int i = get_global_id(0), partner = i ^ distance;
	if (partner > i) {
		uint a = keys[i], b = keys[partner];
		bool ascending = (i & span) == 0;
		if ((a > b) == ascending) {
			keys[i] = b;
			keys[partner] = a;
		}
	}
}
