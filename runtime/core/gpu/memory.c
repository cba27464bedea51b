// SPDX-License-Identifier: MIT
#include "core/gpu/memory.h"

#include <stdlib.h>

#include "core/gpu/gpu.h"
#include "core/ref.h"
#include "core/util.h"

/* Of all that the driver allocates. */
#define DRIVER_ALIGN 256

/* The driver may serve no other call during a copy from the host, not even a stop. */
#define COPY_STEP MIB

struct block {
	struct core_memory memory;
	void *start;
	struct core_chore release;
};

static void release(struct core_chore *chore)
{
	struct block *block = core_container_of(chore, struct block, release);

	if (block->memory.is_remote)
		cuda.cuMemFree_v2(block->start);
	else
		cuda.cuMemFreeHost(block->start);
	free(block);
}

static int allocate(struct block *block, size_t size)
{
	return block->memory.is_remote ? cuda.cuMemAlloc_v2(&block->start, size) :
					 cuda.cuMemHostAlloc(&block->start, size, CUDA_HOST_MAPPED);
}

struct core_memory *core_gpu_alloc(struct core_gpu *gpu, size_t size, size_t align, bool is_remote)
{
	const size_t padded = size + (align > DRIVER_ALIGN ? align : 0);
	struct block *block = malloc(sizeof(*block));
	int result;

	if (!block || !size || padded < size || core_gpu_enter(gpu)) {
		free(block);
		return NULL;
	}
	*block = (struct block){
		.memory = { .size = size, .gpu = gpu, .is_remote = is_remote },
		.release.run = release,
	};
	result = allocate(block, padded);
	if (result == CUDA_OUT_OF_MEMORY) {
		core_gpu_await_chores(gpu);
		result = allocate(block, padded);
	}
	core_gpu_leave();
	if (result) {
		free(block);
		return NULL;
	}
	block->memory.address = (char *)block->start + (-(uintptr_t)block->start & (align - 1));
	return &block->memory;
}

void core_gpu_free(struct core_memory *memory)
{
	core_gpu_defer(memory->gpu, &core_container_of(memory, struct block, memory)->release);
}

int core_gpu_copy(struct core_gpu *gpu, void *to, const void *from, size_t size)
{
	int result = core_gpu_enter(gpu);

	if (result)
		return result;
	for (size_t at = 0; at < size && !result; at += COPY_STEP)
		result = cuda.cuMemcpyAsync((char *)to + at, (const char *)from + at,
					    core_min(size - at, COPY_STEP), gpu->host_stream);
	result = cuda.cuStreamSynchronize(gpu->host_stream) ?: result;
	core_gpu_leave();
	return result;
}
