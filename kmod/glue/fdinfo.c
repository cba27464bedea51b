// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: fdinfo
 *
 * A client's use of the device, in the format of the kernel's drm-usage-stats.rst. An engine's time
 * is that for which the client has held leases, summed over its CUs, which are its capacity.
 */

#include <drm/drm_gem.h>
#include <drm/drm_print.h>

#include "drv.h"

static const char *const engine_names[HALTER_NR_ENGINES] = { "cpu" };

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
	for (int i = 0; i < HALTER_NR_ENGINES; i++) {
		drm_printf(p, "drm-engine-%s:\t%llu ns\n", engine_names[i],
			   halter_runqueue_busy_ns(&client->runqueues[i]));
		drm_printf(p, "drm-engine-capacity-%s:\t%u\n", engine_names[i],
			   client->dev->engines[i].nr_cus);
	}
	for (int i = 0; i < HALTER_NR_RESOURCES; i++)
		drm_printf(p, "halter-%s:\t%llu\n", resource_names[i], halter_cap_used(client, i));
	halter_dev_unlock(client->dev);

	drm_show_memory_stats(p, drm_file);
}
