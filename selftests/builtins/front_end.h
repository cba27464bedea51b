/* SPDX-License-Identifier: MIT */
#ifndef HALTER_SELFTESTS_BUILTINS_FRONT_END_H
#define HALTER_SELFTESTS_BUILTINS_FRONT_END_H

#include "support.h"

/* Whether BUILTINS_SPIRV names a version of the translator, for scripts/spirv.sh. */
bool through_spirv(void);

/* The kernel @name of @source, which is OpenCL C 3.0. Halter is given that, or its SPIR-V. */
cl_kernel build_kernel(struct rig *rig, const char *source, const char *name);

#endif
