// SPDX-License-Identifier: MIT
/*
 * Text goes out as it is printed, so that a kernel that hangs has said all that it had to say. But a
 * kernel that waited for a full pipe could not be stopped, so what does not go at once waits here.
 */
#include "core/print.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/conversion.h"
#include "core/file.h"
#include "core/util.h"

#define EXIT_PATIENCE_MS 1000

static struct {
	pthread_mutex_t flush_lock; /* held while a thread waits for the output; taken first */
	pthread_mutex_t lock; /* guards the rest */
	char *text;
	size_t start, end, room;
	bool flushing; /* earlier text is on its way, so nothing may overtake it */
	atomic_bool has_text;
} backlog = { .flush_lock = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER };

static _Thread_local bool has_printed;

static bool append(const char *text, size_t size)
{
	size_t room = backlog.room ?: CORE_PAGE;
	char *grown;

	if (backlog.end + size > CORE_PRINT_BYTES)
		return false;
	while (room < backlog.end + size)
		room *= 2;
	grown = room == backlog.room ? backlog.text : realloc(backlog.text, room);
	if (!grown)
		return false;
	memcpy(grown + backlog.end, text, size);
	backlog.text = grown;
	backlog.room = room;
	backlog.end += size;
	return true;
}

/* A terminal that is ready may still make a writer wait, unless it has been opened not to. */
static ssize_t write_to_terminal(const char *text, size_t size)
{
	int fd = open("/proc/self/fd/1", O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	ssize_t done = fd < 0 ? -1 : write(fd, text, size);

	if (fd >= 0)
		close(fd);
	return done;
}

/* A pipe that is ready takes PIPE_BUF bytes without a wait. */
static ssize_t write_now(const char *text, size_t size)
{
	struct stat status;

	if (fstat(STDOUT_FILENO, &status))
		return -1;
	if (S_ISSOCK(status.st_mode))
		return send(STDOUT_FILENO, text, size, MSG_DONTWAIT | MSG_NOSIGNAL);
	if (S_ISCHR(status.st_mode) && isatty(STDOUT_FILENO))
		return write_to_terminal(text, size);
	return write(STDOUT_FILENO, text, core_min(size, PIPE_BUF));
}

/* It gives up once the output has taken nothing for @patience_ms. */
static void write_what_fits(int patience_ms)
{
	struct pollfd output = { .fd = STDOUT_FILENO, .events = POLLOUT };

	while (backlog.start < backlog.end && poll(&output, 1, patience_ms) == 1 &&
	       output.revents == POLLOUT) {
		ssize_t done = write_now(backlog.text + backlog.start, backlog.end - backlog.start);

		if (done <= 0)
			return;
		backlog.start += done;
	}
	if (backlog.start == backlog.end)
		backlog.start = backlog.end = 0;
}

/* The text is made before any lock is taken, as a wild "%s" may fault. */
CORE_UNSANITIZED int core_print(const char *format, const struct halter_print_arg *args,
				const uint64_t *words)
{
	char text[CORE_CONVERSION_BYTES];
	int size = core_convert(text, format, args, words);
	bool taken;

	if (size < 0)
		return -1;
	has_printed = true;
	pthread_mutex_lock(&backlog.lock);
	taken = append(text, size);
	if (!backlog.flushing)
		write_what_fits(0);
	backlog.has_text = backlog.flushing || backlog.end;
	pthread_mutex_unlock(&backlog.lock);
	return taken ? 0 : -1;
}

bool core_print_was_called(void)
{
	bool was = has_printed;

	has_printed = false;
	return was;
}

void core_print_flush(void)
{
	size_t start, end;
	char *text;

	if (!backlog.has_text)
		return;
	pthread_mutex_lock(&backlog.flush_lock);
	pthread_mutex_lock(&backlog.lock);
	text = backlog.text;
	start = backlog.start;
	end = backlog.end;
	backlog.text = NULL;
	backlog.start = backlog.end = backlog.room = 0;
	backlog.flushing = true;
	pthread_mutex_unlock(&backlog.lock);

	if (text)
		core_write_all(STDOUT_FILENO, text + start, end - start);
	free(text);

	pthread_mutex_lock(&backlog.lock);
	backlog.flushing = false;
	backlog.has_text = backlog.end;
	pthread_mutex_unlock(&backlog.lock);
	pthread_mutex_unlock(&backlog.flush_lock);
}

/* The parent prints what is waiting, and its threads may have held the locks. */
static void forget_in_child(void)
{
	memset(&backlog, 0, sizeof(backlog));
	pthread_mutex_init(&backlog.flush_lock, NULL);
	pthread_mutex_init(&backlog.lock, NULL);
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, forget_in_child);
}

/* Nothing has waited for this text, so a reader that takes none of it does not hold up the exit. */
__attribute__((destructor)) static void flush_at_exit(void)
{
	struct timespec deadline = { .tv_sec = time(NULL) + 2 };

	if (!backlog.has_text || pthread_mutex_timedlock(&backlog.flush_lock, &deadline))
		return;
	if (!pthread_mutex_timedlock(&backlog.lock, &deadline)) {
		write_what_fits(EXIT_PATIENCE_MS);
		pthread_mutex_unlock(&backlog.lock);
	}
	pthread_mutex_unlock(&backlog.flush_lock);
}
