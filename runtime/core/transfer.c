// SPDX-License-Identifier: MIT
/* Copies and fills. The bytes are numbered through all rows, and a unit is a run of them. */
#include <errno.h>
#include <string.h>

#include "core/job.h"
#include "core/util.h"

/* Some tens of microseconds: worth a second CU, and prompt to stop. */
#define UNIT_BYTES (256 * KIB)

typedef void part_fn(const struct core_event *command, size_t at, size_t size);

static int run_parts(const struct core_event *command, struct core_slice *slice, size_t total,
		     part_fn *part)
{
	do {
		size_t at = (slice->first + slice->done) * UNIT_BYTES;

		part(command, at, core_min(total - at, UNIT_BYTES));
	} while (++slice->done < slice->count && !core_slice_stop(slice));
	return 0;
}

static int submit_bytes(const struct core_submit *submit, struct core_event *command, size_t total)
{
	struct drm_halter_job job = {
		.units = core_div_up(total, UNIT_BYTES),
		.grain = 1,
		.flags = HALTER_JOB_UNORDERED,
	};

	return core_command_submit(submit, command, &job);
}

static size_t copy_bytes(const struct core_copy *copy)
{
	return copy->size[0] * copy->size[1] * copy->size[2];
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

		/* An API may allow a buffer to be read into the host memory that it stands for. */
		memmove((char *)copy->to + to, (const char *)copy->from + from, length);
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

int core_enqueue_copy(const struct core_submit *submit, const struct core_copy *copy)
{
	struct core_event *command;
	int err;

	err = core_command_create(submit, 0, NULL, &command);
	if (err)
		return err;
	command->plan.copy = *copy;
	command->plan.run = run_copy;
	return submit_bytes(submit, command, copy_bytes(copy));
}

static void fill_part(const struct core_event *command, size_t at, size_t size)
{
	char *to = (char *)command->plan.fill.to + at;
	char pattern[CORE_MAX_PATTERN];

	memcpy(pattern, command->data, sizeof(pattern));
	for (; size >= sizeof(pattern); size -= sizeof(pattern), to += sizeof(pattern))
		memcpy(to, pattern, sizeof(pattern));
	memcpy(to, pattern, size);
}

static int run_fill(struct core_event *command, struct core_slice *slice)
{
	return run_parts(command, slice, command->plan.fill.size, fill_part);
}

int core_enqueue_fill(const struct core_submit *submit, void *to, size_t size, const void *pattern,
		      size_t pattern_size)
{
	struct core_event *command;
	int err;

	if (!pattern_size || CORE_MAX_PATTERN % pattern_size || size % pattern_size)
		return -EINVAL;
	err = core_command_create(submit, CORE_MAX_PATTERN, NULL, &command);
	if (err)
		return err;
	for (size_t at = 0; at < CORE_MAX_PATTERN; at += pattern_size)
		memcpy((char *)command->data + at, pattern, pattern_size);
	command->plan.fill = (struct core_fill){ .to = to, .size = size };
	command->plan.run = run_fill;
	return submit_bytes(submit, command, size);
}
