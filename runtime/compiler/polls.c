// SPDX-License-Identifier: MIT
/*
 * Makes the kernel stop when it is asked to. This is the last pass, so nothing can move a poll or
 * make a new cycle. Every cycle holds an edge that goes backwards in reverse post-order, whether or
 * not it is a natural loop. The target of each such edge gets a poll, unless every way round already
 * passes one, or the loop is proved to be over within SHORT_WORK instructions.
 */
#include "polls.h"

#include "kernel.h"

#define SHORT_WORK 16384
#define PIECE_BYTES 16384
#define BYTES_AT_ONCE 16

LLVMValueRef may_go_on(LLVMValueRef worker)
{
	LLVMValueRef stop = LLVMBuildLoad2(
		ir.builder, ir.ptr, ir_field(worker, offsetof(struct halter_worker, stop)), "");
	LLVMValueRef word = LLVMBuildLoad2(ir.builder, ir.i32, stop, "");

	/* A parked group may be resumed by another executor, which has a word of its own. */
	LLVMSetVolatile(stop, true);
	LLVMSetVolatile(word, true);
	ir_set_metadata(word, POLL_MARK, 0, NULL);
	return ir_compare(LLVMIntEQ, word, 0);
}

static bool holds_poll(const struct block *block)
{
	for_each_inst(inst, block->ref)
		if (ir_has_metadata(inst, POLL_MARK))
			return true;
	return false;
}

/*
 * Marks the headers of short loops, and gives each header the @work of one time round. Inner loops
 * that are polled count for one time round.
 */
static bool *find_short_loops(const struct cfg *cfg, const struct poll_scale *scale, uint64_t *work)
{
	bool *is_short = zalloc(cfg->blocks.count, sizeof(*is_short));

	for (unsigned int i = 0; i < cfg->blocks.count; i++) {
		const struct block *block = cfg->blocks.item[i];

		for_each_inst(inst, block->ref)
			if (block->loop)
				work[block->loop->header->index] += scale->work_of(inst);
	}
	for (unsigned int i = 0; i < cfg->loops.count; i++) {
		const struct loop *loop = cfg->loops.item[i];
		unsigned int header = loop->header->index;
		uint64_t whole = trip_bound(cfg, loop) * work[header];

		is_short[header] = whole && whole <= scale->short_work;
		if (loop->parent)
			work[loop->parent->header->index] +=
				is_short[header] ? whole : work[header];
	}
	return is_short;
}

static bool needs_poll(const struct block *from, const struct block *to, const bool *is_short)
{
	if (from->index < to->index)
		return false;
	if (!dominates(to, from))
		return true;
	for (; from != to->idom; from = from->idom)
		if (holds_poll(from))
			return false;
	return !is_short[to->index];
}

static void poll_at(LLVMBasicBlockRef block, LLVMValueRef worker)
{
	LLVMTypeRef type = LLVMFunctionType(ir.none, &ir.ptr, 1, false);
	LLVMValueRef first = LLVMGetFirstInstruction(block), yield;
	LLVMBasicBlockRef asked;

	while (LLVMIsAPHINode(first))
		first = LLVMGetNextInstruction(first);
	ir_split_before(first);
	asked = ir_block("asked");
	ir_branch_likely(may_go_on(worker), block, asked);
	ir_at_end(asked);
	yield = LLVMBuildLoad2(ir.builder, ir.ptr,
			       ir_field(worker, offsetof(struct halter_worker, yield)), "");
	LLVMBuildCall2(ir.builder, type, yield, &worker, 1, "");
	LLVMBuildBr(ir.builder, block);
}

/* Where LLVM took some path for impossible, the code would run on into whatever follows. */
static void trap_if_reached(LLVMBasicBlockRef block)
{
	LLVMValueRef end = LLVMGetBasicBlockTerminator(block);

	if (!LLVMIsAUnreachableInst(end))
		return;
	ir_before(end);
	ir_call(ir_intrinsic("llvm.trap", 0, NULL), NULL);
}

struct list find_poll_sites(LLVMValueRef function, const struct poll_scale *scale)
{
	struct cfg cfg = cfg_build(LLVMGetEntryBasicBlock(function), NULL);
	uint64_t *work = zalloc(cfg.blocks.count, sizeof(*work));
	const bool *is_short = find_short_loops(&cfg, scale, work);
	struct list sites = {};

	for (unsigned int i = 0; i < cfg.blocks.count; i++) {
		const struct block *block = cfg.blocks.item[i];
		struct poll_site *site;
		bool needed = false;

		trap_if_reached(block->ref);
		for (unsigned int p = 0; p < block->preds.count; p++)
			needed |= needs_poll(block->preds.item[p], block, is_short);
		if (!needed)
			continue;
		site = zalloc(1, sizeof(*site));
		*site = (struct poll_site){ block, work[i] ?: scale->short_work };
		list_add(&sites, site);
	}
	return sites;
}

static uint64_t work_on_cpu(LLVMValueRef inst)
{
	if (ir_calls(inst, PRINT_FUNCTION))
		return SHORT_WORK;
	if (bulk_bytes(inst))
		return MIN(bulk_bytes(inst), PIECE_BYTES) / BYTES_AT_ONCE + 1;
	return ir_calls(inst, SLEEF_PREFIX) ? 64 : 1;
}

void insert_polls(struct kernel *kernel)
{
	struct list sites;

	cut_bulk_work(kernel->function, PIECE_BYTES, PIECE_BYTES);
	sites = find_poll_sites(kernel->function, &(struct poll_scale){ work_on_cpu, SHORT_WORK });
	for (unsigned int i = 0; i < sites.count; i++)
		poll_at(((struct poll_site *)sites.item[i])->block->ref,
			LLVMGetParam(kernel->function, ENTRY_WORKER));
}
