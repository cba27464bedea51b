/* SPDX-License-Identifier: MIT */
/* Two calls of Intel's that are in no header of Khronos's. SYCL's runtime looks them up by name. */
#ifndef HALTER_OPENCL_VARIABLE_H
#define HALTER_OPENCL_VARIABLE_H

#include "opencl/object.h"

cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue queue, cl_program program,
					const char *name, cl_bool blocking, size_t size,
					size_t offset, void *to, cl_uint wait_count,
					const cl_event *waits, cl_event *event);
cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue queue, cl_program program,
					 const char *name, cl_bool blocking, size_t size,
					 size_t offset, const void *from, cl_uint wait_count,
					 const cl_event *waits, cl_event *event);

#endif
