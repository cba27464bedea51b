/* SPDX-License-Identifier: MIT */
/* Reference counts. A front end embeds one in each object that a command must keep alive. */
#ifndef HALTER_CORE_REF_H
#define HALTER_CORE_REF_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "device/race.h"

#define core_container_of(pointer, type, member) \
	((type *)((char *)(pointer) - offsetof(type, member)))

struct core_ref {
	atomic_uint count;
	/*
	 * Frees the object. Core runs it with no lock held and never on an executor, so it may call
	 * the application and any function of core.
	 */
	void (*release)(struct core_ref *ref);
};

static inline void core_ref_init(struct core_ref *ref, void (*release)(struct core_ref *ref))
{
	atomic_init(&ref->count, 1);
	ref->release = release;
}

static inline void core_ref_get(struct core_ref *ref)
{
	atomic_fetch_add_explicit(&ref->count, 1, memory_order_relaxed);
}

/* For an object that is found in a list which it leaves only as it is released. */
static inline bool core_ref_get_unless_zero(struct core_ref *ref)
{
	unsigned int count = atomic_load(&ref->count);

	while (count && !atomic_compare_exchange_weak(&ref->count, &count, count + 1))
		;
	return count;
}

/* For a thread that must not run the release function. */
static inline bool core_ref_put_unless_last(struct core_ref *ref)
{
	unsigned int count = atomic_load(&ref->count);

	halter_race_release(ref);
	while (count > 1 && !atomic_compare_exchange_weak(&ref->count, &count, count - 1))
		;
	return count > 1;
}

static inline void core_ref_put(struct core_ref *ref)
{
	halter_race_release(ref);
	if (atomic_fetch_sub_explicit(&ref->count, 1, memory_order_acq_rel) != 1)
		return;
	halter_race_acquire(ref);
	ref->release(ref);
}

/* NULL entries are skipped. */
static inline void core_refs_put(struct core_ref *const *refs, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (refs[i])
			core_ref_put(refs[i]);
}

#endif
