/* SPDX-License-Identifier: MIT */
/*
 * What a kernel is given for an image and for a sampler. This is both C and OpenCL C.
 *
 * Pixels lie in rows, and rows in slices. The layers of an array are its last coordinate: the rows
 * of a 1D array, and the slices of a 2D array.
 */
#ifndef HALTER_COMPILER_IMAGE_H
#define HALTER_COMPILER_IMAGE_H

#ifdef __OPENCL_C_VERSION__
#define HALTER_GLOBAL __global
#else
#define HALTER_GLOBAL
#endif

/* What the bits of a component mean. */
enum halter_encoding {
	HALTER_UINT,
	HALTER_SINT,
	HALTER_UNORM,
	HALTER_SNORM,
	HALTER_HALF,
	HALTER_FLOAT,
	HALTER_SRGB, /* as HALTER_UNORM, but red, green and blue lie on the sRGB curve */
};

/* Where red, green, blue or alpha lies in a pixel, which is taken as 32-bit words. */
struct halter_channel {
	unsigned int word;
	unsigned int shift;
	unsigned int mask; /* after the shift; 0 if the pixel does not hold this channel */
	unsigned int write_mask; /* the same, but 0 if an earlier channel has these bits too */
	unsigned int absent; /* the float or integer that a read gives if @mask is 0; or else 0 */
};

struct halter_image {
	HALTER_GLOBAL unsigned char *address;
	unsigned long pitch[2]; /* in bytes: from row to row, and from slice to slice */
	int size[3]; /* 1 where the image has no such coordinate */
	unsigned int pixel_bytes; /* 1, 2, 4, 8 or 16 */
	unsigned int encoding;
	struct halter_channel channels[4];
	/* What get_image_channel_order() and get_image_channel_data_type() answer. */
	int order;
	int type;
};

/* A sampler's bits, which are those of OpenCL C's CLK_* names. */
#define HALTER_SAMPLER_NORMALISED 0x01

#define HALTER_ADDRESS_MASK 0x0e
#define HALTER_ADDRESS_NONE 0x00
#define HALTER_ADDRESS_EDGE 0x02
#define HALTER_ADDRESS_BORDER 0x04
#define HALTER_ADDRESS_REPEAT 0x06
#define HALTER_ADDRESS_MIRROR 0x08

#define HALTER_FILTER_NEAREST 0x10
#define HALTER_FILTER_LINEAR 0x20

#endif
