// SPDX-License-Identifier: MIT
/*
 * Commands that order others, or note the time. A list runs in order on coherent memory, so a
 * barrier, a prefetch and a piece of advice have only their place in it, and their events.
 */
#include <stdlib.h>
#include <string.h>

#include "core/device.h"
#include "level_zero/event.h"
#include "level_zero/list.h"

/* ZE_MEMORY_ADVICE_CLEAR_SYSTEM_MEMORY_PREFERRED_LOCATION, which older headers lack. */
#define LAST_ADVICE 9

struct timestamp_query {
	size_t count;
	struct {
		const struct core_sync *sync;
		void *to;
	} parts[];
};

static ze_result_t append_marker(const struct lz_append *append)
{
	return lz_append_works(append, (struct core_entry){}, NULL, 0);
}

ze_result_t zeCommandListAppendBarrier(ze_command_list_handle_t list, ze_event_handle_t signal,
				       uint32_t wait_count, ze_event_handle_t *waits)
{
	struct lz_append append = LZ_APPEND(list, signal, wait_count, waits);

	return lz_check_append(&append) ?: append_marker(&append);
}

ze_result_t zeCommandListAppendMemoryRangesBarrier(ze_command_list_handle_t list, uint32_t count,
						   const size_t *sizes, const void **ranges,
						   ze_event_handle_t signal, uint32_t wait_count,
						   ze_event_handle_t *waits)
{
	struct lz_append append = LZ_APPEND(list, signal, wait_count, waits);
	ze_result_t err = lz_check_append(&append);

	if (!err)
		err = lz_check_pointer(&append.call, sizes, "the array of sizes");
	if (!err)
		err = lz_check_pointer(&append.call, (const void *)ranges, "the array of ranges");
	return err ?: append_marker(&append);
}

ze_result_t zeCommandListAppendSignalEvent(ze_command_list_handle_t list, ze_event_handle_t event)
{
	struct lz_append append = LZ_APPEND(list, event, 0, NULL);
	ze_result_t err = lz_check_append(&append) ?: lz_check(&append.call, event, LZ_EVENT);

	return err ?: append_marker(&append);
}

ze_result_t zeCommandListAppendWaitOnEvents(ze_command_list_handle_t list, uint32_t count,
					    ze_event_handle_t *events)
{
	struct lz_append append = LZ_APPEND(list, NULL, events ? count : 0, events);
	ze_result_t err = lz_check_append(&append);

	if (!err)
		err = lz_check_pointer(&append.call, (const void *)events, "the array of events");
	return err ?: append_marker(&append);
}

ze_result_t zeCommandListAppendEventReset(ze_command_list_handle_t list, ze_event_handle_t event)
{
	struct lz_append append = LZ_APPEND(list, NULL, 0, NULL);
	ze_result_t err = lz_check_append(&append) ?: lz_check(&append.call, event, LZ_EVENT);

	return err   ?:
		       lz_append_works(&append, (struct core_entry){ .reset = event->sync }, NULL,
				       0);
}

static ze_result_t append_hint(struct lz_append *append, const void *address)
{
	return lz_check_pointer(&append->call, address, "the address") ?: append_marker(append);
}

ze_result_t zeCommandListAppendMemoryPrefetch(ze_command_list_handle_t list, const void *address,
					      size_t size)
{
	struct lz_append append = LZ_APPEND(list, NULL, 0, NULL);

	return lz_check_append(&append) ?: append_hint(&append, address);
}

ze_result_t zeCommandListAppendMemAdvise(ze_command_list_handle_t list, ze_device_handle_t device,
					 const void *address, size_t size,
					 ze_memory_advice_t advice)
{
	struct lz_append append = LZ_APPEND(list, NULL, 0, NULL);
	ze_result_t err = lz_check_append(&append) ?: lz_check(&append.call, device, LZ_DEVICE);

	if (!err && (uint32_t)advice > LAST_ADVICE)
		return lz_refuse(&append.call, ZE_RESULT_ERROR_INVALID_ENUMERATION,
				 "the advice %u is unknown", advice);
	return err ?: append_hint(&append, address);
}

static ze_result_t append_task(const struct lz_append *append, const struct core_task *task,
			       struct core_ref *const *holds, unsigned int hold_count)
{
	struct core_entry entry = { .holds = holds, .hold_count = hold_count };
	struct core_work work = { .kind = CORE_WORK_TASK, .task = task };

	return lz_append_works(append, entry, &work, 1);
}

static void write_time(const void *data)
{
	uint64_t now = core_device_time();

	memcpy(*(void *const *)data, &now, sizeof(now));
}

ze_result_t zeCommandListAppendWriteGlobalTimestamp(ze_command_list_handle_t list, uint64_t *to,
						    ze_event_handle_t signal, uint32_t wait_count,
						    ze_event_handle_t *waits)
{
	struct lz_append append = LZ_APPEND(list, signal, wait_count, waits);
	struct core_task task = { write_time, (const void *)&to, sizeof(void *) };
	ze_result_t err = lz_check_append(&append);
	struct core_ref *hold;

	if (!err)
		err = lz_hold_range(&append.call, to, sizeof(*to), "the destination", &hold);
	if (err)
		return err;
	err = append_task(&append, &task, &hold, 1);
	core_refs_put(&hold, 1);
	return err;
}

static void write_timestamps(const void *data)
{
	const struct timestamp_query *query = data;

	for (size_t i = 0; i < query->count; i++) {
		ze_kernel_timestamp_result_t result = lz_kernel_timestamp(query->parts[i].sync);

		memcpy(query->parts[i].to, &result, sizeof(result));
	}
}

/* Leaves the end of the last result, from @to, in *@extent. */
static ze_result_t fill_query(struct lz_call *call, struct timestamp_query *query,
			      const ze_event_handle_t *events, char *to, const size_t *offsets,
			      size_t *extent)
{
	const size_t size = sizeof(ze_kernel_timestamp_result_t);

	*extent = 0;
	for (size_t i = 0; i < query->count; i++) {
		ze_result_t err = lz_check_timed_event(call, events[i]);
		size_t offset = offsets ? offsets[i] : i * size, end;

		if (err)
			return err;
		if (__builtin_add_overflow(offset, size, &end))
			end = SIZE_MAX;
		if (end > *extent)
			*extent = end;
		query->parts[i].sync = events[i]->sync;
		query->parts[i].to = to + offset;
	}
	return ZE_RESULT_SUCCESS;
}

/* @holds has room for the destination's and each event's. */
static ze_result_t append_query(struct lz_append *append, struct timestamp_query *query,
				struct core_ref **holds, const ze_event_handle_t *events, void *to,
				const size_t *offsets)
{
	size_t size = sizeof(*query) + query->count * sizeof(query->parts[0]), extent;
	struct core_task task = { write_timestamps, query, size };
	ze_result_t err = fill_query(&append->call, query, events, to, offsets, &extent);

	if (!err)
		err = lz_hold_range(&append->call, to, extent, "the destination", &holds[0]);
	if (err)
		return err;
	for (size_t i = 0; i < query->count; i++)
		holds[i + 1] = core_sync_ref(events[i]->sync);
	err = append_task(append, &task, holds, query->count + 1);
	core_refs_put(holds, 1);
	return err;
}

ze_result_t zeCommandListAppendQueryKernelTimestamps(ze_command_list_handle_t list, uint32_t count,
						     ze_event_handle_t *events, void *to,
						     const size_t *offsets,
						     ze_event_handle_t signal, uint32_t wait_count,
						     ze_event_handle_t *waits)
{
	struct lz_append append = LZ_APPEND(list, signal, wait_count, waits);
	ze_result_t err = lz_check_append(&append);
	struct timestamp_query *query;
	struct core_ref **holds;

	if (!err)
		err = lz_check_pointer(&append.call, (const void *)events, "the array of events");
	if (err)
		return err;
	query = malloc(sizeof(*query) + count * sizeof(query->parts[0]));
	holds = (struct core_ref **)calloc((size_t)count + 1, sizeof(void *));
	if (query && holds) {
		query->count = count;
		err = append_query(&append, query, holds, events, to, offsets);
	} else {
		err = lz_no_memory(&append.call);
	}
	free((void *)holds);
	free(query);
	return err;
}
