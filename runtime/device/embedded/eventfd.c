// SPDX-License-Identifier: MIT
/* A reference to an eventfd is a descriptor of its own, so that the client may close the first. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <linux/err.h>
#include <linux/eventfd.h>

struct eventfd_ctx {
	int fd;
};

/* Without /proc there is no telling, and the client is believed. */
static bool is_eventfd(int fd)
{
	char path[48], target[32] = "";

	snprintf(path, sizeof(path), "/proc/thread-self/fd/%d", fd);
	return readlink(path, target, sizeof(target) - 1) < 0 ||
	       !strcmp(target, "anon_inode:[eventfd]");
}

struct eventfd_ctx *eventfd_ctx_fdget(int fd)
{
	struct eventfd_ctx *ctx;

	if (!is_eventfd(fd))
		return ERR_PTR(-EINVAL);

	fd = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (fd < 0)
		return ERR_PTR(-errno);

	ctx = malloc(sizeof(*ctx));
	if (!ctx) {
		close(fd);
		return ERR_PTR(-ENOMEM);
	}
	ctx->fd = fd;
	return ctx;
}

void eventfd_ctx_put(struct eventfd_ctx *ctx)
{
	close(ctx->fd);
	free(ctx);
}

void eventfd_signal(struct eventfd_ctx *ctx)
{
	eventfd_write(ctx->fd, 1);
}
