/* SPDX-License-Identifier: MIT */
/* Events, and lists of them. */
#ifndef HALTER_OPENCL_EVENT_H
#define HALTER_OPENCL_EVENT_H

#include "core/event.h"
#include "opencl/object.h"

struct _cl_event {
	struct ocl_object object;
	struct core_event *core;
	cl_command_queue queue; /* held; NULL for a user event */
	cl_command_type type;
	/* A user event's status: CL_SUBMITTED until it is set, which is before core hears of it. */
	atomic_int user_status;
};

/* Makes an event of @memory, from malloc(), and takes over the reference to @core. */
void ocl_event_init(const struct ocl_call *call, cl_event memory, cl_command_queue queue,
		    cl_command_type type, struct core_event *core);

/* Checks a list that may not be empty. */
cl_int ocl_check_events(struct ocl_call *call, cl_uint count, const cl_event *events);

/* Waits for all of @events, and says whether any failed. */
cl_int ocl_wait(const struct ocl_call *call, struct core_event *const *events, cl_uint count);

/* A list of events as core takes it. One of the usual length needs no allocation. */
struct ocl_event_list {
	struct core_event **events;
	struct core_event *few[16];
};

cl_int ocl_event_list_init(const struct ocl_call *call, struct ocl_event_list *list, cl_uint count,
			   const cl_event *events);
void ocl_event_list_free(struct ocl_event_list *list);

#endif
