// SPDX-License-Identifier: MIT
/* Making images: in memory of their own, in the application's, or in another object's. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/address.h"
#include "opencl/context.h"
#include "opencl/image.h"

/* The arguments of clCreateImageWithProperties(). */
struct request {
	cl_context context;
	const cl_mem_properties *properties;
	cl_mem_flags flags;
	const cl_image_format *format;
	const cl_image_desc *desc;
	void *host;
	cl_int bad_desc; /* the error for an invalid description, which was another in OpenCL 1.1 */
};

cl_int ocl_check_image(struct ocl_call *call, cl_mem image)
{
	cl_int err = ocl_check(call, image, OCL_BUFFER) ?: ocl_check_cpu(call, "images");

	if (!err && !image->image)
		return ocl_refuse(call, CL_INVALID_MEM_OBJECT, "the image is a buffer");
	return err;
}

/* Returns NULL, or what is wrong with it. */
static const char *fault_of(const struct request *request, enum core_image_shape *shape)
{
	const cl_image_desc *desc = request->desc;

	if (!desc)
		return "is NULL";
	if (!ocl_image_shape(desc->image_type, shape))
		return "has a type that is not an image's";
	if (desc->num_mip_levels || desc->num_samples)
		return "asks for mipmap levels or samples";
	if (!desc->buffer)
		return *shape == CORE_IMAGE_1D_BUFFER ? "names no buffer" : NULL;
	if (*shape != CORE_IMAGE_1D_BUFFER && *shape != CORE_IMAGE_2D)
		return "names a memory object, which only a 1D buffer image or a 2D image can have";
	if (!ocl_is(desc->buffer, OCL_BUFFER) || desc->buffer->object.context != request->context)
		return "names no memory object of this context";
	return NULL;
}

/* Returns NULL, or what is wrong with them. Core checks the rest. */
static const char *set_pitches(const struct request *request, struct core_image_layout *layout)
{
	const size_t row = request->desc->image_row_pitch, slice = request->desc->image_slice_pitch;

	if ((row || slice) && !request->host && !request->desc->buffer)
		return "has pitches, which need a host pointer";
	if (layout->shape == CORE_IMAGE_1D_ARRAY) {
		if (row && (row / core_format_bytes(&layout->format) < layout->width ||
			    (slice && slice < row)))
			return "has a pitch that is too small";
		layout->pitch[0] = slice ?: row;
	} else if (layout->shape != CORE_IMAGE_1D_BUFFER) {
		layout->pitch[0] = row;
		layout->pitch[1] = core_image_coordinates(layout->shape) == 3 ? slice : 0;
	}
	return NULL;
}

static cl_int find_layout(const struct ocl_call *call, const struct request *request,
			  struct core_image_layout *layout)
{
	const char *fault = fault_of(request, &layout->shape);

	if (!fault) {
		cl_int err = ocl_find_format(call, request->format, layout->shape, &layout->format);

		if (err)
			return err;
		layout->width = request->desc->image_width;
		layout->height = request->desc->image_height;
		layout->depth = request->desc->image_depth;
		layout->layers = request->desc->image_array_size;
		fault = set_pitches(request, layout);
	}
	return fault ? ocl_refuse(call, request->bad_desc, "the description %s", fault) :
		       CL_SUCCESS;
}

static cl_int describe(const struct ocl_call *call, const struct request *request,
		       const struct core_image_layout *layout, struct core_image *image)
{
	const int error = core_image_init(image, layout);

	if (error == -ERANGE)
		return ocl_refuse(
			call, CL_INVALID_IMAGE_SIZE,
			"width %zu, height %zu, depth %zu or array size %zu is 0 or over its limit",
			layout->width, layout->height, layout->depth, layout->layers);
	if (error)
		return ocl_refuse(
			call, request->bad_desc,
			"pitches %zu and %zu do not suit the sizes and pixels of %u bytes",
			request->desc->image_row_pitch, request->desc->image_slice_pitch,
			core_format_bytes(&layout->format));
	return CL_SUCCESS;
}

/* The order that has the same bits without their special meaning. */
static cl_channel_order plain_order(cl_channel_order order)
{
	switch (order) {
	case CL_sRGBA:
		return CL_RGBA;
	case CL_sBGRA:
		return CL_BGRA;
	case CL_DEPTH:
		return CL_R;
	default:
		return order;
	}
}

static cl_int check_alias(const struct ocl_call *call, const struct request *request,
			  const struct core_image *image, const struct ocl_image *other)
{
	const struct halter_image *ours = &image->descriptor, *theirs = &other->core.descriptor;

	if (image->shape != CORE_IMAGE_2D || other->core.shape != CORE_IMAGE_2D ||
	    memcmp(ours->size, theirs->size, sizeof(ours->size)) != 0 ||
	    ours->pitch[0] != theirs->pitch[0])
		return ocl_refuse(call, CL_INVALID_IMAGE_DESCRIPTOR,
				  "an image in another must be 2D, with the same sizes and pitch");
	if (request->format->image_channel_data_type != other->format.image_channel_data_type ||
	    plain_order(request->format->image_channel_order) !=
		    plain_order(other->format.image_channel_order))
		return ocl_refuse(
			call, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
			"an image in another must have its format, but for sRGB or depth");
	return CL_SUCCESS;
}

static cl_int place_in_parent(const struct ocl_call *call, const struct request *request,
			      const struct core_image *image, cl_mem *result)
{
	const cl_buffer_region region = { 0, image->bytes };
	cl_mem parent = request->desc->buffer;
	cl_int err = parent->image ? check_alias(call, request, image, parent->image) : CL_SUCCESS;

	if (!err && image->bytes > parent->size)
		return ocl_refuse(call, CL_INVALID_IMAGE_SIZE,
				  "the image needs %zu bytes, and its buffer has %zu", image->bytes,
				  parent->size);
	return err ?: ocl_new_view(call, parent, request->flags, &region, result);
}

static cl_int place(const struct ocl_call *call, const struct request *request,
		    const struct core_image *image, cl_mem *result)
{
	const uint64_t limit = call->context->device->max_alloc_bytes;

	if (request->desc->buffer)
		return place_in_parent(call, request, image, result);
	if (image->bytes > limit)
		return ocl_refuse(call, CL_MEM_OBJECT_ALLOCATION_FAILURE,
				  "the image needs %zu bytes, and an object has at most %lu",
				  image->bytes, limit);
	return ocl_new_memory(call, request->flags, image->bytes, request->host, result);
}

static void copy_rows(const struct halter_image *to, const char *from, const unsigned long *pitch)
{
	for (int z = 0; z < to->size[2]; z++)
		for (int y = 0; y < to->size[1]; y++)
			memcpy(to->address + y * to->pitch[0] + z * to->pitch[1],
			       from + y * pitch[0] + z * pitch[1],
			       (size_t)to->size[0] * to->pixel_bytes);
}

static void fill_in(struct ocl_image *image, const struct request *request)
{
	const struct halter_image *descriptor = &image->core.descriptor;

	image->type = request->desc->image_type;
	image->format = *request->format;
	image->row_pitch = descriptor->pitch[0];
	if (core_image_coordinates(image->core.shape) == 3)
		image->slice_pitch = descriptor->pitch[1];
	if (image->core.shape != CORE_IMAGE_1D_ARRAY)
		return;
	image->slice_pitch = descriptor->pitch[0];
	if (request->flags & CL_MEM_USE_HOST_PTR)
		image->row_pitch = request->desc->image_row_pitch ?:
					   (size_t)descriptor->size[0] * descriptor->pixel_bytes;
}

static cl_int make(const struct ocl_call *call, const struct request *request,
		   struct ocl_image *image, cl_mem *result)
{
	struct core_image_layout layout = {};
	struct core_image given;
	cl_int err =
		find_layout(call, request, &layout) ?: describe(call, request, &layout, &given);

	if (!err && request->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR))
		err = ocl_check_bytes(call, request->host, given.bytes);
	if (err)
		return err;
	if (given.descriptor.pitch[1] % given.descriptor.pitch[0])
		return ocl_refuse(call, CL_INVALID_IMAGE_DESCRIPTOR,
				  "slice pitch %lu is not whole rows of %lu",
				  given.descriptor.pitch[1], given.descriptor.pitch[0]);
	/* A copy leaves out the gaps between the host's rows. */
	if (request->flags & CL_MEM_COPY_HOST_PTR)
		memset(layout.pitch, 0, sizeof(layout.pitch));
	err = describe(call, request, &layout, &image->core) ?:
		      place(call, request, &image->core, result);
	if (err)
		return err;

	core_image_bind(&image->core, (*result)->address);
	if (request->flags & CL_MEM_COPY_HOST_PTR)
		copy_rows(&image->core.descriptor, request->host, given.descriptor.pitch);
	fill_in(image, request);
	(*result)->image = image;
	(*result)->has_property_list = request->properties;
	return CL_SUCCESS;
}

static cl_mem create(struct ocl_call *call, const struct request *request, cl_int *status)
{
	cl_int err =
		ocl_check_new_memory(call, request->context, request->properties, request->flags, request->host) ?:
			ocl_check_cpu(call, "images");
	cl_mem object = NULL;

	if (!err) {
		struct ocl_image *image = calloc(1, sizeof(*image));

		err = image ? make(call, request, image, &object) : ocl_no_memory(call);
		if (err)
			free(image);
	}
	ocl_set_status(status, err);
	return object;
}

#define REQUEST(...) (&(const struct request){ __VA_ARGS__ })

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
		     const cl_image_desc *desc, void *host, cl_int *status)
{
	return create(
		&OCL_CALL,
		REQUEST(context, NULL, flags, format, desc, host, CL_INVALID_IMAGE_DESCRIPTOR),
		status);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
				   cl_mem_flags flags, const cl_image_format *format,
				   const cl_image_desc *desc, void *host, cl_int *status)
{
	return create(&OCL_CALL,
		      REQUEST(context, properties, flags, format, desc, host,
			      CL_INVALID_IMAGE_DESCRIPTOR),
		      status);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
		       size_t width, size_t height, size_t row_pitch, void *host, cl_int *status)
{
	const cl_image_desc desc = {
		.image_type = CL_MEM_OBJECT_IMAGE2D,
		.image_width = width,
		.image_height = height,
		.image_row_pitch = row_pitch,
	};

	return create(&OCL_CALL,
		      REQUEST(context, NULL, flags, format, &desc, host, CL_INVALID_IMAGE_SIZE),
		      status);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
		       size_t width, size_t height, size_t depth, size_t row_pitch,
		       size_t slice_pitch, void *host, cl_int *status)
{
	const cl_image_desc desc = {
		.image_type = CL_MEM_OBJECT_IMAGE3D,
		.image_width = width,
		.image_height = height,
		.image_depth = depth,
		.image_row_pitch = row_pitch,
		.image_slice_pitch = slice_pitch,
	};

	return create(&OCL_CALL,
		      REQUEST(context, NULL, flags, format, &desc, host, CL_INVALID_IMAGE_SIZE),
		      status);
}
