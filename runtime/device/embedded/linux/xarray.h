/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_XARRAY_H
#define HALTER_STANDIN_XARRAY_H

#include <linux/types.h>

#define XA_FLAGS_ALLOC1 0u
#define XA_FLAGS_ACCOUNT 0u

/* A plain array that grows. It has no lock of its own, and never uses index zero. */
struct xarray {
	void **slots;
	u32 size;
	u32 lowest_free; /* no slot below it is free */
};

struct xa_limit {
	u32 min;
	u32 max;
};

#define XA_LIMIT(low, high) ((struct xa_limit){ .min = (low), .max = (high) })

static inline void xa_init_flags(struct xarray *xa, gfp_t flags)
{
	*xa = (struct xarray){};
}

static inline void *xa_load(const struct xarray *xa, unsigned long index)
{
	return index < xa->size ? xa->slots[index] : NULL;
}

int xa_alloc(struct xarray *xa, u32 *id, void *entry, struct xa_limit limit, gfp_t flags);
void xa_erase(struct xarray *xa, unsigned long index);
void xa_destroy(struct xarray *xa);

/* Returns the first entry at or after *@index, and moves @index there. */
void *xa_next_entry(const struct xarray *xa, unsigned long *index);

#define xa_for_each(xa, index, entry) \
	for ((index) = 0; ((entry) = xa_next_entry(xa, &(index))); (index)++)

#endif
