/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_CLIENT_H
#define HALTER_CLIENT_H

#include <linux/list.h>
#include <linux/xarray.h>

#include "cap.h"
#include "dev.h"
#include "gfp.h"

/**
 * struct halter_client - One opener of the device.
 * @dev: The device.
 * @id: Names it in fdinfo, traces and debugfs.
 * @serial: Tells it from all other clients that the device has had.
 * @user: Who opened it. It learns nothing of the jobs of any other.
 * @runqueues: Its ready work and its executors, for each engine.
 * @nr_engines: The number of @runqueues.
 * @objects: Its queues, pools and executors, by handle.
 * @queues: Its queues, with those that have lost their handle but still have jobs.
 * @sleepers: Its threads that are asleep in a call.
 * @notices: Finished jobs whose notices have not been read.
 * @readers: Threads that sleep until there is a notice.
 * @notice_watches: Asynchronous waits for the same.
 * @asyncs: All its asynchronous waits.
 * @log: Its policy and its findings, or NULL.
 * @caps: What it may hold.
 * @charged: What it holds besides its jobs.
 * @nr_jobs: Jobs that are unfinished or on @notices.
 * @nr_links: The fence operations of those jobs.
 * @nr_asyncs: The number of @asyncs.
 * @search_credit: The steps that it may still spend on searching the graph.
 * @reader_woken: The next read of notices is not to sleep.
 * @has_findings: A notice of findings is due.
 * @ended: It has no jobs, and every call fails.
 */
struct halter_client {
	struct halter_dev *dev;
	u64 id;
	u64 serial;
	u32 user;
	struct halter_runqueue *runqueues[HALTER_MAX_ENGINES];
	u32 nr_engines;
	struct xarray objects;
	struct list_head queues;
	struct list_head sleepers;
	struct list_head notices;
	struct list_head readers;
	struct list_head notice_watches;
	struct list_head asyncs;
	struct halter_log *log;
	struct halter_amounts caps;
	struct halter_amounts charged;
	u64 nr_jobs;
	u64 nr_links;
	u32 nr_asyncs;
	u32 search_credit;
	bool reader_woken;
	bool has_findings;
	bool ended;
};

struct halter_client *halter_client_create(struct halter_dev *dev);
void halter_client_end(struct halter_client *client);
void halter_client_free(struct halter_client *client);

int halter_client_lock(struct halter_client *client);

static inline void halter_client_unlock(struct halter_client *client)
{
	halter_dev_unlock(client->dev);
}

int halter_client_sleep(struct halter_client *client, struct list_head *channel, u64 threshold,
			s64 deadline_ns);
void halter_wake(struct list_head *channel, u64 value);

#endif
