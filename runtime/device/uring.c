// SPDX-License-Identifier: MIT
/* Waiting through io_uring: in the caller's ring for fences, and in one of our own for notices. */

#include <errno.h>
#include <liburing.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "private.h"
#include "device/streams.h"

#define COMMAND_SIZE 16

/* io_uring adds its clock to a timeout, with no care for overflow. */
#define LONGEST_SLEEP_NS (3600 * NS_PER_SECOND)

/* A read with this deadline does not sleep, but unlike one with zero it takes a wake. */
#define LONG_AGO 1

struct halter_notice_ring {
	struct io_uring uring;
	bool armed; /* a wait is in flight, which may be left over from an earlier call */
};

static int prep_command(struct halter_device *device, struct io_uring_sqe *sqe, uint32_t op,
			const void *argument)
{
	if (device->embedded)
		return -EOPNOTSUPP;

	*sqe = (struct io_uring_sqe){
		.opcode = IORING_OP_URING_CMD,
		.fd = device->fd,
		.user_data = sqe->user_data,
	};
	sqe->cmd_op = op;
	if (argument)
		memcpy((char *)sqe + offsetof(struct io_uring_sqe, cmd), argument, COMMAND_SIZE);
	return 0;
}

int halter_device_prep_fence_wait(struct halter_device *device, struct io_uring_sqe *sqe,
				  struct drm_halter_fence_watch watch)
{
	return prep_command(device, sqe, HALTER_URING_FENCE_WAIT, &watch);
}

int halter_device_prep_cancel(struct halter_device *device, struct io_uring_sqe *sqe,
			      uint64_t user_data)
{
	struct drm_halter_uring_cancel cancel = { .user_data = user_data };

	return prep_command(device, sqe, HALTER_URING_CANCEL, &cancel);
}

/* A filter may answer io_uring's calls by killing the process. It can come at any time. */
static bool is_filtered(void)
{
	return prctl(PR_GET_SECCOMP) > 0;
}

/* The flags keep a completion from interrupting a system call in an application's callback. */
static struct halter_notice_ring *ring_create(void)
{
	const unsigned int flags = IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN;
	struct halter_notice_ring *ring;

	if (is_filtered())
		return NULL;

	ring = calloc(1, sizeof(*ring));
	if (ring && HALTER_ABOVE_STREAMS(io_uring_queue_init(1, &ring->uring, flags))) {
		free(ring);
		return NULL;
	}
	return ring;
}

void halter_notice_ring_free(struct halter_notice_ring *ring)
{
	if (ring)
		io_uring_queue_exit(&ring->uring);
	free(ring);
}

/* Sleeps until a read is worth trying, or returns false if the read must do the sleeping. */
static bool ring_sleep(struct halter_device *device, int64_t duration_ns)
{
	struct __kernel_timespec timeout = {
		.tv_sec = duration_ns / NS_PER_SECOND,
		.tv_nsec = duration_ns % NS_PER_SECOND,
	};
	struct halter_notice_ring *ring = device->notice_ring;
	struct io_uring_cqe *cqe = NULL;
	int ret;

	if (!ring->armed)
		prep_command(device, io_uring_get_sqe(&ring->uring), HALTER_URING_NOTICE_WAIT,
			     NULL);
	ring->armed = true;

	ret = is_filtered() ?
		      -EPERM :
		      io_uring_submit_and_wait_timeout(&ring->uring, &cqe, 1, &timeout, NULL);
	if (ret < 0 && ret != -ETIME && ret != -EINTR) {
		halter_notice_ring_free(ring);
		device->notice_ring = NULL;
		return false;
	}
	if (!cqe)
		return true;

	ret = cqe->res;
	io_uring_cqe_seen(&ring->uring, cqe);
	ring->armed = false;
	return !ret;
}

int halter_device_notice_wait(struct halter_device *device, struct drm_halter_notice *notices,
			      uint32_t room, int64_t deadline_ns)
{
	if (!device->embedded && !device->tried_ring) {
		device->notice_ring = ring_create();
		device->tried_ring = true;
	}

	while (device->notice_ring) {
		int64_t now = halter_device_now();
		int64_t latest = now + LONGEST_SLEEP_NS;
		int ret;

		if (now >= deadline_ns ||
		    !ring_sleep(device, (deadline_ns < latest ? deadline_ns : latest) - now))
			break;
		ret = halter_device_notice_read(device, notices, room, LONG_AGO);
		if (ret != -ETIME)
			return ret;
	}
	return halter_device_notice_read(device, notices, room, deadline_ns);
}
