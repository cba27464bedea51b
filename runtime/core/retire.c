// SPDX-License-Identifier: MIT
/*
 * A command is retired by the first thread to find that it has ended: one that waits or asks, or
 * else the callback thread. That thread claims it under the queue's lock, and lets go of the lock
 * to call the listener and drop the holds, since both may run the application's code.
 */
#include <stdlib.h>
#include <time.h>

#include "core/file.h"
#include "core/job.h"
#include "core/settings.h"

/* In the order of their claiming. */
struct claims {
	struct core_event *first, **end;
	struct core_sweep counts;
};

/* Such a thread must not wait for a retirement, which may be its own. */
static _Thread_local unsigned int retiring;

static char *describe_timeout(const struct core_event *command, const char *origin)
{
	const struct core_launch *launch = &command->launch;
	char limit[32];

	core_format_duration(limit, sizeof(limit), launch->limit_ns);
	return core_format("kernel '%s' was stopped at its limit of %s%s; %s", launch->kernel->name,
			   limit, launch->limit_is_default ? " (HALTER_TIMEOUT)" : "", origin);
}

/* Returns the text for the listener, if the command's end needs a report. */
static char *log_failure(const struct core_event *command, enum core_status status)
{
	bool timed_out = status == CORE_FAILED_TIMEOUT;
	char *origin, *message, *text;
	char site[512];

	if (!timed_out && status != CORE_FAILED_DEVICE)
		return NULL;
	core_describe_site(site, sizeof(site), command->call_site);
	origin = core_format("enqueued by %s%s%s", command->call ?: "the application",
			     *site ? ", called from " : "", site);
	if (!origin)
		return NULL;
	if (timed_out)
		message = describe_timeout(command, origin);
	else
		message = core_format("the device had no memory to run a command; %s", origin);
	text = core_report_to_log(timed_out ? CORE_REPORT_TIMEOUT : CORE_REPORT_ERROR,
				  message ?: origin);
	free(message);
	free(origin);
	return text;
}

/* The log is written here, so that whoever takes the lock next knows that it has been. */
static void claim(struct core_event *command, struct claims *claims)
{
	enum core_status status;

	if (command->claimed)
		return;
	status = core_fence_status(command);
	if (status < CORE_COMPLETE) {
		claims->counts.left++;
		return;
	}
	command->claimed = true;
	if (!command->report)
		command->report = log_failure(command, status);
	SLIST_NEXT(command, next) = NULL;
	*claims->end = command;
	claims->end = &SLIST_NEXT(command, next);
	claims->counts.retired++;
}

static void claim_up_to(struct core_queue *queue, uint64_t seqno, struct claims *claims)
{
	*claims = (struct claims){ .end = &claims->first };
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
	core_command_drop_holds(command);
}

/* Takes and leaves the lock held. */
static void finish(struct core_queue *queue, const struct claims *claims)
{
	struct core_event *command;

	if (!claims->first)
		return;
	pthread_mutex_unlock(&queue->lock);
	retiring++;
	for (command = claims->first; command; command = SLIST_NEXT(command, next))
		let_go(command);
	retiring--;
	pthread_mutex_lock(&queue->lock);
	for (command = claims->first; command; command = SLIST_NEXT(command, next)) {
		TAILQ_REMOVE(&queue->commands, command, link);
		command->outcome = core_fence_status(command);
	}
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
	struct claims claims;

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

/* Trades the reference on @queue, which may be NULL, for one on the next. */
static struct core_queue *next_queue(struct core_session *session, struct core_queue *queue)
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

struct core_sweep core_retire_all(struct core_session *session)
{
	struct core_sweep total = {};
	struct core_queue *queue = NULL;
	struct claims claims;

	while ((queue = next_queue(session, queue))) {
		pthread_mutex_lock(&queue->lock);
		claim_up_to(queue, UINT64_MAX, &claims);
		finish(queue, &claims);
		pthread_mutex_unlock(&queue->lock);
		put_all(&claims);
		total.retired += claims.counts.retired;
		total.left += claims.counts.left;
	}
	return total;
}

static void log_unclaimed(struct core_queue *queue)
{
	for (struct core_event *command = TAILQ_FIRST(&queue->commands); command;
	     command = TAILQ_NEXT(command, link)) {
		if (!command->claimed && !command->report)
			command->report = log_failure(command, core_fence_status(command));
	}
}

/*
 * The callback thread may be behind when the process exits. The application is past being called,
 * so only the log is written. exit() may come from a signal handler that has interrupted the holder
 * of a lock, hence the deadline.
 */
__attribute__((destructor)) static void log_at_exit(void)
{
	struct core_session *session = core_session_peek();
	struct timespec deadline = { .tv_sec = time(NULL) + 2 };

	if (!session || pthread_mutex_timedlock(&session->lock, &deadline))
		return;
	for (struct core_queue *queue = LIST_FIRST(&session->queues); queue;
	     queue = LIST_NEXT(queue, link)) {
		if (pthread_mutex_timedlock(&queue->lock, &deadline))
			continue;
		log_unclaimed(queue);
		pthread_mutex_unlock(&queue->lock);
	}
	pthread_mutex_unlock(&session->lock);
}
