// SPDX-License-Identifier: MIT
/* The answer of "halter-cc build": the program as portable IR, and all that the runtime asks of it. */
#include "program.h"

#include <llvm-c/BitWriter.h>
#include <string.h>
#include <unistd.h>

#include "debug.h"
#include "gpu/gpu.h"
#include "records.h"

/* Named metadata, so that a program binary remembers -cl-kernel-arg-info. */
#define ARG_INFO_MARK "halter.arg_info"

static const char *const kinds[] = {
	[HALTER_PROGRAM_EXECUTABLE] = "executable",
	[HALTER_PROGRAM_OBJECT] = "object",
	[HALTER_PROGRAM_LIBRARY] = "library",
};

static struct list globals(void)
{
	struct list list = {};

	for_each_function(function, ir.module)
		list_add(&list, function);
	for_each_variable(variable, ir.module)
		list_add(&list, variable);
	return list;
}

static bool is_export(LLVMValueRef global)
{
	return !LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage &&
	       !(LLVMIsAFunction(global) && is_kernel(global)) &&
	       !after_prefix(ir_name(global), KERNEL_BODY_PREFIX);
}

static struct list record_symbols(enum halter_record_type type, bool (*belongs)(LLVMValueRef))
{
	struct list all = globals(), names = {};

	for (unsigned int i = 0; i < all.count; i++) {
		if (!belongs(all.item[i]))
			continue;
		record_write(type, NULL, 0, (const char *[]){ ir_name(all.item[i]), NULL });
		list_add(&names, ir_name(all.item[i]));
	}
	return names;
}

static uint32_t choose_kind(const char *make, const struct list *imports)
{
	for (uint32_t kind = 0; kind < ARRAY_SIZE(kinds); kind++)
		if (!strcmp(make, kinds[kind]))
			return kind;
	if (strcmp(make, "either") != 0)
		die(HALTER_CC_FAILED, "cannot make '%s'", make);
	for (unsigned int i = 0; i < imports->count; i++)
		log_error("'%s' is not defined, so no kernel can run until the module is linked",
			  (const char *)imports->item[i]);
	return imports->count ? HALTER_PROGRAM_OBJECT : HALTER_PROGRAM_EXECUTABLE;
}

static void record_ir(void)
{
	LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(ir.module);

	record_write(HALTER_RECORD_IR, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode),
		     NULL);
}

void build_program(const char *make, const struct options *options)
{
	struct list variables, imports;
	LLVMModuleRef for_gpu;
	uint32_t kind;

	if (options->arg_info)
		LLVMGetOrInsertNamedMetadata(ir.module, ARG_INFO_MARK, strlen(ARG_INFO_MARK));
	if (options->lines && options->unoptimised)
		debug_set_plain();
	variables = number_variables();
	record_variables(&variables);
	forget_variable_numbers();
	record_ir();
	record_symbols(HALTER_RECORD_EXPORT, is_export);
	for_gpu = options->for_gpu ? LLVMCloneModule(ir.module) : NULL;

	link_builtins(ir.module);
	imports = record_symbols(HALTER_RECORD_IMPORT, is_import);
	kind = choose_kind(make, &imports);
	record_write(HALTER_RECORD_KIND, &kind, sizeof(kind), NULL);
	if (!check_program(ir.module, kind != HALTER_PROGRAM_EXECUTABLE) || !check_sizes(ir.module))
		_exit(HALTER_CC_BAD_PROGRAM);
	for_each_function(function, ir.module)
		if (is_kernel(function))
			record_kernel(function, LLVMGetNamedMetadata(ir.module, ARG_INFO_MARK,
								     strlen(ARG_INFO_MARK)));
	if (for_gpu && kind == HALTER_PROGRAM_EXECUTABLE)
		record_gpu_code(for_gpu);
}
