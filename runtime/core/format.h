/* SPDX-License-Identifier: MIT */
/* Pixel formats. */
#ifndef HALTER_CORE_FORMAT_H
#define HALTER_CORE_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

#include "compiler/image.h"

#define CORE_MAX_PIXEL 16

/* In a swizzle, beside the components 0 to 3. A component that the pixel lacks reads as zero. */
#define CORE_SWIZZLE_ZERO 4
#define CORE_SWIZZLE_ONE 5

struct core_format {
	enum halter_encoding encoding;
	/* Of each component, from the lowest bits up, and then zeros. They fill the pixel. */
	uint8_t bits[4];
	/* Where red, green, blue and alpha come from. */
	uint8_t swizzle[4];
	bool is_depth; /* this changes only its name */
};

unsigned int core_format_bytes(const struct core_format *format);

/*
 * Kernels know a format by a channel order and a channel type, with the values of OpenCL C's CLK_*
 * names. Returns false if the pair is not one that they can use.
 */
bool core_format_from_names(unsigned int order, unsigned int type, struct core_format *format);

/* Fills in all that @image says of its pixels. */
void core_format_describe(const struct core_format *format, struct halter_image *image);

/* Makes the pixel that a kernel would write for @colour: four floats, or four 32-bit integers. */
void core_format_pack(const struct halter_image *image, const void *colour, void *pixel);

#endif
