// SPDX-License-Identifier: MIT
/*
 * A poll is five instructions on a GPU, which may be a third of a tight loop. LLVM has unrolled the
 * loops whose trips it can count. This asks it to unroll the others too, each copy with its exits.
 */
#include "gpu.h"

#include "../cfg.h"

#define HINTS "llvm.loop"
#define MOST_INSTRUCTIONS 32
#define COPIES 4

/* One that writes to memory is slow enough to hide its poll. */
static bool is_tight(const struct cfg *cfg, const struct loop *loop)
{
	unsigned int size = 0;

	for (unsigned int i = 0; i < cfg->blocks.count; i++) {
		const struct block *block = cfg->blocks.item[i];

		if (!loop_holds(loop, block))
			continue;
		if (block->loop != loop || holds_barrier(block->ref))
			return false;
		for_each_inst(inst, block->ref) {
			if (LLVMIsAStoreInst(inst) || ir_is_atomic_update(inst))
				return false;
			size += !LLVMIsAPHINode(inst);
		}
	}
	return size <= MOST_INSTRUCTIONS;
}

void unroll_tight_loops(struct kernel *kernel)
{
	struct cfg cfg = cfg_build(LLVMGetEntryBasicBlock(kernel->function), NULL);

	for (unsigned int i = 0; i < cfg.loops.count; i++) {
		const struct loop *loop = cfg.loops.item[i];
		const struct block *latch = loop->latches.item[0];
		LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch->ref);

		if (loop->latches.count == 1 && !ir_has_metadata(branch, HINTS) &&
		    !trip_bound(&cfg, loop) && is_tight(&cfg, loop))
			ir_hint_loop(branch, HINTS ".unroll.count", ir_const(ir.i32, COPIES));
	}
}
