// SPDX-License-Identifier: MIT
#include <string.h>

#include "debug.h"
#include "kernel.h"
#include "plan.h"
#include "program.h"
#include "target.h"

#define INSTCOMBINE "instcombine<no-verify-fixpoint>"

/*
 * The code of one work-item. Nothing here widens induction variables, which would halve the lanes
 * of a vector, or threads jumps, which would part work-items that belong together.
 */
#define UNROLL "loop(loop-deletion,loop-unroll-full),sroa,early-cse<memssa>,sccp," INSTCOMBINE
#define SIMPLIFY_ITEM                                                      \
	"function(sroa,early-cse,simplifycfg," INSTCOMBINE ",simplifycfg," \
	"loop-mssa(loop-rotate,licm),simplifycfg," INSTCOMBINE "," UNROLL ",dse,adce,simplifycfg)"

/* Unrolling one loop often makes the indices or the bounds of another constant. */
#define SIMPLIFY_AGAIN "function(" UNROLL ",simplifycfg)"

/* Whatever is left in use here is what barriers have to save. */
#define SIMPLIFY_SUB_GROUP "function(mem2reg,early-cse," INSTCOMBINE ",simplifycfg,adce)"

static void optimise(struct kernel *kernel)
{
	if (debug_is_plain())
		target_run_passes("function(mem2reg,simplifycfg)");
	else
		target_optimise(kernel->width == 1);
}

static const struct pass passes[] = {
	{ "total", make_total, NULL },
	{ "inline", inline_item, NULL },
	{ "pointers", lower_pointer_functions, NULL },
	{ "printf", lower_printf, NULL },
	{ "sub-groups", lower_sub_groups, NULL },
	{ "strips", consider_strips, NULL },
	{ "work-items", lower_work_items, SIMPLIFY_ITEM },
	{ "narrow", narrow_extremes, SIMPLIFY_AGAIN "," NORMALISE_LOOPS },
	{ "width", choose_width, NULL },
	{ "merge", merge_accesses, NULL },
	{ "private", place_private_arrays, NULL },
	{ "lanes", assign_lanes, NORMALISE_LOOPS },
	{ "remarks", remark_on_vectors, NULL },
	{ "vectorise", vectorise, SIMPLIFY_SUB_GROUP },
	{ "local-atomics", lower_local_atomics, NULL },
	{ "barriers", split_at_barriers, NULL },
	{ "entry", build_entry, "always-inline" },
	{ "optimise", optimise, NULL },
	{ "halves", compare_halves_as_floats, NULL },
	{ "masks", widen_masks, "function(adce)" },
	{ "polls", insert_polls, NULL },
	{ "lines", debug_end, NULL },
};

/* A program has no say in what is kept or where it goes: the loader would run some sections. */
static void forget_placement(void)
{
	LLVMValueRef next;

	for (LLVMValueRef variable = LLVMGetFirstGlobal(ir.module); variable; variable = next) {
		next = LLVMGetNextGlobal(variable);
		if (after_prefix(ir_name(variable), "llvm.") && !LLVMGetFirstUse(variable))
			LLVMDeleteGlobal(variable);
		else
			LLVMSetSection(variable, "");
	}
}

void single_out(struct kernel *kernel)
{
	kernel->function = LLVMGetNamedFunction(ir.module, kernel->name);
	if (!kernel->function || !is_kernel(kernel->function))
		die(HALTER_CC_BAD_PROGRAM, "the program has no kernel '%s'", kernel->name);
	for_each_variable(variable, ir.module)
		if (LLVMGetLinkage(variable) == LLVMExternalLinkage && !LLVMIsDeclaration(variable))
			LLVMSetLinkage(variable, LLVMPrivateLinkage);
	LLVMSetLinkage(kernel->function, LLVMExternalLinkage);
	forget_placement();
	kernel->width = required_width(kernel->function) ?: kernel->width;
	target_run_passes("globaldce");
}

void run_pass(const struct pass *pass, struct kernel *kernel)
{
	pass->run(kernel);
	ir_verify(HALTER_CC_FAILED, format("internal fault in the pass '%s'", pass->name));
	if (pass->then)
		target_run_passes(pass->then);
}

struct bytes compile_kernel(struct kernel *kernel, const char *isa_name, const char *dump)
{
	char *remarks = NULL;
	size_t size;

	ir_verify(HALTER_CC_BAD_PROGRAM, "the program's IR is malformed");
	number_variables();
	link_builtins(ir.module);
	target_select(isa_name);
	single_out(kernel);
	if (dump && !strcmp(dump, "remarks"))
		kernel->remarks = open_memstream(&remarks, &size);

	for (const struct pass *pass = passes; pass < passes + ARRAY_SIZE(passes); pass++) {
		run_pass(pass, kernel);
		if (dump && !strcmp(dump, pass->name)) {
			const char *text = kernel->remarks && !fclose(kernel->remarks) ?
						   remarks :
						   LLVMPrintModuleToString(ir.module);

			return (struct bytes){ text, text ? strlen(text) : 0 };
		}
	}
	if (dump && strcmp(dump, "asm") != 0)
		die(HALTER_CC_FAILED, "there is no pass '%s'", dump);
	return dump ? target_assembly() : target_shared_object();
}
