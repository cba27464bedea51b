// SPDX-License-Identifier: MIT
/* Copies and fills, in the units that they have on the CPU. The driver knows whose each address is. */
#include <string.h>

#include "core/gpu/run.h"
#include "core/util.h"

/* The driver refuses pitches that its engines cannot take, and those rows go one by one. */
static int copy_rows(const struct core_copy *copy, char *to, const char *from, size_t rows,
		     void *stream)
{
	const struct cuda_rectangle rectangle = {
		.from = { .type = CUDA_MEMORY_UNIFIED,
			  .address = from,
			  .pitch = copy->from_pitch[0] },
		.to = { .type = CUDA_MEMORY_UNIFIED, .address = to, .pitch = copy->to_pitch[0] },
		.width = copy->size[0],
		.height = rows,
	};
	int result = cuda.cuMemcpy2DAsync_v2(&rectangle, stream);

	if (result != CUDA_INVALID_VALUE)
		return result;
	result = 0;
	for (size_t y = 0; y < rows && !result; y++)
		result = cuda.cuMemcpyAsync(to + y * copy->to_pitch[0],
					    from + y * copy->from_pitch[0], copy->size[0], stream);
	return result;
}

static int issue_copy(const struct core_gpu_work *work, void *stream, uint64_t first,
		      uint64_t *count)
{
	const struct core_copy *copy = &work->command->plan.copy;
	const size_t width = copy->size[0], height = copy->size[1];
	const size_t end =
		core_min((first + *count) * CORE_TRANSFER_UNIT, width * height * copy->size[2]);
	int result = 0;

	for (size_t at = first * CORE_TRANSFER_UNIT, size; at < end && !result; at += size) {
		const size_t x = at % width, y = at / width % height, z = at / width / height;
		const size_t rows = x ? 0 : core_min((end - at) / width, height - y);
		const char *from = (const char *)copy->from + x + y * copy->from_pitch[0] +
				   z * copy->from_pitch[1];
		char *to = (char *)copy->to + x + y * copy->to_pitch[0] + z * copy->to_pitch[1];

		size = rows ? rows * width : core_min(end - at, width - x);
		if (rows > 1)
			result = copy_rows(copy, to, from, rows, stream);
		else if (to != from)
			result = cuda.cuMemcpyAsync(to, from, size, stream);
	}
	return result;
}

int core_gpu_run_copy(struct core_event *command, struct core_slice *slice)
{
	return core_gpu_pump(&(struct core_gpu_work){ issue_copy, command, .least = 1 }, slice);
}

/* Writes the pattern once, and then copies what there is so far. */
static int fill_by_doubling(char *to, const char *pattern, size_t size, void *stream)
{
	int result = cuda.cuMemcpyAsync(to, pattern, core_min(size, CORE_MAX_PATTERN), stream);

	for (size_t done = CORE_MAX_PATTERN; done < size && !result; done *= 2)
		result = cuda.cuMemcpyAsync(to + done, to, core_min(done, size - done), stream);
	return result;
}

/* The driver's own fill takes only whole words, and only memory that it knows. */
static int issue_fill(const struct core_gpu_work *work, void *stream, uint64_t first,
		      uint64_t *count)
{
	const struct core_plan *plan = &work->command->plan;
	const size_t at = first * CORE_TRANSFER_UNIT;
	const size_t size = core_min(*count * CORE_TRANSFER_UNIT, plan->fill.size - at);
	char *to = (char *)plan->fill.to + at;
	int result = CUDA_INVALID_VALUE;
	uint32_t word;

	memcpy(&word, plan->data, sizeof(word));
	if (plan->fill.pattern_size <= sizeof(word) && !(((uintptr_t)to | size) % sizeof(word)))
		result = cuda.cuMemsetD32Async(to, word, size / sizeof(word), stream);
	return result == CUDA_INVALID_VALUE ? fill_by_doubling(to, plan->data, size, stream) :
					      result;
}

int core_gpu_run_fill(struct core_event *command, struct core_slice *slice)
{
	return core_gpu_pump(&(struct core_gpu_work){ issue_fill, command, .least = 1 }, slice);
}
