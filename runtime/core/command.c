// SPDX-License-Identifier: MIT
/* What all commands share: their making and their submission. */
#include "core/command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/callback.h"
#include "core/cap.h"
#include "core/job.h"
#include "core/util.h"

#define INLINE_OPS 16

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
}

int core_command_create(const struct core_submit *submit, size_t data_size, struct core_ref *own,
			struct core_event **result)
{
	size_t holds_at = core_align(data_size, sizeof(void *));
	size_t size = holds_at + ((size_t)submit->hold_count + EXTRA_HOLDS) * sizeof(void *);
	struct core_queue *queue = submit->queue;
	struct core_event *command;
	int err;

	if (queue->session->inherited)
		return -ENODEV;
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
	*result = command;
	return 0;
}

/* A wait is latched and a signal rearms, so an event's fence is free as soon as it has ended. */
static int list_ops(const struct core_submit *submit, const struct core_event *command,
		    struct drm_halter_fence_op *ops, struct drm_halter_job *job)
{
	uint32_t count = 0;

	for (unsigned int i = 0; i < submit->wait_count; i++) {
		const struct core_event *event = submit->waits[i];

		if (event->outcome == CORE_COMPLETE)
			continue;
		if (event->session != command->session)
			return -ENODEV;
		ops[count++] = (struct drm_halter_fence_op){
			.pool = event->pool,
			.index = event->index,
			.type = HALTER_FENCE_OP_WAIT,
			.flags = HALTER_FENCE_OP_LATCH,
		};
	}
	ops[count++] = (struct drm_halter_fence_op){
		.pool = command->pool,
		.index = command->index,
		.type = HALTER_FENCE_OP_SIGNAL,
		.flags = HALTER_FENCE_OP_REARM,
	};
	job->fence_ops = HALTER_ARRAY(ops, count);
	return 0;
}

/* Once this succeeds, the command may retire at any moment. */
static int append(struct core_event *command, struct drm_halter_job *job)
{
	struct core_queue *queue = command->queue;
	struct drm_halter_submit args = {
		.jobs = HALTER_ARRAY(job, 1),
		.queue = queue->handle.handle,
	};
	int err;

	if (command->queued_ns)
		command->submitted_ns = core_device_time();
	pthread_mutex_lock(&queue->lock);
	err = queue->aborted_ns ? -ECANCELED : halter_device_submit(queue->session->device, &args);
	if (!err) {
		command->seqno = args.seqno;
		TAILQ_INSERT_TAIL(&queue->commands, command, link);
		queue->last_seqno = args.seqno;
		queue->last_is_brief = command->is_brief;
	}
	pthread_mutex_unlock(&queue->lock);
	return err;
}

static int append_when_room(struct core_event *command, struct drm_halter_job *job)
{
	struct core_session *session = command->session;
	struct core_patience patience = {};
	int err;

	do {
		err = append(command, job);
	} while (core_wait_for_room(session, &patience, err));
	return err == -E2BIG ? -ENOSPC : err;
}

static int submit_job(const struct core_submit *submit, struct core_event *command,
		      struct drm_halter_job *job)
{
	struct drm_halter_fence_op inline_ops[INLINE_OPS], *ops = inline_ops;
	int err;

	if (submit->wait_count >= INLINE_OPS)
		ops = calloc((size_t)submit->wait_count + 1, sizeof(*ops));
	if (!ops)
		return -ENOMEM;
	err = list_ops(submit, command, ops, job) ?: append_when_room(command, job);
	job->fence_ops = (struct drm_halter_array){};
	if (ops != inline_ops)
		free(ops);
	return err;
}

int core_command_submit(const struct core_submit *submit, struct core_event *command,
			struct drm_halter_job *job)
{
	struct core_session *session = command->session;
	int err;

	job->cookie = (uintptr_t)command;
	if (!(submit->queue->flags & CORE_QUEUE_OUT_OF_ORDER))
		job->flags = 0;
	if (!*job->label && submit->call)
		strncat(job->label, submit->call, sizeof(job->label) - 1);
	command->units = job->units;
	command->is_brief = job->units && job->units <= job->grain;
	if (submit->event)
		core_event_get(command);

	err = submit_job(submit, command, job);
	if (err) {
		core_command_drop_holds(command);
		core_pool_return(command);
		core_ref_put(&submit->queue->ref);
		return err;
	}
	if (submit->event)
		*submit->event = command;
	core_callback_ask_sweep(session);
	return 0;
}

int core_enqueue_nop(const struct core_submit *submit, unsigned int order)
{
	struct drm_halter_job job = { .grain = 1 };
	struct core_event *command;

	if (!(order & CORE_AFTER_EARLIER))
		job.flags |= HALTER_JOB_UNORDERED;
	if (order & CORE_BEFORE_LATER)
		job.flags |= HALTER_JOB_BARRIER;
	return core_command_create(submit, 0, NULL, &command) ?:
		       core_command_submit(submit, command, &job);
}
