/* SPDX-License-Identifier: MIT */
/* Kernels of commands.cl, ready to be launched. */
#ifndef HALTER_SELFTESTS_LEVEL_ZERO_COMMANDS_H
#define HALTER_SELFTESTS_LEVEL_ZERO_COMMANDS_H

#include "support.h"

/* Each group adds @value to two ints of @data. */
static inline ze_kernel_handle_t adder(struct rig *rig, int *data, int value)
{
	ze_kernel_handle_t kernel = rig_kernel(rig, "commands", "add");

	CHECK(zeKernelSetGroupSize(kernel, 2, 1, 1));
	SET_ARG(kernel, 0, data);
	SET_ARG(kernel, 1, value);
	return kernel;
}

/* Sets @words[1], and runs until the host sets @words[0] or the limit is reached. */
static inline ze_kernel_handle_t spinner(struct rig *rig, int *words, uint64_t limit_ns)
{
	ze_kernel_handle_t kernel = rig_kernel(rig, "commands", "spin");

	SET_ARG(kernel, 0, words);
	CHECK(zeKernelSetTimeoutHALTER(kernel, limit_ns));
	return kernel;
}

#endif
