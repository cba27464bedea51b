// SPDX-License-Identifier: MIT
#include "core/image.h"

#include <errno.h>
#include <string.h>

#include "core/util.h"

#define SIDE CORE_IMAGE_MAX_2D
#define SIDE_3D CORE_IMAGE_MAX_3D
#define LAYERS CORE_IMAGE_MAX_LAYERS

static const struct {
	const char *type_name;
	size_t limit[3]; /* 0 where the shape has no such coordinate */
	bool is_array;
	const char *depth_name;
} shapes[] = {
	[CORE_IMAGE_1D] = { "image1d_t", { SIDE }, false, NULL },
	[CORE_IMAGE_1D_BUFFER] = { "image1d_buffer_t", { CORE_IMAGE_MAX_BUFFER }, false, NULL },
	[CORE_IMAGE_1D_ARRAY] = { "image1d_array_t", { SIDE, LAYERS }, true, NULL },
	[CORE_IMAGE_2D] = { "image2d_t", { SIDE, SIDE }, false, "image2d_depth_t" },
	[CORE_IMAGE_2D_ARRAY] = { "image2d_array_t",
				  { SIDE, SIDE, LAYERS },
				  true,
				  "image2d_array_depth_t" },
	[CORE_IMAGE_3D] = { "image3d_t", { SIDE_3D, SIDE_3D, SIDE_3D }, false, NULL },
};

unsigned int core_image_coordinates(enum core_image_shape shape)
{
	return 1 + !!shapes[shape].limit[1] + !!shapes[shape].limit[2];
}

static int set_sizes(struct halter_image *descriptor, const struct core_image_layout *layout)
{
	const unsigned int count = core_image_coordinates(layout->shape);
	size_t size[] = { layout->width, layout->height, layout->depth };

	if (shapes[layout->shape].is_array)
		size[count - 1] = layout->layers;
	for (unsigned int i = 0; i < 3; i++) {
		if (i < count && (!size[i] || size[i] > shapes[layout->shape].limit[i]))
			return -ERANGE;
		descriptor->size[i] = i < count ? (int)size[i] : 1;
	}
	return 0;
}

int core_image_init(struct core_image *image, const struct core_image_layout *layout)
{
	struct halter_image descriptor = {};
	int err = set_sizes(&descriptor, layout);
	size_t bytes;

	if (err)
		return err;
	core_format_describe(&layout->format, &descriptor);
	bytes = (size_t)descriptor.size[0] * descriptor.pixel_bytes;
	for (unsigned int i = 0; i < 2; i++) {
		const size_t pitch = layout->pitch[i] ?: bytes;

		if (pitch < bytes || pitch % descriptor.pixel_bytes ||
		    __builtin_mul_overflow(pitch, descriptor.size[i + 1], &bytes))
			return -EINVAL;
		descriptor.pitch[i] = pitch;
	}
	*image = (struct core_image){ descriptor, layout->shape, bytes, NULL };
	return 0;
}

int core_image_bind(struct core_image *image, void *address)
{
	if (!address) {
		image->memory = core_memory_alloc(image->bytes);
		if (!image->memory)
			return -ENOMEM;
		address = image->memory->address;
	}
	image->descriptor.address = address;
	return 0;
}

void core_image_end(struct core_image *image)
{
	core_memory_free(image->memory);
}

bool core_image_suits(const struct core_image *image, const struct core_arg *arg)
{
	for (size_t i = 0; i < CORE_COUNT(shapes); i++)
		if (!strcmp(arg->type_name, shapes[i].type_name) ||
		    (shapes[i].depth_name && !strcmp(arg->type_name, shapes[i].depth_name)))
			return i == image->shape;
	/* A typedef hides the shape. A kernel stays within an image of any shape. */
	return true;
}

int core_image_locate(const struct core_image *image, const size_t *origin, const size_t *region,
		      struct core_image_span *span)
{
	const struct halter_image *descriptor = &image->descriptor;
	const size_t step[] = { descriptor->pixel_bytes, descriptor->pitch[0],
				descriptor->pitch[1] };
	struct core_image_span found = { descriptor->address, {}, { step[1], step[2] } };

	for (unsigned int i = 0; i < 3; i++) {
		const size_t limit = descriptor->size[i], first = origin ? origin[i] : 0;

		found.size[i] = region ? region[i] : limit;
		if (!found.size[i] || first > limit || found.size[i] > limit - first)
			return -ERANGE;
		found.start = (char *)found.start + first * step[i];
	}
	found.size[0] *= step[0];
	*span = found;
	return 0;
}
