/* SPDX-License-Identifier: MIT */
/* The passes that take a kernel to PTX. gpu/pipeline.c has their order. */
#ifndef HALTER_COMPILER_GPU_H
#define HALTER_COMPILER_GPU_H

#include "../kernel.h"

/* A GPU's kernel has one parameter, a struct halter_gpu_launch. */
#define LAUNCH_FIELD(name) offsetof(struct halter_gpu_launch, name)

/* Writes a record for each kernel of @program, which has passed its checks and has no builtins. */
void record_gpu_code(LLVMModuleRef program);

/* maths.c */
void loosen_divisions(void);
void use_exponentials(struct kernel *kernel);
void loosen_roots(struct kernel *kernel);

/* libclc.c */
void link_gpu_builtins(void);
void link_libclc(struct kernel *kernel);

void build_gpu_entry(struct kernel *kernel);
void map_address_spaces(struct kernel *kernel);
void lower_gpu_atomics(struct kernel *kernel);
void unroll_tight_loops(struct kernel *kernel);
void insert_gpu_polls(struct kernel *kernel);

/* ptx.c: one instruction. @constraints are as LLVM has them for inline assembly. */
LLVMValueRef ptx_pure(const char *text, const char *constraints, LLVMTypeRef result,
		      unsigned int count, LLVMValueRef *args);
LLVMValueRef ptx_ordered(const char *text, const char *constraints, LLVMTypeRef result,
			 unsigned int count, LLVMValueRef *args);
/* ptx.c: a special register of 32 bits, such as "tid.x". */
LLVMValueRef ptx_register(const char *name);
void ptx_select_target(void);

#endif
