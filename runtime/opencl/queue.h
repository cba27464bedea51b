/* SPDX-License-Identifier: MIT */
/* Command queues. */
#ifndef HALTER_OPENCL_QUEUE_H
#define HALTER_OPENCL_QUEUE_H

#include "core/queue.h"
#include "opencl/object.h"

struct _cl_command_queue {
	struct ocl_object object;
	struct core_queue *core;
	cl_command_queue_properties properties;
	/* Of the list that it was made from: 0 for none, 1 for an empty one, or else 3. */
	size_t list_length;
};

#endif
