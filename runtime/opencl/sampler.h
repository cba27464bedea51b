/* SPDX-License-Identifier: MIT */
/* Samplers. */
#ifndef HALTER_OPENCL_SAMPLER_H
#define HALTER_OPENCL_SAMPLER_H

#include <stdint.h>

#include "opencl/object.h"

struct _cl_sampler {
	struct ocl_object object;
	uint64_t bits; /* what a kernel is given */
	cl_bool normalised;
	cl_addressing_mode addressing;
	cl_filter_mode filter;
	/* As they were given: each of the three that are known at most once, and a zero. */
	cl_sampler_properties properties[7];
	size_t property_count;
};

#endif
