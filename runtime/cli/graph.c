// SPDX-License-Identifier: MIT
/* halter graph: asks a process for its graph, which only that process can put in words. */
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"
#include "core/window.h"

#define PATIENCE_SECONDS 20

enum {
	JSON
};

/* Returns a socket to @pid, or a negative errno. Any process may have taken the name. */
static int knock(pid_t pid, ino_t inode)
{
	const struct timeval limit = { .tv_sec = PATIENCE_SECONDS };
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), err = 0;
	socklen_t size = sizeof(struct ucred);
	struct sockaddr_un address;
	struct ucred peer;

	if (fd < 0)
		return -errno;
	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit));
	if (connect(fd, (struct sockaddr *)&address, core_window_address(&address, inode)) ||
	    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size))
		err = -errno;
	else if (peer.pid != pid)
		err = -ECONNREFUSED;
	if (err)
		close(fd);
	return err ?: fd;
}

/* Gives -ECONNREFUSED if none of the process's sockets is its window. */
static int find_window(pid_t pid)
{
	int fd = -ECONNREFUSED;
	struct dirent *entry;
	struct stat status;
	char path[64];
	DIR *fds;

	snprintf(path, sizeof(path), "/proc/%d/fd", pid);
	fds = opendir(path);
	if (!fds)
		return -errno;
	if (fstat(dirfd(fds), &status) || status.st_uid != geteuid())
		fd = -EACCES;
	while (fd == -ECONNREFUSED && (entry = readdir(fds))) {
		if (!fstatat(dirfd(fds), entry->d_name, &status, 0) && S_ISSOCK(status.st_mode))
			fd = knock(pid, status.st_ino);
	}
	closedir(fds);
	return fd;
}

static bool is_stopped(pid_t pid)
{
	char line[256];
	const char *name_end =
		read_proc(pid, "stat", line, sizeof(line)) ? strrchr(line, ')') : NULL;

	return name_end && (!strncmp(name_end, ") T", 3) || !strncmp(name_end, ") t", 3));
}

static bool is_in_other_network(pid_t pid)
{
	struct stat own, other;
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/ns/net", pid);
	return !stat("/proc/self/ns/net", &own) && !stat(path, &other) &&
	       own.st_ino != other.st_ino;
}

static int explain(pid_t pid, int err)
{
	if (err == -ENOENT)
		return complain("there is no process %d", pid);
	if (err == -EACCES)
		return complain("process %d is another user's, or forbids tracing", pid);
	if (err == -ECONNREFUSED && is_in_other_network(pid))
		return complain(
			"process %d is in another network namespace; run halter graph there", pid);
	if (err == -ECONNREFUSED)
		return complain("process %d does not use Halter, %s", pid,
				"has yet to make a queue, or has HALTER_GRAPH=off");
	if (err == -EAGAIN)
		return complain("process %d has not answered in %d s", pid, PATIENCE_SECONDS);
	if (err == -EPIPE || err == -ECONNRESET)
		return complain("process %d has ended, or refuses to answer this user", pid);
	return complain("cannot get the graph of process %d: %s", pid, strerror(-err));
}

/* Takes over @fd. The answer is read whole, so that a slow reader of ours does not hold it up. */
static int ask(int fd, char format)
{
	FILE *in = fdopen(fd, "r");
	int status = EOF, err;
	char *text = NULL;
	size_t room = 0;

	if (!in) {
		close(fd);
		return -ENOMEM;
	}
	if (send(fd, &format, 1, MSG_NOSIGNAL) == 1 && getdelim(&text, &room, '\0', in) > 0 &&
	    !ferror(in))
		status = fgetc(in);
	err = status != EOF ? -status : ferror(in) ? -errno : -EPIPE;
	if (!err)
		fputs(text, stdout);
	free(text);
	fclose(in);
	return err;
}

/* With --error-exitcode, halter run stays as the parent of its program. */
static pid_t program_of(pid_t pid)
{
	char line[64], children[64];

	snprintf(children, sizeof(children), "task/%d/children", pid);
	if (read_proc(pid, "comm", line, sizeof(line)) && !strcmp(line, "halter") &&
	    read_proc(pid, children, line, sizeof(line)))
		return (pid_t)strtol(line, NULL, 10);
	return pid;
}

static int graph(const struct options *options)
{
	const char *text = options->operands[0];
	char *end;
	long pid;
	int fd, err;

	if (!text || options->operands[1])
		return complain("graph takes one process id; try 'halter graph --help'");
	pid = strtol(text, &end, 10);
	if (*end || pid <= 0 || pid > INT_MAX)
		return complain("bad process id '%s': expected a whole number above 0", text);
	pid = program_of(pid);
	fd = find_window(pid);
	if (fd < 0)
		return explain(pid, fd);
	if (is_stopped(pid)) {
		close(fd);
		return complain("process %ld is stopped, and cannot answer until it goes on", pid);
	}
	err = ask(fd, options->given[JSON] ? CORE_WINDOW_JSON : CORE_WINDOW_DOT);
	return err ? explain(pid, err) : 0;
}

const struct command graph_command = {
	.name = "graph",
	.operands = "PID",
	.summary = "Show what a process's commands wait for, and why they are stuck",
	.details = "The process must be your own. To draw the graph:\n"
		   "  halter graph PID | dot -Tsvg >graph.svg\n",
	.flags = {
		[JSON] = { "json", NULL, "print JSON in place of Graphviz's DOT" },
	},
	.run = graph,
};
