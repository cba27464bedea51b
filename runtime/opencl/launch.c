// SPDX-License-Identifier: MIT
/* Launching a kernel. This takes no lock, and allocates only the event, if one is asked for. */
#include <errno.h>

#include "opencl/command.h"
#include "opencl/context.h"
#include "opencl/kernel.h"
#include "opencl/queue.h"

#define NS_PER_MS 1000000ull

/* No global size is an empty one. */
static cl_int set_global(const struct ocl_call *call, struct core_dispatch *dispatch,
			 cl_uint dimensions, const size_t *offset, const size_t *global)
{
	if (dimensions < 1 || dimensions > 3)
		return ocl_refuse(call, CL_INVALID_WORK_DIMENSION,
				  "a range has 1 to 3 dimensions, not %u", dimensions);
	dispatch->dimensions = dimensions;
	for (cl_uint d = 0; d < dimensions; d++) {
		dispatch->global_size[d] = global ? global[d] : 0;
		dispatch->global_offset[d] = offset ? offset[d] : 0;
		if (dispatch->global_offset[d] > SIZE_MAX - dispatch->global_size[d])
			return ocl_refuse(call, CL_INVALID_GLOBAL_OFFSET,
					  "offset and global size overflow in dimension %u", d);
	}
	return CL_SUCCESS;
}

static cl_int check_local(const struct ocl_call *call, const struct core_dispatch *dispatch)
{
	const uint32_t *required = dispatch->kernel->required_size;
	const uint32_t max = call->context->device->max_group_size;
	const uint64_t *local = dispatch->local_size;

	for (int d = 0; d < 3; d++) {
		if (required[0] && local[d] != required[d])
			return ocl_refuse(
				call, CL_INVALID_WORK_GROUP_SIZE,
				"kernel '%s' requires local size %u,%u,%u, not %lu,%lu,%lu",
				dispatch->kernel->name, required[0], required[1], required[2],
				local[0], local[1], local[2]);
		if (local[d] > max)
			return ocl_refuse(call, CL_INVALID_WORK_ITEM_SIZE,
					  "local size %lu in dimension %d is over the limit of %u",
					  local[d], d, max);
		if (!local[d] ||
		    (dispatch->global_size[d] % local[d] && !dispatch->kernel->may_be_ragged))
			return ocl_refuse(
				call, CL_INVALID_WORK_GROUP_SIZE,
				"local size %lu does not divide global size %lu in dimension %d",
				local[d], dispatch->global_size[d], d);
	}
	if (local[0] * local[1] * local[2] > max)
		return ocl_refuse(call, CL_INVALID_WORK_GROUP_SIZE,
				  "a work-group of %lu work-items is over the limit of %u",
				  local[0] * local[1] * local[2], max);
	return CL_SUCCESS;
}

/* With no local size given or required, core chooses. */
static cl_int set_local(const struct ocl_call *call, struct core_dispatch *dispatch,
			const size_t *local)
{
	const uint32_t *required = dispatch->kernel->required_size;

	if (!local && !required[0])
		return CL_SUCCESS;
	for (cl_uint d = 0; d < 3; d++) {
		if (d < dispatch->dimensions)
			dispatch->local_size[d] = local ? local[d] : required[d];
		else
			dispatch->local_size[d] = 1;
	}
	return check_local(call, dispatch);
}

static cl_int submit_dispatch(const struct ocl_call *call, const struct core_submit *submit,
			      const void *work)
{
	const int error = core_enqueue_dispatch(submit, work);

	/* Core has given the causes of these itself. */
	if (error == -EINVAL)
		return CL_INVALID_WORK_GROUP_SIZE;
	if (error == -E2BIG || error == -EIO)
		return CL_OUT_OF_RESOURCES;
	return ocl_from_core(call, error);
}

static cl_int launch(struct ocl_command *command, cl_kernel kernel, cl_uint dimensions,
		     const size_t *offset, const size_t *global, const size_t *local)
{
	struct core_dispatch dispatch = { .global_size = { 1, 1, 1 } };
	struct ocl_call *call = &command->call;
	cl_int err = ocl_check_command(command);

	if (!err)
		err = ocl_check(call, kernel, OCL_KERNEL);
	if (!err)
		err = ocl_check_args(call, kernel);
	if (!err)
		err = set_global(call, &dispatch, dimensions, offset, global);
	if (err)
		return err;
	if (!dispatch.global_size[0] || !dispatch.global_size[1] || !dispatch.global_size[2])
		return ocl_enqueue_nop(command, 0);

	dispatch.kernel = kernel->core;
	dispatch.args = kernel->args;
	if (command->queue->properties & CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI)
		dispatch.timeout_ns = kernel->timeout_ms * NS_PER_MS;
	command->holds = kernel->buffers;
	command->hold_count = kernel->core->arg_count;
	err = set_local(call, &dispatch, local);
	if (err)
		return err;
	return ocl_enqueue(command, submit_dispatch, &dispatch);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
			      const size_t *offset, const size_t *global, const size_t *local,
			      cl_uint wait_count, const cl_event *waits, cl_event *event)
{
	return launch(&OCL_COMMAND(CL_COMMAND_NDRANGE_KERNEL, queue, wait_count, waits, event),
		      kernel, dimensions, offset, global, local);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
		     const cl_event *waits, cl_event *event)
{
	const size_t one = 1;

	return launch(&OCL_COMMAND(CL_COMMAND_TASK, queue, wait_count, waits, event), kernel, 1,
		      NULL, &one, &one);
}
