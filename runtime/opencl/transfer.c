// SPDX-License-Identifier: MIT
/* Reads, writes, copies and fills. A plain range is a rectangle of one row. */

#include "opencl/address.h"
#include "opencl/transfer.h"

#define ONE_ROW(size) ((const size_t[]){ size, 1, 1 })

/* Returns false if the offset of that byte overflows. */
static bool offset_of(const size_t *pitch, size_t x, size_t y, size_t z, size_t *offset)
{
	return !__builtin_mul_overflow(y, pitch[0], &y) &&
	       !__builtin_mul_overflow(z, pitch[1], &z) && !__builtin_add_overflow(x, y, offset) &&
	       !__builtin_add_overflow(*offset, z, offset);
}

static cl_int find_pitches(const struct ocl_call *call, const struct ocl_side *side,
			   const size_t *region, size_t *pitch)
{
	size_t slice;

	pitch[0] = side->row_pitch ?: region[0];
	if (pitch[0] < region[0])
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "row pitch %zu is less than the region's width, %zu", pitch[0],
				  region[0]);
	if (__builtin_mul_overflow(pitch[0], region[1], &slice))
		return ocl_refuse(call, CL_INVALID_VALUE, "the size of a slice overflows");
	pitch[1] = side->slice_pitch ?: slice;
	if (pitch[1] < slice)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "slice pitch %zu is less than %zu rows of %zu", pitch[1],
				  region[1], pitch[0]);
	return CL_SUCCESS;
}

cl_int ocl_locate(struct ocl_call *call, const struct ocl_side *side, const size_t *region,
		  struct ocl_span *span)
{
	const size_t *origin = side->origin;
	size_t offset;
	cl_int err;

	*span = (struct ocl_span){};
	if (!side->is_buffer && !side->memory)
		return ocl_refuse(call, CL_INVALID_VALUE, "the host pointer is NULL");
	if (!origin)
		return ocl_refuse(call, CL_INVALID_VALUE, "an origin is NULL");
	err = find_pitches(call, side, region, span->pitch);
	if (err)
		return err;
	if (!offset_of(span->pitch, origin[0], origin[1], origin[2], &offset) ||
	    !offset_of(span->pitch, region[0], region[1] - 1, region[2] - 1, &span->length))
		return ocl_refuse(call, CL_INVALID_VALUE, "the region's offset or size overflows");

	if (side->is_buffer) {
		span->buffer = (cl_mem)side->memory;
		err = ocl_check_buffer(call, span->buffer);
		if (!err)
			err = ocl_check_range(call, span->buffer, offset, span->length);
		if (!err)
			span->start = span->buffer->address + offset;
		return err;
	}
	if (offset > UINTPTR_MAX - (uintptr_t)side->memory ||
	    span->length > UINTPTR_MAX - (uintptr_t)side->memory - offset)
		return ocl_refuse(call, CL_INVALID_VALUE, "the region's address overflows");
	span->start = (char *)side->memory + offset;
	return CL_SUCCESS;
}

static struct core_copy copy_of(const struct ocl_span *to, const struct ocl_span *from,
				const size_t *region)
{
	return (struct core_copy){
		.to = to->start,
		.from = from->start,
		.size = { region[0], region[1], region[2] },
		.to_pitch = { to->pitch[0], to->pitch[1] },
		.from_pitch = { from->pitch[0], from->pitch[1] },
	};
}

static bool overlap(const struct ocl_span *to, const struct ocl_span *from, const size_t *region)
{
	const struct core_copy copy = copy_of(to, from, region);

	return region[0] && region[1] && region[2] && core_copy_overlaps(&copy);
}

static cl_int check_copy(const struct ocl_call *call, const struct ocl_span *to,
			 const struct ocl_span *from, const size_t *region)
{
	if (to->buffer == from->buffer && to->pitch[0] != from->pitch[0] &&
	    to->pitch[1] != from->pitch[1])
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "the two sides are in one buffer, but their pitches differ");
	if (overlap(to, from, region))
		return ocl_refuse(call, CL_MEM_COPY_OVERLAP, "the source overlaps the destination");
	return CL_SUCCESS;
}

/* A buffer in the application's memory may be read into, or written from, those very bytes. */
static bool is_in_place(const struct ocl_span *to, const struct ocl_span *from,
			const size_t *region)
{
	return to->start == from->start && (region[1] == 1 || to->pitch[0] == from->pitch[0]) &&
	       (region[2] == 1 || to->pitch[1] == from->pitch[1]);
}

static cl_int check_read_or_write(const struct ocl_call *call, const struct ocl_span *to,
				  const struct ocl_span *from, const size_t *region)
{
	if (!is_in_place(to, from, region) && overlap(to, from, region))
		return ocl_refuse(call, CL_INVALID_VALUE, "the host's bytes overlap the buffer's");
	return ocl_check_host_access(call, to->buffer ?: from->buffer, from->buffer, to->buffer);
}

cl_int ocl_submit_copy(const struct ocl_call *call, const struct core_submit *submit,
		       const void *work)
{
	return ocl_from_core(call, core_enqueue_copy(submit, work));
}

/* The host's bytes may be in an allocation, which must then outlast the command. */
static cl_int hold_span(const struct ocl_call *call, const struct ocl_span *span,
			struct core_ref **hold)
{
	if (!span->buffer)
		return ocl_hold_bytes(call, span->start, span->length, hold);
	*hold = &span->buffer->object.ref;
	core_ref_get(*hold);
	return CL_SUCCESS;
}

static cl_int enqueue_copy(struct ocl_command command, const struct ocl_span *to,
			   const struct ocl_span *from, const size_t *region)
{
	const struct core_copy copy = copy_of(to, from, region);
	struct core_ref *holds[2] = {};
	cl_int err = hold_span(&command.call, to, &holds[0]) ?:
			     hold_span(&command.call, from, &holds[1]);

	command.holds = holds;
	command.hold_count = ARRAY_SIZE(holds);
	if (!err && (!region[0] || is_in_place(to, from, region)))
		err = ocl_enqueue_nop(&command, 0);
	else if (!err)
		err = ocl_enqueue(&command, ocl_submit_copy, &copy);
	core_refs_put(holds, ARRAY_SIZE(holds));
	return err;
}

/* Only a plain range may be empty. */
static cl_int check_region(const struct ocl_command *command, const size_t *region)
{
	if (command->type == CL_COMMAND_READ_BUFFER || command->type == CL_COMMAND_WRITE_BUFFER ||
	    command->type == CL_COMMAND_COPY_BUFFER)
		return CL_SUCCESS;
	if (!region || !region[0] || !region[1] || !region[2])
		return ocl_refuse(&command->call, CL_INVALID_VALUE, "the region is NULL or empty");
	return CL_SUCCESS;
}

cl_int ocl_transfer(const struct ocl_command *command, const struct ocl_span *to,
		    const struct ocl_span *from, const size_t *region)
{
	cl_int err;

	if (to->buffer && from->buffer)
		err = check_copy(&command->call, to, from, region);
	else
		err = check_read_or_write(&command->call, to, from, region);
	return err ?: enqueue_copy(*command, to, from, region);
}

static cl_int locate_rows(struct ocl_call *call, const struct ocl_side *side, const size_t *region,
			  struct ocl_span *span)
{
	const size_t row_pitch = side->row_pitch ?: region[0];

	if (side->slice_pitch && side->slice_pitch % row_pitch)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "slice pitch %zu is not whole rows of %zu", side->slice_pitch,
				  row_pitch);
	return ocl_locate(call, side, region, span);
}

static cl_int transfer(struct ocl_command *command, bool blocking, const struct ocl_side *to_side,
		       const struct ocl_side *from_side, const size_t *region)
{
	struct ocl_span to, from;
	cl_int err = ocl_check_command(command);

	if (!err)
		err = check_region(command, region);
	if (!err)
		err = locate_rows(&command->call, from_side, region, &from);
	if (!err)
		err = locate_rows(&command->call, to_side, region, &to);
	command->blocking = blocking;
	return err ?: ocl_transfer(command, &to, &from, region);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
			   size_t size, void *host, cl_uint wait_count, const cl_event *waits,
			   cl_event *event)
{
	return transfer(&OCL_COMMAND(CL_COMMAND_READ_BUFFER, queue, wait_count, waits, event),
			blocking, OCL_HOST_AT(host), OCL_BUFFER_AT(buffer, offset), ONE_ROW(size));
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
			    size_t size, const void *host, cl_uint wait_count,
			    const cl_event *waits, cl_event *event)
{
	return transfer(&OCL_COMMAND(CL_COMMAND_WRITE_BUFFER, queue, wait_count, waits, event),
			blocking, OCL_BUFFER_AT(buffer, offset), OCL_HOST_AT(host), ONE_ROW(size));
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
			   size_t to_offset, size_t size, cl_uint wait_count, const cl_event *waits,
			   cl_event *event)
{
	return transfer(&OCL_COMMAND(CL_COMMAND_COPY_BUFFER, queue, wait_count, waits, event),
			false, OCL_BUFFER_AT(to, to_offset), OCL_BUFFER_AT(from, from_offset),
			ONE_ROW(size));
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
			       const size_t *buffer_origin, const size_t *host_origin,
			       const size_t *region, size_t buffer_row, size_t buffer_slice,
			       size_t host_row, size_t host_slice, void *host, cl_uint wait_count,
			       const cl_event *waits, cl_event *event)
{
	return transfer(&OCL_COMMAND(CL_COMMAND_READ_BUFFER_RECT, queue, wait_count, waits, event),
			blocking, OCL_HOST_RECT(host, host_origin, host_row, host_slice),
			OCL_BUFFER_RECT(buffer, buffer_origin, buffer_row, buffer_slice), region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
				const size_t *buffer_origin, const size_t *host_origin,
				const size_t *region, size_t buffer_row, size_t buffer_slice,
				size_t host_row, size_t host_slice, const void *host,
				cl_uint wait_count, const cl_event *waits, cl_event *event)
{
	return transfer(&OCL_COMMAND(CL_COMMAND_WRITE_BUFFER_RECT, queue, wait_count, waits, event),
			blocking, OCL_BUFFER_RECT(buffer, buffer_origin, buffer_row, buffer_slice),
			OCL_HOST_RECT(host, host_origin, host_row, host_slice), region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
			       const size_t *from_origin, const size_t *to_origin,
			       const size_t *region, size_t from_row, size_t from_slice,
			       size_t to_row, size_t to_slice, cl_uint wait_count,
			       const cl_event *waits, cl_event *event)
{
	return transfer(&OCL_COMMAND(CL_COMMAND_COPY_BUFFER_RECT, queue, wait_count, waits, event),
			false, OCL_BUFFER_RECT(to, to_origin, to_row, to_slice),
			OCL_BUFFER_RECT(from, from_origin, from_row, from_slice), region);
}

cl_int ocl_check_pattern(const struct ocl_call *call, const void *pattern, size_t pattern_size,
			 size_t start, size_t size)
{
	if (!pattern)
		return ocl_refuse(call, CL_INVALID_VALUE, "the pattern is NULL");
	if (!pattern_size || pattern_size > CORE_MAX_PATTERN || pattern_size & (pattern_size - 1))
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "pattern size %zu is not a power of two up to %d", pattern_size,
				  CORE_MAX_PATTERN);
	if (start % pattern_size || size % pattern_size)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "start %#zx and size %zu must be multiples of the pattern's %zu",
				  start, size, pattern_size);
	return CL_SUCCESS;
}

cl_int ocl_submit_fill(const struct ocl_call *call, const struct core_submit *submit,
		       const void *work)
{
	const struct core_fill *fill = work;

	return ocl_from_core(call, core_enqueue_fill(submit, fill->to, fill->size, fill->pattern,
						     fill->pattern_size));
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
			   size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
			   const cl_event *waits, cl_event *event)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_FILL_BUFFER, queue, wait_count, waits, event);
	struct core_fill fill = { .size = size, .pattern = pattern, .pattern_size = pattern_size };
	struct ocl_call *call = &command.call;
	struct core_ref *hold;
	cl_int err = ocl_check_command(&command);

	if (!err)
		err = ocl_check_buffer(call, buffer);
	if (!err)
		err = ocl_check_range(call, buffer, offset, size);
	if (!err)
		err = ocl_check_pattern(call, pattern, pattern_size, offset, size);
	if (err)
		return err;
	fill.to = buffer->address + offset;
	hold = &buffer->object.ref;
	command.holds = &hold;
	command.hold_count = 1;
	return size ? ocl_enqueue(&command, ocl_submit_fill, &fill) : ocl_enqueue_nop(&command, 0);
}
