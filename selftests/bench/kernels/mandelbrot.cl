// SPDX-License-Identifier: MIT
kernel void mandelbrot(global int *out, float left, float top, float step, int w, int limit)
{
	int px = get_global_id(0), py = get_global_id(1);
	float cr = left + px * step, ci = top + py * step, zr = 0.0f, zi = 0.0f;
	int n = 0;
	while (n < limit && zr * zr + zi * zi <= 4.0f) {
		float t = zr * zr - zi * zi + cr;
		zi = 2.0f * zr * zi + ci;
		zr = t;
		n++;
	}
	out[py * w + px] = n;
}
