/* SPDX-License-Identifier: MIT */
/* What all clEnqueue*() calls share: a queue, a wait list and an event. */
#ifndef HALTER_OPENCL_COMMAND_H
#define HALTER_OPENCL_COMMAND_H

#include "core/command.h"
#include "opencl/object.h"

struct ocl_command {
	struct ocl_call call;
	cl_command_type type;
	cl_command_queue queue;
	cl_uint wait_count;
	const cl_event *waits;
	cl_event *event;
	bool blocking;
	/* The buffers that must outlive the command. NULL entries are skipped. */
	struct core_ref *const *holds;
	unsigned int hold_count;
};

/* Takes the type, the queue, the wait list's length, the wait list and the event. */
#define OCL_COMMAND(...) ((struct ocl_command){ OCL_CALL, __VA_ARGS__, false, NULL, 0 })

/* Checks the queue and the wait list. */
cl_int ocl_check_command(struct ocl_command *command);

/* Hands @work to core. */
typedef cl_int ocl_submit_fn(const struct ocl_call *call, const struct core_submit *submit,
			     const void *work);

/* Enqueues a command that has been checked, waits for it if it blocks, and gives out its event. */
cl_int ocl_enqueue(const struct ocl_command *command, ocl_submit_fn *submit_fn, const void *work);

/* The same for a command that has nothing to do. @order is as for core_enqueue_nop(). */
cl_int ocl_enqueue_nop(const struct ocl_command *command, unsigned int order);

/* The same for the application's own code. It drops the caller's reference to @errand. */
cl_int ocl_enqueue_errand(const struct ocl_command *command, struct core_errand *errand);

#endif
