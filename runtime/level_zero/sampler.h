/* SPDX-License-Identifier: MIT */
/* Samplers. */
#ifndef HALTER_LEVEL_ZERO_SAMPLER_H
#define HALTER_LEVEL_ZERO_SAMPLER_H

#include "level_zero/object.h"

struct _ze_sampler_handle_t {
	struct lz_object object;
	uint64_t bits; /* what a kernel is given */
};

#endif
