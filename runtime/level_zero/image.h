/* SPDX-License-Identifier: MIT */
/* Images. */
#ifndef HALTER_LEVEL_ZERO_IMAGE_H
#define HALTER_LEVEL_ZERO_IMAGE_H

#include "core/image.h"
#include "level_zero/object.h"

struct _ze_image_handle_t {
	struct lz_object object;
	struct core_image core; /* a kernel's argument is &core.descriptor */
	uint64_t id; /* no other image of this process has it */
};

#endif
