// SPDX-License-Identifier: MIT
#define TILE 16

kernel void transpose(global float *out, global const float *in, int w, int h)
{
	local float tile[TILE][TILE + 1];
	int lx = get_local_id(0), ly = get_local_id(1), x = get_global_id(0), y = get_global_id(1);
	if (x < w && y < h)
		tile[ly][lx] = in[y * w + x];
	barrier(CLK_LOCAL_MEM_FENCE);
	x = get_group_id(1) * TILE + lx;
	y = get_group_id(0) * TILE + ly;
	if (x < h && y < w)
		out[y * h + x] = tile[lx][ly];
}
