// SPDX-License-Identifier: MIT
/* A grid-stride loop, and then one partial sum for each work-group. */
kernel void dot_product(global float *partial, global const float *a, global const float *b,
			local float *scratch, int n)
{
	int lid = get_local_id(0);
	float sum = 0.0f;
	for (int i = get_global_id(0); i < n; i += get_global_size(0))
		sum += a[i] * b[i];
	scratch[lid] = sum;
	for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
		barrier(CLK_LOCAL_MEM_FENCE);
		if (lid < stride)
			scratch[lid] += scratch[lid + stride];
	}
	if (lid == 0)
		partial[get_group_id(0)] = scratch[0];
}
