/* SPDX-License-Identifier: MIT */
/* All that the compiler knows about the CPU. */
#ifndef HALTER_COMPILER_TARGET_H
#define HALTER_COMPILER_TARGET_H

#include "ir.h"

struct isa {
	const char *name;
	const char *cpu; /* LLVM's name for it */
	const char *sleef; /* the suffix of SLEEF's entry points */
	unsigned int vector_bytes;
	unsigned int masked_bytes; /* the smallest element of a masked load or store, or 0 */
};

extern const struct isa *isa;

/* Sets isa, and makes ir.module one for it. */
void target_select(const char *name);

/* Gives @function the attributes that code for this CPU needs. */
void target_adopt(LLVMValueRef function);

/* Runs LLVM's passes, named as for opt. */
void target_run_passes(const char *pipeline);

struct bytes target_assembly(void);
struct bytes target_shared_object(void);

#endif
