/* SPDX-License-Identifier: MIT */
/* A kernel's fault, and the words for it. */
#ifndef HALTER_CORE_FAULT_H
#define HALTER_CORE_FAULT_H

#include "core/text.h"
#include "core/trap.h"

struct core_launch;

struct core_fault {
	struct core_trap trap;
	uint64_t strip; /* numbered with x fastest */
	uint32_t item; /* along the strip: the first of the sub-group */
	const char *local, *private; /* the work-group's memories */
};

/* Says what the kernel did. What the launch's arguments point to must still be held. */
void core_fault_describe(struct core_text *text, const struct core_launch *launch,
			 const struct core_fault *fault);

#endif
