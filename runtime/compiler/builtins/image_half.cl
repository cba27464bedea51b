// SPDX-License-Identifier: MIT
/* read_imageh and write_imageh, by way of the functions for float. */
#include "library.h"

#define READ(image_type, n)                                         \
	BUILTIN half4 read_imageh(image_type image, VEC(int, n) at) \
	{                                                           \
		return convert_half4(read_imagef(image, at));       \
	}

#define SAMPLE(image_type, coordinates)                                                \
	BUILTIN half4 read_imageh(image_type image, sampler_t sampler, coordinates at) \
	{                                                                              \
		return convert_half4(read_imagef(image, sampler, at));                 \
	}

#define WRITE(image_type, n)                                                     \
	BUILTIN void write_imageh(image_type image, VEC(int, n) at, half4 value) \
	{                                                                        \
		write_imagef(image, at, convert_float4(value));                  \
	}

/* @n is the width of the vector that holds its coordinates. */
#define IMAGE(name, n)            \
	READ(read_only name, n)   \
	READ(read_write name, n)  \
	WRITE(write_only name, n) \
	WRITE(read_write name, n)

#define SAMPLED_IMAGE(name, n) \
	IMAGE(name, n) SAMPLE(read_only name, VEC(int, n)) SAMPLE(read_only name, VEC(float, n))

IMAGE(image1d_buffer_t, )
SAMPLED_IMAGE(image1d_t, )
SAMPLED_IMAGE(image1d_array_t, 2)
SAMPLED_IMAGE(image2d_t, 2)
SAMPLED_IMAGE(image2d_array_t, 4)
SAMPLED_IMAGE(image3d_t, 4)
