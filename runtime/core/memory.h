/* SPDX-License-Identifier: MIT */
/* Device memory. Unless it is remote, the host reads and writes it at the address that kernels use. */
#ifndef HALTER_CORE_MEMORY_H
#define HALTER_CORE_MEMORY_H

#include "core/device.h"

struct core_memory {
	void *address; /* a multiple of the device's memory_align */
	size_t size;
	struct core_gpu *gpu; /* that it was made for, or NULL */
	bool is_remote; /* it lies in that GPU */
};

/*
 * The contents are undefined. Returns NULL if @size is 0 or cannot be had. Memory of a page or more
 * shares no page with other memory.
 */
struct core_memory *core_memory_alloc(size_t size);

/* The same at a multiple of @align, which is a power of two. */
struct core_memory *core_memory_alloc_aligned(size_t size, size_t align);

/* The same for any device. A GPU's is remote, unless the host must reach it. */
struct core_memory *core_memory_alloc_on(const struct core_device *device, size_t size,
					 size_t align, bool host_reaches);

/* Copies at once, between the host's memory and any that @device reaches. Fails with -ENODEV. */
int core_memory_copy(const struct core_device *device, void *to, const void *from, size_t size);

/* No unretired command may use @memory: see core_submit.holds. Accepts NULL. */
void core_memory_free(struct core_memory *memory);

/* From @address to the end of the memory that it lies in, which the caller holds; or 0. Slow. */
size_t core_memory_bytes_from(const void *address);

#endif
