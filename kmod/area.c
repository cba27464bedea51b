// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "area.h"
#include "gfp.h"

struct halter_area *halter_area_create(size_t size)
{
	struct halter_area *area = kzalloc(sizeof(*area), HALTER_GFP);

	if (!area)
		return NULL;

	area->size = PAGE_ALIGN(size);
	area->memory = __vmalloc(area->size, HALTER_GFP | __GFP_ZERO);
	if (!area->memory) {
		kfree(area);
		return NULL;
	}
	kref_init(&area->ref);
	return area;
}

static void area_release(struct kref *ref)
{
	struct halter_area *area = container_of(ref, struct halter_area, ref);

	vfree(area->memory);
	kfree(area);
}

void halter_area_put(struct halter_area *area)
{
	kref_put(&area->ref, area_release);
}
