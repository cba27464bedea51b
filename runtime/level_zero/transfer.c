// SPDX-License-Identifier: MIT
/* Copies and fills. Each side of a copy, an image's too, comes down to rows of bytes. */
#include <string.h>

#include "core/image.h"
#include "level_zero/image.h"
#include "level_zero/list.h"

static const char destination[] = "the destination", source[] = "the source";

struct side {
	struct core_image_span span;
	struct core_ref *hold; /* a reference of its own, or NULL */
};

static bool is_empty(const size_t size[3])
{
	return !size[0] || !size[1] || !size[2];
}

/* The bytes from the start of memory with these pitches to a place in it. Saturates. */
static size_t offset_of(const size_t pitch[2], size_t x, size_t y, size_t z)
{
	unsigned __int128 offset = x;

	offset += (unsigned __int128)y * pitch[0];
	offset += (unsigned __int128)z * pitch[1];
	return offset > SIZE_MAX ? SIZE_MAX : offset;
}

/* Core counts on this to find overlaps, and it bounds the size of a copy by that of its memory. */
static bool rows_ascend(const size_t size[3], const size_t pitch[2])
{
	return (size[1] < 2 || pitch[0] >= size[0]) &&
	       (size[2] < 2 || pitch[1] >= offset_of(pitch, size[0], size[1] - 1, 0));
}

/* @side has its sizes and pitches. It starts at @origin in the memory at @base. */
static ze_result_t place_memory(const struct lz_call *call, const void *base,
				const size_t origin[3], const char *what, struct side *side)
{
	const size_t *size = side->span.size, *pitch = side->span.pitch;
	size_t extent = 0;
	ze_result_t err;

	if (!is_empty(size) && !rows_ascend(size, pitch))
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "a pitch of %s is less than the region needs", what);
	if (!is_empty(size))
		extent = offset_of(pitch, origin[0] + size[0], origin[1] + size[1] - 1,
				   origin[2] + size[2] - 1);
	err = lz_hold_range(call, base, extent, what, &side->hold);
	if (!err)
		side->span.start = (char *)base + offset_of(pitch, origin[0], origin[1], origin[2]);
	return err;
}

/* Rows of @size at @base. A pitch of 0 leaves no gap. */
static ze_result_t take_rows(const struct lz_call *call, const void *base, const size_t size[3],
			     size_t row_pitch, size_t slice_pitch, const char *what,
			     struct side *side)
{
	size_t *pitch = side->span.pitch;

	memcpy(side->span.size, size, sizeof(side->span.size));
	pitch[0] = row_pitch ?: size[0];
	pitch[1] = slice_pitch ?: pitch[0] * size[1];
	return place_memory(call, base, (size_t[3]){}, what, side);
}

/* A region of no depth is flat, and has no use for the slice pitch. */
static ze_result_t take_region(const struct lz_call *call, const void *base,
			       const ze_copy_region_t *region, size_t row_pitch, size_t slice_pitch,
			       const char *what, struct side *side)
{
	if (!region)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_NULL_POINTER,
				 "the region of %s is NULL", what);
	side->span = (struct core_image_span){
		.size = { region->width, region->height, region->depth ?: 1 },
		.pitch = { row_pitch, region->depth ? slice_pitch : 0 },
	};
	return place_memory(call, base,
			    (size_t[]){ region->originX, region->originY, region->originZ }, what,
			    side);
}

/* With no @region, all of it. A height or a depth that the image does not have may be 0. */
static ze_result_t take_image(struct lz_call *call, ze_image_handle_t image,
			      const ze_image_region_t *region, const char *what, struct side *side)
{
	ze_result_t err = lz_check(call, image, LZ_IMAGE);
	size_t origin[3], size[3];

	if (err)
		return err;
	if (region && !region->width) {
		side->span = (struct core_image_span){ .size = { 0, 1, 1 } };
		return ZE_RESULT_SUCCESS;
	}
	if (region) {
		memcpy(origin, (size_t[]){ region->originX, region->originY, region->originZ },
		       sizeof(origin));
		memcpy(size, (size_t[]){ region->width, region->height ?: 1, region->depth ?: 1 },
		       sizeof(size));
	}
	if (core_image_locate(&image->core, region ? origin : NULL, region ? size : NULL,
			      &side->span))
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the region of %s does not lie within the image", what);
	side->hold = &image->object.ref;
	core_ref_get(side->hold);
	return ZE_RESULT_SUCCESS;
}

static ze_result_t check_copy(const struct lz_call *call, const struct core_copy *copy,
			      const size_t from_size[3])
{
	bool is_in_place = copy->to == copy->from &&
			   !memcmp(copy->to_pitch, copy->from_pitch, sizeof(copy->to_pitch));

	if (memcmp(copy->size, from_size, sizeof(copy->size)) != 0)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the source and the destination differ in size");
	if (!is_empty(copy->size) && !is_in_place && core_copy_overlaps(copy))
		return lz_refuse(call, ZE_RESULT_ERROR_OVERLAPPING_REGIONS,
				 "the source overlaps the destination");
	return ZE_RESULT_SUCCESS;
}

/* Appends the copy, unless the call has come to @err, and lets go of both sides. */
static ze_result_t finish(const struct lz_append *append, ze_result_t err, const struct side *to,
			  const struct side *from)
{
	struct core_ref *const holds[] = { to->hold, from->hold };
	struct core_entry entry = { .holds = holds, .hold_count = ARRAY_SIZE(holds) };
	struct core_copy copy = {
		.to = to->span.start,
		.from = from->span.start,
		.size = { to->span.size[0], to->span.size[1], to->span.size[2] },
		.to_pitch = { to->span.pitch[0], to->span.pitch[1] },
		.from_pitch = { from->span.pitch[0], from->span.pitch[1] },
	};
	struct core_work work = { .kind = CORE_WORK_COPY, .copy = &copy };

	if (!err)
		err = check_copy(&append->call, &copy, from->span.size);
	if (!err)
		err = lz_append_works(append, entry, &work, 1);
	core_refs_put(holds, ARRAY_SIZE(holds));
	return err;
}

static ze_result_t copy_bytes(const struct lz_append *append, void *to_base, const void *from_base,
			      size_t bytes)
{
	const size_t size[] = { bytes, 1, 1 };
	struct side to = {}, from = {};
	ze_result_t err = take_rows(&append->call, to_base, size, 0, 0, destination, &to) ?:
				  take_rows(&append->call, from_base, size, 0, 0, source, &from);

	return finish(append, err, &to, &from);
}

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t list, void *to, const void *from,
					  size_t size, ze_event_handle_t signal,
					  uint32_t wait_count, ze_event_handle_t *waits)
{
	struct lz_append append = LZ_APPEND(list, signal, wait_count, waits);

	return lz_check_append(&append) ?: copy_bytes(&append, to, from, size);
}

ze_result_t zeCommandListAppendMemoryCopyFromContext(ze_command_list_handle_t list, void *to,
						     ze_context_handle_t from_context,
						     const void *from, size_t size,
						     ze_event_handle_t signal, uint32_t wait_count,
						     ze_event_handle_t *waits)
{
	struct lz_append append = LZ_APPEND(list, signal, wait_count, waits);
	ze_result_t err =
		lz_check_append(&append) ?: lz_check(&append.call, from_context, LZ_CONTEXT);

	return err ?: copy_bytes(&append, to, from, size);
}

ze_result_t zeCommandListAppendMemoryCopyRegion(
	ze_command_list_handle_t list, void *to_base, const ze_copy_region_t *to_region,
	uint32_t to_pitch, uint32_t to_slice_pitch, const void *from_base,
	const ze_copy_region_t *from_region, uint32_t from_pitch, uint32_t from_slice_pitch,
	ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits)
{
	struct lz_append append = LZ_APPEND(list, signal, wait_count, waits);
	ze_result_t err = lz_check_append(&append);
	struct side to = {}, from = {};

	if (!err)
		err = take_region(&append.call, to_base, to_region, to_pitch, to_slice_pitch,
				  destination, &to);
	if (!err)
		err = take_region(&append.call, from_base, from_region, from_pitch,
				  from_slice_pitch, source, &from);
	return finish(&append, err, &to, &from);
}

static ze_result_t copy_image(struct lz_append *append, ze_image_handle_t to_image,
			      ze_image_handle_t from_image, const ze_image_region_t *to_region,
			      const ze_image_region_t *from_region)
{
	ze_result_t err = lz_check_append(append);
	struct side to = {}, from = {};

	if (!err)
		err = take_image(&append->call, to_image, to_region, destination, &to);
	if (!err)
		err = take_image(&append->call, from_image, from_region, source, &from);
	return finish(append, err, &to, &from);
}

ze_result_t zeCommandListAppendImageCopy(ze_command_list_handle_t list, ze_image_handle_t to,
					 ze_image_handle_t from, ze_event_handle_t signal,
					 uint32_t wait_count, ze_event_handle_t *waits)
{
	return copy_image(&LZ_APPEND(list, signal, wait_count, waits), to, from, NULL, NULL);
}

ze_result_t zeCommandListAppendImageCopyRegion(ze_command_list_handle_t list, ze_image_handle_t to,
					       ze_image_handle_t from,
					       const ze_image_region_t *to_region,
					       const ze_image_region_t *from_region,
					       ze_event_handle_t signal, uint32_t wait_count,
					       ze_event_handle_t *waits)
{
	return copy_image(&LZ_APPEND(list, signal, wait_count, waits), to, from, to_region,
			  from_region);
}

/* A copy between an image and memory. */
struct exchange {
	bool reads_image;
	ze_image_handle_t image;
	const ze_image_region_t *region;
	const void *memory;
	uint32_t row_pitch, slice_pitch;
};

static ze_result_t exchange(struct lz_append *append, struct exchange how)
{
	ze_result_t err = lz_check_append(append);
	struct side image = {}, memory = {};

	if (!err)
		err = take_image(&append->call, how.image, how.region,
				 how.reads_image ? source : destination, &image);
	if (!err)
		err = take_rows(&append->call, how.memory, image.span.size, how.row_pitch,
				how.slice_pitch, how.reads_image ? destination : source, &memory);
	if (how.reads_image)
		return finish(append, err, &memory, &image);
	return finish(append, err, &image, &memory);
}

ze_result_t zeCommandListAppendImageCopyToMemory(ze_command_list_handle_t list, void *to,
						 ze_image_handle_t from,
						 const ze_image_region_t *region,
						 ze_event_handle_t signal, uint32_t wait_count,
						 ze_event_handle_t *waits)
{
	return exchange(&LZ_APPEND(list, signal, wait_count, waits),
			(struct exchange){ true, from, region, to, 0, 0 });
}

ze_result_t zeCommandListAppendImageCopyFromMemory(ze_command_list_handle_t list,
						   ze_image_handle_t to, const void *from,
						   const ze_image_region_t *region,
						   ze_event_handle_t signal, uint32_t wait_count,
						   ze_event_handle_t *waits)
{
	return exchange(&LZ_APPEND(list, signal, wait_count, waits),
			(struct exchange){ false, to, region, from, 0, 0 });
}

ze_result_t zeCommandListAppendImageCopyToMemoryExt(ze_command_list_handle_t list, void *to,
						    ze_image_handle_t from,
						    const ze_image_region_t *region,
						    uint32_t row_pitch, uint32_t slice_pitch,
						    ze_event_handle_t signal, uint32_t wait_count,
						    ze_event_handle_t *waits)
{
	return exchange(&LZ_APPEND(list, signal, wait_count, waits),
			(struct exchange){ true, from, region, to, row_pitch, slice_pitch });
}

ze_result_t zeCommandListAppendImageCopyFromMemoryExt(ze_command_list_handle_t list,
						      ze_image_handle_t to, const void *from,
						      const ze_image_region_t *region,
						      uint32_t row_pitch, uint32_t slice_pitch,
						      ze_event_handle_t signal, uint32_t wait_count,
						      ze_event_handle_t *waits)
{
	return exchange(&LZ_APPEND(list, signal, wait_count, waits),
			(struct exchange){ false, to, region, from, row_pitch, slice_pitch });
}

static ze_result_t check_pattern(const struct lz_call *call, const void *pattern, size_t size)
{
	if (pattern && (!size || CORE_MAX_PATTERN % size))
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_SIZE,
				 "the pattern has %zu bytes, which is no power of two up to %u",
				 size, CORE_MAX_PATTERN);
	return lz_check_pointer(call, pattern, "the pattern");
}

ze_result_t zeCommandListAppendMemoryFill(ze_command_list_handle_t list, void *to,
					  const void *pattern, size_t pattern_size, size_t size,
					  ze_event_handle_t signal, uint32_t wait_count,
					  ze_event_handle_t *waits)
{
	struct lz_append append = LZ_APPEND(list, signal, wait_count, waits);
	struct core_fill fill = { to, size, pattern, pattern_size };
	struct core_work work = { .kind = CORE_WORK_FILL, .fill = &fill };
	ze_result_t err =
		lz_check_append(&append) ?: check_pattern(&append.call, pattern, pattern_size);
	struct core_ref *hold;

	if (!err)
		err = lz_hold_range(&append.call, to, size, destination, &hold);
	if (err)
		return err;
	err = lz_append_works(&append, (struct core_entry){ .holds = &hold, .hold_count = 1 },
			      &work, 1);
	core_refs_put(&hold, 1);
	return err;
}
