/* SPDX-License-Identifier: MIT */
/* Command lists, and what all appends share. */
#ifndef HALTER_LEVEL_ZERO_LIST_H
#define HALTER_LEVEL_ZERO_LIST_H

#include "level_zero/queue.h"

struct _ze_command_list_handle_t {
	struct lz_object object;
	struct core_list *core;
	struct lz_stream stream; /* has no core unless the list is immediate */
	ze_command_list_flags_t flags;
	bool is_closed;
	bool is_mutable;
	struct lz_mutable *mutables; /* by identifier, from 1 */
	size_t mutable_count, mutable_room;
};

/* The arguments that most appends have. */
struct lz_append {
	struct lz_call call;
	ze_command_list_handle_t list;
	ze_event_handle_t signal; /* may be NULL */
	uint32_t wait_count;
	const ze_event_handle_t *waits;
	bool skips_null_waits;
};

#define LZ_APPEND(list_, signal_, wait_count_, waits_) \
	((struct lz_append){ LZ_CALL, list_, signal_, wait_count_, waits_, false })

/* Checks that the list takes commands, and checks the events. */
ze_result_t lz_check_append(struct lz_append *append);

/* Checks only the events. */
ze_result_t lz_check_events(struct lz_append *append);

#define LZ_INLINE_WAITS 16

/* Room for the waits of a core_entry. */
struct lz_waits {
	struct core_sync **syncs;
	struct core_sync *inline_syncs[LZ_INLINE_WAITS];
};

/* Gives @entry the call and the events of @append. If that succeeds, @waits must be ended. */
ze_result_t lz_entry_init(const struct lz_append *append, struct lz_waits *waits,
			  struct core_entry *entry);
void lz_waits_end(struct lz_waits *waits);

/* Appends a command that has been checked. @entry is all of it but the call and the events. */
ze_result_t lz_append_works(const struct lz_append *append, struct core_entry entry,
			    const struct core_work *works, unsigned int count);

/*
 * Checks that @size bytes at @address, which is @what, do not run off the allocation in which they
 * start. Then *@hold is a new reference to that, or NULL for other memory of the application's.
 */
ze_result_t lz_hold_range(const struct lz_call *call, const void *address, size_t size,
			  const char *what, struct core_ref **hold);

/* Checks lists that are to be executed. The caller frees *@cores. */
ze_result_t lz_gather_lists(struct lz_call *call, uint32_t count,
			    const ze_command_list_handle_t *lists, struct core_list ***cores);

#endif
