// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include <linux/errno.h>
#include <linux/minmax.h>
#include <linux/slab.h>
#include <linux/xarray.h>

static bool xa_is_taken(const struct xarray *xa, u32 index)
{
	struct xa_chunk *chunk = xa_chunk_of(xa, index);

	return chunk && chunk->taken[index % XA_FANOUT];
}

static int xa_take(struct xarray *xa, u32 index)
{
	struct xa_chunk *chunk = xa_chunk_of(xa, index) ?: calloc(1, sizeof(*chunk));

	if (!chunk)
		return -ENOMEM;

	chunk->taken[index % XA_FANOUT] = true;
	__atomic_store_n(&xa->chunks[index / XA_FANOUT], chunk, __ATOMIC_RELEASE);
	xa->lowest_free = index + 1;
	return 0;
}

int xa_alloc(struct xarray *xa, u32 *id, void *entry, struct xa_limit limit, gfp_t flags)
{
	u32 index;
	int ret;

	might_alloc(flags);
	pthread_mutex_lock(&xa->lock);
	index = max(xa->lowest_free, limit.min);
	while (xa_is_taken(xa, index))
		index++;
	ret = index > limit.max || index >= XA_FANOUT * XA_FANOUT ? -EBUSY : xa_take(xa, index);
	pthread_mutex_unlock(&xa->lock);
	if (ret)
		return ret;

	xa_store(xa, index, entry, flags);
	*id = index;
	return 0;
}

void xa_store(struct xarray *xa, unsigned long index, void *entry, gfp_t flags)
{
	__atomic_store_n(&xa_chunk_of(xa, index)->slots[index % XA_FANOUT], entry,
			 __ATOMIC_RELEASE);
}

void xa_erase(struct xarray *xa, unsigned long index)
{
	xa_store(xa, index, NULL, 0);
	pthread_mutex_lock(&xa->lock);
	xa_chunk_of(xa, index)->taken[index % XA_FANOUT] = false;
	xa->lowest_free = min(xa->lowest_free, index);
	pthread_mutex_unlock(&xa->lock);
}

void xa_destroy(struct xarray *xa)
{
	for (size_t i = 0; i < XA_FANOUT; i++)
		free(xa->chunks[i]);
}

/* The lowest free index is always taken, so chunks have no gaps between them. */
void *xa_next_entry(const struct xarray *xa, unsigned long *index)
{
	for (; xa_chunk_of(xa, *index); ++*index) {
		void *entry = xa_load(xa, *index);

		if (entry)
			return entry;
	}
	return NULL;
}
