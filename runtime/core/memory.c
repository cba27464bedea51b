// SPDX-License-Identifier: MIT
/* A large buffer has a span of its own. Small ones share slabs, one power of two to a slab. */
#include "core/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/queue.h>

#include "compiler/abi.h"
#include "core/arena.h"
#include "core/gpu/memory.h"
#include "core/lock.h"
#include "core/ref.h"
#include "core/util.h"

#define CLASS_COUNT 9
#define CLASS_BYTES(class) ((size_t)HALTER_KERNEL_ALIGN << (class))
#define MAX_POOLED CLASS_BYTES(CLASS_COUNT - 1)
#define MIN_SLAB_BYTES (64 * KIB)
#define MIN_SLAB_BLOCKS 16

/*
 * Huge pages keep the low bits of an address, so equal indices of aligned buffers would compete for
 * one set of each cache. Successive buffers start a page and a few lines apart instead.
 */
#define COLOUR_COUNT 16
#define COLOUR_STEP (CORE_PAGE + 2ull * HALTER_KERNEL_ALIGN)

/* To fault a buffer's pages in takes many times as long as to fill them, so some are kept. */
#define MAX_SPARES 16
#define MAX_SPARE_BYTES (64 * MIB)

struct block {
	struct core_memory memory;
	struct slab *slab;
	struct block *next_free;
};

/* A large buffer is the one block of its slab, which is in no class. */
struct slab {
	LIST_ENTRY(slab) link; /* in its class, while it has a free block */
	TAILQ_ENTRY(slab) among_spares;
	LIST_ENTRY(slab) among_all;
	struct core_span span;
	size_t block_bytes;
	size_t spare_size, align; /* of the large buffer that it was made for */
	struct block *free;
	struct slab_list *class;
	unsigned int used;
	struct block blocks[];
};

CORE_DEFINE_LOCK(class_lock);
static LIST_HEAD(slab_list, slab) classes[CLASS_COUNT];
static struct slab_list all_slabs;
static TAILQ_HEAD(spare_list, slab) spares = TAILQ_HEAD_INITIALIZER(spares); /* newest first */
static size_t spare_count, spare_bytes;
static atomic_uint next_colour;

static unsigned int class_of(size_t size)
{
	unsigned int index = 0;

	while (CLASS_BYTES(index) < size)
		index++;
	return index;
}

static struct slab *slab_create(size_t count, size_t block_bytes, size_t align)
{
	struct slab *slab = calloc(1, sizeof(*slab) + count * sizeof(slab->blocks[0]));

	if (!slab)
		return NULL;
	if (core_arena_map(&slab->span, count * block_bytes, align)) {
		free(slab);
		return NULL;
	}
	while (count--) {
		struct block *block = &slab->blocks[count];

		block->memory.address = slab->span.start + count * block_bytes;
		block->slab = slab;
		block->next_free = slab->free;
		slab->free = block;
	}
	slab->block_bytes = block_bytes;
	pthread_mutex_lock(&class_lock);
	LIST_INSERT_HEAD(&all_slabs, slab, among_all);
	pthread_mutex_unlock(&class_lock);
	return slab;
}

static void slab_destroy(struct slab *slab)
{
	pthread_mutex_lock(&class_lock);
	LIST_REMOVE(slab, among_all);
	pthread_mutex_unlock(&class_lock);
	core_span_unmap(&slab->span);
	free(slab);
}

/* Adds @fresh to the class, if it is not NULL, and takes a block if there is one. */
static struct block *take_block(struct slab_list *class, struct slab *fresh)
{
	struct block *block = NULL;
	struct slab *slab;

	pthread_mutex_lock(&class_lock);
	if (fresh) {
		fresh->class = class;
		LIST_INSERT_HEAD(class, fresh, link);
	}
	slab = LIST_FIRST(class);
	if (slab) {
		block = slab->free;
		slab->free = block->next_free;
		slab->used++;
		if (!slab->free)
			LIST_REMOVE(slab, link);
	}
	pthread_mutex_unlock(&class_lock);
	return block;
}

/* Returns whether the slab is to be destroyed. A class keeps its last one for the next buffer. */
static bool return_block(struct block *block)
{
	struct slab *slab = block->slab;
	struct slab_list *class = slab->class;
	bool spare;

	pthread_mutex_lock(&class_lock);
	if (!slab->free)
		LIST_INSERT_HEAD(class, slab, link);
	block->next_free = slab->free;
	slab->free = block;
	slab->used--;
	spare = !slab->used && (LIST_FIRST(class) != slab || LIST_NEXT(slab, link));
	if (spare)
		LIST_REMOVE(slab, link);
	pthread_mutex_unlock(&class_lock);
	return spare;
}

static struct block *alloc_pooled(size_t size)
{
	unsigned int class = class_of(size);
	struct block *block = take_block(&classes[class], NULL);
	size_t count = core_max(MIN_SLAB_BYTES / CLASS_BYTES(class), MIN_SLAB_BLOCKS);

	if (block)
		return block;
	return take_block(&classes[class], slab_create(count, CLASS_BYTES(class), CORE_PAGE));
}

static void remove_spare(struct slab *slab)
{
	TAILQ_REMOVE(&spares, slab, among_spares);
	spare_count--;
	spare_bytes -= slab->span.size;
}

/* Destroys the oldest spares until no more than @count and @bytes are left. */
static void trim_spares(size_t count, size_t bytes)
{
	pthread_mutex_lock(&class_lock);
	while (spare_count > count || spare_bytes > bytes) {
		struct slab *oldest = TAILQ_LAST(&spares, spare_list);

		remove_spare(oldest);
		pthread_mutex_unlock(&class_lock);
		slab_destroy(oldest);
		pthread_mutex_lock(&class_lock);
	}
	pthread_mutex_unlock(&class_lock);
}

/* It is closed meanwhile, so that a kernel which still uses it faults. */
static bool add_spare(struct slab *slab)
{
	if (slab->span.size > MAX_SPARE_BYTES / 2 ||
	    mprotect(slab->span.start, slab->span.size, PROT_NONE))
		return false;
	pthread_mutex_lock(&class_lock);
	TAILQ_INSERT_HEAD(&spares, slab, among_spares);
	spare_count++;
	spare_bytes += slab->span.size;
	slab->spare_size = slab->blocks[0].memory.size;
	slab->blocks[0].memory.size = 0;
	pthread_mutex_unlock(&class_lock);
	trim_spares(MAX_SPARES, MAX_SPARE_BYTES);
	return true;
}

/* One of the very size lies against its guard page as a new one would. */
static struct block *take_spare(size_t size, size_t align)
{
	struct slab *slab;

	pthread_mutex_lock(&class_lock);
	for (slab = TAILQ_FIRST(&spares); slab; slab = TAILQ_NEXT(slab, among_spares)) {
		if (slab->spare_size == size && slab->align == align) {
			remove_spare(slab);
			break;
		}
	}
	pthread_mutex_unlock(&class_lock);
	if (slab && mprotect(slab->span.start, slab->span.size, PROT_READ | PROT_WRITE)) {
		slab_destroy(slab);
		return NULL;
	}
	return slab ? slab->blocks : NULL;
}

/* It ends at its guard page, as nearly as alignment allows, so that an overrun faults at once. */
static struct block *alloc_paged(size_t size, size_t align)
{
	struct slab *slab = slab_create(1, size, core_max(align, CORE_PAGE));

	if (!slab)
		return NULL;
	slab->blocks[0].memory.address = slab->span.start + ((slab->span.size - size) & -align);
	return slab->blocks;
}

static struct block *alloc_huge(size_t size, size_t align)
{
	size_t offset = atomic_fetch_add(&next_colour, 1) % COLOUR_COUNT * COLOUR_STEP & -align;
	struct slab *slab = slab_create(1, offset + size, core_max(align, CORE_HUGE_PAGE));

	if (!slab)
		return NULL;
	madvise(slab->span.start, slab->span.size, MADV_HUGEPAGE);
	slab->blocks[0].memory.address = slab->span.start + offset;
	return slab->blocks;
}

static struct block *alloc_block(size_t size, size_t align)
{
	struct block *block;

	if (size <= MAX_POOLED && align <= CORE_PAGE)
		return alloc_pooled(core_max(size, align));
	block = take_spare(size, align);
	if (!block)
		block = size < CORE_HUGE_PAGE ? alloc_paged(size, align) : alloc_huge(size, align);
	if (block)
		block->slab->align = align;
	return block;
}

struct core_memory *core_memory_alloc_aligned(size_t size, size_t align)
{
	struct block *block;

	if (!size || size > SIZE_MAX / 4 || align > SIZE_MAX / 4)
		return NULL;
	align = core_max(align, HALTER_KERNEL_ALIGN);
	block = alloc_block(size, align);
	if (!block) {
		trim_spares(0, 0);
		block = alloc_block(size, align);
	}
	if (!block)
		return NULL;
	block->memory.size = size;
	return &block->memory;
}

struct core_memory *core_memory_alloc(size_t size)
{
	return core_memory_alloc_aligned(size, 1);
}

struct core_memory *core_memory_alloc_on(const struct core_device *device, size_t size,
					 size_t align, bool host_reaches)
{
	return device->gpu ? core_gpu_alloc(device->gpu, size, align, !host_reaches) :
			     core_memory_alloc_aligned(size, align);
}

int core_memory_copy(const struct core_device *device, void *to, const void *from, size_t size)
{
	if (device->gpu)
		return core_gpu_copy(device->gpu, to, from, size) ? -ENODEV : 0;
	memcpy(to, from, size);
	return 0;
}

void core_memory_free(struct core_memory *memory)
{
	struct block *block;

	if (!memory)
		return;
	if (memory->gpu) {
		core_gpu_free(memory);
		return;
	}
	block = core_container_of(memory, struct block, memory);
	if (block->slab->class ? return_block(block) : !add_spare(block->slab))
		slab_destroy(block->slab);
}

size_t core_memory_bytes_from(const void *address)
{
	size_t bytes = 0;

	pthread_mutex_lock(&class_lock);
	for (struct slab *slab = LIST_FIRST(&all_slabs); slab; slab = LIST_NEXT(slab, among_all)) {
		size_t offset = (uintptr_t)address - (uintptr_t)slab->span.start;
		const struct core_memory *memory;

		if (offset >= slab->span.size)
			continue;
		memory = &slab->blocks[slab->class ? offset / slab->block_bytes : 0].memory;
		offset = (uintptr_t)address - (uintptr_t)memory->address;
		bytes = memory->size - core_min(offset, memory->size);
		break;
	}
	pthread_mutex_unlock(&class_lock);
	return bytes;
}
