/* SPDX-License-Identifier: MIT */
/* A good launch and a faulting one, for the tests of how Halter lives in a process. */
#ifndef HALTER_SELFTESTS_OPENCL_MISHAP_H
#define HALTER_SELFTESTS_OPENCL_MISHAP_H

#include "support.h"

/* Its kernel stores 42 through its argument, and never ends if it finds 1 there. */
cl_kernel mishap_kernel(struct rig *rig);

/* Launches one work-item on @buffer, which may be NULL, and returns the event. */
cl_event mishap_launch(struct rig *rig, cl_kernel kernel, cl_mem buffer);

/* Whether a launch gives the right result. */
bool mishap_runs(struct rig *rig);

/* Whether a launch on a null pointer fails and is reported, and then a good one runs. */
bool mishap_is_contained(struct rig *rig);

/* Starts the kernel on 1, and returns once it is running. */
cl_event mishap_start_endless(struct rig *rig);

#endif
