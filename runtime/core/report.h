/* SPDX-License-Identifier: MIT */
/* What Halter tells the user. Reports go where HALTER_LOG says, and to the API's own hook. */
#ifndef HALTER_CORE_REPORT_H
#define HALTER_CORE_REPORT_H

#include <sys/queue.h>

#include "core/ref.h"

enum core_report_kind {
	CORE_REPORT_ERROR, /* why a call was refused */
	CORE_REPORT_TIMEOUT,
	CORE_REPORT_FAULT,
	CORE_REPORT_DEADLOCK,
	CORE_REPORT_STALL,
	CORE_REPORT_REUSE,
};

/* An API's hook for reports, embedded in the object that owns it. */
struct core_listener {
	/* That object's count. Core holds it for as long as it may call @notify. */
	struct core_ref *owner;
	/* Gets every report, repeats too. Called with no lock held, and never on an executor. */
	void (*notify)(struct core_listener *listener, const char *text);
	LIST_ENTRY(core_listener) link;
};

/* Only between these two calls does it hear of deadlocks, stalls and reuse. */
void core_listener_open(struct core_listener *listener);
void core_listener_close(struct core_listener *listener);

/*
 * Reports one line, "halter: KIND: TEXT", with control characters escaped. The log gets a text once
 * and the count of its repeats at exit. @listener may be NULL.
 */
void core_report(struct core_listener *listener, enum core_report_kind kind, const char *format,
		 ...) __attribute__((format(printf, 3, 4)));

/*
 * Logs a @message of any number of lines, which is escaped already, and returns the report's text
 * for the caller to free. Reports with the same @key are repeats of one another. If that is NULL,
 * their texts must be the same.
 */
char *core_report_lines(enum core_report_kind kind, const char *key, const char *message);

/* If the log has had a report with @key, counts a repeat of it and returns true. */
bool core_report_repeat(const char *key);

/* Names a file that gets a byte when work fails. It is private to `halter run --error-exitcode`. */
#define CORE_FAILURE_VARIABLE "_HALTER_FAILURE_FILE"

/* Returns a copy of @text with its control characters as \xNN, or NULL. The caller frees it. */
char *core_escape(const char *text);

#endif
