// SPDX-License-Identifier: MIT
/* A square filter of any radius. Pixels outside the image count as zero. */
kernel void convolve(global float *out, global const float *in, constant float *filter, int w,
		     int h, int radius)
{
	int x = get_global_id(0), y = get_global_id(1), side = 2 * radius + 1;
	if (x >= w || y >= h)
		return;
	float sum = 0.0f;
	for (int dy = -radius; dy <= radius; dy++) {
		for (int dx = -radius; dx <= radius; dx++) {
			int sx = x + dx, sy = y + dy;
			if (sx >= 0 && sx < w && sy >= 0 && sy < h)
				sum += filter[(dy + radius) * side + dx + radius] * in[sy * w + sx];
		}
	}
	out[y * w + x] = sum;
}
