// SPDX-License-Identifier: MIT
#include "rows.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define ROUNDS 20

/* Several of the tests' grace periods. */
#define LONG_US 100000

static void scene_furnish(struct scene *scene, ze_event_pool_handle_t pool)
{
	scene->pool = pool;
	scene->a = rig_event_of(&scene->rig, pool, 0);
	scene->b = rig_event_of(&scene->rig, pool, 1);
	scene->c = rig_event_of(&scene->rig, pool, 2);
	scene->cells = rig_memory(&scene->rig, SCENE_CELLS * sizeof(*scene->cells));
	scene->released = rig_memory(&scene->rig, sizeof(*scene->released));
	for (int i = 0; i < 2; i++) {
		scene->queues[i] = rig_queue(&scene->rig);
		scene->lists[i] = rig_list(&scene->rig, 0);
	}
}

void scene_open(struct scene *scene)
{
	*scene = (struct scene){};
	rig_open(&scene->rig);
	scene_furnish(scene, rig_pool(&scene->rig, 3, 0));
}

void scene_close(struct scene *scene)
{
	if (scene->mutable_list)
		CHECK(zeCommandListDestroy(scene->mutable_list));
	rig_close(&scene->rig);
}

static uint32_t *next_cell(struct scene *scene)
{
	return &scene->cells[scene->cell_count++ % SCENE_CELLS];
}

ze_result_t scene_fill(struct scene *scene, ze_command_list_handle_t list, ze_event_handle_t wait,
		       ze_event_handle_t signal)
{
	const uint32_t one = 1;

	return zeCommandListAppendMemoryFill(list, next_cell(scene), &one, sizeof(one), sizeof(one),
					     signal, !!wait, wait ? &wait : NULL);
}

static ze_kernel_handle_t kernel_on(struct scene *scene, const char *name, uint32_t *cell)
{
	ze_kernel_handle_t kernel;

	scene->module = scene->module ?: rig_module(&scene->rig, "rows");
	kernel = rig_kernel_of(&scene->rig, scene->module, name);
	CHECK(zeKernelSetGroupSize(kernel, 1, 1, 1));
	SET_ARG(kernel, 0, cell);
	return kernel;
}

static ze_result_t launch(struct scene *scene, ze_command_list_handle_t list,
			  ze_event_handle_t wait, ze_event_handle_t signal)
{
	return zeCommandListAppendLaunchKernel(list, kernel_on(scene, "mark", next_cell(scene)),
					       GROUPS(1, 1, 1), signal, !!wait,
					       wait ? &wait : NULL);
}

static void hold_then_signal(struct scene *scene, ze_event_handle_t signal)
{
	ze_command_list_handle_t list = rig_list(&scene->rig, 0);

	CHECK(zeCommandListAppendLaunchKernel(list, kernel_on(scene, "hold", scene->released),
					      GROUPS(1, 1, 1), signal, 0, NULL));
	rig_submit(scene->queues[0], list);
}

void scene_hold(struct scene *scene)
{
	hold_then_signal(scene, NULL);
}

static ze_result_t execute(struct scene *scene, unsigned int queue)
{
	return zeCommandQueueExecuteCommandLists(scene->queues[queue], 1, &scene->lists[queue],
						 NULL);
}

static ze_result_t submit(struct scene *scene, unsigned int queue)
{
	CHECK(zeCommandListClose(scene->lists[queue]));
	return execute(scene, queue);
}

static void record_relay(struct scene *scene, unsigned int queue, ze_event_handle_t wait,
			 ze_event_handle_t signal)
{
	CHECK(scene_fill(scene, scene->lists[queue], wait, NULL));
	CHECK(scene_fill(scene, scene->lists[queue], NULL, signal));
}

ze_result_t scene_relay(struct scene *scene, unsigned int queue, ze_event_handle_t wait,
			ze_event_handle_t signal)
{
	record_relay(scene, queue, wait, signal);
	return submit(scene, queue);
}

ze_result_t scene_wait(struct scene *scene, uint64_t timeout_ns)
{
	ze_result_t first = zeCommandQueueSynchronize(scene->queues[0], timeout_ns);
	ze_result_t second = zeCommandQueueSynchronize(scene->queues[1], timeout_ns);

	return first ?: second;
}

unsigned int scene_marks(const struct scene *scene)
{
	unsigned int marks = 0;

	for (int i = 0; i < SCENE_CELLS; i++)
		marks += scene->cells[i];
	return marks;
}

void row_three_in_a_list(struct scene *scene)
{
	CHECK(launch(scene, scene->lists[0], scene->a, scene->b));
	CHECK(launch(scene, scene->lists[0], scene->b, scene->c));
	scene->closing = launch(scene, scene->lists[0], scene->c, scene->a);
	CHECK(submit(scene, 0));
}

void row_own_signal(struct scene *scene)
{
	scene->closing = scene_fill(scene, scene->lists[0], scene->a, scene->a);
	CHECK(submit(scene, 0));
}

void row_wait_then_signal(struct scene *scene)
{
	CHECK(zeCommandListAppendWaitOnEvents(scene->lists[0], 1, &scene->a));
	CHECK(scene_fill(scene, scene->lists[0], NULL, NULL));
	scene->closing = zeCommandListAppendSignalEvent(scene->lists[0], scene->a);
	CHECK(submit(scene, 0));
}

void row_two_queues(struct scene *scene)
{
	CHECK(scene_relay(scene, 0, scene->a, scene->b));
	scene->closing = scene_relay(scene, 1, scene->b, scene->a);
}

void row_two_queues_with_resets(struct scene *scene)
{
	CHECK(scene_relay(scene, 0, scene->a, scene->b));
	CHECK(zeEventHostReset(scene->a));
	CHECK(zeEventHostReset(scene->b));
	scene->closing = scene_relay(scene, 1, scene->b, scene->a);
}

void row_two_signallers(struct scene *scene)
{
	CHECK(scene_relay(scene, 0, scene->a, scene->b));
	record_relay(scene, 1, scene->b, scene->a);
	CHECK(zeCommandListAppendSignalEvent(scene->lists[1], scene->a));
	scene->closing = submit(scene, 1);
}

void row_mutable_update(struct scene *scene)
{
	const ze_mutable_command_list_exp_desc_t mutable = {
		.stype = ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_LIST_EXP_DESC,
	};
	const ze_mutable_command_id_exp_desc_t waits = {
		.stype = ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_ID_EXP_DESC,
		.flags = ZE_MUTABLE_COMMAND_EXP_FLAG_WAIT_EVENTS,
	};
	ze_command_list_handle_t list;
	uint64_t id;

	CHECK(zeCommandListCreate(scene->rig.context, scene->rig.device,
				  DESC(command_list, COMMAND_LIST, .pNext = &mutable), &list));
	scene->lists[0] = list;
	scene->mutable_list = list;
	CHECK(zeCommandListGetNextCommandIdExp(list, &waits, &id));
	CHECK(launch(scene, list, scene->c, scene->b));
	CHECK(launch(scene, list, scene->b, scene->a));
	CHECK(zeCommandListClose(list));
	CHECK(zeCommandListUpdateMutableCommandWaitEventsExp(list, id, 1, &scene->a));
	scene->closing = submit(scene, 0);
}

void row_no_signaller(struct scene *scene)
{
	CHECK(scene_relay(scene, 0, scene->a, scene->b));
}

void row_early_reset(struct scene *scene)
{
	CHECK(zeCommandListAppendSignalEvent(scene->lists[0], scene->a));
	CHECK(zeCommandListAppendEventReset(scene->lists[0], scene->a));
	CHECK(scene_relay(scene, 0, scene->a, scene->b));
}

void row_list_not_executed(struct scene *scene)
{
	CHECK(zeCommandListAppendSignalEvent(scene->lists[1], scene->a));
	CHECK(zeCommandListClose(scene->lists[1]));
	CHECK(scene_relay(scene, 0, scene->a, scene->b));
}

void row_host_goes_first(struct scene *scene)
{
	record_relay(scene, 0, scene->a, scene->b);
	CHECK(zeCommandListAppendEventReset(scene->lists[0], scene->a));
	CHECK(zeCommandListAppendSignalEvent(scene->lists[0], scene->a));
	CHECK(submit(scene, 0));
}

void row_signalled_twice(struct scene *scene)
{
	CHECK(scene_fill(scene, scene->lists[0], NULL, scene->a));
	CHECK(zeCommandListAppendBarrier(scene->lists[0], scene->a, 0, NULL));
	CHECK(submit(scene, 0));
}

void row_signalled_first(struct scene *scene)
{
	CHECK(zeEventHostSignal(scene->a));
	row_three_in_a_list(scene);
}

void row_ring_opened(struct scene *scene)
{
	row_three_in_a_list(scene);
	CHECK(zeEventHostSignal(scene->a));
}

void row_last_handle(struct scene *scene)
{
	row_no_signaller(scene);
	rig_disown(&scene->rig, scene->a);
	CHECK(zeEventDestroy(scene->a));
}

void row_late_signaller(struct scene *scene)
{
	row_no_signaller(scene);
	usleep(LONG_US);
	CHECK(scene_relay(scene, 1, NULL, scene->a));
}

void row_reset_and_reuse(struct scene *scene)
{
	record_relay(scene, 0, NULL, scene->a);
	CHECK(scene_fill(scene, scene->lists[0], scene->a, NULL));
	CHECK(zeCommandListAppendEventReset(scene->lists[0], scene->a));
	CHECK(scene_fill(scene, scene->lists[0], NULL, scene->a));
	CHECK(scene_relay(scene, 0, scene->a, NULL));
}

void row_ping_pong(struct scene *scene)
{
	for (int i = 0; i < ROUNDS; i++) {
		CHECK(zeCommandListAppendWaitOnEvents(scene->lists[0], 1, &scene->a));
		CHECK(zeCommandListAppendEventReset(scene->lists[0], scene->a));
		CHECK(scene_fill(scene, scene->lists[0], NULL, scene->b));
	}
	CHECK(submit(scene, 0));
	usleep(LONG_US);
	for (int i = 0; i < ROUNDS; i++) {
		CHECK(zeEventHostSignal(scene->a));
		CHECK(zeEventHostSynchronize(scene->b, FOREVER));
		CHECK(zeEventHostReset(scene->b));
	}
}

void row_many_executions(struct scene *scene)
{
	record_relay(scene, 0, NULL, scene->a);
	CHECK(scene_fill(scene, scene->lists[0], scene->a, NULL));
	CHECK(zeCommandListAppendEventReset(scene->lists[0], scene->a));
	CHECK(submit(scene, 0));
	for (int i = 1; i < ROUNDS; i++)
		CHECK(execute(scene, 0));
}

void row_long_kernel(struct scene *scene)
{
	hold_then_signal(scene, scene->a);
	CHECK(scene_relay(scene, 1, scene->a, scene->b));
	if (zeEventHostSynchronize(scene->b, 1000ull * LONG_US) != ZE_RESULT_NOT_READY)
		abort();
	*scene->released = 1;
}

static void require(bool condition)
{
	if (!condition)
		abort();
}

static void be_first(struct scene *scene, int socket, bool hold)
{
	ze_ipc_event_pool_handle_t handle;
	char done;

	scene_furnish(scene, rig_pool(&scene->rig, 3, ZE_EVENT_POOL_FLAG_IPC));
	if (hold)
		scene_hold(scene);
	CHECK(scene_relay(scene, 0, scene->a, scene->b));
	CHECK(zeEventPoolGetIpcHandle(scene->pool, &handle));
	require(write(socket, &handle, sizeof(handle)) == sizeof(handle));
	require(read(socket, &done, 1) == 1);
}

static void be_second(struct scene *scene, int socket)
{
	ze_ipc_event_pool_handle_t handle;
	ze_event_pool_handle_t pool;

	require(read(socket, &handle, sizeof(handle)) == sizeof(handle));
	CHECK(zeEventPoolOpenIpcHandle(scene->rig.context, handle, &pool));
	scene_furnish(scene, pool);
	scene->closing = scene_relay(scene, 0, scene->b, scene->a);
	require(write(socket, "", 1) == 1);
}

int row_two_processes(struct scene *scene, bool hold)
{
	int sockets[2];
	pid_t child;

	require(!socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets));
	child = fork();
	require(child >= 0);
	close(sockets[!child]);
	*scene = (struct scene){};
	rig_open(&scene->rig);
	if (child)
		be_first(scene, sockets[1], hold);
	else
		be_second(scene, sockets[0]);
	close(sockets[!!child]);
	return child;
}
