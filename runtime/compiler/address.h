/* SPDX-License-Identifier: MIT */
/* An address as a sum, so that two can be seen to be neighbours. */
#ifndef HALTER_COMPILER_ADDRESS_H
#define HALTER_COMPILER_ADDRESS_H

#include "ir.h"

#define MOST_TERMS 8

struct term {
	LLVMValueRef value;
	int64_t scale;
	bool is_narrow; /* it is a part of the address's widened index */
};

struct address {
	struct term terms[MOST_TERMS];
	unsigned int count; /* more than fit if it is too long a sum */
	int64_t bytes;
	/*
	 * The widening of an index that counts elements, or NULL. That index has the constant
	 * @elements, and it may wrap.
	 */
	LLVMValueRef widened;
	int64_t elements;
};

struct address take_address_apart(LLVMValueRef pointer, uint64_t element_size);

/* Whether @b is a constant number of elements after @a, unless their index wraps in between. */
bool elements_between(const struct address *a, const struct address *b, uint64_t element_size,
		      int64_t *distance);

#endif
