// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Caps
 *
 * A client gets its caps from the module's parameters when it is opened, and can only lower them.
 * They turn a runaway client's next call into an error that it can handle. What bounds a user, who
 * can open many clients, is the cgroup: all that is allocated for a client is charged to it.
 *
 * Jobs come and go too often to be charged one by one. Their cost is worked out from their number.
 */

#include <linux/atomic.h>
#include <linux/errno.h>
#include <linux/minmax.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/nospec.h>

#include "cap.h"
#include "client.h"
#include "ioctl.h"
#include "job.h"

static unsigned int max_queues = 1u << 14;
module_param(max_queues, uint, 0644);
MODULE_PARM_DESC(max_queues, "Queues that a new client may hold (default: 16384)");

static unsigned int max_jobs = 1u << 21;
module_param(max_jobs, uint, 0644);
MODULE_PARM_DESC(max_jobs, "Pending jobs that a new client may hold (default: 2097152)");

static unsigned int max_fences = 1u << 22;
module_param(max_fences, uint, 0644);
MODULE_PARM_DESC(max_fences, "Fences that a new client may hold (default: 4194304)");

static unsigned int max_memory_mb;
module_param(max_memory_mb, uint, 0644);
MODULE_PARM_DESC(max_memory_mb, "MiB that a new client may hold (default 0: half of RAM, to 4096)");

/*
 * Mapping any of a buffer pins all of it, and the OOM killer does not count those pages against the
 * process. A client that could fill the machine would have others killed in its place.
 */
static u32 default_memory_mb(void)
{
	return min_t(u64, 4096, ((u64)totalram_pages() * PAGE_SIZE / 2) >> 20);
}

void halter_cap_init(struct halter_client *client)
{
	u32 memory_mb = READ_ONCE(max_memory_mb) ?: default_memory_mb();

	client->caps.of[HALTER_RESOURCE_QUEUES] = READ_ONCE(max_queues);
	client->caps.of[HALTER_RESOURCE_JOBS] = READ_ONCE(max_jobs);
	client->caps.of[HALTER_RESOURCE_FENCES] = READ_ONCE(max_fences);
	client->caps.of[HALTER_RESOURCE_MEMORY] = (u64)memory_mb << 20;
}

struct halter_amounts halter_cap_cost_of_jobs(u64 nr_jobs, u64 nr_links)
{
	struct halter_amounts cost = {};

	cost.of[HALTER_RESOURCE_JOBS] = nr_jobs;
	cost.of[HALTER_RESOURCE_MEMORY] =
		nr_jobs * sizeof(struct halter_job) + nr_links * sizeof(struct halter_link);
	return cost;
}

/* Whether @cost would fit if the client held nothing. Needs no lock. */
bool halter_cap_could_admit(const struct halter_client *client, const struct halter_amounts *cost)
{
	for (u32 i = 0; i < HALTER_NR_RESOURCES; i++) {
		if (cost->of[i] > READ_ONCE(client->caps.of[i]))
			return false;
	}
	return true;
}

u64 halter_cap_used(const struct halter_client *client, u32 resource)
{
	struct halter_amounts jobs = halter_cap_cost_of_jobs(client->nr_jobs, client->nr_links);

	lockdep_assert_held(&client->dev->lock);

	return client->charged.of[resource] + jobs.of[resource];
}

int halter_cap_check(const struct halter_client *client, const struct halter_amounts *cost)
{
	if (!halter_cap_could_admit(client, cost))
		return -ENOSPC;

	for (u32 i = 0; i < HALTER_NR_RESOURCES; i++) {
		if (cost->of[i] && halter_cap_used(client, i) > client->caps.of[i] - cost->of[i])
			return -ENOSPC;
	}
	return 0;
}

int halter_cap_charge(struct halter_client *client, const struct halter_amounts *cost)
{
	int ret = halter_cap_check(client, cost);

	for (u32 i = 0; i < HALTER_NR_RESOURCES && !ret; i++)
		client->charged.of[i] += cost->of[i];
	return ret;
}

void halter_cap_uncharge(struct halter_client *client, const struct halter_amounts *cost)
{
	lockdep_assert_held(&client->dev->lock);

	for (u32 i = 0; i < HALTER_NR_RESOURCES; i++)
		client->charged.of[i] -= cost->of[i];
}

int halter_client_cap_ioctl(struct halter_client *client, struct drm_halter_client_cap *args)
{
	bool lower = args->flags & HALTER_CAP_LOWER;
	u32 resource;
	int ret;

	if (args->flags & ~HALTER_CAP_LOWER || args->resource >= HALTER_NR_RESOURCES)
		return -EINVAL;
	resource = array_index_nospec(args->resource, HALTER_NR_RESOURCES);

	ret = halter_client_lock(client);
	if (ret)
		return ret;

	if (lower && args->cap > client->caps.of[resource]) {
		ret = -EPERM;
		goto out_unlock;
	}

	if (lower)
		WRITE_ONCE(client->caps.of[resource], args->cap);
	args->cap = client->caps.of[resource];
	args->used = halter_cap_used(client, resource);
out_unlock:
	halter_client_unlock(client);
	return ret;
}
