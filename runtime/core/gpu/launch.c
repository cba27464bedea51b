// SPDX-License-Identifier: MIT
/* Kernel launches. A unit is a work-group, and a part is a box of them. */
#include <string.h>

#include "core/gpu/code.h"
#include "core/gpu/run.h"
#include "core/util.h"

#define MAX_GRID_WIDTH INT32_MAX
#define MAX_GRID_HEIGHT UINT16_MAX /* and depth */

struct launch_work {
	struct core_gpu_work work;
	struct halter_gpu_launch *parameter;
};

static size_t shared_bytes(const struct core_launch *launch)
{
	return launch->local_bytes ? HALTER_GPU_LOCAL_START + launch->local_bytes : 0;
}

/* A part of a row, whole rows of a plane, or whole planes: at most @most groups from @start on. */
static void choose_box(const uint64_t groups[3], const uint64_t start[3], uint64_t most,
		       uint64_t box[3])
{
	for (unsigned int d = 0; d < 3; d++) {
		box[d] =
			core_min(core_max(most, 1), core_min(groups[d] - start[d],
							     d ? MAX_GRID_HEIGHT : MAX_GRID_WIDTH));
		most = box[d] == groups[d] ? most / groups[d] : 0;
	}
}

/* The driver copies the parameter during the call. */
static int issue(const struct core_gpu_work *work, void *stream, uint64_t first, uint64_t *count)
{
	struct halter_gpu_launch *parameter =
		core_container_of(work, struct launch_work, work)->parameter;
	const struct core_launch *launch = &work->command->plan.launch;
	const uint64_t *size = launch->dispatch.local_size, *groups = launch->dispatch.group_count;
	uint64_t box[3];

	for (unsigned int d = 0; d < 3; d++) {
		parameter->first_group[d] = first % groups[d];
		first /= groups[d];
	}
	choose_box(groups, parameter->first_group, *count, box);
	*count = box[0] * box[1] * box[2];
	return cuda.cuLaunchKernel(launch->function->handle, box[0], box[1], box[2], size[0],
				   size[1], size[2], shared_bytes(launch), stream,
				   (void *[]){ parameter }, NULL);
}

/* Between them, the parts in flight are more groups than the GPU holds at once. */
static int find_least(const struct core_launch *launch, uint64_t *least)
{
	const uint64_t *size = launch->dispatch.local_size;
	int each = 0;
	int result = cuda.cuOccupancyMaxActiveBlocksPerMultiprocessor(
		&each, launch->function->handle, (int)(size[0] * size[1] * size[2]),
		shared_bytes(launch));

	*least = core_max(core_div_up(each, CORE_GPU_STREAMS - 1), 1) *
		 launch->function->gpu->device.units;
	return result;
}

int core_gpu_run_launch(struct core_event *command, struct core_slice *slice)
{
	_Alignas(struct halter_gpu_launch) char
		room[sizeof(struct halter_gpu_launch) + HALTER_GPU_MAX_ARG_BYTES];
	struct launch_work launch_work = { { .issue = issue, .command = command }, (void *)room };
	const struct core_launch *launch = &command->plan.launch;
	int result = launch->function->result ?: find_least(launch, &launch_work.work.least);

	if (result)
		return core_gpu_fail(command, result);
	*launch_work.parameter = (struct halter_gpu_launch){
		.stop = launch->function->gpu->stop_words,
		.dispatch = launch->dispatch,
	};
	memcpy(launch_work.parameter->args, command->plan.data, command->plan.data_size);
	return core_gpu_pump(&launch_work.work, slice);
}
