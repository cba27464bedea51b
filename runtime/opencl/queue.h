/* SPDX-License-Identifier: MIT */
/* Command queues. */
#ifndef HALTER_OPENCL_QUEUE_H
#define HALTER_OPENCL_QUEUE_H

#include "core/queue.h"
#include "opencl/object.h"

struct _cl_command_queue {
	struct ocl_object object;
	struct core_queue *core;
	cl_device_id device; /* which the context holds */
	cl_command_queue_properties properties;
	/* As it was given, if one was: each of the three known properties at most once, and a zero. */
	cl_queue_properties list[7];
	size_t list_length;
};

#endif
