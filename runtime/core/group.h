/* SPDX-License-Identifier: MIT */
/* The choice of a local size, for a dispatch that leaves it open. */
#ifndef HALTER_CORE_GROUP_H
#define HALTER_CORE_GROUP_H

#include <stdint.h>

/* No global size is zero, and their product fits in 64 bits. */
void core_choose_local_size(const uint64_t global_size[3], unsigned int units,
			    uint64_t local_size[3]);

#endif
