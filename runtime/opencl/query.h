/* SPDX-License-Identifier: MIT */
/* The clGet*Info() calls look their answers up in tables. */
#ifndef HALTER_OPENCL_QUERY_H
#define HALTER_OPENCL_QUERY_H

#include <stdint.h>

#include "opencl/call.h"

/* The last four arguments of every such call. */
struct ocl_query {
	cl_uint name;
	size_t size;
	void *value;
	size_t *size_ret;
};

#define OCL_QUERY(...) (&(const struct ocl_query){ __VA_ARGS__ })

struct ocl_answer {
	cl_uint name;
	size_t size;
	const void *value;
};

/* As a size: the value is a string, to be measured only if it is asked for. */
#define OCL_TEXT_SIZE SIZE_MAX

#define OCL_VALUE(name, type, value)         \
	{                                    \
		name, sizeof(type), (type[]) \
		{                            \
			value                \
		}                            \
	}
#define OCL_TEXT(name, text) { name, OCL_TEXT_SIZE, text }
#define OCL_ARRAY(name, array, count) { name, (count) * sizeof((array)[0]), array }
#define OCL_EMPTY(name) { name, 0, NULL }

/* Returns NULL if there is none. */
const struct ocl_answer *ocl_find_answer(const struct ocl_query *query,
					 const struct ocl_answer *answers, size_t count);

/* For an answer of @size bytes that the caller then writes, if it is asked for. */
cl_int ocl_reply_size(const struct ocl_call *call, const struct ocl_query *query, size_t size);

/* Refuses the query if @answer is NULL, or does not fit. */
cl_int ocl_reply(const struct ocl_call *call, const struct ocl_query *query,
		 const struct ocl_answer *answer);

#define ocl_reply_from(call, query, table) \
	ocl_reply(call, query, ocl_find_answer(query, table, ARRAY_SIZE(table)))

/* To be applied to a list of names, such as extensions: as one string, and as an array. */
#define OCL_SPACED_NAME(name) " " #name
#define OCL_NAME_STRING(list) (&(list(OCL_SPACED_NAME))[1])
#define OCL_FEATURE_VERSION(name) { CL_MAKE_VERSION(3, 0, 0), #name },
#define OCL_EXTENSION_VERSION(name) { CL_MAKE_VERSION(1, 0, 0), #name },

#endif
