// SPDX-License-Identifier: MIT
/*
 * A command is retired by a thread that has waited for it, or else by the callback thread, and
 * never by one that only asks. That thread claims it under the queue's lock, and lets go of the lock
 * to write the log, which may block, and to call the listener and drop the holds, which may run the
 * application's code.
 */
#include <stdlib.h>

#include "core/item.h"
#include "core/job.h"
#include "core/print.h"
#include "core/trace.h"

/* In the order of their claiming. */
struct claims {
	struct core_event *first, **end;
	struct core_sweep counts;
	bool quietly; /* only commands that can retire without the application's code */
	uint64_t quiet_before; /* and which ended before this, so that no finding names them */
};

/* Such a thread must not wait for a retirement, which may be its own. */
static _Thread_local unsigned int retiring;

/* Drops those of an ended command's holds that release nothing. Returns whether that was all. */
static bool let_go_quietly(struct core_event *command, uint64_t before)
{
	if (command->item || command->has_printed || command->fence->end_ns >= before)
		return false;
	if (core_failure_is_reportable(core_fence_status(command)))
		return false;
	while (command->hold_count &&
	       core_ref_put_unless_last(command->holds[command->hold_count - 1]))
		command->hold_count--;
	return !command->hold_count;
}

static void claim(struct core_event *command, struct claims *claims)
{
	if (command->claimed)
		return;
	if (!core_command_has_left_device(command)) {
		claims->counts.left++;
		return;
	}
	CORE_TRACE(end, command);
	if (claims->quietly && !let_go_quietly(command, claims->quiet_before))
		return;
	command->claimed = true;
	command->queue->claimed++;
	SLIST_NEXT(command, next) = NULL;
	*claims->end = command;
	claims->end = &SLIST_NEXT(command, next);
	claims->counts.retired++;
}

static void claim_up_to(struct core_queue *queue, uint64_t seqno, struct claims *claims)
{
	claims->end = &claims->first;
	for (struct core_event *command = TAILQ_FIRST(&queue->commands);
	     command && command->seqno <= seqno; command = TAILQ_NEXT(command, link)) {
		claim(command, claims);
		if (claims->counts.left && !(queue->flags & CORE_QUEUE_OUT_OF_ORDER))
			break;
	}
}

static void let_go(struct core_event *command)
{
	struct core_listener *listener = command->queue->listener;

	if (command->report && listener && listener->notify)
		listener->notify(listener, command->report);
	free(command->report);
	command->report = NULL;
	if (command->fault)
		free(atomic_exchange(&command->fault, NULL));
	core_event_close_fd(command);
	if (command->item)
		core_item_retire(command);
	core_command_drop_holds(command);
}

/* Takes and leaves the lock held. */
static void finish(struct core_queue *queue, const struct claims *claims)
{
	struct core_event *command;

	if (!claims->first)
		return;
	pthread_mutex_unlock(&queue->lock);
	core_findings_deliver(queue->session);
	for (command = claims->first; command; command = SLIST_NEXT(command, next))
		core_failure_log(command);
	for (command = claims->first; command; command = SLIST_NEXT(command, next)) {
		if (command->has_printed)
			core_print_flush();
	}
	retiring++;
	for (command = claims->first; command; command = SLIST_NEXT(command, next))
		let_go(command);
	retiring--;
	pthread_mutex_lock(&queue->lock);
	for (command = claims->first; command; command = SLIST_NEXT(command, next)) {
		TAILQ_REMOVE(&queue->commands, command, link);
		command->outcome = core_fence_status(command);
	}
	queue->session->retirements++;
	pthread_cond_broadcast(&queue->retired);
}

static void put_all(const struct claims *claims)
{
	for (struct core_event *command = claims->first, *next; command; command = next) {
		next = SLIST_NEXT(command, next);
		core_event_put(command);
	}
}

static bool has_retired(struct core_queue *queue, uint64_t seqno, const struct core_event *also)
{
	const struct core_event *oldest = TAILQ_FIRST(&queue->commands);

	return (!oldest || oldest->seqno > seqno) && (!also || also->outcome >= CORE_COMPLETE);
}

void core_retire(struct core_queue *queue, uint64_t seqno, struct core_event *also)
{
	struct claims claims = {};

	pthread_mutex_lock(&queue->lock);
	claim_up_to(queue, seqno, &claims);
	if (also)
		claim(also, &claims);
	finish(queue, &claims);
	while (!retiring && !has_retired(queue, seqno, also))
		pthread_cond_wait(&queue->retired, &queue->lock);
	pthread_mutex_unlock(&queue->lock);
	put_all(&claims);
}

void core_retire_quietly(struct core_queue *queue, uint64_t count)
{
	struct claims claims = { .quietly = true, .quiet_before = core_device_time() };

	core_findings_deliver(queue->session);
	pthread_mutex_lock(&queue->lock);
	if (!TAILQ_EMPTY(&queue->commands))
		claim_up_to(queue, TAILQ_FIRST(&queue->commands)->seqno + count - 1, &claims);
	finish(queue, &claims);
	pthread_mutex_unlock(&queue->lock);
	put_all(&claims);
}

/* Spares a sweep the long list of an out-of-order queue in which nothing has ended. */
static bool has_news(const struct core_queue *queue)
{
	return __atomic_load_n(&queue->handle.status->finished, __ATOMIC_ACQUIRE) > queue->claimed;
}

struct core_sweep core_retire_all(struct core_session *session, bool quietly)
{
	uint64_t now = core_device_time();
	struct core_sweep total = {};
	struct core_queue *queue = NULL;

	core_findings_deliver(session);
	while ((queue = core_queue_next(session, queue))) {
		struct claims claims = { .quietly = quietly, .quiet_before = now };

		/* Staged jobs that have no leader have found the device full. */
		if (!queue->stage.leader)
			core_stage_flush(queue);
		pthread_mutex_lock(&queue->lock);
		if (has_news(queue))
			claim_up_to(queue, UINT64_MAX, &claims);
		else
			claims.counts.left = queue->last_seqno > queue->claimed;
		finish(queue, &claims);
		pthread_mutex_unlock(&queue->lock);
		put_all(&claims);
		total.retired += claims.counts.retired;
		total.left += claims.counts.left;
	}
	return total;
}
