// SPDX-License-Identifier: MIT
#include "level_zero/log.h"

#include <stdlib.h>
#include <string.h>

static void release_log(struct core_ref *ref)
{
	ze_module_build_log_handle_t log = lz_object_of(ref, struct _ze_module_build_log_handle_t);

	lz_object_end(&log->object);
	fclose(log->stream);
	free(log->text);
	free(log);
}

ze_module_build_log_handle_t lz_log_create(void)
{
	ze_module_build_log_handle_t log = calloc(1, sizeof(*log));

	if (!log)
		return NULL;
	log->stream = open_memstream(&log->text, &log->size);
	if (!log->stream) {
		free(log);
		return NULL;
	}
	lz_object_init(&log->object, LZ_BUILD_LOG, NULL, release_log);
	return log;
}

static const char *text_of(ze_module_build_log_handle_t log)
{
	fflush(log->stream);
	return log->text ?: "";
}

ze_result_t lz_log_refuse(const struct lz_call *call, ze_result_t code,
			  ze_module_build_log_handle_t log)
{
	const char *text = text_of(log);
	const char *cause = strstr(text, "error: ");

	cause = cause ? cause + strlen("error: ") : text;
	return lz_refuse(call, code, "%.*s", (int)strcspn(cause, "\n"), cause);
}

void lz_log_hand_over(ze_module_build_log_handle_t log, ze_module_build_log_handle_t *result)
{
	fflush(log->stream);
	if (result)
		*result = log;
	else
		core_ref_put(&log->object.ref);
}

ze_result_t zeModuleBuildLogDestroy(ze_module_build_log_handle_t log)
{
	return lz_destroy(&LZ_CALL, log, LZ_BUILD_LOG);
}

ze_result_t zeModuleBuildLogGetString(ze_module_build_log_handle_t log, size_t *size, char *text)
{
	ze_result_t err = lz_check_query(&LZ_CALL, log, LZ_BUILD_LOG, size);

	if (!err)
		lz_give_text(size, text, log->text ?: "");
	return err;
}
