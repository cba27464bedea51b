/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_XARRAY_H
#define HALTER_STANDIN_XARRAY_H

#include <pthread.h>

#include <linux/types.h>

#define XA_FLAGS_ALLOC1 0u
#define XA_FLAGS_ACCOUNT 0u

#define XA_FANOUT 256ul

/* Its slots never move, so that they can be read without the lock. */
struct xa_chunk {
	void *slots[XA_FANOUT];
	bool taken[XA_FANOUT];
};

/* A table of two levels, for indices below the square of XA_FANOUT. */
struct xarray {
	pthread_mutex_t lock; /* guards which indices are taken */
	u32 lowest_free; /* no index below it is free */
	struct xa_chunk *chunks[XA_FANOUT];
};

struct xa_limit {
	u32 min;
	u32 max;
};

#define XA_LIMIT(low, high) ((struct xa_limit){ .min = (low), .max = (high) })

/* While it is held, no xa_erase() returns. */
#define xa_lock(xa) pthread_mutex_lock(&(xa)->lock)
#define xa_unlock(xa) pthread_mutex_unlock(&(xa)->lock)

static inline void xa_init_flags(struct xarray *xa, gfp_t flags)
{
	*xa = (struct xarray){ .lock = PTHREAD_MUTEX_INITIALIZER };
}

static inline struct xa_chunk *xa_chunk_of(const struct xarray *xa, unsigned long index)
{
	if (index >= XA_FANOUT * XA_FANOUT)
		return NULL;
	return __atomic_load_n(&xa->chunks[index / XA_FANOUT], __ATOMIC_ACQUIRE);
}

static inline void *xa_load(const struct xarray *xa, unsigned long index)
{
	struct xa_chunk *chunk = xa_chunk_of(xa, index);

	return chunk ? __atomic_load_n(&chunk->slots[index % XA_FANOUT], __ATOMIC_ACQUIRE) : NULL;
}

/* A NULL @entry reserves the index. */
int xa_alloc(struct xarray *xa, u32 *id, void *entry, struct xa_limit limit, gfp_t flags);
/* Only at an index that xa_alloc() gave. */
void xa_store(struct xarray *xa, unsigned long index, void *entry, gfp_t flags);
void xa_erase(struct xarray *xa, unsigned long index);
void xa_destroy(struct xarray *xa);

/* Returns the first entry at or after *@index, and moves @index there. */
void *xa_next_entry(const struct xarray *xa, unsigned long *index);

#define xa_for_each(xa, index, entry) \
	for ((index) = 0; ((entry) = xa_next_entry(xa, &(index))); (index)++)

#endif
