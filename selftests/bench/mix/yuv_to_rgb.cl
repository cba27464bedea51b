// SPDX-License-Identifier: MIT
/* NV12 to packed RGB, by BT.601 in fixed point. */
kernel void yuv_to_rgb(global uchar *rgb, global const uchar *luma, global const uchar *chroma,
		       int w, int h)
{
	int x = get_global_id(0), y = get_global_id(1);
	if (x >= w || y >= h)
		return;
	int i = y * w + x, pair = (y / 2) * w + (x / 2) * 2;
	int c = 298 * (luma[i] - 16) + 128, u = chroma[pair] - 128, v = chroma[pair + 1] - 128;
	rgb[3 * i] = clamp((c + 409 * v) >> 8, 0, 255);
	rgb[3 * i + 1] = clamp((c - 100 * u - 208 * v) >> 8, 0, 255);
	rgb[3 * i + 2] = clamp((c + 516 * u) >> 8, 0, 255);
}
