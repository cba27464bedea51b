/* SPDX-License-Identifier: MIT */
/* The control-flow graph with its dominators and natural loops, which LLVM's C API keeps to itself. */
#ifndef HALTER_COMPILER_CFG_H
#define HALTER_COMPILER_CFG_H

#include "ir.h"

struct block {
	LLVMBasicBlockRef ref;
	unsigned int index; /* in reverse post-order */
	struct list succs, preds;
	struct block *idom; /* NULL for the first */
	struct loop *loop; /* the innermost that holds it */
};

struct loop {
	struct block *header;
	struct list latches;
	struct loop *parent;
};

struct cfg {
	struct list blocks; /* in reverse post-order */
	struct list loops; /* inner ones first */
	struct map by_ref;
};

/* The graph of what @start reaches with no edge into a key of @fence, which may be NULL. */
struct cfg cfg_build(LLVMBasicBlockRef start, const struct map *fence);

/* NULL if the block is not in the graph. */
static inline struct block *cfg_block(const struct cfg *cfg, LLVMBasicBlockRef ref)
{
	return map_get(&cfg->by_ref, ref);
}

bool dominates(const struct block *above, const struct block *below);
bool loop_holds(const struct loop *loop, const struct block *block);

/* trips.c: at most how often the body of @loop runs, or 0 if that is unknown or too often. */
uint64_t trip_bound(const struct cfg *cfg, const struct loop *loop);

/* The value that @phi takes from @block. */
LLVMValueRef phi_value(LLVMValueRef phi, LLVMBasicBlockRef block);

#endif
