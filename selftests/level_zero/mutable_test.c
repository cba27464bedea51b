// SPDX-License-Identifier: MIT
/* Changes to the launches of a recorded list. */
#include "commands.h"
#include "fixture.h"

#define MUTATION(type, TYPE, ...) DESC(mutable_##type##_exp, MUTABLE_##TYPE##_EXP, __VA_ARGS__)
#define ARGUMENT(id, index, value, next) \
	MUTATION(kernel_argument, KERNEL_ARGUMENT, next, id, index, sizeof(value), &(value))

/* What the kernel `shape` writes. */
struct shape {
	uint32_t groups[3], size[3], offset[3], dimensions;
};

static ze_result_t next_id(ze_command_list_handle_t list, uint32_t flags, uint64_t *id)
{
	return zeCommandListGetNextCommandIdExp(
		list, MUTATION(command_id, COMMAND_ID, .flags = flags), id);
}

static uint64_t append(ze_command_list_handle_t list, ze_kernel_handle_t kernel, uint32_t flags)
{
	uint64_t id;

	CHECK(next_id(list, flags, &id));
	CHECK(zeCommandListAppendLaunchKernel(list, kernel, GROUPS(1, 1, 1), NULL, 0, NULL));
	return id;
}

static ze_result_t update(ze_command_list_handle_t list, const void *mutations)
{
	return zeCommandListUpdateMutableCommandsExp(
		list, MUTATION(commands, COMMANDS, .pNext = mutations));
}

static void run(struct rig *rig, ze_command_list_handle_t list)
{
	ze_command_queue_handle_t queue = rig_queue(rig);

	rig_submit(queue, list);
	CHECK(zeCommandQueueSynchronize(queue, FOREVER));
}

TEST_F(ze, the_range_changes_part_by_part)
{
	ze_kernel_handle_t kernel = rig_kernel(&self->rig, "commands", "shape");
	ze_command_list_handle_t list = rig_mutable_list(&self->rig);
	struct shape *shape = rig_memory(&self->rig, sizeof(*shape));
	uint64_t id;

	SET_ARG(kernel, 0, shape);
	CHECK(zeKernelSetGroupSize(kernel, 1, 1, 1));
	id = append(list, kernel, 0);
	CHECK(zeCommandListClose(list));
	CHECK(update(list, MUTATION(group_count, GROUP_COUNT, NULL, id, GROUPS(3, 2, 1))));
	run(&self->rig, list);
	EXPECT_EQ(0, memcmp(shape, &(struct shape){ { 3, 2, 1 }, { 1, 1, 1 }, {}, 2 },
			    sizeof(*shape)));

	CHECK(update(list, MUTATION(group_size, GROUP_SIZE,
				    MUTATION(global_offset, GLOBAL_OFFSET, NULL, id, 7, 8, 9), id,
				    4, 1, 2)));
	run(&self->rig, list);
	EXPECT_EQ(0, memcmp(shape, &(struct shape){ { 3, 2, 1 }, { 4, 1, 2 }, { 7, 8, 9 }, 3 },
			    sizeof(*shape)));
}

TEST_F(ze, arguments_change_for_one_command_and_later_executions_only)
{
	int *data = rig_memory(&self->rig, 8), *other = rig_memory(&self->rig, 8), ten = 10;
	ze_command_list_handle_t list = rig_mutable_list(&self->rig);
	ze_command_queue_handle_t queue = rig_queue(&self->rig);
	ze_kernel_handle_t kernel = adder(&self->rig, data, 1);
	ze_event_handle_t gate = rig_event(&self->rig);
	uint64_t first, second;

	CHECK(zeCommandListAppendWaitOnEvents(list, 1, &gate));
	first = append(list, kernel, 0);
	second = append(list, kernel, ZE_MUTABLE_COMMAND_EXP_FLAG_KERNEL_ARGUMENTS);
	rig_submit(queue, list);
	CHECK(update(list, ARGUMENT(first, 1, ten, ARGUMENT(second, 0, other, NULL))));
	rig_submit(queue, list);
	CHECK(zeEventHostSignal(gate));
	CHECK(zeCommandQueueSynchronize(queue, FOREVER));
	EXPECT_EQ(12, data[0]);
	EXPECT_EQ(1, other[0]);
}

TEST_F(ze, a_ring_between_two_updates_is_no_deadlock)
{
	ze_event_handle_t events[] = { rig_event(&self->rig), rig_event(&self->rig) };
	ze_command_list_handle_t list = rig_mutable_list(&self->rig);
	uint64_t ids[2];

	for (int i = 0; i < 2; i++) {
		CHECK(next_id(list, 0, &ids[i]));
		CHECK(zeCommandListAppendBarrier(list, events[i], i, events));
	}
	CHECK(zeCommandListClose(list));
	CHECK(zeCommandListUpdateMutableCommandWaitEventsExp(list, ids[1], 1, &events[1]));
	CHECK(zeCommandListUpdateMutableCommandSignalEventExp(list, ids[0], events[1]));
	CHECK(zeCommandListUpdateMutableCommandSignalEventExp(list, ids[1], NULL));
	CHECK(zeCommandListUpdateMutableCommandWaitEventsExp(
		list, ids[1], 2, (ze_event_handle_t[]){ NULL, events[1] }));
	run(&self->rig, list);
	EXPECT_EQ(ZE_RESULT_NOT_READY, zeEventQueryStatus(events[0]));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeEventQueryStatus(events[1]));
	EXPECT_STREQ("", rig_log());
}

TEST_F(ze, a_refused_update_changes_nothing)
{
	ze_command_list_handle_t list = rig_mutable_list(&self->rig);
	int *data = rig_memory(&self->rig, 8), ten = 10;
	uint64_t id = append(list, adder(&self->rig, data, 1),
			     ZE_MUTABLE_COMMAND_EXP_FLAG_KERNEL_ARGUMENTS |
				     ZE_MUTABLE_COMMAND_EXP_FLAG_GROUP_COUNT);
	const void *huge = MUTATION(group_count, GROUP_COUNT, NULL, id, GROUPS(~0u, ~0u, ~0u));
	uint64_t unused;

	EXPECT_REFUSED(INVALID_ARGUMENT, "as mutable",
		       next_id(rig_list(&self->rig, 0), 0, &unused));
	EXPECT_REFUSED(UNSUPPORTED_FEATURE, "cannot be changed", next_id(list, 0x40, &unused));
	CHECK(next_id(list, 0, &unused));
	CHECK(zeCommandListClose(list));
	EXPECT_REFUSED(INVALID_ARGUMENT, "identifier",
		       update(list, ARGUMENT(id, 1, ten, ARGUMENT(unused, 1, ten, NULL))));
	EXPECT_REFUSED(UNSUPPORTED_SIZE, "work-items", update(list, ARGUMENT(id, 1, ten, huge)));
	EXPECT_REFUSED(INVALID_KERNEL_ARGUMENT_INDEX, "2",
		       update(list, ARGUMENT(id, 2, ten, NULL)));
	EXPECT_REFUSED(INVALID_ARGUMENT, "flag 0x10",
		       zeCommandListUpdateMutableCommandSignalEventExp(list, id, NULL));
	run(&self->rig, list);
	EXPECT_EQ(1, data[0]);
	CHECK(zeCommandListReset(list));
	EXPECT_REFUSED(INVALID_ARGUMENT, "identifier", update(list, ARGUMENT(id, 1, ten, NULL)));
}

TEST_HARNESS_MAIN
