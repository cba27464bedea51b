/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_SHEET_H
#define HALTER_SHEET_H

#include <linux/types.h>

#include "halter_accel.h"

/**
 * struct halter_sheet - Elements that are gathered under the device lock, for a client's array.
 * @array: That array.
 * @elements: Room for as many as it has.
 * @size: That of one.
 * @count: How many have been added.
 * @overflowed: One more was wanted.
 */
struct halter_sheet {
	const struct drm_halter_array *array;
	char *elements;
	size_t size;
	u32 count;
	bool overflowed;
};

/* Only halter_sheet_add() may be called with the device lock. */
int halter_sheet_init(struct halter_sheet *sheet, const struct drm_halter_array *array,
		      size_t size);
void *halter_sheet_add(struct halter_sheet *sheet);
int halter_sheet_write(const struct halter_sheet *sheet, u32 *count, u32 *result);
void halter_sheet_fini(struct halter_sheet *sheet);

#endif
