/* SPDX-License-Identifier: MIT */
/* The values that a sub-group needs on the other side of a barrier. */
#ifndef HALTER_COMPILER_LIVE_H
#define HALTER_COMPILER_LIVE_H

#include "cfg.h"

/* The code from a barrier, or from the kernel's start, up to the next barriers. */
struct region {
	LLVMBasicBlockRef start;
	unsigned int number;
	struct list saved; /* struct crossing, for each that it needs and that is not recomputed */
};

/* A value that is in use across some barrier. */
struct crossing {
	LLVMValueRef value;
	bool recomputed; /* it follows cheaply from the arguments and the ids, so is not saved */
	bool is_common; /* to all sub-groups, so it needs no place in their saved memory */
	uint64_t offset; /* in the sub-group's saved memory */
	unsigned int align;
};

struct liveness {
	struct list regions; /* the first starts the kernel */
	struct map resumes; /* the block after each barrier, to its region */
	struct map crossings; /* by value */
	const struct map *differing;
	uint64_t saved_bytes;
	unsigned int saved_align;
};

/*
 * Takes the barriers out of @function. @differing is as lockstep.h gives it; or NULL, and then the
 * first word of saved memory stays free.
 */
struct liveness cut_at_barriers(LLVMValueRef function, const struct map *differing);

#endif
