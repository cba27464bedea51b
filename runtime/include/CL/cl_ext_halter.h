/* SPDX-License-Identifier: MIT */
/*
 * Halter's OpenCL extensions. With the Khronos C++ bindings, include this after <CL/opencl.hpp>,
 * which chooses the OpenCL version.
 */
#ifndef CL_EXT_HALTER_H
#define CL_EXT_HALTER_H

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Kernel time limits, with the names and values of Texas Instruments' extension. */
#define cl_ti_kernel_timeout 1
#define cl_ti_kernel_timeout_compute_unit 1

/* cl_command_queue_properties: kernels in this queue are held to their own limits. */
#define CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI (1 << 20)

/* The status of an event whose kernel was stopped at its limit. */
#define CL_ERROR_KERNEL_TIMEOUT_TI (-7103)

/*
 * Sets how long later launches of @kernel may run on any one compute unit; 0 means no limit.
 * Returns CL_SUCCESS or CL_INVALID_KERNEL. Link with -lhalter, or look the name up with
 * clGetExtensionFunctionAddressForPlatform().
 */
CL_API_ENTRY cl_int CL_API_CALL __ti_set_kernel_timeout_ms(cl_kernel kernel, cl_uint timeout_ms);

typedef cl_int(CL_API_CALL *__ti_set_kernel_timeout_ms_fn)(cl_kernel kernel, cl_uint timeout_ms);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
/* Takes a cl::Kernel of any version of the C++ bindings. */
template <typename Kernel>
inline auto __ti_set_kernel_timeout_ms(const Kernel &kernel, cl_uint timeout_ms)
	-> decltype(kernel(), cl_int())
{
	return __ti_set_kernel_timeout_ms(kernel(), timeout_ms);
}
#endif

#endif
