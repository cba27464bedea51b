// SPDX-License-Identifier: MIT
/* Other drivers' fences as dependencies. */

#include <fcntl.h>
#include <sys/ioctl.h>

#include "findings.h"
#include "glue.h"
#include "refuse.h"
#include "vgem.h"

/* The kernel's test timeline, which has no header. */
struct sw_sync_create {
	uint32_t value;
	char name[32];
	int32_t fd;
};

#define SW_SYNC_CREATE _IOWR('W', 0, struct sw_sync_create)

static int import(struct rig *owner, uint32_t fence, int fd)
{
	return halter_device_sync_file_import(owner->device, owner->pool.handle, fence, fd);
}

static void await_first_signal(uint32_t fence)
{
	struct drm_halter_fence_watch watch = { .pool = rig->pool.handle, .index = fence };

	MUST(halter_device_fence_wait(rig->device, &watch, 1, 0, HALTER_FOREVER, NULL));
}

TEST_F(glue, job_runs_once_the_sync_file_is_signalled)
{
	uint32_t fence;
	int vgem = vgem_open(), fd;

	ASSERT_LE(0, vgem);
	fd = vgem_sync_file(vgem, &fence);
	ASSERT_EQ(0, import(rig, 0, fd));
	SUBMIT(rig, 0, JOB(1, 1, OPS(WAIT(0))));
	EXPECT_EQ(0, rig_run(rig));

	vgem_signal(vgem, fence);
	await_first_signal(0);
	EXPECT_EQ(1, rig_run(rig));

	ASSERT_EQ(0, import(rig, 1, fd));
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 1));
	EXPECT_EQ(0, rig_used(rig, HALTER_RESOURCE_JOBS));
}

TEST_F(glue, end_of_the_importer_fails_the_fence_unless_the_signal_came_first)
{
	int vgem = vgem_open(), pool = halter_device_pool_export(rig->device, &rig->pool);

	ASSERT_LE(0, vgem);
	for (uint32_t i = 0; i < RIG_FENCES; i++) {
		struct rig *other = rig_join(rig);
		uint32_t fence;
		int fd = vgem_sync_file(vgem, &fence);

		rig_import_pool(other, pool);
		ASSERT_EQ(0, import(other, i, fd));
		close(fd);
		if (i)
			vgem_signal(vgem, fence);
		rig_close(other);
		if (!i)
			vgem_signal(vgem, fence);
		EXPECT_EQ(1, rig_count(rig, i));
	}
	EXPECT_EQ(HALTER_ERROR_ABORTED, rig_error(rig, 0));
}

TEST_F(glue, error_passes_on)
{
	struct sw_sync_create point = { .value = 1 };
	int timeline = open("/sys/kernel/debug/sync/sw_sync", O_RDWR);

	if (timeline < 0)
		SKIP(return, "only CONFIG_SW_SYNC makes a sync_file that fails");
	MUST(ioctl(timeline, SW_SYNC_CREATE, &point));
	ASSERT_EQ(0, import(rig, 0, point.fd));
	SUBMIT(rig, 0, JOB(1, 1, OPS(WAIT(0), SIGNAL(1))));

	close(timeline);
	await_first_signal(1);
	EXPECT_EQ(HALTER_ERROR_SYNC_FILE, rig_error(rig, 0));
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 1));

	ASSERT_EQ(0, import(rig, 2, point.fd));
	EXPECT_EQ(HALTER_ERROR_SYNC_FILE, rig_error(rig, 2));
}

TEST_F(glue, bad_import)
{
	struct drm_halter_sync_file_import args = { .pool = rig->pool.handle };
	int vgem = vgem_open();
	uint32_t fence;

	ASSERT_LE(0, vgem);
	args.fd = vgem_sync_file(vgem, &fence);
	REFUSES_BAD_FENCE(SYNC_FILE_IMPORT, &args, args);
	REFUSES(SYNC_FILE_IMPORT, &args, args.fd, -1, EINVAL);
	REFUSES(SYNC_FILE_IMPORT, &args, args.fd, vgem, EINVAL);
	REFUSES(SYNC_FILE_IMPORT, &args, args.flags, 1, EINVAL);

	MUST(halter_device_cap_lower(rig->device, HALTER_RESOURCE_JOBS, 1));
	EXPECT_EQ(0, CALL(SYNC_FILE_IMPORT, &args));
	EXPECT_EQ(-ENOSPC, CALL(SYNC_FILE_IMPORT, &args));
	vgem_signal(vgem, fence);
	await_first_signal(0);
	EXPECT_EQ(1, rig_count(rig, 0));
}

TEST_F(glue, sync_file_is_expected_to_end)
{
	uint32_t fence;
	int vgem = vgem_open();

	ASSERT_LE(0, vgem);
	ASSERT_EQ(0, import(rig, 0, vgem_sync_file(vgem, &fence)));
	set_policy(rig, 0, 1, BREAK);
	SUBMIT(rig, 0, JOB(1, 0, OPS(WAIT(0))), JOB(2, 0, OPS(SIGNAL(0), SIGNAL(1))));
	rig_set(rig, 0, HALTER_FENCE_OP_ABANDON);
	ask_queue(rig, 0, 2);
	EXPECT_TRUE(finds_nothing(rig));

	vgem_signal(vgem, fence);
	await_first_signal(1);
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 1));
	EXPECT_EQ(HALTER_ACTOR_SYNC_FILE, await_finding(rig)->signaler.type);
}

TEST_HARNESS_MAIN
