/* SPDX-License-Identifier: MIT */
/*
 * One pixel of an image, in any format. The format is data and is the same for all work-items, so
 * a branch on it costs little, and there is one copy of this code for each call in a kernel.
 *
 * The four channels pass through three forms: fields of a pixel, those fields' bits moved down, and
 * the values that a kernel sees.
 */
#ifndef HALTER_BUILTINS_PIXEL_H
#define HALTER_BUILTINS_PIXEL_H

#include "../image.h"
#include "library.h"

typedef constant struct halter_image *descriptor;

/* An application's own memory need not be aligned. */
typedef ushort loose_ushort __attribute__((aligned(1)));
typedef uint loose_uint __attribute__((aligned(1)));

#define CHANNELS(image, field)                                           \
	((uint4)((image)->channels[0].field, (image)->channels[1].field, \
		 (image)->channels[2].field, (image)->channels[3].field))

HELPER global uchar *pixel_address(descriptor image, int3 at)
{
	return image->address + (uint)at.x * image->pixel_bytes + (uint)at.y * image->pitch[0] +
	       (uint)at.z * image->pitch[1];
}

/*
 * CPUs gather nothing narrower than a word. The one that is read for a small pixel stays within the
 * aligned words that the pixel touches, and so within its pages.
 */
HELPER uint4 load_bits(descriptor image, int3 at)
{
	global uchar *pixel = pixel_address(image, at);
	uint before = min((uint)(size_t)pixel % 4, sub_sat(4u, image->pixel_bytes));
	global loose_uint *words = (global loose_uint *)(pixel - before);
	uint4 word = CHANNELS(image, word);
	uint4 found = words[0] >> 8 * before;

	if (image->pixel_bytes > 4)
		found = word == 1 ? words[1] : found;
	if (image->pixel_bytes > 8)
		found = word == 2 ? words[2] : word == 3 ? words[3] : found;
	return (found >> CHANNELS(image, shift)) & CHANNELS(image, mask);
}

HELPER void store_bits(descriptor image, int3 at, uint4 bits)
{
	global uchar *pixel = pixel_address(image, at);
	uint4 fields = (bits & CHANNELS(image, write_mask)) << CHANNELS(image, shift);
	uint bytes = image->pixel_bytes;

#pragma nounroll
	for (uint i = 0; i < 4 && 4 * i < bytes; i++) {
		uint4 parts = CHANNELS(image, word) == i ? fields : 0;
		uint word = parts.x | parts.y | parts.z | parts.w;

		if (bytes == 1)
			*pixel = word;
		else if (bytes == 2)
			*(global loose_ushort *)pixel = word;
		else
			((global loose_uint *)pixel)[i] = word;
	}
}

/* The format says what is signed, not the function's name: SPIR-V has one call for both. */
HELPER bool is_signed(descriptor image)
{
	return image->encoding == HALTER_SINT || image->encoding == HALTER_SNORM;
}

HELPER uint4 greatest_integer(descriptor image)
{
	return CHANNELS(image, mask) >> (is_signed(image) ? 1 : 0);
}

HELPER int4 decode_integer(descriptor image, uint4 bits)
{
	uint4 sign = CHANNELS(image, mask) - greatest_integer(image);

	return as_int4((bits ^ sign) - sign);
}

HELPER uint4 encode_integer(descriptor image, int4 value)
{
	int4 greatest = as_int4(greatest_integer(image));

	if (is_signed(image))
		return as_uint4(clamp(value, ~greatest, greatest));
	return min(as_uint4(value), as_uint4(greatest));
}

HELPER float3 from_srgb(float3 x)
{
	float3 curve = pow((x + 0.055f) / 1.055f, 2.4f);

	return x >= 1 ? 1 : x > 0.04045f ? curve : x / 12.92f;
}

HELPER float3 to_srgb(float3 x)
{
	float3 curve = 1.055f * pow(x, 1 / 2.4f) - 0.055f;

	return x > 0.0031308f ? curve : 12.92f * x;
}

/* Zero bits give zero. */
HELPER float4 decode_real(descriptor image, uint4 bits)
{
	ushort4 halves = convert_ushort4(bits);
	float4 value;

	if (image->encoding == HALTER_FLOAT)
		return as_float4(bits);
	if (image->encoding == HALTER_HALF)
		return vload_half4(0, (private half *)&halves);

	value = convert_float4(decode_integer(image, bits)) /
		convert_float4(greatest_integer(image) | 1);
	if (image->encoding == HALTER_SRGB)
		value.xyz = from_srgb(value.xyz);
	return value < -1 ? -1 : value;
}

HELPER uint4 encode_real(descriptor image, float4 value)
{
	ushort4 halves;

	if (image->encoding == HALTER_FLOAT)
		return as_uint4(value);
	if (image->encoding == HALTER_HALF) {
		vstore_half4_rte(value, 0, (private half *)&halves);
		return convert_uint4(halves);
	}

	if (image->encoding == HALTER_SRGB)
		value.xyz = to_srgb(value.xyz);
	value = clamp(value == value ? value : 0, is_signed(image) ? -1.0f : 0.0f, 1.0f);
	return as_uint4(convert_int4_rte(value * convert_float4(greatest_integer(image))));
}

/* Gives their values to the channels that the format lacks, which are zero in @value. */
HELPER uint4 complete(descriptor image, uint4 value)
{
	return value | CHANNELS(image, absent);
}

#endif
