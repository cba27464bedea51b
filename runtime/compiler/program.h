/* SPDX-License-Identifier: MIT */
/* Steps on a whole program, before any kernel is singled out. */
#ifndef HALTER_COMPILER_PROGRAM_H
#define HALTER_COMPILER_PROGRAM_H

#include "ir.h"
#include "options.h"

/* frontend.c: OpenCL C to spir64 bitcode. It records what the result depends on. */
struct bytes compile_source(struct bytes source, const struct options *options);

/* text.c: @source as clang is to see it. Its lines are those of the file @path, if not NULL. */
struct bytes prepare_text(struct bytes source, const char *path);

/* headers.c: has later sources find @text as @name. */
void embed_header(struct options *options, const char *name, struct bytes text);
/* headers.c: tells clang of them. */
void add_header_args(const struct options *options, struct list *argv);
#define EMBEDDED_DIRECTORY "/(embedded)"

/* spirv.c: SPIR-V to spir64 bitcode. */
struct bytes translate_spirv(struct bytes module);

/* adapt.c: edits @module for the translator. */
struct bytes adapt_spirv(struct bytes module);

/* ids.c: defines the variables whose names are this and the function that gives an element. */
#define INPUT_PREFIX "halter.input."
void define_id_variables(void);

/* opaque.c: makes plain pointers of the module's images, samplers and events. */
void lower_opaque_types(void);

/* inputs.c: makes the module of a stream of HALTER_INPUT_* records, or of a lone source. */
void load_inputs(struct bytes stream, struct options *options);
void load_source(struct bytes source, const struct options *options);

/* variables.c: finds and numbers those of the module's variables that the runtime places. */
struct list number_variables(void);
/* variables.c: has each remember its number, and that it came from @input. */
void mark_variables(unsigned int input);
void forget_variable_numbers(void);

/* Metadata of a variable. */
#define VARIABLE_NUMBER "halter.variable"
#define VARIABLE_ORIGIN "halter.origin"

/* build.c: checks and describes the module, as what halter-cc's --make takes. */
void build_program(const char *make, const struct options *options);

/* library.c: links in the builtins that @module uses. */
void link_builtins(LLVMModuleRef module);

/* check.c: whether @global is used, and neither the module nor the compiler defines it. */
bool is_import(LLVMValueRef global);

/* check.c: logs all that keeps a kernel of @module from running, and returns whether none is. */
bool check_program(LLVMModuleRef module, bool may_import);

/* size.c: the same for the limits on a kernel's size. @module has passed check_program(). */
bool check_sizes(LLVMModuleRef module);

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
