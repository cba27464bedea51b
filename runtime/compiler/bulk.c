// SPDX-License-Identifier: MIT
/*
 * A copy or a fill of memory, such as of a structure, is one instruction however long it takes.
 * Afterwards a long one is a loop of pieces, which can be polled.
 */
#include "polls.h"

#define LENGTH 2

uint64_t bulk_bytes(LLVMValueRef inst)
{
	LLVMValueRef length;

	if (!LLVMIsAMemIntrinsic(inst))
		return 0;
	length = LLVMGetOperand(inst, LENGTH);
	return LLVMIsAConstantInt(length) ? LLVMConstIntGetZExtValue(length) : UINT64_MAX;
}

static void do_part(LLVMValueRef whole, LLVMValueRef offset, LLVMValueRef length)
{
	LLVMValueRef part = LLVMInstructionClone(whole);

	offset = LLVMBuildZExtOrBitCast(ir.builder, offset, ir.i64, "");
	for (int side = 0; side < (LLVMIsAMemSetInst(whole) ? 1 : 2); side++)
		LLVMSetOperand(part, side, ir_offset(LLVMGetOperand(whole, side), offset));
	LLVMSetOperand(part, LENGTH, length);
	ir_insert(part);
}

/* A move to a higher address must start at its end. */
static LLVMValueRef goes_down(LLVMValueRef inst)
{
	LLVMBuilderRef b = ir.builder;

	if (!LLVMIsAMemMoveInst(inst))
		return ir_const(ir.i1, 0);
	return LLVMBuildICmp(b, LLVMIntUGT,
			     LLVMBuildPtrToInt(b, LLVMGetOperand(inst, 0), ir.i64, ""),
			     LLVMBuildPtrToInt(b, LLVMGetOperand(inst, 1), ir.i64, ""), "");
}

/* Builds a loop over the first @body bytes, which goes on at @inst. */
static void do_pieces(LLVMValueRef inst, LLVMValueRef body, LLVMValueRef piece, LLVMValueRef down)
{
	LLVMBasicBlockRef before = LLVMGetInsertBlock(ir.builder), loop = ir_block("piece");
	LLVMBasicBlockRef after = LLVMGetInstructionParent(inst);
	LLVMValueRef done, next;
	LLVMBuilderRef b = ir.builder;

	LLVMBuildCondBr(b, ir_compare(LLVMIntNE, body, 0), loop, after);
	ir_at_end(loop);
	done = LLVMBuildPhi(b, LLVMTypeOf(body), "");
	next = LLVMBuildAdd(b, done, piece, "");
	LLVMAddIncoming(done, (LLVMValueRef[]){ LLVMConstNull(LLVMTypeOf(body)), next },
			(LLVMBasicBlockRef[]){ before, loop }, 2);
	do_part(inst,
		LLVMIsAMemMoveInst(inst) ?
			LLVMBuildSelect(b, down, LLVMBuildSub(b, body, next, ""), done, "") :
			done,
		piece);
	LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntNE, next, body, ""), loop, after);
}

static void cut(LLVMValueRef inst, uint64_t piece_bytes)
{
	LLVMValueRef length = LLVMGetOperand(inst, LENGTH),
		     none = LLVMConstNull(LLVMTypeOf(length));
	LLVMValueRef piece = ir_const(LLVMTypeOf(length), (int64_t)piece_bytes), rest, body, down;
	LLVMBuilderRef b = ir.builder;

	ir_split_before(inst);
	ir_at_line_of(inst);
	rest = piece_bytes > 1 ? LLVMBuildURem(b, length, piece, "") : none;
	body = LLVMBuildSub(b, length, rest, "");
	down = goes_down(inst);
	if (rest != none && LLVMIsAMemMoveInst(inst)) {
		do_part(inst, body, LLVMBuildSelect(b, down, rest, none, ""));
		rest = LLVMBuildSelect(b, down, none, rest, "");
	}
	do_pieces(inst, body, piece, down);
	ir_before(inst);
	if (rest != none)
		do_part(inst, body, rest);
	ir_replace(inst, NULL);
}

void cut_bulk_work(LLVMValueRef function, uint64_t longest, uint64_t piece_bytes)
{
	struct list insts = ir_instructions(function);

	for (unsigned int i = 0; i < insts.count; i++)
		if (bulk_bytes(insts.item[i]) > longest)
			cut(insts.item[i], piece_bytes);
}
