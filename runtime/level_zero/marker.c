// SPDX-License-Identifier: MIT
/*
 * Commands that order others. A list runs in order on coherent memory, so a barrier, a prefetch and
 * a piece of advice have only their place in it, and their events.
 */
#include "level_zero/event.h"
#include "level_zero/list.h"

/* ZE_MEMORY_ADVICE_CLEAR_SYSTEM_MEMORY_PREFERRED_LOCATION, which older headers lack. */
#define LAST_ADVICE 9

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
		err = lz_check_pointer(&append.call, ranges, "the array of ranges");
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
		err = lz_check_pointer(&append.call, events, "the array of events");
	return err ?: append_marker(&append);
}

ze_result_t zeCommandListAppendEventReset(ze_command_list_handle_t list, ze_event_handle_t event)
{
	struct lz_append append = LZ_APPEND(list, NULL, 0, NULL);
	ze_result_t err = lz_check_append(&append) ?: lz_check(&append.call, event, LZ_EVENT);

	if (err)
		return err;
	return lz_append_works(&append, (struct core_entry){ .reset = event->sync }, NULL, 0);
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
