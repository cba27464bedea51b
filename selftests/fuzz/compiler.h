/* SPDX-License-Identifier: MIT */
/* halter-cc leaves both errors and memory to its exit. This plays that exit within a process. */
#ifndef FUZZ_COMPILER_H
#define FUZZ_COMPILER_H

#include "compiler/util.h"

/* Returns the status with which @job would have ended halter-cc. All that it allocated is freed. */
enum halter_cc_status compiler_run(void (*job)(void *argument), void *argument);

#endif
