// SPDX-License-Identifier: MIT
/* The work-efficient exclusive scan, of a block of two values for each work-item. */
kernel void scan_blelloch(global uint *out, global uint *totals, global const uint *in,
			  local uint *tree)
{
	int gid = get_global_id(0), lid = get_local_id(0), n = 2 * get_local_size(0), offset = 1;
	tree[2 * lid] = in[2 * gid];
	tree[2 * lid + 1] = in[2 * gid + 1];
	for (int active = n / 2; active > 0; active >>= 1) {
		barrier(CLK_LOCAL_MEM_FENCE);
		if (lid < active) {
			int right = offset * (2 * lid + 2) - 1;
			tree[right] += tree[right - offset];
		}
		offset <<= 1;
	}
	if (lid == 0) {
		totals[get_group_id(0)] = tree[n - 1];
		tree[n - 1] = 0;
	}
	for (int active = 1; active < n; active <<= 1) {
		offset >>= 1;
		barrier(CLK_LOCAL_MEM_FENCE);
		if (lid < active) {
			int right = offset * (2 * lid + 2) - 1;
			uint left = tree[right - offset];
			tree[right - offset] = tree[right];
			tree[right] += left;
		}
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	out[2 * gid] = tree[2 * lid];
	out[2 * gid + 1] = tree[2 * lid + 1];
}
