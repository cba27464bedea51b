// SPDX-License-Identifier: MIT
/*
 * The window has a thread of its own, since any other may be what hangs. That sleeps in poll(),
 * as accept() would keep the lowest free descriptor from the application for as long as it slept.
 */
#include "core/window.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/descriptor.h"
#include "core/graph.h"
#include "core/settings.h"
#include "core/thread.h"
#include "core/user.h"
#include "device/streams.h"

#define BACKLOG 16
#define PATIENCE_SECONDS 5
#define RETRY_US 100000

static struct core_descriptor window = { .fd = -1 };

/* The child has no thread to answer with. */
static void close_window(void)
{
	if (core_descriptor_is_ours(&window))
		close(window.fd);
	window.fd = -1;
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, close_window);
}

/* A graph shows addresses, which a process that has forbidden tracing means to keep to itself. */
static bool may_answer(int peer)
{
	struct ucred asker;
	socklen_t size = sizeof(asker);

	return !getsockopt(peer, SOL_SOCKET, SO_PEERCRED, &asker, &size) &&
	       core_is_same_user(asker.uid, geteuid()) && prctl(PR_GET_DUMPABLE) == 1;
}

static int write_graph(struct core_session *session, char format, FILE *out)
{
	struct core_graph graph;
	int err;

	if (format != CORE_WINDOW_DOT && format != CORE_WINDOW_JSON)
		return -EOPNOTSUPP;
	err = core_graph_take(session, &graph);
	if (err)
		return err;
	(format == CORE_WINDOW_DOT ? core_graph_write_dot : core_graph_write_json)(&graph, out);
	core_graph_free(&graph);
	return ferror(out) ? -ENOMEM : 0;
}

static void send_all(int peer, const char *data, size_t size)
{
	for (ssize_t sent = 0; size && sent >= 0; data += sent, size -= sent)
		sent = TEMP_FAILURE_RETRY(send(peer, data, size, MSG_NOSIGNAL));
}

static void answer(struct core_session *session, int peer)
{
	const struct timeval limit = { .tv_sec = PATIENCE_SECONDS };
	char format, *text = NULL;
	int err = -ENOMEM;
	size_t size = 0;
	FILE *out;

	setsockopt(peer, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
	setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit));
	if (TEMP_FAILURE_RETRY(recv(peer, &format, 1, 0)) != 1)
		return;
	out = open_memstream(&text, &size);
	if (out) {
		err = write_graph(session, format, out);
		fclose(out);
	}
	if (!err)
		send_all(peer, text, size);
	send_all(peer, (char[]){ '\0', (char)-err }, 2);
	free(text);
}

static void *serve(void *session)
{
	for (;;) {
		int peer;

		poll(&(struct pollfd){ .fd = window.fd, .events = POLLIN }, 1, -1);
		if (!core_descriptor_is_ours(&window))
			return NULL;
		peer = HALTER_ABOVE_STREAMS(accept4(window.fd, NULL, NULL, SOCK_CLOEXEC));
		if (peer < 0) {
			usleep(RETRY_US);
			continue;
		}
		if (may_answer(peer))
			answer(session, peer);
		/* A child that was forked meanwhile has a copy. */
		shutdown(peer, SHUT_RDWR);
		close(peer);
	}
}

void core_window_open(struct core_session *session)
{
	const int type = SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC;
	struct sockaddr_un address;

	if (core_settings()->hides_graph || getauxval(AT_SECURE) ||
	    core_descriptor_keep(&window, HALTER_ABOVE_STREAMS(socket(AF_UNIX, type, 0))))
		return;
	if (bind(window.fd, (struct sockaddr *)&address,
		 core_window_address(&address, window.inode)) ||
	    listen(window.fd, BACKLOG) || core_thread_spawn("halter-graph", serve, session))
		close_window();
}
