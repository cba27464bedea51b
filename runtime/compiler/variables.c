// SPDX-License-Identifier: MIT
/*
 * Each kernel is a shared object of its own, so a variable that kernels share cannot lie in one. The
 * runtime places it in device memory, and the kernel reads its address from a table. That also goes
 * for the constants that hold the address of such a variable, or whose address one holds.
 */
#include "kernel.h"

#include "program.h"

static bool is_shared(LLVMValueRef variable)
{
	return ir_space(variable) == SPACE_GLOBAL &&
	       (!LLVMIsGlobalConstant(variable) || LLVMGetLinkage(variable) == LLVMExternalLinkage);
}

static void add(struct map *placed, LLVMValueRef variable);

static void add_operands(struct map *placed, LLVMValueRef constant)
{
	for (int i = 0; i < LLVMGetNumOperands(constant); i++) {
		LLVMValueRef operand = LLVMGetOperand(constant, i);

		if (LLVMIsAGlobalVariable(operand))
			add(placed, operand);
		else if (!LLVMIsAGlobalValue(operand))
			add_operands(placed, operand);
	}
}

static void add_holders(struct map *placed, LLVMValueRef constant)
{
	for_each_use(use, constant) {
		LLVMValueRef user = LLVMGetUser(use);

		if (LLVMIsAGlobalVariable(user))
			add(placed, user);
		else if (LLVMIsAConstant(user) && !LLVMIsAGlobalValue(user))
			add_holders(placed, user);
	}
}

static void add(struct map *placed, LLVMValueRef variable)
{
	if (map_get(placed, variable) || after_prefix(ir_name(variable), "llvm.") ||
	    ir_space(variable) == SPACE_LOCAL)
		return;
	map_put(placed, variable, variable);
	add_operands(placed, variable);
	add_holders(placed, variable);
}

struct list number_variables(void)
{
	struct list variables = {};
	struct map placed = {};

	for_each_variable(variable, ir.module)
		if (is_shared(variable))
			add(&placed, variable);
	for_each_variable(variable, ir.module) {
		LLVMValueRef number = ir_const(ir.i32, variables.count);

		LLVMGlobalEraseMetadata(variable, ir_metadata_kind(VARIABLE_NUMBER));
		if (!map_get(&placed, variable) || LLVMIsDeclaration(variable))
			continue;
		ir_set_metadata(variable, VARIABLE_NUMBER, 1, &number);
		list_add(&variables, variable);
	}
	return variables;
}

void forget_variable_numbers(void)
{
	for_each_variable(variable, ir.module) {
		LLVMGlobalEraseMetadata(variable, ir_metadata_kind(VARIABLE_NUMBER));
		LLVMGlobalEraseMetadata(variable, ir_metadata_kind(VARIABLE_ORIGIN));
	}
}

void mark_variables(unsigned int input)
{
	struct list variables;

	forget_variable_numbers();
	variables = number_variables();
	for (unsigned int i = 0; i < variables.count; i++) {
		LLVMValueRef origin[] = { ir_const(ir.i32, input), ir_const(ir.i32, i) };

		ir_set_metadata(variables.item[i], VARIABLE_ORIGIN, ARRAY_SIZE(origin), origin);
	}
}

void place_variables(struct kernel *kernel)
{
	struct list insts = ir_instructions(kernel->function);
	struct map places = {};
	LLVMValueRef table;

	ir_at_entry(kernel->function);
	table = load_invariant(ir.ptr, own_param(PARAM_DISPATCH), DISPATCH_FIELD(variables));
	for_each_variable(variable, ir.module) {
		LLVMValueRef number = ir_global_metadata(variable, VARIABLE_NUMBER, 0);

		if (number)
			map_put(&places, variable,
				load_invariant(LLVMTypeOf(variable), table,
					       LLVMConstIntGetZExtValue(number) * sizeof(void *)));
	}
	if (places.count)
		ir_move_variables(&insts, &places);
}
