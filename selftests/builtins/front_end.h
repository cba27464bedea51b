/* SPDX-License-Identifier: MIT */
#ifndef HALTER_SELFTESTS_BUILTINS_FRONT_END_H
#define HALTER_SELFTESTS_BUILTINS_FRONT_END_H

#include "support.h"

/*
 * The kernel `run` of @source, which is OpenCL C 3.0. If BUILTINS_SPIRV names a version of the
 * translator, Halter is given the SPIR-V that scripts/spirv.sh makes of it.
 */
cl_kernel build_run(struct rig *rig, const char *source);

#endif
