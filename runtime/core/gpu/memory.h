/* SPDX-License-Identifier: MIT */
/* What core/memory.h does for a GPU. */
#ifndef HALTER_CORE_GPU_MEMORY_H
#define HALTER_CORE_GPU_MEMORY_H

#include "core/memory.h"

/* Unless it @is_remote it is the host's, and pinned so that kernels reach it. */
struct core_memory *core_gpu_alloc(struct core_gpu *gpu, size_t size, size_t align, bool is_remote);
void core_gpu_free(struct core_memory *memory);

/* Returns the driver's result. */
int core_gpu_copy(struct core_gpu *gpu, void *to, const void *from, size_t size);

#endif
