/* SPDX-License-Identifier: MIT */
/* How finely a launch is sliced, and whether it is too brief to be shared out at all. */
#ifndef HALTER_CORE_PACE_H
#define HALTER_CORE_PACE_H

#include "core/job.h"

/* Sets the grain of a launch that has several units, and @items work-items in all. */
void core_pace_plan(const struct core_device *device, uint64_t items, struct core_plan *plan);

/* Whether the kernel's last launches say that this one is not worth sharing out. */
bool core_pace_is_brief(const struct core_launch *launch);

/* A slice has run @units of a launch that has timed_items, in @ns. */
void core_pace_learn(struct core_launch *launch, uint64_t units, uint64_t ns);

#endif
