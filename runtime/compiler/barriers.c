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
 * same region. In a correct kernel they all do, so LLVM sees plain loops over sub-groups.
 */
#include "live.h"

#include "kernel.h"

/* The wish of a sub-group that has returned. No barrier leads to region 0. */
#define RETURNED 0

struct split {
	const struct kernel *kernel;
	struct liveness live;
	LLVMValueRef function, count;
	LLVMValueRef sub_group, unfinished; /* variables */
	LLVMBasicBlockRef choose, round_over;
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

static LLVMValueRef variable_for(struct copy *copy, LLVMValueRef value)
{
	if (!map_get(&copy->variables, value))
		map_put(&copy->variables, value, ir_variable(LLVMTypeOf(value)));
	return map_get(&copy->variables, value);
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

/* Ends the sub-group's turn. @next is NULL if it returns. */
static void leave(struct copy *copy, const struct region *next)
{
	for (unsigned int i = 0; next && i < next->saved.count; i++) {
		const struct crossing *crossing = next->saved.item[i];

		/* What the region cannot have computed is saved already. */
		if (cfg_block(&copy->cfg, LLVMGetInstructionParent(crossing->value)))
			LLVMSetAlignment(LLVMBuildStore(ir.builder,
							ir_get(variable_for(copy, crossing->value)),
							ir_field(copy->saved, crossing->offset)),
					 crossing->align);
	}
	if (next)
		ir_set(copy->split->unfinished, ir_const(ir.i1, true));
	if (copy->split->live.saved_bytes)
		LLVMBuildStore(ir.builder, ir_const(ir.i32, next ? next->number : RETURNED),
			       copy->saved);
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

static void enter(struct copy *copy, const struct region *region)
{
	const struct split *split = copy->split;

	ir_at_end(copy->head);
	for (unsigned int i = 0; i < PARAM_COUNT; i++)
		map_put(&copy->values, LLVMGetParam(split->kernel->function, i),
			i == PARAM_SUB_GROUP ? ir_get(split->sub_group) :
					       LLVMGetParam(split->function, i));
	copy->saved = saved_memory(split);
	for (unsigned int i = 0; i < region->saved.count; i++) {
		const struct crossing *crossing = region->saved.item[i];
		LLVMValueRef value = LLVMBuildLoad2(ir.builder, LLVMTypeOf(crossing->value),
						    ir_field(copy->saved, crossing->offset), "");

		LLVMSetAlignment(value, crossing->align);
		ir_set(variable_for(copy, crossing->value), value);
	}
	LLVMBuildBr(ir.builder, map_get(&copy->values, region->start));
}

/* Goes to @then with the next sub-group, or ends the round. */
static void next_sub_group(const struct split *split, LLVMBasicBlockRef then)
{
	LLVMValueRef next =
		LLVMBuildNUWAdd(ir.builder, ir_get(split->sub_group), ir_const(ir.i32, 1), "");

	ir_set(split->sub_group, next);
	LLVMBuildCondBr(ir.builder, LLVMBuildICmp(ir.builder, LLVMIntULT, next, split->count, ""),
			then, split->round_over);
}

static void close_loop(const struct copy *copy, const struct region *region)
{
	LLVMBasicBlockRef again = region->number ? ir_block("again") : copy->head;

	ir_at_end(copy->latch);
	next_sub_group(copy->split, again);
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
	close_loop(&copy, region);
	return copy.head;
}

static void start_round(const struct split *split, LLVMBasicBlockRef at)
{
	ir_set(split->sub_group, ir_const(ir.i32, 0));
	ir_set(split->unfinished, ir_const(ir.i1, false));
	LLVMBuildBr(ir.builder, at);
}

/* Returns the switch on a sub-group's wish, which has no case yet. */
static LLVMValueRef build_rounds(const struct split *split)
{
	LLVMBasicBlockRef skip = ir_block("returned"), round = ir_block("round");
	LLVMBasicBlockRef done = ir_block("done");

	ir_at_end(skip);
	next_sub_group(split, split->choose);
	ir_at_end(split->round_over);
	LLVMBuildCondBr(ir.builder, ir_get(split->unfinished), round, done);
	ir_at_end(round);
	start_round(split, split->choose);
	ir_at_end(done);
	LLVMBuildRetVoid(ir.builder);
	ir_at_end(split->choose);
	return LLVMBuildSwitch(ir.builder, wish(split), skip, split->live.regions.count);
}

void split_at_barriers(struct kernel *kernel)
{
	struct split split = {
		.kernel = kernel,
		.live = cut_at_barriers(kernel->function, sizeof(uint32_t)),
	};
	LLVMBasicBlockRef first;
	LLVMValueRef choice;

	split.function = kernel_new_function("halter.group");
	split.sub_group = ir_variable(ir.i32);
	split.unfinished = ir_variable(ir.i1);
	split.count = LLVMBuildNUWAdd(ir.builder, group_size(kernel),
				      ir_const(ir.i32, kernel->width - 1), "");
	split.count = LLVMBuildUDiv(ir.builder, split.count, ir_const(ir.i32, kernel->width), "");
	split.choose = ir_block("choose");
	split.round_over = ir_block("round.over");

	choice = build_rounds(&split);
	first = copy_region(&split, split.live.regions.item[0]);
	for (unsigned int i = 1; i < split.live.regions.count; i++)
		LLVMAddCase(choice, ir_const(ir.i32, i),
			    copy_region(&split, split.live.regions.item[i]));
	ir_at_end(LLVMGetEntryBasicBlock(split.function));
	start_round(&split, first);

	kernel->saved_bytes = split.live.saved_bytes;
	kernel_replace_function(kernel, split.function);
}
