// SPDX-License-Identifier: MIT
/*
 * The analysis is optimistic: a loop's counter is uniform until something shows that it is not.
 * Shapes only ever move from unknown by way of strided and guarded to varying, so it ends.
 */
#include "shape.h"

static const struct shape uniform = { .kind = SHAPE_STRIDED };
static const struct shape varying = { .kind = SHAPE_VARYING };

struct shape shape_of(const struct shapes *shapes, LLVMValueRef value)
{
	const struct shape *shape;

	if (!LLVMIsAInstruction(value))
		return uniform;
	shape = map_get(&shapes->by_value, value);
	return shape ? *shape : (struct shape){ .kind = SHAPE_UNKNOWN };
}

static struct shape join(struct shape a, struct shape b)
{
	if (a.kind == SHAPE_UNKNOWN || b.kind == SHAPE_UNKNOWN)
		return a.kind == SHAPE_UNKNOWN ? b : a;
	if (a.kind == SHAPE_VARYING || b.kind == SHAPE_VARYING || a.stride != b.stride)
		return varying;
	a.guarded |= b.guarded;
	return a;
}

static struct shape phi_shape(const struct shapes *shapes, const struct step *step,
			      LLVMValueRef phi)
{
	struct shape shape = { .kind = SHAPE_UNKNOWN };

	if (step->blends)
		return varying;
	for (unsigned int i = 0; i < LLVMCountIncoming(phi); i++)
		shape = join(shape, shape_of(shapes, LLVMGetIncomingValue(phi, i)));
	return shape;
}

static struct shape instruction_shape(const struct shapes *shapes, LLVMValueRef inst)
{
	bool all_uniform = true;

	/* The width is chosen before lanes and private arrays exist; these stand in for them. */
	if (ir_calls(inst, LANE_FUNCTION) || ir_calls(inst, LOCAL_ID_PREFIX "x"))
		return (struct shape){ .kind = SHAPE_STRIDED, .stride = 1 };
	if (ir_calls(inst, LOCAL_ID_PREFIX))
		return (struct shape){ .kind = SHAPE_STRIDED, .guarded = shapes->spans_rows };
	if (LLVMIsAAllocaInst(inst))
		return (struct shape){ .kind = SHAPE_STRIDED, .stride = sizeof(int32_t) };
	if (ir_is_atomic_update(inst) || ir_calls(inst, PRINT_FUNCTION))
		return varying;
	if (is_across_function(ir_callee(inst)))
		return across_shape(shapes, inst);

	for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
		struct shape operand = shape_of(shapes, LLVMGetOperand(inst, i));

		if (operand.kind != SHAPE_STRIDED)
			return operand;
		all_uniform &= is_uniform(operand);
	}
	return all_uniform ? uniform : stride_rule(shapes, inst).shape;
}

/* Returns whether anything changed. */
static bool update_step(struct shapes *shapes, struct step *step)
{
	bool changed = false;

	for_each_inst(inst, step->block->ref) {
		struct shape *known = map_get(&shapes->by_value, inst);
		struct shape shape = LLVMIsAPHINode(inst) ? phi_shape(shapes, step, inst) :
							    instruction_shape(shapes, inst);

		if (!known) {
			known = zalloc(1, sizeof(*known));
			map_put(&shapes->by_value, inst, known);
		}
		shape = join(*known, shape);
		changed |= shape.kind != known->kind || shape.guarded != known->guarded;
		*known = shape;
	}
	step->divergent =
		step->succ[1] &&
		!is_uniform(shape_of(shapes, LLVMGetBasicBlockTerminator(step->block->ref)));
	return changed;
}

struct shapes find_shapes(const struct kernel *kernel, unsigned int width, struct map hoped)
{
	struct shapes shapes = {
		.plan = plan_build(kernel->function),
		.width = width,
		.spans_rows = kernel->x_multiple % width,
		.hoped = hoped,
	};
	bool changed;

	do {
		changed = false;
		for (struct step *step = shapes.plan.steps; step->block; step++)
			changed |= update_step(&shapes, step);
		plan_update(&shapes.plan);
	} while (changed);
	return shapes;
}
