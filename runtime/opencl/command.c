// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "opencl/command.h"
#include "opencl/event.h"
#include "opencl/queue.h"

cl_int ocl_check_command(struct ocl_command *command)
{
	struct ocl_call *call = &command->call;
	cl_int err = ocl_check(call, command->queue, OCL_QUEUE);

	if (err)
		return err;
	if (!command->waits != !command->wait_count)
		return ocl_refuse(call, CL_INVALID_EVENT_WAIT_LIST,
				  "the wait list is %sNULL, but its length is %u",
				  command->waits ? "not " : "", command->wait_count);
	for (cl_uint i = 0; i < command->wait_count; i++) {
		if (!ocl_is(command->waits[i], OCL_EVENT))
			return ocl_refuse(call, CL_INVALID_EVENT_WAIT_LIST,
					  "entry %u of the wait list is not an event", i);
		if (command->waits[i]->object.context != call->context)
			return ocl_refuse(call, CL_INVALID_CONTEXT,
					  "entry %u of the wait list is of another context", i);
	}
	return CL_SUCCESS;
}

/* If the command blocks or has an event, success leaves a reference in *@outcome. */
static cl_int run(const struct ocl_command *command, ocl_submit_fn *submit_fn, const void *work,
		  struct core_event **outcome)
{
	const struct ocl_call *call = &command->call;
	struct core_submit submit = {
		.queue = command->queue->core,
		.call = call->name,
		.call_site = call->site,
		.wait_count = command->wait_count,
		.holds = command->holds,
		.hold_count = command->hold_count,
		.event = command->blocking || command->event ? outcome : NULL,
	};
	struct ocl_event_list waits;
	cl_int err = ocl_event_list_init(call, &waits, command->wait_count, command->waits);

	if (err)
		return err;
	submit.waits = waits.events;
	err = submit_fn(call, &submit, work);
	ocl_event_list_free(&waits);
	if (err || !command->blocking)
		return err;

	err = ocl_wait(call, outcome, 1);
	if (err)
		core_event_put(*outcome);
	return err;
}

cl_int ocl_enqueue(const struct ocl_command *command, ocl_submit_fn *submit_fn, const void *work)
{
	struct core_event *outcome = NULL;
	cl_event event = NULL;
	cl_int err;

	/* A command cannot be taken back, so nothing may fail for want of memory afterwards. */
	if (command->event) {
		event = malloc(sizeof(*event));
		if (!event)
			return ocl_no_memory(&command->call);
	}
	err = run(command, submit_fn, work, &outcome);
	if (err) {
		free(event);
	} else if (event) {
		ocl_event_init(&command->call, event, command->queue, command->type, outcome);
		*command->event = event;
	} else if (outcome) {
		core_event_put(outcome);
	}
	return err;
}

static cl_int submit_nop(const struct ocl_call *call, const struct core_submit *submit,
			 const void *work)
{
	return ocl_from_core(call, core_enqueue_nop(submit, *(const unsigned int *)work));
}

cl_int ocl_enqueue_nop(const struct ocl_command *command, unsigned int order)
{
	return ocl_enqueue(command, submit_nop, &order);
}

static cl_int submit_errand(const struct ocl_call *call, const struct core_submit *submit,
			    const void *work)
{
	return ocl_from_core(call, core_enqueue_errand(submit, (struct core_errand *)work));
}

cl_int ocl_enqueue_errand(const struct ocl_command *command, struct core_errand *errand)
{
	cl_int err = ocl_enqueue(command, submit_errand, errand);

	core_ref_put(&errand->ref);
	return err;
}
