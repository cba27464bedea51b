// SPDX-License-Identifier: MIT
#include "pixels.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* The components from the lowest bits up. l is red, green and blue, and i is all four. */
static const char *const orders[] = {
	[CL_R - CL_R] = "r",	     [CL_A - CL_R] = "a",	  [CL_RG - CL_R] = "rg",
	[CL_RA - CL_R] = "ra",	     [CL_RGB - CL_R] = "bgr",	  [CL_RGBA - CL_R] = "rgba",
	[CL_BGRA - CL_R] = "bgra",   [CL_ARGB - CL_R] = "argb",	  [CL_ABGR - CL_R] = "abgr",
	[CL_INTENSITY - CL_R] = "i", [CL_LUMINANCE - CL_R] = "l", [CL_DEPTH - CL_R] = "r",
	[CL_sRGBA - CL_R] = "rgba",  [CL_sBGRA - CL_R] = "bgra",
};

static const struct type {
	enum pixel_kind kind;
	int bits;
	double least, greatest; /* of the stored integer; zeros for a floating type */
} types[] = {
	[CL_SNORM_INT8 - CL_SNORM_INT8] = { PIXEL_REAL, 8, -INT8_MAX, INT8_MAX },
	[CL_SNORM_INT16 - CL_SNORM_INT8] = { PIXEL_REAL, 16, -INT16_MAX, INT16_MAX },
	[CL_UNORM_INT8 - CL_SNORM_INT8] = { PIXEL_REAL, 8, 0, UINT8_MAX },
	[CL_UNORM_INT16 - CL_SNORM_INT8] = { PIXEL_REAL, 16, 0, UINT16_MAX },
	[CL_UNORM_SHORT_565 - CL_SNORM_INT8] = { PIXEL_REAL, 5, 0, 31 },
	[CL_UNORM_SHORT_555 - CL_SNORM_INT8] = { PIXEL_REAL, 5, 0, 31 },
	[CL_UNORM_INT_101010 - CL_SNORM_INT8] = { PIXEL_REAL, 10, 0, 1023 },
	[CL_SIGNED_INT8 - CL_SNORM_INT8] = { PIXEL_SIGNED, 8, INT8_MIN, INT8_MAX },
	[CL_SIGNED_INT16 - CL_SNORM_INT8] = { PIXEL_SIGNED, 16, INT16_MIN, INT16_MAX },
	[CL_SIGNED_INT32 - CL_SNORM_INT8] = { PIXEL_SIGNED, 32, INT32_MIN, INT32_MAX },
	[CL_UNSIGNED_INT8 - CL_SNORM_INT8] = { PIXEL_UNSIGNED, 8, 0, UINT8_MAX },
	[CL_UNSIGNED_INT16 - CL_SNORM_INT8] = { PIXEL_UNSIGNED, 16, 0, UINT16_MAX },
	[CL_UNSIGNED_INT32 - CL_SNORM_INT8] = { PIXEL_UNSIGNED, 32, 0, UINT32_MAX },
	[CL_HALF_FLOAT - CL_SNORM_INT8] = { PIXEL_REAL, 16, 0, 0 },
	[CL_FLOAT - CL_SNORM_INT8] = { PIXEL_REAL, 32, 0, 0 },
};

static const char *components(const cl_image_format *format)
{
	return orders[format->image_channel_order - CL_R];
}

static struct type type_of(const cl_image_format *format, char component)
{
	if (format->image_channel_data_type == CL_UNORM_SHORT_565 && component == 'g')
		return (struct type){ PIXEL_REAL, 6, 0, 63 };
	return types[format->image_channel_data_type - CL_SNORM_INT8];
}

enum pixel_kind pixel_kind(const cl_image_format *format)
{
	return type_of(format, 'r').kind;
}

size_t pixel_bytes(const cl_image_format *format)
{
	return (strlen(components(format)) * type_of(format, 'r').bits + 7) / 8;
}

bool pixel_is_srgb(const cl_image_format *format)
{
	return format->image_channel_order == CL_sRGBA || format->image_channel_order == CL_sBGRA;
}

static bool feeds(char component, int channel)
{
	return component == "rgba"[channel] || component == 'i' ||
	       (component == 'l' && channel < 3);
}

static double half_value(uint32_t bits)
{
	const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
	double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);

	if (exponent == 31)
		size = fraction ? NAN : INFINITY;
	return bits >> 15 ? -size : size;
}

/* Halves ascend with their bits, and infinity is in the place of 2^16. */
static uint32_t nearest_half(double value)
{
	const double size = fabs(value);
	uint32_t below = 0;
	double middle;

	if (isnan(value))
		return 0x7e00;
	for (uint32_t step = 0x4000; step; step /= 2)
		if (below + step < 0x7c00 && half_value(below + step) <= size)
			below += step;
	middle = (half_value(below) + fmin(half_value(below + 1), 0x1p16)) / 2;
	return (signbit(value) ? 0x8000 : 0) |
	       (below + (size > middle || (size == middle && below & 1)));
}

static double decode(struct type type, uint32_t bits)
{
	double value = bits;
	float single;

	memcpy(&single, &bits, sizeof(single));
	if (!type.greatest)
		return type.bits == 16 ? half_value(bits) : single;
	if (value > type.greatest)
		value -= ldexp(1, type.bits);
	return type.kind == PIXEL_REAL ? fmax(value / type.greatest, -1) : value;
}

static uint32_t encode(struct type type, double value)
{
	const float single = (float)value;
	uint32_t bits;

	memcpy(&bits, &single, sizeof(bits));
	if (!type.greatest)
		return type.bits == 16 ? nearest_half(value) : bits;
	if (type.kind == PIXEL_REAL)
		value = isnan(value) ? 0 : rintf(single * (float)type.greatest);
	return (int64_t)fmin(fmax(value, type.least), type.greatest) & ((1ll << type.bits) - 1);
}

/* Returns NULL if @at is outside. */
static unsigned char *address_of(const struct picture *picture, const int *at)
{
	for (int i = 0; i < 3; i++)
		if (at[i] < 0 || at[i] >= picture->size[i])
			return NULL;
	return picture->bytes + at[0] * pixel_bytes(&picture->format) + at[1] * picture->pitch[0] +
	       at[2] * picture->pitch[1];
}

static void read_pixel(const struct picture *picture, const int *at, double *colour)
{
	const unsigned char *address = address_of(picture, at);
	unsigned __int128 pixel = 0;

	if (address)
		memcpy(&pixel, address, pixel_bytes(&picture->format));
	memcpy(colour, (double[]){ 0, 0, 0, 1 }, 4 * sizeof(*colour));
	for (const char *name = components(&picture->format); *name; name++) {
		const struct type type = type_of(&picture->format, *name);
		double value = decode(type, pixel & ((1ull << type.bits) - 1));

		if (pixel_is_srgb(&picture->format) && *name != 'a')
			value = value <= 0.04045 ? value / 12.92 :
						   pow((value + 0.055) / 1.055, 2.4);
		for (int channel = 0; channel < 4; channel++)
			if (feeds(*name, channel))
				colour[channel] = value;
		pixel >>= type.bits;
	}
}

void picture_write(const struct picture *picture, const int *at, const double *colour)
{
	unsigned char *address = address_of(picture, at);
	unsigned __int128 pixel = 0;
	int shift = 0;

	for (const char *name = components(&picture->format); *name; name++) {
		const struct type type = type_of(&picture->format, *name);
		double value = colour[strcspn("rgba", (char[]){ *name, 0 }) % 4];

		if (pixel_is_srgb(&picture->format) && *name != 'a')
			value = value > 0.0031308 ? 1.055 * pow(value, 1 / 2.4) - 0.055 :
						    12.92 * value;
		pixel |= (unsigned __int128)encode(type, value) << shift;
		shift += type.bits;
	}
	if (address)
		memcpy(address, &pixel, pixel_bytes(&picture->format));
}

/* Brings the number of a pixel within an image of @size, or onto its border. */
static int address_pixel(cl_addressing_mode mode, double number, int size)
{
	const double turn = number - 2 * size * floor(number / (2 * size));

	if (mode == CL_ADDRESS_REPEAT)
		return (int)turn % size;
	if (mode == CL_ADDRESS_MIRRORED_REPEAT)
		return (int)fmin(turn, 2 * size - 1 - turn);
	if (mode == CL_ADDRESS_CLAMP)
		return (int)fmin(fmax(number, -1), size);
	return (int)fmin(fmax(number, 0), size - 1);
}

/* Finds one coordinate of the first or the @second pixel to be filtered, and returns its weight. */
static double find_tap(const struct sampling *sampling, double at, int size, bool second,
		       int *pixel)
{
	if (sampling->normalised)
		at *= size;
	/* This decides which of two pixels their common edge belongs to. */
	if (sampling->addressing == CL_ADDRESS_MIRRORED_REPEAT)
		at = fabs(remainder(at, 2 * size));
	if (sampling->linear)
		at -= 0.5;
	*pixel = address_pixel(sampling->addressing, floor(at) + second, size);
	if (!sampling->linear)
		return 1;
	return second ? at - floor(at) : 1 - (at - floor(at));
}

double picture_sample(const struct picture *picture, const struct sampling *sampling,
		      const double *at, double *colour)
{
	const int taps = sampling->linear ? 1 << picture->dimensions : 1;
	double greatest = 0;

	memset(colour, 0, 4 * sizeof(*colour));
	for (int tap = 0; tap < taps; tap++) {
		double weight = 1, value[4];
		int pixel[3];

		for (int i = 0; i < 3; i++) {
			if (i < picture->dimensions)
				weight *= find_tap(sampling, at[i], picture->size[i], tap >> i & 1,
						   &pixel[i]);
			else
				pixel[i] = address_pixel(CL_ADDRESS_CLAMP_TO_EDGE, rint(at[i]),
							 picture->size[i]);
		}
		read_pixel(picture, pixel, value);
		for (int i = 0; i < 4; i++) {
			colour[i] += weight * value[i];
			greatest = fmax(greatest, fabs(value[i]));
		}
	}
	return greatest;
}
