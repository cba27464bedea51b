// SPDX-License-Identifier: MIT
int pixel(global const uchar *image, int x, int y, int w, int h)
{
	return image[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)];
}

/* The gradient's magnitude in a grey image, whose edges are repeated. */
kernel void sobel(global uchar *out, global const uchar *in, int w, int h)
{
	int x = get_global_id(0), y = get_global_id(1);
	if (x >= w || y >= h)
		return;
	int nw = pixel(in, x - 1, y - 1, w, h), n = pixel(in, x, y - 1, w, h);
	int ne = pixel(in, x + 1, y - 1, w, h), e = pixel(in, x + 1, y, w, h);
	int se = pixel(in, x + 1, y + 1, w, h), s = pixel(in, x, y + 1, w, h);
	int sw = pixel(in, x - 1, y + 1, w, h), west = pixel(in, x - 1, y, w, h);
	int gx = ne + 2 * e + se - nw - 2 * west - sw;
	int gy = sw + 2 * s + se - nw - 2 * n - ne;
	out[y * w + x] = convert_uchar_sat(0.25f * sqrt((float)(gx * gx + gy * gy)));
}
