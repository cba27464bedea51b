// SPDX-License-Identifier: MIT
/*
 * Away from the edges of a dispatch, all lanes pass a bounds check and no index is clamped. So a
 * kernel gets a second copy that takes such tests to hold, and has neither masks nor rare paths for
 * them. If one fails, the sub-group starts again in the general copy. That is right for as long as
 * it has had no effect, and cheap if it has done little.
 */
#include "shape.h"

#include "debug.h"

/* A longer kernel gains too little to be compiled twice. */
#define MOST_INSTRUCTIONS 1500
#define MOST_ROUNDS 4

enum past {
	PAST_LOOP = 1,
	PAST_EFFECT = 2,
};

struct search {
	struct shapes *shapes;
	unsigned int *past; /* for each step: what the sub-group may have done before */
	struct map too_late; /* the instructions that may follow an effect */
	struct map seen;
	bool is_worth_it;
};

static bool has_effect(LLVMValueRef inst)
{
	if (LLVMIsALoadInst(inst))
		return ir_is_volatile_or_atomic(inst);
	if (LLVMIsAStoreInst(inst))
		return ir_space(ir_pointer_of(inst)) != SPACE_PRIVATE;
	if (LLVMIsACallInst(inst))
		return !ir_calls(inst, LANE_FUNCTION) && !ir_calls(inst, SLEEF_PREFIX) &&
		       !is_across_function(ir_callee(inst)) && !has_vector_form(inst);
	return ir_is_atomic_update(inst);
}

static bool pass_on(struct search *search, const struct step *to, unsigned int past)
{
	if (!to || !(past & ~search->past[to->index]))
		return false;
	search->past[to->index] |= past;
	return true;
}

/* Follows the sub-group, which after a divergent branch runs both sides. */
static bool visit_step(struct search *search, const struct step *step)
{
	const struct plan *plan = &search->shapes->plan;
	unsigned int past = search->past[step->index];
	bool changed = pass_on(search, plan_skip(plan, step), past);

	for_each_inst(inst, step->block->ref) {
		if (past & PAST_EFFECT)
			map_put(&search->too_late, inst, inst);
		past |= has_effect(inst) ? PAST_EFFECT : 0;
	}
	past |= step->block->loop ? PAST_LOOP : 0;
	for (unsigned int i = 0; i < 2 && step->succ[i]; i++) {
		struct step *to = step->succ[i];

		changed |= pass_on(search, to, past);
		if (!is_back_edge(step, to))
			changed |= pass_on(search, plan_next(plan, step, to, NULL), past);
	}
	return changed;
}

static void find_pasts(struct search *search)
{
	bool changed;

	search->past = zalloc(search->shapes->plan.count, sizeof(*search->past));
	do {
		changed = false;
		for (const struct step *step = search->shapes->plan.steps; step->block; step++)
			changed |= visit_step(search, step);
	} while (changed);
}

/* As in "j != i" or "k <= i": a counter sweeps past the lanes of every sub-group in its time. */
static bool sweeps_past(const struct search *search, LLVMValueRef inst)
{
	for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
		LLVMValueRef operand = LLVMGetOperand(inst, i);

		if (LLVMIsAInstruction(operand) && !shape_of(search->shapes, operand).stride &&
		    plan_step_of(&search->shapes->plan, operand)->block->loop)
			return true;
	}
	return false;
}

/* Once there is a loop's work to lose, a test must be one that few sub-groups fail. */
static bool is_good_bet(const struct search *search, LLVMValueRef inst, enum stride_test test)
{
	const struct step *step = plan_step_of(&search->shapes->plan, inst);

	if (test == TEST_WRAP || !(search->past[step->index] & PAST_LOOP))
		return true;
	return step->block->loop && (test == TEST_CHOSEN || test == TEST_AGREE) &&
	       !sweeps_past(search, inst);
}

/* Hopes for the tests on which the guard of @value rests. */
static void want(struct search *search, LLVMValueRef value)
{
	enum stride_test test;

	if (!shape_of(search->shapes, value).guarded || map_get(&search->seen, value))
		return;
	map_put(&search->seen, value, value);
	for (int i = 0; i < LLVMGetNumOperands(value); i++)
		want(search, LLVMGetOperand(value, i));
	if (LLVMIsAPHINode(value) || map_get(&search->too_late, value))
		return;
	test = stride_rule(search->shapes, value).test;
	if (test == TEST_NONE || !is_good_bet(search, value, test))
		return;
	map_put(&search->shapes->hoped, value, value);
	search->is_worth_it |=
		test != TEST_WRAP || plan_step_of(&search->shapes->plan, value)->block->loop;
}

static void want_in_step(struct search *search, const struct step *step)
{
	for_each_inst(inst, step->block->ref) {
		struct access access;

		if (!ir_is_access(inst))
			continue;
		access = classify_access(search->shapes, inst);
		if (access.guarded)
			want(search, access.address);
	}
	/* Lanes that leave a loop at different times do so in every sub-group. */
	if (step->divergent && !plan_leaves_loop(step))
		want(search, LLVMGetCondition(LLVMGetBasicBlockTerminator(step->block->ref)));
}

bool find_hopeful_shapes(const struct kernel *kernel, struct shapes *shapes)
{
	bool is_worth_it = false;

	if (kernel->has_barriers || debug_is_plain() ||
	    ir_instructions(kernel->function).count > MOST_INSTRUCTIONS)
		return false;
	/* A branch that no longer diverges keeps more values strided, and more blocks from effects. */
	for (unsigned int round = 0; round < MOST_ROUNDS; round++) {
		struct search search = { .shapes = shapes };
		size_t before = shapes->hoped.count;

		find_pasts(&search);
		for (const struct step *step = shapes->plan.steps; step->block; step++)
			want_in_step(&search, step);
		if (shapes->hoped.count == before)
			break;
		is_worth_it |= search.is_worth_it;
		*shapes = find_shapes(kernel, shapes->width, shapes->hoped);
	}
	return is_worth_it;
}
