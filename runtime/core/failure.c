// SPDX-License-Identifier: MIT
/*
 * The log's account of a command that has failed. It is written once, by the first thread that
 * comes upon the failure. Others wait for that thread, which runs none of the application's code.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "core/diagnosis.h"
#include "core/fault.h"
#include "core/gpu/run.h"
#include "core/job.h"
#include "core/settings.h"
#include "core/site.h"
#include "core/text.h"
#include "core/trace.h"

/* Any other failure is the application's own doing, or follows from one that has been reported. */
bool core_failure_is_reportable(enum core_status status)
{
	return status == CORE_FAILED_TIMEOUT || status == CORE_FAILED_DEVICE;
}

static void say_timeout(struct core_text *text, const struct core_launch *launch)
{
	char limit[32];

	core_format_duration(limit, sizeof(limit), launch->limit_ns);
	core_text_add(text, "kernel '%s' was stopped at its limit of %s%s", launch->kernel->name,
		      limit, launch->limit_is_default ? " (HALTER_TIMEOUT)" : "");
}

static enum core_report_kind kind_of(const struct core_event *command)
{
	if (core_fence_status(command) == CORE_FAILED_TIMEOUT)
		return CORE_REPORT_TIMEOUT;
	return command->fault || command->has_lost_gpu ? CORE_REPORT_FAULT : CORE_REPORT_ERROR;
}

static void describe(struct core_text *text, const struct core_event *command)
{
	enum core_report_kind kind = kind_of(command);
	struct core_origin origin;
	char site[512];

	if (kind == CORE_REPORT_TIMEOUT)
		say_timeout(text, &command->plan.launch);
	else if (command->gpu_result)
		core_gpu_describe_failure(text, command);
	else if (kind == CORE_REPORT_FAULT)
		core_fault_describe(text, &command->plan.launch, command->fault);
	else
		core_text_add(text, "the device had no memory to run a command");
	core_command_origin(command, &origin);
	core_describe_site(site, sizeof(site), origin.call.site);
	core_text_add(text, "; %s by %s%s%s", origin.list ? "appended" : "enqueued",
		      origin.call.name ?: "the application", *site ? ", called from " : "", site);
	if (origin.list)
		core_text_detail(text, ", as command %" PRIu64 " of list %p", origin.position,
				 origin.list);
}

/* Returns the text for the listener. The same failure with other details is a repeat. */
static char *write_log(const struct core_event *command)
{
	struct core_text text, gist;
	char *key, *message, *told;

	core_text_begin(&text);
	core_text_begin(&gist);
	text.gist = &gist;
	describe(&text, command);
	key = core_text_end(&gist);
	message = core_text_end(&text);
	told = core_report_lines(kind_of(command), key, message ?: key);
	free(message);
	free(key);
	return told;
}

/* Called with the session's log_lock held. */
static void log_once(struct core_event *command)
{
	if (command->logged)
		return;
	command->report = write_log(command);
	command->logged = true;
}

void core_failure_log(struct core_event *command)
{
	if (!core_failure_is_reportable(core_fence_status(command)))
		return;
	pthread_mutex_lock(&command->session->log_lock);
	log_once(command);
	pthread_mutex_unlock(&command->session->log_lock);
}

/* While the log_lock is held, a command that is not logged cannot retire, and so stays listed. */
static void log_queue(struct core_queue *queue, const struct timespec *deadline)
{
	if (pthread_mutex_timedlock(&queue->lock, deadline))
		return;
	for (struct core_event *command = TAILQ_FIRST(&queue->commands); command;
	     command = TAILQ_NEXT(command, link)) {
		CORE_TRACE(end, command);
		if (command->logged || !core_failure_is_reportable(core_fence_status(command)))
			continue;
		pthread_mutex_unlock(&queue->lock);
		log_once(command);
		pthread_mutex_lock(&queue->lock);
	}
	pthread_mutex_unlock(&queue->lock);
}

/*
 * The callback thread may be behind when the process exits. The application is past being called,
 * so only the log and the trace are written. exit() may come from a signal handler that has
 * interrupted the holder of a lock, hence the deadline.
 */
__attribute__((destructor)) static void log_at_exit(void)
{
	struct core_session *session = core_session_peek();
	struct timespec deadline = { .tv_sec = time(NULL) + 2 };

	if (!session || pthread_mutex_timedlock(&session->log_lock, &deadline))
		return;
	if (!pthread_mutex_timedlock(&session->lock, &deadline)) {
		for (struct core_queue *queue = LIST_FIRST(&session->queues); queue;
		     queue = LIST_NEXT(queue, link))
			log_queue(queue, &deadline);
		pthread_mutex_unlock(&session->lock);
		core_findings_log(session);
	}
	pthread_mutex_unlock(&session->log_lock);
}
