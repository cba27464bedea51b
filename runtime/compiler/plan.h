/* SPDX-License-Identifier: MIT */
/*
 * The order in which a sub-group visits the blocks of a function.
 *
 * Running every block under a mask would throw away the branches on which all lanes agree, and most
 * are such. So those stay, as in the partial linearisation of Moll and Hack. Where lanes part, the
 * sub-group goes to the earlier successor and the other is "pending": lanes may wait there. From
 * then on it always goes to the earliest block at which lanes may wait.
 *
 * A block is skipped if no lane turns out to be there. So a block that runs has a lane, and what is
 * the same for all lanes needs no mask: a load, a store, a division, a loop.
 *
 * In the order, the blocks that one dominates follow it at once, so SSA values stay usable. A loop
 * has a preheader, one latch, which comes last in it, and at most one exit block, which comes next.
 * Lanes that leave a loop early are thus merely pending at its exit.
 */
#ifndef HALTER_COMPILER_PLAN_H
#define HALTER_COMPILER_PLAN_H

#include "cfg.h"

/* LLVM's passes that make loops so. Exits are unified only once loops have their final nesting. */
#define NORMALISE_LOOPS \
	"function(lower-switch,fix-irreducible,loop-simplify,unify-loop-exits,loop-simplify,lcssa)"

struct step {
	struct block *block; /* NULL for the last step, where all returns lead */
	unsigned int index;
	struct step *succ[2]; /* as the branch has them */
	struct step *exit; /* of the loop that this heads */

	/* The step that runs once before lanes gather here: the preheader, or else the dominator. */
	struct step *opener;
	struct list opened;
	bool same_lanes; /* all the opener's lanes come here, so it is never skipped */

	bool divergent; /* lanes may part at its branch; the caller's to set */
	bool blends; /* lanes may come by different edges, or at different times */
	bool loses_lanes; /* it heads a loop that lanes may leave at different times */
	uint64_t *pending; /* a bit for each step */
};

struct plan {
	struct cfg cfg;
	struct step *steps;
	unsigned int count;
	struct map by_ref;
};

struct plan plan_build(LLVMValueRef function);

/* Works out what follows from the divergent branches. */
void plan_update(struct plan *plan);

/* Where the sub-group goes from @from, once lanes have been sent to @a and @b, which may be NULL. */
struct step *plan_next(const struct plan *plan, const struct step *from, struct step *a,
		       struct step *b);

static inline struct step *plan_step(const struct plan *plan, const struct block *block)
{
	return map_get(&plan->by_ref, block->ref);
}

static inline struct step *plan_step_of(const struct plan *plan, LLVMValueRef inst)
{
	return map_get(&plan->by_ref, LLVMGetInstructionParent(inst));
}

static inline bool is_pending(const struct step *at, const struct step *step)
{
	return at->pending[step->index / 64] >> step->index % 64 & 1;
}

static inline bool is_back_edge(const struct step *from, const struct step *to)
{
	return to->index <= from->index;
}

/* Whether one side of the branch of @step, which has two, does. */
static inline bool plan_leaves_loop(const struct step *step)
{
	const struct loop *loop = step->block->loop;

	return loop &&
	       !(loop_holds(loop, step->succ[0]->block) && loop_holds(loop, step->succ[1]->block));
}

/* The step to go to if no lane is at @step, or NULL if one always is. */
static inline struct step *plan_skip(const struct plan *plan, const struct step *step)
{
	return step->same_lanes ? NULL : plan_next(plan, step, NULL, NULL);
}

#endif
