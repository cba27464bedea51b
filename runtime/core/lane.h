/* SPDX-License-Identifier: MIT */
/* A lane is all that a work-group needs to run: its stack, its memories and its place. */
#ifndef HALTER_CORE_LANE_H
#define HALTER_CORE_LANE_H

#include "core/job.h"

struct core_lane;

struct core_lane *core_lane_create(void);
void core_lane_destroy(struct core_lane *lane);

/*
 * Runs work-groups of @launch from @first until @count are done or *@stop ends the slice. Returns
 * how many were done, or -ENOMEM.
 */
int64_t core_lane_run(struct core_lane *lane, const struct core_launch *launch,
		      const uint32_t *stop, uint64_t first, uint64_t count);

#endif
