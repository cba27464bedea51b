// SPDX-License-Identifier: MIT
constant sampler_t bilinear =
	CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

/* Turns an RGBA image about its centre. */
kernel void rotate_image(global uchar4 *out, read_only image2d_t in, float cosine, float sine)
{
	int x = get_global_id(0), y = get_global_id(1);
	int w = get_image_width(in), h = get_image_height(in);
	if (x >= w || y >= h)
		return;
	float2 centre = (float2)(w, h) * 0.5f;
	float2 p = (float2)(x, y) + 0.5f - centre;
	float2 source = (float2)(cosine * p.x - sine * p.y, sine * p.x + cosine * p.y) + centre;
	out[y * w + x] = convert_uchar4_sat_rte(255.0f * read_imagef(in, bilinear, source));
}
