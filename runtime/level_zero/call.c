// SPDX-License-Identifier: MIT
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/cause.h"
#include "core/report.h"
#include "level_zero/absent.h"
#include "level_zero/call.h"

#define NAMED(code) { ZE_RESULT_ERROR_##code, "ZE_RESULT_ERROR_" #code }

static const struct {
	ze_result_t code;
	const char *name;
} code_names[] = {
	NAMED(DEVICE_LOST),
	NAMED(OUT_OF_HOST_MEMORY),
	NAMED(OUT_OF_DEVICE_MEMORY),
	NAMED(MODULE_BUILD_FAILURE),
	NAMED(MODULE_LINK_FAILURE),
	NAMED(INSUFFICIENT_PERMISSIONS),
	NAMED(NOT_AVAILABLE),
	NAMED(DEPENDENCY_UNAVAILABLE),
	NAMED(UNINITIALIZED),
	NAMED(UNSUPPORTED_VERSION),
	NAMED(UNSUPPORTED_FEATURE),
	NAMED(INVALID_ARGUMENT),
	NAMED(INVALID_NULL_HANDLE),
	NAMED(HANDLE_OBJECT_IN_USE),
	NAMED(INVALID_NULL_POINTER),
	NAMED(INVALID_SIZE),
	NAMED(UNSUPPORTED_SIZE),
	NAMED(UNSUPPORTED_ALIGNMENT),
	NAMED(INVALID_SYNCHRONIZATION_OBJECT),
	NAMED(INVALID_ENUMERATION),
	NAMED(UNSUPPORTED_ENUMERATION),
	NAMED(UNSUPPORTED_IMAGE_FORMAT),
	NAMED(INVALID_NATIVE_BINARY),
	NAMED(INVALID_GLOBAL_NAME),
	NAMED(INVALID_KERNEL_NAME),
	NAMED(INVALID_FUNCTION_NAME),
	NAMED(INVALID_GROUP_SIZE_DIMENSION),
	NAMED(INVALID_GLOBAL_WIDTH_DIMENSION),
	NAMED(INVALID_KERNEL_ARGUMENT_INDEX),
	NAMED(INVALID_KERNEL_ARGUMENT_SIZE),
	NAMED(INVALID_KERNEL_ATTRIBUTE_VALUE),
	NAMED(INVALID_MODULE_UNLINKED),
	NAMED(INVALID_COMMAND_LIST_TYPE),
	NAMED(OVERLAPPING_REGIONS),
	NAMED(UNKNOWN),
};

static pthread_once_t error_once = PTHREAD_ONCE_INIT;
static pthread_key_t error_key;
static bool has_error_key;

static const char *code_name(ze_result_t code)
{
	for (size_t i = 0; i < ARRAY_SIZE(code_names); i++)
		if (code_names[i].code == code)
			return code_names[i].name;
	return "an error";
}

static void create_error_key(void)
{
	has_error_key = !pthread_key_create(&error_key, free);
}

static char *own_error(void)
{
	pthread_once(&error_once, create_error_key);
	return has_error_key ? pthread_getspecific(error_key) : NULL;
}

const char *lz_last_error(void)
{
	return own_error() ?: "";
}

/* Takes @text, which may be NULL. */
static void set_last_error(char *text)
{
	char *old = own_error();

	free(has_error_key && !pthread_setspecific(error_key, text) ? old : text);
}

void lz_explain(const struct lz_call *call, bool is_logged, ze_result_t code, const char *format,
		...)
{
	char *cause, *text;
	va_list args;

	va_start(args, format);
	if (vasprintf(&cause, format, args) < 0)
		cause = NULL;
	va_end(args);
	if (asprintf(&text, "%s: %s (%s)", call->name, cause ?: format, code_name(code)) < 0)
		text = NULL;
	if (is_logged)
		core_report(NULL, CORE_REPORT_ERROR, "%s", text ?: call->name);
	set_last_error(text);
	free(cause);
}

uint32_t lz_unsupported(const char *name)
{
	return lz_decline(&(struct lz_call){ .name = name }, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
			  "Halter does not have this function");
}

ze_result_t lz_from_core(const struct lz_call *call, int error)
{
	char room[CORE_CAUSE_SIZE];

	switch (error) {
	case 0:
		return ZE_RESULT_SUCCESS;
	case -ENOMEM:
		return lz_no_memory(call);
	case -ENOSPC:
		return lz_refuse(call, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY, "%s",
				 core_cause(error, room));
	case -EMFILE:
	case -ENFILE:
		return lz_refuse(call, ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY, "%s",
				 core_cause(error, room));
	case -EOPNOTSUPP:
		return lz_decline(
			call, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
			"this needs the kernel module, and the device is the embedded one");
	case -ENODEV:
		return lz_refuse(call, ZE_RESULT_ERROR_DEVICE_LOST, "%s", core_cause(error, room));
	default:
		return lz_refuse(call, ZE_RESULT_ERROR_UNKNOWN, "%s", core_cause(error, room));
	}
}

ze_result_t lz_check_flags(const struct lz_call *call, uint32_t flags, uint32_t known,
			   const char *what)
{
	if (flags & ~known)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ENUMERATION,
				 "%s has the unknown flags %#x", what, flags & ~known);
	return ZE_RESULT_SUCCESS;
}

void *lz_find_next(const void *next, ze_structure_type_t type)
{
	const ze_base_desc_t *link = next;

	while (link && link->stype != type)
		link = link->pNext;
	return (void *)link;
}

uint32_t lz_list_count(uint32_t *count, const void *array, uint32_t available)
{
	const bool is_wanted = array && *count;

	if (!is_wanted || *count > available)
		*count = available;
	return is_wanted ? *count : 0;
}

void lz_give_text(size_t *size, char *buffer, const char *text)
{
	const size_t needed = strlen(text) + 1;

	if (buffer && *size)
		snprintf(buffer, *size, "%s", text);
	if (!buffer || !*size || *size > needed)
		*size = needed;
}
