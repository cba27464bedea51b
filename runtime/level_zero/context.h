/* SPDX-License-Identifier: MIT */
/* Contexts. */
#ifndef HALTER_LEVEL_ZERO_CONTEXT_H
#define HALTER_LEVEL_ZERO_CONTEXT_H

#include "core/allocation.h"
#include "core/report.h"
#include "level_zero/driver.h"

struct _ze_context_handle_t {
	struct lz_object object;
	ze_device_handle_t device_handle;
	const struct core_device *device;
	struct core_listener listener; /* of all its queues */
	struct core_heap heap;
	char *report; /* the latest that the listener was given */
};

/*
 * Returns ZE_RESULT_ERROR_DEVICE_LOST, for work that has failed and has been reported. The thread's
 * last error becomes the latest report of the call's context.
 */
ze_result_t lz_work_failed(const struct lz_call *call);

#endif
