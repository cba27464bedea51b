// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: debugfs
 *
 * Snapshots of the CUs and of the graph. They show every user's jobs, so only root may read them.
 * Each is taken under the device lock, so long queues and long lists of operations are cut short.
 */

#include <linux/debugfs.h>
#include <linux/pid.h>
#include <linux/seq_file.h>

#include "../job.h"
#include "../pool.h"
#include "../queue.h"
#include "drv.h"

#define MAX_JOBS_SHOWN 64
#define MAX_LINKS_SHOWN 16

static const char *const job_states[] = {
	[HALTER_JOB_QUEUED] = "queued",
	[HALTER_JOB_WAITING] = "waiting",
	[HALTER_JOB_ACTIVE] = "active",
};

static const char *const link_types[] = {
	[HALTER_FENCE_OP_WAIT] = "waits",
	[HALTER_FENCE_OP_SIGNAL] = "signals",
	[HALTER_FENCE_OP_RESET] = "resets",
};

static void show_job_name(struct seq_file *m, const struct halter_job *job)
{
	seq_printf(m, "job %llu:%u:%llu \"", job->client->id, job->queue->object.handle,
		   job->seqno);
	seq_escape_str(m, job->label, ESCAPE_HEX | ESCAPE_NAP | ESCAPE_APPEND, "\"\\");
	seq_putc(m, '"');
}

static void show_cu(struct seq_file *m, const struct halter_cu *cu)
{
	const struct halter_slice *slice = cu->lease;

	seq_printf(m, "cu %u residents %u ", cu->id, cu->nr_residents);
	if (!slice) {
		seq_puts(m, "idle\n");
		return;
	}
	show_job_name(m, slice->job);
	seq_printf(m, " first %llu count %llu stop %u\n", slice->first, slice->count,
		   READ_ONCE(*slice->stop));
}

static int cus_show(struct seq_file *m, void *unused)
{
	struct halter_drm *halter = m->private;
	struct halter_dev *dev = &halter->dev;
	struct halter_engine *engine;

	halter_dev_lock(dev);
	for (u32 cu = 0; cu < dev->host->nr_cus; cu++) {
		seq_puts(m, "engine 0 ");
		show_cu(m, &dev->host->cus[cu]);
	}
	list_for_each_entry(engine, &dev->accelerators, node) {
		seq_printf(m, "engine %pUb ", engine->uuid);
		show_cu(m, engine->cus);
	}
	halter_dev_unlock(dev);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(cus);

static void show_link(struct seq_file *m, const struct halter_link *link)
{
	const struct halter_fence *fence = link->fence;
	bool waiting = halter_link_is_waiting(link);

	if (link->op.type == HALTER_FENCE_OP_WAIT && !waiting)
		return;

	seq_printf(m, "    %s fence %llu:%u", link_types[link->op.type], fence->pool->id,
		   halter_fence_index(fence));
	if (waiting && !list_empty(&fence->signals)) {
		seq_puts(m, " of ");
		show_job_name(m, halter_fence_first_signaller(fence));
		if (!list_is_singular(&fence->signals))
			seq_puts(m, " and others");
	}
	seq_putc(m, '\n');
}

static void show_job(struct seq_file *m, const struct halter_job *job)
{
	seq_puts(m, "  ");
	show_job_name(m, job);
	seq_printf(m, " %s done %llu/%llu error %u\n", job_states[job->state], job->work.done,
		   job->work.units, job->error);
	for (u32 i = 0; i < min_t(u32, job->nr_links, MAX_LINKS_SHOWN); i++)
		show_link(m, &job->links[i]);
	if (job->nr_links > MAX_LINKS_SHOWN)
		seq_puts(m, "    ...\n");
}

static void show_queue(struct seq_file *m, const struct halter_queue *queue)
{
	const struct halter_job *job;
	u32 shown = 0;

	list_for_each_entry(job, &queue->jobs, node) {
		if (shown++ == MAX_JOBS_SHOWN) {
			seq_printf(m, "  ... up to %llu\n", queue->seqno);
			break;
		}
		show_job(m, job);
	}
}

static void show_client(struct seq_file *m, const struct halter_file *file)
{
	const struct halter_client *client = file->client;
	const struct halter_queue *queue;

	seq_printf(m, "client %llu pid %d uid %u%s\n", client->id, pid_vnr(file->owner),
		   client->user, client->ended ? " ended" : "");
	list_for_each_entry(queue, &client->queues, client_node) {
		if (seq_has_overflowed(m))
			break;
		show_queue(m, queue);
	}
}

static int graph_show(struct seq_file *m, void *unused)
{
	struct halter_drm *halter = m->private;
	struct drm_file *drm_file;

	mutex_lock(&halter->drm.filelist_mutex);
	halter_dev_lock(&halter->dev);
	list_for_each_entry_reverse(drm_file, &halter->drm.filelist, lhead)
		show_client(m, drm_file->driver_priv);
	halter_dev_unlock(&halter->dev);
	mutex_unlock(&halter->drm.filelist_mutex);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(graph);

/* The DRM core removes the directory when the device is unregistered. */
void halter_debugfs_init(struct halter_drm *halter)
{
	debugfs_create_file("cus", 0400, halter->drm.debugfs_root, halter, &cus_fops);
	debugfs_create_file("graph", 0400, halter->drm.debugfs_root, halter, &graph_fops);
}
