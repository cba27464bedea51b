// SPDX-License-Identifier: MIT
/* Waits in an application's own io_uring. */

#include <liburing.h>
#include <sys/eventfd.h>

#include "glue.h"

static struct io_uring ring;

static struct io_uring_sqe *prep_wait(struct io_uring *in, uint32_t fence, uint64_t user_data)
{
	struct io_uring_sqe *sqe = io_uring_get_sqe(in);

	io_uring_sqe_set_data64(sqe, user_data);
	MUST(halter_device_prep_fence_wait(rig->device, sqe, rig_watch(rig, fence)));
	return sqe;
}

static void submit_wait(struct io_uring *in, uint32_t fence, uint64_t user_data)
{
	prep_wait(in, fence, user_data);
	MUST(io_uring_submit(in) != 1);
}

static struct io_uring_sqe *prep_cancel(uint64_t user_data)
{
	struct io_uring_sqe *sqe = io_uring_get_sqe(&ring);

	io_uring_sqe_set_data64(sqe, 0);
	MUST(halter_device_prep_cancel(rig->device, sqe, user_data));
	return sqe;
}

static void *argument_of(struct io_uring_sqe *sqe)
{
	return (char *)sqe + offsetof(struct io_uring_sqe, cmd);
}

/* Submits what is prepared, and returns the result of the next completion, which must be this. */
static int result_of(uint64_t user_data)
{
	struct io_uring_cqe *cqe;
	int result;

	MUST(io_uring_submit(&ring) < 0);
	MUST(io_uring_wait_cqe(&ring, &cqe));
	MUST(cqe->user_data != user_data);
	result = cqe->res;
	io_uring_cqe_seen(&ring, cqe);
	return result;
}

static void await_pending(uint64_t count)
{
	while (rig_used(rig, HALTER_RESOURCE_JOBS) != count)
		nap(MS);
}

TEST_F(glue, waits_complete_as_their_fences_do_with_their_errors)
{
	MUST(io_uring_queue_init(4, &ring, 0));
	submit_wait(&ring, 0, 10);
	submit_wait(&ring, 1, 11);
	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0))));
	EXPECT_EQ(0, io_uring_cq_ready(&ring));

	rig_set(rig, 1, HALTER_FENCE_OP_FAIL);
	rig_set(rig, 1, HALTER_FENCE_OP_RESET);
	EXPECT_EQ(HALTER_ERROR_HOST, result_of(11));
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(0, result_of(10));

	prep_wait(&ring, 0, 12);
	EXPECT_EQ(0, result_of(12));
}

TEST_F(glue, waits_work_from_every_kind_of_submitter)
{
	const unsigned int setups[] = {
		IORING_SETUP_SQPOLL,
		IORING_SETUP_SQE128 | IORING_SETUP_CQE32,
		IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN,
	};

	for (uint32_t i = 0; i < COUNT(setups); i++) {
		MUST(io_uring_queue_init(4, &ring, setups[i]));
		prep_wait(&ring, i, 1)->flags |= IOSQE_ASYNC;
		prep_wait(&ring, RIG_FENCES - 1, 2);
		MUST(io_uring_submit(&ring) < 0);
		await_pending(2);
		rig_set(rig, i, HALTER_FENCE_OP_SIGNAL);
		EXPECT_EQ(0, result_of(1));
		io_uring_queue_exit(&ring);
		await_pending(0);
	}
}

TEST_F(glue, cancel_finds_only_the_named_wait_in_its_own_ring)
{
	struct io_uring other;

	MUST(io_uring_queue_init(4, &ring, 0));
	MUST(io_uring_queue_init(4, &other, 0));
	submit_wait(&other, 0, 2);
	submit_wait(&ring, 0, 1);
	submit_wait(&ring, 0, 2);
	EXPECT_EQ(-ENOENT, halter_device_eventfd_cancel(rig->device, 2));

	prep_cancel(2);
	EXPECT_EQ(0, result_of(0));
	EXPECT_EQ(-ECANCELED, result_of(2));
	prep_cancel(2);
	EXPECT_EQ(-ENOENT, result_of(0));
	EXPECT_EQ(2, rig_used(rig, HALTER_RESOURCE_JOBS));

	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(0, result_of(1));
}

TEST_F(glue, teardown_of_the_ring_takes_its_waits_back)
{
	MUST(io_uring_queue_init(4, &ring, 0));
	submit_wait(&ring, 0, 1);
	EXPECT_EQ(1, rig_used(rig, HALTER_RESOURCE_JOBS));
	io_uring_queue_exit(&ring);
	await_pending(0);
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
}

TEST_F(glue, end_of_the_client_completes_its_waits)
{
	MUST(io_uring_queue_init(4, &ring, 0));
	submit_wait(&ring, 0, 1);
	close(dup(rig_fd));
	EXPECT_EQ(-ESHUTDOWN, result_of(1));
	prep_wait(&ring, 0, 2);
	EXPECT_EQ(-ESHUTDOWN, result_of(2));
}

TEST_F(glue, pending_waits_of_all_kinds_share_one_limit)
{
	int fd = eventfd(0, 0);

	for (uint32_t i = 0; i < HALTER_MAX_PENDING_WAITS; i++)
		MUST(halter_device_eventfd_add(rig->device, rig_watch(rig, 0), fd, 0));
	MUST(io_uring_queue_init(4, &ring, 0));
	prep_wait(&ring, 0, 1);
	EXPECT_EQ(-ENOSPC, result_of(1));

	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	prep_wait(&ring, 0, 2);
	EXPECT_EQ(0, result_of(2));
}

TEST_F(glue, forked_child_cannot_wait)
{
	struct drm_halter_fence_watch watch = rig_watch(rig, 0);
	pid_t child = fork();

	if (!child) {
		MUST(io_uring_queue_init(4, &ring, 0));
		MUST(halter_device_prep_fence_wait(rig->device, io_uring_get_sqe(&ring), watch));
		_exit(result_of(0) != -EACCES);
	}
	EXPECT_TRUE(exits_cleanly(child));
}

/* Submits the entry @sqe, which @prepare makes, with @field set to @value. */
#define REFUSES_ENTRY(prepare, field, value, error) \
	do {                                        \
		sqe = (prepare);                    \
		(field) = (value);                  \
		EXPECT_EQ(-(error), result_of(0));  \
	} while (0)

#define WATCH ((struct drm_halter_fence_watch *)argument_of(sqe))
#define CANCEL ((struct drm_halter_uring_cancel *)argument_of(sqe))

TEST_F(glue, bad_entries)
{
	struct io_uring_sqe *sqe;

	MUST(io_uring_queue_init(4, &ring, 0));
	REFUSES_ENTRY(prep_wait(&ring, 0, 0), sqe->cmd_op, 0, EINVAL);
	REFUSES_ENTRY(prep_wait(&ring, 0, 0), sqe->cmd_op, HALTER_URING_CANCEL + 1, EINVAL);
	REFUSES_ENTRY(prep_wait(&ring, 0, 0), sqe->cmd_op, HALTER_URING_NOTICE_WAIT, EINVAL);
	REFUSES_ENTRY(prep_wait(&ring, 0, 0), sqe->addr, 1, EINVAL);
	REFUSES_ENTRY(prep_wait(&ring, 0, 0), sqe->len, 1, EINVAL);
	REFUSES_ENTRY(prep_wait(&ring, 0, 0), WATCH->pool, rig->queues[0].handle, ENOENT);
	REFUSES_ENTRY(prep_wait(&ring, 0, 0), WATCH->index, RIG_FENCES, EINVAL);
	REFUSES_ENTRY(prep_wait(&ring, 0, 0), WATCH->pad, 1, EINVAL);
	EXPECT_EQ(0, rig_used(rig, HALTER_RESOURCE_JOBS));

	MUST(halter_device_cap_lower(rig->device, HALTER_RESOURCE_JOBS, 1));
	submit_wait(&ring, 0, 1);
	REFUSES_ENTRY(prep_cancel(1), CANCEL->pad, 1, EINVAL);
	prep_wait(&ring, 0, 2);
	EXPECT_EQ(-ENOSPC, result_of(2));
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_EQ(0, result_of(1));
}

TEST_HARNESS_MAIN
