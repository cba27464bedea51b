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

/*
 * Cancelling a command, its progress, and a descriptor for any event. The values lie outside all
 * ranges of the Khronos registry. The functions are found as the one above is.
 */
#define cl_halter_event_control 1

/* The status of an event whose command was cancelled. */
#define CL_COMMAND_CANCELED_HALTER (-48400)

/* cl_event_info: how far the command has got, as a cl_event_progress_halter. */
#define CL_EVENT_PROGRESS_HALTER 0x48400

/* For a kernel, in work-groups. */
typedef struct cl_event_progress_halter {
	cl_ulong done;
	cl_ulong total;
} cl_event_progress_halter;

/*
 * Stops the command of @event, or keeps it from starting, and does not wait. A command that has
 * ended keeps its status, and that is no error. A user event gives CL_INVALID_EVENT.
 */
CL_API_ENTRY cl_int CL_API_CALL clCancelCommandHALTER(cl_event event);

typedef cl_int(CL_API_CALL *clCancelCommandHALTER_fn)(cl_event event);

/*
 * Stores in *@fd a new descriptor that is readable once @event has ended, well or badly. Poll it,
 * and do not read it. It is closed on exec; the caller closes it, and may do so at any time.
 */
CL_API_ENTRY cl_int CL_API_CALL clCreateEventFdHALTER(cl_event event, int *fd);

typedef cl_int(CL_API_CALL *clCreateEventFdHALTER_fn)(cl_event event, int *fd);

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
