// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Notices
 *
 * A finished job that failed, or that asked for it, stays on its client's list as its own notice.
 * Posting one therefore needs no memory and cannot overflow. The notice of findings is a flag.
 */

#include <linux/errno.h>
#include <linux/limits.h>
#include <linux/minmax.h>
#include <linux/string.h>

#include "array.h"
#include "client.h"
#include "ioctl.h"
#include "job.h"
#include "notice.h"
#include "watch.h"

/* Keeps a read from holding the device lock for long. */
#define MAX_NOTICES_TAKEN 1024

static void notice_free(struct halter_job *job)
{
	job->client->nr_jobs--;
	job->client->nr_links -= job->nr_links;
	halter_job_free(job);
}

static void notices_free(struct list_head *notices)
{
	struct halter_job *job, *next;

	list_for_each_entry_safe(job, next, notices, node)
		notice_free(job);
	INIT_LIST_HEAD(notices);
}

static void readers_wake(struct halter_client *client)
{
	struct halter_watch *watch, *next;

	halter_wake(&client->readers, 0);
	list_for_each_entry_safe(watch, next, &client->notice_watches, node)
		halter_watch_meet(watch);
}

static bool has_notices(const struct halter_client *client)
{
	return !list_empty(&client->notices) || client->has_findings;
}

/* Has @watch met as soon as a read would not sleep, which may be at once. */
void halter_notice_watch(struct halter_client *client, struct halter_watch *watch)
{
	lockdep_assert_held(&client->dev->lock);

	list_add_tail(&watch->node, &client->notice_watches);
	if (has_notices(client) || client->reader_woken)
		halter_watch_meet(watch);
}

/* Takes over a job that has finished. */
void halter_notice_post(struct halter_job *job)
{
	struct halter_client *client = job->client;

	lockdep_assert_held(&client->dev->lock);

	if (client->ended || !(job->error || job->flags & HALTER_JOB_NOTIFY)) {
		notice_free(job);
		return;
	}
	list_add_tail(&job->node, &client->notices);
	readers_wake(client);
}

void halter_notice_post_findings(struct halter_client *client)
{
	client->has_findings = true;
	readers_wake(client);
}

void halter_notice_discard_all(struct halter_client *client)
{
	lockdep_assert_held(&client->dev->lock);

	notices_free(&client->notices);
}

static int notices_await(struct halter_client *client, s64 deadline_ns)
{
	int ret = 0;

	while (!has_notices(client) && !ret) {
		if (client->reader_woken && deadline_ns) {
			client->reader_woken = false;
			break;
		}
		ret = halter_client_sleep(client, &client->readers, 0, deadline_ns);
	}
	return ret;
}

static int notices_write(struct list_head *notices, bool findings,
			 const struct drm_halter_array *array)
{
	const struct drm_halter_notice first = { .type = HALTER_NOTICE_FINDINGS };
	struct halter_job *job;
	u32 i = 0;

	if (findings && halter_array_write(array, i++, &first, sizeof(first)))
		return -EFAULT;

	list_for_each_entry(job, notices, node) {
		struct drm_halter_notice notice = {
			.cookie = job->cookie,
			.seqno = job->seqno,
			.limit_ns = job->limit_ns,
			.type = HALTER_NOTICE_JOB,
			.error = job->error,
			.queue = job->queue_handle,
			.flags = job->flags,
		};
		int ret;

		memcpy(notice.label, job->label, sizeof(notice.label));
		ret = halter_array_write(array, i++, &notice, sizeof(notice));
		if (ret)
			return ret;
	}
	return 0;
}

static int notices_take(struct halter_client *client, struct drm_halter_notice_read *args)
{
	u32 room = min_t(u32, args->notices.count, MAX_NOTICES_TAKEN);
	bool findings = client->has_findings;
	u32 count = findings;
	LIST_HEAD(taken);
	int ret;

	client->has_findings = false;
	for (; count < room && !list_empty(&client->notices); count++)
		list_move_tail(client->notices.next, &taken);

	halter_client_unlock(client);
	ret = notices_write(&taken, findings, &args->notices);
	halter_dev_lock(client->dev);

	if (ret) {
		list_splice(&taken, &client->notices);
		client->has_findings |= findings;
		readers_wake(client);
		return ret;
	}
	notices_free(&taken);
	args->count = count;
	return 0;
}

int halter_notice_read_ioctl(struct halter_client *client, struct drm_halter_notice_read *args)
{
	int ret;

	if (args->flags || args->deadline_ns < 0)
		return -EINVAL;
	ret = halter_array_check(&args->notices, sizeof(struct drm_halter_notice), 1, U32_MAX);
	if (ret)
		return ret;

	ret = halter_client_lock(client);
	if (ret)
		return ret;

	ret = notices_await(client, args->deadline_ns);
	if (!ret)
		ret = notices_take(client, args);
	halter_client_unlock(client);
	return ret;
}

int halter_notice_wake_ioctl(struct halter_client *client, struct drm_halter_notice_wake *args)
{
	int ret;

	if (args->flags || args->pad)
		return -EINVAL;

	ret = halter_client_lock(client);
	if (ret)
		return ret;

	client->reader_woken = true;
	readers_wake(client);
	halter_client_unlock(client);
	return 0;
}
