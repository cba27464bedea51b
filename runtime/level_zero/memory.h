/* SPDX-License-Identifier: MIT */
/* Host, device and shared memory. */
#ifndef HALTER_LEVEL_ZERO_MEMORY_H
#define HALTER_LEVEL_ZERO_MEMORY_H

#include "level_zero/context.h"

/* Checks @context, and takes a reference to its allocation in which @address lies. */
ze_result_t lz_find_allocation(struct lz_call *call, ze_context_handle_t context,
			       const void *address, struct core_allocation **allocation);

/* Frees the allocation that starts at @address. */
ze_result_t lz_free(struct lz_call *call, ze_context_handle_t context, const void *address,
		    bool must_wait);

/* Translates a result of core's calls for allocations. */
ze_result_t lz_from_allocation(const struct lz_call *call, int error);

/* Checks that @types is one or more of @offered. */
ze_result_t lz_check_external_types(const struct lz_call *call,
				    ze_external_memory_type_flags_t types,
				    ze_external_memory_type_flags_t offered);

/* Gives the application a descriptor of its own. */
ze_result_t lz_give_descriptor(const struct lz_call *call, struct core_allocation *allocation,
			       ze_external_memory_export_fd_t *answer);

#endif
