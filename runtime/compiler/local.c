// SPDX-License-Identifier: MIT
/*
 * SPIR makes a kernel's local variables globals, but each running work-group needs its own.
 * Afterwards they are offsets in the group's local memory.
 */
#include "kernel.h"

#include "program.h"

struct local_layout lay_out_locals(LLVMValueRef source_kernel)
{
	struct map reached = reachable_from(source_kernel);
	struct local_layout layout = {};

	for_each_variable(variable, ir.module)
		if (ir_space(variable) == SPACE_LOCAL && map_get(&reached, variable))
			list_add(&layout.variables, variable);

	layout.offset = zalloc(layout.variables.count, sizeof(*layout.offset));
	for (unsigned int i = 0; i < layout.variables.count; i++) {
		LLVMValueRef variable = layout.variables.item[i];
		uint64_t size = ir_size(LLVMGlobalGetValueType(variable));
		/* so that whole vectors do not straddle two lines */
		uint64_t least = size >= CACHE_LINE ? CACHE_LINE : 1;

		layout.offset[i] = round_up(layout.bytes, MAX(LLVMGetAlignment(variable), least));
		layout.bytes = layout.offset[i] + size;
	}
	return layout;
}

void place_locals(struct kernel *kernel, const struct local_layout *layout)
{
	struct list insts = ir_instructions(kernel->function);
	struct map known = {};
	LLVMValueRef base;

	ir_at_entry(kernel->function);
	base = LLVMBuildAddrSpaceCast(ir.builder, LLVMGetParam(kernel->function, PARAM_LOCAL),
				      LLVMPointerTypeInContext(ir.context, SPACE_LOCAL), "");
	for (unsigned int i = 0; i < layout->variables.count; i++)
		map_put(&known, layout->variables.item[i], ir_field(base, layout->offset[i]));
	ir_move_variables(&insts, &known);
}
