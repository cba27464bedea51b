// SPDX-License-Identifier: MIT
/* Markers and barriers. With no wait list, either waits for all the commands before it. */
#include "opencl/command.h"
#include "opencl/event.h"

static cl_int enqueue_mark(struct ocl_command *command)
{
	const unsigned int order = (command->wait_count ? 0 : CORE_AFTER_EARLIER) |
				   (command->type == CL_COMMAND_BARRIER ? CORE_BEFORE_LATER : 0);

	return ocl_check_command(command) ?: ocl_enqueue_nop(command, order);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count,
				   const cl_event *waits, cl_event *event)
{
	return enqueue_mark(&OCL_COMMAND(CL_COMMAND_MARKER, queue, wait_count, waits, event));
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count,
				    const cl_event *waits, cl_event *event)
{
	return enqueue_mark(&OCL_COMMAND(CL_COMMAND_BARRIER, queue, wait_count, waits, event));
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
	struct ocl_command command = OCL_COMMAND(CL_COMMAND_MARKER, queue, 0, NULL, event);
	cl_int err = ocl_check(&command.call, queue, OCL_QUEUE);

	if (err)
		return err;
	if (!event)
		return ocl_refuse(&command.call, CL_INVALID_VALUE,
				  "the place for the event is NULL");
	return enqueue_mark(&command);
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
	return enqueue_mark(&OCL_COMMAND(CL_COMMAND_BARRIER, queue, 0, NULL, NULL));
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events)
{
	struct ocl_command command = OCL_COMMAND(CL_COMMAND_BARRIER, queue, count, events, NULL);
	cl_int err = ocl_check(&command.call, queue, OCL_QUEUE);

	if (!err)
		err = ocl_check_events(&command.call, count, events);
	if (err)
		return err;
	return enqueue_mark(&command);
}
