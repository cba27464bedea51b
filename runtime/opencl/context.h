/* SPDX-License-Identifier: MIT */
/* Contexts. */
#ifndef HALTER_OPENCL_CONTEXT_H
#define HALTER_OPENCL_CONTEXT_H

#include "core/allocation.h"
#include "core/device.h"
#include "core/report.h"
#include "opencl/platform.h"

typedef void (*ocl_notify_fn)(const char *text, const void *info, size_t size, void *data);

struct _cl_context {
	struct ocl_object object;
	const struct core_device *device;
	struct ocl_devices devices;
	struct core_heap heap;
	struct core_listener listener;
	ocl_notify_fn notify;
	void *notify_data;
	struct ocl_destructor *_Atomic destructors;
	/* As they were given: each of the four that are known at most once, and a zero. */
	cl_context_properties properties[9];
	size_t property_count;
	atomic_bool terminated;
};

/*
 * Returns CL_CONTEXT_TERMINATED_KHR, once no termination is still stopping commands: whoever is
 * given that code may free the memory that they use.
 */
cl_int ocl_terminated(void);

#endif
