// SPDX-License-Identifier: MIT
/*
 * A local size that suits a GPU seldom suits a CPU: a 16 by 16 tile is 16 short runs of memory, and
 * a row of 10 fills no vector. Many kernels cannot tell which work-items make a group, though.
 * Several groups of such a kernel, side by side along x, are run as one strip, row after row.
 */
#include "shape.h"

/* The work-items in a row of a strip. */
#define LONG_ROW 2048

/* With volatile or atomic accesses, one group might wait for another. Groups print in turn. */
static bool needs_own_group(LLVMValueRef inst)
{
	if (ir_is_access(inst))
		return ir_is_volatile_or_atomic(inst);
	if (ir_callee(inst))
		return sees_groups(ir_name(ir_callee(inst))) || ir_calls(inst, PRINT_FUNCTION);
	return ir_is_atomic_update(inst);
}

static bool has_local_memory(const struct kernel *kernel)
{
	for_each_use(use, LLVMGetParam(kernel->function, PARAM_LOCAL))
		if (LLVMGetFirstUse(LLVMGetUser(use)))
			return true;
	return false;
}

void consider_strips(struct kernel *kernel)
{
	kernel->could_join = !kernel->sees_sub_groups && !has_local_memory(kernel);
	for_each_inst_in(inst, kernel->function)
		kernel->could_join &= !needs_own_group(inst);
	kernel->in_strips &= kernel->could_join;
}

/* Long rows suit a kernel that passes over memory once. Others may need what a tile keeps near. */
static bool streams(const struct shapes *shapes)
{
	for (const struct step *step = shapes->plan.steps; step->block; step++) {
		for_each_inst(inst, step->block->ref) {
			if (!ir_is_access(inst))
				continue;
			if (step->block->loop ||
			    classify_access(shapes, inst).kind == ACCESS_SCATTERED)
				return false;
		}
	}
	return true;
}

unsigned int strip_groups(const struct kernel *kernel, const struct shapes *shapes)
{
	unsigned int x = kernel->local_size[0];
	unsigned int filling = kernel->width / MIN(x & -x, kernel->width); /* whole sub-groups */

	if (filling * x > LONG_ROW)
		return MAX(LONG_ROW / x, 1);
	return streams(shapes) ? LONG_ROW / (filling * x) * filling : filling;
}

static LLVMValueRef times(LLVMValueRef value, unsigned int factor)
{
	return LLVMBuildMul(ir.builder, value, ir_const(ir.i64, factor), "");
}

static void call_row(const struct kernel *kernel, LLVMValueRef *args, LLVMValueRef row)
{
	LLVMValueRef height = ir_const(ir.i64, kernel->local_size[1]);
	LLVMValueRef within[] = { LLVMBuildURem(ir.builder, row, height, ""),
				  LLVMBuildUDiv(ir.builder, row, height, "") };

	for (unsigned int i = 0; i < 2; i++)
		args[PARAM_GROUP_Y + i] = LLVMBuildAdd(
			ir.builder, times(args[PARAM_GROUP_Y + i], kernel->local_size[1 + i]),
			within[i], "");
	ir_call(kernel->function, args);
}

void run_strip(const struct kernel *kernel, LLVMValueRef *args)
{
	const unsigned int *size = kernel->local_size;
	LLVMBasicBlockRef body = ir_block("row"), done = ir_block("rows.done");
	LLVMValueRef row = ir_variable(ir.i64), lengths[2], next;
	LLVMBuilderRef b = ir.builder;

	lengths[0] = times(dispatch_field(DISPATCH_FIELD(joined), 0), size[0]);
	args[PARAM_GROUP_X] = LLVMBuildMul(b, args[PARAM_GROUP_X], lengths[0], "");
	lengths[1] = LLVMBuildSub(b, dispatch_field(DISPATCH_FIELD(global_size), 0),
				  args[PARAM_GROUP_X], "");
	args[PARAM_ROW_ITEMS] = LLVMBuildTrunc(
		b, ir_call(ir_intrinsic("llvm.umin", 1, &ir.i64), lengths), ir.i32, "");
	ir_set(row, ir_const(ir.i64, 0));
	LLVMBuildBr(b, body);

	ir_at_end(body);
	call_row(kernel, args, ir_get(row));
	next = LLVMBuildAdd(b, ir_get(row), ir_const(ir.i64, 1), "");
	ir_set(row, next);
	LLVMBuildCondBr(b, ir_compare(LLVMIntULT, next, (int64_t)size[1] * size[2]), body, done);
	ir_at_end(done);
}
