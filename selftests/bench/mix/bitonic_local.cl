// SPDX-License-Identifier: MIT
/* Each work-group sorts a block of two keys for each work-item. */
kernel void bitonic_local(global uint *out, global const uint *in, local uint *keys)
{
	int lid = get_local_id(0), size = get_local_size(0), base = get_group_id(0) * 2 * size;
	keys[lid] = in[base + lid];
	keys[lid + size] = in[base + lid + size];
	for (int span = 2; span <= 2 * size; span <<= 1) {
		for (int stride = span / 2; stride > 0; stride >>= 1) {
			barrier(CLK_LOCAL_MEM_FENCE);
			int i = 2 * lid - (lid & (stride - 1));
			uint a = keys[i], b = keys[i + stride];
			if ((a > b) == ((i & span) == 0)) {
				keys[i] = b;
				keys[i + stride] = a;
			}
		}
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	out[base + lid] = keys[lid];
	out[base + lid + size] = keys[lid + size];
}
