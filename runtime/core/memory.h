/* SPDX-License-Identifier: MIT */
/* Device memory. The host reads and writes it at the address that kernels use. */
#ifndef HALTER_CORE_MEMORY_H
#define HALTER_CORE_MEMORY_H

#include <stddef.h>

struct core_memory {
	void *address; /* a multiple of the device's memory_align */
	size_t size;
};

/*
 * The contents are undefined. Returns NULL if @size is 0 or cannot be had. Memory of a page or more
 * shares no page with other memory.
 */
struct core_memory *core_memory_alloc(size_t size);

/* The same at a multiple of @align, which is a power of two. */
struct core_memory *core_memory_alloc_aligned(size_t size, size_t align);

/* No unretired command may use @memory: see core_submit.holds. Accepts NULL. */
void core_memory_free(struct core_memory *memory);

/* From @address to the end of the memory that it lies in, which the caller holds; or 0. Slow. */
size_t core_memory_bytes_from(const void *address);

#endif
