// SPDX-License-Identifier: MIT
/* Copies and fills. The bytes are numbered through all rows, and a unit is a run of them. */
#include <errno.h>
#include <string.h>

#include "core/gpu/run.h"
#include "core/job.h"
#include "core/util.h"

#define SHORT_MOVE (2 * KIB)

typedef void part_fn(const struct core_event *command, size_t at, size_t size);

static int run_parts(const struct core_event *command, struct core_slice *slice, size_t total,
		     part_fn *part)
{
	do {
		size_t at = (slice->first + slice->done) * CORE_TRANSFER_UNIT;

		part(command, at, core_min(total - at, CORE_TRANSFER_UNIT));
	} while (++slice->done < slice->count && !core_slice_stop(slice));
	return 0;
}

static size_t copy_bytes(const struct core_copy *copy)
{
	return copy->size[0] * copy->size[1] * copy->size[2];
}

static uintptr_t row_address(const void *start, const size_t pitch[2], size_t height, size_t row)
{
	return (uintptr_t)start + row % height * pitch[0] + row / height * pitch[1];
}

/* One merge finds any two rows that meet. */
bool core_copy_overlaps(const struct core_copy *copy)
{
	const size_t width = copy->size[0], height = copy->size[1], rows = height * copy->size[2];

	if (row_address(copy->to, copy->to_pitch, height, rows - 1) + width <=
		    (uintptr_t)copy->from ||
	    row_address(copy->from, copy->from_pitch, height, rows - 1) + width <=
		    (uintptr_t)copy->to)
		return false;
	for (size_t i = 0, j = 0; i < rows && j < rows;) {
		uintptr_t to = row_address(copy->to, copy->to_pitch, height, i);
		uintptr_t from = row_address(copy->from, copy->from_pitch, height, j);

		if (to + width <= from)
			i++;
		else if (from + width <= to)
			j++;
		else
			return true;
	}
	return false;
}

/*
 * The C library copies a few KiB or more with "rep movsb". Some processors take ten times as long
 * for that if the destination lies just ahead of the source within a page, as a large block from
 * malloc() does of a buffer. An API may also allow a buffer to be read into the very memory that it
 * stands for.
 */
static void move(char *to, const char *from, size_t size)
{
	const size_t lead = ((uintptr_t)to - (uintptr_t)from) % CORE_PAGE;
	const bool overlaps = (uintptr_t)to - (uintptr_t)from < size;
	const size_t step = lead && lead < CORE_CACHE_LINE && !overlaps ? SHORT_MOVE : size;

	for (size_t at = 0; at < size; at += step)
		memmove(to + at, from + at, core_min(step, size - at));
}

static void copy_part(const struct core_event *command, size_t at, size_t size)
{
	const struct core_copy *copy = &command->plan.copy;
	size_t x = at % copy->size[0];
	size_t y = at / copy->size[0] % copy->size[1];
	size_t z = at / copy->size[0] / copy->size[1];

	while (size) {
		size_t length = core_min(size, copy->size[0] - x);
		size_t to = x + y * copy->to_pitch[0] + z * copy->to_pitch[1];
		size_t from = x + y * copy->from_pitch[0] + z * copy->from_pitch[1];

		move((char *)copy->to + to, (const char *)copy->from + from, length);
		size -= length;
		x = 0;
		if (++y == copy->size[1]) {
			y = 0;
			z++;
		}
	}
}

static int run_copy(struct core_event *command, struct core_slice *slice)
{
	return run_parts(command, slice, copy_bytes(&command->plan.copy), copy_part);
}

void core_copy_plan(const struct core_device *device, const struct core_copy *copy,
		    struct core_plan *plan)
{
	plan->run = device->gpu ? core_gpu_run_copy : run_copy;
	plan->units = core_div_up(copy_bytes(copy), CORE_TRANSFER_UNIT);
	plan->copy = *copy;
}

static void fill_part(const struct core_event *command, size_t at, size_t size)
{
	char *to = (char *)command->plan.fill.to + at;
	char pattern[CORE_MAX_PATTERN];

	memcpy(pattern, command->plan.data, sizeof(pattern));
	for (; size >= sizeof(pattern); size -= sizeof(pattern), to += sizeof(pattern))
		memcpy(to, pattern, sizeof(pattern));
	memcpy(to, pattern, size);
}

static int run_fill(struct core_event *command, struct core_slice *slice)
{
	return run_parts(command, slice, command->plan.fill.size, fill_part);
}

int core_fill_plan(const struct core_device *device, const struct core_fill *fill,
		   struct core_plan *plan)
{
	if (!fill->pattern_size || CORE_MAX_PATTERN % fill->pattern_size)
		return -EINVAL;
	plan->run = device->gpu ? core_gpu_run_fill : run_fill;
	plan->units = core_div_up(fill->size, CORE_TRANSFER_UNIT);
	plan->data_size = CORE_MAX_PATTERN;
	plan->fill = *fill;
	return 0;
}

void core_fill_store(const struct core_fill *fill, char *data)
{
	for (size_t at = 0; at < CORE_MAX_PATTERN; at += fill->pattern_size)
		memcpy(data + at, fill->pattern, fill->pattern_size);
}
