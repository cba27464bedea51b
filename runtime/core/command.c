// SPDX-License-Identifier: MIT
/* What all commands share: their making and their submission. */
#include "core/command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/callback.h"
#include "core/cap.h"
#include "core/job.h"
#include "core/pace.h"
#include "core/settings.h"
#include "core/trace.h"
#include "core/trap.h"
#include "core/util.h"

#define INLINE_OPS 16

_Static_assert(CORE_MAX_WAITS + 1 == HALTER_MAX_FENCE_OPS, "a command also signals its own event");

/* Besides the submit's: the listener's owner, and the command's own. */
#define EXTRA_HOLDS 2

static void hold(struct core_event *command, struct core_ref *ref)
{
	if (!ref)
		return;
	core_ref_get(ref);
	command->holds[command->hold_count++] = ref;
}

void core_command_drop_holds(struct core_event *command)
{
	while (command->hold_count)
		core_ref_put(command->holds[--command->hold_count]);
	if (command->data != command->inline_data)
		free(command->data);
	command->data = NULL;
	if (command->trace)
		free(command->trace);
	command->trace = NULL;
}

int core_command_create(const struct core_submit *submit, size_t data_size, struct core_ref *own,
			struct core_event **result)
{
	size_t holds_at = core_align(data_size, sizeof(void *));
	size_t size = holds_at + ((size_t)submit->hold_count + EXTRA_HOLDS) * sizeof(void *);
	struct core_queue *queue = submit->queue;
	struct core_event *command;
	int err;

	err = core_pool_take(queue->session, &command);
	if (err)
		return err;
	command->data = command->inline_data;
	if (size > sizeof(command->inline_data) &&
	    posix_memalign(&command->data, HALTER_KERNEL_ALIGN, size)) {
		core_pool_return(command);
		return -ENOMEM;
	}
	command->holds = (struct core_ref **)((char *)command->data + holds_at);
	hold(command, queue->listener ? queue->listener->owner : NULL);
	hold(command, own);
	for (unsigned int i = 0; i < submit->hold_count; i++)
		hold(command, submit->holds[i]);

	core_ref_get(&queue->ref);
	command->queue = queue;
	command->call = submit->call;
	command->call_site = submit->call_site;
	if (queue->flags & CORE_QUEUE_PROFILING)
		command->queued_ns = core_device_time();
	CORE_TRACE(create, command, submit);
	*result = command;
	return 0;
}

void core_command_discard(struct core_event *command)
{
	struct core_queue *queue = command->queue;

	core_command_drop_holds(command);
	core_pool_return(command);
	core_ref_put(&queue->ref);
}

struct drm_halter_job core_command_job(struct core_event *command)
{
	const struct core_device *device = command->queue->device;
	const struct core_plan *plan = &command->plan;
	const char *label =
		plan->kind == CORE_WORK_DISPATCH ? plan->launch.kernel->name : command->call;
	struct drm_halter_job job = {
		.cookie = core_event_cookie(command),
		.units = plan->units,
		.grain = plan->grain,
		.limit_ns = plan->kind == CORE_WORK_DISPATCH ? plan->launch.limit_ns : 0,
		.flags = plan->job_flags,
	};

	if (label)
		strncat(job.label, label, sizeof(job.label) - 1);
	command->units = job.units;
	/* A GPU's executor is given all that is left, and cuts that up itself. */
	if (device->gpu) {
		job.grain = INT64_MAX;
		command->is_brief = job.units;
		return job;
	}
	/* A job for a part of the device has no more slices than the part has units. */
	if (device->units < command->session->units && !plan->job_flags)
		job.grain = core_max(job.grain, core_div_up(job.units, device->units));
	if (plan->kind == CORE_WORK_DISPATCH && core_pace_is_brief(&plan->launch))
		job.flags |= HALTER_JOB_BRIEF;
	command->is_brief = job.units && (job.units <= job.grain || job.flags & HALTER_JOB_BRIEF);
	return job;
}

struct drm_halter_fence_op core_command_signal(const struct core_event *command)
{
	return (struct drm_halter_fence_op){
		.pool = command->pool,
		.index = command->index,
		.type = HALTER_FENCE_OP_SIGNAL,
		.flags = HALTER_FENCE_OP_REARM,
	};
}

/* A wait is latched and a signal rearms, so an event's fence is free as soon as it has ended. */
struct drm_halter_fence_op core_event_wait_op(const struct core_event *event)
{
	return (struct drm_halter_fence_op){
		.pool = event->pool,
		.index = event->index,
		.type = HALTER_FENCE_OP_WAIT,
		.flags = HALTER_FENCE_OP_LATCH,
	};
}

static int list_ops(const struct core_submit *submit, const struct core_event *command,
		    struct drm_halter_fence_op *ops, struct drm_halter_job *job)
{
	uint32_t count = 0;

	for (unsigned int i = 0; i < submit->wait_count; i++) {
		const struct core_event *event = submit->waits[i];
		int err;

		if (event->outcome == CORE_COMPLETE)
			continue;
		if (event->session != command->session)
			return -ENODEV;
		err = core_stage_expose(event);
		if (err)
			return err;
		ops[count++] = core_event_wait_op(event);
	}
	ops[count++] = core_command_signal(command);
	job->fence_ops = HALTER_ARRAY(ops, count);
	return count > HALTER_MAX_FENCE_OPS ? -EMSGSIZE : 0;
}

void core_command_list(struct core_event *command)
{
	struct core_queue *queue = command->queue;

	TAILQ_INSERT_TAIL(&queue->commands, command, link);
	queue->last_seqno = command->seqno;
	queue->last_is_brief = command->is_brief;
	CORE_TRACE(submit, command);
}

/* An executor may look at a command's seqno before the call that submits it has returned. */
static void number_commands(const struct core_batch *batch)
{
	for (uint32_t i = 0; i < batch->count; i++)
		core_cookie_event(batch->jobs[i].cookie)->seqno = batch->queue->last_seqno + 1 + i;
}

static void list_commands(const struct core_batch *batch)
{
	struct core_queue *queue = batch->queue;

	if (batch->is_chained && !queue->chain_seqno)
		queue->chain_seqno = queue->last_seqno + 1;
	for (uint32_t i = 0; i < batch->count; i++) {
		core_command_list(core_cookie_event(batch->jobs[i].cookie));
		if (batch->jobs[i].fence_ops.count > 1)
			queue->last_waiter_seqno = queue->last_seqno;
	}
}

static bool may_lead(const struct core_batch *batch)
{
	const struct core_queue *queue = batch->queue;

	return batch->may_lead &&
	       halter_device_queue_retired(&queue->handle) >= queue->last_waiter_seqno;
}

static bool is_brief(const struct core_batch *batch)
{
	return batch->count == 1 && !(batch->queue->flags & CORE_QUEUE_OUT_OF_ORDER) &&
	       core_cookie_event(batch->jobs->cookie)->is_brief;
}

static int append(const struct core_batch *batch)
{
	struct core_queue *queue = batch->queue;
	bool refuses = core_settings()->deadlock == CORE_DEADLOCK_REFUSE;
	struct drm_halter_submit args = {
		.jobs = HALTER_ARRAY(batch->jobs, batch->count),
		.queue = queue->handle.handle,
		.flags = refuses ? HALTER_SUBMIT_REFUSE_RING : 0,
	};
	int err = -ECANCELED;

	pthread_mutex_lock(&queue->lock);
	if (batch->is_chained && queue->chain_seqno)
		batch->jobs->flags |= HALTER_JOB_INHERIT_ERROR;
	else
		batch->jobs->flags &= ~HALTER_JOB_INHERIT_ERROR;
	number_commands(batch);
	args.wake_ns = core_habit_submit(&queue->habit, is_brief(batch));
	if (!queue->aborted_ns)
		err = core_stage_pass(queue, &args, !args.wake_ns && may_lead(batch));
	if (!err)
		list_commands(batch);
	pthread_mutex_unlock(&queue->lock);
	if (args.ring_length || err == -EDEADLK)
		core_findings_deliver(queue->session);
	return err;
}

int core_batch_submit(const struct core_batch *batch)
{
	struct core_session *session = batch->queue->session;
	struct core_patience patience = {};
	int err;

	do {
		err = append(batch);
	} while (core_wait_for_room(session, &patience, err));
	if (!err)
		core_callback_keep_sweeping(session);
	return err == -E2BIG ? -ENOSPC : err;
}

int core_command_submit(const struct core_submit *submit, struct drm_halter_job *job,
			uint32_t count)
{
	struct core_event *command = core_cookie_event(job->cookie);
	struct drm_halter_fence_op inline_ops[INLINE_OPS], *ops = inline_ops;
	struct core_batch batch = { .queue = submit->queue, .jobs = job, .count = count };
	int err;

	if (submit->wait_count >= INLINE_OPS)
		ops = calloc((size_t)submit->wait_count + 1, sizeof(*ops));
	if (!ops)
		return -ENOMEM;
	if (command->queued_ns)
		command->submitted_ns = core_device_time();
	err = list_ops(submit, command, ops, job) ?: core_batch_submit(&batch);
	job->fence_ops = (struct drm_halter_array){};
	if (ops != inline_ops)
		free(ops);
	return err;
}

/* For an ordered job with units, which has no waits. */
static int submit_plain(struct core_event *command, struct drm_halter_job *job)
{
	struct core_batch batch = { command->queue, job, .count = 1, .may_lead = true };
	struct drm_halter_fence_op signal = core_command_signal(command);

	if (command->queued_ns)
		command->submitted_ns = core_device_time();
	if (core_stage_add(command->queue, job))
		return 0;
	job->fence_ops = HALTER_ARRAY(&signal, 1);
	return core_batch_submit(&batch);
}

/* @order is the job's flags in an out-of-order queue. */
static int enqueue(const struct core_submit *submit, const struct core_work *work, uint32_t order)
{
	struct core_queue *queue = submit->queue;
	struct core_asker asker = { queue->device, queue->listener, submit->call };
	struct drm_halter_job job;
	struct core_event *command;
	struct core_plan plan;
	int err;

	if (queue->session->inherited)
		return -ENODEV;
	err = core_plan_make(&asker, work, &plan);
	if (err)
		return err;
	err = core_command_create(submit, plan.data_size, core_plan_owner(&plan), &command);
	if (err)
		return err;
	command->plan = plan;
	core_plan_store(&command->plan, command->data);

	job = core_command_job(command);
	if (queue->flags & CORE_QUEUE_OUT_OF_ORDER)
		job.flags |= order;
	if (plan.kind == CORE_WORK_DISPATCH && !queue->device->gpu)
		core_traps_arm();
	if (submit->event)
		core_event_get(command);
	if (submit->wait_count || job.flags & ~HALTER_JOB_BRIEF || !job.units)
		err = core_command_submit(submit, &job, 1);
	else
		err = submit_plain(command, &job);
	if (err)
		core_command_discard(command);
	else if (submit->event)
		*submit->event = command;
	return err;
}

int core_enqueue_dispatch(const struct core_submit *submit, const struct core_dispatch *dispatch)
{
	struct core_work work = { .kind = CORE_WORK_DISPATCH, .dispatch = dispatch };

	return enqueue(submit, &work, HALTER_JOB_UNORDERED);
}

int core_enqueue_copy(const struct core_submit *submit, const struct core_copy *copy)
{
	struct core_work work = { .kind = CORE_WORK_COPY, .copy = copy };

	return enqueue(submit, &work, HALTER_JOB_UNORDERED);
}

int core_enqueue_fill(const struct core_submit *submit, void *to, size_t size, const void *pattern,
		      size_t pattern_size)
{
	struct core_fill fill = { to, size, pattern, pattern_size };
	struct core_work work = { .kind = CORE_WORK_FILL, .fill = &fill };

	if (!pattern_size || size % pattern_size)
		return -EINVAL;
	return enqueue(submit, &work, HALTER_JOB_UNORDERED);
}

int core_enqueue_nop(const struct core_submit *submit, unsigned int order)
{
	struct core_work work = { .kind = CORE_WORK_NONE };

	return enqueue(submit, &work,
		       (order & CORE_AFTER_EARLIER ? 0 : HALTER_JOB_UNORDERED) |
			       (order & CORE_BEFORE_LATER ? HALTER_JOB_BARRIER : 0));
}
