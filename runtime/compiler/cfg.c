// SPDX-License-Identifier: MIT
#include "cfg.h"

static struct block *discover(struct cfg *cfg, LLVMBasicBlockRef ref, const struct map *fence,
			      struct list *post_order)
{
	LLVMValueRef terminator = LLVMGetBasicBlockTerminator(ref);
	struct block *block = zalloc(1, sizeof(*block));

	block->ref = ref;
	map_put(&cfg->by_ref, ref, block);
	/* Backwards, so that the reverse post-order has "then" before "else". */
	for (unsigned int i = LLVMGetNumSuccessors(terminator); i--;) {
		LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, i);
		struct block *succ;

		if (fence && map_get(fence, next))
			continue;
		succ = cfg_block(cfg, next) ?: discover(cfg, next, fence, post_order);
		list_add(&block->succs, succ);
		list_add(&succ->preds, block);
	}
	list_add(post_order, block);
	return block;
}

static struct block *common_dominator(struct block *a, struct block *b)
{
	while (a != b) {
		if (a->index > b->index)
			a = a->idom;
		else
			b = b->idom;
	}
	return a;
}

/* The iteration of Cooper, Harvey and Kennedy. */
static void find_dominators(const struct cfg *cfg)
{
	bool changed;

	do {
		changed = false;
		for (unsigned int i = 1; i < cfg->blocks.count; i++) {
			struct block *block = cfg->blocks.item[i], *idom = NULL;

			for (unsigned int p = 0; p < block->preds.count; p++) {
				struct block *pred = block->preds.item[p];

				if (pred->idom || !pred->index)
					idom = idom ? common_dominator(idom, pred) : pred;
			}
			changed |= idom != block->idom;
			block->idom = idom;
		}
	} while (changed);
}

bool dominates(const struct block *above, const struct block *below)
{
	while (below->index > above->index)
		below = below->idom;
	return below == above;
}

bool loop_holds(const struct loop *loop, const struct block *block)
{
	const struct loop *inner = block->loop;

	while (inner && inner != loop)
		inner = inner->parent;
	return inner;
}

/* Adds @block to @loop, and all that leads to it from the header. Inner loops are complete. */
static void grow_loop(struct loop *loop, struct block *block)
{
	if (block->loop) {
		struct loop *outermost = block->loop;

		while (outermost->parent)
			outermost = outermost->parent;
		if (outermost == loop)
			return;
		outermost->parent = loop;
		block = outermost->header;
	} else {
		block->loop = loop;
	}
	for (unsigned int p = 0; p < block->preds.count; p++)
		grow_loop(loop, block->preds.item[p]);
}

static void find_loop(struct cfg *cfg, struct block *header)
{
	struct list latches = {};

	for (unsigned int p = 0; p < header->preds.count; p++)
		if (dominates(header, header->preds.item[p]))
			list_add(&latches, header->preds.item[p]);
	if (!latches.count)
		return;
	header->loop = zalloc(1, sizeof(*header->loop));
	*header->loop = (struct loop){ .header = header, .latches = latches };
	list_add(&cfg->loops, header->loop);
	for (unsigned int i = 0; i < latches.count; i++)
		grow_loop(header->loop, latches.item[i]);
}

struct cfg cfg_build(LLVMBasicBlockRef start, const struct map *fence)
{
	struct list post_order = {};
	struct cfg cfg = {};

	discover(&cfg, start, fence, &post_order);
	for (unsigned int i = post_order.count; i--;) {
		struct block *block = post_order.item[i];

		block->index = cfg.blocks.count;
		list_add(&cfg.blocks, block);
	}
	find_dominators(&cfg);
	for (unsigned int i = 0; i < post_order.count; i++)
		find_loop(&cfg, post_order.item[i]);
	return cfg;
}

LLVMValueRef phi_value(LLVMValueRef phi, LLVMBasicBlockRef block)
{
	unsigned int i = 0;

	while (LLVMGetIncomingBlock(phi, i) != block)
		i++;
	return LLVMGetIncomingValue(phi, i);
}
