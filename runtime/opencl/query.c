// SPDX-License-Identifier: MIT
#include <string.h>

#include "opencl/query.h"

const struct ocl_answer *ocl_find_answer(const struct ocl_query *query,
					 const struct ocl_answer *answers, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (answers[i].name == query->name)
			return &answers[i];
	return NULL;
}

cl_int ocl_reply_size(const struct ocl_call *call, const struct ocl_query *query, size_t size)
{
	if (query->value && query->size < size)
		return ocl_refuse(call, CL_INVALID_VALUE,
				  "the answer to query %#x needs %zu bytes, not %zu", query->name,
				  size, query->size);
	if (query->size_ret)
		*query->size_ret = size;
	return CL_SUCCESS;
}

cl_int ocl_reply(const struct ocl_call *call, const struct ocl_query *query,
		 const struct ocl_answer *answer)
{
	size_t size;
	cl_int err;

	if (!answer)
		return CL_INVALID_VALUE;
	size = answer->size == OCL_TEXT_SIZE ? strlen(answer->value) + 1 : answer->size;
	err = ocl_reply_size(call, query, size);
	if (!err && query->value && size)
		memcpy(query->value, answer->value, size);
	return err;
}
