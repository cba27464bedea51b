/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_ARRAY_H
#define HALTER_ARRAY_H

#include <linux/types.h>

#include "halter_accel.h"

/* Arrays in a client's memory. Reading or writing may fault, so never hold the device lock. */

int halter_array_check(const struct drm_halter_array *array, size_t size, u32 min, u32 max);
int halter_array_read(const struct drm_halter_array *array, u32 index, void *element, size_t size);
int halter_array_write(const struct drm_halter_array *array, u32 index, const void *element,
		       size_t size);

#endif
