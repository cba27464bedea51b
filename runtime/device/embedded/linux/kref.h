/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_KREF_H
#define HALTER_STANDIN_KREF_H

#include <linux/kernel.h>

struct kref {
	unsigned int count;
};

static inline void kref_init(struct kref *ref)
{
	ref->count = 1;
}

static inline void kref_get(struct kref *ref)
{
	__atomic_add_fetch(&ref->count, 1, __ATOMIC_RELAXED);
}

static inline void kref_put(struct kref *ref, void (*release)(struct kref *ref))
{
	if (!__atomic_sub_fetch(&ref->count, 1, __ATOMIC_ACQ_REL))
		release(ref);
}

#endif
