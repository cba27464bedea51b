/* SPDX-License-Identifier: MIT */
/* The allocations that an address, or an argument of a kernel, leads to. */
#ifndef HALTER_CORE_REACH_H
#define HALTER_CORE_REACH_H

#include "core/allocation.h"
#include "core/program.h"

/* A new reference to the allocation in which @address lies, if that is @heap's; or NULL. */
struct core_allocation *core_heap_find(const struct core_heap *heap, const void *address);

static inline bool core_arg_is_pointer(const struct core_arg *arg)
{
	return arg->kind == HALTER_ARG_GLOBAL || arg->kind == HALTER_ARG_CONSTANT;
}

/* A new reference to the allocation that @arg, in the block @args, points into; or NULL. */
struct core_ref *core_arg_hold(const struct core_arg *arg, const char *args);

#endif
