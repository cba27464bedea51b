// SPDX-License-Identifier: MIT
/*
 * The stop word is a long way off on a GPU. So each work-item has a credit of work, which a poll
 * draws on, and looks at the word only when that is spent. What it sees was loaded at the look
 * before, or as it began, so it never waits. It begins with no credit, so that a group which starts
 * after the stop ends at its first poll.
 *
 * A work-item that stops just exits. But the rest of its group must not pass a barrier and use what
 * it never wrote. So if a barrier can follow a poll, all barriers take a vote: one that stops first
 * arrives with a yes, and on any yes the whole group exits.
 */
#include "gpu.h"

#include "../cfg.h"
#include "../polls.h"

/* In instructions. On a full GPU, a work-item takes some tens of microseconds for these. */
#define CREDIT 2048
#define GLOBAL_ACCESS 32
#define BARRIER 32
#define ACCESS_BYTES 16

static uint64_t accesses(uint64_t bytes)
{
	return (bytes + ACCESS_BYTES - 1) / ACCESS_BYTES;
}

/* All work-items of the GPU may be queueing for one address. */
static uint64_t work_of(LLVMValueRef inst)
{
	if (ir_calls(inst, BARRIER_FUNCTION))
		return BARRIER;
	if (ir_is_atomic_update(inst))
		return is_local_pointer(LLVMGetOperand(inst, 0)) ? GLOBAL_ACCESS : CREDIT;
	if (ir_is_access(inst))
		return (is_local_pointer(ir_pointer_of(inst)) ? 1 : GLOBAL_ACCESS) *
		       accesses(ir_size(ir_accessed_type(inst)));
	if (bulk_bytes(inst))
		return GLOBAL_ACCESS * accesses(bulk_bytes(inst));
	return LLVMIsACallInst(inst) && ir_callee(inst) && !LLVMIsDeclaration(ir_callee(inst)) ?
		       64 :
		       1;
}

static bool reaches_barrier(const struct block *block, struct map *seen)
{
	if (map_get(seen, block))
		return false;
	map_put(seen, block, seen);
	for (unsigned int i = 0; i < block->succs.count; i++)
		if (reaches_barrier(block->succs.item[i], seen))
			return true;
	return holds_barrier(block->ref);
}

/* Work-items may come to it from different places. Returns whether any said yes. */
static LLVMValueRef vote(bool yes)
{
	LLVMValueRef own = ir_const(ir.i32, yes);
	LLVMValueRef any = ptx_ordered("{ .reg .pred own, any; setp.ne.u32 own, $1, 0; "
				       "barrier.red.or.pred any, 0, own; selp.u32 $0, 1, 0, any; }",
				       "=r,r", ir.i32, 1, &own);

	return ir_compare(LLVMIntNE, any, 0);
}

static LLVMBasicBlockRef new_exit(bool votes)
{
	LLVMBasicBlockRef exit = ir_block("stop");

	ir_at_end(exit);
	if (votes)
		vote(true);
	LLVMBuildRetVoid(ir.builder);
	return exit;
}

static void lower_barriers(LLVMValueRef function, bool votes)
{
	struct list insts = ir_instructions(function);
	LLVMBasicBlockRef exit = votes ? new_exit(false) : NULL;

	for (unsigned int i = 0; i < insts.count; i++) {
		LLVMValueRef inst = insts.item[i];

		if (!ir_calls(inst, BARRIER_FUNCTION))
			continue;
		if (votes) {
			ir_split_before(inst);
			ir_branch_likely(LLVMBuildNot(ir.builder, vote(false), ""),
					 LLVMGetInstructionParent(inst), exit);
		} else {
			ir_before(inst);
			ptx_ordered("barrier.sync 0;", "", ir.none, 0, NULL);
		}
		ir_replace(inst, NULL);
	}
}

/* Were there one word, reading it would be the slowest part of a short kernel. */
static LLVMValueRef load_stop_word(LLVMValueRef function)
{
	LLVMTypeRef global = LLVMPointerTypeInContext(ir.context, SPACE_GLOBAL);
	LLVMValueRef words = load_invariant(global, LLVMGetParam(function, 0), LAUNCH_FIELD(stop));
	LLVMValueRef own = ptx_register("ctaid.x"), word;
	LLVMBuilderRef b = ir.builder;

	own = LLVMBuildURem(b, own, ir_const(ir.i32, HALTER_GPU_STOP_WORDS), "");
	own = LLVMBuildMul(b, own, ir_const(ir.i32, HALTER_GPU_STOP_PITCH), "");
	word = LLVMBuildLoad2(b, ir.i32, ir_offset(words, LLVMBuildZExt(b, own, ir.i64, "")), "");
	LLVMSetVolatile(word, true);
	return word;
}

static void poll_at(const struct poll_site *site, LLVMValueRef credit, LLVMValueRef word,
		    LLVMBasicBlockRef exit)
{
	LLVMValueRef function = LLVMGetBasicBlockParent(exit), left;
	LLVMValueRef first = LLVMGetFirstInstruction(site->block->ref);
	LLVMBasicBlockRef look, renew;

	while (LLVMIsAPHINode(first))
		first = LLVMGetNextInstruction(first);
	ir_split_before(first);
	look = ir_block("look");
	renew = ir_block("renew");
	left = LLVMBuildSub(ir.builder, ir_get(credit),
			    ir_const(ir.i32, (int64_t)MIN(site->work, CREDIT)), "");
	ir_set(credit, left);
	ir_branch_likely(ir_compare(LLVMIntSGT, left, 0), site->block->ref, look);
	ir_at_end(look);
	ir_branch_likely(ir_compare(LLVMIntEQ, ir_get(word), 0), renew, exit);
	ir_at_end(renew);
	ir_set(credit, ir_const(ir.i32, CREDIT));
	ir_set(word, load_stop_word(function));
	LLVMBuildBr(ir.builder, site->block->ref);
}

void insert_gpu_polls(struct kernel *kernel)
{
	struct list sites =
		find_poll_sites(kernel->function, &(struct poll_scale){ work_of, CREDIT });
	LLVMBasicBlockRef exit;
	struct map seen = {};
	LLVMValueRef credit, word;
	bool votes = false;

	for (unsigned int i = 0; i < sites.count; i++)
		votes |= reaches_barrier(((struct poll_site *)sites.item[i])->block, &seen);
	ir_at_entry(kernel->function);
	credit = ir_variable(ir.i32);
	ir_set(credit, ir_const(ir.i32, 0));
	word = ir_variable(ir.i32);
	if (sites.count)
		ir_set(word, load_stop_word(kernel->function));
	exit = new_exit(votes);
	for (unsigned int i = 0; i < sites.count; i++)
		poll_at(sites.item[i], credit, word, exit);
	lower_barriers(kernel->function, votes);
}
