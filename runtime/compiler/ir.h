/* SPDX-License-Identifier: MIT */
/* What every pass needs on top of LLVM's C API. */
#ifndef HALTER_COMPILER_IR_H
#define HALTER_COMPILER_IR_H

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>

#include "util.h"

/* SPIR's address spaces. On the CPU they are all one. */
enum address_space {
	SPACE_PRIVATE,
	SPACE_GLOBAL,
	SPACE_CONSTANT,
	SPACE_LOCAL,
	SPACE_GENERIC,
};

/* Clang 21 and later give each kernel a twin that has its body. */
#define KERNEL_BODY_PREFIX "__clang_ocl_kern_imp_"

/* The process compiles one module, with one builder. */
struct ir {
	LLVMContextRef context;
	LLVMModuleRef module;
	LLVMBuilderRef builder;
	LLVMTypeRef none, i1, i8, i32, i64, ptr;
};

extern struct ir ir;

#define for_each_function(function, module)                                  \
	for (LLVMValueRef function = LLVMGetFirstFunction(module); function; \
	     function = LLVMGetNextFunction(function))

#define for_each_variable(variable, module)                                \
	for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable; \
	     variable = LLVMGetNextGlobal(variable))

#define for_each_block(block, function)                                         \
	for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; \
	     block = LLVMGetNextBasicBlock(block))

#define for_each_inst(inst, block)                                     \
	for (LLVMValueRef inst = LLVMGetFirstInstruction(block); inst; \
	     inst = LLVMGetNextInstruction(inst))

#define for_each_inst_in(inst, function)                                                \
	for (LLVMValueRef inst = ir_first_from(LLVMGetFirstBasicBlock(function)); inst; \
	     inst = ir_next(inst))

#define for_each_use(use, value) \
	for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))

static inline LLVMValueRef *values_new(size_t count)
{
	return zalloc(count, sizeof(LLVMValueRef));
}

/* Sets up everything in ir but the module. */
void ir_init(void);
/* Makes @bitcode the module. */
void ir_load(struct bytes bitcode);
void ir_verify(enum halter_cc_status status, const char *complaint);

/* These go on into later blocks, and give NULL at the end of the function. */
LLVMValueRef ir_first_from(LLVMBasicBlockRef block);
LLVMValueRef ir_next(LLVMValueRef inst);

/* The instructions of @function as they are now, for a pass that adds or removes some. */
struct list ir_instructions(LLVMValueRef function);

static inline unsigned int ir_space(LLVMValueRef pointer)
{
	return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

static inline bool ir_is_vector(LLVMTypeRef type)
{
	return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

const char *ir_name(LLVMValueRef value);
/* The name as the programmer wrote it, without the mangling of an overloaded function. */
const char *ir_source_name(LLVMValueRef value);
uint64_t ir_size(LLVMTypeRef type);
LLVMTypeRef ir_byval_type(LLVMValueRef function, unsigned int param);
unsigned int ir_metadata_kind(const char *name);
bool ir_has_metadata(LLVMValueRef inst, const char *kind);
/* Operand @index of the metadata @kind of a function or a variable, or NULL. */
LLVMValueRef ir_global_metadata(LLVMValueRef global, const char *kind, unsigned int index);
bool ir_is_division(LLVMValueRef inst);
/* Whether it reads and writes memory in one step. */
bool ir_is_atomic_update(LLVMValueRef inst);
/* Whether it loads what never changes. */
bool ir_is_invariant(LLVMValueRef inst);

/* An access is a load or a store. */
bool ir_is_access(LLVMValueRef inst);
bool ir_is_volatile_or_atomic(LLVMValueRef access);
LLVMValueRef ir_pointer_of(LLVMValueRef access);
LLVMTypeRef ir_accessed_type(LLVMValueRef access);

/* What one index of a getelementptr adds to the address: @scale times the index, and @offset. */
struct gep_step {
	int64_t scale;
	int64_t offset;
};

/* Call it for each @operand from 1 on, in order. It keeps its place in @type. */
struct gep_step ir_gep_step(LLVMValueRef gep, int operand, LLVMTypeRef *type);

/* The function that @inst calls directly, or NULL. */
LLVMValueRef ir_callee(LLVMValueRef inst);
/* Whether @inst calls a function whose name starts with @prefix. */
bool ir_calls(LLVMValueRef inst, const char *prefix);

/* @value, sign-extended or cut to @type, in every element if that is a vector. */
LLVMValueRef ir_const(LLVMTypeRef type, int64_t value);

/* Attaches a node of @count @values to an instruction, a function or a variable. */
void ir_set_metadata(LLVMValueRef inst, const char *kind, unsigned int count,
		     const LLVMValueRef *values);
void ir_add_attribute(LLVMValueRef function_or_call, LLVMAttributeIndex index, const char *name,
		      uint64_t value);
void ir_remove_attribute(LLVMValueRef function_or_call, LLVMAttributeIndex index, const char *name);

LLVMValueRef ir_declare(const char *name, LLVMTypeRef result, unsigned int count,
			LLVMTypeRef *params);
LLVMValueRef ir_intrinsic(const char *name, unsigned int count, LLVMTypeRef *overloads);
/* Marks @function as one whose result depends on its arguments alone. */
void ir_mark_pure(LLVMValueRef function);

/* For the loop whose way back is @branch. @value may be NULL. */
void ir_hint_loop(LLVMValueRef branch, const char *name, LLVMValueRef value);
/* LLVM is neither to unroll nor to vectorise it. */
void ir_keep_loop(LLVMValueRef branch);

void ir_replace(LLVMValueRef inst, LLVMValueRef value);

/*
 * move.c: has @insts use, for each variable that is a key of @places, its value. The builder
 * must be where those are known, and before all other instructions.
 */
void ir_move_variables(const struct list *insts, struct map *places);

/*
 * builder.c: moves what comes before @inst in its block into a new block, which is returned and
 * takes over the predecessors. The builder is left at its end, where a terminator is missing.
 */
LLVMBasicBlockRef ir_split_before(LLVMValueRef inst);

/* builder.c. A new block goes at the end of the builder's function. */
void ir_before(LLVMValueRef inst);
void ir_at_entry(LLVMValueRef function);
void ir_at_end(LLVMBasicBlockRef block);
/* What is built from now on has the source line of @inst. ir_before() does this too. */
void ir_at_line_of(LLVMValueRef inst);
/* @inst, which is in no block, keeps its line. */
void ir_insert(LLVMValueRef inst);
LLVMBasicBlockRef ir_block(const char *name);
/* A stack slot, which mem2reg will turn into SSA form. */
LLVMValueRef ir_variable(LLVMTypeRef type);
LLVMValueRef ir_get(LLVMValueRef variable);
void ir_set(LLVMValueRef variable, LLVMValueRef value);
LLVMValueRef ir_call(LLVMValueRef function, LLVMValueRef *args);
LLVMValueRef ir_splat(LLVMValueRef scalar, unsigned int count);
LLVMValueRef ir_offset(LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef ir_field(LLVMValueRef pointer, uint64_t offset);
LLVMValueRef ir_compare(LLVMIntPredicate predicate, LLVMValueRef left, int64_t right);
/* A branch that nearly always goes to @likely. */
void ir_branch_likely(LLVMValueRef condition, LLVMBasicBlockRef likely, LLVMBasicBlockRef rare);

#endif
