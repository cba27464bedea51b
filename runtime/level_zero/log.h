/* SPDX-License-Identifier: MIT */
/* The logs of builds and links. */
#ifndef HALTER_LEVEL_ZERO_LOG_H
#define HALTER_LEVEL_ZERO_LOG_H

#include <stdio.h>

#include "level_zero/object.h"

struct _ze_module_build_log_handle_t {
	struct lz_object object;
	FILE *stream;
	char *text; /* as of the last flush */
	size_t size;
};

/* Returns NULL if memory ran out. */
ze_module_build_log_handle_t lz_log_create(void);

/* Refuses the call with @code, and with the log's first error as the cause. */
ze_result_t lz_log_refuse(const struct lz_call *call, ze_result_t code,
			  ze_module_build_log_handle_t log);

/* Gives the log to the application, or destroys it if @result is NULL. */
void lz_log_hand_over(ze_module_build_log_handle_t log, ze_module_build_log_handle_t *result);

#endif
