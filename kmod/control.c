// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Control
 *
 * What a client can ask about work that it has already submitted, and change in it. A job has no
 * handle, which would cost every submission an allocation; it is found through a fence that it
 * signals.
 */

#include <linux/capability.h>
#include <linux/errno.h>

#include "client.h"
#include "ioctl.h"
#include "job.h"
#include "pool.h"

/* On success the caller holds the device lock. */
static int job_lock(struct halter_client *client, const struct drm_halter_job_name *name,
		    struct halter_job **job)
{
	struct halter_fence *fence;
	struct halter_link *signal;
	int ret;

	ret = halter_client_lock(client);
	if (ret)
		return ret;

	ret = halter_pool_find_fence(client, name->pool, name->index, &fence);
	if (ret)
		goto err_unlock;

	list_for_each_entry(signal, &fence->signals, node) {
		*job = signal->job;
		if ((*job)->client == client && (*job)->cookie == name->cookie)
			return 0;
	}
	ret = -ESRCH;
err_unlock:
	halter_client_unlock(client);
	return ret;
}

int halter_job_cancel_ioctl(struct halter_client *client, struct drm_halter_job_cancel *args)
{
	struct halter_job *job;
	int ret;

	if (args->flags || args->pad)
		return -EINVAL;

	ret = job_lock(client, &args->job, &job);
	if (ret)
		return ret;

	halter_job_fail(job, HALTER_ERROR_CANCELED);
	halter_client_unlock(client);
	return 0;
}

int halter_job_progress_ioctl(struct halter_client *client, struct drm_halter_job_progress *args)
{
	struct halter_job *job;
	int ret;

	if (args->flags || args->pad)
		return -EINVAL;

	ret = job_lock(client, &args->job, &job);
	if (ret)
		return ret;

	args->done = job->work.done;
	args->units = job->work.units;
	halter_client_unlock(client);
	return 0;
}

int halter_client_priority_ioctl(struct halter_client *client,
				 struct drm_halter_client_priority *args)
{
	int ret;

	if (args->flags || !halter_priority_is_valid(args->priority))
		return -EINVAL;
	if (args->priority > HALTER_PRIORITY_NORMAL && !capable(CAP_SYS_NICE))
		return -EPERM;

	ret = halter_client_lock(client);
	if (ret)
		return ret;

	for (u32 i = 0; i < client->nr_engines; i++)
		client->runqueues[i]->priority = args->priority;
	halter_client_unlock(client);
	return 0;
}
