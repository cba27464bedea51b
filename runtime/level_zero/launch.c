// SPDX-License-Identifier: MIT
#include "level_zero/launch.h"

#include <stdlib.h>

#include "level_zero/context.h"
#include "level_zero/kernel.h"

#define INLINE_HOLDS 32

struct core_work lz_launch_work(struct lz_launch *launch)
{
	const uint32_t groups[] = { launch->groups.groupCountX, launch->groups.groupCountY,
				    launch->groups.groupCountZ };
	struct core_dispatch *dispatch = &launch->dispatch;

	dispatch->dimensions = 1;
	for (unsigned int d = 0; d < 3; d++) {
		dispatch->global_size[d] = groups[d] * dispatch->local_size[d];
		if (dispatch->global_size[d] != 1 || dispatch->global_offset[d])
			dispatch->dimensions = d + 1;
	}
	return (struct core_work){ .kind = CORE_WORK_DISPATCH, .dispatch = dispatch };
}

static struct core_dispatch dispatch_of(ze_kernel_handle_t kernel)
{
	struct core_dispatch dispatch = {
		.kernel = kernel->core,
		.args = kernel->args,
		.dimensions = 3,
		.timeout_ns = kernel->timeout_ns,
	};

	for (unsigned int d = 0; d < 3; d++) {
		dispatch.local_size[d] = kernel->group_size[d];
		dispatch.global_offset[d] = kernel->global_offset[d];
	}
	return dispatch;
}

static struct core_heap *heap_of(const struct lz_append *append, ze_kernel_handle_t kernel)
{
	return kernel->indirect_access ? &append->call.context->heap : NULL;
}

static ze_result_t launch_direct(struct lz_append *append, ze_kernel_handle_t kernel,
				 const ze_group_count_t *groups, bool cooperative)
{
	ze_result_t err = lz_check_append(append) ?: lz_check_launch(&append->call, kernel);
	struct core_ref *inline_holds[INLINE_HOLDS];
	struct core_entry entry = {};
	struct lz_launch launch;

	if (!err && cooperative)
		err = lz_check_cpu(&append->call, append->call.context->device,
				   "cooperative launches");
	if (!err)
		err = lz_check_pointer(&append->call, groups, "the group count");
	if (err)
		return err;
	launch = (struct lz_launch){ dispatch_of(kernel), *groups, inline_holds,
				     kernel->core->arg_count };
	launch.dispatch.cooperative = cooperative;
	entry.hold_count = launch.arg_count;
	if (entry.hold_count > INLINE_HOLDS)
		launch.holds = calloc(entry.hold_count, sizeof(struct core_ref *));
	if (!launch.holds)
		return lz_no_memory(&append->call);
	lz_hold_args(kernel, launch.holds);
	entry.holds = launch.holds;
	entry.heap = heap_of(append, kernel);

	err = lz_append_launch(append, entry, &launch);
	core_refs_put(entry.holds, entry.hold_count);
	if (launch.holds != inline_holds)
		free(launch.holds);
	return err;
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t list,
					    ze_kernel_handle_t kernel,
					    const ze_group_count_t *groups,
					    ze_event_handle_t signal, uint32_t wait_count,
					    ze_event_handle_t *waits)
{
	return launch_direct(&LZ_APPEND(list, signal, wait_count, waits), kernel, groups, false);
}

ze_result_t
zeCommandListAppendLaunchCooperativeKernel(ze_command_list_handle_t list, ze_kernel_handle_t kernel,
					   const ze_group_count_t *groups, ze_event_handle_t signal,
					   uint32_t wait_count, ze_event_handle_t *waits)
{
	return launch_direct(&LZ_APPEND(list, signal, wait_count, waits), kernel, groups, true);
}

/* Launches whose sizes are read when they run. */
struct series {
	uint32_t count;
	const ze_kernel_handle_t *kernels;
	const uint32_t *launches; /* how many of them run; or NULL for all */
	const ze_group_count_t *groups;

	struct core_dispatch *dispatches;
	struct core_work *works;
	struct core_ref **holds; /* for @groups, for @launches, and for each kernel's arguments */
	size_t hold_count;
};

static ze_result_t append_series(const struct lz_append *append, const struct series *series)
{
	struct core_entry entry = { .holds = series->holds, .hold_count = 2 };
	ze_result_t err = lz_hold_range(&append->call, series->groups,
					series->count * sizeof(*series->groups),
					"the buffer of group counts", &series->holds[0]);

	if (!err && series->launches)
		err = lz_hold_range(&append->call, series->launches, sizeof(*series->launches),
				    "the buffer with the count", &series->holds[1]);
	for (uint32_t i = 0; i < series->count && !err; i++) {
		ze_kernel_handle_t kernel = series->kernels[i];
		struct core_dispatch *dispatch = &series->dispatches[i];

		*dispatch = dispatch_of(kernel);
		dispatch->indirect = (struct core_indirect){ (const uint32_t *)&series->groups[i],
							     series->launches, i };
		series->works[i] = (struct core_work){ CORE_WORK_DISPATCH, { dispatch } };
		lz_hold_args(kernel, series->holds + entry.hold_count);
		entry.hold_count += kernel->core->arg_count;
		entry.heap = entry.heap ?: heap_of(append, kernel);
	}
	if (!err)
		err = lz_append_works(append, entry, series->works, series->count);
	core_refs_put(entry.holds, entry.hold_count);
	return err;
}

static ze_result_t launch_series(struct lz_append *append, struct series series)
{
	ze_result_t err;

	series.hold_count = 2;
	for (uint32_t i = 0; i < series.count; i++) {
		err = lz_check_launch(&append->call, series.kernels[i]);
		if (err)
			return err;
		series.hold_count += series.kernels[i]->core->arg_count;
	}
	series.dispatches = calloc(series.count ?: 1, sizeof(*series.dispatches));
	series.works = calloc(series.count ?: 1, sizeof(*series.works));
	series.holds = calloc(series.hold_count, sizeof(struct core_ref *));
	if (series.dispatches && series.works && series.holds)
		err = append_series(append, &series);
	else
		err = lz_no_memory(&append->call);
	free(series.holds);
	free(series.works);
	free(series.dispatches);
	return err;
}

ze_result_t zeCommandListAppendLaunchKernelIndirect(ze_command_list_handle_t list,
						    ze_kernel_handle_t kernel,
						    const ze_group_count_t *groups,
						    ze_event_handle_t signal, uint32_t wait_count,
						    ze_event_handle_t *waits)
{
	struct lz_append append = LZ_APPEND(list, signal, wait_count, waits);
	struct series series = { .count = 1, .kernels = &kernel, .groups = groups };

	return lz_check_append(&append) ?: launch_series(&append, series);
}

ze_result_t zeCommandListAppendLaunchMultipleKernelsIndirect(
	ze_command_list_handle_t list, uint32_t count, ze_kernel_handle_t *kernels,
	const uint32_t *launches, const ze_group_count_t *groups, ze_event_handle_t signal,
	uint32_t wait_count, ze_event_handle_t *waits)
{
	struct lz_append append = LZ_APPEND(list, signal, wait_count, waits);
	ze_result_t err = lz_check_append(&append);
	struct series series = {
		.count = count,
		.kernels = kernels,
		.launches = launches,
		.groups = groups,
	};

	if (!err)
		err = lz_check_pointer(&append.call, kernels, "the array of kernels");
	if (!err)
		err = lz_check_pointer(&append.call, launches, "the buffer with the count");
	return err ?: launch_series(&append, series);
}
