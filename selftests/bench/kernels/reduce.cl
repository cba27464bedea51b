// SPDX-License-Identifier: MIT
/* One partial sum per work-group. */
kernel void reduce(global float *partial, global const float *in, local float *scratch, int n)
{
	int i = get_global_id(0), lid = get_local_id(0);
	scratch[lid] = i < n ? in[i] : 0.0f;
	barrier(CLK_LOCAL_MEM_FENCE);
	for (int stride = get_local_size(0) / 2; stride > 0; stride >>= 1) {
		if (lid < stride)
			scratch[lid] += scratch[lid + stride];
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	if (lid == 0)
		partial[get_group_id(0)] = scratch[0];
}
