// SPDX-License-Identifier: MIT
#include "address.h"

/* A constant beyond this is no neighbour's distance, and the sums must not overflow. */
#define MOST_CONSTANT (1 << 24)

static void add_term(struct address *address, struct term term)
{
	if (address->count < MOST_TERMS)
		address->terms[address->count] = term;
	address->count++;
}

static bool is_sum(LLVMValueRef value)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(value);

	return opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(value));
}

static void add_index(struct address *address, struct term term, unsigned int depth)
{
	int64_t constant = LLVMIsAConstantInt(term.value) ? LLVMConstIntGetSExtValue(term.value) :
							    MOST_CONSTANT;

	if (constant > -MOST_CONSTANT && constant < MOST_CONSTANT && term.scale < MOST_CONSTANT) {
		if (term.is_narrow)
			address->elements += constant;
		else
			address->bytes += constant * term.scale;
	} else if (depth && is_sum(term.value)) {
		for (int i = 0; i < 2; i++)
			add_index(address,
				  (struct term){ LLVMGetOperand(term.value, i), term.scale,
						 term.is_narrow },
				  depth - 1);
	} else {
		add_term(address, term);
	}
}

static void add_indices(struct address *address, LLVMValueRef gep, uint64_t element_size)
{
	LLVMTypeRef type = NULL;

	for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
		struct gep_step step = ir_gep_step(gep, i, &type);
		struct term term = { LLVMGetOperand(gep, i), step.scale, false };

		address->bytes += step.offset;
		if ((LLVMIsASExtInst(term.value) || LLVMIsAZExtInst(term.value)) &&
		    !address->widened && step.scale == (int64_t)element_size &&
		    LLVMTypeOf(LLVMGetOperand(term.value, 0)) == ir.i32 &&
		    LLVMTypeOf(term.value) == ir.i64) {
			address->widened = term.value;
			term = (struct term){ LLVMGetOperand(term.value, 0), step.scale, true };
		}
		if (step.scale)
			add_index(address, term,
				  term.is_narrow || LLVMTypeOf(term.value) == ir.i64 ? 3 : 0);
	}
}

struct address take_address_apart(LLVMValueRef pointer, uint64_t element_size)
{
	struct address address = {};

	for (; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0))
		add_indices(&address, pointer, element_size);
	add_term(&address, (struct term){ pointer, 1, false });
	return address;
}

static unsigned int times_in(const struct address *address, const struct term *term)
{
	unsigned int times = 0;

	for (const struct term *t = address->terms; t < address->terms + address->count; t++)
		times += t->value == term->value && t->scale == term->scale &&
			 t->is_narrow == term->is_narrow;
	return times;
}

bool elements_between(const struct address *a, const struct address *b, uint64_t element_size,
		      int64_t *distance)
{
	int64_t bytes = b->bytes - a->bytes;

	if (a->count != b->count || a->count > MOST_TERMS || !a->widened != !b->widened)
		return false;
	for (unsigned int i = 0; i < a->count; i++)
		if (times_in(a, &a->terms[i]) != times_in(b, &a->terms[i]))
			return false;
	if (!a->widened) {
		*distance = bytes / (int64_t)element_size;
		return !(bytes % (int64_t)element_size);
	}
	*distance = b->elements - a->elements;
	return !bytes &&
	       LLVMGetInstructionOpcode(a->widened) == LLVMGetInstructionOpcode(b->widened);
}
