// SPDX-License-Identifier: MIT
#include "core/report.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/lock.h"
#include "core/settings.h"
#include "core/trace.h"
#include "core/util.h"

/* The texts that are remembered. One more takes the place of the oldest. */
#define MAX_SEEN 256

struct seen {
	char *key;
	char *headline; /* the first line, less "halter: " */
	unsigned long repeats;
};

#define PREFIX "halter: "

static const struct {
	const char *name;
	bool is_failure; /* for --error-exitcode */
} kinds[] = {
	[CORE_REPORT_ERROR] = { "error", false }, [CORE_REPORT_TIMEOUT] = { "timeout", true },
	[CORE_REPORT_FAULT] = { "fault", true },  [CORE_REPORT_DEADLOCK] = { "deadlock", true },
	[CORE_REPORT_STALL] = { "stall", false }, [CORE_REPORT_REUSE] = { "reuse", false },
};

CORE_DEFINE_LOCK(seen_lock);
static struct seen seen[MAX_SEEN];
static unsigned int oldest;

/* The length of the control character at @text, in ASCII or UTF-8, or 0. */
static size_t control_length(const unsigned char *text)
{
	if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] < 0xa0)
		return 2;
	return text[0] < ' ' || text[0] == 0x7f;
}

char *core_escape(const char *text)
{
	char *escaped = malloc(strlen(text) * strlen("\\xNN") + 1);
	char *out = escaped;

	if (!escaped)
		return NULL;
	for (const unsigned char *in = (const unsigned char *)text; *in;) {
		size_t length = control_length(in);

		if (!length)
			*out++ = (char)*in++;
		while (length--)
			out += sprintf(out, "\\x%02x", *in++);
	}
	*out = '\0';
	return escaped;
}

/* Standard error may be a pipe with no reader, and that must not end the application. */
static int write_quietly(int fd, const char *line)
{
	sigset_t pipe_signal, mask, pending;
	int err;

	sigemptyset(&pipe_signal);
	sigaddset(&pipe_signal, SIGPIPE);
	pthread_sigmask(SIG_BLOCK, &pipe_signal, &mask);
	sigpending(&pending);
	err = core_write_all(fd, line, strlen(line));
	if (err == -EPIPE && !sigismember(&pending, SIGPIPE))
		sigtimedwait(&pipe_signal, NULL, &(struct timespec){});
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	return err;
}

/* The file is open only for the moment, so the application's descriptors are its own. */
static int append(const char *path, int flags, const char *line)
{
	int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY | flags, 0666);
	int err;

	if (fd < 0)
		return -errno;
	lseek(fd, 0, SEEK_END);
	err = write_quietly(fd, line);
	close(fd);
	return err;
}

/* A report is one write, so those of several threads or processes do not mix. */
static void print(const char *text)
{
	const char *log = core_settings()->log;
	char *line;
	int err;

	if (log && !strcmp(log, CORE_LOG_OFF))
		return;
	line = core_format("%s\n", text);
	if (!line)
		return;
	err = log ? append(log, O_CREAT, line) : 0;
	if (err) {
		free(line);
		line = core_format("%s\nhalter: error: cannot write that to the log, %s: %s\n",
				   text, log, strerror(-err));
	}
	if (line && (err || !log))
		write_quietly(STDERR_FILENO, line);
	free(line);
}

static void forget(struct seen entry)
{
	free(entry.key);
	free(entry.headline);
}

static void print_repeats(struct seen entry)
{
	char *text;

	if (!entry.repeats || !entry.headline)
		return;
	text = core_format(PREFIX "repeated %lu more time%s: %s", entry.repeats,
			   entry.repeats == 1 ? "" : "s", entry.headline);
	if (text)
		print(text);
	free(text);
}

static bool count_repeat(const char *key)
{
	for (unsigned int i = 0; i < MAX_SEEN; i++) {
		if (seen[i].key && !strcmp(seen[i].key, key)) {
			seen[i].repeats++;
			return true;
		}
	}
	return false;
}

bool core_report_repeat(const char *key)
{
	bool repeat;

	pthread_mutex_lock(&seen_lock);
	repeat = count_repeat(key);
	pthread_mutex_unlock(&seen_lock);
	return repeat;
}

/* Returns the entry whose place it takes. */
static struct seen remember(const char *key, const char *text)
{
	struct seen evicted = seen[oldest];

	text += strlen(PREFIX);
	seen[oldest] = (struct seen){ strdup(key), strndup(text, strcspn(text, "\n")), 0 };
	oldest = (oldest + 1) % MAX_SEEN;
	return evicted;
}

static void log_once(const char *key, const char *text)
{
	struct seen evicted = {};
	bool repeat;

	pthread_mutex_lock(&seen_lock);
	repeat = count_repeat(key);
	if (!repeat)
		evicted = remember(key, text);
	pthread_mutex_unlock(&seen_lock);
	if (!repeat)
		print(text);
	print_repeats(evicted);
	forget(evicted);
}

static void note_failure(void)
{
	const char *path = secure_getenv(CORE_FAILURE_VARIABLE);

	if (path)
		append(path, O_NOFOLLOW, "!");
}

char *core_report_lines(enum core_report_kind kind, const char *key, const char *message)
{
	char *text = message ? core_format(PREFIX "%s: %s", kinds[kind].name, message) : NULL;

	if (kinds[kind].is_failure)
		note_failure();
	if (!text)
		return NULL;
	CORE_TRACE(report, kinds[kind].name, message);
	log_once(key ?: text, text);
	return text;
}

void core_report(struct core_listener *listener, enum core_report_kind kind, const char *format,
		 ...)
{
	char *message, *escaped, *text;
	va_list args;
	int length;

	va_start(args, format);
	length = vasprintf(&message, format, args);
	va_end(args);
	if (length < 0)
		return;
	escaped = core_escape(message);
	text = core_report_lines(kind, NULL, escaped);
	if (text && listener && listener->notify)
		listener->notify(listener, text);
	free(text);
	free(escaped);
	free(message);
}

static struct seen take_seen(unsigned int index)
{
	struct seen entry;

	pthread_mutex_lock(&seen_lock);
	entry = seen[index];
	seen[index] = (struct seen){};
	pthread_mutex_unlock(&seen_lock);
	return entry;
}

/* The priority puts it after the destructors that may still report. */
__attribute__((destructor(101))) static void print_all_repeats(void)
{
	for (unsigned int i = 0; i < MAX_SEEN; i++) {
		struct seen entry = take_seen(i);

		print_repeats(entry);
		forget(entry);
	}
}

/* A child's reports are its own, and the parent's counts are the parent's to print. */
static void forget_all(void)
{
	for (unsigned int i = 0; i < MAX_SEEN; i++) {
		forget(seen[i]);
		seen[i] = (struct seen){};
	}
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, forget_all);
}
