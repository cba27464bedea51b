// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <linux/errno.h>
#include <linux/slab.h>

#include "array.h"
#include "gfp.h"
#include "sheet.h"

/* @sheet starts as zeros, and may be finished whether or not this is called or succeeds. */
int halter_sheet_init(struct halter_sheet *sheet, const struct drm_halter_array *array, size_t size)
{
	int ret = halter_array_check(array, size, 1, HALTER_MAX_SNAPSHOT_ROOM);

	if (ret)
		return ret;

	sheet->array = array;
	sheet->size = size;
	sheet->elements = kvcalloc(array->count, size, HALTER_GFP);
	return sheet->elements ? 0 : -ENOMEM;
}

/* Returns an element of zeros, or NULL if there is no room. */
void *halter_sheet_add(struct halter_sheet *sheet)
{
	sheet->overflowed = sheet->count == sheet->array->count;
	return sheet->overflowed ? NULL : sheet->elements + sheet->size * sheet->count++;
}

int halter_sheet_write(const struct halter_sheet *sheet, u32 *count, u32 *result)
{
	int ret = 0;

	for (u32 i = 0; !ret && i < sheet->count; i++)
		ret = halter_array_write(sheet->array, i, sheet->elements + sheet->size * i,
					 sheet->size);
	*count = sheet->count;
	if (sheet->overflowed)
		*result |= HALTER_SNAPSHOT_PARTIAL;
	return ret;
}

void halter_sheet_fini(struct halter_sheet *sheet)
{
	kvfree(sheet->elements);
}
