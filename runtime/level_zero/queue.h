/* SPDX-License-Identifier: MIT */
/* Command queues and their fences. An immediate list has the same insides as a queue. */
#ifndef HALTER_LEVEL_ZERO_QUEUE_H
#define HALTER_LEVEL_ZERO_QUEUE_H

#include "core/list.h"
#include "level_zero/object.h"

struct lz_stream {
	struct core_queue *core;
	uint32_t ordinal, index;
	bool is_synchronous;
};

struct _ze_command_queue_handle_t {
	struct lz_object object;
	struct lz_stream stream;
};

struct _ze_fence_handle_t {
	struct lz_object object;
	ze_command_queue_handle_t queue; /* held */
	struct core_sync *sync;
};

ze_result_t lz_check_ordinal(const struct lz_call *call, uint32_t ordinal);

/* Checks @desc, and makes the stream in the call's context. */
ze_result_t lz_stream_open(const struct lz_call *call, const ze_command_queue_desc_t *desc,
			   struct lz_stream *stream);

ze_result_t lz_stream_wait(const struct lz_call *call, const struct lz_stream *stream,
			   uint64_t timeout);

/* Ends a call that has submitted to @stream, with the result @error of core's. */
ze_result_t lz_stream_submitted(const struct lz_call *call, const struct lz_stream *stream,
				int error);

/* These translate the result of a wait, and of a function of core/list.h. */
ze_result_t lz_from_wait(const struct lz_call *call, int error);
ze_result_t lz_from_list(const struct lz_call *call, int error);

#endif
