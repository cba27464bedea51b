// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Questions
 *
 * The driver cannot see that a host polls, or why it sleeps. So a host that has waited for long
 * asks whether its wait is stalled. The question keeps what it names until a walk has looked, and
 * the answer, if there is one, is a finding.
 */

#include <linux/errno.h>
#include <linux/string.h>

#include "client.h"
#include "finding.h"
#include "ioctl.h"
#include "pool.h"
#include "queue.h"

void halter_question_drop_oldest(struct halter_log *log)
{
	halter_object_put(log->questions[0].object);
	log->nr_questions--;
	memmove(log->questions, log->questions + 1, log->nr_questions * sizeof(*log->questions));
	if (!log->nr_questions)
		list_del_init(&log->asker_node);
}

static int question_init(struct halter_question *question, struct halter_client *client,
			 const struct drm_halter_stall_ask *args)
{
	struct halter_queue *queue;
	int ret;

	*question = (struct halter_question){ .cookie = args->cookie, .seqno = args->seqno };
	if (!args->queue) {
		ret = halter_pool_find_fence(client, args->pool, args->index, &question->fence);
		if (!ret)
			question->object = halter_pool_hold(client, args->pool);
		return ret;
	}

	queue = halter_queue_find(client, args->queue);
	if (!queue)
		return -ENOENT;
	if (args->seqno > queue->seqno)
		return -EINVAL;
	question->object = &queue->object;
	halter_object_get(question->object);
	return 0;
}

static int question_add(struct halter_client *client, const struct drm_halter_stall_ask *args)
{
	struct halter_log *log = client->log;
	int ret;

	if (!log)
		return -EINVAL;
	if (log->nr_questions == HALTER_MAX_QUESTIONS)
		return -EBUSY;

	ret = question_init(&log->questions[log->nr_questions], client, args);
	if (ret)
		return ret;

	if (!log->nr_questions++)
		list_add_tail(&log->asker_node, &client->dev->walk.askers);
	halter_walk_by(&client->dev->walk, 0);
	return 0;
}

int halter_stall_ask_ioctl(struct halter_client *client, struct drm_halter_stall_ask *args)
{
	int ret;

	if (args->flags || (args->queue ? args->pool || args->index : args->seqno))
		return -EINVAL;

	ret = halter_client_lock(client);
	if (ret)
		return ret;

	ret = question_add(client, args);
	halter_client_unlock(client);
	return ret;
}
