// SPDX-License-Identifier: MIT
#include "core/queue.h"

#include <errno.h>
#include <stdlib.h>

#include "core/cap.h"
#include "core/executor.h"
#include "core/job.h"
#include "core/util.h"

#define THROTTLE_PERCENT 50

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
	pthread_mutex_destroy(&queue->stage.lock);
	pthread_mutex_destroy(&queue->lock);
	free(queue->stage.slots);
	free(queue);
}

static int32_t priority_of(unsigned int flags)
{
	if (flags & CORE_QUEUE_HIGH_PRIORITY)
		return HALTER_PRIORITY_HIGH;
	return flags & CORE_QUEUE_LOW_PRIORITY ? HALTER_PRIORITY_LOW : HALTER_PRIORITY_NORMAL;
}

int core_queue_create(const struct core_device *device, unsigned int flags,
		      struct core_listener *listener, struct core_queue **queue)
{
	struct core_session *session;
	struct core_queue *made;
	int err;

	err = core_session_start_on(device, &session);
	if (err)
		return err;
	made = aligned_alloc(_Alignof(struct core_queue), sizeof(*made));
	if (!made)
		return -ENOMEM;
	*made = (struct core_queue){};
	err = halter_device_queue_create_with(
		session->device, core_engine_of(device->gpu), priority_of(flags),
		flags & CORE_QUEUE_THROTTLED ? THROTTLE_PERCENT : 0, &made->handle);
	if (err) {
		free(made);
		return err;
	}
	core_ref_init(&made->ref, release);
	made->session = session;
	made->device = device;
	made->gpu = device->gpu;
	made->listener = listener;
	made->flags = flags;
	pthread_mutex_init(&made->lock, NULL);
	pthread_mutex_init(&made->stage.lock, NULL);
	pthread_cond_init(&made->retired, NULL);
	TAILQ_INIT(&made->commands);

	pthread_mutex_lock(&session->lock);
	LIST_INSERT_HEAD(&session->queues, made, link);
	pthread_mutex_unlock(&session->lock);
	*queue = made;
	return 0;
}

int core_queue_change(struct core_queue *queue, unsigned int flags)
{
	const unsigned int changes =
		(queue->flags ^ flags) & (CORE_QUEUE_OUT_OF_ORDER | CORE_QUEUE_PROFILING);
	int err = changes & CORE_QUEUE_OUT_OF_ORDER ? core_queue_drain(queue) : 0;

	if (!err)
		queue->flags ^= changes;
	return err;
}

void core_queue_name(struct core_queue *queue, const void *handle)
{
	queue->name = handle;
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

enum core_help core_queue_plan_wait(struct core_queue *queue, uint64_t seqno, bool is_brief)
{
	if (seqno == queue->last_seqno ? core_habit_wait(&queue->habit) :
					 queue->habit.waits_at_once)
		return CORE_HELP_ALL;
	return is_brief ? CORE_HELP_LAST : CORE_HELP_NONE;
}

int core_queue_await(struct core_queue *queue, const struct core_awaited *awaited,
		     enum core_help help, int64_t deadline_ns)
{
	struct core_session *session = queue->session;
	uint64_t seqno = awaited->seqno, retired;

	while ((retired = halter_device_queue_retired(&queue->handle)) < seqno) {
		int64_t due = core_host_waits(session, &queue->vigil, retired, awaited);
		int err;

		if (!deadline_ns)
			return -ETIME;
		due = core_min(due, deadline_ns);
		if (help == CORE_HELP_ALL || (help == CORE_HELP_LAST && retired + 1 == seqno))
			core_executor_help(queue, seqno, due);
		err = halter_device_queue_wait(session->device, &queue->handle, seqno, due);
		if (err != -ETIME || due == deadline_ns)
			return err;
	}
	return 0;
}

void core_queue_forgive(struct core_queue *queue, uint64_t seqno)
{
	pthread_mutex_lock(&queue->lock);
	if (seqno >= queue->chain_seqno)
		queue->chain_seqno = 0;
	pthread_mutex_unlock(&queue->lock);
}

/* The jobs up to @seqno have ended. */
static int tell_failure(struct core_queue *queue, uint64_t seqno)
{
	uint64_t failures = __atomic_load_n(&queue->handle.status->failures, __ATOMIC_RELAXED);
	uint64_t told = queue->failures_told;

	while (told < failures) {
		if (atomic_compare_exchange_weak(&queue->failures_told, &told, failures)) {
			core_queue_forgive(queue, seqno);
			return -EIO;
		}
	}
	return 0;
}

/* Waits for all that has been enqueued. Staged commands may get room only as the others end. */
static int await_all(struct core_queue *queue, struct core_awaited *awaited, int64_t deadline_ns)
{
	struct core_patience patience = {};
	enum core_help help = CORE_HELP_NONE;
	int err;

	do {
		pthread_mutex_lock(&queue->lock);
		err = core_stage_flush(queue);
		awaited->seqno = queue->stage.submitted;
		if (deadline_ns == HALTER_FOREVER)
			help = core_queue_plan_wait(queue, awaited->seqno, queue->last_is_brief);
		pthread_mutex_unlock(&queue->lock);
		err = core_queue_await(queue, awaited, help, deadline_ns) ?: err;
	} while (core_wait_for_room(queue->session, &patience, err));
	return err;
}

static int drain(struct core_queue *queue, struct core_call call, int64_t deadline_ns, bool tells)
{
	struct core_awaited awaited = { .call = call, .queue = queue->handle.handle };
	int err;

	if (queue->session->inherited)
		return -ENODEV;
	/* A command may hold the last reference to the owner of the caller's handle. */
	core_ref_get(&queue->ref);
	err = await_all(queue, &awaited, deadline_ns);
	if (!err)
		core_retire(queue, awaited.seqno, NULL);
	if (!err && tells)
		err = tell_failure(queue, awaited.seqno);
	core_ref_put(&queue->ref);
	return err;
}

int core_queue_drain(struct core_queue *queue)
{
	return drain(queue, (struct core_call){}, HALTER_FOREVER, false);
}

int core_queue_wait(struct core_queue *queue, struct core_call call, uint64_t timeout_ns)
{
	return drain(queue, call, core_deadline(timeout_ns), true);
}

/* Takes @step for each queue that was made with @listener, until one fails. */
static int for_queues_of(const struct core_listener *listener, int (*step)(struct core_queue *))
{
	struct core_session *session = core_session_peek();
	struct core_queue *queue = NULL;
	int err = 0;

	while (session && (queue = core_queue_next(session, queue))) {
		if (queue->listener == listener && !err)
			err = step(queue);
	}
	return err;
}

int core_queue_drain_all(const struct core_listener *listener)
{
	return for_queues_of(listener, core_queue_drain);
}

static int close_queue(struct core_queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	if (!queue->aborted_ns)
		queue->aborted_ns = core_device_time();
	core_stage_depose(queue);
	pthread_mutex_unlock(&queue->lock);
	return 0;
}

static int abort_jobs(struct core_queue *queue)
{
	return halter_device_queue_abort(queue->session->device, &queue->handle);
}

/* A queue that was made meanwhile has not been closed. What is still staged will do no work. */
static int await_jobs(struct core_queue *queue)
{
	if (!queue->aborted_ns)
		return 0;
	return halter_device_queue_wait(queue->session->device, &queue->handle,
					queue->stage.submitted, HALTER_FOREVER);
}

/* One queue's jobs may wait for another's, so each step is taken for all before the next. */
int core_queue_abort_all(const struct core_listener *listener)
{
	int err = for_queues_of(listener, close_queue) ?: for_queues_of(listener, abort_jobs);

	return err ?: for_queues_of(listener, await_jobs);
}
