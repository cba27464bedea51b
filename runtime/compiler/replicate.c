// SPDX-License-Identifier: MIT
/*
 * What has no vector form runs in a loop over the lanes that are switched on, lowest first. This
 * serves any instruction, so the vectoriser never has to give up on a kernel.
 */
#include "wide.h"

struct lane_loop begin_lanes(const struct vectoriser *v)
{
	LLVMValueRef args[] = { mask_bits(v, v->mask), ir_const(ir.i1, true) };
	LLVMTypeRef type = v->width > 32 ? ir.i64 : ir.i32;
	struct lane_loop loop = { .remaining = ir_variable(type), .head = ir_block("lane") };

	ir_set(loop.remaining, LLVMBuildZExtOrBitCast(ir.builder, args[0], type, ""));
	LLVMBuildBr(ir.builder, loop.head);
	ir_at_end(loop.head);
	args[0] = ir_get(loop.remaining);
	loop.lane = ir_call(ir_intrinsic("llvm.cttz", 1, &type), args);
	loop.lane = LLVMBuildZExtOrBitCast(ir.builder, loop.lane, ir.i64, "");
	return loop;
}

void end_lanes(const struct lane_loop *loop)
{
	LLVMValueRef bits = ir_get(loop->remaining);
	LLVMBasicBlockRef done = ir_block("lanes.done");

	bits = LLVMBuildAnd(ir.builder, bits,
			    LLVMBuildSub(ir.builder, bits, ir_const(LLVMTypeOf(bits), 1), ""), "");
	ir_set(loop->remaining, bits);
	ir_keep_loop(LLVMBuildCondBr(ir.builder, ir_compare(LLVMIntNE, bits, 0), loop->head, done));
	ir_at_end(done);
}

/* The back end would do this too for an element that is not constant, but each time round. */
LLVMValueRef lay_down(LLVMValueRef vector)
{
	LLVMValueRef place = ir_variable(LLVMTypeOf(vector));

	LLVMSetAlignment(place, MIN(LLVMGetAlignment(place), CACHE_LINE));
	LLVMSetAlignment(LLVMBuildStore(ir.builder, vector, place), LLVMGetAlignment(place));
	return place;
}

static LLVMTypeRef element_type(LLVMValueRef laid_down)
{
	return LLVMGetElementType(LLVMGetAllocatedType(laid_down));
}

static LLVMValueRef place_of_lane(LLVMValueRef laid_down, LLVMValueRef lane)
{
	return LLVMBuildGEP2(ir.builder, element_type(laid_down), laid_down, &lane, 1, "");
}

LLVMValueRef lane_of(LLVMValueRef laid_down, LLVMValueRef lane)
{
	return LLVMBuildLoad2(ir.builder, element_type(laid_down), place_of_lane(laid_down, lane),
			      "");
}

/* An operand or a result, as variables. Only elements of whole bytes have places of their own. */
struct spread {
	LLVMValueRef *parts;
	bool is_laid_down;
};

static struct spread spread(LLVMTypeRef type, LLVMValueRef *parts)
{
	if (!is_plain_element(type))
		return (struct spread){ parts, false };
	parts[0] = lay_down(parts[0]);
	return (struct spread){ parts, true };
}

static LLVMValueRef run_in_lane(const struct vectoriser *v, LLVMValueRef inst,
				const struct spread *operands, LLVMValueRef lane)
{
	LLVMValueRef copy = LLVMInstructionClone(inst);

	for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
		LLVMValueRef operand = LLVMGetOperand(inst, i);

		if (operands[i].is_laid_down)
			operand = lane_of(operands[i].parts[0], lane);
		else if (operands[i].parts)
			operand = lane_value(LLVMTypeOf(operand), operands[i].parts, lane);
		else
			operand = base_of(v, operand);
		LLVMSetOperand(copy, i, operand);
	}
	ir_insert(copy);
	return copy;
}

static LLVMValueRef new_result(LLVMTypeRef type)
{
	LLVMValueRef variable;

	if (is_plain_element(LLVMGetElementType(type)))
		return lay_down(LLVMConstNull(type));
	variable = ir_variable(type);
	ir_set(variable, LLVMConstNull(type));
	return variable;
}

static void set_result(LLVMValueRef variable, LLVMValueRef lane, LLVMValueRef scalar)
{
	if (is_plain_element(LLVMTypeOf(scalar)))
		LLVMBuildStore(ir.builder, scalar, place_of_lane(variable, lane));
	else
		ir_set(variable,
		       LLVMBuildInsertElement(ir.builder, ir_get(variable), scalar, lane, ""));
}

/* With no branch between them, the lanes' turns overlap in the CPU. */
static void run_in_all(const struct vectoriser *v, LLVMValueRef inst, const struct spread *operands,
		       const LLVMValueRef *results, unsigned int count)
{
	for (unsigned int i = 0; i < v->width; i++) {
		LLVMValueRef lane = ir_const(ir.i64, i);
		LLVMValueRef result = run_in_lane(v, inst, operands, lane);

		for (unsigned int part = 0; part < count; part++)
			set_result(results[part], lane, scalar_in(result, part));
	}
}

LLVMValueRef *lane_by_lane(const struct vectoriser *v, LLVMValueRef inst)
{
	struct spread *operands = zalloc(LLVMGetNumOperands(inst), sizeof(*operands));
	unsigned int count = LLVMGetFirstUse(inst) ? part_count(LLVMTypeOf(inst)) : 0;
	LLVMValueRef *parts = values_new(count), result;
	LLVMBasicBlockRef done = ir_block("each.done");
	struct lane_loop loop;

	for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
		LLVMValueRef operand = LLVMGetOperand(inst, i);

		if (!is_uniform(shape_of(&v->shapes, operand)))
			operands[i] = spread(LLVMTypeOf(operand), parts_of(v, operand));
	}
	for (unsigned int i = 0; i < count; i++)
		parts[i] = new_result(part_type(v, LLVMTypeOf(inst), i));

	if (LLVMIsAAtomicRMWInst(inst) && is_local_pointer(LLVMGetOperand(inst, 0))) {
		LLVMBasicBlockRef all = ir_block("all"), some = ir_block("some");

		LLVMBuildCondBr(ir.builder, has_all_lanes(v), all, some);
		ir_at_end(all);
		run_in_all(v, inst, operands, parts, count);
		LLVMBuildBr(ir.builder, done);
		ir_at_end(some);
	}
	loop = begin_lanes(v);
	result = run_in_lane(v, inst, operands, loop.lane);
	for (unsigned int i = 0; i < count; i++)
		set_result(parts[i], loop.lane, scalar_in(result, i));
	end_lanes(&loop);
	LLVMBuildBr(ir.builder, done);

	ir_at_end(done);
	for (unsigned int i = 0; i < count; i++)
		parts[i] = ir_get(parts[i]);
	return parts;
}
