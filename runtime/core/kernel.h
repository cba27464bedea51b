/* SPDX-License-Identifier: MIT */
/* What the rest of core needs of a kernel, beyond its description. */
#ifndef HALTER_CORE_KERNEL_H
#define HALTER_CORE_KERNEL_H

#include "core/code.h"
#include "core/gpu/code.h"
#include "core/program.h"
#include "core/ref.h"

struct core_code *core_kernel_code(const struct core_kernel *kernel);
struct core_gpu_code *core_kernel_gpu_code(const struct core_kernel *kernel);

/* The table for halter_dispatch.variables. */
void *const *core_kernel_variables(const struct core_kernel *kernel);

/* The count of the kernel's program. */
struct core_ref *core_kernel_owner(const struct core_kernel *kernel);

/* Replaces the sizes of local arguments in the block by their offsets in local memory. */
void core_kernel_place_locals(const struct core_kernel *kernel, void *args);

#endif
