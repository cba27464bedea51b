/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_VMALLOC_H
#define HALTER_STANDIN_VMALLOC_H

#include <stdlib.h>
#include <string.h>

#include <linux/mm.h>
#include <linux/slab.h>

#define __GFP_ZERO 1u

static inline void *__vmalloc(size_t size, gfp_t flags)
{
	void *memory = aligned_alloc(PAGE_SIZE, size);

	might_alloc(flags);
	return memory ? memset(memory, 0, size) : NULL;
}

#define vfree(pointer) free(pointer)

#endif
