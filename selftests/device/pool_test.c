// SPDX-License-Identifier: MIT
/* Pools that are passed between clients, processes and users. */

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

#include "glue.h"
#include "refuse.h"

TEST_F(glue, bad_export_and_import)
{
	struct drm_halter_pool_export export = { .pool = rig->pool.handle };
	struct drm_halter_pool_import import = {};
	int fd = next_descriptor();

	REFUSES(POOL_EXPORT, &export, export.pool, rig->queues[0].handle, ENOENT);
	REFUSES(POOL_EXPORT, &export, export.flags, 1, EINVAL);
	REFUSES(POOL_EXPORT, &export, export.pad, 1, EINVAL);
	ASSERT_EQ(0, CALL(POOL_EXPORT, &export));
	EXPECT_EQ(fd, export.fd);
	EXPECT_EQ(FD_CLOEXEC, fcntl(fd, F_GETFD));

	import.fd = fd;
	REFUSES(POOL_IMPORT, &import, import.fd, -1, EBADF);
	REFUSES(POOL_IMPORT, &import, import.fd, rig_fd, EINVAL);
	REFUSES(POOL_IMPORT, &import, import.flags, 1, EINVAL);
	MUST(halter_device_cap_lower(rig->device, HALTER_RESOURCE_FENCES, 2 * RIG_FENCES));
	EXPECT_EQ(0, CALL(POOL_IMPORT, &import));
	EXPECT_NE(rig->pool.handle, import.handle);
	EXPECT_EQ(-ENOSPC, CALL(POOL_IMPORT, &import));
}

TEST_F(glue, job_waits_for_another_clients)
{
	struct rig *other = rig_join_as(geteuid());

	SUBMIT(rig, 0, JOB(1, 1, OPS(WAIT(0), SIGNAL(1))));
	SUBMIT(other, 0, JOB(2, 1, OPS(SIGNAL(0))));
	EXPECT_EQ(0, rig_run(rig));
	EXPECT_EQ(2, rig_run(other));
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(other, 1));
	rig_close(other);
}

TEST_F(glue, pool_outlives_its_creator_and_its_descriptor)
{
	struct rig *creator = rig_join(rig);
	int fd = rig_export_pool(creator);

	rig_set(creator, 0, HALTER_FENCE_OP_FAIL);
	rig_close(creator);
	rig_import_pool(rig, fd);
	close(fd);

	SUBMIT(rig, 0, JOB(1, 1, OPS(WAIT(0), SIGNAL(1))));
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 1));
}

TEST_F(glue, waiters_on_a_killed_process_fail)
{
	int fd = rig_export_pool(rig), status;
	pid_t child = fork();

	if (!child) {
		struct rig *own = rig_open(HALTER_DEVICE_MODULE);

		rig_import_pool(own, fd);
		SUBMIT(own, 0, JOB(1, 1, OPS(SIGNAL(0))), JOB(2, 1, OPS(WAIT(5), SIGNAL(1))));
		MUST(rig_take(own, 0).cookie != 1);
		raise(SIGSTOP);
		abort();
	}
	ASSERT_EQ(child, waitpid(child, &status, WUNTRACED));
	ASSERT_TRUE(WIFSTOPPED(status));
	SUBMIT(rig, 0, JOB(3, 1, OPS(WAIT(1), SIGNAL(2))));
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 2));

	MUST(kill(child, SIGKILL));
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(HALTER_ERROR_ABORTED, rig_error(rig, 0));
	EXPECT_EQ(HALTER_ERROR_ABORTED, rig_error(rig, 1));
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 2));
}

TEST_F(glue, another_clients_job_cannot_be_named)
{
	struct drm_halter_job_name name = { .cookie = 1, .pool = rig->pool.handle };
	struct rig *other = rig_join_as(geteuid());
	uint64_t done, units;

	SUBMIT(other, 0, JOB(1, 1, OPS(SIGNAL(0))));
	EXPECT_EQ(-ESRCH, halter_device_job_progress(rig->device, name, &done, &units));
	EXPECT_EQ(-ESRCH, halter_device_job_cancel(rig->device, name));
	rig_close(other);
}

/* Closes a ring of three of @other's jobs and one of the rig's. The first step is @other's. */
static void close_ring(struct rig *other)
{
	SUBMIT(other, 0, JOB(1, 1, OPS(WAIT(3)), .label = "first"), JOB(2, 1, .label = "second"),
	       JOB(3, 1, OPS(SIGNAL(4)), .label = "third"));
	SUBMIT(rig, 0, JOB(4, 1, OPS(WAIT(4), SIGNAL(3)), .label = "mine"));
}

TEST_F(glue, ring_through_the_same_users_client_shows_labels)
{
	struct rig *other = rig_join_as(geteuid());

	close_ring(other);
	ASSERT_EQ(4, rig->submitted.ring_length);
	EXPECT_STREQ("first", rig->ring[0].label);
	EXPECT_EQ(3, rig->ring[0].index);
	EXPECT_STREQ("third", rig->ring[2].label);
	EXPECT_EQ(HALTER_RING_QUEUE_ORDER, rig->ring[2].type);

	for (int i = 0; i < 4; i++) {
		EXPECT_EQ(i == 1 ? 0 : HALTER_STEP_FOREIGN, rig->ring[i].flags);
		EXPECT_EQ(i == 1 ? 4 : 0, rig->ring[i].cookie);
		EXPECT_EQ(i == 1 ? rig->queues[0].handle : 0, rig->ring[i].queue);
		EXPECT_EQ(i <= 1 ? rig->pool.handle : 0, rig->ring[i].pool);
	}
	rig_close(other);
}

TEST_F(glue, ring_through_another_user_shows_nothing)
{
	const struct drm_halter_ring_step hidden = {
		.type = HALTER_RING_FENCE,
		.flags = HALTER_STEP_FOREIGN | HALTER_STEP_HIDDEN,
	};
	struct rig *other = rig_join_as(NOBODY);

	close_ring(other);
	ASSERT_EQ(2, rig->submitted.ring_length);
	EXPECT_EQ(0, memcmp(&hidden, &rig->ring[0], sizeof(hidden)));
	EXPECT_STREQ("mine", rig->ring[1].label);

	/* Here the hidden jobs lie between two of the caller's. */
	SUBMIT(rig, 1, JOB(5, 1, OPS(WAIT(7), SIGNAL(6))));
	SUBMIT(other, 1, JOB(6, 1, OPS(WAIT(6))), JOB(7, 1, OPS(SIGNAL(8))));
	SUBMIT(rig, 2, JOB(8, 1, OPS(WAIT(8), SIGNAL(7))));
	ASSERT_EQ(3, rig->submitted.ring_length);
	EXPECT_EQ(5, rig->ring[0].cookie);
	EXPECT_EQ(8, rig->ring[1].cookie);
	EXPECT_EQ(0, memcmp(&hidden, &rig->ring[2], sizeof(hidden)));
	rig_close(other);
}

TEST_HARNESS_MAIN
