// SPDX-License-Identifier: MIT
/* Timestamps: the host's queries of events, and the commands that write them to memory. */
#include <stdlib.h>

#include "core/memory.h"
#include "level_zero/event.h"
#include "level_zero/list.h"

#define TIMESTAMP_FLAGS \
	(ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP | ZE_EVENT_POOL_FLAG_KERNEL_MAPPED_TIMESTAMP)

struct timestamp_query {
	size_t count;
	struct {
		const struct core_sync *sync;
		void *to;
	} parts[];
};

static ze_result_t check_timed_event(struct lz_call *call, ze_event_handle_t event)
{
	ze_result_t err = lz_check(call, event, LZ_EVENT);

	if (!err && !(event->pool->flags & TIMESTAMP_FLAGS))
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT,
				 "the event's pool lacks ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP");
	return err;
}

/* The host and the device have one clock, which serves for a context's time too. */
static ze_kernel_timestamp_result_t kernel_timestamp(const struct core_sync *sync)
{
	struct core_span_ns span = core_sync_times(sync);
	ze_kernel_timestamp_data_t data = { .kernelStart = span.start, .kernelEnd = span.end };

	return (ze_kernel_timestamp_result_t){ .global = data, .context = data };
}

/* @result may be NULL. */
static ze_result_t query_timestamp(struct lz_call *call, ze_event_handle_t event,
				   ze_kernel_timestamp_result_t *result)
{
	ze_result_t err = check_timed_event(call, event) ?: lz_event_wait(call, event, 0);

	if (!err && result)
		*result = kernel_timestamp(event->sync);
	return err;
}

ze_result_t zeEventQueryKernelTimestamp(ze_event_handle_t event,
					ze_kernel_timestamp_result_t *result)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, event, LZ_EVENT, result);

	return err ?: query_timestamp(&call, event, result);
}

/* The device is of one piece, so an event has one timestamp. */
static ze_result_t check_listing(struct lz_call *call, ze_event_handle_t event,
				 ze_device_handle_t device, const uint32_t *count)
{
	return check_timed_event(call, event) ?: lz_check_query(call, device, LZ_DEVICE, count);
}

ze_result_t zeEventQueryTimestampsExp(ze_event_handle_t event, ze_device_handle_t device,
				      uint32_t *count, ze_kernel_timestamp_result_t *results)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = check_listing(&call, event, device, count);

	if (err || !lz_list_count(count, results, 1))
		return err;
	return query_timestamp(&call, event, results);
}

ze_result_t
zeEventQueryKernelTimestampsExt(ze_event_handle_t event, ze_device_handle_t device, uint32_t *count,
				ze_event_query_kernel_timestamps_results_ext_properties_t *results)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = check_listing(&call, event, device, count);
	struct core_span_ns span;

	if (err || !lz_list_count(count, results, 1))
		return err;
	err = query_timestamp(&call, event, results->pKernelTimestampsBuffer);
	if (err || !results->pSynchronizedTimestampsBuffer)
		return err;
	span = core_sync_times(event->sync);
	*results->pSynchronizedTimestampsBuffer = (ze_synchronized_timestamp_result_ext_t){
		.global = { span.start, span.end },
		.context = { span.start, span.end },
	};
	return ZE_RESULT_SUCCESS;
}

static ze_result_t append_task(const struct lz_append *append, const struct core_task *task,
			       struct core_ref *const *holds, unsigned int hold_count)
{
	struct core_entry entry = { .holds = holds, .hold_count = hold_count };
	struct core_work work = { .kind = CORE_WORK_TASK, .task = task };

	return lz_append_works(append, entry, &work, 1);
}

static int write_time(const struct core_device *device, const void *data)
{
	uint64_t now = core_device_time();

	return core_memory_copy(device, *(void *const *)data, &now, sizeof(now));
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

static int write_timestamps(const struct core_device *device, const void *data)
{
	const struct timestamp_query *query = data;
	int error = 0;

	for (size_t i = 0; i < query->count && !error; i++) {
		ze_kernel_timestamp_result_t result = kernel_timestamp(query->parts[i].sync);

		error = core_memory_copy(device, query->parts[i].to, &result, sizeof(result));
	}
	return error;
}

/* Leaves the end of the last result, from @to, in *@extent. */
static ze_result_t fill_query(struct lz_call *call, struct timestamp_query *query,
			      const ze_event_handle_t *events, char *to, const size_t *offsets,
			      size_t *extent)
{
	const size_t size = sizeof(ze_kernel_timestamp_result_t);

	*extent = 0;
	for (size_t i = 0; i < query->count; i++) {
		ze_result_t err = check_timed_event(call, events[i]);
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
		err = lz_check_pointer(&append.call, events, "the array of events");
	if (err)
		return err;
	query = malloc(sizeof(*query) + count * sizeof(query->parts[0]));
	holds = calloc((size_t)count + 1, sizeof(struct core_ref *));
	if (query && holds) {
		query->count = count;
		err = append_query(&append, query, holds, events, to, offsets);
	} else {
		err = lz_no_memory(&append.call);
	}
	free(holds);
	free(query);
	return err;
}
