// SPDX-License-Identifier: MIT
#include "core/reach.h"

#include <string.h>

struct core_allocation *core_heap_find(const struct core_heap *heap, const void *address)
{
	struct core_allocation *allocation = core_allocation_find(address);

	if (!allocation || allocation->heap == heap)
		return allocation;
	core_ref_put(&allocation->ref);
	return NULL;
}

struct core_ref *core_arg_hold(const struct core_arg *arg, const char *args)
{
	const void *address;

	if (!core_arg_is_pointer(arg))
		return NULL;
	memcpy(&address, args + arg->offset, sizeof(address));
	return core_allocation_hold(address);
}
