// SPDX-License-Identifier: MIT
/* The F rows in Level Zero. A fault ends a submission as a timeout does. */
#include <sys/syscall.h>
#include <sys/wait.h>

#include "commands.h"
#include "fixture.h"

#define LOST ZE_RESULT_ERROR_DEVICE_LOST
#define BYTES (64 << 10)

/* Its kernel reads from @address. */
static void append_read(struct rig *rig, ze_command_list_handle_t list, uintptr_t address,
			ze_event_handle_t signal)
{
	ze_kernel_handle_t kernel = rig_kernel(rig, "commands", "follow");
	uintptr_t *place = rig_memory(rig, sizeof(*place));

	*place = address;
	SET_ARG(kernel, 0, place);
	SET_ARG(kernel, 1, rig_memory(rig, sizeof(int)));
	CHECK(zeCommandListAppendLaunchKernel(list, kernel, GROUPS(1, 1, 1), signal, 0, NULL));
}

static bool is_contained(struct rig *rig)
{
	ze_command_list_handle_t list = rig_immediate(rig, 0);
	int *data = rig_memory(rig, 2 * sizeof(int));

	append_read(rig, list, 0, NULL);
	if (zeCommandListHostSynchronize(list, FOREVER) != LOST)
		return false;
	CHECK(zeCommandListAppendLaunchKernel(list, adder(rig, data, 5), GROUPS(1, 1, 1), NULL, 0,
					      NULL));
	return !zeCommandListHostSynchronize(list, FOREVER) && data[1] == 5;
}

TEST_F(ze, t8_the_rest_of_the_submission_and_its_waiters_fail_and_the_next_runs)
{
	struct rig *rig = &self->rig;
	ze_command_list_handle_t bad = rig_list(rig, 0), waiter = rig_immediate(rig, 0);
	ze_command_queue_handle_t queue = rig_queue(rig);
	ze_fence_handle_t fence = rig_fence(rig, queue);
	ze_event_handle_t event = rig_event(rig);
	char marks[] = "--";

	append_read(rig, bad, 16, event);
	CHECK(zeCommandListAppendMemoryFill(bad, &marks[0], "x", 1, 1, NULL, 0, NULL));
	CHECK(zeCommandListAppendMemoryFill(waiter, &marks[1], "x", 1, 1, NULL, 1, &event));
	CHECK(zeCommandListClose(bad));
	for (int i = 0; i < 2; i++) {
		CHECK(zeFenceReset(fence));
		CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &bad, fence));
		EXPECT_EQ(LOST, zeFenceHostSynchronize(fence, FOREVER));
		EXPECT_EQ(LOST, zeEventQueryStatus(event));
		EXPECT_EQ(LOST, zeCommandQueueSynchronize(queue, FOREVER));
		EXPECT_EQ(ZE_RESULT_SUCCESS, zeCommandQueueSynchronize(queue, FOREVER));
	}
	EXPECT_TRUE(
		rig_heard("halter: fault: kernel 'follow' read from 0x10 in work-group (0, 0, 0)"));
	EXPECT_TRUE(rig_heard("as command 1 of list"));
	EXPECT_TRUE(rig_explained(rig, "kernel 'follow' read from 0x10"));
	EXPECT_EQ(LOST, zeCommandListHostSynchronize(waiter, FOREVER));
	EXPECT_STREQ("--", marks);
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeContextGetStatus(rig->context));
	EXPECT_TRUE(is_contained(rig));
}

TEST_F(ze, f1_one_group_too_many)
{
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	ze_kernel_handle_t kernel = adder(&self->rig, rig_memory(&self->rig, BYTES), 1);

	CHECK(zeCommandListAppendLaunchKernel(list, kernel, GROUPS(BYTES / 8 + 1, 1, 1), NULL, 0,
					      NULL));
	EXPECT_EQ(LOST, zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_TRUE(rig_heard("in work-group (8192, 0, 0), 0 bytes past the end of argument 0 "
			      "'data' (65536 bytes at"));
}

TEST_F(ze, f6_a_private_array_runs_or_is_refused)
{
	ze_kernel_handle_t kernel = rig_kernel(&self->rig, "commands", "hoard");
	int *words = rig_memory(&self->rig, 3 * sizeof(int));

	SET_ARG(kernel, 0, words);
	rig_run(&self->rig, kernel, 1);
	EXPECT_EQ(2, words[1]);
	CHECK(zeKernelSetGroupSize(kernel, 256, 1, 1));
	EXPECT_EQ(ZE_RESULT_ERROR_UNSUPPORTED_SIZE,
		  zeCommandListAppendLaunchKernel(rig_list(&self->rig, 0), kernel, GROUPS(1, 1, 1),
						  NULL, 0, NULL));
	EXPECT_TRUE(rig_heard("more than 256 MiB of private memory"));
}

static volatile sig_atomic_t handled;

static void count(int number)
{
	handled++;
}

TEST_F(ze, f7_handlers_come_with_the_first_launch_and_pass_on)
{
	signal(SIGSEGV, count);
	rig_kernel(&self->rig, "commands", "add");
	EXPECT_EQ(&count, signal(SIGSEGV, count));
	EXPECT_TRUE(is_contained(&self->rig));
	raise(SIGSEGV);
	EXPECT_EQ(1, handled);
}

/* The child leaves without the checks at exit: what its parent's threads held is lost to it. */
TEST_F(ze, f8_a_child_makes_a_context_and_runs_while_the_parent_does)
{
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	int *words = rig_memory(&self->rig, 2 * sizeof(int)), status;
	pid_t child;

	CHECK(zeCommandListAppendLaunchKernel(list, spinner(&self->rig, words, 0), GROUPS(1, 1, 1),
					      NULL, 0, NULL));
	while (!__atomic_load_n(&words[1], __ATOMIC_RELAXED))
		usleep(1000);
	child = fork();
	if (!child) {
		struct rig rig;

		rig_open(&rig);
		syscall(SYS_exit_group, !is_contained(&rig));
	}
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
	__atomic_store_n(&words[0], 1, __ATOMIC_RELAXED);
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeCommandListHostSynchronize(list, FOREVER));
}

TEST(f10_exit_does_not_wait_for_an_endless_kernel)
{
	static struct rig rig;
	pid_t child;
	int status;

	fflush(stdout);
	child = fork();
	if (!child) {
		int *words;

		rig_open(&rig);
		words = rig_memory(&rig, 2 * sizeof(int));
		CHECK(zeCommandListAppendLaunchKernel(rig_immediate(&rig, 0),
						      spinner(&rig, words, 0), GROUPS(1, 1, 1),
						      NULL, 0, NULL));
		while (!__atomic_load_n(&words[1], __ATOMIC_RELAXED))
			usleep(1000);
		exit(EXIT_SUCCESS);
	}
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
}

TEST_HARNESS_MAIN
