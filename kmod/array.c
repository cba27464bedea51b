// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/sched.h>
#include <linux/uaccess.h>

#include "array.h"

#define MAX_STRIDE 4096

/* Checks for @min to @max elements of at least @size bytes. */
int halter_array_check(const struct drm_halter_array *array, size_t size, u32 min, u32 max)
{
	if (array->count < min)
		return -EINVAL;
	if (array->count > max)
		return -E2BIG;
	if (!array->count)
		return 0;
	if (array->stride < size || array->stride > MAX_STRIDE || array->stride % sizeof(u64))
		return -EINVAL;
	return 0;
}

static char __user *array_element(const struct drm_halter_array *array, u32 index)
{
	u64 address = array->pointer + (u64)index * array->stride;

	return u64_to_user_ptr(address);
}

int halter_array_read(const struct drm_halter_array *array, u32 index, void *element, size_t size)
{
	cond_resched();
	return copy_struct_from_user(element, size, array_element(array, index), array->stride);
}

int halter_array_write(const struct drm_halter_array *array, u32 index, const void *element,
		       size_t size)
{
	char __user *to = array_element(array, index);

	cond_resched();
	if (copy_to_user(to, element, size) || clear_user(to + size, array->stride - size))
		return -EFAULT;
	return 0;
}
