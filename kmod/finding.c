// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: The log
 *
 * Findings are made under the device lock, where nothing may be allocated, and must outlast the
 * jobs that they name. So a client gets a log of fixed size with its first policy, and each finding
 * is copied there. The log holds the client's open questions too, for question.c.
 */

#include <linux/errno.h>
#include <linux/limits.h>
#include <linux/minmax.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "array.h"
#include "client.h"
#include "finding.h"
#include "ioctl.h"
#include "notice.h"
#include "pool.h"
#include "trail.h"

static struct drm_halter_actor actor_for(const struct halter_client *client,
					 const struct halter_actor *actor)
{
	if (actor->type && actor->client != client->serial)
		return (struct drm_halter_actor){ .type = HALTER_ACTOR_FOREIGN };
	return (struct drm_halter_actor){ .cookie = actor->cookie, .type = actor->type };
}

/* @pool is the client's handle for the fence's pool, or zero. */
void halter_finding_name_fence(struct drm_halter_finding *finding,
			       const struct halter_client *client, const struct halter_fence *fence,
			       u32 pool)
{
	finding->pool = pool;
	finding->index = halter_fence_index(fence);
	finding->signaler = actor_for(client, &fence->signaler);
	finding->actor = actor_for(client, &fence->resetter);
	if (fence->pool->shared)
		finding->flags |= HALTER_FINDING_SHARED;
}

void halter_finding_lose(struct halter_log *log)
{
	log->lost += log->lost != U32_MAX;
}

static bool log_has_room(const struct halter_log *log, u32 type)
{
	u32 share = type == HALTER_FINDING_REUSE ? 2 : 1;

	return log->nr_findings < HALTER_LOG_FINDINGS / share &&
	       log->nr_steps + HALTER_MAX_FINDING_STEPS <= HALTER_LOG_STEPS / share;
}

/* Does nothing for a client with no policy. Returns the number of steps that it has followed. */
u32 halter_finding_post(struct halter_client *client, const struct drm_halter_finding *finding,
			const struct halter_trail *trail)
{
	struct halter_log *log = client->log;
	struct drm_halter_ring_step *steps;
	struct drm_halter_finding *entry;

	lockdep_assert_held(&client->dev->lock);

	if (!log || client->ended)
		return 0;
	if (!log_has_room(log, finding->type)) {
		halter_finding_lose(log);
		return 0;
	}

	steps = &log->steps[log->nr_steps];
	entry = &log->findings[log->nr_findings++];
	*entry = *finding;
	entry->length = halter_trail_length(trail);
	entry->step_count = entry->length;
	if (entry->length > HALTER_MAX_FINDING_STEPS)
		entry->step_count = halter_trail_abridge(trail, steps, HALTER_MAX_FINDING_STEPS);
	else
		halter_trail_write(trail, steps, entry->length);
	log->nr_steps += entry->step_count;

	WRITE_ONCE(log->status->posted, log->status->posted + 1);
	halter_notice_post_findings(client);
	return entry->length;
}

static void log_drop_oldest(struct halter_log *log)
{
	u32 count = log->findings[0].step_count;

	log->nr_findings--;
	log->nr_steps -= count;
	memmove(log->findings, log->findings + 1, log->nr_findings * sizeof(*log->findings));
	memmove(log->steps, log->steps + count, log->nr_steps * sizeof(*log->steps));
}

/* Numbers the oldest finding. */
static u64 log_position(const struct halter_log *log)
{
	return log->status->posted - log->nr_findings;
}

/* Drops the lock to write the steps. Gives -EBUSY if another thread took the finding meanwhile. */
static int log_take(struct halter_client *client, struct drm_halter_finding_read *args,
		    struct drm_halter_ring_step *steps)
{
	struct halter_log *log = client->log;
	u64 position;
	int ret = 0;

	if (!log || !log->nr_findings)
		return -ENOMSG;

	position = log_position(log);
	args->finding = log->findings[0];
	memcpy(steps, log->steps, args->finding.step_count * sizeof(*steps));

	halter_client_unlock(client);
	for (u32 i = 0; !ret && i < args->finding.step_count; i++)
		ret = halter_array_write(&args->steps, i, &steps[i], sizeof(*steps));
	halter_dev_lock(client->dev);
	if (ret || position != log_position(log))
		return ret ?: -EBUSY;

	args->lost = log->lost;
	log->lost = 0;
	log_drop_oldest(log);
	return 0;
}

int halter_finding_read_ioctl(struct halter_client *client, struct drm_halter_finding_read *args)
{
	struct drm_halter_ring_step *steps;
	int ret;

	if (args->flags)
		return -EINVAL;
	ret = halter_array_check(&args->steps, sizeof(*steps), HALTER_MAX_FINDING_STEPS, U32_MAX);
	if (ret)
		return ret;

	steps = kvcalloc(HALTER_MAX_FINDING_STEPS, sizeof(*steps), HALTER_GFP);
	if (!steps)
		return -ENOMEM;

	ret = halter_client_lock(client);
	if (ret)
		goto out_free;

	do {
		ret = log_take(client, args, steps);
	} while (ret == -EBUSY);
	halter_client_unlock(client);
out_free:
	kvfree(steps);
	return ret;
}

static void log_release(struct halter_object *object)
{
	struct halter_log *log = container_of(object, struct halter_log, object);

	while (log->nr_questions)
		halter_question_drop_oldest(log);
	object->client->log = NULL;
	kvfree(log);
}

static const struct halter_object_kind log_kind = { .release = log_release };

static int log_add(struct halter_log *log)
{
	struct halter_client *client = log->object.client;
	int ret = halter_client_lock(client);
	u32 handle;

	if (ret)
		return ret;

	ret = client->log ? -EEXIST :
			    halter_object_add(&log->object, &handle, &log->policy.map_offset);
	if (!ret)
		client->log = log;
	halter_client_unlock(client);
	return ret;
}

/* Gives -EEXIST if another thread has been quicker. */
static int log_create(struct halter_client *client, const struct drm_halter_client_policy *policy)
{
	struct halter_log *log = kvzalloc(sizeof(*log), HALTER_GFP);
	int ret;

	if (!log)
		return -ENOMEM;

	ret = halter_object_init(&log->object, &log_kind, client, sizeof(*log->status));
	if (ret)
		goto err_free;

	log->object.cost.of[HALTER_RESOURCE_MEMORY] += sizeof(*log);
	log->status = log->object.area->memory;
	log->policy = *policy;
	INIT_LIST_HEAD(&log->asker_node);
	ret = log_add(log);
	if (ret)
		goto err_fini;
	return 0;

err_fini:
	halter_object_fini(&log->object);
err_free:
	kvfree(log);
	return ret;
}

/* Gives -ENOENT if there is no log yet. */
static int policy_set(struct halter_client *client, struct drm_halter_client_policy *args)
{
	int ret = halter_client_lock(client);

	if (ret)
		return ret;

	if (client->log) {
		args->map_offset = client->log->policy.map_offset;
		client->log->policy = *args;
		halter_walk_by(&client->dev->walk, 0);
	} else {
		ret = -ENOENT;
	}
	halter_client_unlock(client);
	return ret;
}

int halter_client_policy_ioctl(struct halter_client *client, struct drm_halter_client_policy *args)
{
	int ret;

	if (args->flags & ~HALTER_POLICY_BREAK_RINGS || args->pad || args->grace_ns > S64_MAX ||
	    args->stall_limit_ns > S64_MAX)
		return -EINVAL;

	ret = policy_set(client, args);
	if (ret != -ENOENT)
		return ret;

	ret = log_create(client, args);
	return ret && ret != -EEXIST ? ret : policy_set(client, args);
}
