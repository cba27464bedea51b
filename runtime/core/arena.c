// SPDX-License-Identifier: MIT
/*
 * The arena is reserved once, with no access, and spans are opened in it. It is tiled by extents:
 * each is a hole, or a span with its alignment before it and a guard page after. Their records lie
 * on the heap, out of a kernel's reach.
 */
#include "core/arena.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/lock.h"
#include "core/util.h"

/*
 * A guard splits a mapping, and a process may have only vm.max_map_count of those: 65,530 by
 * default. Past this many spans the guards are opened too, so that neighbours merge.
 */
#define MAX_GUARDED 8192

#define MAX_SPAN (1ull << 46)

struct core_extent {
	TAILQ_ENTRY(core_extent) by_address;
	LIST_ENTRY(core_extent) in_holes;
	char *start;
	size_t size;
	bool is_hole;
};

CORE_DEFINE_LOCK(arena_lock);
static TAILQ_HEAD(extent_list, core_extent) extents = TAILQ_HEAD_INITIALIZER(extents);
static LIST_HEAD(, core_extent) holes;
static size_t span_count;

static pthread_once_t arena_once = PTHREAD_ONCE_INIT;
static char *arena;
static size_t arena_size;

static char *reserve(char *address, size_t size)
{
	int flags = MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED : 0);

	address = mmap(address, size, PROT_NONE, flags, -1, 0);
	return address == MAP_FAILED ? NULL : address;
}

static char *align_up(char *address, size_t align)
{
	return address + (-(uintptr_t)address & (align - 1));
}

/* Under a limit the arena would take the application's share. Valgrind refuses it by itself. */
static void reserve_arena(void)
{
	size_t room = core_max(4 * CORE_PAGE * sysconf(_SC_PHYS_PAGES), 256 * GIB);
	struct core_extent *hole;
	struct rlimit limit;

	if (getrlimit(RLIMIT_AS, &limit) || limit.rlim_cur != RLIM_INFINITY)
		return;
	hole = calloc(1, sizeof(*hole));
	if (!hole)
		return;
	arena_size = room + 2 * CORE_ARENA_MARGIN;
	arena = reserve(NULL, arena_size);
	if (!arena) {
		free(hole);
		return;
	}
	hole->start = arena + CORE_ARENA_MARGIN;
	hole->size = room;
	hole->is_hole = true;
	TAILQ_INSERT_HEAD(&extents, hole, by_address);
	LIST_INSERT_HEAD(&holes, hole, in_holes);
}

bool core_arena_range(char **start, size_t *size)
{
	pthread_once(&arena_once, reserve_arena);
	*start = arena;
	*size = arena_size;
	return arena;
}

static void remove_hole(struct core_extent *hole)
{
	LIST_REMOVE(hole, in_holes);
	TAILQ_REMOVE(&extents, hole, by_address);
	free(hole);
}

/* Cuts @extent from the start of the first hole that has room. */
static bool carve(struct core_extent *extent, size_t size, size_t align)
{
	for (struct core_extent *hole = LIST_FIRST(&holes); hole;
	     hole = LIST_NEXT(hole, in_holes)) {
		size_t needed = align_up(hole->start, align) - hole->start + size + CORE_PAGE;

		if (needed > hole->size)
			continue;
		extent->start = hole->start;
		extent->size = needed;
		TAILQ_INSERT_BEFORE(hole, extent, by_address);
		hole->start += needed;
		hole->size -= needed;
		if (!hole->size)
			remove_hole(hole);
		span_count++;
		return true;
	}
	return false;
}

static void give_back(struct core_extent *extent)
{
	struct core_extent *before, *after;

	/* If the pages cannot be closed, their addresses stay out of use. */
	if (!reserve(extent->start, extent->size)) {
		madvise(extent->start, extent->size, MADV_DONTNEED);
		return;
	}
	pthread_mutex_lock(&arena_lock);
	before = TAILQ_PREV(extent, extent_list, by_address);
	after = TAILQ_NEXT(extent, by_address);
	if (before && before->is_hole) {
		extent->start = before->start;
		extent->size += before->size;
		remove_hole(before);
	}
	if (after && after->is_hole) {
		extent->size += after->size;
		remove_hole(after);
	}
	extent->is_hole = true;
	LIST_INSERT_HEAD(&holes, extent, in_holes);
	span_count--;
	pthread_mutex_unlock(&arena_lock);
}

int core_arena_map(struct core_span *span, size_t size, size_t align)
{
	struct core_extent *extent;
	bool carved, guarded;
	char *start;

	pthread_once(&arena_once, reserve_arena);
	if (!arena)
		return core_guarded_map(span, size, align);
	extent = size <= MAX_SPAN ? calloc(1, sizeof(*extent)) : NULL;
	if (!extent)
		return -ENOMEM;
	size = core_align(size, CORE_PAGE);
	pthread_mutex_lock(&arena_lock);
	carved = carve(extent, size, align);
	guarded = span_count <= MAX_GUARDED;
	pthread_mutex_unlock(&arena_lock);
	if (!carved) {
		free(extent);
		return -ENOMEM;
	}
	start = align_up(extent->start, align);
	if (mprotect(start, size + (guarded ? 0 : CORE_PAGE), PROT_READ | PROT_WRITE)) {
		give_back(extent);
		return -ENOMEM;
	}
	*span = (struct core_span){ .start = start, .size = size, .extent = extent };
	return 0;
}

int core_guarded_map(struct core_span *span, size_t size, size_t align)
{
	char *base, *start, *end;
	size_t total;

	if (size > MAX_SPAN)
		return -ENOMEM;
	size = core_align(size, CORE_PAGE);
	total = align + size + CORE_PAGE;
	base = reserve(NULL, total);
	if (!base)
		return -ENOMEM;
	start = align_up(base + CORE_PAGE, align);
	if (mprotect(start, size, PROT_READ | PROT_WRITE)) {
		munmap(base, total);
		return -ENOMEM;
	}
	end = start + size + CORE_PAGE;
	if (start - CORE_PAGE > base)
		munmap(base, start - CORE_PAGE - base);
	if (end < base + total)
		munmap(end, base + total - end);
	*span = (struct core_span){ .start = start, .size = size };
	return 0;
}

void core_span_unmap(struct core_span *span)
{
	if (span->extent)
		give_back(span->extent);
	else if (span->start)
		munmap(span->start - CORE_PAGE, span->size + 2 * CORE_PAGE);
	*span = (struct core_span){};
}
