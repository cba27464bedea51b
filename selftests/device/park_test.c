// SPDX-License-Identifier: MIT
/* Units that are stopped in their midst, and the calls that cancel a job or ask how far it is. */

#include "fixture.h"

static struct drm_halter_job_name name_of(uint64_t cookie, uint32_t fence)
{
	return (struct drm_halter_job_name){ cookie, rig->pool.handle, fence };
}

TEST_F(device, parked_unit_goes_on_in_its_slot_and_the_rest_anywhere)
{
	struct drm_halter_executor_next parked, slice;

	SUBMIT(rig, 0, JOB(1, 10, .grain = 10));
	parked = rig_take(rig, 0);
	rig_report(rig, 0, HALTER_OUTCOME_PARKED, 3);

	slice = rig_take(rig, 1);
	EXPECT_EQ(HALTER_SLICE_RUN, slice.type);
	EXPECT_EQ(4, slice.first);
	EXPECT_EQ(6, slice.count);
	rig_report(rig, 1, HALTER_OUTCOME_RAN, 6);
	EXPECT_EQ(HALTER_SLICE_NONE, rig_take(rig, 1).type);
	EXPECT_EQ(0, rig_retired(rig, 0));

	slice = rig_take(rig, 0);
	EXPECT_EQ(HALTER_SLICE_RESUME, slice.type);
	EXPECT_EQ(parked.slot, slice.slot);
	EXPECT_EQ(3, slice.first);
	EXPECT_EQ(1, slice.count);
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(1, rig_retired(rig, 0));
}

TEST_F(device, slots_bound_what_is_parked)
{
	uint64_t holder[HALTER_SLOTS] = {}, started = 0;

	for (uint64_t id = 1; id <= HALTER_PRIORITY_SLOTS + 1; id++)
		SUBMIT(rig, 0, JOB(id, 1, .flags = HALTER_JOB_UNORDERED, OPS(SIGNAL(0))));
	for (int i = 0; i < HALTER_PRIORITY_SLOTS * HALTER_PRIORITY_SLOTS; i++) {
		struct drm_halter_executor_next slice = rig_take(rig, 0);

		ASSERT_LT(slice.slot, HALTER_SLOTS);
		ASSERT_EQ(slice.type == HALTER_SLICE_RESUME ? slice.cookie : 0, holder[slice.slot]);
		holder[slice.slot] = slice.cookie;
		started += slice.type == HALTER_SLICE_RUN;
		rig_report(rig, 0, HALTER_OUTCOME_PARKED, 0);
	}
	EXPECT_EQ(HALTER_PRIORITY_SLOTS, started);

	/* A job that fails gives up its slot with no word from an executor. */
	MUST(halter_device_job_cancel(rig->device, name_of(5, 0)));
	for (;;) {
		struct drm_halter_executor_next slice = rig_take(rig, 0);

		if (holder[slice.slot] == 5) {
			EXPECT_EQ(HALTER_SLICE_RUN, slice.type);
			EXPECT_EQ(HALTER_PRIORITY_SLOTS + 1, slice.cookie);
			break;
		}
		rig_report(rig, 0, HALTER_OUTCOME_PARKED, 0);
	}
}

TEST_F(device, parked_unit_fails_its_job_when_the_resident_goes)
{
	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	rig_report(rig, 0, HALTER_OUTCOME_PARKED, 0);
	MUST(halter_device_executor_retire(rig->device, &rig->executors[0]));
	EXPECT_EQ(HALTER_ERROR_EXECUTOR, rig_error(rig, 0));
}

TEST_F(device, parking_needs_a_unit_to_park)
{
	struct drm_halter_executor_next args = {
		.executor = rig->executors[0].handle,
		.outcome = HALTER_OUTCOME_PARKED,
	};

	SUBMIT(rig, 0, JOB(1, 0, .flags = HALTER_JOB_INDIRECT));
	EXPECT_EQ(-EINVAL, halter_device_executor_next(rig->device, &args));
	ASSERT_EQ(HALTER_SLICE_COUNT, rig_take(rig, 0).type);
	EXPECT_EQ(-EINVAL, halter_device_executor_next(rig->device, &args));
	rig_report(rig, 0, HALTER_OUTCOME_COUNTED, 1);
	args.done = rig_take(rig, 0).count;
	EXPECT_EQ(-EINVAL, halter_device_executor_next(rig->device, &args));
	args.done = 0;
	args.pad = 1;
	EXPECT_EQ(-EINVAL, halter_device_executor_next(rig->device, &args));
}

TEST_F(device, cancel_drops_a_running_job_and_fails_its_waiters)
{
	struct drm_halter_executor_next slice;

	SUBMIT(rig, 0, JOB(1, 1000, OPS(SIGNAL(0))), JOB(2, 1));
	SUBMIT(rig, 1, JOB(3, 1, OPS(WAIT(0), SIGNAL(1))));
	slice = rig_take(rig, 0);
	ASSERT_EQ(1, slice.cookie);
	MUST(halter_device_job_cancel(rig->device, name_of(1, 0)));
	EXPECT_EQ(HALTER_STOP_DROP, rig_stop_word(rig, 0));
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 0));

	rig_report(rig, 0, HALTER_OUTCOME_PARKED, 0);
	EXPECT_EQ(HALTER_ERROR_CANCELED, rig_error(rig, 0));
	EXPECT_EQ(HALTER_ERROR_DEPENDENCY, rig_error(rig, 1));
	EXPECT_EQ(slice.slot, rig_take(rig, 0).slot);
	EXPECT_EQ(-ESRCH, halter_device_job_cancel(rig->device, name_of(1, 0)));
}

TEST_F(device, cancelled_job_keeps_its_place_in_the_queue)
{
	SUBMIT(rig, 0, JOB(1, 1), JOB(2, 1, OPS(WAIT(1), SIGNAL(0))), JOB(3, 1));
	MUST(halter_device_job_cancel(rig->device, name_of(2, 0)));
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 0));
	EXPECT_EQ(1, rig_run(rig));
	EXPECT_EQ(HALTER_ERROR_CANCELED, rig_error(rig, 0));
	EXPECT_EQ(3, rig_run(rig));
}

TEST_F(device, abort_keeps_the_queue)
{
	SUBMIT(rig, 0, JOB(1, 1, OPS(WAIT(1), SIGNAL(0))), JOB(2, 1));
	MUST(halter_device_queue_abort(rig->device, &rig->queues[0]));
	EXPECT_EQ(HALTER_ERROR_ABORTED, rig_error(rig, 0));
	EXPECT_EQ(2, rig_retired(rig, 0));
	SUBMIT(rig, 0, JOB(3, 1));
	EXPECT_EQ(3, rig_run(rig));
}

TEST_F(device, progress_counts_finished_units)
{
	uint64_t done, units;

	SUBMIT(rig, 0, JOB(1, 10, .grain = 10, OPS(SIGNAL(0))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	MUST(halter_device_job_progress(rig->device, name_of(1, 0), &done, &units));
	EXPECT_EQ(0, done);
	EXPECT_EQ(10, units);

	rig_report(rig, 0, HALTER_OUTCOME_PARKED, 3);
	MUST(halter_device_job_progress(rig->device, name_of(1, 0), &done, &units));
	EXPECT_EQ(3, done);
	EXPECT_EQ(1, rig_run(rig));
	MUST(halter_device_job_progress(rig->device, name_of(1, 0), &done, &units));
	EXPECT_EQ(4, done);
}

TEST_F(device, bad_names_and_flags_change_nothing)
{
	const struct drm_halter_job_name good = name_of(1, 0);
	struct {
		struct drm_halter_job_progress args;
		int error;
	} cases[] = {
		{ { .job = good, .flags = 1 }, -EINVAL },
		{ { .job = good, .pad = 1 }, -EINVAL },
		{ { .job = name_of(2, 0) }, -ESRCH },
		{ { .job = name_of(1, 1) }, -ESRCH },
		{ { .job = name_of(1, RIG_FENCES) }, -EINVAL },
		{ { .job = { 1, rig->queues[0].handle, 0 } }, -ENOENT },
	};
	struct drm_halter_destroy flagged = { rig->queues[0].handle, HALTER_QUEUE_DESTROY_ABORT };
	struct drm_halter_destroy pool = { rig->pool.handle, 0 };

	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0))));
	for (size_t i = 0; i < COUNT(cases); i++) {
		struct drm_halter_job_progress *args = &cases[i].args;
		struct drm_halter_job_cancel cancel = { args->job, args->flags, args->pad };

		EXPECT_EQ(cases[i].error,
			  halter_device_call(rig->device, DRM_IOCTL_HALTER_JOB_PROGRESS, args));
		EXPECT_EQ(cases[i].error,
			  halter_device_call(rig->device, DRM_IOCTL_HALTER_JOB_CANCEL, &cancel));
	}
	EXPECT_EQ(-EINVAL, halter_device_call(rig->device, DRM_IOCTL_HALTER_QUEUE_ABORT, &flagged));
	EXPECT_EQ(-ENOENT, halter_device_call(rig->device, DRM_IOCTL_HALTER_QUEUE_ABORT, &pool));
	EXPECT_EQ(1, rig_run(rig));
}

TEST_HARNESS_MAIN
