// SPDX-License-Identifier: MIT
/* The shapes and formats that there are, and what an image says of itself. */
#include "opencl/context.h"
#include "opencl/image.h"
#include "opencl/query.h"

/* The names that OpenCL defines lie in these ranges. */
#define FIRST_ORDER CL_R
#define LAST_ORDER CL_ABGR
#define FIRST_TYPE CL_SNORM_INT8
#define LAST_TYPE CL_UNORM_INT_101010_2

bool ocl_image_shape(cl_mem_object_type type, enum core_image_shape *shape)
{
	static const cl_mem_object_type types[] = {
		[CORE_IMAGE_1D] = CL_MEM_OBJECT_IMAGE1D,
		[CORE_IMAGE_1D_BUFFER] = CL_MEM_OBJECT_IMAGE1D_BUFFER,
		[CORE_IMAGE_1D_ARRAY] = CL_MEM_OBJECT_IMAGE1D_ARRAY,
		[CORE_IMAGE_2D] = CL_MEM_OBJECT_IMAGE2D,
		[CORE_IMAGE_2D_ARRAY] = CL_MEM_OBJECT_IMAGE2D_ARRAY,
		[CORE_IMAGE_3D] = CL_MEM_OBJECT_IMAGE3D,
	};

	for (*shape = 0; *shape < ARRAY_SIZE(types); ++*shape)
		if (types[*shape] == type)
			return true;
	return false;
}

static bool is_offered(const cl_image_format *names, enum core_image_shape shape,
		       struct core_format *format)
{
	return core_format_from_names(names->image_channel_order, names->image_channel_data_type,
				      format) &&
	       (!format->is_depth || shape == CORE_IMAGE_2D || shape == CORE_IMAGE_2D_ARRAY);
}

/* Core has every valid pair of the names that it knows, so only the other names are in doubt. */
static bool may_be_valid(cl_channel_order order, cl_channel_type type)
{
	bool knows_order = false, knows_type = false;
	struct core_format format;

	if (order < FIRST_ORDER || order > LAST_ORDER || type < FIRST_TYPE || type > LAST_TYPE)
		return false;
	for (cl_channel_type other = FIRST_TYPE; other <= LAST_TYPE; other++)
		knows_order |= core_format_from_names(order, other, &format);
	for (cl_channel_order other = FIRST_ORDER; other <= LAST_ORDER; other++)
		knows_type |= core_format_from_names(other, type, &format);
	return !knows_order || !knows_type || core_format_from_names(order, type, &format);
}

cl_int ocl_find_format(const struct ocl_call *call, const cl_image_format *names,
		       enum core_image_shape shape, struct core_format *format)
{
	bool valid;

	if (!names)
		return ocl_refuse(call, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is NULL");
	if (is_offered(names, shape, format))
		return CL_SUCCESS;
	valid = may_be_valid(names->image_channel_order, names->image_channel_data_type);
	return ocl_refuse(
		call, valid ? CL_IMAGE_FORMAT_NOT_SUPPORTED : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
		"channel order %#x with type %#x is %s", names->image_channel_order,
		names->image_channel_data_type,
		valid ? "not offered for this kind of image" : "not a format");
}

static cl_uint list_formats(enum core_image_shape shape, cl_uint room, cl_image_format *list)
{
	struct core_format format;
	cl_uint count = 0;

	for (cl_channel_order order = FIRST_ORDER; order <= LAST_ORDER; order++) {
		for (cl_channel_type type = FIRST_TYPE; type <= LAST_TYPE; type++) {
			const cl_image_format names = { order, type };

			if (!is_offered(&names, shape, &format))
				continue;
			if (list && count < room)
				list[count] = names;
			count++;
		}
	}
	return count;
}

/* Kernels can read and write every format, so the flags do not change the list. */
cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
				  cl_uint room, cl_image_format *list, cl_uint *count)
{
	struct ocl_call call = OCL_QUERY_CALL;
	enum core_image_shape shape;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);
	cl_uint found;

	if (!err)
		err = ocl_check_mem_flags(&call, flags & ~CL_MEM_KERNEL_READ_AND_WRITE,
					  OCL_STORAGE);
	if (err)
		return err;
	if (!ocl_image_shape(type, &shape))
		return ocl_refuse(&call, CL_INVALID_VALUE, "type %#x is not that of an image",
				  type);
	if (list && !room)
		return ocl_refuse(&call, CL_INVALID_VALUE, "the list has room for no entries");
	found = context->device->gpu ? 0 : list_formats(shape, room, list);
	if (count)
		*count = found;
	return CL_SUCCESS;
}

static cl_int reply(const struct ocl_call *call, const struct ocl_query *query, cl_mem object)
{
	const struct ocl_image *image = object->image;
	const enum core_image_shape shape = image->core.shape;
	const unsigned int last = core_image_coordinates(shape) - 1;
	const bool is_array = shape == CORE_IMAGE_1D_ARRAY || shape == CORE_IMAGE_2D_ARRAY;
	const unsigned int dimensions = is_array ? last : last + 1;
	const int *size = image->core.descriptor.size;
	const struct ocl_answer answers[] = {
		OCL_ARRAY(CL_IMAGE_FORMAT, &image->format, 1),
		OCL_VALUE(CL_IMAGE_ELEMENT_SIZE, size_t, image->core.descriptor.pixel_bytes),
		OCL_VALUE(CL_IMAGE_ROW_PITCH, size_t, image->row_pitch),
		OCL_VALUE(CL_IMAGE_SLICE_PITCH, size_t, image->slice_pitch),
		OCL_VALUE(CL_IMAGE_WIDTH, size_t, size[0]),
		OCL_VALUE(CL_IMAGE_HEIGHT, size_t, dimensions > 1 ? size[1] : 0),
		OCL_VALUE(CL_IMAGE_DEPTH, size_t, dimensions > 2 ? size[2] : 0),
		OCL_VALUE(CL_IMAGE_ARRAY_SIZE, size_t, is_array ? size[last] : 0),
		OCL_VALUE(CL_IMAGE_BUFFER, cl_mem, object->parent),
		OCL_VALUE(CL_IMAGE_NUM_MIP_LEVELS, cl_uint, 0),
		OCL_VALUE(CL_IMAGE_NUM_SAMPLES, cl_uint, 0),
	};

	return ocl_reply_from(call, query, answers);
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, size_t size, void *value, size_t *size_ret)
{
	struct ocl_call call = OCL_QUERY_CALL;

	return ocl_check_image(&call, image) ?:
		       reply(&call, OCL_QUERY(name, size, value, size_ret), image);
}
