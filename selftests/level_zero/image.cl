// SPDX-License-Identifier: MIT

kernel void sample(read_only image2d_t image, sampler_t sampler, float x, global float4 *out)
{
	*out = read_imagef(image, sampler, (float2)(x, 0.5f));
}

kernel void move_real(read_only image2d_t from, write_only image2d_t to)
{
	const sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
	int2 at = (int2)(get_global_id(0), 0);

	write_imagef(to, at, read_imagef(from, nearest, at));
}

kernel void move_integer(read_only image3d_t from, write_only image2d_array_t to,
			 global int4 *sizes)
{
	int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);

	write_imageui(to, at, read_imageui(from, at));
	sizes[0] = get_image_dim(from);
	sizes[1] = (int4)(get_image_dim(to), get_image_array_size(to), get_image_channel_order(to));
}
