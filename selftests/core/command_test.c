// SPDX-License-Identifier: MIT
/* Commands that need no kernel. A fault here shows as a wait that never ends. */
#include "rig.h"

TEST_F(rig, a_strided_copy_moves_its_box_and_no_more)
{
	enum {
		X = 1001,
		Y = 37,
		Z = 29,
		ROW = 1100,
		SLICE = ROW * 40
	};
	static unsigned char from[Z][Y][X], to[Z * SLICE];
	struct core_copy copy = {
		.to = to,
		.from = from,
		.size = { X, Y, Z },
		.to_pitch = { ROW, SLICE },
		.from_pitch = { X, sizeof(from[0]) },
	};

	for (size_t i = 0; i < sizeof(from); i++)
		((unsigned char *)from)[i] = 1 + i % 251;
	ASSERT_EQ(0, core_enqueue_copy(&self->submit, &copy));
	ASSERT_EQ(0, core_queue_drain(self->submit.queue));
	for (size_t i = 0; i < sizeof(to); i++) {
		size_t z = i / SLICE, y = i % SLICE / ROW, x = i % SLICE % ROW;

		ASSERT_EQ(x < X && y < Y ? from[z][y][x] : 0, to[i]);
	}
}

TEST_F(rig, a_fill_repeats_each_size_of_pattern)
{
	static unsigned char to[MIB], pattern[CORE_MAX_PATTERN];

	for (size_t i = 0; i < sizeof(pattern); i++)
		pattern[i] = 1 + i;
	for (size_t step = 1; step <= sizeof(pattern); step *= 2) {
		size_t size = 600 * KIB + 3 * step;

		ASSERT_EQ(0, core_enqueue_fill(&self->submit, to + 1, size, pattern, step));
		ASSERT_EQ(0, core_queue_drain(self->submit.queue));
		for (size_t i = 0; i < size; i++)
			ASSERT_EQ(pattern[i % step], to[1 + i]);
		ASSERT_EQ(0, to[0] | to[1 + size]);
	}
	EXPECT_EQ(-EINVAL, core_enqueue_fill(&self->submit, to, 9, pattern, 3));
	EXPECT_EQ(-EINVAL, core_enqueue_fill(&self->submit, to, 9, pattern, 2));
}

static sem_t released;

static void note_release(struct core_ref *ref)
{
	sem_post(&released);
}

TEST_F(rig, a_command_holds_until_it_retires_with_no_wait)
{
	sem_init(&released, 0, 0);
	for (size_t i = 0; i < CORE_COUNT(self->refs); i++) {
		core_ref_init(&self->refs[i], note_release);
		self->holds[i] = &self->refs[i];
	}
	ASSERT_EQ(0, close_gate(self));
	self->submit.holds = self->holds;
	self->submit.hold_count = CORE_COUNT(self->holds);
	ASSERT_EQ(0, core_enqueue_nop(&self->submit, 0));
	for (size_t i = 0; i < CORE_COUNT(self->refs); i++)
		core_ref_put(&self->refs[i]);
	EXPECT_NE(0, sem_trywait(&released));

	ASSERT_EQ(0, core_event_signal(self->gate, false));
	EXPECT_EQ(-EALREADY, core_event_signal(self->gate, true));
	for (size_t i = 0; i < CORE_COUNT(self->refs); i++)
		ASSERT_EQ(0, sem_wait(&released));
	core_event_put(self->gate);
}

static struct core_queue *queue_to_drain;

static void drain_on_release(struct core_ref *ref)
{
	if (!core_queue_drain(queue_to_drain))
		sem_post(&released);
}

TEST_F(rig, a_release_may_wait_for_its_own_command)
{
	sem_init(&released, 0, 0);
	self->holds[0] = self->refs;
	queue_to_drain = self->submit.queue;
	core_ref_init(self->refs, drain_on_release);
	ASSERT_EQ(0, close_gate(self));
	self->submit.holds = self->holds;
	self->submit.hold_count = 1;
	ASSERT_EQ(0, core_enqueue_nop(&self->submit, 0));
	core_ref_put(self->refs);
	ASSERT_EQ(0, core_event_signal(self->gate, false));
	ASSERT_EQ(0, core_queue_drain(self->submit.queue));
	EXPECT_EQ(0, sem_trywait(&released));
	core_event_put(self->gate);
}

TEST_F(rig, an_abandoned_event_fails_its_waiters_only)
{
	static struct core_event *events[2];
	char bytes[2] = "ab";

	ASSERT_EQ(0, close_gate(self));
	for (unsigned int i = 0; i < 2; i++) {
		self->submit.wait_count = !i;
		self->submit.event = &events[i];
		ASSERT_EQ(0, core_enqueue_fill(&self->submit, &bytes[i], 1, "x", 1));
	}
	EXPECT_EQ(CORE_SUBMITTED, core_event_status(events[0]));
	core_event_put(self->gate);
	ASSERT_EQ(0, core_event_wait(events, 2));
	EXPECT_EQ(CORE_FAILED_STALLED, core_event_status(events[0]));
	EXPECT_EQ(CORE_COMPLETE, core_event_status(events[1]));
	EXPECT_EQ(0, memcmp(bytes, "ax", 2));
	core_event_put(events[0]);
	core_event_put(events[1]);
}

TEST_F(rig, a_reused_event_forgets_its_past)
{
	self->submit.event = &self->event;
	for (int i = 0; i < 1000; i++) {
		struct core_times times;

		ASSERT_EQ(0, close_gate(self));
		ASSERT_EQ(0, core_enqueue_nop(&self->submit, 0));
		ASSERT_EQ(CORE_SUBMITTED, core_event_status(self->gate));
		ASSERT_EQ(CORE_SUBMITTED, core_event_status(self->event));
		ASSERT_EQ(0, core_event_signal(self->gate, i % 3));
		core_event_put(self->gate);
		ASSERT_EQ(0, core_event_wait(&self->event, 1));
		ASSERT_EQ(i % 3 ? CORE_FAILED_DEPENDENCY : CORE_COMPLETE,
			  core_event_status(self->event));
		ASSERT_EQ(i % 3 ? -ENODATA : 0, core_event_times(self->event, &times));
		core_event_put(self->event);
	}
}

enum {
	ROUNDS = 2000
};

static void count_callback(void *data, enum core_status status)
{
	if (status == CORE_COMPLETE)
		sem_post(data);
}

/* Returns NULL if each fill had happened when its wait returned. */
static void *fill_and_wait(void *queue)
{
	struct core_event *event;
	struct core_submit submit = { .queue = queue, .event = &event };
	int value;

	for (int i = 0; i < ROUNDS; i++) {
		if (core_enqueue_fill(&submit, &value, sizeof(value), &i, sizeof(i)) ||
		    core_event_notify(event, CORE_COMPLETE, count_callback, &heard) ||
		    (i % 2 ? core_queue_drain(queue) : core_event_wait(&event, 1)) || value != i)
			return queue;
		core_event_put(event);
	}
	return NULL;
}

TEST_F(rig, threads_share_a_queue)
{
	pthread_t threads[4];
	void *failed;

	for (size_t i = 0; i < CORE_COUNT(threads); i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, fill_and_wait, self->submit.queue));
	for (size_t i = 0; i < CORE_COUNT(threads); i++) {
		ASSERT_EQ(0, pthread_join(threads[i], &failed));
		ASSERT_EQ(NULL, failed);
	}
	for (size_t i = 0; i < ROUNDS * CORE_COUNT(threads); i++)
		ASSERT_EQ(0, sem_wait(&heard));
}

static bool works_in_child(const struct core_device *device, const struct core_submit *inherited)
{
	struct core_queue *queue;

	return core_enqueue_nop(inherited, 0) == -ENODEV &&
	       !core_queue_create(device, 0, NULL, &queue) && !fill_and_wait(queue);
}

TEST_F(rig, a_forked_child_starts_afresh)
{
	pid_t child;
	int status;

	ASSERT_EQ(NULL, fill_and_wait(self->submit.queue));
	for (size_t i = 0; i < ROUNDS; i++)
		ASSERT_EQ(0, sem_wait(&heard));
	child = fork();
	if (!child)
		_Exit(!works_in_child(self->device, &self->submit));
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
	EXPECT_EQ(NULL, fill_and_wait(self->submit.queue));
}

TEST_HARNESS_MAIN
