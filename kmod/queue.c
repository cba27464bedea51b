// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Queues
 *
 * A queue lists its unfinished jobs in order of submission. An ordered job goes when it is the
 * first, and an unordered one when no barrier is left before it. Two pointers in each job, to the
 * barrier before it and to the ordered job after it, stand for all of that order, and each is set
 * and cleared once. So a job costs the same however long its queue is.
 */

#include <linux/errno.h>
#include <linux/nospec.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "client.h"
#include "ioctl.h"
#include "job.h"
#include "queue.h"

static void queue_release(struct halter_object *object)
{
	struct halter_queue *queue = container_of(object, struct halter_queue, object);

	list_del(&queue->rest_node);
	list_del(&queue->client_node);
	kfree(queue);
}

static const struct halter_object_kind queue_kind = { .release = queue_release, .is_queue = true };

struct halter_queue *halter_queue_find(struct halter_client *client, u32 handle)
{
	struct halter_object *object = halter_object_find(client, handle, &queue_kind);

	return object ? container_of(object, struct halter_queue, object) : NULL;
}

static bool job_is_ordered(const struct halter_job *job)
{
	return !(job->flags & HALTER_JOB_UNORDERED);
}

static struct halter_job *job_before(struct halter_job *job)
{
	return list_is_first(&job->node, &job->queue->jobs) ? NULL : list_prev_entry(job, node);
}

static struct halter_job *job_after(struct halter_job *job)
{
	return list_is_last(&job->node, &job->queue->jobs) ? NULL : list_next_entry(job, node);
}

/* Steps through the jobs that queue order makes @job wait for directly, from a NULL @previous. */
struct halter_job *halter_queue_blocker(struct halter_job *job, struct halter_job *previous)
{
	struct halter_job *blocker;

	if (!job_is_ordered(job))
		return previous ? NULL : job->barrier;

	blocker = job_before(previous ?: job);
	return blocker && blocker->next_ordered == job ? blocker : NULL;
}

/* Steps likewise through the jobs whose barrier is @job. */
struct halter_job *halter_queue_behind_barrier(struct halter_job *job, struct halter_job *previous)
{
	struct halter_job *next = job_after(previous ?: job);

	return next && next->barrier == job ? next : NULL;
}

/* Moves the job from its batch to the end of @queue. */
void halter_queue_append(struct halter_queue *queue, struct halter_job *job)
{
	struct halter_job *earlier = job;

	halter_object_get(&queue->object);
	job->queue = queue;
	job->seqno = ++queue->seqno;
	list_move_tail(&job->node, &queue->jobs);

	job->barrier = queue->barrier;
	if (job->flags & HALTER_JOB_BARRIER)
		queue->barrier = job;

	if (!job_is_ordered(job))
		return;
	job->follows_failure = queue->failed;
	queue->failed = false;
	while ((earlier = job_before(earlier)) && !earlier->next_ordered)
		earlier->next_ordered = job;
}

/* Undoes the last halter_queue_append(). */
void halter_queue_unappend(struct halter_job *job)
{
	struct halter_queue *queue = job->queue;
	struct halter_job *earlier = NULL;

	if (job_is_ordered(job)) {
		while ((earlier = halter_queue_blocker(job, earlier)))
			earlier->next_ordered = NULL;
		queue->failed = job->follows_failure;
	}
	queue->barrier = job->barrier;
	queue->seqno--;
	list_del_init(&job->node);
	halter_object_put(&queue->object);
}

bool halter_queue_holds(const struct halter_job *job)
{
	if (job_is_ordered(job))
		return !list_is_first(&job->node, &job->queue->jobs);
	return job->barrier;
}

static void queue_lift_barrier(struct halter_job *barrier)
{
	struct halter_job *job = NULL;

	while ((job = halter_queue_behind_barrier(barrier, job))) {
		job->barrier = NULL;
		halter_job_poke(job);
	}
	if (barrier->queue->barrier == barrier)
		barrier->queue->barrier = NULL;
}

static void queue_record_failure(struct halter_queue *queue, struct halter_job *job)
{
	WRITE_ONCE(queue->status->failures, queue->status->failures + 1);
	if (job->next_ordered)
		job->next_ordered->follows_failure = true;
	else
		queue->failed = true;
}

/* Takes a finished job out of its queue, which it must not touch afterwards. */
void halter_queue_retire(struct halter_job *job)
{
	struct halter_queue *queue = job->queue;
	u64 retired = queue->seqno;
	struct halter_job *first;

	lockdep_assert_held(&job->client->dev->lock);

	if (job->error)
		queue_record_failure(queue, job);
	if (job->flags & HALTER_JOB_BARRIER)
		queue_lift_barrier(job);
	list_del(&job->node);

	first = list_first_entry_or_null(&queue->jobs, struct halter_job, node);
	if (first) {
		retired = first->seqno - 1;
		halter_job_poke(first);
	}
	/* A client that loads this with acquire ordering sees the jobs' work and their fences. */
	smp_store_release(&queue->status->retired, retired);
	/* Likewise. */
	smp_store_release(&queue->status->finished, queue->status->finished + 1);
	halter_wake(&queue->sleepers, retired);

	job->queue_handle = queue->object.handle;
	job->queue = NULL;
	halter_object_put(&queue->object);
}

/* Failed jobs can stay queued for long, so each is visited only by the first abort. */
void halter_queue_abort(struct halter_queue *queue)
{
	struct halter_job *job, *first = NULL;

	list_for_each_entry_reverse(job, &queue->jobs, node) {
		if (job->seqno <= queue->aborted)
			break;
		first = job;
	}
	queue->aborted = queue->seqno;

	for (job = first; job; job = job_after(job)) {
		halter_job_fail(job, HALTER_ERROR_ABORTED);
		cond_resched();
	}
}

static int queue_wait(struct halter_queue *queue, u64 seqno, s64 deadline_ns)
{
	int ret = 0;

	if (seqno > queue->seqno)
		return -EINVAL;

	halter_object_get(&queue->object);
	while (queue->status->retired < seqno && !ret)
		ret = halter_client_sleep(queue->object.client, &queue->sleepers, seqno,
					  deadline_ns);
	halter_object_put(&queue->object);
	return ret;
}

static int queue_add(struct halter_queue *queue, struct drm_halter_queue_create *args)
{
	struct halter_client *client = queue->object.client;
	int ret = halter_client_lock(client);

	if (ret)
		return ret;

	ret = halter_object_add(&queue->object, &args->handle, &args->map_offset);
	if (!ret)
		list_add_tail(&queue->client_node, &client->queues);
	halter_client_unlock(client);
	return ret;
}

int halter_queue_create_ioctl(struct halter_client *client, struct drm_halter_queue_create *args)
{
	struct halter_runqueue *runqueue;
	struct halter_queue *queue;
	int ret;

	if (args->flags || args->pad || !halter_priority_is_valid(args->priority) ||
	    args->throttle > HALTER_MAX_THROTTLE)
		return -EINVAL;

	runqueue = halter_engine_lookup(client, args->engine);
	if (!runqueue)
		return -ENOENT;

	queue = kzalloc(sizeof(*queue), HALTER_GFP);
	if (!queue)
		return -ENOMEM;

	ret = halter_object_init(&queue->object, &queue_kind, client, sizeof(*queue->status));
	if (ret)
		goto err_free;

	queue->status = queue->object.area->memory;
	queue->runqueue = runqueue;
	queue->level = array_index_nospec(HALTER_LEVEL(args->priority), HALTER_LEVELS);
	queue->throttle = args->throttle;
	INIT_LIST_HEAD(&queue->rest_node);
	INIT_LIST_HEAD(&queue->jobs);
	INIT_LIST_HEAD(&queue->sleepers);
	INIT_LIST_HEAD(&queue->ready);
	INIT_LIST_HEAD(&queue->runqueue_node);

	ret = queue_add(queue, args);
	if (ret)
		goto err_fini;
	return 0;

err_fini:
	halter_object_fini(&queue->object);
err_free:
	kfree(queue);
	return ret;
}

static int queue_end(struct halter_client *client, u32 handle, bool abort, bool destroy)
{
	struct halter_queue *queue;
	int ret;

	ret = halter_client_lock(client);
	if (ret)
		return ret;

	queue = halter_queue_find(client, handle);
	if (!queue) {
		ret = -ENOENT;
		goto out_unlock;
	}

	if (abort)
		halter_queue_abort(queue);
	if (destroy)
		halter_object_remove(&queue->object);
out_unlock:
	halter_client_unlock(client);
	return ret;
}

int halter_queue_destroy_ioctl(struct halter_client *client, struct drm_halter_destroy *args)
{
	if (args->flags & ~HALTER_QUEUE_DESTROY_ABORT)
		return -EINVAL;
	return queue_end(client, args->handle, args->flags & HALTER_QUEUE_DESTROY_ABORT, true);
}

int halter_queue_abort_ioctl(struct halter_client *client, struct drm_halter_destroy *args)
{
	return args->flags ? -EINVAL : queue_end(client, args->handle, true, false);
}

int halter_queue_wait_ioctl(struct halter_client *client, struct drm_halter_queue_wait *args)
{
	struct halter_queue *queue;
	int ret;

	if (args->flags || args->deadline_ns < 0)
		return -EINVAL;

	ret = halter_client_lock(client);
	if (ret)
		return ret;

	queue = halter_queue_find(client, args->queue);
	ret = queue ? queue_wait(queue, args->seqno, args->deadline_ns) : -ENOENT;
	halter_client_unlock(client);
	return ret;
}
