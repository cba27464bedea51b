/* SPDX-License-Identifier: MIT */
/*
 * Device memory that the application knows by its address. An allocation that has been freed can no
 * longer be found, but its memory lasts while anything holds it, or a pin from before the free.
 */
#ifndef HALTER_CORE_ALLOCATION_H
#define HALTER_CORE_ALLOCATION_H

#include <pthread.h>
#include <stdint.h>
#include <sys/queue.h>

#include "core/arena.h"
#include "core/memory.h"
#include "core/offer.h"
#include "core/ref.h"

/* On the CPU all are the same memory. On a GPU the host reaches all but the device's. */
enum core_allocation_kind {
	CORE_ALLOCATION_HOST,
	CORE_ALLOCATION_DEVICE,
	CORE_ALLOCATION_SHARED,
	CORE_ALLOCATION_VIRTUAL, /* OpenCL's shared virtual memory */
};

/* The allocations of one context. All zeros is an empty one. */
struct core_heap {
	LIST_HEAD(, core_allocation) allocations;
	struct core_pin *pin; /* the newest, while there is any */
};

struct core_allocation {
	struct core_ref ref;
	char *address;
	size_t size;
	uint64_t id; /* never used again in this process */
	enum core_allocation_kind kind;
	bool has_device; /* it was made for one, which is likewise only for queries */
	uint32_t device_index; /* and so are these two */
	uint64_t flags;
	bool is_imported;
	bool is_exportable;
	struct core_heap *_Atomic heap; /* NULL once it is freed */

	/* The rest is core's. */
	LIST_ENTRY(core_allocation) link; /* in its heap, and then in the pin that keeps it */
	struct core_memory *memory; /* unless it is imported */
	struct core_span span; /* if it is */
	pthread_mutex_t lock; /* guards changes of the two below */
	atomic_int fd; /* of the file behind its pages, or -1 */
	struct core_offer *offer;
};

struct core_allocation_request {
	struct core_heap *heap;
	const struct core_device *device; /* NULL stands for the CPU */
	enum core_allocation_kind kind;
	size_t size;
	bool has_device;
	uint32_t device_index;
	uint64_t flags;
	size_t align; /* a power of two, or 0 */
	bool is_exportable; /* it then shares no page with another */
};

/* The one reference is the heap's. */
int core_allocation_create(const struct core_allocation_request *request,
			   struct core_allocation **result);

/*
 * The same for the bytes from @offset of the dma-buf or memfd @fd, which stays the caller's. Returns
 * -EBADF if it cannot be mapped for writing, and -ERANGE if it is too short.
 */
int core_allocation_import(const struct core_allocation_request *request, int fd, size_t offset,
			   struct core_allocation **result);

/* A new reference to the allocation, of any heap, in which @address lies; or NULL. */
struct core_allocation *core_allocation_find(const void *address);

/* The same, for a command's holds. */
static inline struct core_ref *core_allocation_hold(const void *address)
{
	struct core_allocation *allocation = core_allocation_find(address);

	return allocation ? &allocation->ref : NULL;
}

/* From @address to the end of the allocation that it lies in; or 0 if there is none. */
size_t core_allocation_bytes_from(const void *address);

/* Whether @device can copy to and from it. */
static inline bool core_allocation_suits(const struct core_allocation *allocation,
					 const struct core_device *device)
{
	const struct core_memory *memory = allocation->memory;

	return !memory || !memory->is_remote || memory->gpu == device->gpu;
}

/* The pages that it lies in. */
struct core_span core_allocation_pages(const struct core_allocation *allocation);

/* Whether anything but its heap and the caller holds @allocation, or its heap is pinned. */
bool core_allocation_is_used(struct core_allocation *allocation);

/* The caller keeps its own reference. Returns -ENOENT if it has been freed before. */
int core_allocation_free(struct core_allocation *allocation);

/* Frees all. The heap may then go, whatever pins there are. */
void core_heap_clear(struct core_heap *heap);

/*
 * For work that may reach any allocation of @heap. Returns a reference, or NULL if memory ran out.
 * Nothing that is freed later goes until it is dropped, so only submitted work should hold one.
 */
struct core_ref *core_heap_pin(struct core_heap *heap);

#endif
