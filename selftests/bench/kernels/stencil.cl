// SPDX-License-Identifier: MIT
/* One 5-point Jacobi step; the border is copied. */
kernel void stencil(global float *out, global const float *in, int w, int h)
{
	int x = get_global_id(0), y = get_global_id(1), i = y * w + x;
	if (x > 0 && y > 0 && x < w - 1 && y < h - 1)
		out[i] = 0.5f * in[i] + 0.125f * (in[i - 1] + in[i + 1] + in[i - w] + in[i + w]);
	else
		out[i] = in[i];
}
