// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Usage
 *
 * Who uses an engine, for monitors. The device lock is dropped between clients, so that no reader
 * holds it for longer than one client's queues take.
 */

#include <linux/capability.h>
#include <linux/pid.h>
#include <linux/user_namespace.h>

#include "../job.h"
#include "../queue.h"
#include "../sheet.h"
#include "drv.h"

struct halter_usage {
	struct halter_client *reader;
	bool sees_all;
	const struct halter_engine *engine;
	struct halter_sheet cus;
	struct halter_sheet clients;
	struct halter_sheet queues;
};

static bool is_shown(const struct halter_usage *usage, const struct halter_client *client)
{
	return !client->ended && (usage->sees_all || client->user == usage->reader->user);
}

static void add_cu(struct halter_usage *usage, const struct halter_cu *cu, u64 now)
{
	struct drm_halter_cu_usage *entry = halter_sheet_add(&usage->cus);
	const struct halter_slice *slice = cu->lease;

	if (!entry)
		return;

	entry->busy_ns = cu->busy_ns;
	if (!slice)
		return;

	entry->flags = HALTER_CU_BUSY;
	entry->busy_ns += halter_slice_end_ns(slice, now) - slice->start_ns;
	if (is_shown(usage, slice->job->client)) {
		entry->client = slice->job->client->id;
		halter_job_describe(slice->job, &entry->job);
	}
}

static int add_cus(struct halter_usage *usage)
{
	const struct halter_engine *engine = usage->engine;
	int ret = halter_client_lock(usage->reader);
	u64 now = ktime_get_ns();

	if (ret)
		return ret;

	for (u32 i = 0; i < engine->nr_cus; i++)
		add_cu(usage, &engine->cus[i], now);
	halter_client_unlock(usage->reader);
	return 0;
}

static void add_queue(struct halter_usage *usage, struct halter_queue *queue)
{
	struct halter_job *oldest = list_first_entry_or_null(&queue->jobs, struct halter_job, node);
	struct drm_halter_queue_usage *entry;

	if (!oldest || oldest->flags & HALTER_JOB_OBSERVER)
		return;
	entry = halter_sheet_add(&usage->queues);
	if (!entry)
		return;

	entry->client = oldest->client->id;
	entry->finished = queue->status->finished;
	entry->pending = queue->seqno - entry->finished;
	halter_job_describe(oldest, &entry->job);
}

static void add_client(struct halter_usage *usage, const struct halter_file *file)
{
	struct halter_runqueue *runqueue = halter_engine_runqueue(usage->engine, file->client);
	struct drm_halter_client_usage *entry;
	struct halter_queue *queue;

	if (!runqueue)
		return;
	entry = halter_sheet_add(&usage->clients);
	if (!entry)
		return;

	entry->id = file->client->id;
	entry->busy_ns = halter_runqueue_busy_ns(runqueue);
	entry->preemptions = runqueue->preemptions;
	entry->timeouts = runqueue->timeouts;
	entry->pid = pid_vnr(file->owner);
	entry->priority = runqueue->priority;
	list_for_each_entry(queue, &file->client->queues, client_node) {
		if (queue->runqueue == runqueue)
			add_queue(usage, queue);
	}
}

static void add_clients(struct halter_usage *usage, struct drm_device *drm)
{
	struct drm_file *drm_file;

	mutex_lock(&drm->filelist_mutex);
	list_for_each_entry_reverse(drm_file, &drm->filelist, lhead) {
		const struct halter_file *file = drm_file->driver_priv;

		halter_dev_lock(usage->reader->dev);
		if (is_shown(usage, file->client))
			add_client(usage, file);
		halter_dev_unlock(usage->reader->dev);
		cond_resched();
	}
	mutex_unlock(&drm->filelist_mutex);
}

static int usage_init(struct halter_usage *usage, const struct drm_halter_usage_read *args)
{
	int ret;

	usage->sees_all = ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN);
	ret = halter_sheet_init(&usage->cus, &args->cus, sizeof(struct drm_halter_cu_usage));
	if (!ret)
		ret = halter_sheet_init(&usage->clients, &args->clients,
					sizeof(struct drm_halter_client_usage));
	if (!ret)
		ret = halter_sheet_init(&usage->queues, &args->queues,
					sizeof(struct drm_halter_queue_usage));
	return ret;
}

static int usage_write(const struct halter_usage *usage, struct drm_halter_usage_read *args)
{
	int ret;

	args->result = 0;
	ret = halter_sheet_write(&usage->cus, &args->cu_count, &args->result);
	if (!ret)
		ret = halter_sheet_write(&usage->clients, &args->client_count, &args->result);
	if (!ret)
		ret = halter_sheet_write(&usage->queues, &args->queue_count, &args->result);
	return ret;
}

int halter_usage_read_ioctl(struct halter_file *file, struct drm_halter_usage_read *args)
{
	struct halter_usage usage = { .reader = file->client };
	struct halter_runqueue *runqueue;
	int ret;

	if (args->flags)
		return -EINVAL;

	runqueue = halter_engine_lookup(file->client, args->engine);
	if (!runqueue)
		return -ENOENT;

	usage.engine = runqueue->engine;
	ret = usage_init(&usage, args) ?: add_cus(&usage);
	if (!ret) {
		add_clients(&usage, file->drm->minor->dev);
		ret = usage_write(&usage, args);
	}
	halter_sheet_fini(&usage.queues);
	halter_sheet_fini(&usage.clients);
	halter_sheet_fini(&usage.cus);
	return ret;
}
