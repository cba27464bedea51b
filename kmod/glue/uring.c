// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: io_uring commands
 *
 * A wait parks its command, which costs no thread. The command is then owned by its &struct
 * halter_uring_wait, and whoever takes it from there, under the device lock, completes it.
 *
 * io_uring calls in with its ring locked, so that lock comes before the device's, and a wait that
 * ends under the device lock hands its command to the submitter's task work. Only a teardown, which
 * has the ring's lock already, ends a command directly.
 */

#include <linux/io_uring/cmd.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "../async.h"
#include "../compat.h"
#include "drv.h"

struct halter_uring_wait {
	struct halter_async async;
	struct io_uring_cmd *cmd; /* NULL once a teardown has taken it */
};

/* What a command carries. */
struct halter_uring_pdu {
	struct halter_uring_wait *wait; /* while it is parked; guarded by the device lock */
	int result;
};

union halter_uring_args {
	struct drm_halter_fence_watch watch;
	struct drm_halter_uring_cancel cancel;
	u64 words[2];
};

static struct halter_uring_pdu *cmd_pdu(struct io_uring_cmd *cmd)
{
	return io_uring_cmd_to_pdu(cmd, struct halter_uring_pdu);
}

static void cmd_complete(struct io_uring_cmd *cmd, unsigned int issue_flags)
{
	io_uring_cmd_done(cmd, cmd_pdu(cmd)->result, issue_flags);
}

HALTER_DEFINE_TASK_WORK(cmd_task_work, cmd_complete)

static void wait_end(struct halter_async *async, int result)
{
	struct halter_uring_wait *wait = container_of(async, struct halter_uring_wait, async);

	if (wait->cmd) {
		*cmd_pdu(wait->cmd) = (struct halter_uring_pdu){ .result = result };
		io_uring_cmd_complete_in_task(wait->cmd, cmd_task_work);
	}
	kfree(wait);
}

/* A command that is not parked is about to be, or to complete, and io_uring will ask again. */
static void cmd_tear_down(struct halter_dev *dev, struct io_uring_cmd *cmd,
			  unsigned int issue_flags)
{
	struct halter_uring_wait *wait;
	bool parked;

	halter_dev_lock(dev);
	wait = cmd_pdu(cmd)->wait;
	parked = wait;
	if (parked) {
		cmd_pdu(cmd)->wait = NULL;
		wait->cmd = NULL;
		halter_async_end(&wait->async, -ECANCELED);
	}
	halter_dev_unlock(dev);

	/*
	 * A deferred completion would be posted by the ring's exit worker, and a ring with a single
	 * issuer lets only that task post while it lives.
	 */
	if (parked)
		io_uring_cmd_done(cmd, -ECANCELED, issue_flags & ~IO_URING_F_COMPLETE_DEFER);
}

static int wait_start(struct halter_uring_wait *wait, const struct drm_halter_fence_watch *watch)
{
	if (wait->async.client->ended)
		return -ESHUTDOWN;
	if (watch)
		return halter_async_watch_fence(&wait->async, watch);
	return halter_async_watch_notices(&wait->async);
}

/* Waits for @watch, or for notices if that is NULL. */
static int cmd_wait(struct halter_client *client, struct io_uring_cmd *cmd,
		    const struct drm_halter_fence_watch *watch, unsigned int issue_flags)
{
	struct halter_uring_wait *wait = kzalloc(sizeof(*wait), HALTER_GFP);
	int ret;

	if (!wait)
		return -ENOMEM;

	wait->cmd = cmd;
	wait->async.client = client;
	wait->async.end = wait_end;
	wait->async.scope = io_uring_cmd_ctx_handle(cmd);
	wait->async.cookie = READ_ONCE(cmd->sqe->user_data);

	/* From here on even a refusal must be a completion, which takes the mark off again. */
	cmd_pdu(cmd)->wait = NULL;
	io_uring_cmd_mark_cancelable(cmd, issue_flags);

	halter_dev_lock(client->dev);
	cmd_pdu(cmd)->wait = wait;
	ret = wait_start(wait, watch);
	if (ret)
		wait_end(&wait->async, ret);
	halter_dev_unlock(client->dev);
	return -EIOCBQUEUED;
}

/* The entry may still be in the client's memory, so each part is read once. */
static int cmd_read(struct io_uring_cmd *cmd, union halter_uring_args *args)
{
	const struct io_uring_sqe *sqe = cmd->sqe;
	const u64 *words = (const u64 *)sqe->cmd;

	if (READ_ONCE(sqe->addr) || READ_ONCE(sqe->len) || READ_ONCE(sqe->uring_cmd_flags))
		return -EINVAL;

	for (size_t i = 0; i < ARRAY_SIZE(args->words); i++)
		args->words[i] = READ_ONCE(words[i]);
	return 0;
}

int halter_uring_cmd(struct io_uring_cmd *cmd, unsigned int issue_flags)
{
	struct halter_file *file = to_halter_file(cmd->file);
	struct halter_client *client = file->client;
	union halter_uring_args args;
	int ret;

	if (issue_flags & IO_URING_F_CANCEL) {
		cmd_tear_down(client->dev, cmd, issue_flags);
		return 0;
	}
	if (!halter_file_is_callers(file))
		return -EACCES;

	ret = cmd_read(cmd, &args);
	if (ret)
		return ret;

	switch (cmd->cmd_op) {
	case HALTER_URING_FENCE_WAIT:
		return cmd_wait(client, cmd, &args.watch, issue_flags);
	case HALTER_URING_NOTICE_WAIT:
		if (args.words[0] || args.words[1])
			return -EINVAL;
		return cmd_wait(client, cmd, NULL, issue_flags);
	case HALTER_URING_CANCEL:
		if (args.cancel.pad)
			return -EINVAL;
		return halter_async_cancel(client, io_uring_cmd_ctx_handle(cmd),
					   args.cancel.user_data);
	default:
		return -EINVAL;
	}
}
