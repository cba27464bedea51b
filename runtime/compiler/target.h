/* SPDX-License-Identifier: MIT */
/* All that the compiler knows about the CPU. */
#ifndef HALTER_COMPILER_TARGET_H
#define HALTER_COMPILER_TARGET_H

#include <llvm-c/TargetMachine.h>

#include "ir.h"

struct isa {
	const char *name;
	const char *cpu; /* LLVM's name for it */
	const char *tune; /* and for the CPU whose timings it assumes */
	const char *sleef; /* the suffix of SLEEF's entry points */
	const char *features; /* beyond those of @cpu */
	unsigned int vector_bytes;
	unsigned int registers; /* for vectors */
	bool masks_words; /* it has gathers, and masked loads and stores, of 4 and 8 bytes */
	bool masks_all; /* it has registers for masks, which cost nothing on any access; and scatters */
};

/* Each directory of runtime/arch/ has these in its target.c. The last set has no name. */
extern const char arch_triple[];
extern const struct isa arch_isas[];
void arch_load_back_end(void);

extern const struct isa *isa;

/* Both set isa, and make ir.module one for it. The first finds one of the CPU's. */
void target_select(const char *name);
void target_use(const char *triple, const struct isa *chosen, LLVMCodeModel model);

/* Gives @function the attributes that code for this CPU needs. */
void target_adopt(LLVMValueRef function);

/* Runs LLVM's passes, named as for opt. */
void target_run_passes(const char *pipeline);
/* Runs all that LLVM has. It may look for vectors within a work-item too. */
void target_optimise(bool make_vectors);

struct bytes target_assembly(void);
struct bytes target_shared_object(void);

#endif
