/* SPDX-License-Identifier: MIT */
/* Events and their pools. Only a pool that other processes may open is one of the device's. */
#ifndef HALTER_LEVEL_ZERO_EVENT_H
#define HALTER_LEVEL_ZERO_EVENT_H

#include <pthread.h>

#include "core/offer.h"
#include "core/sync.h"
#include "level_zero/object.h"

struct _ze_event_pool_handle_t {
	struct lz_object object;
	ze_event_pool_flags_t flags;
	uint32_t count;
	struct core_sync_pool *shared; /* or NULL */
	bool is_imported;

	pthread_mutex_t lock; /* guards these two */
	struct core_offer *offer;
	int fd;

	atomic_bool had_event[]; /* by index, in a shared pool */
};

struct _ze_event_handle_t {
	struct lz_object object;
	ze_event_pool_handle_t pool; /* held */
	struct core_sync *sync; /* until the event is destroyed */
	ze_event_scope_flags_t signal_scope, wait_scope;
};

/* Checks the handle too. */
ze_result_t lz_event_wait(struct lz_call *call, ze_event_handle_t event, uint64_t timeout);

#endif
