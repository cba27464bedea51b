// SPDX-License-Identifier: MIT
/* Preemption, priorities, throttling and revoked leases. The simulation checks how long they take. */

#include "policy.h"

static void remake_queue(int queue, int32_t priority, uint32_t throttle)
{
	MUST(halter_device_queue_destroy(rig->device, &rig->queues[queue], 0));
	MUST(halter_device_queue_create_with(rig->device, 0, priority, throttle,
					     &rig->queues[queue]));
}

/* Blocks until @self has a slice on CU 0. */
static uint64_t await_slice(struct rig *self)
{
	struct drm_halter_executor_next args = {
		.executor = self->executors[0].handle,
		.deadline_ns = HALTER_FOREVER,
	};

	MUST(halter_device_executor_next(self->device, &args));
	return args.cookie;
}

TEST_F(device, lone_job_is_never_asked_to_yield)
{
	SUBMIT(rig, 0, JOB(1, 1000), JOB(2, 1));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	nap(5 * QUANTUM);
	EXPECT_EQ(HALTER_STOP_NONE, rig_stop_word(rig, 0));
}

TEST_F(device, other_work_ends_a_slice_but_not_before_its_quantum)
{
	int64_t start = halter_device_now();

	SUBMIT(rig, 0, JOB(1, 1000));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	SUBMIT(rig, 1, JOB(2, 1));
	EXPECT_EQ(HALTER_STOP_YIELD, rig_await_stop(rig, 0));
	EXPECT_GE(halter_device_now() - start, QUANTUM);

	rig_report(rig, 0, HALTER_OUTCOME_PARKED, 0);
	EXPECT_EQ(HALTER_STOP_NONE, rig_stop_word(rig, 0));
	EXPECT_EQ(2, rig_run(rig));
}

static void *await_slice_main(void *client)
{
	return await_slice(client) ? client : NULL;
}

TEST_F(device, clients_take_turns)
{
	struct drm_halter_executor_next args = { .executor = rig->executors[0].handle };
	struct rig *other = rig_join(rig);
	int64_t start = halter_device_now();
	pthread_t waiting;
	void *served;

	SUBMIT(rig, 0, JOB(1, 1000));
	SUBMIT(other, 0, JOB(2, 1000));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	MUST(pthread_create(&waiting, NULL, await_slice_main, other));
	EXPECT_EQ(HALTER_STOP_YIELD, rig_await_stop(rig, 0));

	/* It asks again in the same call, and only a lease revoked in turn could let it in. */
	args.outcome = HALTER_OUTCOME_PARKED;
	MUST(halter_device_executor_next(rig->device, &args));
	EXPECT_TRUE(!args.cookie || halter_device_now() - start >= GRACE);
	MUST(pthread_join(waiting, &served));
	EXPECT_EQ(other, served);
	rig_close(other);
}

TEST_F(device, jobs_of_an_unordered_queue_take_turns)
{
	SUBMIT(rig, 0, JOB(1, 1000, .flags = HALTER_JOB_UNORDERED),
	       JOB(2, 1, .flags = HALTER_JOB_UNORDERED));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	nap(QUANTUM);
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(2, rig_run(rig));
}

TEST_F(device, higher_queue_preempts_at_once)
{
	remake_queue(1, HALTER_PRIORITY_HIGH, 0);
	SUBMIT(rig, 0, JOB(1, 1000));
	SUBMIT(rig, 2, JOB(3, 1000));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	SUBMIT(rig, 1, JOB(2, 1));
	EXPECT_EQ(HALTER_STOP_YIELD, rig_stop_word(rig, 0));
	rig_report(rig, 0, HALTER_OUTCOME_PARKED, 0);
	EXPECT_EQ(2, rig_run(rig));
}

TEST_F(device, higher_client_preempts_at_once)
{
	struct rig *other = rig_join(rig);

	MUST(halter_device_set_priority(rig->device, HALTER_PRIORITY_LOW));
	SUBMIT(rig, 0, JOB(1, 1));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	SUBMIT(other, 0, JOB(2, 1));
	EXPECT_EQ(HALTER_STOP_YIELD, rig_stop_word(rig, 0));
	rig_close(other);
}

TEST_F(device, low_priority_does_not_starve)
{
	remake_queue(0, HALTER_PRIORITY_LOW, 0);
	remake_queue(1, HALTER_PRIORITY_HIGH, 0);
	SUBMIT(rig, 0, JOB(1, 2));
	SUBMIT(rig, 1, JOB(2, 1));
	EXPECT_EQ(2, rig_take(rig, 0).cookie);
	rig_report(rig, 0, HALTER_OUTCOME_PARKED, 0);

	while (!rig_retired(rig, 0)) {
		bool is_high = rig_take(rig, 0).cookie == 2;

		if (is_high)
			nap(QUANTUM);
		rig_report(rig, 0, is_high ? HALTER_OUTCOME_PARKED : HALTER_OUTCOME_RAN, !is_high);
	}
	EXPECT_EQ(0, rig_retired(rig, 1));
}

TEST_F(device, throttled_queue_yields_though_alone_and_goes_on_later)
{
	remake_queue(0, HALTER_PRIORITY_NORMAL, 50);
	SUBMIT(rig, 0, JOB(1, 1));
	for (int i = 0; i < 3; i++) {
		ASSERT_EQ(1, await_slice(rig));
		EXPECT_EQ(HALTER_STOP_YIELD, rig_await_stop(rig, 0));
		rig_report(rig, 0, HALTER_OUTCOME_PARKED, 0);
	}
	ASSERT_EQ(1, await_slice(rig));
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(1, rig_retired(rig, 0));
}

TEST_F(device, deaf_executor_loses_its_lease_and_nothing_else)
{
	struct rig *other = rig_join(rig);
	int64_t start = halter_device_now();

	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	SUBMIT(other, 0, JOB(2, 1));
	ASSERT_EQ(2, await_slice(other));
	EXPECT_GE(halter_device_now() - start, GRACE);
	EXPECT_EQ(HALTER_STOP_YIELD, rig_stop_word(rig, 0));
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 0));

	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(HALTER_FENCE_SIGNALED, rig_state(rig, 0));
	rig_report(other, 0, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(1, rig_retired(other, 0));
	rig_close(other);
}

TEST_F(device, revoked_slice_is_still_dropped_and_waited_for)
{
	struct rig *other = rig_join(rig);

	SUBMIT(rig, 0, JOB(1, 1, OPS(SIGNAL(0))));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	SUBMIT(other, 0, JOB(2, 1));
	ASSERT_EQ(2, await_slice(other));

	MUST(halter_device_queue_abort(rig->device, &rig->queues[0]));
	EXPECT_EQ(HALTER_STOP_DROP, rig_stop_word(rig, 0));
	EXPECT_EQ(HALTER_STOP_NONE, rig_stop_word(other, 0));
	EXPECT_EQ(HALTER_FENCE_PENDING, rig_state(rig, 0));
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 0);
	EXPECT_EQ(HALTER_ERROR_ABORTED, rig_error(rig, 0));
	rig_close(other);
}

TEST_F(device, bad_priority_or_throttle_is_refused)
{
	struct drm_halter_client_priority flagged = { .flags = 1 };
	struct halter_device_queue queue;

	EXPECT_EQ(-EINVAL, halter_device_set_priority(rig->device, HALTER_PRIORITY_HIGH + 1));
	EXPECT_EQ(-EINVAL, halter_device_set_priority(rig->device, HALTER_PRIORITY_LOW - 1));
	EXPECT_EQ(-EINVAL,
		  halter_device_call(rig->device, DRM_IOCTL_HALTER_CLIENT_PRIORITY, &flagged));
	EXPECT_EQ(-EINVAL, halter_device_queue_create_with(rig->device, 0, 2, 0, &queue));
	EXPECT_EQ(-EINVAL, halter_device_queue_create_with(rig->device, 0, -2, 0, &queue));
	EXPECT_EQ(-EINVAL, halter_device_queue_create_with(rig->device, 0, 0,
							   HALTER_MAX_THROTTLE + 1, &queue));
}

TEST_F(device, only_a_shared_device_reserves_high_priority)
{
	const uid_t nobody = 65534;
	bool is_shared = halter_device_kind(rig->device) == HALTER_DEVICE_MODULE;

	if (!geteuid()) {
		EXPECT_EQ(0, halter_device_set_priority(rig->device, HALTER_PRIORITY_HIGH));
		ASSERT_EQ(0, seteuid(nobody));
	}
	EXPECT_EQ(is_shared ? -EPERM : 0,
		  halter_device_set_priority(rig->device, HALTER_PRIORITY_HIGH));
	EXPECT_EQ(0, halter_device_set_priority(rig->device, HALTER_PRIORITY_LOW));
	ASSERT_EQ(0, seteuid(getuid()));
}

TEST_HARNESS_MAIN
