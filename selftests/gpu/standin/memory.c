// SPDX-License-Identifier: MIT
/* Memory and copies. A host that touches the GPU's memory faults. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "standin.h"

/* The real one's is 2 GiB, which no test could pass. */
#define MAX_PITCH 65536

struct block {
	struct block *next;
	char *address, *bytes;
	size_t size;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct block *blocks;
static atomic_size_t used;

static void *map(size_t size, int protection)
{
	void *address = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (address == MAP_FAILED)
		abort();
	return address;
}

static int allocate(void **address, size_t size, bool is_remote)
{
	struct block *block;
	int result = admit();

	if (result || size > MEMORY_BYTES - used)
		return result ?: CUDA_OUT_OF_MEMORY;
	block = malloc(sizeof(*block));
	if (!block)
		abort();
	used += size;
	block->size = size;
	block->bytes = map(size, PROT_READ | PROT_WRITE);
	block->address = is_remote ? map(size, PROT_NONE) : block->bytes;
	*address = block->address;
	pthread_mutex_lock(&lock);
	block->next = blocks;
	blocks = block;
	pthread_mutex_unlock(&lock);
	return 0;
}

static int release(const void *address, bool is_remote)
{
	struct block **link = &blocks, *block;
	int result = admit_when_idle();

	if (result)
		return result;
	pthread_mutex_lock(&lock);
	while (*link && (*link)->address != address)
		link = &(*link)->next;
	block = *link;
	if (!block || is_remote != (block->address != block->bytes))
		abort();
	*link = block->next;
	pthread_mutex_unlock(&lock);
	if (is_remote)
		munmap(block->address, block->size);
	munmap(block->bytes, block->size);
	used -= block->size;
	free(block);
	return 0;
}

void *reach(const void *address, size_t size)
{
	void *bytes = NULL;

	pthread_mutex_lock(&lock);
	for (const struct block *block = blocks; block && !bytes; block = block->next) {
		const size_t offset = (uintptr_t)address - (uintptr_t)block->address;

		if (offset < block->size && size <= block->size - offset)
			bytes = block->bytes + offset;
	}
	pthread_mutex_unlock(&lock);
	return bytes;
}

int cuMemAlloc_v2(void **address, size_t size)
{
	return allocate(address, size, true);
}

int cuMemHostAlloc(void **address, size_t size, unsigned int flags)
{
	return allocate(address, size, false);
}

int cuMemFree_v2(void *address)
{
	return release(address, true);
}

int cuMemFreeHost(void *address)
{
	return release(address, false);
}

int cuMemGetInfo_v2(size_t *free_bytes, size_t *total_bytes)
{
	*free_bytes = MEMORY_BYTES - used;
	*total_bytes = MEMORY_BYTES;
	return admit();
}

int cuMemcpyAsync(void *to, const void *from, size_t size, void *stream)
{
	int result = cuStreamSynchronize(stream);

	if (!result)
		memcpy(reach(to, size) ?: to, reach(from, size) ?: from, size);
	return result;
}

int cuMemcpy2DAsync_v2(const struct cuda_rectangle *copy, void *stream)
{
	int result = 0;

	if (copy->from.pitch < copy->width || copy->to.pitch < copy->width ||
	    copy->from.pitch > MAX_PITCH || copy->to.pitch > MAX_PITCH)
		return CUDA_INVALID_VALUE;
	for (size_t y = 0; y < copy->height && !result; y++)
		result = cuMemcpyAsync((char *)copy->to.address + y * copy->to.pitch,
				       (const char *)copy->from.address + y * copy->from.pitch,
				       copy->width, stream);
	return result;
}

int cuMemsetD32Async(void *to, unsigned int word, size_t count, void *stream)
{
	uint32_t *words = reach(to, count * sizeof(*words));
	int result = cuStreamSynchronize(stream);

	if (!words || (uintptr_t)to % sizeof(*words))
		return CUDA_INVALID_VALUE;
	for (size_t i = 0; i < count && !result; i++)
		words[i] = word;
	return result;
}
