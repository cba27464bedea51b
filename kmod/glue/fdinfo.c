// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: fdinfo
 *
 * A client's use of the device, in the format of the kernel's drm-usage-stats.rst. An engine's time
 * is that for which the client has held leases, summed over its CUs, which are its capacity.
 * Accelerators are numbered from 0, in the order in which the client has opened them.
 */

#include <drm/drm_gem.h>
#include <drm/drm_print.h>

#include "drv.h"

static const char *const resource_names[HALTER_NR_RESOURCES] = {
	[HALTER_RESOURCE_QUEUES] = "queues",
	[HALTER_RESOURCE_JOBS] = "jobs",
	[HALTER_RESOURCE_FENCES] = "fences",
	[HALTER_RESOURCE_MEMORY] = "memory",
};

void halter_fdinfo_show(struct drm_printer *p, struct drm_file *drm_file)
{
	struct halter_file *file = drm_file->driver_priv;
	struct halter_client *client = file->client;

	halter_dev_lock(client->dev);
	drm_printf(p, "drm-engine-cpu:\t%llu ns\n", halter_runqueue_busy_ns(client->runqueues[0]));
	drm_printf(p, "drm-engine-capacity-cpu:\t%u\n", client->dev->host->nr_cus);
	for (u32 i = 1; i < client->nr_engines; i++)
		drm_printf(p, "drm-engine-accel%u:\t%llu ns\n", i - 1,
			   halter_runqueue_busy_ns(client->runqueues[i]));
	for (int i = 0; i < HALTER_NR_RESOURCES; i++)
		drm_printf(p, "halter-%s:\t%llu\n", resource_names[i], halter_cap_used(client, i));
	halter_dev_unlock(client->dev);

	drm_show_memory_stats(p, drm_file);
}
