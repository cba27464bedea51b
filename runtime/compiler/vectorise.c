// SPDX-License-Identifier: MIT
/*
 * Turns the code of a work-item into that of a sub-group, by the plan that plan.h describes. This
 * file has the control flow. Masks and phis are variables, which an edge writes for the lanes that
 * take it, and which mem2reg turns back into SSA form.
 */
#include "wide.h"

/* What a step becomes. */
struct place {
	LLVMBasicBlockRef body;
	LLVMBasicBlockRef check; /* goes to the body if any lane is here, and else skips it */
	LLVMValueRef gathered; /* the variable for its mask, unless that is the opener's */
	LLVMValueRef mask;
};

struct flow {
	struct vectoriser v;
	const struct plan *plan;
	struct place *places;
	struct map phis; /* to a struct wide of variables */
	bool is_rare;
};

#define for_each_phi(phi, step)                                                               \
	for (LLVMValueRef phi = (step)->block ? LLVMGetFirstInstruction((step)->block->ref) : \
						NULL;                                         \
	     phi && LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))

static struct place *place_of(const struct flow *flow, const struct step *step)
{
	return &flow->places[step->index];
}

static LLVMTypeRef mask_type(const struct flow *flow)
{
	return LLVMVectorType(ir.i1, flow->v.width);
}

static LLVMValueRef any_lane(const struct flow *flow, LLVMValueRef mask)
{
	return ir_compare(LLVMIntNE, mask_bits(&flow->v, mask), 0);
}

static void declare_phi(struct flow *flow, LLVMValueRef phi)
{
	struct shape shape = shape_of(&flow->v.shapes, phi);
	struct wide *variables = zalloc(1, sizeof(*variables));
	LLVMTypeRef type = LLVMTypeOf(phi);

	map_put(&flow->phis, phi, variables);
	if (shape.kind == SHAPE_STRIDED)
		variables->base = ir_variable(type);
	if (shape.guarded)
		variables->guard = ir_variable(ir.i1);
	if (is_exact(shape))
		return;
	variables->parts = values_new(part_count(type));
	for (unsigned int i = 0; i < part_count(type); i++)
		variables->parts[i] = ir_variable(part_type(&flow->v, type, i));
}

static void read_phi(struct flow *flow, LLVMValueRef phi)
{
	const struct wide *variables = map_get(&flow->phis, phi);
	struct wide *value = wide_define(&flow->v, phi);
	unsigned int count = part_count(LLVMTypeOf(phi));

	value->base = variables->base ? ir_get(variables->base) : NULL;
	value->guard = variables->guard ? ir_get(variables->guard) : NULL;
	if (!variables->parts)
		return;
	value->parts = values_new(count);
	for (unsigned int i = 0; i < count; i++)
		value->parts[i] = ir_get(variables->parts[i]);
}

/* @lanes is NULL if no other lane's value has to be kept. */
static void write_phi(const struct flow *flow, LLVMValueRef phi, LLVMValueRef value,
		      LLVMValueRef lanes)
{
	const struct wide *variables = map_get(&flow->phis, phi);

	if (variables->base)
		ir_set(variables->base, base_of(&flow->v, value));
	if (variables->guard)
		ir_set(variables->guard, guard_of(&flow->v, value));
	for (unsigned int i = 0; variables->parts && i < part_count(LLVMTypeOf(phi)); i++) {
		LLVMValueRef part = part_of(&flow->v, value, i);

		if (lanes)
			part = LLVMBuildSelect(ir.builder, lanes, part, ir_get(variables->parts[i]),
					       "");
		ir_set(variables->parts[i], part);
	}
}

/* Forgets the last time round an enclosing loop. */
static void open_step(const struct flow *flow, const struct step *step)
{
	if (place_of(flow, step)->gathered)
		ir_set(place_of(flow, step)->gathered, LLVMConstNull(mask_type(flow)));
	for_each_phi(phi, step)
		if (step->blends)
			write_phi(flow, phi, LLVMGetPoison(LLVMTypeOf(phi)), NULL);
}

static void send_lanes(const struct flow *flow, const struct step *from, const struct step *to,
		       LLVMValueRef lanes)
{
	LLVMValueRef gathered = place_of(flow, to)->gathered;

	for_each_phi(phi, to)
		write_phi(flow, phi, phi_value(phi, from->block->ref), to->blends ? lanes : NULL);
	if (gathered && is_back_edge(from, to))
		ir_set(gathered, lanes);
	else if (gathered)
		ir_set(gathered, LLVMBuildOr(ir.builder, ir_get(gathered), lanes, ""));
}

static LLVMBasicBlockRef checked_entry(const struct flow *flow, const struct step *step)
{
	return place_of(flow, step)->check ?: place_of(flow, step)->body;
}

static void take_edge(const struct flow *flow, const struct step *from, struct step *to)
{
	const struct step *next =
		is_back_edge(from, to) ? to : plan_next(flow->plan, from, to, NULL);
	LLVMValueRef branch;

	send_lanes(flow, from, to, flow->v.mask);
	branch = LLVMBuildBr(ir.builder,
			     next == to ? place_of(flow, to)->body : checked_entry(flow, next));
	if (flow->is_rare && is_back_edge(from, to))
		ir_keep_loop(branch);
}

static void branch_together(const struct flow *flow, const struct step *step,
			    LLVMValueRef condition)
{
	LLVMBasicBlockRef edges[] = { ir_block("then"), ir_block("else") };

	LLVMBuildCondBr(ir.builder, base_of(&flow->v, condition), edges[0], edges[1]);
	for (unsigned int i = 0; i < 2; i++) {
		ir_at_end(edges[i]);
		take_edge(flow, step, step->succ[i]);
	}
}

static void branch_apart(const struct flow *flow, const struct step *step, LLVMValueRef condition)
{
	/* An idle lane may hold poison, which must not reach a mask. */
	LLVMValueRef taken = LLVMBuildFreeze(ir.builder, part_of(&flow->v, condition, 0), "");
	LLVMValueRef lanes[] = { taken, LLVMBuildNot(ir.builder, taken, "") };
	struct step *const *succ = step->succ;

	for (unsigned int i = 0; i < 2; i++) {
		lanes[i] = LLVMBuildAnd(ir.builder, lanes[i], flow->v.mask, "");
		send_lanes(flow, step, succ[i], lanes[i]);
	}
	for (unsigned int i = 0; i < 2; i++) {
		if (!is_back_edge(step, succ[i]))
			continue;
		LLVMBuildCondBr(ir.builder, any_lane(flow, lanes[i]), place_of(flow, succ[i])->body,
				place_of(flow, succ[!i])->body);
		return;
	}
	LLVMBuildBr(ir.builder, checked_entry(flow, plan_next(flow->plan, step, succ[0], succ[1])));
}

static void emit_step(struct flow *flow, const struct step *step)
{
	LLVMValueRef terminator = LLVMGetBasicBlockTerminator(step->block->ref);
	struct place *place = place_of(flow, step);

	if (place->check) {
		ir_at_end(place->check);
		LLVMBuildCondBr(ir.builder, any_lane(flow, ir_get(place->gathered)), place->body,
				checked_entry(flow, plan_skip(flow->plan, step)));
	}
	ir_at_end(place->body);
	if (place->gathered)
		place->mask = ir_get(place->gathered);
	else if (step->opener)
		place->mask = place_of(flow, step->opener)->mask;
	else
		place->mask = ir_const(mask_type(flow), true);
	flow->v.mask = place->mask;

	for_each_inst(inst, step->block->ref) {
		ir_at_line_of(inst);
		if (LLVMIsAPHINode(inst))
			read_phi(flow, inst);
		else if (inst != terminator)
			widen(&flow->v, inst);
	}
	for (unsigned int i = 0; i < step->opened.count; i++)
		open_step(flow, step->opened.item[i]);
	if (step->divergent)
		branch_apart(flow, step, LLVMGetCondition(terminator));
	else if (step->succ[1])
		branch_together(flow, step, LLVMGetCondition(terminator));
	else
		take_edge(flow, step, step->succ[0]);
}

static void declare_step(struct flow *flow, const struct step *step)
{
	struct place *place = place_of(flow, step);

	if (plan_skip(flow->plan, step))
		place->check = ir_block("check");
	place->body = ir_block("step");
	if (!step->same_lanes || step->loses_lanes)
		place->gathered = ir_variable(mask_type(flow));
	for_each_phi(phi, step)
		declare_phi(flow, phi);
}

/* Starts in the builder's block. */
static void emit_flow(const struct kernel *kernel, struct shapes shapes,
		      LLVMBasicBlockRef start_again, bool is_rare)
{
	struct flow flow = {
		.v = { .shapes = shapes, .width = kernel->width, .start_again = start_again },
		.plan = &flow.v.shapes.plan,
		.places = zalloc(shapes.plan.count, sizeof(*flow.places)),
		.is_rare = is_rare,
	};
	const struct step *step;

	for (unsigned int i = 0; i < PARAM_COUNT; i++)
		wide_define(&flow.v, LLVMGetParam(kernel->function, i))->base = own_param(i);
	for (unsigned int i = 0; i < flow.plan->count; i++)
		declare_step(&flow, &flow.plan->steps[i]);
	LLVMBuildBr(ir.builder, flow.places[0].body);
	for (step = flow.plan->steps; step->block; step++)
		emit_step(&flow, step);
	ir_at_end(place_of(&flow, step)->body);
	LLVMBuildRetVoid(ir.builder);
}

void vectorise(struct kernel *kernel)
{
	struct shapes shapes, hopeful;
	LLVMValueRef function;
	bool has_hope;

	/* With one lane, every value is uniform and the code is right as it stands. */
	if (kernel->width == 1)
		return;
	shapes = find_shapes(kernel, kernel->width, (struct map){});
	hopeful = shapes;
	function = kernel_new_function("halter.sub_group");
	has_hope = find_hopeful_shapes(kernel, &hopeful);
	if (has_hope) {
		LLVMBasicBlockRef start_again = ir_block("start.again");

		emit_flow(kernel, hopeful, start_again, false);
		ir_at_end(start_again);
	}
	emit_flow(kernel, shapes, NULL, has_hope);
	kernel_replace_function(kernel, function);
}
