/* SPDX-License-Identifier: MIT */
/* Images. Each is a memory object, which has its bytes. */
#ifndef HALTER_OPENCL_IMAGE_H
#define HALTER_OPENCL_IMAGE_H

#include "core/image.h"
#include "opencl/buffer.h"

struct ocl_image {
	struct core_image core;
	cl_mem_object_type type;
	cl_image_format format;
	/* As OpenCL has them: the layers of any array are slices, and other flat images have none. */
	size_t row_pitch;
	size_t slice_pitch;
};

cl_int ocl_check_image(struct ocl_call *call, cl_mem image);

/* Returns false if @type is not that of an image. */
bool ocl_image_shape(cl_mem_object_type type, enum core_image_shape *shape);

/* Finds the format, and checks that an image of this shape can have it. */
cl_int ocl_find_format(const struct ocl_call *call, const cl_image_format *names,
		       enum core_image_shape shape, struct core_format *format);

/* Checks the image too. */
cl_int ocl_locate_pixels(struct ocl_call *call, cl_mem image, const size_t *origin,
			 const size_t *region, struct core_image_span *span);

#endif
