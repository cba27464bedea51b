// SPDX-License-Identifier: MIT
/* What the reader of notices is told, and when it wakes. */

#include "fixture.h"

#define NOTIFY .flags = HALTER_JOB_NOTIFY

TEST_F(device, only_asked_for_and_failed_jobs_in_order)
{
	struct drm_halter_notice notices[4];

	SUBMIT(rig, 1, JOB(1, 1), JOB(2, 1, NOTIFY, .label = "asked\0hidden"), JOB(3, 0, NOTIFY),
	       JOB(4, 1, OPS(WAIT(0))));
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(-ETIME, halter_device_notice_read(rig->device, notices, 4, 0));
	EXPECT_EQ(2, rig_run(rig));
	rig_set(rig, 0, HALTER_FENCE_OP_FAIL);

	ASSERT_EQ(1, halter_device_notice_read(rig->device, notices, 1, 0));
	EXPECT_EQ(HALTER_NOTICE_JOB, notices[0].type);
	EXPECT_EQ(2, notices[0].cookie);
	EXPECT_EQ(2, notices[0].seqno);
	EXPECT_EQ(rig->queues[1].handle, notices[0].queue);
	EXPECT_EQ(HALTER_JOB_NOTIFY, notices[0].flags);
	EXPECT_EQ(HALTER_ERROR_NONE, notices[0].error);
	EXPECT_EQ(0, memcmp(notices[0].label, (char[HALTER_LABEL_SIZE]){ "asked" },
			    HALTER_LABEL_SIZE));

	ASSERT_EQ(2, halter_device_notice_read(rig->device, notices, 4, 0));
	EXPECT_EQ(3, notices[0].cookie);
	EXPECT_EQ(4, notices[1].cookie);
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, notices[1].error);
}

TEST_F(device, reader_wakes_for_a_notice_or_a_wake)
{
	struct drm_halter_notice notice = {};
	struct drm_halter_notice_read read = {
		.notices = HALTER_ARRAY(&notice, 1),
		.deadline_ns = HALTER_FOREVER,
	};
	struct sleeper reader;

	sleeper_start(&reader, rig, DRM_IOCTL_HALTER_NOTICE_READ, &read);
	SUBMIT(rig, 0, JOB(1, 0, NOTIFY));
	EXPECT_EQ(0, sleeper_join(&reader));
	EXPECT_EQ(1, read.count);
	EXPECT_EQ(1, notice.cookie);

	sleeper_start(&reader, rig, DRM_IOCTL_HALTER_NOTICE_READ, &read);
	MUST(halter_device_notice_wake(rig->device));
	EXPECT_EQ(0, sleeper_join(&reader));
	EXPECT_EQ(0, read.count);
}

TEST_F(device, wake_is_kept_for_a_read_that_would_sleep)
{
	struct drm_halter_notice notice;

	MUST(halter_device_notice_wake(rig->device));
	EXPECT_EQ(-ETIME, halter_device_notice_read(rig->device, &notice, 1, 0));
	SUBMIT(rig, 0, JOB(1, 0, NOTIFY));
	EXPECT_EQ(1, halter_device_notice_read(rig->device, &notice, 1, HALTER_FOREVER));
	EXPECT_EQ(0, halter_device_notice_read(rig->device, &notice, 1, HALTER_FOREVER));
	EXPECT_EQ(-ETIME,
		  halter_device_notice_read(rig->device, &notice, 1, halter_device_now() + MS));
}

TEST_HARNESS_MAIN
