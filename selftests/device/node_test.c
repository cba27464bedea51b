// SPDX-License-Identifier: MIT
/* What only the module has: a file, mappings that the kernel guards, and other processes. */

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <xf86drm.h>

#include "kselftest_harness.h"
#include "rig.h"

/* clang-format off */
FIXTURE(node) {
	int fd;
	uint64_t offset;
};

FIXTURE_VARIANT(node) {
};

FIXTURE_VARIANT_ADD(node, module) {
};

/* clang-format on */

FIXTURE_SETUP(node)
{
	struct drm_halter_pool_create pool = { .count = 1 };

	if (!module_is_expected())
		SKIP(return, "HALTER_DEVICE is not module");

	rig = rig_open(HALTER_DEVICE_MODULE);
	self->fd = open(halter_device_node(rig->device), O_RDWR);
	ASSERT_EQ(0, drmIoctl(self->fd, DRM_IOCTL_HALTER_POOL_CREATE, &pool));
	self->offset = pool.map_offset;
}

FIXTURE_TEARDOWN(node)
{
	close(self->fd);
	rig_close(rig);
}

TEST_F(node, mapping_is_read_only_and_not_inherited)
{
	size_t page = getpagesize();
	void *status = mmap(NULL, page, PROT_READ, MAP_SHARED, self->fd, self->offset);
	int result = 1;
	pid_t child;

	ASSERT_NE(MAP_FAILED, status);
	EXPECT_EQ(MAP_FAILED,
		  mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_SHARED, self->fd, self->offset));
	EXPECT_EQ(MAP_FAILED, mmap(NULL, page, PROT_READ, MAP_PRIVATE, self->fd, self->offset));
	EXPECT_EQ(-1, mprotect(status, page, PROT_READ | PROT_WRITE));
	EXPECT_EQ(MAP_FAILED, mremap(status, page, 2 * page, MREMAP_MAYMOVE));

	child = fork();
	if (!child)
		_exit(msync(status, page, MS_ASYNC) != -1 || errno != ENOMEM);
	EXPECT_EQ(child, waitpid(child, &result, 0));
	EXPECT_EQ(0, result);
	munmap(status, page);
}

TEST_F(node, own_node_that_cannot_be_opened_is_named)
{
	char reason[HALTER_DEVICE_REASON_SIZE];
	struct halter_device *device;

	MUST(seteuid(NOBODY));
	EXPECT_EQ(-EACCES, halter_device_open(HALTER_DEVICE_MODULE, 1, &device, reason));
	MUST(seteuid(getuid()));
	EXPECT_NE(NULL, strstr(reason, halter_device_node(rig->device)));
}

TEST_F(node, closing_any_descriptor_ends_the_client)
{
	struct drm_halter_engine_info info = {};

	ASSERT_EQ(0, close(dup(self->fd)));
	EXPECT_EQ(-1, drmIoctl(self->fd, DRM_IOCTL_HALTER_ENGINE_INFO, &info));
	EXPECT_EQ(ESHUTDOWN, errno);
}

TEST_F(node, closing_turns_blocked_calls_out)
{
	int fd = next_descriptor();
	struct rig *other = rig_join(rig);
	struct drm_halter_fence_watch watch = { .pool = other->pool.handle };
	struct drm_halter_notice notice;
	struct drm_halter_fence_wait wait = {
		.watches = HALTER_ARRAY(&watch, 1),
		.deadline_ns = HALTER_FOREVER,
	};
	struct drm_halter_notice_read read = {
		.notices = HALTER_ARRAY(&notice, 1),
		.deadline_ns = HALTER_FOREVER,
	};
	struct drm_halter_executor_next next = {
		.executor = other->executors[0].handle,
		.deadline_ns = HALTER_FOREVER,
	};
	struct sleeper sleepers[3];

	sleeper_start(&sleepers[0], other, DRM_IOCTL_HALTER_FENCE_WAIT, &wait);
	sleeper_start(&sleepers[1], other, DRM_IOCTL_HALTER_NOTICE_READ, &read);
	sleeper_start(&sleepers[2], other, DRM_IOCTL_HALTER_EXECUTOR_NEXT, &next);
	ASSERT_EQ(0, close(dup(fd)));
	for (size_t i = 0; i < COUNT(sleepers); i++)
		EXPECT_EQ(-ESHUTDOWN, sleeper_join(&sleepers[i]));
	rig_close(other);
}

/* Takes CU 0, leaves a child that keeps the file open until @hold is closed, and stops. */
static void hog(int hold[2])
{
	struct rig *own = rig_open(HALTER_DEVICE_MODULE);
	char byte;

	SUBMIT(own, 0, JOB(1, 1000, .limit_ns = 60000 * MS), JOB(2, 1, OPS(WAIT(0))));
	MUST(rig_take(own, 0).cookie != 1);
	close(hold[1]);
	if (!fork())
		_exit(read(hold[0], &byte, 1));
	raise(SIGSTOP);
	abort();
}

TEST_F(node, killed_client_frees_its_cu_though_a_child_holds_the_file)
{
	struct drm_halter_executor_next next = {
		.executor = rig->executors[0].handle,
		.deadline_ns = HALTER_FOREVER,
	};
	struct sleeper sleeper;
	int hold[2], status;
	pid_t child;

	MUST(prctl(PR_SET_CHILD_SUBREAPER, 1));
	MUST(pipe(hold));
	child = fork();
	ASSERT_LE(0, child);
	if (!child)
		hog(hold);
	ASSERT_EQ(child, waitpid(child, &status, WUNTRACED));
	ASSERT_TRUE(WIFSTOPPED(status));

	sleeper_start(&sleeper, rig, DRM_IOCTL_HALTER_EXECUTOR_NEXT, &next);
	SUBMIT(rig, 0, JOB(3, 1));
	MUST(kill(child, SIGKILL));
	EXPECT_EQ(0, sleeper_join(&sleeper));
	EXPECT_EQ(3, next.cookie);

	EXPECT_EQ(child, waitpid(child, &status, 0));
	close(hold[1]);
	EXPECT_LT(0, wait(&status));
}

TEST_HARNESS_MAIN
