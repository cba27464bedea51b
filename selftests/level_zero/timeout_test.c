// SPDX-License-Identifier: MIT
/* What a kernel that is stopped at its limit does to the commands, events and waits after it. */
#include "commands.h"
#include "fixture.h"

#define LOST ZE_RESULT_ERROR_DEVICE_LOST

/* The command keeps the limit that it was appended with. */
static void append_endless(struct rig *rig, ze_command_list_handle_t list, ze_event_handle_t signal)
{
	ze_kernel_handle_t kernel = spinner(rig, rig_memory(rig, 2 * sizeof(int)), 1000000);

	CHECK(zeCommandListAppendLaunchKernel(list, kernel, GROUPS(1, 1, 1), signal, 0, NULL));
	CHECK(zeKernelSetTimeoutHALTER(kernel, 0));
}

static void append_mark(ze_command_list_handle_t list, char *mark, ze_event_handle_t signal)
{
	CHECK(zeCommandListAppendMemoryFill(list, mark, "x", 1, 1, signal, 0, NULL));
}

TEST_F(ze, the_rest_of_the_submission_fails_and_the_next_runs)
{
	struct rig *rig = &self->rig;
	ze_command_list_handle_t lists[] = { rig_list(rig, 0), rig_list(rig, 0), rig_list(rig, 0) };
	ze_command_queue_handle_t queue = rig_queue(rig);
	ze_event_handle_t before = rig_event(rig), after = rig_event(rig);
	ze_fence_handle_t fence = rig_fence(rig, queue);
	char marks[] = "---";

	append_mark(lists[0], &marks[0], before);
	append_endless(rig, lists[0], NULL);
	append_mark(lists[1], &marks[1], after);
	append_mark(lists[2], &marks[2], NULL);
	CHECK(zeCommandListClose(lists[0]));
	CHECK(zeCommandListClose(lists[1]));
	CHECK(zeCommandQueueExecuteCommandLists(queue, 2, lists, fence));
	rig_submit(queue, lists[2]);

	EXPECT_EQ(LOST, zeFenceHostSynchronize(fence, FOREVER));
	EXPECT_TRUE(rig_heard("halter: timeout: kernel 'spin' was stopped at its limit of 1"));
	EXPECT_TRUE(rig_explained(rig, "kernel 'spin'"));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeEventQueryStatus(before));
	EXPECT_EQ(LOST, zeEventQueryStatus(after));
	EXPECT_EQ(LOST, zeCommandQueueSynchronize(queue, FOREVER));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeCommandQueueSynchronize(queue, FOREVER));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeContextGetStatus(rig->context));
	EXPECT_STREQ("x-x", marks);
}

TEST_F(ze, events_and_fences_stay_lost_until_reset)
{
	struct rig *rig = &self->rig;
	ze_command_list_handle_t bad = rig_list(rig, 0), good = rig_list(rig, 0);
	ze_command_queue_handle_t queue = rig_queue(rig);
	ze_fence_handle_t fence = rig_fence(rig, queue);
	ze_event_handle_t event = rig_event(rig);

	append_endless(rig, bad, event);
	CHECK(zeCommandListAppendSignalEvent(good, event));
	CHECK(zeCommandListClose(bad));
	CHECK(zeCommandListClose(good));
	CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &bad, fence));
	EXPECT_EQ(LOST, zeCommandQueueSynchronize(queue, FOREVER));
	CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &good, fence));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeCommandQueueSynchronize(queue, FOREVER));
	for (int i = 0; i < 2; i++) {
		EXPECT_EQ(LOST, zeEventHostSynchronize(event, FOREVER));
		EXPECT_EQ(LOST, zeFenceQueryStatus(fence));
	}

	CHECK(zeEventHostReset(event));
	CHECK(zeFenceReset(fence));
	EXPECT_EQ(ZE_RESULT_NOT_READY, zeEventQueryStatus(event));
	CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &good, fence));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeFenceHostSynchronize(fence, FOREVER));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeEventQueryStatus(event));
}

TEST_F(ze, waiters_fail_unrun_whenever_they_come)
{
	struct rig *rig = &self->rig;
	ze_command_list_handle_t early = rig_immediate(rig, 0), late = rig_immediate(rig, 0);
	ze_event_handle_t first = rig_event(rig), second = rig_event(rig);
	char mark = '-';

	CHECK(zeCommandListAppendMemoryFill(early, &mark, "x", 1, 1, second, 1, &first));
	append_endless(rig, rig_immediate(rig, 0), first);
	EXPECT_EQ(LOST, zeEventHostSynchronize(second, FOREVER));
	EXPECT_TRUE(rig_heard("halter: timeout:"));
	CHECK(zeCommandListAppendMemoryFill(late, &mark, "x", 1, 1, NULL, 1, &second));
	EXPECT_EQ(LOST, zeCommandListHostSynchronize(late, FOREVER));
	EXPECT_EQ(LOST, zeCommandListHostSynchronize(early, FOREVER));
	EXPECT_EQ('-', mark);
}

TEST_F(ze, an_immediate_list_fails_until_its_wait_has_said_so)
{
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	char marks[] = "--";

	append_endless(&self->rig, list, NULL);
	rig_await("halter: timeout:");
	append_mark(list, &marks[0], NULL);
	EXPECT_EQ(LOST, zeCommandListHostSynchronize(list, FOREVER));
	append_mark(list, &marks[1], NULL);
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_STREQ("-x", marks);
}

TEST_F(ze, a_wait_for_an_event_revives_the_list_but_leaves_it_the_error)
{
	ze_event_handle_t failed = rig_event(&self->rig), done = rig_event(&self->rig);
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	char marks[] = "--";

	append_endless(&self->rig, list, failed);
	EXPECT_EQ(LOST, zeEventHostSynchronize(failed, FOREVER));
	append_mark(list, &marks[0], done);
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeEventHostSynchronize(done, FOREVER));
	EXPECT_EQ(LOST, zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeCommandListHostSynchronize(list, FOREVER));

	/* The old failure does not stand for a new one. */
	append_endless(&self->rig, list, NULL);
	EXPECT_EQ(LOST, zeEventQueryStatus(failed));
	append_mark(list, &marks[1], NULL);
	EXPECT_EQ(LOST, zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_STREQ("x-", marks);
}

TEST_F(ze, a_synchronous_call_returns_the_failure_itself)
{
	ze_kernel_handle_t kernel = spinner(&self->rig, rig_memory(&self->rig, 8), 1000000);
	ze_command_list_handle_t list;
	char mark = '-';

	CHECK(zeCommandListCreateImmediate(
		self->rig.context, self->rig.device,
		DESC(command_queue, COMMAND_QUEUE, .mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS),
		&list));
	EXPECT_EQ(LOST,
		  zeCommandListAppendLaunchKernel(list, kernel, GROUPS(1, 1, 1), NULL, 0, NULL));
	append_mark(list, &mark, NULL);
	EXPECT_EQ('x', mark);
	CHECK(zeCommandListDestroy(list));
}

TEST_F(ze, a_timed_wait_returns_while_an_endless_kernel_runs)
{
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	int *words = rig_memory(&self->rig, 2 * sizeof(int));

	CHECK(zeCommandListAppendLaunchKernel(list, spinner(&self->rig, words, 0), GROUPS(1, 1, 1),
					      NULL, 0, NULL));
	EXPECT_EQ(ZE_RESULT_NOT_READY, zeCommandListHostSynchronize(list, 1000000));
	__atomic_store_n(&words[0], 1, __ATOMIC_RELAXED);
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeCommandListHostSynchronize(list, FOREVER - 1));
	EXPECT_STREQ("", rig_log());
}

TEST_HARNESS_MAIN
