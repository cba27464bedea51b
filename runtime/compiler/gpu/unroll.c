// SPDX-License-Identifier: MIT
/*
 * A poll is five instructions on a GPU, which may be a third of a tight loop. LLVM has unrolled the
 * loops whose trips it can count. This asks it to unroll the others too, each copy with its exits.
 */
#include "gpu.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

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
			if (LLVMIsAStoreInst(inst) || LLVMIsAAtomicRMWInst(inst) ||
			    LLVMIsAAtomicCmpXchgInst(inst))
				return false;
			size += !LLVMIsAPHINode(inst);
		}
	}
	return size <= MOST_INSTRUCTIONS;
}

/* A loop's hints start with a reference to themselves. */
static void ask_for_copies(LLVMValueRef branch)
{
	static const char name[] = HINTS ".unroll.count";
	LLVMMetadataRef count[] = { LLVMMDStringInContext2(ir.context, name, strlen(name)),
				    LLVMValueAsMetadata(ir_const(ir.i32, COPIES)) };
	LLVMMetadataRef parts[] = { LLVMTemporaryMDNode(ir.context, NULL, 0),
				    LLVMMDNodeInContext2(ir.context, count, ARRAY_SIZE(count)) };
	LLVMMetadataRef hints = LLVMMDNodeInContext2(ir.context, parts, ARRAY_SIZE(parts));

	LLVMMetadataReplaceAllUsesWith(parts[0], hints);
	LLVMSetMetadata(branch, ir_metadata_kind(HINTS), LLVMMetadataAsValue(ir.context, hints));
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
			ask_for_copies(branch);
	}
}
