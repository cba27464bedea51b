// SPDX-License-Identifier: MIT
/* Queues, fences and lists: execution, lifetimes and refusals. */
#include <pthread.h>

#include "commands.h"
#include "fixture.h"

#define THREADS 4
#define ROUNDS 50

static void launch(ze_command_list_handle_t list, ze_kernel_handle_t kernel)
{
	CHECK(zeCommandListAppendLaunchKernel(list, kernel, GROUPS(1, 1, 1), NULL, 0, NULL));
}

TEST_F(ze, a_list_runs_each_time_with_the_arguments_of_its_appends)
{
	ze_command_list_handle_t list = rig_list(&self->rig, ZE_COMMAND_LIST_FLAG_IN_ORDER);
	ze_command_queue_handle_t queue = rig_queue(&self->rig);
	int *data = rig_memory(&self->rig, 2 * sizeof(int));
	ze_kernel_handle_t kernel = adder(&self->rig, data, 1);

	CHECK(zeCommandListAppendMemoryPrefetch(list, data, 8));
	CHECK(zeCommandListAppendMemAdvise(list, self->rig.device, data, 8,
					   ZE_MEMORY_ADVICE_BIAS_CACHED));
	launch(list, kernel);
	SET_ARG(kernel, 1, 10);
	launch(list, kernel);
	CHECK(zeCommandListAppendLaunchKernel(list, kernel, GROUPS(1, 0, 1), NULL, 0, NULL));
	SET_ARG(kernel, 1, 100);
	for (int i = 0; i < 3; i++)
		rig_submit(queue, list);
	CHECK(zeCommandListReset(list));
	rig_submit(queue, list);
	CHECK(zeCommandListReset(list));
	launch(list, kernel);
	rig_submit(queue, list);
	CHECK(zeCommandQueueSynchronize(queue, FOREVER));
	EXPECT_EQ(133, data[1]);
	EXPECT_STREQ("", rig_log());
}

TEST_F(ze, a_clone_outlives_its_original)
{
	ze_command_list_handle_t list = rig_list(&self->rig, ZE_COMMAND_LIST_FLAG_EXP_CLONEABLE),
				 clone;
	ze_command_queue_handle_t queue = rig_queue(&self->rig);
	int *data = rig_memory(&self->rig, 2 * sizeof(int));

	CHECK(zeCommandListAppendMemoryFill(list, data, &(int){ 4 }, 4, 8, NULL, 0, NULL));
	launch(list, adder(&self->rig, data, 1));
	EXPECT_REFUSED(INVALID_ARGUMENT, "closed", zeCommandListCreateCloneExp(list, &clone));
	CHECK(zeCommandListClose(list));
	CHECK(zeCommandListCreateCloneExp(list, &clone));
	CHECK(zeCommandListReset(list));
	CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &clone, NULL));
	CHECK(zeCommandQueueSynchronize(queue, FOREVER));
	EXPECT_EQ(5, data[1]);
	CHECK(zeCommandListDestroy(clone));
}

TEST_F(ze, a_fence_is_signalled_by_the_end_of_its_submission)
{
	ze_command_queue_handle_t queue = rig_queue(&self->rig);
	ze_command_list_handle_t list = rig_list(&self->rig, 0);
	ze_event_handle_t gate = rig_event(&self->rig);
	ze_fence_handle_t fence;

	CHECK(zeCommandListAppendWaitOnEvents(list, 1, &gate));
	CHECK(zeCommandListAppendEventReset(list, gate));
	CHECK(zeCommandListClose(list));
	CHECK(zeFenceCreate(queue, DESC(fence, FENCE, .flags = ZE_FENCE_FLAG_SIGNALED), &fence));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeFenceQueryStatus(fence));
	for (int resets = 0; resets < 2; resets++) {
		if (resets)
			CHECK(zeFenceReset(fence));
		CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &list, fence));
		EXPECT_EQ(ZE_RESULT_NOT_READY, zeFenceHostSynchronize(fence, 1000));
		CHECK(zeEventHostSignal(gate));
		EXPECT_EQ(ZE_RESULT_SUCCESS, zeFenceHostSynchronize(fence, FOREVER));
	}
	CHECK(zeFenceDestroy(fence));
	EXPECT_STREQ("", rig_log());
}

TEST_F(ze, a_synchronous_queue_of_any_priority_returns_when_done)
{
	ze_command_queue_desc_t *desc = DESC(command_queue, COMMAND_QUEUE, .index = 1,
					     .mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
	ze_command_list_handle_t list = rig_list(&self->rig, 0);
	int *data = rig_memory(&self->rig, 2 * sizeof(int));
	ze_command_queue_handle_t queue;
	uint32_t number;

	launch(list, adder(&self->rig, data, 1));
	for (int i = 0; i <= ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH; i++) {
		desc->priority = i;
		CHECK(zeCommandQueueCreate(self->rig.context, self->rig.device, desc, &queue));
		rig_submit(queue, list);
		EXPECT_EQ(i + 1, data[0]);
		CHECK(zeCommandQueueGetIndex(queue, &number));
		EXPECT_EQ(1, number);
		CHECK(zeCommandQueueGetOrdinal(queue, &number));
		EXPECT_EQ(0, number);
		CHECK(zeCommandQueueDestroy(queue));
	}
}

TEST_F(ze, queries_describe_a_list)
{
	ze_command_list_handle_t list = rig_list(&self->rig, 0),
				 immediate = rig_immediate(&self->rig, 0);
	uint32_t ordinal = 1, index = 1;
	ze_context_handle_t context;
	ze_device_handle_t device;
	ze_bool_t answers[2];

	CHECK(zeCommandListGetContextHandle(list, &context));
	CHECK(zeCommandListGetDeviceHandle(list, &device));
	CHECK(zeCommandListGetOrdinal(list, &ordinal));
	CHECK(zeCommandListImmediateGetIndex(immediate, &index));
	CHECK(zeCommandListIsImmediate(list, &answers[0]));
	CHECK(zeCommandListIsImmediate(immediate, &answers[1]));
	EXPECT_TRUE(context == self->rig.context && device == self->rig.device);
	EXPECT_TRUE(!ordinal && !index && !answers[0] && answers[1]);
	EXPECT_REFUSED(INVALID_ARGUMENT, "not immediate",
		       zeCommandListImmediateGetIndex(list, &index));
	EXPECT_REFUSED(INVALID_ARGUMENT, "not immediate", zeCommandListHostSynchronize(list, 0));
}

TEST_F(ze, work_outlives_all_that_made_it)
{
	ze_event_handle_t gate = rig_event(&self->rig), done = rig_event(&self->rig);
	ze_command_queue_handle_t queue;
	ze_command_list_handle_t list;
	struct rig doomed;
	int *data, out = 0;

	rig_open(&doomed);
	queue = rig_queue(&doomed);
	list = rig_list(&doomed, 0);
	data = rig_memory(&doomed, 1 << 20);
	CHECK(zeCommandListAppendBarrier(list, rig_event(&doomed), 1, &gate));
	launch(list, adder(&doomed, data, 1));
	CHECK(zeCommandListAppendMemoryCopy(list, &out, data, sizeof(out), done, 0, NULL));
	CHECK(zeCommandListClose(list));
	CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &list, rig_fence(&doomed, queue)));
	rig_close(&doomed);
	CHECK(zeEventHostSignal(gate));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeEventHostSynchronize(done, FOREVER));
	EXPECT_EQ(1, out);
}

TEST_F(ze, indirect_access_keeps_memory_that_is_freed_meanwhile)
{
	ze_kernel_handle_t kernel = rig_kernel(&self->rig, "commands", "follow");
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	int **address = (int **)rig_memory(&self->rig, sizeof(void *));
	int *out = rig_memory(&self->rig, sizeof(int));
	ze_event_handle_t gate = rig_event(&self->rig);

	*address = rig_memory(&self->rig, 1 << 20);
	**address = 42;
	SET_ARG(kernel, 0, (void *)address);
	SET_ARG(kernel, 1, out);
	CHECK(zeKernelSetIndirectAccess(kernel, ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED));
	CHECK(zeCommandListAppendLaunchKernel(list, kernel, GROUPS(1, 1, 1), NULL, 1, &gate));
	rig_disown(&self->rig, *address);
	CHECK(zeMemFree(self->rig.context, *address));
	CHECK(zeEventHostSignal(gate));
	CHECK(zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_EQ(42, *out);
}

TEST_F(ze, an_indirect_launch_that_is_too_large_fails)
{
	ze_group_count_t *groups = rig_memory(&self->rig, sizeof(*groups));
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	int *data = rig_memory(&self->rig, 2 * sizeof(int));

	*groups = *GROUPS(~0u, ~0u, ~0u);
	CHECK(zeCommandListAppendLaunchKernelIndirect(list, adder(&self->rig, data, 1), groups,
						      NULL, 0, NULL));
	EXPECT_EQ(ZE_RESULT_ERROR_DEVICE_LOST, zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_TRUE(rig_heard("kernel 'add': its group counts make"));
	EXPECT_EQ(0, data[0]);
}

TEST_F(ze, a_forked_child_is_refused_what_it_inherits)
{
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	ze_event_handle_t event = rig_event(&self->rig);
	int status;

	CHECK(zeCommandListAppendWaitOnEvents(list, 1, &event));
	if (!fork()) {
		const ze_result_t lost = ZE_RESULT_ERROR_DEVICE_LOST;
		bool is_refused = zeEventHostSignal(event) == lost &&
				  zeEventQueryStatus(event) == lost &&
				  zeCommandListAppendBarrier(list, NULL, 0, NULL) == lost &&
				  zeCommandListHostSynchronize(list, FOREVER) == lost;

		rig_close(&self->rig);
		_exit(!is_refused);
	}
	ASSERT_LT(0, wait(&status));
	EXPECT_EQ(0, status);
	CHECK(zeEventHostSignal(event));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeCommandListHostSynchronize(list, FOREVER));
}

struct race {
	ze_command_queue_handle_t queue;
	ze_command_list_handle_t list;
	ze_fence_handle_t fence;
};

static void *execute_often(void *data)
{
	struct race *race = data;

	for (int i = 0; i < ROUNDS; i++) {
		CHECK(zeCommandQueueExecuteCommandLists(race->queue, 1, &race->list, race->fence));
		CHECK(zeFenceHostSynchronize(race->fence, FOREVER));
		CHECK(zeFenceReset(race->fence));
	}
	return NULL;
}

TEST_F(ze, threads_share_a_queue)
{
	ze_command_queue_handle_t queue = rig_queue(&self->rig);
	int *data = rig_memory(&self->rig, 2 * sizeof(int));
	ze_kernel_handle_t kernel = adder(&self->rig, data, 1);
	struct race races[THREADS];
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++) {
		races[i] = (struct race){ queue, rig_list(&self->rig, 0),
					  rig_fence(&self->rig, queue) };
		launch(races[i].list, kernel);
		CHECK(zeCommandListClose(races[i].list));
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, execute_often, &races[i]));
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	EXPECT_EQ(THREADS * ROUNDS, data[0]);
	EXPECT_STREQ("", rig_log());
}

TEST_F(ze, a_refused_execution_submits_nothing)
{
	ze_command_list_handle_t lists[] = { rig_list(&self->rig, 0), rig_list(&self->rig, 0) };
	ze_command_queue_handle_t queue = rig_queue(&self->rig);
	ze_fence_handle_t foreign = rig_fence(&self->rig, rig_queue(&self->rig));
	char mark = '-';

	CHECK(zeCommandListAppendMemoryFill(lists[0], &mark, "x", 1, 1, NULL, 0, NULL));
	CHECK(zeCommandListClose(lists[0]));
	EXPECT_REFUSED(INVALID_ARGUMENT, "is closed",
		       zeCommandListAppendBarrier(lists[0], NULL, 0, NULL));
	EXPECT_REFUSED(INVALID_ARGUMENT, "1 is not closed",
		       zeCommandQueueExecuteCommandLists(queue, 2, lists, NULL));
	EXPECT_REFUSED(INVALID_SIZE, "no command lists",
		       zeCommandQueueExecuteCommandLists(queue, 0, lists, NULL));
	EXPECT_REFUSED(INVALID_SYNCHRONIZATION_OBJECT, "another queue",
		       zeCommandQueueExecuteCommandLists(queue, 1, lists, foreign));
	lists[1] = rig_immediate(&self->rig, 0);
	EXPECT_REFUSED(INVALID_COMMAND_LIST_TYPE, "1 is immediate",
		       zeCommandQueueExecuteCommandLists(queue, 2, lists, NULL));
	CHECK(zeCommandQueueSynchronize(queue, FOREVER));
	EXPECT_EQ('-', mark);
}

#define CREATE_QUEUE(...) \
	zeCommandQueueCreate(self->rig.context, self->rig.device, DESC(command_queue, COMMAND_QUEUE, __VA_ARGS__), &queue)

TEST_F(ze, bad_descriptors_are_refused)
{
	ze_command_queue_handle_t queue;
	ze_command_list_handle_t list;
	ze_fence_handle_t fence;

	EXPECT_REFUSED(INVALID_ENUMERATION, "mode 3", CREATE_QUEUE(.mode = 3));
	EXPECT_REFUSED(INVALID_ENUMERATION, "priority 3", CREATE_QUEUE(.priority = 3));
	EXPECT_REFUSED(INVALID_ENUMERATION, "0x80", CREATE_QUEUE(.flags = 0x80));
	EXPECT_REFUSED(INVALID_ARGUMENT, "ordinal 2", CREATE_QUEUE(.ordinal = 2));
	EXPECT_REFUSED(INVALID_ARGUMENT, "index is 999", CREATE_QUEUE(.index = 999));
	EXPECT_REFUSED(INVALID_ENUMERATION, "0x80",
		       zeCommandListCreate(self->rig.context, self->rig.device,
					   DESC(command_list, COMMAND_LIST, .flags = 0x80), &list));
	EXPECT_REFUSED(
		INVALID_ENUMERATION, "0x2",
		zeFenceCreate(rig_queue(&self->rig), DESC(fence, FENCE, .flags = 2), &fence));
}

#define NO_EVENTS NULL, 0, NULL

static ze_result_t copy_rows(ze_command_list_handle_t list, char *memory, uint32_t to_x,
			     uint32_t width)
{
	const ze_copy_region_t to = { to_x, 0, 0, width, 2, 0 }, from = { 0, 0, 0, 4, 2, 0 };

	return zeCommandListAppendMemoryCopyRegion(list, memory, &to, 8, 0, memory, &from, 8, 0,
						   NO_EVENTS);
}

TEST_F(ze, bad_transfers_are_refused_and_leave_the_list_usable)
{
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	char *memory = rig_memory(&self->rig, 17), host[32];

	memcpy(memory, "abcd----efgh----", 17);
	EXPECT_REFUSED(INVALID_NULL_POINTER, "source",
		       zeCommandListAppendMemoryCopy(list, host, NULL, 1, NO_EVENTS));
	EXPECT_REFUSED(INVALID_SIZE, "ends after 16",
		       zeCommandListAppendMemoryCopy(list, memory + 1, host, 17, NO_EVENTS));
	EXPECT_REFUSED(OVERLAPPING_REGIONS, "overlaps",
		       zeCommandListAppendMemoryCopy(list, host, host + 1, 2, NO_EVENTS));
	EXPECT_REFUSED(INVALID_SIZE, "3 bytes",
		       zeCommandListAppendMemoryFill(list, host, "abc", 3, 6, NO_EVENTS));
	EXPECT_REFUSED(INVALID_SIZE, "count is 1", zeCommandListAppendBarrier(list, NULL, 1, NULL));
	EXPECT_REFUSED(INVALID_ENUMERATION, "advice",
		       zeCommandListAppendMemAdvise(list, self->rig.device, host, 1, 99));
	EXPECT_REFUSED(OVERLAPPING_REGIONS, "overlaps", copy_rows(list, memory, 3, 4));
	EXPECT_REFUSED(INVALID_ARGUMENT, "differ in size", copy_rows(list, memory, 4, 3));
	EXPECT_REFUSED(INVALID_SIZE, "ends after", copy_rows(list, memory, 6, 4));
	CHECK(zeCommandListAppendMemoryCopy(list, memory, host, 0, NO_EVENTS));
	CHECK(copy_rows(list, memory, 4, 4));
	CHECK(zeCommandListHostSynchronize(list, FOREVER));
	EXPECT_STREQ("abcdabcdefghefgh", memory);
}

static ze_result_t copy_box(ze_command_list_handle_t list, char *memory, uint32_t count,
			    uint32_t row_pitch, uint32_t slice_pitch)
{
	const ze_copy_region_t box = { 0, 0, 0, 2, count, count };

	return zeCommandListAppendMemoryCopyRegion(list, memory, &box, row_pitch, slice_pitch,
						   memory + 8, &box, row_pitch, slice_pitch,
						   NO_EVENTS);
}

TEST_F(ze, the_rows_of_a_region_may_not_meet)
{
	ze_command_list_handle_t list = rig_list(&self->rig, 0);
	char *memory = rig_memory(&self->rig, 16);

	EXPECT_REFUSED(INVALID_ARGUMENT, "pitch", copy_box(list, memory, 2, 1, 4));
	EXPECT_REFUSED(INVALID_ARGUMENT, "pitch", copy_box(list, memory, 2, 2, 3));
	EXPECT_REFUSED(INVALID_ARGUMENT, "pitch", copy_box(list, memory, ~0u, 0, 0));
	EXPECT_EQ(ZE_RESULT_SUCCESS, copy_box(list, memory, 2, 2, 4));
	EXPECT_EQ(ZE_RESULT_SUCCESS, copy_box(list, memory, 1, 0, 0));
}

TEST_F(ze, an_empty_image_region_still_signals)
{
	ze_command_list_handle_t list = rig_immediate(&self->rig, 0);
	ze_event_handle_t done = rig_event(&self->rig);
	ze_image_handle_t image;
	char mark = '-';

	CHECK(zeImageCreate(self->rig.context, self->rig.device, DESC(image, IMAGE, .width = 1),
			    &image));
	EXPECT_REFUSED(INVALID_ARGUMENT, "within the image",
		       zeCommandListAppendImageCopyToMemory(
			       list, &mark, image, &(ze_image_region_t){ .width = 2 }, NO_EVENTS));
	CHECK(zeCommandListAppendImageCopyToMemory(list, &mark, image, &(ze_image_region_t){}, done,
						   0, NULL));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeEventHostSynchronize(done, FOREVER));
	EXPECT_EQ('-', mark);
	CHECK(zeImageDestroy(image));
}

TEST_F(ze, hints_to_offload_copies_are_accepted)
{
	ze_command_list_handle_t immediate = rig_immediate(&self->rig, ZE_BIT(2));
	ze_command_list_handle_t list = rig_list(&self->rig, ZE_BIT(5));
	char mark = '-';

	CHECK(zeCommandListAppendMemoryCopy(list, &mark, "x", 1, NO_EVENTS));
	CHECK(zeCommandListClose(list));
	CHECK(zeCommandListImmediateAppendCommandListsExp(immediate, 1, &list, NO_EVENTS));
	CHECK(zeCommandListHostSynchronize(immediate, FOREVER));
	EXPECT_EQ('x', mark);
}

TEST_F(ze, bad_launches_are_refused)
{
	ze_kernel_handle_t kernel = adder(&self->rig, rig_memory(&self->rig, 8), 1);
	ze_command_list_handle_t list = rig_list(&self->rig, 0);
	uint32_t most;

	CHECK(zeKernelSuggestMaxCooperativeGroupCount(kernel, &most));
	EXPECT_REFUSED(INVALID_ARGUMENT, "cooperative",
		       zeCommandListAppendLaunchCooperativeKernel(
			       list, kernel, GROUPS(most + 1, 1, 1), NO_EVENTS));
	EXPECT_REFUSED(
		UNSUPPORTED_SIZE, "work-items",
		zeCommandListAppendLaunchKernel(list, kernel, GROUPS(~0u, ~0u, ~0u), NO_EVENTS));
	EXPECT_REFUSED(INVALID_NULL_POINTER, "group count",
		       zeCommandListAppendLaunchKernel(list, kernel, NULL, NO_EVENTS));
	EXPECT_REFUSED(INVALID_SIZE, "group counts",
		       zeCommandListAppendLaunchKernelIndirect(
			       list, kernel, rig_memory(&self->rig, 8), NO_EVENTS));
}

TEST_HARNESS_MAIN
