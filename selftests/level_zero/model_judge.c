// SPDX-License-Identifier: MIT
/*
 * Watches a program run, until what Halter has done and said is an ending that the interpreter
 * allows, or is something that it rules out.
 *
 * No verdict depends on speed. A report or a failure is wrong only if no interleaving, however slow
 * its host, could have caused it; and what is still owed is waited for. A run that only looks
 * stuck may be ended early, which loses some checks and fails none.
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "model_host.h"

#define LOG_SIZE 65536
#define LOOK_EVERY_US 300

/* The reports of one kind. */
struct reports {
	bool any;
	uint8_t events; /* that they name */
};

struct judge {
	const struct model_outlook *outlook;
	enum model_policy policy;
	struct model_host host;
	struct model_view view;
	bool queried; /* from then on, the judge's own queries may be reported as stalls */
	struct reports deadlock, stall, reuse;
	const char *complaint;
	int log_fd;
	size_t log_size;
	char log[LOG_SIZE];
};

static void configure(struct judge *judge)
{
	static const char *const words[] = { [MODEL_BREAK] = "break",
					     [MODEL_WARN] = "warn",
					     [MODEL_REFUSE] = "refuse",
					     [MODEL_PATIENT] = "break" };
	char text[32];

	judge->log_fd = memfd_create("log", MFD_CLOEXEC);
	if (judge->log_fd < 0)
		err(EXIT_FAILURE, "memfd_create");
	snprintf(text, sizeof(text), "/proc/self/fd/%d", judge->log_fd);
	setenv("HALTER_LOG", text, 1);
	snprintf(text, sizeof(text), "%dus", MODEL_GRACE_US);
	setenv("HALTER_GRACE", judge->policy == MODEL_PATIENT ? "60m" : text, 1);
	setenv("HALTER_DEADLOCK", words[judge->policy], 1);
	unsetenv("HALTER_STALL_LIMIT");
}

static uint8_t events_named(const struct judge *judge, const char *text, size_t size)
{
	uint8_t events = 0;
	char handle[32];

	for (int i = 0; i < judge->host.program->events; i++) {
		int length = snprintf(handle, sizeof(handle), "%p", (void *)judge->host.event[i]);

		events |= !!memmem(text, size, handle, length) << i;
	}
	return events;
}

static struct reports find_reports(const struct judge *judge, const char *opening)
{
	struct reports reports = {};

	for (const char *text = judge->log; (text = strstr(text, opening)); text++) {
		const char *end = strstr(text, "\nhalter: ") ?: judge->log + judge->log_size;

		reports.any = true;
		reports.events |= events_named(judge, text, end - text);
	}
	return reports;
}

static void read_log(struct judge *judge)
{
	ssize_t size =
		read(judge->log_fd, judge->log + judge->log_size, LOG_SIZE - 1 - judge->log_size);

	if (size <= 0)
		return;
	judge->log_size += size;
	judge->deadlock = find_reports(judge, "halter: deadlock:");
	judge->stall = find_reports(judge, "halter: stall:");
	judge->reuse = find_reports(judge, "halter: reuse:");
}

static bool ring_was_possible(const struct judge *judge, bool in_recording)
{
	const struct model_outlook *outlook = judge->outlook;

	return outlook->first_ring <= judge->view.action ||
	       (in_recording && outlook->first_recorded_ring <= judge->view.action);
}

static const char *false_report(const struct judge *judge)
{
	const struct model_outlook *outlook = judge->outlook;

	if (judge->deadlock.any && !ring_was_possible(judge, true))
		return "a deadlock is reported, but there can have been no ring";
	if (judge->stall.any && !judge->queried && outlook->first_stuck > judge->view.action)
		return "a stall is reported, but nothing can have been stuck";
	/* A signal that is never reached may still be reported when it is submitted. */
	if (judge->reuse.any && !outlook->can_reuse && !outlook->can_stick &&
	    !ring_was_possible(judge, true))
		return "a reuse is reported, but no event can be signalled while it is set";
	return NULL;
}

static const char *false_failure(const struct judge *judge, ze_result_t error)
{
	bool refuses = judge->policy == MODEL_REFUSE;

	if (judge->policy == MODEL_WARN || judge->policy == MODEL_PATIENT)
		return "work failed, though no ring was to be broken";
	if (!ring_was_possible(judge, refuses))
		return "work failed, but there can have been no ring";
	if (error != ZE_RESULT_ERROR_DEVICE_LOST && !refuses)
		return "a call failed with an error that no broken ring gives";
	return NULL;
}

/* Whether nothing more is owed to a program that is stuck at @end. */
static bool is_settled(const struct judge *judge, const struct model_end *end)
{
	if (end->ring && (judge->policy != MODEL_WARN || !judge->deadlock.any))
		return false;
	return judge->deadlock.events & end->culprits || judge->stall.events & end->needs;
}

static const struct model_end *find_settled_end(struct judge *judge)
{
	const struct model_end *end = judge->outlook->end;
	const struct model_end *limit = end + judge->outlook->ends;

	/* Events are queried only if they are all that is left to check. */
	while (end < limit && !(end->view.action == judge->view.action &&
				end->view.marks == judge->view.marks && is_settled(judge, end)))
		end++;
	if (end == limit)
		return NULL;
	judge->queried = true;
	judge->view.events = model_host_events(&judge->host);
	end = model_find_end(judge->outlook, judge->view);
	return end && is_settled(judge, end) ? end : NULL;
}

static ze_result_t find_error(struct judge *judge)
{
	ze_result_t error = judge->host.error;

	if (error || !judge->deadlock.any || !judge->host.witnessed)
		return error;
	judge->queried = true;
	return model_host_lost_work(&judge->host) ? ZE_RESULT_ERROR_DEVICE_LOST : ZE_RESULT_SUCCESS;
}

/* Returns whether the run is over. If so, either @outcome or the complaint is set. */
static bool look(struct judge *judge, enum model_outcome *outcome)
{
	ze_result_t error = find_error(judge);
	const struct model_end *end;

	/* In this order, the host is seen no earlier than it was when those came about. */
	read_log(judge);
	judge->view.action = judge->host.action;
	judge->view.marks = model_host_marks(&judge->host);
	judge->complaint = false_report(judge) ?: error ? false_failure(judge, error) : NULL;
	if (judge->complaint)
		return true;
	if (error) {
		*outcome = MODEL_FAILED;
		return judge->deadlock.any;
	}
	if (judge->view.action == judge->host.program->actions) {
		read_log(judge);
		judge->complaint = false_report(judge);
		judge->view.events = model_host_events(&judge->host);
		if (!model_find_end(judge->outlook, judge->view))
			judge->complaint = "the program finished as no interleaving does";
		*outcome = MODEL_FINISHED;
		return true;
	}
	end = find_settled_end(judge);
	if (end)
		*outcome =
			judge->deadlock.events & end->culprits ? MODEL_DEADLOCKED : MODEL_STALLED;
	return end;
}

static void print_view(FILE *file, const char *label, struct model_view view)
{
	fprintf(file, "# %s: host at %d, events %#x, marks %#x", label, view.action, view.events,
		view.marks);
}

static void explain(struct judge *judge, FILE *file)
{
	const struct model_outlook *outlook = judge->outlook;

	fprintf(file, "# with --deadlock %s --grace %s, %s\n", getenv("HALTER_DEADLOCK"),
		getenv("HALTER_GRACE"), judge->complaint);
	model_print(file, judge->host.program);
	judge->view.events = model_host_events(&judge->host);
	print_view(file, "seen", judge->view);
	fprintf(file, ", error %#x\n", judge->host.error);
	for (size_t i = 0; i < outlook->ends; i++) {
		print_view(file, "can end", outlook->end[i].view);
		fprintf(file, ", for lack of %#x%s\n", outlook->end[i].culprits,
			outlook->end[i].ring ? ", in a ring" : "");
	}
	for (char *line = strtok(judge->log, "\n"); line; line = strtok(NULL, "\n"))
		fprintf(file, "# %s\n", line);
}

enum model_outcome model_judge(const struct model_program *program,
			       const struct model_outlook *outlook, enum model_policy policy,
			       unsigned int patience, FILE *file)
{
	/* The host's thread outlives this call. */
	static struct judge judge;
	enum model_outcome outcome = MODEL_DISAGREED;
	time_t deadline = time(NULL) + patience;

	judge.outlook = outlook;
	judge.policy = policy;
	configure(&judge);
	model_host_start(&judge.host, program, policy == MODEL_BREAK || policy == MODEL_REFUSE);
	while (!look(&judge, &outcome)) {
		if (time(NULL) > deadline) {
			judge.complaint = "the program hangs, and the report or failure is missing";
			break;
		}
		usleep(LOOK_EVERY_US);
	}
	if (!judge.complaint)
		return outcome;
	explain(&judge, file);
	return MODEL_DISAGREED;
}
