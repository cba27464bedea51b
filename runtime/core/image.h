/* SPDX-License-Identifier: MIT */
/*
 * Images: linear memory with a descriptor. Coordinates are in pixels, and the layer of an array is
 * its last: y in a 1D array, z in a 2D array.
 */
#ifndef HALTER_CORE_IMAGE_H
#define HALTER_CORE_IMAGE_H

#include <stddef.h>

#include "core/format.h"
#include "core/memory.h"
#include "core/program.h"

#define CORE_IMAGE_MAX_2D 16384 /* each side of a 1D or a 2D image */
#define CORE_IMAGE_MAX_3D 2048
#define CORE_IMAGE_MAX_LAYERS 2048
#define CORE_IMAGE_MAX_BUFFER (1 << 27)
/* Of one kernel. Only the size of its argument block limits them. */
#define CORE_MAX_IMAGE_ARGS 128
#define CORE_MAX_SAMPLER_ARGS 128

enum core_image_shape {
	CORE_IMAGE_1D,
	CORE_IMAGE_1D_BUFFER,
	CORE_IMAGE_1D_ARRAY,
	CORE_IMAGE_2D,
	CORE_IMAGE_2D_ARRAY,
	CORE_IMAGE_3D,
};

/* The sizes that the shape does not have are ignored. */
struct core_image_layout {
	enum core_image_shape shape;
	struct core_format format;
	size_t width, height, depth, layers;
	size_t pitch[2]; /* in bytes, from y to y and from z to z; 0 for no gap */
};

/* It does not change, and must not move while a command uses it. */
struct core_image {
	struct halter_image descriptor; /* a kernel's argument is the address of this */
	enum core_image_shape shape;
	size_t bytes;
	struct core_memory *memory; /* NULL unless it is the image's own */
};

/*
 * Describes an image, which has no memory yet. The errors:
 *	-ERANGE		a size is 0 or above its limit
 *	-EINVAL		a pitch is too small, overflows, or is no multiple of the pixel's size
 */
int core_image_init(struct core_image *image, const struct core_image_layout *layout);

/* Gives it the image->bytes at @address, or with NULL memory of its own. Fails with -ENOMEM. */
int core_image_bind(struct core_image *image, void *address);

/* No unretired command may use @image: see core_submit.holds. */
void core_image_end(struct core_image *image);

/* How many coordinates the shape has. */
unsigned int core_image_coordinates(enum core_image_shape shape);

/* Whether the kernel's parameter, an image, is of this shape. */
bool core_image_suits(const struct core_image *image, const struct core_arg *arg);

/* A region as bytes: one side of a struct core_copy. */
struct core_image_span {
	void *start;
	size_t size[3]; /* bytes, rows and slices */
	size_t pitch[2];
};

/*
 * @origin and @region have three entries each; or both are NULL, for the whole image. Fails with
 * -ERANGE if the region is empty or does not lie within the image.
 */
int core_image_locate(const struct core_image *image, const size_t *origin, const size_t *region,
		      struct core_image_span *span);

#endif
