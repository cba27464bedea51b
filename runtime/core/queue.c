// SPDX-License-Identifier: MIT
#include "core/queue.h"

#include <errno.h>
#include <stdlib.h>

#include "core/executor.h"
#include "core/job.h"

static void release(struct core_ref *ref)
{
	struct core_queue *queue = core_container_of(ref, struct core_queue, ref);
	struct core_session *session = queue->session;

	if (session->inherited)
		return;
	pthread_mutex_lock(&session->lock);
	LIST_REMOVE(queue, link);
	pthread_mutex_unlock(&session->lock);
	halter_device_queue_destroy(session->device, &queue->handle, 0);
	pthread_cond_destroy(&queue->retired);
	pthread_mutex_destroy(&queue->lock);
	free(queue);
}

int core_queue_create(const struct core_device *device, unsigned int flags,
		      struct core_listener *listener, struct core_queue **queue)
{
	struct core_session *session;
	struct core_queue *made;
	int err;

	err = core_session_start(&session);
	if (err)
		return err;
	made = calloc(1, sizeof(*made));
	if (!made)
		return -ENOMEM;
	err = halter_device_queue_create(session->device, CORE_HOST_ENGINE, &made->handle);
	if (err) {
		free(made);
		return err;
	}
	core_ref_init(&made->ref, release);
	made->session = session;
	made->device = device;
	made->listener = listener;
	made->flags = flags;
	pthread_mutex_init(&made->lock, NULL);
	pthread_cond_init(&made->retired, NULL);
	TAILQ_INIT(&made->commands);

	pthread_mutex_lock(&session->lock);
	LIST_INSERT_HEAD(&session->queues, made, link);
	pthread_mutex_unlock(&session->lock);
	*queue = made;
	return 0;
}

void core_queue_destroy(struct core_queue *queue)
{
	core_ref_put(&queue->ref);
}

struct core_queue *core_queue_next(struct core_session *session, struct core_queue *queue)
{
	struct core_queue *next;

	pthread_mutex_lock(&session->lock);
	next = queue ? LIST_NEXT(queue, link) : LIST_FIRST(&session->queues);
	while (next && !core_ref_get_unless_zero(&next->ref))
		next = LIST_NEXT(next, link);
	pthread_mutex_unlock(&session->lock);
	if (queue)
		core_ref_put(&queue->ref);
	return next;
}

int core_queue_await(struct core_queue *queue, uint64_t seqno, bool is_brief)
{
	/* With more outstanding, the wake of a resident is small beside the work. */
	if (is_brief && halter_device_queue_retired(&queue->handle) + 1 == seqno)
		core_executor_help(queue->session, queue->handle.handle, seqno);
	return halter_device_queue_wait(queue->session->device, &queue->handle, seqno,
					HALTER_FOREVER);
}

int core_queue_drain(struct core_queue *queue)
{
	uint64_t seqno;
	bool is_brief;
	int err;

	if (queue->session->inherited)
		return -ENODEV;
	pthread_mutex_lock(&queue->lock);
	seqno = queue->last_seqno;
	is_brief = queue->last_is_brief;
	pthread_mutex_unlock(&queue->lock);

	/* A command may hold the last reference to the owner of the caller's handle. */
	core_ref_get(&queue->ref);
	err = core_queue_await(queue, seqno, is_brief);
	if (!err)
		core_retire(queue, seqno, NULL);
	core_ref_put(&queue->ref);
	return err;
}
