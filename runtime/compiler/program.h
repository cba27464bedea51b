/* SPDX-License-Identifier: MIT */
/* Steps on a whole program, before any kernel is singled out. */
#ifndef HALTER_COMPILER_PROGRAM_H
#define HALTER_COMPILER_PROGRAM_H

#include "ir.h"
#include "options.h"

/* frontend.c: OpenCL C to spir64 bitcode. It records what the result depends on. */
struct bytes compile_source(struct bytes source, const struct options *options);

/* library.c: links in the builtins that @module uses. */
void link_builtins(LLVMModuleRef module);

/* check.c: logs all that keeps a kernel of @module from running, and returns whether none is. */
bool check_program(LLVMModuleRef module);

/* check.c: the functions and variables that @kernel can reach, as keys. */
struct map reachable_from(LLVMValueRef kernel);

/* describe.c: where each argument of @kernel lies in the argument block. Returns its size. */
uint32_t lay_out_args(LLVMValueRef kernel, struct halter_arg_record *args);

/* describe.c: the sub-group size that an attribute of @kernel asks for, or 0. */
unsigned int required_width(LLVMValueRef kernel);

static inline bool is_kernel(LLVMValueRef function)
{
	return LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv &&
	       !LLVMIsDeclaration(function);
}

#endif
