// SPDX-License-Identifier: MIT
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "model_host.h"

#define MARK 1
/* The byte after the marks always holds MARK. */
#define COPY_SOURCE MODEL_COMMANDS

static void make_events(struct model_host *host, ze_event_handle_t *events, int count)
{
	ze_event_pool_handle_t pool = rig_pool(&host->rig, count, 0);

	for (int i = 0; i < count; i++)
		events[i] = rig_event_of(&host->rig, pool, i);
}

static void make_engine(struct model_host *host, int index)
{
	const struct model_engine *engine = &host->program->engine[index];
	struct rig *rig = &host->rig;
	ze_command_queue_desc_t *desc =
		DESC(command_queue, COMMAND_QUEUE, .priority = engine->priority,
		     .mode = engine->synchronous ? ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS :
						   ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);

	if (engine->immediate) {
		CHECK(zeCommandListCreateImmediate(rig->context, rig->device, desc,
						   &host->immediate[index]));
		return;
	}
	CHECK(zeCommandQueueCreate(rig->context, rig->device, desc, &host->queue[index]));
	for (int i = 0; i < MODEL_FENCES; i++)
		host->fence[index][i] = rig_fence(rig, host->queue[index]);
}

static ze_event_handle_t first_event(const struct model_host *host, uint8_t events)
{
	return events ? host->event[__builtin_ctz(events)] : NULL;
}

static ze_result_t append(struct model_host *host, ze_command_list_handle_t list, int index)
{
	static const uint8_t mark = MARK;
	const struct model_command *command = &host->program->command[index];
	ze_event_handle_t signal = first_event(host, command->signals), waits[MODEL_EVENTS];
	uint8_t *place = &host->marks[index];
	uint32_t count = 0;

	for (uint8_t left = command->waits; left; left &= left - 1)
		waits[count++] = first_event(host, left);
	switch (command->opcode) {
	case MODEL_WAIT:
		return zeCommandListAppendWaitOnEvents(list, count, waits);
	case MODEL_SIGNAL:
		return zeCommandListAppendSignalEvent(list, signal);
	case MODEL_RESET:
		return zeCommandListAppendEventReset(list, first_event(host, command->resets));
	case MODEL_BARRIER:
		return zeCommandListAppendBarrier(list, signal, count, waits);
	case MODEL_FILL:
		return zeCommandListAppendMemoryFill(list, place, &mark, 1, 1, signal, count,
						     waits);
	default:
		return zeCommandListAppendMemoryCopy(list, place, &host->marks[COPY_SOURCE], 1,
						     signal, count, waits);
	}
}

static ze_result_t append_run(struct model_host *host, ze_command_list_handle_t list, int first,
			      int count)
{
	ze_result_t result = ZE_RESULT_SUCCESS;

	for (int i = first; !result && i < first + count; i++)
		result = append(host, list, i);
	if (!result && host->witnessed)
		result = zeCommandListAppendSignalEvent(list, host->witness[first]);
	return result;
}

static ze_result_t record(struct model_host *host, int index)
{
	const struct model_list *list = &host->program->list[index];

	host->list[index] = rig_list(&host->rig, 0);
	return append_run(host, host->list[index], list->first, list->count) ?:
		       zeCommandListClose(host->list[index]);
}

/* The witness of a list that has run is set, unless that run failed. */
static ze_result_t renew_witness(struct model_host *host, int index)
{
	ze_event_handle_t witness = host->witness[host->program->list[index].first];
	bool used = host->witnessed && host->executed[index];

	host->executed[index] = true;
	if (!used)
		return ZE_RESULT_SUCCESS;
	return zeEventQueryStatus(witness) ?: zeEventHostReset(witness);
}

static ze_result_t execute(struct model_host *host, const struct model_action *action)
{
	const int indices[] = { action->object, action->second };
	ze_result_t result = ZE_RESULT_SUCCESS;
	ze_command_list_handle_t lists[2];
	ze_fence_handle_t fence = NULL;
	uint32_t count = 0;

	for (; !result && count < 2 && indices[count] != MODEL_NONE; count++) {
		lists[count] = host->list[indices[count]];
		result = renew_witness(host, indices[count]);
	}
	if (!result && action->fence != MODEL_NONE) {
		fence = host->fence[action->engine][action->fence];
		result = zeFenceReset(fence);
	}
	return result ?:
			zeCommandQueueExecuteCommandLists(host->queue[action->engine], count, lists,
							  fence);
}

static ze_result_t wait_once(struct model_host *host, const struct model_action *action,
			     uint64_t timeout)
{
	if (action->verb == MODEL_SYNC_EVENT)
		return zeEventHostSynchronize(host->event[action->object], timeout);
	if (action->verb == MODEL_SYNC_FENCE)
		return zeFenceHostSynchronize(host->fence[action->engine][action->fence], timeout);
	if (host->program->engine[action->engine].immediate)
		return zeCommandListHostSynchronize(host->immediate[action->engine], timeout);
	return zeCommandQueueSynchronize(host->queue[action->engine], timeout);
}

static ze_result_t wait_for(struct model_host *host, const struct model_action *action)
{
	ze_result_t result;

	if (!host->program->polls)
		return wait_once(host, action, UINT64_MAX);
	while ((result = wait_once(host, action, 0)) == ZE_RESULT_NOT_READY)
		usleep(MODEL_GRACE_US / 4);
	return result;
}

static ze_result_t act(struct model_host *host, const struct model_action *action)
{
	switch (action->verb) {
	case MODEL_RECORD:
		return record(host, action->object);
	case MODEL_EXECUTE:
		return execute(host, action);
	case MODEL_APPEND:
		return append_run(host, host->immediate[action->engine], action->object, 1);
	case MODEL_HOST_SIGNAL:
		return zeEventHostSignal(host->event[action->object]);
	case MODEL_HOST_RESET:
		return zeEventHostReset(host->event[action->object]);
	case MODEL_PAUSE:
		usleep(3 * MODEL_GRACE_US);
		return ZE_RESULT_SUCCESS;
	default:
		return wait_for(host, action);
	}
}

static void *host_thread(void *data)
{
	struct model_host *host = data;
	const struct model_program *program = host->program;

	for (int i = 0; i < program->actions; i++) {
		const struct model_action *action = &program->action[i];
		bool submits = action->verb == MODEL_EXECUTE || action->verb == MODEL_APPEND;

		/* A synchronous submission is the next action's wait as well. */
		host->action = i + (submits && program->engine[action->engine].synchronous);
		host->error = act(host, action);
		if (host->error)
			return NULL;
	}
	host->action = program->actions;
	return NULL;
}

void model_host_start(struct model_host *host, const struct model_program *program, bool witnessed)
{
	pthread_t thread;

	*host = (struct model_host){ .program = program, .witnessed = witnessed };
	rig_open(&host->rig);
	host->marks = rig_memory(&host->rig, COPY_SOURCE + 1);
	host->marks[COPY_SOURCE] = MARK;
	make_events(host, host->event, program->events);
	if (witnessed)
		make_events(host, host->witness, program->commands);
	for (int i = 0; i < program->engines; i++)
		make_engine(host, i);
	if (pthread_create(&thread, NULL, host_thread, host))
		errx(EXIT_FAILURE, "no thread");
}

uint16_t model_host_marks(const struct model_host *host)
{
	uint16_t marks = 0;

	for (int i = 0; i < MODEL_COMMANDS; i++)
		marks |= (__atomic_load_n(&host->marks[i], __ATOMIC_RELAXED) == MARK) << i;
	return marks;
}

uint8_t model_host_events(const struct model_host *host)
{
	uint8_t events = 0;

	for (int i = 0; i < host->program->events; i++)
		events |= (zeEventQueryStatus(host->event[i]) == ZE_RESULT_SUCCESS) << i;
	return events;
}

bool model_host_lost_work(const struct model_host *host)
{
	for (int i = 0; host->witnessed && i < host->program->commands; i++) {
		if (zeEventQueryStatus(host->witness[i]) == ZE_RESULT_ERROR_DEVICE_LOST)
			return true;
	}
	return false;
}
