// SPDX-License-Identifier: MIT
/*
 * Makes the kernel stop when it is asked to. This is the last pass, so nothing can move a poll or
 * make a new cycle. Every cycle holds an edge that goes backwards in reverse post-order, whether or
 * not it is a natural loop. The target of each such edge gets a poll, unless every way round already
 * passes one, or the loop is proved to be over within SHORT_WORK instructions.
 */
#include "cfg.h"

#include "kernel.h"

#define SHORT_WORK 16384
#define MOST_TRIPS 1024

/* A counter that changes by a constant each time round, and the test that keeps a loop going. */
struct counter {
	LLVMValueRef start; /* NULL if it has several */
	uint64_t step, bound;
	bool tests_next;
	LLVMIntPredicate predicate;
	bool stays_if;
	unsigned int bits;
};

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

static bool read_counter(const struct loop *loop, LLVMValueRef tested, struct counter *counter)
{
	const struct block *latch = loop->latches.item[0];
	LLVMValueRef phi = tested, next;

	counter->tests_next = LLVMIsABinaryOperator(tested);
	if (counter->tests_next)
		phi = LLVMGetOperand(tested, 0);
	if (!LLVMIsAPHINode(phi) || LLVMGetInstructionParent(phi) != loop->header->ref)
		return false;
	next = phi_value(phi, latch->ref);
	if (!LLVMIsAInstruction(next) || LLVMGetInstructionOpcode(next) != LLVMAdd ||
	    LLVMGetOperand(next, 0) != phi || !LLVMIsAConstantInt(LLVMGetOperand(next, 1)) ||
	    (counter->tests_next && next != tested))
		return false;
	counter->step = LLVMConstIntGetZExtValue(LLVMGetOperand(next, 1));
	if (LLVMCountIncoming(phi) == 2)
		counter->start =
			LLVMGetIncomingValue(phi, LLVMGetIncomingBlock(phi, 0) == latch->ref);
	return true;
}

static bool read_exit_test(const struct cfg *cfg, const struct loop *loop,
			   const struct block *block, struct counter *counter)
{
	LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ref), test, bound;

	if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
		return false;
	counter->stays_if = loop_holds(loop, cfg_block(cfg, LLVMGetSuccessor(branch, 0)));
	test = LLVMGetCondition(branch);
	if (counter->stays_if == loop_holds(loop, cfg_block(cfg, LLVMGetSuccessor(branch, 1))) ||
	    !LLVMIsAICmpInst(test))
		return false;
	bound = LLVMIsAConstantInt(LLVMGetOperand(test, 1));
	if (!bound || LLVMGetIntTypeWidth(LLVMTypeOf(bound)) > 64)
		return false;
	counter->bits = LLVMGetIntTypeWidth(LLVMTypeOf(bound));
	counter->bound = LLVMConstIntGetZExtValue(bound);
	counter->predicate = LLVMGetICmpPredicate(test);
	return read_counter(loop, LLVMGetOperand(test, 0), counter);
}

static bool stays(const struct counter *counter, uint64_t value)
{
	LLVMTypeRef type = LLVMIntTypeInContext(ir.context, counter->bits);
	LLVMValueRef test = ir_compare(counter->predicate, ir_const(type, (int64_t)value),
				       (int64_t)counter->bound);

	return LLVMConstIntGetZExtValue(test) == counter->stays_if;
}

/* At most how often the loop's body runs, or 0 if that is unknown or too often. */
static uint64_t count_trips(const struct counter *counter)
{
	uint64_t value;

	if (!counter->start || !LLVMIsAConstantInt(counter->start)) {
		bool climbs =
			counter->predicate == LLVMIntULT && counter->stays_if && counter->step == 1;

		return climbs && counter->bound < MOST_TRIPS ? counter->bound + 1 : 0;
	}
	value = LLVMConstIntGetZExtValue(counter->start) + counter->tests_next * counter->step;
	for (uint64_t trips = 1; trips <= MOST_TRIPS; trips++, value += counter->step)
		if (!stays(counter, value))
			return trips;
	return 0;
}

static bool is_operation(LLVMValueRef value, LLVMOpcode opcode)
{
	return LLVMGetInstructionOpcode(value) == opcode;
}

/* The loop over lanes clears the lowest bit of a mask until none is left. Returns the bits, or 0. */
static uint64_t count_lanes(const struct loop *loop)
{
	LLVMBasicBlockRef latch = ((const struct block *)loop->latches.item[0])->ref;
	LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch), test, rest, phi, less;

	if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
		return 0;
	test = LLVMIsAICmpInst(LLVMGetCondition(branch));
	if (!test || LLVMGetICmpPredicate(test) != LLVMIntEQ ||
	    LLVMGetSuccessor(branch, 0) == loop->header->ref ||
	    !is_operation(LLVMGetOperand(test, 0), LLVMAnd) || !LLVMIsNull(LLVMGetOperand(test, 1)))
		return 0;
	rest = LLVMGetOperand(test, 0);
	phi = LLVMIsAPHINode(LLVMGetOperand(rest, 0)) ?: LLVMGetOperand(rest, 1);
	less = LLVMGetOperand(rest, phi == LLVMGetOperand(rest, 0));
	if (!LLVMIsAPHINode(phi) || LLVMGetInstructionParent(phi) != loop->header->ref ||
	    phi_value(phi, latch) != rest || !is_operation(less, LLVMAdd) ||
	    LLVMGetOperand(less, 0) != phi ||
	    LLVMGetOperand(less, 1) != ir_const(LLVMTypeOf(phi), -1))
		return 0;
	return LLVMGetIntTypeWidth(LLVMTypeOf(phi));
}

static uint64_t trip_bound(const struct cfg *cfg, const struct loop *loop)
{
	const struct block *block = loop->latches.item[0];

	if (loop->latches.count == 1 && count_lanes(loop))
		return count_lanes(loop);
	/* These are the blocks that every way round passes. */
	for (; loop->latches.count == 1 && block != loop->header->idom; block = block->idom) {
		struct counter counter = {};
		uint64_t trips =
			read_exit_test(cfg, loop, block, &counter) ? count_trips(&counter) : 0;

		if (trips)
			return trips;
	}
	return 0;
}

static uint64_t block_work(const struct block *block)
{
	uint64_t work = 0;

	for_each_inst(inst, block->ref) {
		if (ir_calls(inst, PRINT_FUNCTION))
			work += SHORT_WORK;
		work += ir_calls(inst, SLEEF_PREFIX) ? 64 : 1;
	}
	return work;
}

/* Marks the headers of short loops. Inner loops that are polled count for one time round. */
static bool *find_short_loops(const struct cfg *cfg)
{
	uint64_t *work = zalloc(cfg->blocks.count, sizeof(*work));
	bool *is_short = zalloc(cfg->blocks.count, sizeof(*is_short));

	for (unsigned int i = 0; i < cfg->blocks.count; i++) {
		const struct block *block = cfg->blocks.item[i];

		if (block->loop)
			work[block->loop->header->index] += block_work(block);
	}
	for (unsigned int i = 0; i < cfg->loops.count; i++) {
		const struct loop *loop = cfg->loops.item[i];
		unsigned int header = loop->header->index;
		uint64_t whole = trip_bound(cfg, loop) * work[header];

		is_short[header] = whole && whole <= SHORT_WORK;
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

void insert_polls(struct kernel *kernel)
{
	struct cfg cfg = cfg_build(LLVMGetEntryBasicBlock(kernel->function), NULL);
	LLVMValueRef worker = LLVMGetParam(kernel->function, ENTRY_WORKER);
	struct list targets = {};
	const bool *is_short = find_short_loops(&cfg);

	for (unsigned int i = 0; i < cfg.blocks.count; i++) {
		const struct block *block = cfg.blocks.item[i];
		bool needed = false;

		for (unsigned int p = 0; p < block->preds.count; p++)
			needed |= needs_poll(block->preds.item[p], block, is_short);
		if (needed)
			list_add(&targets, block->ref);
		trap_if_reached(block->ref);
	}
	for (unsigned int i = 0; i < targets.count; i++)
		poll_at(targets.item[i], worker);
}
