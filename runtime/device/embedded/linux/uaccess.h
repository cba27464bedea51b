/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_UACCESS_H
#define HALTER_STANDIN_UACCESS_H

#include <string.h>

#include <linux/errno.h>
#include <linux/types.h>

/* The client is the process itself, so only pointers into the null page can be told to be bad. */
static inline bool is_null_page(const void *pointer)
{
	return (uintptr_t)pointer < 4096;
}

static inline size_t copy_to_user(void *to, const void *from, size_t size)
{
	if (is_null_page(to))
		return size;
	memcpy(to, from, size);
	return 0;
}

static inline size_t clear_user(void *to, size_t size)
{
	if (is_null_page(to))
		return size;
	memset(to, 0, size);
	return 0;
}

static inline int copy_struct_from_user(void *to, size_t size, const void *from, size_t from_size)
{
	if (is_null_page(from))
		return -EFAULT;

	for (size_t i = size; i < from_size; i++) {
		if (((const char *)from)[i])
			return -E2BIG;
	}
	if (from_size < size)
		memset(to, 0, size);
	memcpy(to, from, from_size < size ? from_size : size);
	return 0;
}

#endif
