// SPDX-License-Identifier: MIT
/* How queues share the units: turns, priorities and throttling. Only proportions are judged. */
#include "fixture.h"

#include <time.h>

#include "steps.h"

#define HUGE (1ull << 40)

/* Many turns of the scheduler, so that a share shows through the noise of a busy machine. */
#define RACE_MS 300
#define MAX_LAPS 20

#define HIGH CL_QUEUE_PRIORITY_HIGH_KHR
#define MEDIUM CL_QUEUE_PRIORITY_MED_KHR
#define LOW CL_QUEUE_PRIORITY_LOW_KHR

static cl_command_queue hinted(struct rig *rig, cl_uint priority, cl_uint throttle)
{
	const cl_queue_properties list[] = { CL_QUEUE_PRIORITY_KHR,
					     priority,
					     CL_QUEUE_THROTTLE_KHR,
					     throttle,
					     CL_QUEUE_PROPERTIES,
					     LIMITED,
					     0 };

	return rig_queue_with(rig, list);
}

static cl_command_queue ranked(struct rig *rig, cl_uint priority)
{
	return hinted(rig, priority, CL_QUEUE_THROTTLE_MED_KHR);
}

/* A dispatch that outlasts any test, of work-groups that each end soon. */
static cl_event launch_huge(struct rig *rig, cl_command_queue queue, cl_event after)
{
	static const char source[] = "kernel void k(global uint *p)\n"
				     "{\n"
				     "	uint x = get_global_id(0) | 1;\n"
				     "	for (int i = 0; i < 500; i++) x = (x ^ x >> 13) * 77777;\n"
				     "	if (!x) *p = 1;\n"
				     "}\n";
	cl_kernel kernel = rig_kernel(rig, source, "k", NULL);

	SET_ARG(kernel, 0, cell_new(rig));
	return step_groups(rig, queue, kernel, HUGE, after);
}

/*
 * Whether both do some work, and @second more than @ratio times that of @first. A busy machine may
 * skew the start of a race, so one that is behind runs on.
 */
static bool outdoes(struct rig *rig, cl_command_queue first, cl_command_queue second, double ratio)
{
	cl_event gate = rig_user_event(rig);
	cl_event a = launch_huge(rig, first, gate), b = launch_huge(rig, second, gate);
	bool ahead = false;

	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	while (!progress_of(a).done || !progress_of(b).done)
		sleep_ms(1);
	for (int lap = 0; lap < MAX_LAPS && !ahead; lap++) {
		sleep_ms(RACE_MS);
		ahead = progress_of(b).done > ratio * progress_of(a).done;
	}
	CHECK(clCancelCommandHALTER(a));
	CHECK(clCancelCommandHALTER(b));
	return ahead;
}

TEST_F(cl, s2_a_small_command_overtakes_a_huge_one_of_any_priority)
{
	struct rig *rig = &self->rig;
	cl_event huge = running(launch_huge(rig, rig->queue, NULL));
	cl_mem cell = cell_new(rig);

	for (cl_int priority = HIGH; priority <= LOW; priority *= 2) {
		EXPECT_EQ(CL_COMPLETE, final_status(step_store(rig, ranked(rig, priority), cell,
							       priority, NULL)));
		EXPECT_EQ(priority, cell_value(rig, cell));
	}
	EXPECT_EQ(CL_RUNNING, event_status(huge));
	CHECK(clCancelCommandHALTER(huge));
}

TEST_F(cl, s2_high_priority_gets_more_than_the_default)
{
	EXPECT_TRUE(outdoes(&self->rig, self->rig.queue, ranked(&self->rig, HIGH), 2));
}

TEST_F(cl, s2_low_priority_gets_less_and_does_not_starve)
{
	EXPECT_TRUE(outdoes(&self->rig, ranked(&self->rig, LOW), ranked(&self->rig, MEDIUM), 2));
}

/* By priority alone, the second queue would get a part in 64. */
TEST_F(cl, s7_a_throttled_queue_leaves_time_to_others)
{
	struct rig *rig = &self->rig;

	EXPECT_TRUE(
		outdoes(rig, hinted(rig, HIGH, CL_QUEUE_THROTTLE_LOW_KHR), ranked(rig, LOW), 0.2));
}

static uint64_t cpu_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
	return time.tv_sec * 1000000000ull + time.tv_nsec;
}

/* A busy machine can only lower the part that is used. */
TEST_F(cl, s7_a_throttled_queue_leaves_the_units_idle_even_inside_a_group)
{
	struct rig *rig = &self->rig;
	cl_uint units = QUERY(cl_uint, Device, rig->device, CL_DEVICE_MAX_COMPUTE_UNITS);
	cl_command_queue queue = hinted(rig, MEDIUM, CL_QUEUE_THROTTLE_LOW_KHR);
	cl_event event = running(step_groups(rig, queue, endless_kernel(rig, 0), units, NULL));
	uint64_t start = now_ns(), used = cpu_ns();

	sleep_ms(RACE_MS);
	used = cpu_ns() - used;
	EXPECT_LT(used, (now_ns() - start) * units * 9 / 10);
	CHECK(clCancelCommandHALTER(event));
}

TEST_F(cl, t3_time_preempted_is_not_counted)
{
	struct rig *rig = &self->rig;
	cl_event hog = running(launch_huge(rig, ranked(rig, HIGH), NULL)), event;
	struct held held;

	held_init(rig, &held, 500);
	event = step_launch(rig, ranked(rig, LOW), held.kernel, NULL);
	held_release(&held, 600);
	CHECK(clCancelCommandHALTER(hog));
	EXPECT_EQ(CL_COMPLETE, final_status(event));
}

TEST_F(cl, t3_time_between_preemptions_adds_up)
{
	struct rig *rig = &self->rig;
	cl_event hog = running(launch_huge(rig, rig->queue, NULL));
	cl_event event = step_launch(rig, ranked(rig, MEDIUM), endless_kernel(rig, 30), NULL);

	EXPECT_EQ(CL_ERROR_KERNEL_TIMEOUT_TI, final_status(event));
	CHECK(clCancelCommandHALTER(hog));
}

TEST_F(cl, hints_are_advertised_and_given_back)
{
	struct rig *rig = &self->rig;
	const char *names = QUERY_TEXT(Device, rig->device, CL_DEVICE_EXTENSIONS);
	cl_queue_properties list[7];

	EXPECT_NE(NULL, strstr(names, "cl_khr_priority_hints"));
	EXPECT_NE(NULL, strstr(names, "cl_khr_throttle_hints"));
	CHECK(clGetCommandQueueInfo(hinted(rig, LOW, CL_QUEUE_THROTTLE_HIGH_KHR),
				    CL_QUEUE_PROPERTIES_ARRAY, sizeof(list), list, NULL));
	EXPECT_TRUE(list[0] == CL_QUEUE_PRIORITY_KHR && list[1] == LOW);
	EXPECT_TRUE(list[2] == CL_QUEUE_THROTTLE_KHR && list[3] == CL_QUEUE_THROTTLE_HIGH_KHR);
	EXPECT_TRUE(list[4] == CL_QUEUE_PROPERTIES && list[5] == LIMITED && !list[6]);
}

TEST_F(cl, bad_hints)
{
	static const struct {
		cl_queue_properties list[5];
		const char *cause;
	} cases[] = {
		{ { CL_QUEUE_PRIORITY_KHR, HIGH | LOW }, "not high, medium or low" },
		{ { CL_QUEUE_THROTTLE_KHR, 0 }, "not high, medium or low" },
		{ { CL_QUEUE_PRIORITY_KHR, HIGH, CL_QUEUE_PRIORITY_KHR, LOW }, "given twice" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_NOT_MADE(CL_INVALID_VALUE, cases[i].cause,
				clCreateCommandQueueWithProperties(self->rig.context,
								   self->rig.device, cases[i].list,
								   &self->status));
}

TEST_HARNESS_MAIN
