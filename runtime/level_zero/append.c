// SPDX-License-Identifier: MIT
/* What all appends share: their checks, their events, and the memory that they hold. */
#include <stdlib.h>

#include "core/allocation.h"
#include "level_zero/context.h"
#include "level_zero/event.h"
#include "level_zero/list.h"

ze_result_t lz_check_events(struct lz_append *append)
{
	struct lz_call *call = &append->call;
	ze_result_t err = ZE_RESULT_SUCCESS;

	if (append->wait_count && !append->waits)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_SIZE,
				 "the events to wait for are NULL, but their count is %u",
				 append->wait_count);
	if (append->signal)
		err = lz_check(call, append->signal, LZ_EVENT);
	for (uint32_t i = 0; i < append->wait_count && !err; i++) {
		if (append->waits[i] || !append->skips_null_waits)
			err = lz_check(call, append->waits[i], LZ_EVENT);
	}
	return err;
}

ze_result_t lz_check_append(struct lz_append *append)
{
	ze_result_t err = lz_check(&append->call, append->list, LZ_LIST);

	if (!err && append->list->is_closed)
		return lz_refuse(&append->call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the command list is closed, and has not been reset");
	return err ?: lz_check_events(append);
}

ze_result_t lz_entry_init(const struct lz_append *append, struct lz_waits *waits,
			  struct core_entry *entry)
{
	waits->syncs = waits->inline_syncs;
	if (append->wait_count > LZ_INLINE_WAITS)
		waits->syncs = calloc(append->wait_count, sizeof(struct core_sync *));
	if (!waits->syncs)
		return lz_no_memory(&append->call);
	entry->wait_count = 0;
	for (uint32_t i = 0; i < append->wait_count; i++) {
		if (append->waits[i])
			waits->syncs[entry->wait_count++] = append->waits[i]->sync;
	}
	entry->call = lz_core_call(&append->call);
	entry->waits = waits->syncs;
	entry->signal = append->signal ? append->signal->sync : NULL;
	return ZE_RESULT_SUCCESS;
}

void lz_waits_end(struct lz_waits *waits)
{
	if (waits->syncs != waits->inline_syncs)
		free(waits->syncs);
}

ze_result_t lz_append_works(const struct lz_append *append, struct core_entry entry,
			    const struct core_work *works, unsigned int count)
{
	struct lz_waits waits;
	ze_result_t err = lz_entry_init(append, &waits, &entry);
	int error;

	if (err)
		return err;
	error = core_list_append(append->list->core, &entry, works, count);
	lz_waits_end(&waits);
	return lz_stream_submitted(&append->call, &append->list->stream, error);
}

ze_result_t lz_hold_range(const struct lz_call *call, const void *address, size_t size,
			  const char *what, struct core_ref **hold)
{
	ze_result_t err = lz_check_pointer(call, address, what);
	struct core_allocation *allocation = err ? NULL : core_allocation_find(address);
	size_t room = UINTPTR_MAX - (uintptr_t)address;

	if (allocation)
		room = allocation->address + allocation->size - (const char *)address;
	if (!err && size > room)
		err = lz_refuse(call, ZE_RESULT_ERROR_INVALID_SIZE,
				"%s spans %zu bytes, but its memory ends after %zu", what, size,
				room);
	if (!err && allocation && !core_allocation_suits(allocation, call->context->device))
		err = lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT, "%s lies in another device",
				what);
	if (err && allocation)
		core_ref_put(&allocation->ref);
	*hold = !err && allocation ? &allocation->ref : NULL;
	return err;
}
