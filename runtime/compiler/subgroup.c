// SPDX-License-Identifier: MIT
/*
 * A kernel that can see its sub-groups has their size fixed here, whatever the CPU and the local
 * size, since the API has told the application. Afterwards its questions about them are answered,
 * and LLVM knows to leave calls across lanes where they stand.
 */
#include "kernel.h"

#include <string.h>

/* The value of the attribute "memory" for memory(inaccessiblemem: readwrite). */
#define OWN_MEMORY_ONLY (3 << 2)

static LLVMValueRef lane(const struct kernel *kernel)
{
	return lane_index();
}

static LLVMValueRef sub_group(const struct kernel *kernel)
{
	return LLVMGetParam(kernel->function, PARAM_SUB_GROUP);
}

static LLVMValueRef width(const struct kernel *kernel)
{
	return ir_const(ir.i32, kernel->width);
}

static const struct query {
	const char *name;
	LLVMValueRef (*value)(const struct kernel *kernel);
} queries[] = {
	{ "_Z22get_sub_group_local_idv", lane },
	{ "_Z16get_sub_group_idv", sub_group },
	{ "_Z22get_max_sub_group_sizev", width },
};

static const struct query *find_query(LLVMValueRef function)
{
	for (size_t i = 0; function && i < ARRAY_SIZE(queries); i++)
		if (!strcmp(ir_name(function), queries[i].name))
			return &queries[i];
	return NULL;
}

bool is_sub_group_function(LLVMValueRef function)
{
	return find_query(function) || is_across_function(function);
}

/* The result depends on which lanes make the call, so no two calls are alike. */
void pin_across_function(LLVMValueRef function)
{
	static const char *const names[] = { "convergent", "nomerge", "nounwind", "willreturn" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		ir_add_attribute(function, LLVMAttributeFunctionIndex, names[i], 0);
	ir_add_attribute(function, LLVMAttributeFunctionIndex, "memory", OWN_MEMORY_ONLY);
}

void lower_sub_groups(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function);

	for (unsigned int i = 0; i < insts.count; i++) {
		LLVMValueRef inst = insts.item[i], callee = ir_callee(inst);

		if (!is_sub_group_function(callee))
			continue;
		kernel->sees_sub_groups = true;
		kernel->width = kernel->width ?: HALTER_SUB_GROUP_SIZE;
		ir_before(inst);
		if (find_query(callee))
			ir_replace(inst, find_query(callee)->value(kernel));
		else if (kernel->width == 1)
			ir_replace(inst, across_one_lane(inst));
		else
			pin_across_function(callee);
	}
}
