// SPDX-License-Identifier: MIT
/*
 * Image reads, writes and queries. Every coordinate is brought within the image before it is used,
 * whatever the sampler says.
 */
#include "pixel.h"

_Static_assert(HALTER_SAMPLER_NORMALISED == CLK_NORMALIZED_COORDS_TRUE &&
		       HALTER_ADDRESS_NONE == CLK_ADDRESS_NONE &&
		       HALTER_ADDRESS_EDGE == CLK_ADDRESS_CLAMP_TO_EDGE &&
		       HALTER_ADDRESS_BORDER == CLK_ADDRESS_CLAMP &&
		       HALTER_ADDRESS_REPEAT == CLK_ADDRESS_REPEAT &&
		       HALTER_ADDRESS_MIRROR == CLK_ADDRESS_MIRRORED_REPEAT &&
		       HALTER_FILTER_NEAREST == CLK_FILTER_NEAREST &&
		       HALTER_FILTER_LINEAR == CLK_FILTER_LINEAR,
	       "a sampler's bits are those of its initialiser");

/* halter-cc turns it into a cast. */
#define DECLARE_UNWRAP(type) \
	__attribute__((overloadable, const)) constant void *__halter_unwrap(type);
#define DESCRIPTOR(image) ((descriptor)__halter_unwrap(image))
#define SAMPLER_BITS(sampler) ((uint)(size_t)__halter_unwrap(sampler))

DECLARE_UNWRAP(sampler_t)

/* An image and what its type says of it, which is constant once the code is inlined. */
struct view {
	descriptor image;
	int coordinates;
	int dimensions; /* the coordinates other than an array's layer */
};

#define XYZ(T)                           \
	HELPER T##3 xyz(T at)            \
	{                                \
		return (T##3)(at, 0, 0); \
	}                                \
	HELPER T##3 xyz(T##2 at)         \
	{                                \
		return (T##3)(at, 0);    \
	}                                \
	HELPER T##3 xyz(T##4 at)         \
	{                                \
		return at.xyz;           \
	}

XYZ(int)
XYZ(float)

/* All ones in the first @count elements. */
HELPER int3 first(int count)
{
	return (int3)(0, 1, 2) < count;
}

HELPER int3 size_of(descriptor image)
{
	return (int3)(image->size[0], image->size[1], image->size[2]);
}

HELPER int3 nearest_within(struct view view, int3 at)
{
	return clamp(at, 0, size_of(view.image) - 1) & first(view.coordinates);
}

/* The bits of the border are zeros. */
HELPER uint4 fetch(struct view view, uint sampler, int3 at)
{
	int3 within = nearest_within(view, at);
	bool outside = any((at != within) & first(view.dimensions));
	bool has_border = (sampler & HALTER_ADDRESS_MASK) == HALTER_ADDRESS_BORDER;
	uint4 bits = load_bits(view.image, within);

	return has_border && outside ? 0 : bits;
}

/* Where @at lies in pixels. A mode that repeats leaves it between 0 and the size. */
HELPER float3 unnormalise(struct view view, uint sampler, float3 at)
{
	float3 size = convert_float3(size_of(view.image));
	bool normalised = sampler & HALTER_SAMPLER_NORMALISED;
	float3 period = normalised ? 1 : size;

	if ((sampler & HALTER_ADDRESS_MASK) == HALTER_ADDRESS_REPEAT)
		at -= period * floor(at / period);
	else if ((sampler & HALTER_ADDRESS_MASK) == HALTER_ADDRESS_MIRROR)
		at = fabs(at - 2 * period * rint(at / (2 * period)));
	return normalised ? at * size : at;
}

/* The pixel at or before @place, in the layer that @at names. Its next one is outside if it is. */
HELPER int3 pixel_at(struct view view, float3 place, float3 at)
{
	float3 whole = first(view.dimensions) ? floor(place) : rint(at);

	return convert_int3(clamp(whole, -2.0f, 0x1p24f));
}

HELPER int3 wrap(struct view view, uint sampler, int3 at)
{
	bool repeats = (sampler & HALTER_ADDRESS_MASK) == HALTER_ADDRESS_REPEAT;
	int3 size = size_of(view.image) & first(repeats ? view.dimensions : 0);

	return at < 0 ? at + size : at >= size ? at - size : at;
}

HELPER uint4 fetch(struct view view, uint sampler, float3 at)
{
	int3 pixel = pixel_at(view, unnormalise(view, sampler, at), at);

	return fetch(view, sampler, wrap(view, sampler, pixel));
}

HELPER float4 read_real(struct view view, uint sampler, int3 at)
{
	return decode_real(view.image, fetch(view, sampler, at));
}

/* One loop serves both filters, so that a kernel holds one decoder for each of its reads. */
HELPER float4 read_real(struct view view, uint sampler, float3 at)
{
	bool linear = sampler & HALTER_FILTER_LINEAR;
	float3 place = unnormalise(view, sampler, at) - (linear ? 0.5f : 0.0f);
	float3 fraction = first(view.dimensions) ? place - floor(place) : 0;
	int3 corner = pixel_at(view, place, at);
	int taps = linear ? 1 << view.dimensions : 1;
	float4 sum = 0;

#pragma nounroll
	for (int tap = 0; tap < taps; tap++) {
		int3 step = (int3)(tap, tap >> 1, tap >> 2) & 1 & first(view.dimensions);
		float3 weight = step != 0 ? fraction : 1 - fraction;
		float4 value = read_real(view, sampler, wrap(view, sampler, corner + step));

		sum = linear ? sum + weight.x * weight.y * weight.z * value : value;
	}
	return sum;
}

HELPER void store(struct view view, int3 at, uint4 bits)
{
	if (!any(at != nearest_within(view, at)))
		store_bits(view.image, at, bits);
}

#define READS(coordinates)                                                           \
	HELPER uint4 read_pixel_f(struct view view, uint sampler, coordinates at)    \
	{                                                                            \
		return complete(view.image, as_uint4(read_real(view, sampler, at))); \
	}                                                                            \
	HELPER uint4 read_pixel_i(struct view view, uint sampler, coordinates at)    \
	{                                                                            \
		int4 value = decode_integer(view.image, fetch(view, sampler, at));   \
                                                                                     \
		return complete(view.image, as_uint4(value));                        \
	}

READS(int3)
READS(float3)

#define encode_f(image, value) encode_real(image, value)
#define encode_i(image, value) encode_integer(image, as_int4(value))

/* X(suffix, type, kind, the elements that the type holds, ...) for each way to see a pixel. */
#define COLOUR(X, ...)                     \
	X(f, float4, f, xyzw, __VA_ARGS__) \
	X(i, int4, i, xyzw, __VA_ARGS__)   \
	X(ui, uint4, i, xyzw, __VA_ARGS__)
#define DEPTH(X, ...) X(f, float, f, x, __VA_ARGS__)
#define EACH_FORM(pixels, ...) pixels(__VA_ARGS__)

#define READ(suffix, type, kind, part, image_type, n)                                            \
	BUILTIN type read_image##suffix(image_type image, VEC(int, n) at)                        \
	{                                                                                        \
		return AS(type,                                                                  \
			  read_pixel_##kind(view_of(image), HALTER_ADDRESS_NONE, xyz(at)).part); \
	}

#define SAMPLE(suffix, type, kind, part, image_type, coordinates)                                  \
	BUILTIN type read_image##suffix(image_type image, sampler_t sampler, coordinates at)       \
	{                                                                                          \
		return AS(type,                                                                    \
			  read_pixel_##kind(view_of(image), SAMPLER_BITS(sampler), xyz(at)).part); \
	}

#define WRITE(suffix, type, kind, part, image_type, n)                                 \
	BUILTIN void write_image##suffix(image_type image, VEC(int, n) at, type value) \
	{                                                                              \
		struct view view = view_of(image);                                     \
                                                                                       \
		store(view, xyz(at), encode_##kind(view.image, value));                \
	}

#define QUERY(type, name, image_type, value)              \
	BUILTIN type get_image_##name(image_type handle)  \
	{                                                 \
		descriptor image = view_of(handle).image; \
                                                          \
		return value;                             \
	}

/* The queries that depend on the shape, by its numbers of coordinates and of dimensions. */
#define QUERIES_1_1(image_type) QUERY(int, width, image_type, image->size[0])
#define QUERIES_2_1(image_type) \
	QUERIES_1_1(image_type) QUERY(size_t, array_size, image_type, image->size[1])
#define QUERIES_2_2(image_type)                        \
	QUERIES_1_1(image_type)                        \
	QUERY(int, height, image_type, image->size[1]) \
	QUERY(int2, dim, image_type, size_of(image).xy)
#define QUERIES_3_2(image_type) \
	QUERIES_2_2(image_type) QUERY(size_t, array_size, image_type, image->size[2])
#define QUERIES_3_3(image_type)                        \
	QUERIES_1_1(image_type)                        \
	QUERY(int, height, image_type, image->size[1]) \
	QUERY(int, depth, image_type, image->size[2])  \
	QUERY(int4, dim, image_type, (int4)(size_of(image), 0))

#define DESCRIBE(image_type, coordinates, dimensions)                               \
	DECLARE_UNWRAP(image_type)                                                  \
	HELPER struct view view_of(image_type image)                                \
	{                                                                           \
		return (struct view){ DESCRIPTOR(image), coordinates, dimensions }; \
	}                                                                           \
	QUERY(int, channel_order, image_type, image->order)                         \
	QUERY(int, channel_data_type, image_type, image->type)                      \
	QUERIES_##coordinates##_##dimensions(image_type)

/* @n is the width of the vector that holds its coordinates. */
#define IMAGE(name, pixels, n, coordinates, dimensions)    \
	DESCRIBE(read_only name, coordinates, dimensions)  \
	DESCRIBE(write_only name, coordinates, dimensions) \
	DESCRIBE(read_write name, coordinates, dimensions) \
	EACH_FORM(pixels, READ, read_only name, n)         \
	EACH_FORM(pixels, READ, read_write name, n)        \
	EACH_FORM(pixels, WRITE, write_only name, n)       \
	EACH_FORM(pixels, WRITE, read_write name, n)

#define SAMPLED_IMAGE(name, pixels, n, coordinates, dimensions) \
	IMAGE(name, pixels, n, coordinates, dimensions)         \
	EACH_FORM(pixels, SAMPLE, read_only name, VEC(int, n))  \
	EACH_FORM(pixels, SAMPLE, read_only name, VEC(float, n))

IMAGE(image1d_buffer_t, COLOUR, , 1, 1)
SAMPLED_IMAGE(image1d_t, COLOUR, , 1, 1)
SAMPLED_IMAGE(image1d_array_t, COLOUR, 2, 2, 1)
SAMPLED_IMAGE(image2d_t, COLOUR, 2, 2, 2)
SAMPLED_IMAGE(image2d_array_t, COLOUR, 4, 3, 2)
SAMPLED_IMAGE(image3d_t, COLOUR, 4, 3, 3)
SAMPLED_IMAGE(image2d_depth_t, DEPTH, 2, 2, 2)
SAMPLED_IMAGE(image2d_array_depth_t, DEPTH, 4, 3, 2)
