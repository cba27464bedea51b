// SPDX-License-Identifier: MIT
#include "rig.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "core/arena.h"
#include "core/kernel.h"
#include "native.h"

static const char source[] =
	"kernel void own_id(global int *out) { out[get_local_id(0)] = 1; }\n"
	"kernel void size(global int *out) { out[get_global_id(0)] = get_local_size(0); }\n"
	"kernel void third(global float *v) { v[0] = v[0] / 3; v[1] *= 0.5f; }\n"
	"kernel void until(volatile global int *flag) { while (!*flag); }\n"
	"kernel void places(global ulong *out, local char *a, local char *b)\n"
	"{ out[0] = (ulong)a; out[1] = (ulong)b; }\n";

/* The program is left for the end of the process. */
static const struct core_kernel *find(struct __test_metadata *_metadata, const char *name)
{
	static struct core_program *program;
	char *log = NULL;

	if (!program)
		ASSERT_EQ(0, core_program_build(CORE_PROGRAM_SOURCE, source, strlen(source), NULL,
						&program, &log));
	free(log);
	return core_program_find_kernel(program, name);
}

static int launch(const struct core_submit *submit, const struct core_kernel *kernel, void *memory,
		  uint64_t size, uint64_t timeout_ns)
{
	struct core_dispatch dispatch = {
		.kernel = kernel,
		.args = &memory,
		.dimensions = 1,
		.global_size = { size },
		.local_size = { size },
		.timeout_ns = timeout_ns,
	};

	return core_enqueue_dispatch(submit, &dispatch);
}

TEST_F(rig, later_local_sizes_share_two_variants)
{
	static const int sizes[] = { 1, 16, 3, 1, 20, 32, 5, 48, 7, 16 };
	const struct core_kernel *kernel = find(_metadata, "size");
	const struct halter_code *codes[CORE_COUNT(sizes)];
	char *log;

	for (size_t i = 0; i < CORE_COUNT(sizes); i++) {
		int out[64] = {};

		ASSERT_EQ(0, launch(&self->submit, kernel, out, sizes[i], 0));
		ASSERT_EQ(0, core_queue_drain(self->submit.queue));
		for (int k = 0; k < 64; k++)
			ASSERT_EQ(k < sizes[i] ? sizes[i] : 0, out[k]);
		codes[i] = core_code_get(core_kernel_code(kernel),
					 &(struct core_groups){ .local_size = { sizes[i], 1, 1 } },
					 &log);
	}
	EXPECT_TRUE(codes[0] == codes[3] && codes[1] == codes[9]);
	EXPECT_TRUE(codes[5] == codes[7] && codes[6] == codes[8] && codes[5] != codes[6]);
}

TEST_F(rig, a_kernel_that_sees_its_groups_has_one_code_for_a_size)
{
	struct core_code *code = core_kernel_code(find(_metadata, "own_id"));
	struct core_groups groups = { .local_size = { 10, 1, 1 } };
	const struct halter_code *plain;
	char *log;

	plain = core_code_get(code, &groups, &log);
	groups.may_join = true;
	ASSERT_NE(NULL, plain);
	EXPECT_EQ(plain, core_code_get(code, &groups, &log));
}

TEST_F(rig, the_callers_floating_point_mode_is_neither_used_nor_changed)
{
	const struct core_kernel *kernel = find(_metadata, "third");

	/* The pause lets the residents fall asleep, so that this thread runs some of the launches. */
	for (int i = 0; i < 20; i++) {
		float values[] = { 1, 0x1p-126f };

		usleep(500);
		native_set_float_mode(NATIVE_ODD_FLOAT_MODE);
		ASSERT_EQ(0, launch(&self->submit, kernel, values, 1, 0));
		ASSERT_EQ(0, core_queue_drain(self->submit.queue));
		ASSERT_EQ(NATIVE_ODD_FLOAT_MODE, native_float_mode());
		ASSERT_TRUE(values[0] == 0x1.555556p-2f && values[1] == 0x1p-127f);
	}
}

TEST_F(rig, local_arguments_lie_apart_in_the_arena)
{
	char *out[2], *arena;
	uint64_t args[] = { (uintptr_t)out, 130, 1 };
	struct core_dispatch dispatch = {
		.kernel = find(_metadata, "places"),
		.args = args,
		.dimensions = 1,
		.global_size = { 1 },
	};
	size_t size;

	EXPECT_EQ(257, core_kernel_local_bytes(dispatch.kernel, args));
	ASSERT_EQ(0, core_enqueue_dispatch(&self->submit, &dispatch));
	ASSERT_EQ(0, core_queue_drain(self->submit.queue));
	ASSERT_TRUE(core_arena_range(&arena, &size));
	EXPECT_TRUE(out[0] > arena && out[0] < arena + size);
	EXPECT_EQ(out[0] + 256, out[1]);

	args[1] = UINT64_MAX - 1;
	EXPECT_EQ(-E2BIG, core_enqueue_dispatch(&self->submit, &dispatch));
	EXPECT_STREQ(
		"halter: error: enqueue: kernel 'places': it needs more local memory than there is\n",
		scratch_read("log"));
}

#define TIMEOUT_REPORT \
	"halter: timeout: kernel 'until' was stopped at its limit of 1.5 ms; enqueued by enqueue\n"

TEST_F(rig, a_timeout_is_reported_before_the_wait_returns)
{
	const struct core_kernel *kernel = find(_metadata, "until");
	int never = 0;

	self->submit.event = &self->event;
	for (int i = 0; i < 20; i++) {
		ASSERT_EQ(0, launch(&self->submit, kernel, &never, 1, 1500000));
		ASSERT_EQ(0, i % 2 ? core_event_wait(&self->event, 1) :
				     core_queue_drain(self->submit.queue));
		ASSERT_EQ(0, sem_trywait(&heard));
		ASSERT_STREQ(TIMEOUT_REPORT, scratch_read("log"));
		ASSERT_EQ(CORE_FAILED_TIMEOUT, core_event_status(self->event));
		core_event_put(self->event);
	}
}

TEST_F(rig, a_timeout_is_logged_before_a_query_shows_it)
{
	static int never;

	self->submit.event = &self->event;
	ASSERT_EQ(0, launch(&self->submit, find(_metadata, "until"), &never, 1, 1500000));
	while (core_event_status(self->event) != CORE_FAILED_TIMEOUT)
		sched_yield();
	EXPECT_STREQ(TIMEOUT_REPORT, scratch_read("log"));
	EXPECT_EQ(0, core_event_wait(&self->event, 1));
	core_event_put(self->event);
}

TEST_F(rig, a_log_that_blocks_holds_up_no_enqueue)
{
	char text[sizeof(TIMEOUT_REPORT)] = "";
	static int never;
	int fd;

	ASSERT_EQ(0, mkfifo("log", 0600));
	ASSERT_EQ(0, launch(&self->submit, find(_metadata, "until"), &never, 1, 1500000));
	for (int i = 0; i < 50; i++) {
		usleep(1000);
		ASSERT_EQ(0, core_enqueue_nop(&self->submit, 0));
	}
	fd = open("log", O_RDONLY);
	EXPECT_LT(0, read(fd, text, sizeof(text) - 1));
	EXPECT_STREQ(TIMEOUT_REPORT, text);
	EXPECT_EQ(0, core_queue_drain(self->submit.queue));
	close(fd);
}

TEST_F(rig, a_timeout_is_reported_with_no_event_and_no_wait)
{
	static int never;

	ASSERT_EQ(0, launch(&self->submit, find(_metadata, "until"), &never, 1, 1500000));
	ASSERT_EQ(0, sem_wait(&heard));
	EXPECT_STREQ(TIMEOUT_REPORT, scratch_read("log"));
}

static void store_status(void *flag, enum core_status status)
{
	__atomic_store_n((int *)flag, status, __ATOMIC_RELAXED);
}

TEST_F(rig, a_callback_comes_while_the_kernel_runs)
{
	int flag = 0;

	ASSERT_EQ(0, close_gate(self));
	self->submit.event = &self->event;
	ASSERT_EQ(0, launch(&self->submit, find(_metadata, "until"), &flag, 1, 0));
	ASSERT_EQ(0, core_event_notify(self->event, CORE_RUNNING, store_status, &flag));
	ASSERT_EQ(0, core_event_signal(self->gate, false));
	ASSERT_EQ(0, core_event_wait(&self->event, 1));
	EXPECT_EQ(CORE_RUNNING, flag);
	core_event_put(self->event);
	core_event_put(self->gate);
}

TEST_HARNESS_MAIN
