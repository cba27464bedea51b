// SPDX-License-Identifier: MIT
/*
 * Jobs are made by one thread and freed by another, by the hundred thousand. The C library would
 * take a lock for both, and fault its heap in a page at a time. So small objects come from lists by
 * size, which grow in chunks and never shrink.
 */

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include <linux/kernel.h>
#include <linux/minmax.h>
#include <linux/slab.h>

#define LINE 64
#define HUGE_PAGE (2ul << 20)
#define FIRST_CHUNK (64ul << 10)

/* A sanitizer must see each object come and go. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define NR_CACHES 0
#elif defined(__has_feature)
#define NR_CACHES (__has_feature(address_sanitizer) ? 0 : 16)
#else
#define NR_CACHES 16
#endif

struct object {
	struct cache *cache; /* NULL if it is the C library's */
	struct object *next; /* while it is free */
	char data[];
};

/* Whoever allocates takes all of @freed at once, so that those who free need no lock. */
struct cache {
	struct object *spare;
	_Alignas(LINE) struct object *freed;
};

__thread unsigned int mutexes_held;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the chunk and each @spare */
static struct cache caches[NR_CACHES + 1]; /* by the number of lines */
static char *chunk;
static size_t chunk_size, chunk_used;

static void lock_slab(void)
{
	pthread_mutex_lock(&lock);
}

static void unlock_slab(void)
{
	pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(lock_slab, unlock_slab, unlock_slab);
}

static void *alloc_pages(size_t size)
{
	void *memory;

	if (posix_memalign(&memory, size < HUGE_PAGE ? LINE : HUGE_PAGE, size))
		return NULL;
	if (size >= HUGE_PAGE)
		madvise(memory, size, MADV_HUGEPAGE);
	return memory;
}

static struct object *carve(size_t size)
{
	if (chunk_size - chunk_used < size) {
		size_t larger = chunk ? min(2 * chunk_size, HUGE_PAGE) : FIRST_CHUNK;
		char *fresh = alloc_pages(larger);

		if (!fresh)
			return NULL;
		chunk = fresh;
		chunk_size = larger;
		chunk_used = 0;
	}
	chunk_used += size;
	return (struct object *)(chunk + chunk_used - size);
}

static struct object *cache_take(struct cache *cache, size_t size)
{
	struct object *object;

	lock_slab();
	object = cache->spare;
	if (!object && __atomic_load_n(&cache->freed, __ATOMIC_RELAXED))
		object = __atomic_exchange_n(&cache->freed, NULL, __ATOMIC_ACQUIRE);
	if (object)
		cache->spare = object->next;
	else
		object = carve(size);
	unlock_slab();
	return object;
}

void *kvzalloc(size_t size, gfp_t flags)
{
	size_t lines = (sizeof(struct object) + size + LINE - 1) / LINE;
	struct cache *cache = lines <= NR_CACHES ? &caches[lines] : NULL;
	struct object *object;

	might_alloc(flags);
	if (size > SIZE_MAX / 2)
		return NULL;
	object = cache ? cache_take(cache, lines * LINE) : alloc_pages(sizeof(*object) + size);
	if (!object)
		return NULL;
	object->cache = cache;
	return memset(object->data, 0, size);
}

void kvfree(const void *pointer)
{
	struct object *object;

	if (!pointer)
		return;
	object = (struct object *)pointer - 1;
	if (!object->cache) {
		free(object);
		return;
	}
	object->next = __atomic_load_n(&object->cache->freed, __ATOMIC_RELAXED);
	while (!__atomic_compare_exchange_n(&object->cache->freed, &object->next, object, true,
					    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		;
}
