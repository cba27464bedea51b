/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_SLAB_H
#define HALTER_STANDIN_SLAB_H

#include <assert.h>
#include <stdlib.h>

#include <linux/types.h>

#define GFP_NOWAIT 0u
#define GFP_KERNEL 0u
#define GFP_KERNEL_ACCOUNT 0u
#define __GFP_NOWARN 0u

extern __thread unsigned int mutexes_held;

/* In the kernel, a client in reclaim would hold up all who want the mutex. */
#define might_alloc(flags) assert(!mutexes_held)

/* As in the kernel, only a failure gives NULL, and a size of zero does not. */
void *kvzalloc(size_t size, gfp_t flags);
void kvfree(const void *pointer);

static inline void *kvcalloc(size_t count, size_t size, gfp_t flags)
{
	return __builtin_mul_overflow(count, size, &size) ? NULL : kvzalloc(size, flags);
}

#define kzalloc(size, flags) kvzalloc(size, flags)
#define kfree(pointer) kvfree(pointer)

#endif
