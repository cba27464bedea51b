// SPDX-License-Identifier: MIT
/* Reads, writes, copies and fills. A plain range is a rectangle of one row. */
#include <string.h>

#include "opencl/buffer.h"
#include "opencl/command.h"

/* One end of a transfer, as the application gives it. */
struct side {
	bool is_buffer;
	const void *memory; /* a cl_mem, or the host's bytes */
	const size_t *origin;
	size_t row_pitch;
	size_t slice_pitch;
};

#define BUFFER_RECT(...) (&(const struct side){ true, __VA_ARGS__ })
#define HOST_RECT(...) (&(const struct side){ false, __VA_ARGS__ })
#define BUFFER_AT(buffer, offset) BUFFER_RECT(buffer, (const size_t[3]){ offset }, 0, 0)
#define HOST_AT(host) HOST_RECT(host, (const size_t[3]){ 0 }, 0, 0)
#define ONE_ROW(size) ((const size_t[]){ size, 1, 1 })

/* The same, once it is checked. */
struct span {
	cl_mem buffer; /* NULL for the host */
	char *start;
	size_t length; /* to the end of the last row */
	size_t pitch[2];
};

/* Returns false if the offset of that byte overflows. */
static bool offset_of(const size_t *pitch, size_t x, size_t y, size_t z, size_t *offset)
{
	return !__builtin_mul_overflow(y, pitch[0], &y) &&
	       !__builtin_mul_overflow(z, pitch[1], &z) && !__builtin_add_overflow(x, y, offset) &&
	       !__builtin_add_overflow(*offset, z, offset);
}

static cl_int find_pitches(const struct ocl_call *call, const struct side *side,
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
	if (side->slice_pitch && (pitch[1] < slice || pitch[1] % pitch[0]))
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "slice pitch %zu is not %zu or more whole rows of %zu", pitch[1],
				  region[1], pitch[0]);
	return CL_SUCCESS;
}

static cl_int locate(struct ocl_call *call, const struct side *side, const size_t *region,
		     struct span *span)
{
	const size_t *origin = side->origin;
	size_t offset;
	cl_int err;

	*span = (struct span){};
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
		err = ocl_check(call, span->buffer, OCL_BUFFER);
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

static uintptr_t row_address(const struct span *span, const size_t *region, size_t row)
{
	return (uintptr_t)span->start + row % region[1] * span->pitch[0] +
	       row / region[1] * span->pitch[1];
}

/* The rows of each side ascend, so one merge finds any two that meet. */
static bool overlap(const struct span *a, const struct span *b, const size_t *region)
{
	const size_t rows = region[1] * region[2];

	if ((uintptr_t)a->start + a->length <= (uintptr_t)b->start ||
	    (uintptr_t)b->start + b->length <= (uintptr_t)a->start)
		return false;
	for (size_t i = 0, j = 0; i < rows && j < rows;) {
		const uintptr_t in_a = row_address(a, region, i), in_b = row_address(b, region, j);

		if (in_a + region[0] <= in_b)
			i++;
		else if (in_b + region[0] <= in_a)
			j++;
		else
			return true;
	}
	return false;
}

static cl_int check_copy(const struct ocl_call *call, const struct span *to,
			 const struct span *from, const size_t *region)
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
static bool is_in_place(const struct span *to, const struct span *from, const size_t *region)
{
	return to->start == from->start && (region[1] == 1 || to->pitch[0] == from->pitch[0]) &&
	       (region[2] == 1 || to->pitch[1] == from->pitch[1]);
}

static cl_int check_read_or_write(const struct ocl_call *call, const struct span *to,
				  const struct span *from, const size_t *region)
{
	if (!is_in_place(to, from, region) && overlap(to, from, region))
		return ocl_refuse(call, CL_INVALID_VALUE, "the host's bytes overlap the buffer's");
	return ocl_check_host_access(call, to->buffer ?: from->buffer, from->buffer, to->buffer);
}

static cl_int submit_copy(const struct ocl_call *call, const struct core_submit *submit,
			  const void *work)
{
	return ocl_from_core(call, core_enqueue_copy(submit, work));
}

static cl_int enqueue_copy(struct ocl_command command, const struct span *to,
			   const struct span *from, const size_t *region)
{
	struct core_ref *const holds[] = {
		to->buffer ? &to->buffer->object.ref : NULL,
		from->buffer ? &from->buffer->object.ref : NULL,
	};
	const struct core_copy copy = {
		.to = to->start,
		.from = from->start,
		.size = { region[0], region[1], region[2] },
		.to_pitch = { to->pitch[0], to->pitch[1] },
		.from_pitch = { from->pitch[0], from->pitch[1] },
	};

	command.holds = holds;
	command.hold_count = ARRAY_SIZE(holds);
	if (!region[0] || is_in_place(to, from, region))
		return ocl_enqueue_nop(&command, 0);
	return ocl_enqueue(&command, submit_copy, &copy);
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

static cl_int transfer(struct ocl_command *command, bool blocking, const struct side *to_side,
		       const struct side *from_side, const size_t *region)
{
	struct ocl_call *call = &command->call;
	struct span to, from;
	cl_int err = ocl_check_command(command);

	if (!err)
		err = check_region(command, region);
	if (!err)
		err = locate(call, from_side, region, &from);
	if (!err)
		err = locate(call, to_side, region, &to);
	if (err)
		return err;
	if (to.buffer && from.buffer)
		err = check_copy(call, &to, &from, region);
	else
		err = check_read_or_write(call, &to, &from, region);
	command->blocking = blocking;
	return err ?: enqueue_copy(*command, &to, &from, region);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
			   size_t size, void *host, cl_uint wait_count, const cl_event *waits,
			   cl_event *event)
{
	return transfer(&OCL_COMMAND(CL_COMMAND_READ_BUFFER, queue, wait_count, waits, event),
			blocking, HOST_AT(host), BUFFER_AT(buffer, offset), ONE_ROW(size));
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
			    size_t size, const void *host, cl_uint wait_count,
			    const cl_event *waits, cl_event *event)
{
	return transfer(&OCL_COMMAND(CL_COMMAND_WRITE_BUFFER, queue, wait_count, waits, event),
			blocking, BUFFER_AT(buffer, offset), HOST_AT(host), ONE_ROW(size));
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
			   size_t to_offset, size_t size, cl_uint wait_count, const cl_event *waits,
			   cl_event *event)
{
	return transfer(&OCL_COMMAND(CL_COMMAND_COPY_BUFFER, queue, wait_count, waits, event),
			false, BUFFER_AT(to, to_offset), BUFFER_AT(from, from_offset),
			ONE_ROW(size));
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
			       const size_t *buffer_origin, const size_t *host_origin,
			       const size_t *region, size_t buffer_row, size_t buffer_slice,
			       size_t host_row, size_t host_slice, void *host, cl_uint wait_count,
			       const cl_event *waits, cl_event *event)
{
	return transfer(&OCL_COMMAND(CL_COMMAND_READ_BUFFER_RECT, queue, wait_count, waits, event),
			blocking, HOST_RECT(host, host_origin, host_row, host_slice),
			BUFFER_RECT(buffer, buffer_origin, buffer_row, buffer_slice), region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
				const size_t *buffer_origin, const size_t *host_origin,
				const size_t *region, size_t buffer_row, size_t buffer_slice,
				size_t host_row, size_t host_slice, const void *host,
				cl_uint wait_count, const cl_event *waits, cl_event *event)
{
	return transfer(&OCL_COMMAND(CL_COMMAND_WRITE_BUFFER_RECT, queue, wait_count, waits, event),
			blocking, BUFFER_RECT(buffer, buffer_origin, buffer_row, buffer_slice),
			HOST_RECT(host, host_origin, host_row, host_slice), region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
			       const size_t *from_origin, const size_t *to_origin,
			       const size_t *region, size_t from_row, size_t from_slice,
			       size_t to_row, size_t to_slice, cl_uint wait_count,
			       const cl_event *waits, cl_event *event)
{
	return transfer(&OCL_COMMAND(CL_COMMAND_COPY_BUFFER_RECT, queue, wait_count, waits, event),
			false, BUFFER_RECT(to, to_origin, to_row, to_slice),
			BUFFER_RECT(from, from_origin, from_row, from_slice), region);
}

struct fill {
	void *to;
	size_t size;
	const void *pattern;
	size_t pattern_size;
};

static cl_int check_pattern(const struct ocl_call *call, const void *pattern, size_t pattern_size,
			    size_t offset, size_t size)
{
	if (!pattern)
		return ocl_refuse(call, CL_INVALID_VALUE, "the pattern is NULL");
	if (!pattern_size || pattern_size > CORE_MAX_PATTERN || pattern_size & (pattern_size - 1))
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "pattern size %zu is not a power of two up to %d", pattern_size,
				  CORE_MAX_PATTERN);
	if (offset % pattern_size || size % pattern_size)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "offset %zu and size %zu must be multiples of the pattern's %zu",
				  offset, size, pattern_size);
	return CL_SUCCESS;
}

static cl_int submit_fill(const struct ocl_call *call, const struct core_submit *submit,
			  const void *work)
{
	const struct fill *fill = work;

	return ocl_from_core(call, core_enqueue_fill(submit, fill->to, fill->size, fill->pattern,
						     fill->pattern_size));
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
			   size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
			   const cl_event *waits, cl_event *event)
{
	struct ocl_command command =
		OCL_COMMAND(CL_COMMAND_FILL_BUFFER, queue, wait_count, waits, event);
	struct fill fill = { .size = size, .pattern = pattern, .pattern_size = pattern_size };
	struct ocl_call *call = &command.call;
	struct core_ref *hold;
	cl_int err = ocl_check_command(&command);

	if (!err)
		err = ocl_check(call, buffer, OCL_BUFFER);
	if (!err)
		err = ocl_check_range(call, buffer, offset, size);
	if (!err)
		err = check_pattern(call, pattern, pattern_size, offset, size);
	if (err)
		return err;
	fill.to = buffer->address + offset;
	hold = &buffer->object.ref;
	command.holds = &hold;
	command.hold_count = 1;
	return size ? ocl_enqueue(&command, submit_fill, &fill) : ocl_enqueue_nop(&command, 0);
}
