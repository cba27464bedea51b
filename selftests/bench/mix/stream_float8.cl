// SPDX-License-Identifier: MIT
/* Blends two arrays by a smooth step of the first. */
kernel void stream_float8(global float8 *out, global const float8 *a, global const float8 *b,
			  float gain)
{
	int i = get_global_id(0);
	float8 t = clamp(a[i] * gain, 0.0f, 1.0f);
	out[i] = mix(a[i], b[i], t * t * (3.0f - 2.0f * t));
}
