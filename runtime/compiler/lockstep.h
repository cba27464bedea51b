/* SPDX-License-Identifier: MIT */
/* Whether all sub-groups are sure to reach the same barriers, and what they then have in common. */
#ifndef HALTER_COMPILER_LOCKSTEP_H
#define HALTER_COMPILER_LOCKSTEP_H

#include "ir.h"

/* @function has its loops as plan.h needs. @differing gets the values that are not common. */
bool is_in_lockstep(LLVMValueRef function, struct map *differing);

#endif
