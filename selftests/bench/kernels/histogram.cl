// SPDX-License-Identifier: MIT
#define BINS 256

kernel void histogram(global uint *bins, global const uchar *data, int n)
{
	local uint mine[BINS];
	int lid = get_local_id(0), size = get_local_size(0);
	for (int b = lid; b < BINS; b += size)
		mine[b] = 0;
	barrier(CLK_LOCAL_MEM_FENCE);
	for (int i = get_global_id(0); i < n; i += get_global_size(0))
		atomic_inc(&mine[data[i]]);
	barrier(CLK_LOCAL_MEM_FENCE);
	for (int b = lid; b < BINS; b += size)
		atomic_add(&bins[b], mine[b]);
}
