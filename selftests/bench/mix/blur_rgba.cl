// SPDX-License-Identifier: MIT
constant float binomial[5] = { 0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f };

kernel void blur_rgba(global uchar4 *out, global const uchar4 *in, int w, int h)
{
	int x = get_global_id(0), y = get_global_id(1);
	if (x >= w || y >= h)
		return;
	float4 sum = 0.0f;
	for (int dy = -2; dy <= 2; dy++) {
		for (int dx = -2; dx <= 2; dx++) {
			int sx = clamp(x + dx, 0, w - 1), sy = clamp(y + dy, 0, h - 1);
			sum += binomial[dy + 2] * binomial[dx + 2] *
			       convert_float4(in[sy * w + sx]);
		}
	}
	out[y * w + x] = convert_uchar4_sat(sum + 0.5f);
}
