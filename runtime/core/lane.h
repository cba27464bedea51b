/* SPDX-License-Identifier: MIT */
/*
 * A lane is all that a work-group needs to run: its stack, its memories and its place. There is one
 * for each slot of each CU, and it belongs to whichever executor has a slice in that slot.
 */
#ifndef HALTER_CORE_LANE_H
#define HALTER_CORE_LANE_H

#include "core/job.h"

/* Runs a slice of the command's launch, or resumes the work-group that is parked in its slot. */
core_run_fn core_lane_run;

#endif
