// SPDX-License-Identifier: MIT
/*
 * Turns the code of a sub-group into that of a work-group.
 *
 * Wrapping the code between barriers in loops is right only if barriers nest well with branches and
 * loops, and it hangs or worse on a kernel whose work-items disagree. So here a sub-group is a
 * coroutine. It runs one region, saves what it will need, and notes the region that it wants next.
 * In each round every sub-group that has not returned runs one region. This holds for any control
 * flow, and a sub-group that has returned, or is at another barrier, counts as arrived.
 *
 * Each region is a copy with a loop of its own, which goes on while the next sub-group wants the
 * same region. Where they all provably do, one wish serves for all, and so does one copy of each
 * value that they have in common. LLVM then sees plain loops over sub-groups.
 */
#include "live.h"

#include "kernel.h"
#include "lockstep.h"
#include "plan.h"
#include "target.h"

/* The wish of a sub-group that has returned. No barrier leads to region 0. */
#define RETURNED 0

struct split {
	const struct kernel *kernel;
	struct liveness live;
	LLVMValueRef function, count;
	LLVMValueRef sub_group, unfinished; /* variables */
	LLVMBasicBlockRef choose, round_over, done;
	LLVMBasicBlockRef *starts; /* of each region, if the sub-groups are in lockstep */
	struct map common; /* variables, by value */
};

/* A region while it is copied. */
struct copy {
	struct split *split;
	struct cfg cfg;
	struct map values; /* blocks too */
	struct map variables; /* for saved values, which the region may both load and compute */
	struct map recomputed;
	LLVMBasicBlockRef head, latch;
	LLVMValueRef saved;
	LLVMValueRef wish; /* a variable, in lockstep */
	struct list wishes; /* the regions that may follow */
};

/* The sub-group's saved memory, which starts with its wish. */
static LLVMValueRef saved_memory(const struct split *split)
{
	LLVMValueRef index = LLVMBuildZExt(ir.builder, ir_get(split->sub_group), ir.i64, "");
	LLVMValueRef size = ir_const(ir.i64, (int64_t)split->live.saved_bytes);

	return ir_offset(LLVMGetParam(split->function, PARAM_SAVED),
			 LLVMBuildNUWMul(ir.builder, index, size, ""));
}

static LLVMValueRef wish(const struct split *split)
{
	return LLVMBuildLoad2(ir.builder, ir.i32, saved_memory(split), "");
}

static LLVMValueRef variable_in(struct map *variables, LLVMValueRef value)
{
	if (!map_get(variables, value))
		map_put(variables, value, ir_variable(LLVMTypeOf(value)));
	return map_get(variables, value);
}

static LLVMValueRef variable_for(struct copy *copy, LLVMValueRef value)
{
	return variable_in(&copy->variables, value);
}

/* @value as the region's head computes it anew. */
static LLVMValueRef recompute(struct copy *copy, LLVMValueRef value)
{
	LLVMValueRef again;

	if (!LLVMIsAInstruction(value))
		return map_get(&copy->values, value) ?: value;
	if (map_get(&copy->recomputed, value))
		return map_get(&copy->recomputed, value);
	again = LLVMInstructionClone(value);
	for (int i = 0; i < LLVMGetNumOperands(value); i++)
		LLVMSetOperand(again, i, recompute(copy, LLVMGetOperand(value, i)));
	ir_before(LLVMGetBasicBlockTerminator(copy->head));
	ir_insert(again);
	map_put(&copy->recomputed, value, again);
	return again;
}

/* What stands for @value at the end of @block. The builder is left there. */
static LLVMValueRef operand_in(struct copy *copy, LLVMValueRef value, LLVMBasicBlockRef block)
{
	const struct crossing *crossing = map_get(&copy->split->live.crossings, value);
	LLVMValueRef result = map_get(&copy->values, value) ?: value;

	if (crossing && crossing->recomputed)
		result = recompute(copy, value);
	LLVMPositionBuilder(ir.builder, block, LLVMGetBasicBlockTerminator(block));
	return crossing && !crossing->recomputed ? ir_get(variable_for(copy, value)) : result;
}

static void define(struct copy *copy, LLVMValueRef value, LLVMValueRef result)
{
	const struct crossing *crossing = map_get(&copy->split->live.crossings, value);

	map_put(&copy->values, value, result);
	if (crossing && !crossing->recomputed)
		ir_set(variable_for(copy, value), result);
}

static void save(struct copy *copy, const struct crossing *crossing)
{
	LLVMValueRef value = ir_get(variable_for(copy, crossing->value));

	if (crossing->is_common)
		ir_set(variable_in(&copy->split->common, crossing->value), value);
	else
		LLVMSetAlignment(
			LLVMBuildStore(ir.builder, value, ir_field(copy->saved, crossing->offset)),
			crossing->align);
}

/* Ends the sub-group's turn. @next is NULL if it returns. */
static void leave(struct copy *copy, const struct region *next)
{
	LLVMValueRef number = ir_const(ir.i32, next ? next->number : RETURNED);

	for (unsigned int i = 0; next && i < next->saved.count; i++) {
		const struct crossing *crossing = next->saved.item[i];

		/* What the region cannot have computed is saved already. */
		if (cfg_block(&copy->cfg, LLVMGetInstructionParent(crossing->value)))
			save(copy, crossing);
	}
	if (next) {
		ir_set(copy->split->unfinished, ir_const(ir.i1, true));
		list_add(&copy->wishes, next);
	}
	LLVMBuildStore(ir.builder, number, copy->wish ?: copy->saved);
	LLVMBuildBr(ir.builder, copy->latch);
}

static void copy_instruction(struct copy *copy, LLVMValueRef inst, LLVMBasicBlockRef into)
{
	LLVMValueRef clone = LLVMInstructionClone(inst);

	for (int i = 0; i < LLVMGetNumOperands(inst); i++)
		LLVMSetOperand(clone, i, operand_in(copy, LLVMGetOperand(inst, i), into));
	ir_insert(clone);
	define(copy, inst, clone);
}

static void copy_block(struct copy *copy, LLVMBasicBlockRef block)
{
	LLVMBasicBlockRef into = map_get(&copy->values, block);
	LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
	const struct region *next = NULL;

	ir_at_end(into);
	for_each_inst(inst, block)
		if (LLVMIsAPHINode(inst))
			map_put(&copy->values, inst,
				LLVMBuildPhi(ir.builder, LLVMTypeOf(inst), ""));
	for_each_inst(inst, block) {
		if (LLVMIsAPHINode(inst))
			define(copy, inst, map_get(&copy->values, inst));
		else if (inst != end)
			copy_instruction(copy, inst, into);
	}
	if (LLVMGetNumSuccessors(end))
		next = map_get(&copy->split->live.resumes, LLVMGetSuccessor(end, 0));
	if (next || !LLVMGetNumSuccessors(end))
		leave(copy, next);
	else
		copy_instruction(copy, end, into);
}

static void complete_phi(struct copy *copy, LLVMValueRef phi)
{
	for (unsigned int i = 0; i < LLVMCountIncoming(phi); i++) {
		LLVMBasicBlockRef from = map_get(&copy->values, LLVMGetIncomingBlock(phi, i));
		LLVMValueRef clone = map_get(&copy->values, phi), value = NULL;

		if (!from)
			continue;
		/* A switch may come here twice from one block, and must bring the same value. */
		for (unsigned int k = 0; k < LLVMCountIncoming(clone); k++)
			if (LLVMGetIncomingBlock(clone, k) == from)
				value = LLVMGetIncomingValue(clone, k);
		value = value ?: operand_in(copy, LLVMGetIncomingValue(phi, i), from);
		LLVMAddIncoming(clone, &value, &from, 1);
	}
}

/* A common value is read once for the round, since each sub-group sets the next round's. */
static LLVMValueRef restore(struct copy *copy, const struct region *region,
			    const struct crossing *crossing)
{
	LLVMValueRef value;

	if (crossing->is_common) {
		ir_before(LLVMGetBasicBlockTerminator(copy->split->starts[region->number]));
		value = ir_get(variable_in(&copy->split->common, crossing->value));
		ir_at_end(copy->head);
		return value;
	}
	value = LLVMBuildLoad2(ir.builder, LLVMTypeOf(crossing->value),
			       ir_field(copy->saved, crossing->offset), "");
	LLVMSetAlignment(value, crossing->align);
	return value;
}

static void start_round(const struct split *split, LLVMBasicBlockRef at)
{
	ir_set(split->sub_group, ir_const(ir.i32, 0));
	ir_set(split->unfinished, ir_const(ir.i1, false));
	LLVMBuildBr(ir.builder, at);
}

static void enter(struct copy *copy, const struct region *region)
{
	const struct split *split = copy->split;

	if (split->starts) {
		copy->wish = ir_variable(ir.i32);
		ir_at_end(split->starts[region->number]);
		start_round(split, copy->head);
	}
	ir_at_end(copy->head);
	for (unsigned int i = 0; i < PARAM_COUNT; i++)
		map_put(&copy->values, LLVMGetParam(split->kernel->function, i),
			i == PARAM_SUB_GROUP ? ir_get(split->sub_group) :
					       LLVMGetParam(split->function, i));
	copy->saved = saved_memory(split);
	for (unsigned int i = 0; i < region->saved.count; i++) {
		const struct crossing *crossing = region->saved.item[i];

		ir_set(variable_for(copy, crossing->value), restore(copy, region, crossing));
	}
	LLVMBuildBr(ir.builder, map_get(&copy->values, region->start));
}

/* Goes to @then with the next sub-group, or to @over if there is none. */
static void next_sub_group(const struct split *split, LLVMBasicBlockRef then,
			   LLVMBasicBlockRef over)
{
	LLVMValueRef next =
		LLVMBuildNUWAdd(ir.builder, ir_get(split->sub_group), ir_const(ir.i32, 1), "");

	ir_set(split->sub_group, next);
	LLVMBuildCondBr(ir.builder, LLVMBuildICmp(ir.builder, LLVMIntULT, next, split->count, ""),
			then, over);
}

static void close_in_lockstep(const struct copy *copy)
{
	const struct split *split = copy->split;
	LLVMBasicBlockRef over = ir_block("round.over");
	LLVMValueRef choice;

	next_sub_group(split, copy->head, over);
	ir_at_end(over);
	choice = LLVMBuildSwitch(ir.builder, ir_get(copy->wish), split->done, copy->wishes.count);
	for (unsigned int i = 0; i < copy->wishes.count; i++) {
		const struct region *next = copy->wishes.item[i];

		LLVMAddCase(choice, ir_const(ir.i32, next->number), split->starts[next->number]);
	}
}

static void close_loop(const struct copy *copy, const struct region *region)
{
	LLVMBasicBlockRef again = region->number ? ir_block("again") : copy->head;

	next_sub_group(copy->split, again, copy->split->round_over);
	if (!region->number)
		return;
	ir_at_end(again);
	ir_branch_likely(ir_compare(LLVMIntEQ, wish(copy->split), region->number), copy->head,
			 copy->split->choose);
}

/* Returns the head of the region's loop. */
static LLVMBasicBlockRef copy_region(struct split *split, const struct region *region)
{
	struct copy copy = {
		.split = split,
		.cfg = cfg_build(region->start, &split->live.resumes),
		.head = ir_block("region"),
	};
	struct block **blocks = (struct block **)copy.cfg.blocks.item;

	for (unsigned int i = 0; i < copy.cfg.blocks.count; i++)
		map_put(&copy.values, blocks[i]->ref, ir_block(""));
	copy.latch = ir_block("region.done");
	enter(&copy, region);
	for (unsigned int i = 0; i < copy.cfg.blocks.count; i++)
		copy_block(&copy, blocks[i]->ref);
	for (unsigned int i = 0; i < copy.cfg.blocks.count; i++)
		for_each_inst(inst, blocks[i]->ref)
			if (LLVMIsAPHINode(inst))
				complete_phi(&copy, inst);
	ir_at_end(copy.latch);
	if (split->starts)
		close_in_lockstep(&copy);
	else
		close_loop(&copy, region);
	return copy.head;
}

static void run_in_lockstep(struct split *split)
{
	const struct list *regions = &split->live.regions;

	split->starts = zalloc(regions->count, sizeof(LLVMBasicBlockRef));
	for (unsigned int i = 0; i < regions->count; i++)
		split->starts[i] = ir_block("round");
	LLVMBuildBr(ir.builder, split->starts[0]);
	for (unsigned int i = 0; i < regions->count; i++)
		copy_region(split, regions->item[i]);
}

static void run_by_wishes(struct split *split)
{
	LLVMBasicBlockRef skip = ir_block("returned"), round = ir_block("round"), first;
	const struct list *regions = &split->live.regions;
	LLVMValueRef choice;

	split->choose = ir_block("choose");
	split->round_over = ir_block("round.over");
	ir_at_end(skip);
	next_sub_group(split, split->choose, split->round_over);
	ir_at_end(split->round_over);
	LLVMBuildCondBr(ir.builder, ir_get(split->unfinished), round, split->done);
	ir_at_end(round);
	start_round(split, split->choose);
	ir_at_end(split->choose);
	choice = LLVMBuildSwitch(ir.builder, wish(split), skip, regions->count);

	first = copy_region(split, regions->item[0]);
	for (unsigned int i = 1; i < regions->count; i++)
		LLVMAddCase(choice, ir_const(ir.i32, i), copy_region(split, regions->item[i]));
	ir_at_end(LLVMGetEntryBasicBlock(split->function));
	start_round(split, first);
}

/* What is left on the stack is the vectoriser's, and holds nothing across a barrier. */
static void move_stack(LLVMValueRef function)
{
	struct list insts = ir_instructions(function);

	for (unsigned int i = 0; i < insts.count; i++) {
		if (!LLVMIsAAllocaInst(insts.item[i]))
			continue;
		LLVMInstructionRemoveFromParent(insts.item[i]);
		LLVMInsertIntoBuilder(ir.builder, insts.item[i]);
	}
}

void split_at_barriers(struct kernel *kernel)
{
	struct split split = { .kernel = kernel };
	struct map differing = {};
	bool in_lockstep = true;

	if (kernel->has_barriers) {
		target_run_passes(NORMALISE_LOOPS);
		in_lockstep = is_in_lockstep(kernel->function, &differing);
	}
	split.function = kernel_new_function("halter.group");
	move_stack(kernel->function);
	split.live = cut_at_barriers(kernel->function, in_lockstep ? &differing : NULL);

	ir_at_end(LLVMGetEntryBasicBlock(split.function));
	split.sub_group = ir_variable(ir.i32);
	split.unfinished = ir_variable(ir.i1);
	split.count = LLVMBuildNUWAdd(ir.builder, group_size(kernel),
				      ir_const(ir.i32, kernel->width - 1), "");
	split.count = LLVMBuildUDiv(ir.builder, split.count, ir_const(ir.i32, kernel->width), "");
	split.done = ir_block("done");
	if (in_lockstep)
		run_in_lockstep(&split);
	else
		run_by_wishes(&split);
	ir_at_end(split.done);
	LLVMBuildRetVoid(ir.builder);

	kernel->saved_bytes = kernel->in_strips ? sizeof(uint32_t) : split.live.saved_bytes;
	kernel_replace_function(kernel, split.function);
}
