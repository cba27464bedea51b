// SPDX-License-Identifier: MIT
/* Launching a kernel. With buffers, this takes no lock and allocates only the event, if any. */
#include <errno.h>
#include <stdlib.h>

#include "core/group.h"
#include "opencl/command.h"
#include "opencl/context.h"
#include "opencl/kernel.h"
#include "opencl/program.h"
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
	const uint32_t depth = call->context->device->max_group_depth;
	const uint64_t *local = dispatch->local_size;

	for (int d = 0; d < 3; d++) {
		if (required[0] && local[d] != required[d])
			return ocl_refuse(
				call, CL_INVALID_WORK_GROUP_SIZE,
				"kernel '%s' requires local size %u,%u,%u, not %lu,%lu,%lu",
				dispatch->kernel->name, required[0], required[1], required[2],
				local[0], local[1], local[2]);
		if (local[d] > (d < 2 ? max : depth))
			return ocl_refuse(call, CL_INVALID_WORK_ITEM_SIZE,
					  "local size %lu in dimension %d is over the limit of %u",
					  local[d], d, d < 2 ? max : depth);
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

static cl_int enqueue_dispatch(struct ocl_command *command, cl_kernel kernel,
			       const struct core_dispatch *dispatch)
{
	struct core_ref **holds;
	cl_int err;

	command->holds = kernel->buffers;
	command->hold_count = kernel->core->arg_count;
	if (!kernel->takes_addresses && !kernel->reach)
		return ocl_enqueue(command, submit_dispatch, dispatch);

	holds = ocl_kernel_holds(kernel);
	if (!holds)
		return ocl_no_memory(&command->call);
	command->holds = holds;
	command->hold_count++;
	err = ocl_enqueue(command, submit_dispatch, dispatch);
	core_refs_put(holds, command->hold_count);
	free(holds);
	return err;
}

/* A program serves the parts of its devices too. */
static cl_int check_kernel(struct ocl_call *call, cl_command_queue queue, cl_kernel kernel)
{
	cl_int err = ocl_check(call, kernel, OCL_KERNEL);

	if (err)
		return err;
	for (cl_device_id device = queue->device; device; device = device->parent)
		if (ocl_devices_have(&kernel->program->devices, device))
			return ocl_check_args(call, kernel);
	return ocl_refuse(call, CL_INVALID_PROGRAM_EXECUTABLE,
			  "the kernel's program is not for the queue's device");
}

static cl_int launch(struct ocl_command *command, cl_kernel kernel, cl_uint dimensions,
		     const size_t *offset, const size_t *global, const size_t *local)
{
	struct core_dispatch dispatch = { .global_size = { 1, 1, 1 } };
	struct ocl_call *call = &command->call;
	cl_int err = ocl_check_command(command);

	if (!err)
		err = check_kernel(call, command->queue, kernel);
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
	return set_local(call, &dispatch, local) ?: enqueue_dispatch(command, kernel, &dispatch);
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

static cl_int suggest(const struct ocl_call *call, cl_command_queue queue,
		      struct core_dispatch *dispatch, size_t *local)
{
	const uint64_t *global = dispatch->global_size;
	cl_int err = set_local(call, dispatch, NULL);
	int64_t items;

	if (err)
		return err;
	if (__builtin_mul_overflow(global[0], global[1], &items) ||
	    __builtin_mul_overflow(items, global[2], &items) || !items)
		return ocl_refuse(call, CL_INVALID_GLOBAL_WORK_SIZE,
				  "the global size is NULL, empty or too large");
	if (!local)
		return ocl_refuse(call, CL_INVALID_VALUE, "the place for the local size is NULL");
	if (!dispatch->local_size[0])
		core_choose_local_size(global, ocl_device_core(queue->device)->units,
				       dispatch->local_size);
	for (cl_uint d = 0; d < dispatch->dimensions; d++)
		local[d] = dispatch->local_size[d];
	return CL_SUCCESS;
}

cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue queue, cl_kernel kernel,
					    cl_uint dimensions, const size_t *offset,
					    const size_t *global, size_t *local)
{
	struct core_dispatch dispatch = { .global_size = { 1, 1, 1 } };
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, queue, OCL_QUEUE) ?: check_kernel(&call, queue, kernel);

	if (!err)
		err = set_global(&call, &dispatch, dimensions, offset, global);
	if (err)
		return err;
	dispatch.kernel = kernel->core;
	return suggest(&call, queue, &dispatch, local);
}
