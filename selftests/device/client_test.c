// SPDX-License-Identifier: MIT
/* Whom a client belongs to, and how it ends. */

#include <dirent.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "fixture.h"

TEST_F(device, says_which_device_and_why)
{
	char reason[HALTER_DEVICE_REASON_SIZE];
	struct halter_device *device;

	EXPECT_EQ(variant->kind, halter_device_kind(rig->device));
	EXPECT_EQ(variant->kind == HALTER_DEVICE_MODULE, !!halter_device_node(rig->device));

	ASSERT_EQ(0, halter_device_open(HALTER_DEVICE_AUTO, 1, &device, reason));
	if (halter_device_kind(device) == HALTER_DEVICE_MODULE) {
		EXPECT_NE(NULL, strstr(reason, halter_device_node(device)));
	} else {
		char refusal[HALTER_DEVICE_REASON_SIZE];
		struct halter_device *none;

		EXPECT_FALSE(module_is_expected());
		EXPECT_GT(0, halter_device_open(HALTER_DEVICE_MODULE, 1, &none, refusal));
		EXPECT_STREQ(refusal, reason);
	}
	halter_device_close(device);

	EXPECT_EQ(-EINVAL, halter_device_open(HALTER_DEVICE_EMBEDDED, 0, &device, reason));
	EXPECT_NE(NULL, strstr(reason, "0 compute units"));
}

/* Gives the caller, and no one else, an empty /dev/accel. */
static bool hide_nodes(void)
{
	return !unshare(CLONE_NEWNS) && !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) &&
	       !mount("none", "/dev", "tmpfs", 0, NULL) && !mkdir("/dev/accel", 0755);
}

TEST_F(device, another_drivers_node_is_not_blamed)
{
	bool loaded = !access("/sys/module/" HALTER_DRIVER_NAME, F_OK);
	char reason[HALTER_DEVICE_REASON_SIZE];
	struct halter_device *device;

	if (!hide_nodes())
		SKIP(return, "no mount namespace can be had");
	MUST(mknod("/dev/accel/accel0", S_IFREG, 0));
	MUST(seteuid(NOBODY));
	EXPECT_EQ(-ENODEV, halter_device_open(HALTER_DEVICE_MODULE, 1, &device, reason));
	MUST(seteuid(getuid()));
	EXPECT_NE(NULL, strstr(reason, loaded ? "has no node" : "halter.ko is not loaded"));
}

TEST_F(device, handles_are_the_clients_own)
{
	struct rig *other = rig_join(rig);
	struct halter_device_pool pool;

	MUST(halter_device_pool_create(rig->device, 1, &pool));
	EXPECT_EQ(-ENOENT,
		  halter_device_fence_set(other->device, pool.handle, 0, HALTER_FENCE_OP_FAIL));
	rig_set(other, 0, HALTER_FENCE_OP_FAIL);
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 0));

	SUBMIT(rig, 0, JOB(1, 1));
	EXPECT_EQ(0, rig_run(other));
	MUST(halter_device_pool_destroy(rig->device, &pool));
	rig_close(other);
}

TEST_F(device, closing_with_work_frees_the_cus)
{
	struct drm_halter_executor_next next = {
		.executor = rig->executors[0].handle,
		.deadline_ns = HALTER_FOREVER,
	};
	struct rig *other = rig_join(rig);
	struct sleeper sleeper;

	rig_fail_job(other, 0, 5);
	SUBMIT(other, 0, JOB(1, 1000, .limit_ns = 60000 * MS, OPS(SIGNAL(0))), JOB(2, 1));
	ASSERT_EQ(1, rig_take(other, 0).cookie);
	ASSERT_EQ(1, rig_take(other, 1).cookie);
	rig_report(other, 1, HALTER_OUTCOME_RAN, 1);
	SUBMIT(other, 1, JOB(3, 1, OPS(WAIT(1), SIGNAL(2))), JOB(4, 1, OPS(WAIT(2), SIGNAL(1))));
	MUST(halter_device_queue_destroy(other->device, &other->queues[1], 0));
	SUBMIT(other, 2, JOB(5, 2, .flags = HALTER_JOB_COOPERATIVE));

	sleeper_start(&sleeper, rig, DRM_IOCTL_HALTER_EXECUTOR_NEXT, &next);
	SUBMIT(rig, 0, JOB(6, 2, .flags = HALTER_JOB_COOPERATIVE));
	halter_device_close(other->device);
	other->device = NULL;

	EXPECT_EQ(HALTER_STOP_DROP, rig_stop_word(other, 0));
	EXPECT_EQ(HALTER_ERROR_ABORTED, rig_error(other, 0));
	EXPECT_EQ(HALTER_ERROR_ABORTED, rig_error(other, 1));
	EXPECT_EQ(0, sleeper_join(&sleeper));
	EXPECT_EQ(6, next.cookie);
	rig_close(other);
}

TEST_F(device, closing_as_a_timer_fires)
{
	for (int64_t limit = 1; limit < MS; limit *= 2) {
		struct rig *other = rig_join(rig);

		SUBMIT(other, 0, JOB(1, 1, .limit_ns = limit));
		ASSERT_EQ(1, rig_take(other, 0).cookie);
		rig_close(other);

		SUBMIT(rig, 0, JOB(2, 1, OPS(REARM(0))));
		ASSERT_EQ(2, rig_run(rig));
		ASSERT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));
	}
}

static void child_uses_only_its_own(enum halter_device_kind kind)
{
	struct halter_mapping mapping;
	struct rig *own;

	MUST(halter_device_fence_set(rig->device, rig->pool.handle, 0, HALTER_FENCE_OP_FAIL) !=
	     -EACCES);
	MUST(halter_device_map(rig->device, 0, 1, &mapping) != -EACCES);
	halter_device_close(rig->device);

	own = rig_open(kind);
	SUBMIT(own, 0, JOB(1, 1, .limit_ns = MS));
	MUST(rig_take(own, 1).cookie != 1);
	MUST(rig_await_stop(own, 1) != HALTER_STOP_DROP);
	rig_close(own);
}

TEST_F(device, forked_child_is_a_stranger)
{
	pid_t child;

	SUBMIT(rig, 0, JOB(1, 1, .limit_ns = 60000 * MS, OPS(SIGNAL(0))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);

	child = fork();
	ASSERT_LE(0, child);
	if (!child) {
		child_uses_only_its_own(variant->kind);
		/* Not through _exit(): its copy of the parent's device is no leak of its own. */
		execl("/bin/true", "true", NULL);
		abort();
	}
	EXPECT_TRUE(exits_cleanly(child));

	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));
}

static void ignore(int number)
{
}

TEST_F(device, signal_does_not_repeat_a_report)
{
	struct drm_halter_executor_next next = {
		.executor = rig->executors[0].handle,
		.deadline_ns = HALTER_FOREVER,
		.outcome = HALTER_OUTCOME_RAN,
		.done = 1,
	};
	struct sleeper sleeper;

	SUBMIT(rig, 0, JOB(1, 1));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	sleeper_start(&sleeper, rig, DRM_IOCTL_HALTER_EXECUTOR_NEXT, &next);

	for (int restart = 0; restart < 2; restart++) {
		struct sigaction action = { .sa_handler = ignore,
					    .sa_flags = restart * SA_RESTART };

		MUST(sigaction(SIGUSR1, &action, NULL));
		MUST(pthread_kill(sleeper.thread, SIGUSR1));
		sleeper_settle(&sleeper);
	}
	SUBMIT(rig, 0, JOB(2, 1));
	EXPECT_EQ(0, sleeper_join(&sleeper));
	EXPECT_EQ(2, next.cookie);
}

/* Counts the threads other than the caller, each of which must have every usual signal blocked. */
static int count_deaf_threads(void)
{
	const unsigned long long usual = 0x7fffffff & ~(1 << (SIGKILL - 1) | 1 << (SIGSTOP - 1));
	DIR *tasks = opendir("/proc/self/task");
	struct dirent *task;
	int count = 0;

	if (!tasks)
		abort();
	while ((task = readdir(tasks))) {
		struct sleeper thread = { .tid = strtol(task->d_name, NULL, 10) };
		char mask[32];

		if (!thread.tid || thread.tid == gettid())
			continue;
		sleeper_settle(&thread);
		thread_status(thread.tid, "SigBlk:", mask);
		MUST((strtoull(mask, NULL, 16) & usual) != usual);
		count++;
	}
	closedir(tasks);
	return count;
}

TEST_F(device, own_threads_sleep_and_take_no_signals)
{
	EXPECT_EQ(variant->kind == HALTER_DEVICE_EMBEDDED, count_deaf_threads());
}

TEST_HARNESS_MAIN
