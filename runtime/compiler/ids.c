// SPDX-License-Identifier: MIT
/*
 * In SPIR-V, ids and sizes are vectors in built-in variables, and the translator knows only a few
 * ways to read one. DPC++ takes an element by casting the pointer. So adapt.c shows the translator
 * plain variables, and afterwards each function has a private copy of those, to read as it likes.
 */
#include "program.h"

#include <string.h>

#define DIMENSIONS 3

static LLVMValueRef private_copy(LLVMValueRef input)
{
	const char *name = after_prefix(ir_name(input), INPUT_PREFIX);
	LLVMValueRef function =
		ir_declare(format("%.*s", (int)strcspn(name, "."), name), ir.i64, 1, &ir.i32);
	LLVMTypeRef type = LLVMVectorType(ir.i64, DIMENSIONS);
	LLVMValueRef place = ir_variable(type);

	if (LLVMGlobalGetValueType(input) != type)
		die(HALTER_CC_BAD_PROGRAM, "a built-in variable is not three integers of 64 bits");
	LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
	for (unsigned int i = 0; i < DIMENSIONS; i++) {
		LLVMValueRef dimension = ir_const(ir.i32, i), call = ir_call(function, &dimension);

		LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
		LLVMBuildStore(ir.builder, call, ir_field(place, i * sizeof(uint64_t)));
	}
	return LLVMBuildPointerCast(ir.builder, place, LLVMTypeOf(input), "");
}

/* Lists, once each, the functions whose instructions use @value, alone or in a constant. */
static void find_readers(LLVMValueRef value, struct map *seen, struct list *readers)
{
	for_each_use(use, value) {
		LLVMValueRef user = LLVMGetUser(use), function;

		if (LLVMIsAConstantExpr(user))
			find_readers(user, seen, readers);
		if (!LLVMIsAInstruction(user))
			continue;
		function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
		if (!map_get(seen, function))
			list_add(readers, function);
		map_put(seen, function, function);
	}
}

static void replace_input(LLVMValueRef input)
{
	struct list readers = {};

	find_readers(input, &(struct map){}, &readers);
	for (unsigned int i = 0; i < readers.count; i++) {
		struct list insts = ir_instructions(readers.item[i]);
		unsigned int first = 0;
		struct map places = {};

		/* The inliner takes only the allocas at the very start for those of the frame. */
		while (LLVMIsAAllocaInst(insts.item[first]))
			first++;
		ir_before(insts.item[first]);
		map_put(&places, input, private_copy(input));
		ir_move_variables(&insts, &places);
	}
	LLVMReplaceAllUsesWith(input, LLVMConstNull(LLVMTypeOf(input)));
	LLVMDeleteGlobal(input);
}

void define_id_variables(void)
{
	struct list inputs = {};

	for_each_variable(variable, ir.module)
		if (after_prefix(ir_name(variable), INPUT_PREFIX))
			list_add(&inputs, variable);
	for (unsigned int i = 0; i < inputs.count; i++)
		replace_input(inputs.item[i]);
}
