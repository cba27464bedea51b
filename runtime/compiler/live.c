// SPDX-License-Identifier: MIT
#include "live.h"

#include "kernel.h"

/* The most instructions that are repeated after a barrier to spare saving one value. */
#define RECOMPUTE_LIMIT 32

struct search {
	struct liveness *live;
	struct cfg cfg;
	LLVMValueRef *visited; /* for each block, the last value that was found live in it */
	LLVMValueRef value;
};

/* Whether @inst gives the same result wherever it stands, and is harmless anywhere. */
static bool can_move(LLVMValueRef inst)
{
	if (LLVMIsALoadInst(inst))
		return ir_is_invariant(inst);
	if (ir_is_division(inst))
		return LLVMIsConstant(LLVMGetOperand(inst, 1));
	return LLVMIsABinaryOperator(inst) || LLVMIsACastInst(inst) || LLVMIsACmpInst(inst) ||
	       LLVMIsAGetElementPtrInst(inst) || LLVMIsASelectInst(inst) ||
	       LLVMIsAInsertElementInst(inst) || LLVMIsAShuffleVectorInst(inst) ||
	       LLVMIsAFreezeInst(inst);
}

static bool can_recompute(LLVMValueRef value, struct map *counted)
{
	if (!LLVMIsAInstruction(value) || map_get(counted, value))
		return true;
	map_put(counted, value, value);
	if (counted->count > RECOMPUTE_LIMIT || !can_move(value))
		return false;
	for (int i = 0; i < LLVMGetNumOperands(value); i++)
		if (!can_recompute(LLVMGetOperand(value, i), counted))
			return false;
	return true;
}

static struct crossing *crossing_of(struct liveness *live, LLVMValueRef value)
{
	struct crossing *crossing = map_get(&live->crossings, value);
	uint64_t size = ir_size(LLVMTypeOf(value));
	struct map counted = {};

	if (crossing)
		return crossing;
	crossing = zalloc(1, sizeof(*crossing));
	map_put(&live->crossings, value, crossing);
	crossing->value = value;
	crossing->recomputed = can_recompute(value, &counted);
	crossing->is_common = live->differing && !map_get(live->differing, value);
	if (!crossing->recomputed && !crossing->is_common) {
		crossing->align = size ? MIN(size & -size, CACHE_LINE) : 1;
		crossing->offset = round_up(live->saved_bytes, crossing->align);
		live->saved_bytes = crossing->offset + size;
		live->saved_align = MAX(live->saved_align, crossing->align);
	}
	return crossing;
}

/* The value is needed at the end of @block, or in it. */
static void mark_live(struct search *search, const struct block *block)
{
	struct region *region;

	if (!block || block->ref == LLVMGetInstructionParent(search->value) ||
	    search->visited[block->index] == search->value)
		return;
	search->visited[block->index] = search->value;
	region = map_get(&search->live->resumes, block->ref);
	if (region && !crossing_of(search->live, search->value)->recomputed)
		list_add(&region->saved, crossing_of(search->live, search->value));
	for (unsigned int i = 0; i < block->preds.count; i++)
		mark_live(search, block->preds.item[i]);
}

static void follow_uses(struct search *search, LLVMValueRef value)
{
	search->value = value;
	for_each_use(use, value) {
		LLVMValueRef user = LLVMGetUser(use);

		if (!LLVMIsAPHINode(user)) {
			mark_live(search, cfg_block(&search->cfg, LLVMGetInstructionParent(user)));
			continue;
		}
		for (unsigned int i = 0; i < LLVMCountIncoming(user); i++)
			if (LLVMGetIncomingValue(user, i) == value)
				mark_live(search,
					  cfg_block(&search->cfg, LLVMGetIncomingBlock(user, i)));
	}
}

static struct region *add_region(struct liveness *live, LLVMBasicBlockRef start)
{
	struct region *region = zalloc(1, sizeof(*region));

	region->start = start;
	region->number = live->regions.count;
	list_add(&live->regions, region);
	return region;
}

static void find_regions(struct liveness *live, LLVMValueRef function)
{
	struct list insts = ir_instructions(function), barriers = {};

	for (unsigned int i = 0; i < insts.count; i++) {
		if (!ir_calls(insts.item[i], BARRIER_FUNCTION))
			continue;
		ir_split_before(insts.item[i]);
		LLVMBuildBr(ir.builder, LLVMGetInstructionParent(insts.item[i]));
		list_add(&barriers, insts.item[i]);
	}
	/* Only now is it settled which block each barrier starts. */
	add_region(live, LLVMGetEntryBasicBlock(function));
	for (unsigned int i = 0; i < barriers.count; i++) {
		LLVMBasicBlockRef start = LLVMGetInstructionParent(barriers.item[i]);

		map_put(&live->resumes, start, add_region(live, start));
		ir_replace(barriers.item[i], NULL);
	}
}

struct liveness cut_at_barriers(LLVMValueRef function, const struct map *differing)
{
	struct liveness live = {
		.differing = differing,
		.saved_bytes = differing ? 0 : sizeof(uint32_t),
		.saved_align = sizeof(uint32_t),
	};
	struct search search = { .live = &live };

	find_regions(&live, function);
	if (live.regions.count == 1) {
		live.saved_bytes = 0;
		return live;
	}
	search.cfg = cfg_build(LLVMGetEntryBasicBlock(function), NULL);
	search.visited = values_new(search.cfg.blocks.count);
	for_each_inst_in(inst, function)
		follow_uses(&search, inst);
	live.saved_bytes = round_up(live.saved_bytes, live.saved_align);
	return live;
}
