/* SPDX-License-Identifier: MIT */
/* Images as the OpenCL specification defines them, in plain C. */
#ifndef HALTER_SELFTESTS_BUILTINS_PIXELS_H
#define HALTER_SELFTESTS_BUILTINS_PIXELS_H

#include "support.h"

struct picture {
	cl_image_format format;
	int dimensions; /* any further coordinate is a layer */
	int size[3];
	size_t pitch[2];
	unsigned char *bytes;
};

struct sampling {
	bool normalised;
	cl_addressing_mode addressing;
	bool linear;
};

enum pixel_kind {
	PIXEL_REAL,
	PIXEL_SIGNED,
	PIXEL_UNSIGNED,
};

enum pixel_kind pixel_kind(const cl_image_format *format);
size_t pixel_bytes(const cl_image_format *format);
bool pixel_is_srgb(const cl_image_format *format);

/* Stores red, green, blue and alpha. Returns the greatest magnitude that went into them. */
double picture_sample(const struct picture *picture, const struct sampling *sampling,
		      const double *at, double *colour);

/* Does nothing if @at is outside. */
void picture_write(const struct picture *picture, const int *at, const double *colour);

#endif
