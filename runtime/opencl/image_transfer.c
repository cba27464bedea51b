// SPDX-License-Identifier: MIT
/* Reads, writes, copies and fills of images, which are transfers of rectangles of bytes. */
#include <stdlib.h>
#include <string.h>

#include "opencl/image.h"
#include "opencl/transfer.h"

cl_int ocl_locate_pixels(struct ocl_call *call, cl_mem image, const size_t *origin,
			 const size_t *region, struct core_image_span *span)
{
	cl_int err = ocl_check_image(call, image);
	const int *size;

	if (err)
		return err;
	if (!origin || !region)
		return ocl_refuse(call, CL_INVALID_VALUE, "an origin or the region is NULL");
	if (!core_image_locate(&image->image->core, origin, region, span))
		return CL_SUCCESS;
	size = image->image->core.descriptor.size;
	return ocl_refuse(
		call, CL_INVALID_VALUE,
		"region %zu,%zu,%zu at %zu,%zu,%zu is empty or leaves an image of %d,%d,%d",
		region[0], region[1], region[2], origin[0], origin[1], origin[2], size[0], size[1],
		size[2]);
}

static struct ocl_span span_of(cl_mem image, const struct core_image_span *pixels)
{
	return (struct ocl_span){
		.buffer = image,
		.start = pixels->start,
		.length = pixels->size[0] + (pixels->size[1] - 1) * pixels->pitch[0] +
			  (pixels->size[2] - 1) * pixels->pitch[1],
		.pitch = { pixels->pitch[0], pixels->pitch[1] },
	};
}

/* The layers of a 1D array are slices to the application, and rows to core. */
static cl_int locate_bytes(struct ocl_call *call, cl_mem image, struct ocl_side side,
			   const size_t *size, struct ocl_span *span)
{
	if (side.slice_pitch && !image->image->slice_pitch)
		return ocl_refuse(call, CL_INVALID_VALUE, "there is a slice pitch, but no slices");
	if (image->image->core.shape == CORE_IMAGE_1D_ARRAY) {
		side.row_pitch = side.slice_pitch ?: side.row_pitch;
		side.slice_pitch = 0;
	}
	return ocl_locate(call, &side, size, span);
}

enum direction {
	FROM_IMAGE,
	TO_IMAGE,
};

static cl_int exchange(struct ocl_command *command, bool blocking, enum direction direction,
		       cl_mem image, const size_t *origin, const size_t *region,
		       const struct ocl_side *side)
{
	struct core_image_span pixels;
	struct ocl_span inner, outer;
	cl_int err = ocl_check_command(command);

	if (!err)
		err = ocl_locate_pixels(&command->call, image, origin, region, &pixels);
	if (!err)
		err = locate_bytes(&command->call, image, *side, pixels.size, &outer);
	if (err)
		return err;
	if (outer.buffer && outer.buffer == image->parent &&
	    image->image->core.shape == CORE_IMAGE_1D_BUFFER)
		return ocl_refuse(&command->call, CL_INVALID_MEM_OBJECT,
				  "the image lies in this very buffer");
	inner = span_of(image, &pixels);
	command->blocking = blocking;
	if (direction == TO_IMAGE)
		return ocl_transfer(command, &inner, &outer, pixels.size);
	return ocl_transfer(command, &outer, &inner, pixels.size);
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
			  const size_t *origin, const size_t *region, size_t row_pitch,
			  size_t slice_pitch, void *host, cl_uint wait_count, const cl_event *waits,
			  cl_event *event)
{
	return exchange(&OCL_COMMAND(CL_COMMAND_READ_IMAGE, queue, wait_count, waits, event),
			blocking, FROM_IMAGE, image, origin, region,
			OCL_HOST_RECT(host, (size_t[3]){}, row_pitch, slice_pitch));
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
			   const size_t *origin, const size_t *region, size_t row_pitch,
			   size_t slice_pitch, const void *host, cl_uint wait_count,
			   const cl_event *waits, cl_event *event)
{
	return exchange(&OCL_COMMAND(CL_COMMAND_WRITE_IMAGE, queue, wait_count, waits, event),
			blocking, TO_IMAGE, image, origin, region,
			OCL_HOST_RECT(host, (size_t[3]){}, row_pitch, slice_pitch));
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
				  const size_t *origin, const size_t *region, size_t offset,
				  cl_uint wait_count, const cl_event *waits, cl_event *event)
{
	return exchange(
		&OCL_COMMAND(CL_COMMAND_COPY_IMAGE_TO_BUFFER, queue, wait_count, waits, event),
		false, FROM_IMAGE, image, origin, region, OCL_BUFFER_AT(buffer, offset));
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
				  size_t offset, const size_t *origin, const size_t *region,
				  cl_uint wait_count, const cl_event *waits, cl_event *event)
{
	return exchange(
		&OCL_COMMAND(CL_COMMAND_COPY_BUFFER_TO_IMAGE, queue, wait_count, waits, event),
		false, TO_IMAGE, image, origin, region, OCL_BUFFER_AT(buffer, offset));
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
			  const size_t *to_origin, const size_t *region, cl_uint wait_count,
			  const cl_event *waits, cl_event *event)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_COPY_IMAGE, queue, wait_count, waits, event);
	struct core_image_span from_pixels, to_pixels;
	struct ocl_span from_span, to_span;
	cl_int err = ocl_check_command(&command);

	if (!err)
		err = ocl_locate_pixels(&command.call, from, from_origin, region, &from_pixels);
	if (!err)
		err = ocl_locate_pixels(&command.call, to, to_origin, region, &to_pixels);
	if (err)
		return err;
	if (memcmp(&from->image->format, &to->image->format, sizeof(cl_image_format)) != 0)
		return ocl_refuse(&command.call, CL_IMAGE_FORMAT_MISMATCH,
				  "the two images' formats differ");
	from_span = span_of(from, &from_pixels);
	to_span = span_of(to, &to_pixels);
	return ocl_transfer(&command, &to_span, &from_span, to_pixels.size);
}

/* A fill of several rows copies this one to each. */
struct row {
	struct core_ref ref;
	char pixels[];
};

static void release_row(struct core_ref *ref)
{
	free(core_container_of(ref, struct row, ref));
}

static cl_int fill_rows(struct ocl_command command, cl_mem image,
			const struct core_image_span *span, const struct core_fill *first)
{
	struct row *row = malloc(sizeof(*row) + first->size);
	struct core_ref *holds[] = { &image->object.ref, NULL };
	struct core_copy copy = {
		.to = span->start,
		.size = { span->size[0], span->size[1], span->size[2] },
		.to_pitch = { span->pitch[0], span->pitch[1] },
	};
	cl_int err;

	if (!row)
		return ocl_no_memory(&command.call);
	core_ref_init(&row->ref, release_row);
	for (size_t at = 0; at < first->size; at += first->pattern_size)
		memcpy(row->pixels + at, first->pattern, first->pattern_size);
	copy.from = row->pixels;
	holds[1] = &row->ref;
	command.holds = holds;
	command.hold_count = ARRAY_SIZE(holds);
	err = ocl_enqueue(&command, ocl_submit_copy, &copy);
	core_ref_put(&row->ref);
	return err;
}

static cl_int fill(struct ocl_command command, cl_mem image, const struct core_image_span *span,
		   const void *colour)
{
	const struct halter_image *descriptor = &image->image->core.descriptor;
	struct core_ref *const hold = &image->object.ref;
	char pixel[CORE_MAX_PIXEL];
	const struct core_fill first = { span->start, span->size[0], pixel,
					 descriptor->pixel_bytes };
	cl_uint values[4] = {};

	/* A depth is one float. */
	memcpy(values, colour, descriptor->order == CL_DEPTH ? sizeof(cl_float) : sizeof(values));
	core_format_pack(descriptor, values, pixel);
	if (span->size[1] > 1 || span->size[2] > 1)
		return fill_rows(command, image, span, &first);
	command.holds = &hold;
	command.hold_count = 1;
	return ocl_enqueue(&command, ocl_submit_fill, &first);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *colour,
			  const size_t *origin, const size_t *region, cl_uint wait_count,
			  const cl_event *waits, cl_event *event)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_FILL_IMAGE, queue, wait_count, waits, event);
	struct core_image_span span;
	cl_int err = ocl_check_command(&command);

	if (!err)
		err = ocl_locate_pixels(&command.call, image, origin, region, &span);
	if (!err && !colour)
		return ocl_refuse(&command.call, CL_INVALID_VALUE, "the colour is NULL");
	return err ?: fill(command, image, &span, colour);
}
