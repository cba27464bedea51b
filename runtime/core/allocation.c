// SPDX-License-Identifier: MIT
/*
 * A freed allocation is left with its heap's newest pin, and each pin holds the next newer one. So it
 * goes when all pins from before the free have, and a pin costs the same however many there are.
 */
#include "core/allocation.h"

#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/lock.h"
#include "core/util.h"

struct core_pin {
	struct core_ref ref;
	struct core_heap *heap; /* while it is that heap's newest */
	struct core_pin *newer;
	LIST_HEAD(, core_allocation) freed;
};

/* Guards the tree, and the lists and links of heaps and pins. */
CORE_DEFINE_LOCK(heap_lock);
static void *by_address;
static uint64_t last_id;

/* Two that overlap are equal. */
static int compare(const void *left, const void *right)
{
	const struct core_allocation *a = left, *b = right;
	uintptr_t a_start = (uintptr_t)a->address, b_start = (uintptr_t)b->address;

	if (a_start < b_start)
		return b_start - a_start < a->size ? 0 : -1;
	return a_start - b_start < b->size ? 0 : 1;
}

/* Whoever has the file must not reach the next user of these addresses. */
static bool unshare_pages(const struct core_allocation *allocation)
{
	struct core_span pages = core_allocation_pages(allocation);

	return mmap(pages.start, pages.size, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
}

static void release_allocation(struct core_ref *ref)
{
	struct core_allocation *allocation = core_container_of(ref, struct core_allocation, ref);

	core_offer_withdraw(allocation->offer);
	if (allocation->is_imported)
		core_span_unmap(&allocation->span);
	else if (allocation->fd < 0 || unshare_pages(allocation))
		core_memory_free(allocation->memory);
	if (allocation->fd >= 0)
		close(allocation->fd);
	pthread_mutex_destroy(&allocation->lock);
	free(allocation);
}

static struct core_allocation *allocate(const struct core_allocation_request *request)
{
	struct core_allocation *allocation = calloc(1, sizeof(*allocation));

	if (!allocation)
		return NULL;
	core_ref_init(&allocation->ref, release_allocation);
	pthread_mutex_init(&allocation->lock, NULL);
	allocation->size = request->size;
	allocation->kind = request->kind;
	allocation->has_device = request->has_device;
	allocation->device_index = request->device_index;
	allocation->flags = request->flags;
	allocation->is_exportable = request->is_exportable;
	allocation->heap = request->heap;
	allocation->fd = -1;
	return allocation;
}

/* Enters @allocation in its heap, unless there has been an error, and else releases it. */
static int publish(struct core_allocation *allocation, int err, struct core_allocation **result)
{
	struct core_heap *heap = allocation->heap;

	pthread_mutex_lock(&heap_lock);
	if (!err && !tsearch(allocation, &by_address, compare))
		err = -ENOMEM;
	if (!err) {
		allocation->id = ++last_id;
		LIST_INSERT_HEAD(&heap->allocations, allocation, link);
		*result = allocation;
	}
	pthread_mutex_unlock(&heap_lock);
	if (err)
		core_ref_put(&allocation->ref);
	return err;
}

int core_allocation_create(const struct core_allocation_request *request,
			   struct core_allocation **result)
{
	size_t size = core_max(request->size, request->is_exportable ? CORE_PAGE : 0);
	struct core_allocation *allocation = allocate(request);

	if (!allocation)
		return -ENOMEM;
	if (request->device)
		allocation->memory =
			core_memory_alloc_on(request->device, size, request->align ?: 1,
					     request->kind != CORE_ALLOCATION_DEVICE);
	else
		allocation->memory = core_memory_alloc_aligned(size, request->align ?: 1);
	if (allocation->memory)
		allocation->address = allocation->memory->address;
	return publish(allocation, allocation->memory ? 0 : -ENOMEM, result);
}

static int map_file(struct core_allocation *allocation, int fd, size_t offset, size_t align)
{
	struct core_span *span = &allocation->span;
	int err = core_arena_map(span, offset + allocation->size, core_max(align, CORE_PAGE));

	if (err)
		return err;
	if (mmap(span->start, span->size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0) ==
	    MAP_FAILED)
		return errno == ENOMEM ? -ENOMEM : -EBADF;
	allocation->address = span->start + offset;
	allocation->fd = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	return allocation->fd < 0 ? -errno : 0;
}

int core_allocation_import(const struct core_allocation_request *request, int fd, size_t offset,
			   struct core_allocation **result)
{
	off_t length = lseek(fd, 0, SEEK_END);
	struct core_allocation *allocation;

	if (length < 0)
		return -EBADF;
	if (!request->size || offset >= core_min(length, CORE_PAGE) ||
	    request->size > length - offset)
		return -ERANGE;
	allocation = allocate(request);
	if (!allocation)
		return -ENOMEM;
	allocation->is_imported = true;
	allocation->is_exportable = true;
	return publish(allocation, map_file(allocation, fd, offset, request->align), result);
}

struct core_allocation *core_allocation_find(const void *address)
{
	const struct core_allocation key = { .address = (char *)address, .size = 1 };
	struct core_allocation *allocation = NULL;
	void **node;

	pthread_mutex_lock(&heap_lock);
	node = tfind(&key, &by_address, compare);
	if (node) {
		allocation = *node;
		core_ref_get(&allocation->ref);
	}
	pthread_mutex_unlock(&heap_lock);
	return allocation;
}

size_t core_allocation_bytes_from(const void *address)
{
	struct core_allocation *allocation = core_allocation_find(address);
	size_t bytes;

	if (!allocation)
		return 0;
	bytes = allocation->address + allocation->size - (const char *)address;
	core_ref_put(&allocation->ref);
	return bytes;
}

struct core_span core_allocation_pages(const struct core_allocation *allocation)
{
	size_t offset = (uintptr_t)allocation->address % CORE_PAGE;

	return (struct core_span){ .start = allocation->address - offset,
				   .size = core_align(offset + allocation->size, CORE_PAGE) };
}

bool core_allocation_is_used(struct core_allocation *allocation)
{
	struct core_heap *heap;
	bool is_pinned;

	pthread_mutex_lock(&heap_lock);
	heap = allocation->heap;
	is_pinned = heap && heap->pin;
	pthread_mutex_unlock(&heap_lock);
	return is_pinned || atomic_load(&allocation->ref.count) > 2;
}

int core_allocation_free(struct core_allocation *allocation)
{
	struct core_heap *heap;
	bool is_kept;

	pthread_mutex_lock(&heap_lock);
	heap = atomic_exchange(&allocation->heap, NULL);
	is_kept = heap && heap->pin;
	if (heap) {
		tdelete(allocation, &by_address, compare);
		LIST_REMOVE(allocation, link);
	}
	if (is_kept)
		LIST_INSERT_HEAD(&heap->pin->freed, allocation, link);
	pthread_mutex_unlock(&heap_lock);
	if (!heap)
		return -ENOENT;

	pthread_mutex_lock(&allocation->lock);
	core_offer_withdraw(allocation->offer);
	allocation->offer = NULL;
	pthread_mutex_unlock(&allocation->lock);
	if (!is_kept)
		core_ref_put(&allocation->ref);
	return 0;
}

void core_heap_clear(struct core_heap *heap)
{
	while (!LIST_EMPTY(&heap->allocations)) {
		struct core_allocation *allocation = LIST_FIRST(&heap->allocations);

		core_ref_get(&allocation->ref);
		core_allocation_free(allocation);
		core_ref_put(&allocation->ref);
	}
	pthread_mutex_lock(&heap_lock);
	if (heap->pin)
		heap->pin->heap = NULL;
	pthread_mutex_unlock(&heap_lock);
}

/* Returns the newer pin, whose reference passes to the caller. */
static struct core_pin *end_pin(struct core_pin *pin)
{
	struct core_allocation *allocation, *next;
	struct core_pin *newer;

	pthread_mutex_lock(&heap_lock);
	if (pin->heap)
		pin->heap->pin = NULL;
	newer = pin->newer;
	pthread_mutex_unlock(&heap_lock);
	for (allocation = LIST_FIRST(&pin->freed); allocation; allocation = next) {
		next = LIST_NEXT(allocation, link);
		core_ref_put(&allocation->ref);
	}
	free(pin);
	return newer;
}

/* The chain may be too long for recursion. */
static void release_pin(struct core_ref *ref)
{
	struct core_pin *pin = core_container_of(ref, struct core_pin, ref);

	do {
		pin = end_pin(pin);
	} while (pin && atomic_fetch_sub(&pin->ref.count, 1) == 1);
}

static struct core_pin *add_pin(struct core_heap *heap)
{
	struct core_pin *pin = calloc(1, sizeof(*pin));

	if (!pin)
		return NULL;
	core_ref_init(&pin->ref, release_pin);
	pin->heap = heap;
	if (heap->pin) {
		core_ref_get(&pin->ref);
		heap->pin->newer = pin;
		heap->pin->heap = NULL;
	}
	heap->pin = pin;
	return pin;
}

struct core_ref *core_heap_pin(struct core_heap *heap)
{
	struct core_pin *pin;

	pthread_mutex_lock(&heap_lock);
	pin = heap->pin;
	if (!pin || !LIST_EMPTY(&pin->freed) || !core_ref_get_unless_zero(&pin->ref))
		pin = add_pin(heap);
	pthread_mutex_unlock(&heap_lock);
	return pin ? &pin->ref : NULL;
}
