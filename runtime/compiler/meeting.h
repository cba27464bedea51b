/* SPDX-License-Identifier: MIT */
/* Whether the lanes of a sub-group are sure to come to each barrier together. */
#ifndef HALTER_COMPILER_MEETING_H
#define HALTER_COMPILER_MEETING_H

#include "plan.h"

bool plan_has_barriers(const struct plan *plan);
bool lanes_meet_at_barriers(const struct plan *plan);

#endif
