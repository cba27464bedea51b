// SPDX-License-Identifier: MIT

#include <stdlib.h>
#include <string.h>

#include <linux/errno.h>
#include <linux/minmax.h>
#include <linux/xarray.h>

static int xa_grow(struct xarray *xa, u32 size)
{
	void **slots = reallocarray(xa->slots, size, sizeof(*slots));

	if (!slots)
		return -ENOMEM;

	memset(slots + xa->size, 0, (size - xa->size) * sizeof(*slots));
	xa->slots = slots;
	xa->size = size;
	return 0;
}

int xa_alloc(struct xarray *xa, u32 *id, void *entry, struct xa_limit limit, gfp_t flags)
{
	u32 index = max(xa->lowest_free, limit.min);

	while (xa_load(xa, index))
		index++;
	if (index > limit.max)
		return -EBUSY;
	if (index >= xa->size && xa_grow(xa, 2 * (index + 1)))
		return -ENOMEM;

	xa->slots[index] = entry;
	xa->lowest_free = index + 1;
	*id = index;
	return 0;
}

void xa_erase(struct xarray *xa, unsigned long index)
{
	xa->slots[index] = NULL;
	xa->lowest_free = min(xa->lowest_free, index);
}

void xa_destroy(struct xarray *xa)
{
	free(xa->slots);
}

void *xa_next_entry(const struct xarray *xa, unsigned long *index)
{
	while (*index < xa->size && !xa->slots[*index])
		++*index;
	return xa_load(xa, *index);
}
