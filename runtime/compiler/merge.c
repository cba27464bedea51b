// SPDX-License-Identifier: MIT
/*
 * A work-item that has a record or a row to itself would cost a gather or a scatter for each element.
 * Afterwards its neighbouring elements are one access, which the vectoriser transposes.
 *
 * Neighbours by a 32-bit index are far apart if it wraps. A sub-group in which it might does the
 * accesses one by one.
 */
#include "address.h"

#include <stdlib.h>

#include "shape.h"

#define MOST_ELEMENTS 8
/* How many accesses back a neighbour is looked for. */
#define WINDOW 32

struct member {
	LLVMValueRef inst;
	struct address address;
	LLVMTypeRef type;
	unsigned int epoch; /* accesses of one epoch may move past each other */
	bool is_taken;
};

bool is_worth_merging(const struct shapes *shapes, LLVMValueRef inst)
{
	struct access access;

	if (!ir_is_access(inst))
		return false;
	access = classify_access(shapes, inst);
	return access.count == 1 && ir_space(access.address) != SPACE_PRIVATE &&
	       !ir_is_vector(ir_accessed_type(inst)) &&
	       (access.kind == ACCESS_SCATTERED || abs(access.step) > 1) &&
	       LLVMGetTypeKind(access.element) != LLVMPointerTypeKind;
}

static LLVMValueRef in_no_lane(LLVMValueRef condition)
{
	LLVMValueRef ballot = ir_declare(ACROSS_PREFIX "ballot", ir.i64, 1, &ir.i1);

	pin_across_function(ballot);
	return ir_compare(LLVMIntEQ, ir_call(ballot, &condition), 0);
}

/* Neighbours in the order of their addresses. They are done where @run[@anchor] stands. */
struct run {
	struct member *members[MOST_ELEMENTS];
	unsigned int count, anchor;
};

static LLVMValueRef index_of(const struct run *run, unsigned int element)
{
	return LLVMBuildAdd(ir.builder,
			    LLVMGetOperand(run->members[run->anchor]->address.widened, 0),
			    ir_const(ir.i32, (int64_t)element - run->anchor), "");
}

/* @whole has the elements to store, or is NULL. Returns those that were loaded. */
static LLVMValueRef access_together(const struct run *run, LLVMValueRef whole)
{
	const struct member *anchor = run->members[run->anchor];
	LLVMValueRef pointer =
		ir_field(ir_pointer_of(anchor->inst), -(run->anchor * ir_size(anchor->type)));
	LLVMValueRef access =
		whole ? LLVMBuildStore(ir.builder, whole, pointer) :
			LLVMBuildLoad2(ir.builder, LLVMVectorType(anchor->type, run->count),
				       pointer, "");

	LLVMSetAlignment(access, MIN(LLVMGetAlignment(anchor->inst), ir_size(anchor->type)));
	return access;
}

static LLVMValueRef access_apart(const struct run *run, LLVMValueRef whole)
{
	const struct member *anchor = run->members[run->anchor];
	LLVMValueRef loaded = LLVMGetPoison(LLVMVectorType(anchor->type, run->count));
	LLVMValueRef widened = anchor->address.widened;
	LLVMBuilderRef b = ir.builder;

	for (unsigned int i = 0; i < run->count; i++) {
		LLVMValueRef element = ir_const(ir.i32, i), at;

		at = LLVMBuildCast(b, LLVMGetInstructionOpcode(widened), index_of(run, i), ir.i64,
				   "");
		at = LLVMBuildSub(b, at, widened, "");
		at = LLVMBuildGEP2(b, anchor->type, ir_pointer_of(anchor->inst), &at, 1, "");
		at = whole ? LLVMBuildStore(b, LLVMBuildExtractElement(b, whole, element, ""), at) :
			     LLVMBuildLoad2(b, anchor->type, at, "");
		LLVMSetAlignment(at, LLVMGetAlignment(run->members[i]->inst));
		if (!whole)
			loaded = LLVMBuildInsertElement(b, loaded, at, element, "");
	}
	return loaded;
}

static LLVMValueRef access_either_way(const struct run *run, LLVMValueRef whole)
{
	const struct member *anchor = run->members[run->anchor];
	bool is_signed = LLVMIsASExtInst(anchor->address.widened);
	LLVMBasicBlockRef ways[] = { ir_block("together"), ir_block(RARE_BLOCK) };
	LLVMValueRef results[2], wraps, phi;

	ir_split_before(anchor->inst);
	wraps = ir_compare(is_signed ? LLVMIntSGT : LLVMIntUGT, index_of(run, 0),
			   (int64_t)(UINT32_MAX >> is_signed) - (run->count - 1));
	ir_branch_likely(in_no_lane(wraps), ways[0], ways[1]);
	for (unsigned int i = 0; i < 2; i++) {
		ir_at_end(ways[i]);
		results[i] = i ? access_apart(run, whole) : access_together(run, whole);
		LLVMBuildBr(ir.builder, LLVMGetInstructionParent(anchor->inst));
	}
	ir_before(anchor->inst);
	if (whole)
		return NULL;
	phi = LLVMBuildPhi(ir.builder, LLVMTypeOf(results[0]), "");
	LLVMAddIncoming(phi, results, ways, 2);
	return phi;
}

static void merge(const struct run *run)
{
	const struct member *anchor = run->members[run->anchor];
	LLVMValueRef whole = NULL, loaded, elements[MOST_ELEMENTS] = {};

	ir_before(anchor->inst);
	for (unsigned int i = 0; LLVMIsAStoreInst(anchor->inst) && i < run->count; i++)
		whole = LLVMBuildInsertElement(
			ir.builder,
			whole ?: LLVMGetPoison(LLVMVectorType(anchor->type, run->count)),
			LLVMGetOperand(run->members[i]->inst, 0), ir_const(ir.i32, i), "");
	loaded = anchor->address.widened ? access_either_way(run, whole) :
					   access_together(run, whole);
	for (unsigned int i = 0; !whole && i < run->count; i++)
		elements[i] = LLVMBuildExtractElement(ir.builder, loaded, ir_const(ir.i32, i), "");
	for (unsigned int i = 0; i < run->count; i++) {
		ir_replace(run->members[i]->inst, elements[i]);
		run->members[i]->is_taken = true;
	}
}

static struct member *neighbour(const struct list *members, unsigned int of, int64_t wanted)
{
	const struct member *own = members->item[of];

	for (unsigned int i = of - MIN(of, WINDOW); i < MIN(members->count, of + WINDOW); i++) {
		struct member *other = members->item[i];
		int64_t distance;

		if (!other->is_taken && other->epoch == own->epoch && other->type == own->type &&
		    LLVMGetInstructionOpcode(other->inst) == LLVMGetInstructionOpcode(own->inst) &&
		    elements_between(&own->address, &other->address, ir_size(own->type),
				     &distance) &&
		    distance == wanted)
			return other;
	}
	return NULL;
}

/* Loads go up to the first of them, and stores down to the last. @members is one array. */
static void merge_from(const struct list *members, unsigned int first)
{
	struct run run = { .members = { members->item[first] }, .count = 1 };
	bool is_store = LLVMIsAStoreInst(run.members[0]->inst);
	unsigned int most = ir_size(run.members[0]->type) < sizeof(int32_t) ? 4 : MOST_ELEMENTS;

	while (run.count < most && (run.members[run.count] = neighbour(members, first, run.count)))
		run.count++;
	if (run.count > 4 && run.count < MOST_ELEMENTS)
		run.count = 4;
	for (unsigned int i = 1; i < run.count; i++)
		if ((run.members[i] > run.members[run.anchor]) == is_store)
			run.anchor = i;
	if (run.count > 1)
		merge(&run);
}

static bool touches_memory(LLVMValueRef inst)
{
	if (LLVMIsACallInst(inst))
		return !has_vector_form(inst) && !ir_calls(inst, LOCAL_ID_PREFIX);
	return ir_is_access(inst) || ir_is_atomic_update(inst) || LLVMIsAFenceInst(inst);
}

/* One buffer may be both a global and a constant argument. */
static bool may_overlap(unsigned int a, unsigned int b)
{
	if (a == b || a == SPACE_GENERIC || b == SPACE_GENERIC)
		return true;
	return MIN(a, b) == SPACE_GLOBAL && MAX(a, b) == SPACE_CONSTANT;
}

/* Whether @inst keeps @last, and those of its epoch, from moving past it. */
static bool is_in_the_way(LLVMValueRef inst, const struct member *last)
{
	bool is_access = ir_is_access(inst);
	unsigned int spaces[] = { ir_space(ir_pointer_of(last->inst)),
				  is_access ? ir_space(ir_pointer_of(inst)) : SPACE_GENERIC };

	if (ir_is_invariant(inst))
		return false;
	if (!is_access || ir_is_volatile_or_atomic(inst))
		return true;
	if (LLVMIsALoadInst(inst) && LLVMIsALoadInst(last->inst))
		return false;
	return may_overlap(spaces[0], spaces[1]);
}

/* Stores of one epoch are at known distances, and none is where another is. */
static bool is_beside_all(const struct list *members, const struct member *member)
{
	for (unsigned int i = members->count; i-- && members->count - i <= WINDOW;) {
		const struct member *other = members->item[i];
		int64_t distance;

		if (other->epoch != member->epoch)
			return true;
		if (other->type != member->type ||
		    !elements_between(&other->address, &member->address, ir_size(member->type),
				      &distance) ||
		    !distance)
			return false;
	}
	return members->count <= WINDOW;
}

static struct list find_members(const struct shapes *shapes, const struct list *insts,
				LLVMOpcode opcode, unsigned int space)
{
	struct member *member = zalloc(insts->count, sizeof(*member));
	struct list members = {};
	unsigned int epoch = 0;

	for (unsigned int i = 0; i < insts->count; i++) {
		LLVMValueRef inst = insts->item[i];

		if (LLVMGetInstructionOpcode(inst) != opcode || !is_worth_merging(shapes, inst) ||
		    ir_space(ir_pointer_of(inst)) != space) {
			epoch += members.count && is_in_the_way(inst, member - 1);
			continue;
		}
		member->inst = inst;
		member->type = ir_accessed_type(inst);
		member->address = take_address_apart(ir_pointer_of(inst), ir_size(member->type));
		member->epoch = epoch;
		if (opcode == LLVMStore && !is_beside_all(&members, member))
			member->epoch = ++epoch;
		list_add(&members, member++);
	}
	return members;
}

/* All are found before any is merged, which leaves instructions that have no shape. */
void merge_accesses(struct kernel *kernel)
{
	struct list found = {};
	struct shapes shapes;

	if (kernel->width == 1)
		return;
	shapes = find_shapes(kernel, kernel->width, (struct map){});
	if (unroll_rows(&shapes))
		shapes = find_shapes(kernel, kernel->width, (struct map){});
	for_each_block(block, kernel->function) {
		struct list insts = {};

		for_each_inst(inst, block)
			if (touches_memory(inst))
				list_add(&insts, inst);
		for (unsigned int i = 0; insts.count > 1 && i < 2 * SPACE_GENERIC; i++) {
			struct list *members = zalloc(1, sizeof(*members));

			*members = find_members(&shapes, &insts, i % 2 ? LLVMStore : LLVMLoad,
						SPACE_GLOBAL + i / 2);
			list_add(&found, members);
		}
	}
	for (unsigned int k = 0; k < found.count; k++) {
		const struct list *members = found.item[k];

		for (unsigned int i = 0; i < members->count; i++)
			if (!((struct member *)members->item[i])->is_taken)
				merge_from(members, i);
	}
}
