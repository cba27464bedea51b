// SPDX-License-Identifier: MIT
/*
 * Sub-groups follow the linear local id. Afterwards the local ids are arithmetic on the sub-group's
 * index and the lane, in one of two variants:
 *
 * row:  local size x is a multiple of the width. The lane adds to x alone, and no lane is idle.
 * flat: a sub-group may span rows, and the group's last one skips the lanes that are too many.
 *
 * A strip is run a row at a time, so it needs neither.
 */
#include "kernel.h"

#include "target.h"

LLVMValueRef lane_index(void)
{
	LLVMValueRef function = ir_declare(LANE_FUNCTION, ir.i32, 0, NULL);

	ir_mark_pure(function);
	return ir_call(function, NULL);
}

/* Splits @index into three, x fastest. The last dimension in use needs no remainder. */
static void split_index(const struct kernel *kernel, LLVMValueRef index, LLVMValueRef x_count,
			LLVMValueRef ids[3])
{
	const unsigned int *size = kernel->local_size;
	bool is_last[] = { size[1] == 1 && size[2] == 1, size[2] == 1, true };

	for (unsigned int i = 0; i < 3; i++) {
		LLVMValueRef count = i ? local_size(kernel, i) : x_count;

		ids[i] = is_last[i] ? index : LLVMBuildURem(ir.builder, index, count, "");
		index = is_last[i] ? ir_const(ir.i32, 0) :
				     LLVMBuildUDiv(ir.builder, index, count, "");
	}
}

static LLVMValueRef add_lane(const struct kernel *kernel, LLVMValueRef sub_group)
{
	LLVMValueRef width = ir_const(ir.i32, kernel->width);

	return LLVMBuildNUWAdd(ir.builder, LLVMBuildNUWMul(ir.builder, sub_group, width, ""),
			       lane_index(), "");
}

static void row_ids(const struct kernel *kernel, LLVMValueRef sub_group, LLVMValueRef ids[3])
{
	LLVMValueRef width = ir_const(ir.i32, kernel->width);

	split_index(kernel, sub_group, LLVMBuildUDiv(ir.builder, local_size(kernel, 0), width, ""),
		    ids);
	ids[0] = add_lane(kernel, ids[0]);
}

/* Returns whether the lane has a work-item, or NULL if all have. */
static LLVMValueRef flat_ids(const struct kernel *kernel, LLVMValueRef sub_group,
			     LLVMValueRef ids[3])
{
	LLVMValueRef linear = add_lane(kernel, sub_group), size = group_size(kernel);

	split_index(kernel, linear, local_size(kernel, 0), ids);
	if (LLVMIsAConstantInt(size) && !(LLVMConstIntGetZExtValue(size) % kernel->width))
		return NULL;
	return LLVMBuildICmp(ir.builder, LLVMIntULT, linear, size, "");
}

static LLVMValueRef strip_ids(const struct kernel *kernel, LLVMValueRef sub_group,
			      LLVMValueRef ids[3])
{
	LLVMValueRef first =
		LLVMBuildNUWMul(ir.builder, sub_group, ir_const(ir.i32, kernel->width), "");
	LLVMValueRef note = LLVMBuildStore(ir.builder, first, own_param(PARAM_SAVED));

	LLVMSetVolatile(note, true);
	ids[0] = LLVMBuildNUWAdd(ir.builder, first, lane_index(), "");
	ids[1] = ids[2] = ir_const(ir.i32, 0);
	if (!(kernel->local_size[0] % kernel->width))
		return NULL;
	return LLVMBuildICmp(ir.builder, LLVMIntULT, ids[0], group_size(kernel), "");
}

static void replace_calls(const char *name, LLVMValueRef value)
{
	LLVMValueRef function = LLVMGetNamedFunction(ir.module, name);
	LLVMUseRef use;

	while (function && (use = LLVMGetFirstUse(function)))
		ir_replace(LLVMGetUser(use), value);
}

void assign_lanes(struct kernel *kernel)
{
	LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(kernel->function);
	LLVMValueRef sub_group = LLVMGetParam(kernel->function, PARAM_SUB_GROUP);
	LLVMValueRef ids[3], present = NULL;

	ir_at_end(LLVMInsertBasicBlockInContext(ir.context, body, "ids"));
	if (kernel->in_strips)
		present = strip_ids(kernel, sub_group, ids);
	else if (kernel->x_multiple % kernel->width)
		present = flat_ids(kernel, sub_group, ids);
	else
		row_ids(kernel, sub_group, ids);
	if (present) {
		LLVMBasicBlockRef idle = ir_block("idle");

		LLVMBuildCondBr(ir.builder, present, body, idle);
		ir_at_end(idle);
		LLVMBuildRetVoid(ir.builder);
	} else {
		LLVMBuildBr(ir.builder, body);
	}

	for (unsigned int i = 0; i < 3; i++)
		replace_calls(format(LOCAL_ID_PREFIX "%c", 'x' + i), ids[i]);
	if (kernel->width == 1)
		replace_calls(LANE_FUNCTION, ir_const(ir.i32, 0));
	else /* so that each element of an OpenCL vector has a shape of its own */
		target_run_passes("function(scalarizer,early-cse,adce)");
}
