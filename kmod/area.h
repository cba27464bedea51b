/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_AREA_H
#define HALTER_AREA_H

#include <linux/kref.h>
#include <linux/types.h>

/* A status area: memory that the driver writes and a client maps read-only. */
struct halter_area {
	struct kref ref;
	size_t size;
	void *memory;
};

struct halter_area *halter_area_create(size_t size);
void halter_area_put(struct halter_area *area);

#endif
