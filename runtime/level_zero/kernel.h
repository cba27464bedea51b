/* SPDX-License-Identifier: MIT */
/*
 * Kernels. The application may not change a kernel while another thread uses it, so an append takes
 * no lock, and the arguments are kept just as core takes them.
 */
#ifndef HALTER_LEVEL_ZERO_KERNEL_H
#define HALTER_LEVEL_ZERO_KERNEL_H

#include "core/program.h"
#include "level_zero/object.h"

struct _ze_kernel_handle_t {
	struct lz_object object;
	const struct core_kernel *core; /* its program is held */
	uint32_t group_size[3]; /* always one that the kernel allows */
	uint32_t global_offset[3];
	uint64_t timeout_ns;
	/* With any, each submission that launches it holds a core_heap_pin(). */
	ze_kernel_indirect_access_flags_t indirect_access;
	char *args;
	struct lz_kernel_arg {
		bool is_set;
		struct core_ref *image; /* held */
	} states[];
};

/* Checks the handle, that all arguments are set, and that the local memory fits. */
ze_result_t lz_check_launch(struct lz_call *call, ze_kernel_handle_t kernel);

/*
 * Stores in @holds, for each argument, a new reference to the allocation or the image that a launch
 * would use, or NULL.
 */
void lz_hold_args(ze_kernel_handle_t kernel, struct core_ref **holds);

/*
 * Checks an argument as zeKernelSetArgumentValue() takes it, and stores it in the block @args. Then
 * *@hold is as lz_hold_args() would give it. A failure changes nothing.
 */
ze_result_t lz_store_arg(struct lz_call *call, const struct core_kernel *kernel, uint32_t index,
			 size_t size, const void *value, void *args, struct core_ref **hold);

ze_result_t lz_check_group_size(const struct lz_call *call, const struct core_kernel *kernel,
				const uint32_t size[3]);

#endif
