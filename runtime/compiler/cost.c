// SPDX-License-Identifier: MIT
/*
 * What a work-item costs at some width. Vectors lose where the time goes into gathers, into idle
 * lanes, or into taking apart values that already fill a register. A sub-group of several registers
 * wins where one would wait for its own results, until the registers run out. The figures are rough,
 * and in units of one scalar instruction, of which a CPU does three in a cycle.
 */
#include "wide.h"

#include <stdlib.h>

#include "target.h"

#define VECTOR_OPERATION 1.3
#define GATHERED_LANE 3.5
#define SINGLE_LANE 5.0
#define MATHS_CALL 50.0 /* half of which is waiting, that further calls share */
#define BUS_LOCK 40.0
#define SUB_GROUP 6.0
#define SPILL 4.0

/* How long the result of each takes. */
#define INTEGER_DELAY 3.0
#define FLOAT_DELAY 12.0
#define LOAD_DELAY 15.0
#define GATHER_DELAY 70.0

#define CACHE_LINE_COST 6.0
#define LOOP_TRIPS 12.0
/* The share of work-items that take one side of a branch on data. */
#define TAKEN 0.5
/* For each doubling of the width, the slowest lane keeps the rest in a loop this much longer. */
#define IDLE_LANES 0.15

struct estimate {
	const struct shapes *shapes;
	unsigned int width;
};

static bool is_made_in(const struct estimate *e, LLVMValueRef value, const struct loop *loop)
{
	return loop && LLVMIsAInstruction(value) &&
	       loop_holds(loop, plan_step_of(&e->shapes->plan, value)->block);
}

static bool is_vector(const struct estimate *e, LLVMValueRef value)
{
	return e->width > 1 && shape_of(e->shapes, value).kind == SHAPE_VARYING;
}

/* For @lanes values of @type. Masks and addresses mostly count as ints do. */
static double registers(LLVMTypeRef type, unsigned int lanes)
{
	bool as_int = type == ir.i1 || LLVMGetTypeKind(type) == LLVMPointerTypeKind;
	uint64_t bytes = type == ir.none || as_int ? sizeof(int32_t) : ir_size(type);
	uint64_t parts = lanes > 1 ? MAX(part_count(type), 1) : 1;
	uint64_t each = round_up(bytes * lanes / parts, isa->vector_bytes) / isa->vector_bytes;

	return (double)(parts * each);
}

/* In a sub-group each element of an OpenCL vector has registers of its own. */
static bool only_renames(LLVMValueRef inst)
{
	return LLVMIsAExtractElementInst(inst) || LLVMIsAInsertElementInst(inst) ||
	       LLVMIsAShuffleVectorInst(inst);
}

/* Alone in a loop, a work-item does if its neighbours' data is beside its own. */
static bool wastes_cache_lines(const struct estimate *e, LLVMValueRef inst,
			       const struct access *access)
{
	const struct loop *loop = plan_step_of(&e->shapes->plan, inst)->block->loop;

	return access->kind == ACCESS_SPAN && ir_space(access->address) == SPACE_GLOBAL &&
	       is_made_in(e, access->address, loop);
}

static double access_cost(const struct estimate *e, LLVMValueRef inst)
{
	struct access access = classify_access(e->shapes, inst);
	LLVMTypeRef type = ir_accessed_type(inst);
	double whole = registers(type, e->width);
	unsigned int rounds = 32 - __builtin_clz(abs(access.step) | access.count);

	if (e->width == 1)
		return whole + (wastes_cache_lines(e, inst, &access) ? CACHE_LINE_COST : 0);
	switch (access.kind) {
	case ACCESS_SCATTERED:
		return e->width * (LLVMIsALoadInst(inst) ? GATHERED_LANE : SINGLE_LANE) +
		       VECTOR_OPERATION * whole * rounds;
	case ACCESS_EACH_LANE:
		return e->width * SINGLE_LANE * access.count;
	default:
		return VECTOR_OPERATION * whole * rounds + 2 * access.guarded;
	}
}

static double instruction_cost(const struct estimate *e, LLVMValueRef inst)
{
	double whole = registers(LLVMTypeOf(inst), is_vector(e, inst) ? e->width : 1);

	if (LLVMIsAPHINode(inst) || LLVMIsAGetElementPtrInst(inst) || LLVMIsAFreezeInst(inst))
		return 0;
	if (is_uniform(shape_of(e->shapes, inst)))
		return whole;
	if (ir_is_access(inst))
		return access_cost(e, inst);
	if (ir_calls(inst, SLEEF_PREFIX))
		return MATHS_CALL * (1 + whole) / 2;
	if (LLVMIsAAtomicRMWInst(inst) && !is_local_pointer(LLVMGetOperand(inst, 0)))
		return BUS_LOCK * (can_combine(e->shapes, inst) ? 1 : e->width);
	if (!is_vector(e, inst))
		return whole;
	if (ir_is_atomic_update(inst) || (LLVMIsACallInst(inst) && !has_vector_form(inst)))
		return e->width * SINGLE_LANE / 2;
	if (only_renames(inst))
		return 0;
	return VECTOR_OPERATION * whole + SPILL * MAX(whole - isa->registers / 4.0, 0);
}

static double own_delay(const struct estimate *e, LLVMValueRef inst)
{
	if (LLVMIsAPHINode(inst) || LLVMIsAGetElementPtrInst(inst) || only_renames(inst))
		return 0;
	if (!LLVMIsALoadInst(inst))
		return LLVMCanValueUseFastMathFlags(inst) ? FLOAT_DELAY : INTEGER_DELAY;
	if (is_vector(e, inst) && classify_access(e->shapes, inst).kind == ACCESS_SCATTERED)
		return GATHER_DELAY;
	return LOAD_DELAY;
}

/* The longest chain from the phis of a loop's @header round to the same. */
static double loop_delay(const struct estimate *e, const struct step *header)
{
	const struct loop *loop = header->block->loop;
	const struct block *latch = loop->latches.item[0];
	struct map delays = {};
	double longest = 0;

	for (const struct step *step = header; step->block && step->block->loop == loop; step++) {
		for_each_inst(inst, step->block->ref) {
			double *delay = NULL;

			if (step == header && LLVMIsAPHINode(inst) &&
			    shape_of(e->shapes, inst).kind == SHAPE_VARYING)
				delay = zalloc(1, sizeof(*delay));
			for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
				const double *before = map_get(&delays, LLVMGetOperand(inst, i));

				if (!before)
					continue;
				delay = delay ?: zalloc(1, sizeof(*delay));
				*delay = MAX(*delay, *before + own_delay(e, inst));
			}
			if (delay)
				map_put(&delays, inst, delay);
		}
	}
	for_each_inst(phi, header->block->ref) {
		const double *delay =
			LLVMIsAPHINode(phi) ? map_get(&delays, phi_value(phi, latch->ref)) : NULL;

		longest = MAX(longest, delay ? *delay : 0);
	}
	return longest;
}

static double phi_registers(const struct estimate *e, const struct step *step)
{
	double count = 0;

	for_each_inst(inst, step->block->ref)
		if (LLVMIsAPHINode(inst) && is_vector(e, inst))
			count += registers(LLVMTypeOf(inst), e->width);
	return count;
}

/*
 * What a loop keeps from one time round to the next should leave registers to work in. If it loses
 * lanes, that includes a mask and the results of those that have left.
 */
static double with_spills(const struct estimate *e, const struct step *header, double cost)
{
	double kept = phi_registers(e, header);

	if (header->loses_lanes && e->width > 1)
		kept += phi_registers(e, header->exit) + registers(ir.i1, e->width);
	cost *= 1 + MAX(kept - isa->registers, 0) / MAX(kept, 1);
	return cost + SPILL * MAX(kept - isa->registers / 2.0, 0);
}

static bool branches_on_data(const struct estimate *e, const struct step *step)
{
	LLVMValueRef branch = LLVMGetBasicBlockTerminator(step->block->ref);

	return step->divergent &&
	       shape_of(e->shapes, LLVMGetCondition(branch)).kind == SHAPE_VARYING;
}

/* The share of work-items that come to each step. A sub-group comes if any of its lanes does. */
static double *find_shares(const struct estimate *e)
{
	const struct plan *plan = &e->shapes->plan;
	double *shares = zalloc(plan->count, sizeof(*shares));

	shares[0] = 1;
	for (const struct step *step = plan->steps + 1; step->block; step++) {
		shares[step->index] = shares[step->opener->index];
		if (e->width == 1 && !step->same_lanes && branches_on_data(e, step->opener) &&
		    step->block->preds.count == 1 && !plan_leaves_loop(step->opener))
			shares[step->index] *= TAKEN;
	}
	return shares;
}

static double trips(const struct estimate *e, const struct step *header)
{
	return LOOP_TRIPS * (1 + header->loses_lanes * IDLE_LANES * __builtin_ctz(e->width));
}

double cost_at_width(const struct shapes *shapes, unsigned int width)
{
	const struct estimate e = { shapes, width };
	const struct plan *plan = &shapes->plan;
	const double *shares = find_shares(&e);
	/* For the whole function, and for one time round the loop that each step heads. */
	double total = width > 1 ? SUB_GROUP : 1, *rounds = zalloc(plan->count, sizeof(*rounds));

	for (unsigned int i = plan->count - 1; i--;) {
		const struct step *step = &plan->steps[i];
		const struct loop *loop = step->block->loop;
		double cost = 0;

		for_each_inst(inst, step->block->ref)
			cost += shares[i] * instruction_cost(&e, inst);
		if (loop && loop->header == step->block) {
			cost += rounds[i];
			/* The CPU overlaps one work-item's short loop with the next's. */
			if (width > 1 || !step->loses_lanes)
				cost = MAX(cost, shares[i] * loop_delay(&e, step));
			cost = with_spills(&e, step, cost) * trips(&e, step);
			loop = loop->parent;
		}
		*(loop ? &rounds[plan_step(plan, loop->header)->index] : &total) += cost;
	}
	return total / width;
}
