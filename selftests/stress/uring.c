// SPDX-License-Identifier: MIT
/* Commands are left pending as their thread exits, their ring is torn down, or their client ends. */

#include <liburing.h>
#include <stddef.h>
#include <string.h>

#include "call.h"
#include "fault.h"
#include "uring.h"

#define ENTRIES 16
#define TAGS 6

struct session {
	struct client *client;
	struct io_uring ring;
};

union argument {
	struct drm_halter_fence_watch watch;
	struct drm_halter_uring_cancel cancel;
	uint32_t words[4];
};

static void prepare_command(struct client *client, struct io_uring_sqe *sqe)
{
	union argument argument = {};

	sqe->opcode = IORING_OP_URING_CMD;
	sqe->fd = client->fd;
	sqe->flags = PICK(0, 0, 0, IOSQE_ASYNC, IOSQE_IO_LINK);
	sqe->user_data = 1 + random_below(TAGS);
	sqe->cmd_op = PICK(HALTER_URING_FENCE_WAIT, HALTER_URING_FENCE_WAIT,
			   HALTER_URING_NOTICE_WAIT, HALTER_URING_CANCEL);
	if (sqe->cmd_op == HALTER_URING_FENCE_WAIT)
		client_watch(client, &argument.watch);
	else if (sqe->cmd_op == HALTER_URING_CANCEL)
		argument.cancel.user_data = 1 + random_below(TAGS);

	if (one_in(8)) {
		uint32_t *fields[] = { &argument.words[random_below(COUNT(argument.words))],
				       &sqe->cmd_op, &sqe->len, &sqe->uring_cmd_flags };

		*fields[random_below(COUNT(fields))] = PICK(0, 1, UINT32_MAX, random_word());
	}
	memcpy((char *)sqe + offsetof(struct io_uring_sqe, cmd), &argument, sizeof(argument));
}

static void submit_some(struct session *session)
{
	for (uint32_t left = 1 + random_below(4); left; left--) {
		struct io_uring_sqe *sqe = io_uring_get_sqe(&session->ring);

		if (!sqe)
			break;
		memset(sqe, 0, sizeof(*sqe));
		if (one_in(16))
			io_uring_prep_cancel_fd(sqe, session->client->fd, IORING_ASYNC_CANCEL_ALL);
		else
			prepare_command(session->client, sqe);
	}

	if (one_in(8))
		fault_arm(1 + random_below(6));
	io_uring_submit(&session->ring);
	fault_disarm();
}

static void reap(struct session *session)
{
	struct io_uring_cqe *cqe;

	io_uring_get_events(&session->ring);
	while (!io_uring_peek_cqe(&session->ring, &cqe)) {
		if (cqe->user_data)
			call_count_command(cqe->res);
		io_uring_cqe_seen(&session->ring, cqe);
	}
}

static void converse(void *session)
{
	do {
		submit_some(session);
		nap_up_to(10 * MS);
		reap(session);
	} while (!one_in(16));
}

void uring_run(void *client)
{
	const unsigned int deferred = IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN;
	struct session session = { .client = client };

	for (;; nap_up_to(20 * MS)) {
		struct io_uring_params params = {
			.flags =
				PICK(0, 0, deferred, deferred, IORING_SETUP_COOP_TASKRUN,
				     IORING_SETUP_SQE128, IORING_SETUP_SQPOLL, IORING_SETUP_IOPOLL),
			.sq_thread_idle = 1,
		};

		if (io_uring_queue_init_params(ENTRIES, &session.ring, &params))
			continue;
		if (params.flags != deferred && one_in(2))
			pthread_join(start_thread(converse, &session), NULL);
		converse(&session);
		io_uring_queue_exit(&session.ring);
	}
}
