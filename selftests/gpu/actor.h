/* SPDX-License-Identifier: MIT */
/* Launches of act.cl. These tests run alike on the stand-in and on a GPU. */
#ifndef HALTER_SELFTESTS_GPU_ACTOR_H
#define HALTER_SELFTESTS_GPU_ACTOR_H

#include "act.h"
#include "support.h"

#define ACT_GROUP 64

/* A kernel of a new program, from ACT_BINARY or else the binary beside the test. @out may be NULL. */
cl_kernel actor(struct rig *rig, enum act what, cl_mem out, cl_uint n, cl_uint limit_ms);

/* Enqueues @groups of ACT_GROUP, which wait for @after unless that is NULL. */
cl_event act(struct rig *rig, cl_command_queue queue, cl_kernel kernel, size_t groups,
	     cl_event after);

/* Whether a new buffer gets each of its marks once. */
bool marks_once(struct rig *rig, const size_t offset[3], const size_t global[3],
		const size_t local[3]);

/* The same, for a launch of a few groups. */
bool still_works(struct rig *rig);

#endif
