// SPDX-License-Identifier: MIT
/* Kernel launches. A unit is a strip of work-groups, which is often just one. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/gpu/run.h"
#include "core/group.h"
#include "core/job.h"
#include "core/kernel.h"
#include "core/lane.h"
#include "core/memory.h"
#include "core/pace.h"
#include "core/print.h"
#include "core/ragged.h"
#include "core/settings.h"
#include "core/util.h"

/* Of one work-group's private arrays, and of its saved values. */
#define MAX_GROUP_BYTES (256 * MIB)

static int refuse(const struct core_asker *asker, const struct core_kernel *kernel, int err,
		  const char *cause)
{
	core_report(asker->listener, CORE_REPORT_ERROR, "%s: kernel '%s': %s",
		    asker->call ?: "launch", kernel->name, cause);
	return err;
}

/* Returns UINT64_MAX if it is more than the device counts. */
static uint64_t product(const uint64_t size[3])
{
	uint64_t result;

	if (!size[0] || !size[1] || !size[2])
		return 0;
	if (__builtin_mul_overflow(size[0], size[1], &result) ||
	    __builtin_mul_overflow(result, size[2], &result) || result > INT64_MAX)
		return UINT64_MAX;
	return result;
}

static void copy_range(const struct core_dispatch *from, struct halter_dispatch *to)
{
	to->dimensions = from->dimensions;
	for (unsigned int d = 0; d < 3; d++) {
		bool used = d < from->dimensions;

		to->global_offset[d] = used ? from->global_offset[d] : 0;
		to->global_size[d] = used ? from->global_size[d] : 1;
		to->local_size[d] = used ? from->local_size[d] : 1;
		if (from->indirect.group_count)
			to->global_size[d] = to->local_size[d];
	}
}

static void fill_local_size(const struct core_device *device, const struct core_kernel *kernel,
			    struct halter_dispatch *range)
{
	for (uint64_t d = 0; d < range->dimensions; d++) {
		if (range->local_size[d])
			return;
	}
	for (unsigned int d = 0; d < 3; d++)
		range->local_size[d] = kernel->required_size[d];
	if (!kernel->required_size[0])
		core_choose_local_size(range->global_size, device->units, range->local_size);
}

/* Returns NULL, or what is wrong with the local size. */
static const char *count_groups(const struct core_device *device, const struct core_kernel *kernel,
				struct halter_dispatch *range)
{
	for (unsigned int d = 0; d < 3; d++) {
		uint64_t local = range->local_size[d];

		if (!local || (range->global_size[d] % local && !kernel->may_be_ragged))
			return "the local size does not divide the global size";
		if (kernel->required_size[0] && local != kernel->required_size[d])
			return "the local size is not the one that it requires";
		range->enqueued_size[d] = local;
		range->group_count[d] = core_div_up(range->global_size[d], local);
	}
	if (product(range->local_size) > device->max_group_size ||
	    range->local_size[2] > device->max_group_depth)
		return "the local size is more than the device allows";
	return NULL;
}

/* Takes over @log, which is NULL if memory ran out. */
static int refuse_code(const struct core_asker *asker, const struct core_kernel *kernel, char *log)
{
	if (!log)
		return -ENOMEM;
	for (char *line_end = strchr(log, '\n'); line_end; line_end = strchr(line_end, '\n'))
		*line_end = line_end[1] ? ' ' : '\0';
	refuse(asker, kernel, -EIO, log);
	free(log);
	return -EIO;
}

static int find_code(const struct core_asker *asker, struct core_launch *launch, bool may_join)
{
	static const struct core_groups any_size;
	struct core_groups groups = { .may_join = may_join };
	struct core_code *code = core_kernel_code(launch->kernel);
	bool is_ragged = core_is_ragged(&launch->dispatch);
	char *log;

	memcpy(groups.local_size, launch->dispatch.local_size, sizeof(groups.local_size));
	launch->code = core_code_get(code, &groups, &log);
	if (launch->code && is_ragged)
		launch->edge_code = core_code_get(code, &any_size, &log);
	if (is_ragged ? launch->edge_code : launch->code)
		return 0;
	return refuse_code(asker, launch->kernel, log);
}

static bool size_private_memory(struct core_launch *launch, const struct halter_code *code)
{
	uint64_t sub_groups = core_div_up(product(launch->dispatch.local_size), code->width);

	if (code->private_bytes > MAX_GROUP_BYTES || code->saved_bytes > MAX_GROUP_BYTES)
		return false;
	launch->private_bytes = core_max(
		launch->private_bytes, code->private_bytes * (code->has_barriers ? sub_groups : 1));
	launch->saved_bytes = core_max(launch->saved_bytes, code->saved_bytes * sub_groups);
	return launch->private_bytes <= MAX_GROUP_BYTES && launch->saved_bytes <= MAX_GROUP_BYTES;
}

static int plan_for_cpu(const struct core_asker *asker, struct core_launch *launch)
{
	uint64_t joined = 1;
	int err;

	if (!launch->indirect.group_count && !core_is_ragged(&launch->dispatch))
		joined = core_most_joined(&launch->dispatch, asker->device->units);
	err = find_code(asker, launch, joined > 1);
	if (err)
		return err;
	launch->dispatch.joined = core_min(joined, launch->code->joined);
	if (!size_private_memory(launch, launch->code) ||
	    (launch->edge_code && !size_private_memory(launch, launch->edge_code)))
		return refuse(
			asker, launch->kernel, -E2BIG,
			"a work-group of this size needs more than 256 MiB of private memory");
	launch->dispatch.variables = core_kernel_variables(launch->kernel);
	launch->dispatch.print = core_print;
	launch->dispatch.private_bytes = launch->private_bytes;
	return 0;
}

static int plan_for_gpu(const struct core_asker *asker, struct core_launch *launch)
{
	char *log;

	launch->dispatch.joined = 1;
	launch->function =
		core_gpu_code_get(core_kernel_gpu_code(launch->kernel), asker->device->gpu,
				  product(launch->dispatch.local_size), &log);
	return launch->function ? 0 : refuse_code(asker, launch->kernel, log);
}

static int plan_launch(const struct core_asker *asker, const struct core_dispatch *dispatch,
		       struct core_launch *launch)
{
	const struct core_device *device = asker->device;
	const struct core_kernel *kernel = dispatch->kernel;
	const char *fault;

	if (product(launch->dispatch.global_size) == UINT64_MAX)
		return refuse(asker, kernel, -E2BIG, "there are 2^63 work-items or more");
	fill_local_size(device, kernel, &launch->dispatch);
	fault = count_groups(device, kernel, &launch->dispatch);
	if (fault)
		return refuse(asker, kernel, -EINVAL, fault);
	if (dispatch->cooperative && product(launch->dispatch.group_count) > device->units)
		return refuse(asker, kernel, -ERANGE,
			      "a cooperative launch has more work-groups than there are units");
	launch->local_bytes = core_kernel_local_bytes(kernel, dispatch->args);
	if (launch->local_bytes > device->local_bytes)
		return refuse(asker, kernel, -E2BIG, "it needs more local memory than there is");
	launch->dispatch.local_bytes = launch->local_bytes;
	launch->limit_is_default = !dispatch->timeout_ns;
	launch->limit_ns = core_min(dispatch->timeout_ns ?: core_settings()->timeout_ns, INT64_MAX);
	return device->gpu ? plan_for_gpu(asker, launch) : plan_for_cpu(asker, launch);
}

int core_dispatch_plan(const struct core_asker *asker, const struct core_dispatch *dispatch,
		       struct core_plan *plan)
{
	struct core_launch *launch = &plan->launch;
	int err;

	launch->kernel = dispatch->kernel;
	launch->indirect = dispatch->indirect;
	copy_range(dispatch, &launch->dispatch);
	if (!product(launch->dispatch.global_size))
		return 0;
	err = plan_launch(asker, dispatch, launch);
	if (err)
		return err;
	plan->run = asker->device->gpu ? core_gpu_run_launch : core_lane_run;
	plan->data = dispatch->args;
	plan->data_size = dispatch->kernel->arg_bytes;
	if (launch->indirect.group_count) {
		plan->job_flags = HALTER_JOB_INDIRECT;
		return 0;
	}
	plan->units = core_strip_count(&launch->dispatch);
	if (dispatch->cooperative)
		plan->job_flags = HALTER_JOB_COOPERATIVE;
	else if (plan->units > 1 && !asker->device->gpu)
		core_pace_plan(asker->device, product(launch->dispatch.global_size), plan);
	return 0;
}

int core_dispatch_count(const struct core_device *device, struct core_launch *launch,
			uint64_t *units)
{
	const struct core_indirect *indirect = &launch->indirect;
	struct halter_dispatch *range = &launch->dispatch;
	uint32_t launches = UINT32_MAX, counts[3];
	int err = 0;

	*units = 0;
	if (indirect->launches)
		err = core_memory_copy(device, &launches, indirect->launches, sizeof(launches));
	if (err || launches <= indirect->rank)
		return err;
	err = core_memory_copy(device, counts, indirect->group_count, sizeof(counts));
	if (err)
		return err;
	for (unsigned int d = 0; d < 3; d++) {
		range->group_count[d] = counts[d];
		range->global_size[d] = range->group_count[d] * range->local_size[d];
	}
	if (product(range->global_size) == UINT64_MAX)
		return refuse(&(struct core_asker){ .call = "indirect launch" }, launch->kernel,
			      -E2BIG, "its group counts make 2^63 work-items or more");
	*units = product(range->group_count);
	return 0;
}
