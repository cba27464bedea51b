// SPDX-License-Identifier: MIT
/* Waits that work on both devices, io_uring or not: descriptors, and the thread that reads notices. */

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "fixture.h"

static int fence_fd(struct rig *owner, uint32_t fence, uint64_t cookie)
{
	int fd = halter_device_fence_fd(owner->device, rig_watch(owner, fence), cookie);

	MUST(fd < 0 ? fd : 0);
	return fd;
}

TEST_F(device, descriptor_is_signalled_once_when_the_job_ends)
{
	int fd = fence_fd(rig, 0, 0);
	eventfd_t value;

	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	EXPECT_FALSE(is_readable(fd));
	rig_report(rig, 0, HALTER_OUTCOME_FAILED, 0);
	rig_set(rig, 0, HALTER_FENCE_OP_RESET);
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);

	ASSERT_EQ(0, eventfd_read(fd, &value));
	EXPECT_EQ(1, value);
}

TEST_F(device, descriptor_does_not_miss_an_earlier_signal)
{
	struct drm_halter_fence_watch stale = rig_watch(rig, 0);

	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_TRUE(is_readable(fence_fd(rig, 0, 0)));
	rig_set(rig, 0, HALTER_FENCE_OP_RESET);
	EXPECT_TRUE(is_readable(halter_device_fence_fd(rig->device, stale, 0)));
	EXPECT_FALSE(is_readable(fence_fd(rig, 0, 0)));
}

TEST_F(device, cancel_forgets_only_its_own_descriptor)
{
	int kept = fence_fd(rig, 0, 1), cancelled = fence_fd(rig, 0, 2);

	EXPECT_EQ(0, halter_device_eventfd_cancel(rig->device, 2));
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_TRUE(is_readable(kept));
	EXPECT_FALSE(is_readable(cancelled));
}

TEST_F(device, closed_descriptors_number_is_left_alone)
{
	int fd = fence_fd(rig, 0, 0);

	close(fd);
	ASSERT_EQ(fd, eventfd(0, 0));
	rig_set(rig, 0, HALTER_FENCE_OP_SIGNAL);
	EXPECT_FALSE(is_readable(fd));
}

TEST_F(device, descriptor_outlives_the_pool_but_not_the_client)
{
	struct rig *other = rig_join(rig);
	int fd = fence_fd(other, 0, 0);

	MUST(halter_device_pool_destroy(other->device, &other->pool));
	EXPECT_FALSE(is_readable(fd));
	rig_close(other);
	EXPECT_TRUE(is_readable(fd));
}

static int await_notice(struct drm_halter_notice *notice, int64_t deadline_ns)
{
	return halter_device_notice_wait(rig->device, notice, 1, deadline_ns);
}

static void *notify_once_asleep(void *data)
{
	struct sleeper waiter = { .tid = getpid() };

	sleeper_settle(&waiter);
	*(uint64_t *)data = rig_used(rig, HALTER_RESOURCE_JOBS);
	SUBMIT(rig, 0, JOB(7, 0, .flags = HALTER_JOB_NOTIFY));
	return NULL;
}

/* Goes through all that can end a wait. Returns whether it slept with a command in an io_uring. */
static bool wait_every_way(void)
{
	struct drm_halter_notice notice;
	pthread_t thread;
	uint64_t pending;

	MUST(await_notice(&notice, halter_device_now() + 5 * MS) != -ETIME);
	MUST(halter_device_notice_wake(rig->device));
	MUST(await_notice(&notice, 0) != -ETIME);
	MUST(await_notice(&notice, HALTER_FOREVER));

	MUST(pthread_create(&thread, NULL, notify_once_asleep, &pending));
	MUST(await_notice(&notice, HALTER_FOREVER) != 1 || notice.cookie != 7);
	MUST(pthread_join(thread, NULL));

	SUBMIT(rig, 0, JOB(8, 0, .flags = HALTER_JOB_NOTIFY));
	MUST(await_notice(&notice, HALTER_FOREVER) != 1 || notice.cookie != 8);
	return pending;
}

/* Answers the three io_uring calls, whose numbers are consecutive, with @action. */
static void forbid_io_uring(uint32_t action)
{
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, SYS_io_uring_setup, 0, 2),
		BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, SYS_io_uring_register, 1, 0),
		BPF_STMT(BPF_RET | BPF_K, action),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { .len = COUNT(filter), .filter = filter };

	MUST(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	MUST(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program));
}

TEST_F(device, notices_come_through_io_uring_on_the_module)
{
	EXPECT_EQ(variant->kind == HALTER_DEVICE_MODULE, wait_every_way());
}

TEST_F(device, notices_come_where_io_uring_is_refused)
{
	forbid_io_uring(SECCOMP_RET_ERRNO | EPERM);
	ASSERT_EQ(-1, syscall(SYS_io_uring_setup, 1, NULL));
	ASSERT_EQ(EPERM, errno);
	EXPECT_FALSE(wait_every_way());
}

TEST_F(device, notices_come_where_io_uring_is_fatal)
{
	forbid_io_uring(SECCOMP_RET_KILL_PROCESS);
	EXPECT_FALSE(wait_every_way());
}

TEST_F(device, notices_come_when_io_uring_is_taken_away)
{
	struct drm_halter_notice notice;

	EXPECT_EQ(-ETIME, await_notice(&notice, halter_device_now() + 50 * MS));
	forbid_io_uring(SECCOMP_RET_ERRNO | EPERM);
	EXPECT_FALSE(wait_every_way());
}

TEST_F(device, notices_come_at_the_cap)
{
	struct drm_halter_notice notice;

	MUST(halter_device_cap_lower(rig->device, HALTER_RESOURCE_JOBS, 1));
	SUBMIT(rig, 0, JOB(1, 0, .flags = HALTER_JOB_NOTIFY));
	EXPECT_EQ(1, await_notice(&notice, HALTER_FOREVER));
}

TEST_HARNESS_MAIN
