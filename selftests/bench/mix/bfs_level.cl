// SPDX-License-Identifier: MIT
#define UNSEEN -1

/* One level of a breadth-first search over a CSR graph. */
kernel void bfs_level(global int *depth, global int *changed, global const int *start,
		      global const int *neighbour, int level, int n)
{
	int v = get_global_id(0);
	if (v < n && depth[v] == level) {
		for (int e = start[v]; e < start[v + 1]; e++) {
			int other = neighbour[e];
			if (depth[other] == UNSEEN) {
				depth[other] = level + 1;
				*changed = 1;
			}
		}
	}
}
