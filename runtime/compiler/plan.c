// SPDX-License-Identifier: MIT
#include "plan.h"

#include <string.h>

static size_t pending_words(const struct plan *plan)
{
	return plan->count / 64 + 1;
}

static _Noreturn void not_normal(void)
{
	die(HALTER_CC_FAILED, "internal fault: a loop is not in normal form");
}

/* The loop that @block is the exit of, if any. */
static struct loop *loop_left_at(const struct block *block)
{
	const struct block *pred = block->preds.count ? block->preds.item[0] : NULL;

	if (!pred || !pred->loop || loop_holds(pred->loop, block))
		return NULL;
	if (pred->loop->parent != block->loop)
		not_normal();
	return pred->loop;
}

/* The dominator tree, but with a loop's exit as the last child of its header. */
static struct list *order_tree(const struct cfg *cfg)
{
	struct list *children = zalloc(cfg->blocks.count, sizeof(*children));

	for (unsigned int i = 1; i < cfg->blocks.count; i++) {
		struct block *block = cfg->blocks.item[i];

		if (!loop_left_at(block))
			list_add(&children[block->idom->index], block);
	}
	for (unsigned int i = 1; i < cfg->blocks.count; i++) {
		struct loop *loop = loop_left_at(cfg->blocks.item[i]);

		if (loop)
			list_add(&children[loop->header->index], cfg->blocks.item[i]);
	}
	return children;
}

static void add_steps(struct plan *plan, const struct list *children, struct block *block)
{
	struct step *step = &plan->steps[plan->count++];

	step->block = block;
	map_put(&plan->by_ref, block->ref, step);
	for (unsigned int i = 0; i < children[block->index].count; i++)
		add_steps(plan, children, children[block->index].item[i]);
}

static void link_step(const struct plan *plan, struct step *step)
{
	LLVMValueRef terminator = LLVMGetBasicBlockTerminator(step->block->ref);
	struct loop *left = loop_left_at(step->block), *loop = step->block->loop;
	unsigned int count = LLVMGetNumSuccessors(terminator);

	if ((count && !LLVMIsABranchInst(terminator)) || (loop && loop->latches.count != 1))
		not_normal();
	step->succ[0] = &plan->steps[plan->count - 1];
	for (unsigned int i = 0; i < count; i++)
		step->succ[i] = map_get(&plan->by_ref, LLVMGetSuccessor(terminator, i));
	if (step->succ[1] == step->succ[0])
		step->succ[1] = NULL;

	if (left) {
		if (plan_step(plan, left->header)->exit)
			not_normal();
		plan_step(plan, left->header)->exit = step;
	}
	if (step->block->idom) {
		step->opener = plan_step(plan, (left ? left->header : step->block)->idom);
		list_add(&step->opener->opened, step);
	}
}

static bool gets_all_lanes(const struct step *step)
{
	for (const struct step *from = step->opener; from && from < step; from++)
		if (from->succ[0] > step || (from->succ[1] && from->succ[1] > step))
			return false;
	return true;
}

struct plan plan_build(LLVMValueRef function)
{
	struct plan plan = { .cfg = cfg_build(LLVMGetEntryBasicBlock(function), NULL) };

	plan.steps = zalloc(plan.cfg.blocks.count + 1, sizeof(*plan.steps));
	add_steps(&plan, order_tree(&plan.cfg), plan.cfg.blocks.item[0]);
	plan.count++;
	for (unsigned int i = 0; i < plan.count; i++) {
		struct step *step = &plan.steps[i];

		step->index = i;
		step->pending = zalloc(pending_words(&plan), sizeof(*step->pending));
		if (step->block)
			link_step(&plan, step);
		step->same_lanes = gets_all_lanes(step);
	}
	return plan;
}

static struct step *earlier(struct step *a, struct step *b)
{
	return !a || (b && b < a) ? b : a;
}

struct step *plan_next(const struct plan *plan, const struct step *from, struct step *a,
		       struct step *b)
{
	struct step *next = earlier(a, b);

	for (size_t i = from->index / 64; i < pending_words(plan); i++)
		if (from->pending[i])
			return earlier(next,
				       &plan->steps[64 * i + __builtin_ctzll(from->pending[i])]);
	return next;
}

static void set_pending(struct step *at, const struct step *step, bool pending)
{
	at->pending[step->index / 64] &= ~(UINT64_C(1) << step->index % 64);
	at->pending[step->index / 64] |= (uint64_t)pending << step->index % 64;
}

static void pass_on(const struct plan *plan, const struct step *from, struct step *a,
		    struct step *b)
{
	struct step *next = plan_next(plan, from, a, b);

	if (!next)
		return;
	for (size_t i = 0; i < pending_words(plan); i++)
		next->pending[i] |= from->pending[i];
	if (a)
		set_pending(next, a, true);
	if (b)
		set_pending(next, b, true);
	set_pending(next, next, false);
}

static void follow_edges(const struct plan *plan, const struct step *step)
{
	struct step *forward[2] = {};

	for (unsigned int i = 0; i < 2 && step->succ[i]; i++) {
		struct step *to = step->succ[i];

		if (!is_back_edge(step, to)) {
			forward[i] = to;
			to->blends |= is_pending(step, to);
		} else if (to->exit && (step->divergent || is_pending(step, to->exit))) {
			to->loses_lanes = true;
			to->exit->blends = true;
		}
	}
	if (step->divergent) {
		pass_on(plan, step, forward[0], forward[1]);
		return;
	}
	for (unsigned int i = 0; i < 2; i++)
		if (forward[i])
			pass_on(plan, step, forward[i], NULL);
}

void plan_update(struct plan *plan)
{
	for (unsigned int i = 0; i < plan->count; i++)
		memset(plan->steps[i].pending, 0, pending_words(plan) * sizeof(uint64_t));
	for (const struct step *step = plan->steps; step->block; step++) {
		if (plan_skip(plan, step))
			pass_on(plan, step, NULL, NULL);
		follow_edges(plan, step);
	}
}
