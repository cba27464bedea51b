// SPDX-License-Identifier: MIT
/* Hillis and Steele's inclusive scan, within each work-group. */
kernel void scan_hillis(global float *out, global const float *in, local float *sums, int n)
{
	int gid = get_global_id(0), lid = get_local_id(0), size = get_local_size(0);
	sums[lid] = gid < n ? in[gid] : 0.0f;
	barrier(CLK_LOCAL_MEM_FENCE);
	for (int offset = 1; offset < size; offset *= 2) {
		float before = lid >= offset ? sums[lid - offset] : 0.0f;
		barrier(CLK_LOCAL_MEM_FENCE);
		sums[lid] += before;
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	if (gid < n)
		out[gid] = sums[lid];
}
