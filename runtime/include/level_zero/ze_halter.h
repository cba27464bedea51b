/* SPDX-License-Identifier: MIT */
/* Halter's Level Zero extensions. */
#ifndef ZE_HALTER_H
#define ZE_HALTER_H

#include <level_zero/ze_halter_compat.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ZE_HALTER_KERNEL_TIMEOUT_NAME "ZE_halter_kernel_timeout"

/*
 * Sets how long later appends of @kernel may run on any one compute unit. With 0 they have only the
 * limit of HALTER_TIMEOUT. A launch that is stopped gives ZE_RESULT_ERROR_DEVICE_LOST to those that
 * wait for it, and the context stays usable.
 *
 * Link with -lhalter, or look the name up with zeDriverGetExtensionFunctionAddress().
 */
ze_result_t zeKernelSetTimeoutHALTER(ze_kernel_handle_t kernel, uint64_t nanoseconds);

typedef ze_result_t (*ze_pfnKernelSetTimeoutHALTER_t)(ze_kernel_handle_t kernel,
						      uint64_t nanoseconds);

#ifdef __cplusplus
}
#endif

#endif
