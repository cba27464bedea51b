/* SPDX-License-Identifier: MIT */
/* An API call in progress, and how it says why it is refused. */
#ifndef HALTER_LEVEL_ZERO_CALL_H
#define HALTER_LEVEL_ZERO_CALL_H

#include <stdbool.h>

#include <level_zero/ze_halter.h>

#include "core/origin.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

struct lz_call {
	const char *name;
	const void *caller; /* may lie in the loader: see lz_call_site() */
	ze_context_handle_t context; /* that of the call's first valid object */
};

/* Describes the entry point in whose body it stands. */
#define LZ_CALL ((struct lz_call){ .name = __func__, .caller = __builtin_return_address(0) })

/* The return address in the application, past the loader and its layers. Only during the call. */
const void *lz_call_site(const struct lz_call *call);

static inline struct core_call lz_core_call(const struct lz_call *call)
{
	return (struct core_call){ .name = call->name, .site = lz_call_site(call) };
}

/* Notes where the loader and its layers lie. */
void lz_find_loader(void);

void lz_explain(const struct lz_call *call, bool is_logged, ze_result_t code, const char *format,
		...) __attribute__((cold, format(printf, 4, 5)));

#define lz_fail(call, is_logged, code, ...)                      \
	({                                                       \
		const ze_result_t code_ = (code);                \
		lz_explain(call, is_logged, code_, __VA_ARGS__); \
		code_;                                           \
	})

/*
 * These have the value @code, and make the cause, given as for printf(), the thread's last error. A
 * refusal is logged too. lz_decline() is for an answer that a correct program may get.
 */
#define lz_refuse(call, code, ...) lz_fail(call, true, code, __VA_ARGS__)
#define lz_decline(call, code, ...) lz_fail(call, false, code, __VA_ARGS__)

/* The cause that this thread was last given. It lasts until the next. */
const char *lz_last_error(void);

static inline ze_result_t lz_no_memory(const struct lz_call *call)
{
	return lz_refuse(call, ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY, "the host is out of memory");
}

/* Translates a result of core's, and reports it if it is an error. */
ze_result_t lz_from_core(const struct lz_call *call, int error);

/* In these, @what is like "the descriptor". */
static inline ze_result_t lz_check_pointer(const struct lz_call *call, const void *pointer,
					   const char *what)
{
	if (!pointer)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_NULL_POINTER, "%s is NULL", what);
	return ZE_RESULT_SUCCESS;
}

ze_result_t lz_check_flags(const struct lz_call *call, uint32_t flags, uint32_t known,
			   const char *what);

/* The first structure of @type in the chain that starts at the pNext @next, or NULL. */
void *lz_find_next(const void *next, ze_structure_type_t type);

/*
 * For a call that lists @available things. Returns how many it is to store in @array, and leaves in
 * *@count that number, or @available if it was asked only for the count.
 */
uint32_t lz_list_count(uint32_t *count, const void *array, uint32_t available);

/* For a call that gives a string: stores as much as *@size has room for, or the size of all. */
void lz_give_text(size_t *size, char *buffer, const char *text);

#endif
