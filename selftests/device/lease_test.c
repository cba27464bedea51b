// SPDX-License-Identifier: MIT
/* Who gets a CU, who is woken, and how executors come and go. */

#include <signal.h>

#include "policy.h"

struct resident {
	struct sleeper sleeper;
	struct drm_halter_executor_next args;
};

static void resident_start(struct resident *resident, struct rig *owner, int cu)
{
	resident->args = (struct drm_halter_executor_next){
		.executor = owner->executors[cu].handle,
		.deadline_ns = HALTER_FOREVER,
	};
	sleeper_start(&resident->sleeper, owner, DRM_IOCTL_HALTER_EXECUTOR_NEXT, &resident->args);
}

static uint64_t resident_join(struct resident *resident)
{
	MUST(sleeper_join(&resident->sleeper));
	return resident->args.cookie;
}

/* The arguments with which a new guest serves the rig's first queue. */
static struct drm_halter_executor_next guest_create(uint64_t seqno)
{
	struct drm_halter_executor_create args = {
		.flags = HALTER_EXECUTOR_GUEST,
		.cu = HALTER_CU_ANY,
	};

	MUST(halter_device_call(rig->device, DRM_IOCTL_HALTER_EXECUTOR_CREATE, &args));
	return (struct drm_halter_executor_next){
		.executor = args.handle,
		.queue = rig->queues[0].handle,
		.seqno = seqno,
	};
}

/* Reports the last slice, if there was one, as run whole. */
static uint64_t step(struct drm_halter_executor_next *args)
{
	args->outcome = args->type == HALTER_SLICE_RUN ? HALTER_OUTCOME_RAN : HALTER_OUTCOME_NONE;
	args->done = args->count;
	MUST(halter_device_executor_next(rig->device, args));
	return args->cookie;
}

TEST_F(device, one_holder_for_each_cu)
{
	struct rig *other = rig_join(rig);
	int64_t start = halter_device_now();

	SUBMIT(rig, 0, JOB(1, 1000));
	SUBMIT(other, 0, JOB(2, 1000));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	EXPECT_EQ(2, rig_take(other, 1).cookie);
	/* On a busy machine, these leases may last long enough to be revoked. */
	EXPECT_TRUE(!rig_take(other, 0).cookie || halter_device_now() - start >= GRACE);
	EXPECT_TRUE(!rig_take(rig, 1).cookie || halter_device_now() - start >= GRACE);
	rig_close(other);
}

TEST_F(device, idle_executor_holds_no_lease)
{
	struct rig *other = rig_join(rig);
	struct resident idle;

	resident_start(&idle, other, 0);
	SUBMIT(rig, 0, JOB(1, 1));
	EXPECT_EQ(1, rig_run(rig));

	SUBMIT(other, 0, JOB(2, 1));
	EXPECT_EQ(2, resident_join(&idle));
	rig_close(other);
}

TEST_F(device, queues_take_turns)
{
	SUBMIT(rig, 0, JOB(1, 1000));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	SUBMIT(rig, 1, JOB(2, 1), JOB(2, 1), JOB(2, 1));
	SUBMIT(rig, 2, JOB(3, 1000));
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);

	for (int round = 0; round < 3; round++) {
		EXPECT_EQ(2, rig_run(rig));
		EXPECT_EQ(3, rig_run(rig));
		EXPECT_EQ(1, rig_run(rig));
	}
}

TEST_F(device, wakes_as_many_as_there_are_slices)
{
	struct resident residents[RIG_CUS];
	long sleeps;

	resident_start(&residents[0], rig, 0);
	resident_start(&residents[1], rig, 1);
	sleeps = sleeper_settle(&residents[0].sleeper);

	SUBMIT(rig, 0, JOB(1, 100, .grain = 100));
	EXPECT_EQ(1, resident_join(&residents[1]));
	EXPECT_EQ(sleeps, sleeper_settle(&residents[0].sleeper));
	rig_report(rig, 1, HALTER_OUTCOME_RAN, 100);

	resident_start(&residents[1], rig, 1);
	SUBMIT(rig, 0, JOB(2, 100, .grain = 50));
	EXPECT_EQ(2, resident_join(&residents[0]));
	EXPECT_EQ(2, resident_join(&residents[1]));
}

TEST_F(device, wakes_the_executor_whose_cu_is_free)
{
	struct rig *other = rig_join(rig);
	struct resident residents[RIG_CUS];

	resident_start(&residents[0], rig, 0);
	resident_start(&residents[1], rig, 1);
	SUBMIT(other, 0, JOB(9, 1));
	ASSERT_EQ(9, rig_take(other, 1).cookie);

	SUBMIT(rig, 0, JOB(1, 1));
	EXPECT_EQ(1, resident_join(&residents[0]));
	SUBMIT(rig, 1, JOB(2, 1));
	rig_report(other, 1, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(2, resident_join(&residents[1]));
	rig_close(other);
}

TEST_F(device, deadline_gives_no_slice)
{
	struct drm_halter_executor_next args = {
		.executor = rig->executors[0].handle,
		.deadline_ns = halter_device_now() + 2 * MS,
	};

	EXPECT_EQ(0, step(&args));
	EXPECT_EQ(HALTER_SLICE_NONE, args.type);
	EXPECT_GE(halter_device_now(), args.deadline_ns);
}

TEST_F(device, retire_turns_a_blocked_executor_out)
{
	struct drm_halter_executor_next second = { .executor = rig->executors[0].handle };
	struct resident resident;

	resident_start(&resident, rig, 0);
	EXPECT_EQ(-EBUSY, halter_device_executor_next(rig->device, &second));
	EXPECT_EQ(-EBUSY, halter_device_executor_destroy(rig->device, &rig->executors[0]));

	MUST(halter_device_executor_retire(rig->device, &rig->executors[0]));
	EXPECT_EQ(-ESHUTDOWN, sleeper_join(&resident.sleeper));
	EXPECT_EQ(-ESHUTDOWN, halter_device_executor_next(rig->device, &second));
	EXPECT_EQ(0, halter_device_executor_destroy(rig->device, &rig->executors[0]));
}

TEST_F(device, retire_yields_the_tail_to_another)
{
	struct drm_halter_executor_next args = { .executor = rig->executors[0].handle };
	struct resident heir;

	SUBMIT(rig, 0, JOB(1, 10, .grain = 10));
	ASSERT_EQ(1, step(&args));
	resident_start(&heir, rig, 1);
	MUST(halter_device_executor_retire(rig->device, &rig->executors[0]));
	EXPECT_EQ(HALTER_STOP_YIELD, rig_stop_word(rig, 0));

	args.outcome = HALTER_OUTCOME_RAN;
	args.done = 4;
	EXPECT_EQ(-ESHUTDOWN, halter_device_executor_next(rig->device, &args));
	EXPECT_EQ(HALTER_OUTCOME_NONE, args.outcome);
	ASSERT_EQ(1, resident_join(&heir));
	EXPECT_EQ(4, heir.args.first);
	EXPECT_EQ(6, heir.args.count);
}

TEST_F(device, yield_does_not_hide_a_drop)
{
	SUBMIT(rig, 0, JOB(1, 2));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	ASSERT_EQ(1, rig_take(rig, 1).cookie);
	MUST(halter_device_executor_retire(rig->device, &rig->executors[0]));
	MUST(halter_device_queue_destroy(rig->device, &rig->queues[0], HALTER_QUEUE_DESTROY_ABORT));
	MUST(halter_device_executor_retire(rig->device, &rig->executors[1]));
	EXPECT_EQ(HALTER_STOP_DROP, rig_stop_word(rig, 0));
	EXPECT_EQ(HALTER_STOP_DROP, rig_stop_word(rig, 1));
}

TEST_F(device, any_cu_is_the_least_used)
{
	struct rig *other = rig_join(rig);

	MUST(halter_device_executor_destroy(rig->device, &rig->executors[1]));
	for (int cu = 0; cu < RIG_CUS; cu++)
		MUST(halter_device_executor_destroy(other->device, &other->executors[cu]));
	MUST(halter_device_executor_create(other->device, 0, HALTER_CU_ANY, 0,
					   &other->executors[0]));
	EXPECT_NE(0, other->executors[0].cu);
	rig_close(other);
}

TEST_F(device, guest_serves_only_what_it_waits_for)
{
	struct drm_halter_executor_next guest;

	SUBMIT(rig, 0, JOB(1, 1), JOB(2, 1), JOB(3, 1));
	guest = guest_create(2);
	EXPECT_EQ(1, step(&guest));
	EXPECT_EQ(2, step(&guest));
	EXPECT_EQ(0, step(&guest));
	EXPECT_EQ(2, rig_retired(rig, 0));
	EXPECT_EQ(3, rig_run(rig));

	/* Another queue's turn comes first. */
	SUBMIT(rig, 1, JOB(4, 1));
	SUBMIT(rig, 0, JOB(5, 1));
	guest.seqno = 4;
	EXPECT_EQ(0, step(&guest));
	EXPECT_EQ(4, rig_run(rig));
	EXPECT_EQ(5, step(&guest));
}

static void submit_promising(uint64_t cookie, uint64_t units, int64_t wake_ns)
{
	struct drm_halter_job job = JOB(cookie, units, .grain = 1);
	struct drm_halter_submit args = {
		.jobs = HALTER_ARRAY(&job, 1),
		.queue = rig->queues[0].handle,
		.wake_ns = wake_ns,
	};

	MUST(halter_device_submit(rig->device, &args));
}

TEST_F(device, a_promise_wakes_nobody_until_the_next_call)
{
	struct drm_halter_executor_next guest = guest_create(1);
	struct resident resident;
	long sleeps;

	resident_start(&resident, rig, 0);
	sleeps = sleeper_settle(&resident.sleeper);
	submit_promising(1, 1, HALTER_FOREVER);
	nap(10 * MS);
	EXPECT_EQ(1, step(&guest));
	EXPECT_EQ(0, step(&guest));
	EXPECT_EQ(sleeps, sleeper_settle(&resident.sleeper));

	submit_promising(2, 1, HALTER_FOREVER);
	SUBMIT(rig, 1, JOB(3, 0));
	EXPECT_EQ(2, resident_join(&resident));
}

TEST_F(device, a_promise_ends_at_its_deadline)
{
	struct resident resident;
	int64_t due;

	resident_start(&resident, rig, 0);
	submit_promising(1, 0, halter_device_now() + 5 * MS);
	due = halter_device_now() + 20 * MS;
	submit_promising(2, 1, due);
	EXPECT_EQ(2, resident_join(&resident));
	EXPECT_GE(halter_device_now(), due);
}

TEST_F(device, a_promise_stands_for_one_executor)
{
	struct resident resident;

	resident_start(&resident, rig, 0);
	submit_promising(1, 2, HALTER_FOREVER);
	EXPECT_EQ(1, resident_join(&resident));
}

TEST_F(device, guest_is_told_its_signal_mask)
{
	struct drm_halter_executor_next guest = guest_create(0);
	sigset_t set, old;

	sigemptyset(&set);
	sigaddset(&set, SIGBUS);
	pthread_sigmask(SIG_SETMASK, &set, &old);
	guest.flags = HALTER_NEXT_SIGMASK;
	step(&guest);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	EXPECT_EQ(1 << (SIGBUS - 1), guest.sigmask);
}

TEST_F(device, guest_borrows_an_idle_cu_and_gives_it_back)
{
	struct drm_halter_executor_next guest;
	struct resident resident;

	SUBMIT(rig, 0, JOB(1, 1000));
	guest = guest_create(1);
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	ASSERT_EQ(1, rig_take(rig, 1).cookie);
	EXPECT_EQ(0, step(&guest));

	rig_report(rig, 1, HALTER_OUTCOME_RAN, 1);
	ASSERT_EQ(1, step(&guest));
	EXPECT_EQ(1, guest.cu);
	resident_start(&resident, rig, 1);

	guest = (struct drm_halter_executor_next){
		.executor = guest.executor,
		.flags = HALTER_NEXT_LEAVE,
		.type = guest.type,
	};
	EXPECT_EQ(0, step(&guest));
	EXPECT_EQ(1, resident_join(&resident));
}

TEST_F(device, guest_sleeps_until_its_queue_is_done_or_it_is_retired)
{
	struct drm_halter_executor_next guests[2];
	struct halter_device_executor retiring;
	struct sleeper sleepers[2];

	SUBMIT(rig, 0, JOB(1, 1));
	ASSERT_EQ(1, rig_take(rig, 0).cookie);
	for (int i = 0; i < 2; i++) {
		guests[i] = guest_create(1);
		guests[i].deadline_ns = HALTER_FOREVER;
		sleeper_start(&sleepers[i], rig, DRM_IOCTL_HALTER_EXECUTOR_NEXT, &guests[i]);
	}

	retiring.handle = guests[0].executor;
	MUST(halter_device_executor_retire(rig->device, &retiring));
	EXPECT_EQ(-ESHUTDOWN, sleeper_join(&sleepers[0]));

	sleeper_settle(&sleepers[1]);
	rig_report(rig, 0, HALTER_OUTCOME_RAN, 1);
	EXPECT_EQ(0, sleeper_join(&sleepers[1]));
	EXPECT_EQ(HALTER_SLICE_NONE, guests[1].type);
}

TEST_HARNESS_MAIN
