// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Executors
 *
 * The driver runs no client code. A client's own threads do, each through an executor, with one
 * call in a loop that reports how the last slice ended and fetches the next. The driver's only way
 * to reach a running slice is the executor's stop word.
 */

#include <linux/errno.h>
#include <linux/ktime.h>
#include <linux/limits.h>
#include <linux/minmax.h>
#include <linux/nospec.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "client.h"
#include "executor.h"
#include "ioctl.h"
#include "job.h"
#include "overtime.h"
#include "queue.h"

static struct halter_executor *to_executor(struct halter_object *object)
{
	return container_of(object, struct halter_executor, object);
}

static void executor_release(struct halter_object *object)
{
	struct halter_executor *executor = to_executor(object);

	kvfree(executor->spare_clocks);
	kfree(executor->spare_parked);
	kfree(executor->spare_tail);
	kfree(executor);
}

static const struct halter_object_kind executor_kind = { .release = executor_release };

/* On success the caller holds the device lock. */
static int executor_lock(struct halter_client *client, u32 handle,
			 struct halter_executor **executor)
{
	struct halter_object *object;
	int ret = halter_client_lock(client);

	if (ret)
		return ret;

	object = halter_object_find(client, handle, &executor_kind);
	if (!object) {
		halter_client_unlock(client);
		return -ENOENT;
	}
	*executor = to_executor(object);
	return 0;
}

static struct halter_cu *runqueue_choose_cu(struct halter_runqueue *runqueue, u32 wanted)
{
	struct halter_engine *engine = runqueue->engine;
	struct halter_cu *best = NULL;

	for (u32 i = 0; i < engine->nr_cus; i++) {
		struct halter_cu *cu = &engine->cus[i];

		if (runqueue->seats[i].resident || (wanted != HALTER_CU_ANY && wanted != i))
			continue;
		if (!best || cu->nr_residents < best->nr_residents)
			best = cu;
	}
	return best;
}

static int executor_add(struct halter_executor *executor, struct drm_halter_executor_create *args)
{
	struct halter_runqueue *runqueue = executor->runqueue;
	struct halter_client *client = executor->object.client;
	int ret = halter_client_lock(client);

	if (ret)
		return ret;

	if (!(args->flags & HALTER_EXECUTOR_GUEST)) {
		executor->cu = runqueue_choose_cu(runqueue, args->cu);
		if (!executor->cu) {
			ret = -EBUSY;
			goto out_unlock;
		}
	}

	ret = halter_object_add(&executor->object, &args->handle, &args->map_offset);
	if (!ret && executor->cu) {
		args->cu = executor->cu->id;
		executor->seat = &runqueue->seats[args->cu];
		executor->seat->resident = executor;
		runqueue->nr_residents++;
		executor->cu->nr_residents++;
	}
out_unlock:
	halter_client_unlock(client);
	return ret;
}

int halter_executor_create_ioctl(struct halter_client *client,
				 struct drm_halter_executor_create *args)
{
	struct drm_halter_executor_status *status;
	struct halter_executor *executor;
	struct halter_runqueue *runqueue;
	int ret;

	if (args->flags & ~HALTER_EXECUTOR_GUEST)
		return -EINVAL;

	runqueue = halter_engine_lookup(client, args->engine);
	if (!runqueue)
		return -ENOENT;
	if (args->cu != HALTER_CU_ANY &&
	    (args->flags & HALTER_EXECUTOR_GUEST || args->cu >= runqueue->engine->nr_cus))
		return -EINVAL;

	executor = kzalloc(sizeof(*executor), HALTER_GFP);
	if (!executor)
		return -ENOMEM;

	ret = halter_object_init(&executor->object, &executor_kind, client, sizeof(*status));
	if (ret)
		goto err_free;

	status = executor->object.area->memory;
	executor->slice.stop = &status->stop;
	halter_overtime_init(&executor->slice);
	executor->runqueue = runqueue;
	INIT_LIST_HEAD(&executor->idle_node);
	INIT_LIST_HEAD(&executor->sleeper);

	ret = executor_add(executor, args);
	if (ret)
		goto err_fini;
	return 0;

err_fini:
	halter_object_fini(&executor->object);
err_free:
	kfree(executor);
	return ret;
}

static void executor_retire(struct halter_executor *executor)
{
	if (executor->retired)
		return;

	executor->retired = true;
	if (executor->cu) {
		executor->seat->resident = NULL;
		executor->runqueue->nr_residents--;
		executor->cu->nr_residents--;
		halter_sched_vacate(executor->seat);
	}
	if (executor->slice.job)
		halter_slice_stop(&executor->slice, HALTER_STOP_YIELD);
	halter_wake(executor->serving ? &executor->serving->sleepers : &executor->sleeper, U64_MAX);
}

/* The client has ended and its jobs have failed. Stop words stay set, for threads that live on. */
void halter_executor_evict_all(struct halter_client *client)
{
	struct halter_object *object;
	unsigned long handle;

	lockdep_assert_held(&client->dev->lock);

	xa_for_each(&client->objects, handle, object) {
		struct halter_executor *executor;

		if (object->kind != &executor_kind)
			continue;

		executor = to_executor(object);
		executor_retire(executor);
		if (executor->slice.job) {
			halter_sched_put(executor, HALTER_OUTCOME_FAILED, 0);
			halter_sched_offer(executor->slice.cu);
		}
	}
}

static int executor_dismiss(struct halter_client *client, const struct drm_halter_destroy *args,
			    bool destroy)
{
	struct halter_executor *executor;
	int ret;

	if (args->flags)
		return -EINVAL;

	ret = executor_lock(client, args->handle, &executor);
	if (ret)
		return ret;

	if (destroy && (executor->in_call || executor->slice.job)) {
		ret = -EBUSY;
		goto out_unlock;
	}

	executor_retire(executor);
	if (destroy)
		halter_object_remove(&executor->object);
out_unlock:
	halter_client_unlock(client);
	return ret;
}

int halter_executor_retire_ioctl(struct halter_client *client, struct drm_halter_destroy *args)
{
	return executor_dismiss(client, args, false);
}

int halter_executor_destroy_ioctl(struct halter_client *client, struct drm_halter_destroy *args)
{
	return executor_dismiss(client, args, true);
}

static bool executor_is_stocked(const struct halter_executor *executor)
{
	return executor->spare_tail && executor->spare_parked && executor->spare_clocks;
}

/* Allocates without the lock, so that a client short of memory holds nobody else up. */
static int executor_restock(struct halter_executor *executor)
{
	struct halter_client *client = executor->object.client;
	struct halter_parked *parked;
	struct halter_range *tail;
	u64 *clocks;

	if (executor_is_stocked(executor))
		return 0;

	halter_client_unlock(client);
	tail = kzalloc(sizeof(*tail), HALTER_GFP);
	parked = kzalloc(sizeof(*parked), HALTER_GFP);
	clocks = kvcalloc(executor->runqueue->engine->nr_cus, sizeof(*clocks), HALTER_GFP);
	halter_dev_lock(client->dev);

	if (!executor->spare_tail)
		swap(executor->spare_tail, tail);
	if (!executor->spare_parked)
		swap(executor->spare_parked, parked);
	if (!executor->spare_clocks)
		swap(executor->spare_clocks, clocks);
	kvfree(clocks);
	kfree(parked);
	kfree(tail);

	if (client->ended)
		return -ESHUTDOWN;
	return executor_is_stocked(executor) ? 0 : -ENOMEM;
}

static bool outcome_fits(const struct halter_slice *slice, u32 outcome, u64 done)
{
	if (!slice->job)
		return outcome == HALTER_OUTCOME_NONE && !done;

	switch (outcome) {
	case HALTER_OUTCOME_RAN:
		return done <= slice->count;
	case HALTER_OUTCOME_PARKED:
		return done < slice->count;
	case HALTER_OUTCOME_COUNTED:
		return slice->type == HALTER_SLICE_COUNT;
	case HALTER_OUTCOME_FAILED:
		return !done;
	default:
		return false;
	}
}

/* Finds the queue that a guest is to serve. It stays NULL for any other call. */
static int next_find_queue(struct halter_executor *executor,
			   const struct drm_halter_executor_next *args, struct halter_queue **queue)
{
	if (executor->cu || args->flags & HALTER_NEXT_LEAVE)
		return args->queue || args->seqno ? -EINVAL : 0;

	*queue = halter_queue_find(executor->object.client, args->queue);
	if (!*queue)
		return -ENOENT;
	if ((*queue)->runqueue != executor->runqueue || args->seqno > (*queue)->seqno)
		return -EINVAL;
	return 0;
}

/* Returns the CU at which the slice was, if there was one. */
static struct halter_cu *executor_report(struct halter_executor *executor,
					 struct drm_halter_executor_next *args)
{
	if (!executor->slice.job)
		return NULL;

	halter_sched_put(executor, args->outcome, args->done);
	WRITE_ONCE(*executor->slice.stop, HALTER_STOP_NONE);
	args->outcome = HALTER_OUTCOME_NONE;
	args->done = 0;
	halter_job_settle(executor->object.client->dev);
	return executor->slice.cu;
}

static int resident_fetch(struct halter_executor *executor, s64 deadline_ns)
{
	int ret = 0;

	list_add_tail(&executor->line_node, &executor->cu->line);
	while (!ret && !executor->retired && !halter_sched_take(executor))
		ret = halter_sched_idle(executor, deadline_ns);
	list_del(&executor->line_node);

	halter_sched_offer(executor->cu);
	return ret;
}

static int guest_sleep(struct halter_executor *guest, struct halter_queue *queue,
		       const struct drm_halter_executor_next *args)
{
	int ret = 0;

	guest->serving = queue;
	while (!ret && !guest->retired && queue->status->retired < args->seqno)
		ret = halter_client_sleep(queue->object.client, &queue->sleepers, args->seqno,
					  args->deadline_ns);
	guest->serving = NULL;
	return ret;
}

static int executor_fetch(struct halter_executor *executor, struct halter_cu *freed,
			  struct halter_queue *queue, const struct drm_halter_executor_next *args)
{
	bool leaves = executor->retired || args->flags & HALTER_NEXT_LEAVE;
	bool waits;

	if (!leaves && !queue)
		return resident_fetch(executor, args->deadline_ns);

	waits = !leaves && queue->status->retired < args->seqno &&
		!halter_sched_take_guest(executor, freed, queue, args->seqno);
	if (freed)
		halter_sched_offer(freed);
	return waits ? guest_sleep(executor, queue, args) : 0;
}

static void next_describe(struct drm_halter_executor_next *args, const struct halter_slice *slice)
{
	args->type = slice->job ? slice->type : HALTER_SLICE_NONE;
	args->cookie = slice->job ? slice->job->cookie : 0;
	args->first = slice->job ? slice->first : 0;
	args->count = slice->job ? slice->count : 0;
	args->cu = slice->job ? slice->cu->id : 0;
	args->slot = slice->job ? slice->slot : 0;
}

static int executor_next(struct halter_executor *executor, struct drm_halter_executor_next *args)
{
	struct halter_queue *queue = NULL;
	struct halter_cu *freed;
	int ret;

	ret = executor_restock(executor) ?: next_find_queue(executor, args, &queue);
	if (ret)
		return ret;
	if (!outcome_fits(&executor->slice, args->outcome, args->done))
		return -EINVAL;

	if (queue)
		halter_object_get(&queue->object);
	halter_promise_set(&executor->runqueue->promise, 0);
	freed = executor_report(executor, args);
	ret = executor_fetch(executor, freed, queue, args);
	if (queue)
		halter_object_put(&queue->object);

	next_describe(args, &executor->slice);
	if (executor->retired)
		return -ESHUTDOWN;
	return ret == -ETIME ? 0 : ret;
}

/*
 * A slice ends when its executor comes to report it, however long others then keep the device lock.
 * The array's own lock keeps the executor alive meanwhile.
 */
static void executor_stamp_report(struct halter_client *client, u32 handle)
{
	struct halter_object *object;

	xa_lock(&client->objects);
	object = xa_load(&client->objects, handle);
	if (object && object->kind == &executor_kind)
		WRITE_ONCE(to_executor(object)->slice.report_ns, ktime_get_ns());
	xa_unlock(&client->objects);
}

static u64 blocked_signals(void)
{
	sigset_t none, blocked;
	u64 mask;

	sigemptyset(&none);
	sigprocmask(SIG_BLOCK, &none, &blocked);
	memcpy(&mask, &blocked, sizeof(mask));
	return mask;
}

int halter_executor_next_ioctl(struct halter_client *client, struct drm_halter_executor_next *args)
{
	struct halter_executor *executor;
	int ret;

	if (args->flags & ~(HALTER_NEXT_LEAVE | HALTER_NEXT_SIGMASK) || args->pad ||
	    args->deadline_ns < 0)
		return -EINVAL;

	if (args->flags & HALTER_NEXT_SIGMASK)
		args->sigmask = blocked_signals();
	if (args->outcome != HALTER_OUTCOME_NONE)
		executor_stamp_report(client, args->executor);
	ret = executor_lock(client, args->executor, &executor);
	if (ret)
		return ret;

	if (executor->in_call) {
		ret = -EBUSY;
	} else {
		executor->in_call = true;
		ret = executor_next(executor, args);
		executor->in_call = false;
	}
	WRITE_ONCE(executor->slice.report_ns, 0);
	halter_client_unlock(client);
	return ret;
}
