// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Eventfds
 *
 * A fence becomes pollable through an eventfd of the client's making. That works with poll(), epoll
 * and io_uring alike, and on the embedded device too, which could make no file of its own.
 */

#include <linux/err.h>
#include <linux/errno.h>
#include <linux/eventfd.h>
#include <linux/slab.h>

#include "async.h"
#include "client.h"
#include "ioctl.h"

/* Cookies of eventfds are the client's to choose, with nothing narrower to tell them apart. */
#define EVENTFD_SCOPE NULL

struct halter_eventfd {
	struct halter_async async;
	struct eventfd_ctx *ctx;
};

static void eventfd_wait_free(struct halter_eventfd *wait)
{
	eventfd_ctx_put(wait->ctx);
	kfree(wait);
}

static void eventfd_wait_end(struct halter_async *async, int result)
{
	struct halter_eventfd *wait = container_of(async, struct halter_eventfd, async);

	if (result != -ECANCELED)
		eventfd_signal(wait->ctx);
	eventfd_wait_free(wait);
}

int halter_eventfd_add_ioctl(struct halter_client *client, struct drm_halter_eventfd_add *args)
{
	struct halter_eventfd *wait;
	struct eventfd_ctx *ctx;
	int ret;

	if (args->flags)
		return -EINVAL;

	ctx = eventfd_ctx_fdget(args->fd);
	if (IS_ERR(ctx))
		return PTR_ERR(ctx);

	wait = kzalloc(sizeof(*wait), HALTER_GFP);
	if (!wait) {
		eventfd_ctx_put(ctx);
		return -ENOMEM;
	}
	wait->ctx = ctx;
	wait->async.client = client;
	wait->async.end = eventfd_wait_end;
	wait->async.scope = EVENTFD_SCOPE;
	wait->async.cookie = args->cookie;

	ret = halter_client_lock(client);
	if (!ret) {
		ret = halter_async_watch_fence(&wait->async, &args->watch);
		halter_client_unlock(client);
	}
	if (ret)
		eventfd_wait_free(wait);
	return ret;
}

int halter_eventfd_cancel_ioctl(struct halter_client *client,
				struct drm_halter_eventfd_cancel *args)
{
	if (args->flags || args->pad)
		return -EINVAL;
	return halter_async_cancel(client, EVENTFD_SCOPE, args->cookie);
}
