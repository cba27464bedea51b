/* SPDX-License-Identifier: MIT */
/* A load or a store while it is being vectorised. */
#ifndef HALTER_COMPILER_ACCESS_H
#define HALTER_COMPILER_ACCESS_H

#include "wide.h"

struct operation {
	const struct vectoriser *v;
	struct access access;
	unsigned int size, align; /* of an element */
	LLVMValueRef *stored; /* NULL for a load */
	LLVMValueRef *loaded;
};

/* Calls one of the intrinsics llvm.masked.*. For a load, @value is what idle lanes get. */
LLVMValueRef call_masked(const struct operation *op, const char *name, LLVMValueRef value,
			 LLVMValueRef address, LLVMValueRef mask);

/* scatter.c: with an address for each lane. The code of the second is short, and not fast. */
void access_scattered(const struct operation *op);
void access_rarely(const struct operation *op);

#endif
