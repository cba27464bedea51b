/* SPDX-License-Identifier: MIT */
/* An API call in progress, and how it says why it is refused. */
#ifndef HALTER_OPENCL_CALL_H
#define HALTER_OPENCL_CALL_H

#include <stdbool.h>

#include "opencl/api.h"

struct ocl_call {
	const char *name;
	const void *site;
	/* That of the call's first valid object. Its callback is told why the call is refused. */
	cl_context context;
	/*
	 * A query runs none of the application's code, so only the log hears why it is refused.
	 * Correct programs ask for answers that there may not be, and get only the code.
	 */
	bool is_query;
	/* It works in a context that has been terminated, as queries do. */
	bool is_lasting;
};

/* These describe the entry point in whose body they stand. */
#define OCL_CALL ((struct ocl_call){ .name = __func__, .site = __builtin_return_address(0) })
#define OCL_LASTING_CALL    \
	((struct ocl_call){ \
		.name = __func__, .site = __builtin_return_address(0), .is_lasting = true })
#define OCL_QUERY_CALL      \
	((struct ocl_call){ \
		.name = __func__, .site = __builtin_return_address(0), .is_query = true })

void ocl_explain(const struct ocl_call *call, cl_int code, const char *format, ...)
	__attribute__((cold, format(printf, 3, 4)));

/* Reports the cause, given as for printf(), and has the value @code. */
#define ocl_refuse(call, code, ...)                    \
	({                                             \
		const cl_int code_ = (code);           \
		ocl_explain(call, code_, __VA_ARGS__); \
		code_;                                 \
	})

static inline cl_int ocl_no_memory(const struct ocl_call *call)
{
	return ocl_refuse(call, CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
}

/* Translates a result of core's, and reports it if it is an error. */
cl_int ocl_from_core(const struct ocl_call *call, int error);

/* For the report of a stall, has core know that this thread waits or polls in @call. */
void ocl_will_wait(const struct ocl_call *call);

/* Refuses a call for @feature if its context, which it has, is a GPU's. */
cl_int ocl_check_cpu(const struct ocl_call *call, const char *feature);

#define OCL_SHARED_MEMORY "shared virtual or unified shared memory"

/* A callback's data makes no sense without the callback. */
cl_int ocl_check_callback(const struct ocl_call *call, bool has_callback, const void *data);

/* Refuses with @code a list of names and values in which the name at @index has come before. */
cl_int ocl_check_once(const struct ocl_call *call, cl_int code, const cl_properties *list,
		      size_t index);

/* For an errcode_ret, which may be NULL. */
static inline void ocl_set_status(cl_int *status, cl_int code)
{
	if (status)
		*status = code;
}

#endif
