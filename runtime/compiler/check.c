// SPDX-License-Identifier: MIT
/*
 * A kernel becomes one function in which every cycle is a loop that can be polled. So whatever
 * cannot be inlined is refused, and here, because machine code is made only at the first enqueue.
 */
#include "program.h"

#include "kernel.h"

struct walk {
	struct map seen;
	struct map active; /* the functions on the path from the kernel */
	bool quiet;
	bool may_import;
	bool failed;
};

static void refuse(struct walk *walk, LLVMValueRef value, const char *complaint)
{
	walk->failed = true;
	if (!walk->quiet)
		log_error("'%s' %s", ir_source_name(value), complaint);
}

static bool is_provided(LLVMValueRef function)
{
	return LLVMGetIntrinsicID(function) || is_work_item_function(ir_name(function)) ||
	       is_pointer_function(ir_name(function)) || is_sub_group_function(function) ||
	       is_printf(function) || after_prefix(ir_name(function), SLEEF_PREFIX);
}

bool is_import(LLVMValueRef global)
{
	return LLVMIsDeclaration(global) && LLVMGetFirstUse(global) &&
	       !(LLVMIsAFunction(global) && is_provided(global));
}

static void visit(struct walk *walk, LLVMValueRef value);

static void visit_operands(struct walk *walk, LLVMValueRef user)
{
	for (int i = 0; i < LLVMGetNumOperands(user); i++)
		if (LLVMIsAConstant(LLVMGetOperand(user, i)))
			visit(walk, LLVMGetOperand(user, i));
}

static void visit_instruction(struct walk *walk, LLVMValueRef function, LLVMValueRef inst)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);

	if (opcode == LLVMCallBr ||
	    (opcode == LLVMCall && LLVMIsAInlineAsm(LLVMGetCalledValue(inst))))
		refuse(walk, function, "holds inline assembly, which is not supported");
	else if (opcode == LLVMIndirectBr || (opcode == LLVMCall && !ir_callee(inst)))
		refuse(walk, function, "calls or jumps through a pointer, which OpenCL C forbids");
	else if (opcode == LLVMCall &&
		 LLVMGetCalledFunctionType(inst) != LLVMGlobalGetValueType(ir_callee(inst)))
		refuse(walk, ir_callee(inst), "is called with other types than it is defined with");
	else if (opcode == LLVMAlloca && !LLVMIsAConstantInt(LLVMGetOperand(inst, 0)))
		refuse(walk, function, "has an array of variable size, which OpenCL C forbids");
	visit_operands(walk, inst);
}

static void visit_function(struct walk *walk, LLVMValueRef function)
{
	if (LLVMIsDeclaration(function)) {
		if (!walk->may_import && is_import(function))
			refuse(walk, function, "is called, but no such function is defined");
		return;
	}
	map_put(&walk->active, function, function);
	for_each_inst_in(inst, function)
		visit_instruction(walk, function, inst);
	map_put(&walk->active, function, NULL);
}

static void visit(struct walk *walk, LLVMValueRef value)
{
	if (map_get(&walk->active, value)) {
		map_put(&walk->active, value, NULL);
		refuse(walk, value, "is recursive, which OpenCL C forbids");
	}
	if (map_get(&walk->seen, value) || LLVMIsABlockAddress(value))
		return;
	map_put(&walk->seen, value, value);

	if (LLVMIsAFunction(value))
		visit_function(walk, value);
	else if (LLVMIsAGlobalVariable(value) && LLVMIsDeclaration(value) && !walk->may_import)
		refuse(walk, value, "is used, but no such variable is defined");
	else
		visit_operands(walk, value);
}

/* The dynamic loader would run this, where nothing could stop or contain it. */
static bool has_code_for_the_loader(LLVMModuleRef module)
{
	size_t length;

	LLVMGetModuleInlineAsm(module, &length);
	if (length)
		log_error("the program holds assembly, which is not supported");
	else if (LLVMGetNamedGlobal(module, "llvm.global_ctors") ||
		 LLVMGetNamedGlobal(module, "llvm.global_dtors") || LLVMGetFirstGlobalIFunc(module))
		log_error("the program has a constructor, a destructor or a resolver, "
			  "which OpenCL C forbids");
	else
		return false;
	return true;
}

bool check_program(LLVMModuleRef module, bool may_import)
{
	struct walk walk = { .may_import = may_import, .failed = has_code_for_the_loader(module) };

	for_each_function(function, module) {
		unsigned int width = required_width(function);

		if (!is_kernel(function))
			continue;
		if (width > MAX_WIDTH || width & (width - 1))
			refuse(&walk, function,
			       "requires a sub-group size that is not a power of two up to 64");
		visit(&walk, function);
	}
	return !walk.failed;
}

struct map reachable_from(LLVMValueRef kernel)
{
	struct walk walk = { .quiet = true };

	visit(&walk, kernel);
	return walk.seen;
}
