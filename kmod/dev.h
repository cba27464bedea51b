/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_DEV_H
#define HALTER_DEV_H

#include <linux/list.h>
#include <linux/lockdep.h>
#include <linux/mutex.h>

#include "graph.h"
#include "sched.h"
#include "walk.h"

#define HALTER_MAX_CUS 8192

/**
 * struct halter_dev - The device, without its DRM or embedded wrapping.
 * @lock: Guards everything that hangs off the device.
 * @host: The engine whose CUs are the host's processors.
 * @accelerators: The other engines.
 * @graph: The order of all unfinished jobs.
 * @walk: The watch over stuck work.
 * @last_serial: That of the newest client.
 * @last_pool_id: That of the newest pool.
 * @unsettled: Jobs that may be able to advance. Empty while @lock is free.
 * @kicks: Run queues that may need executors woken. Empty while @lock is free.
 */
struct halter_dev {
	struct mutex lock; /* see above */
	struct halter_engine *host;
	struct list_head accelerators;
	struct halter_graph graph;
	struct halter_walk walk;
	u64 last_serial;
	u64 last_pool_id;
	struct list_head unsettled;
	struct list_head kicks;
};

int halter_dev_init(struct halter_dev *dev, unsigned int nr_cus);
void halter_dev_fini(struct halter_dev *dev);
void halter_dev_lock(struct halter_dev *dev);
void halter_dev_unlock(struct halter_dev *dev);

#endif
