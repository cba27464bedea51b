// SPDX-License-Identifier: MIT
/*
 * A GPU runs work-items side by side by itself, and has barriers. So the code of one work-item is the
 * kernel, and it serves any local size. It is made with the build, which can then refuse what a GPU
 * lacks, and it goes into the program binary.
 */
#include "gpu.h"

#include <llvm-c/DebugInfo.h>

#include "../polls.h"
#include "../program.h"
#include "../records.h"
#include "../target.h"

/* The back end would make a loop of bytes, with no poll, of any longer copy or fill. */
#define LONGEST_BULK 127
#define PIECE_BYTES 64

static void cut_bulk(struct kernel *kernel)
{
	cut_bulk_work(kernel->function, LONGEST_BULK, PIECE_BYTES);
	cut_bulk_work(kernel->function, LONGEST_BULK, 1);
}

static const struct pass passes[] = {
	{ "total", make_total, NULL },
	{ "inline", inline_item, NULL },
	{ "work-items", lower_work_items, NULL },
	{ "entry", build_gpu_entry, "always-inline,function(sroa,early-cse),globaldce" },
	{ "spaces", map_address_spaces, NULL },
	{ "exponentials", use_exponentials, NULL },
	{ "libclc", link_libclc, "always-inline,globaldce" },
	/* libclc's tables would be in constant memory, which serves one address at a time. */
	{ "spaces", map_address_spaces, "function(infer-address-spaces),default<O2>" },
	{ "unroll", unroll_tight_loops, "function(loop-unroll<no-partial;no-runtime;no-peeling>)" },
	/* The driver may share a loop's counter among work-items that came in at different places. */
	{ "roots", loosen_roots, "function(lower-switch,fix-irreducible)" },
	{ "bulk", cut_bulk, NULL },
	{ "polls", insert_gpu_polls, NULL },
	{ "atomics", lower_gpu_atomics, "function(mem2reg,adce)" },
};

static const char *what_a_gpu_lacks(LLVMValueRef kernel)
{
	struct halter_arg_record *args = zalloc(LLVMCountParams(kernel), sizeof(*args));
	struct map reached = reachable_from(kernel);

	if (lay_out_args(kernel, args) > HALTER_GPU_MAX_ARG_BYTES)
		return format("more than %d bytes of arguments", HALTER_GPU_MAX_ARG_BYTES);
	for (unsigned int i = 0; i < LLVMCountParams(kernel); i++)
		if (args[i].kind == HALTER_ARG_IMAGE || args[i].kind == HALTER_ARG_SAMPLER)
			return "images or samplers";
	if (required_width(kernel))
		return "a size of sub-groups";
	for_each_variable(variable, ir.module)
		if (map_get(&reached, variable) && ir_global_metadata(variable, VARIABLE_NUMBER, 0))
			return "a program-scope variable";
	for_each_function(function, ir.module) {
		if (!map_get(&reached, function))
			continue;
		if (is_printf(function))
			return "printf";
		if (is_sub_group_function(function))
			return "sub-group or work-group functions";
		if (is_pointer_function(ir_name(function)))
			return "samplers, or asks for a pointer's address space";
	}
	return NULL;
}

static void record_ptx(LLVMModuleRef whole, LLVMValueRef source)
{
	struct halter_arg_record *args = zalloc(LLVMCountParams(source), sizeof(*args));
	struct kernel kernel = { .name = ir_name(source), .x_multiple = 1, .width = 1 };
	struct bytes ptx;

	ir.module = whole;
	if (what_a_gpu_lacks(source))
		die(HALTER_CC_BAD_PROGRAM,
		    "kernel '%s' has %s, which Halter does not offer on a GPU", kernel.name,
		    what_a_gpu_lacks(source));
	kernel.arg_bytes = lay_out_args(source, args);
	ir.module = LLVMCloneModule(whole);
	single_out(&kernel);
	/* The entry point takes a name that the program may have used. */
	for_each_variable(variable, ir.module)
		LLVMSetValueName2(variable, "", 0);
	LLVMSetValueName2(kernel.function, "", 0);
	for (const struct pass *pass = passes; pass < passes + ARRAY_SIZE(passes); pass++)
		run_pass(pass, &kernel);
	ptx = target_assembly();
	record_write(
		HALTER_RECORD_PTX, NULL, 0,
		(const char *[]){ kernel.name, format("%.*s", (int)ptx.size, ptx.data), NULL });
}

void record_gpu_code(LLVMModuleRef program)
{
	ir.module = program;
	LLVMStripModuleDebugInfo(program);
	number_variables();
	loosen_divisions();
	link_gpu_builtins();
	ptx_select_target();
	for_each_function(function, program)
		if (is_kernel(function))
			record_ptx(program, function);
}
