// SPDX-License-Identifier: MIT
/*
 * Afterwards the module holds one function, the code of a work-item, with every call inlined. It
 * takes the kernel's arguments from the dispatch, and its local variables from local memory.
 */
#include "kernel.h"

#include "debug.h"
#include "program.h"
#include "target.h"

#define INLINE_MARK "halter.inline"

LLVMValueRef own_param(enum param index)
{
	return LLVMGetParam(LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir.builder)), index);
}

LLVMValueRef load_invariant(LLVMTypeRef type, LLVMValueRef base, size_t offset)
{
	LLVMValueRef load = LLVMBuildLoad2(ir.builder, type, ir_field(base, offset), "");

	ir_set_metadata(load, "invariant.load", 0, NULL);
	return load;
}

LLVMValueRef dispatch_field(size_t offset, unsigned int dimension)
{
	return load_invariant(ir.i64, own_param(PARAM_DISPATCH),
			      offset + dimension * sizeof(uint64_t));
}

LLVMValueRef kernel_new_function(const char *name)
{
	LLVMTypeRef params[PARAM_COUNT] = {
		ir.ptr, ir.ptr, ir.ptr, ir.ptr, ir.i64, ir.i64, ir.i64, ir.i32, ir.i32,
	};
	LLVMValueRef function = ir_declare(name, ir.none, PARAM_COUNT, params);

	target_adopt(function);
	ir_add_attribute(function, LLVMAttributeFunctionIndex, "null_pointer_is_valid", 0);
	ir_add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
	ir_at_end(LLVMAppendBasicBlockInContext(ir.context, function, "entry"));
	LLVMSetCurrentDebugLocation2(ir.builder, NULL);
	return function;
}

void kernel_replace_function(struct kernel *kernel, LLVMValueRef function)
{
	LLVMDeleteFunction(kernel->function);
	kernel->function = function;
}

/*
 * A barrier lets other work-items at the memory behind a restrict pointer, which LLVM would not
 * expect. The program's calling conventions and wishes about inlining go too.
 */
static void make_plain(LLVMValueRef function_or_call, unsigned int arg_count)
{
	static const char *const wishes[] = { "optnone", "noinline", "noduplicate", "convergent" };

	for (size_t i = 0; i < ARRAY_SIZE(wishes); i++)
		ir_remove_attribute(function_or_call, LLVMAttributeFunctionIndex, wishes[i]);
	for (unsigned int i = 1; i <= arg_count; i++)
		ir_remove_attribute(function_or_call, i, "noalias");
	if (LLVMIsAFunction(function_or_call))
		LLVMSetFunctionCallConv(function_or_call, LLVMCCallConv);
	else
		LLVMSetInstructionCallConv(function_or_call, LLVMCCallConv);
}

static void prepare_to_inline(LLVMValueRef function)
{
	make_plain(function, LLVMCountParams(function));
	if (LLVMIsDeclaration(function))
		return;
	LLVMSetLinkage(function, LLVMInternalLinkage);
	ir_remove_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
	for_each_inst_in(inst, function)
		if (LLVMIsACallInst(inst))
			make_plain(inst, LLVMGetNumArgOperands(inst));
}

static LLVMValueRef fetch_arg(LLVMValueRef source, unsigned int index, LLVMValueRef block,
			      const struct halter_arg_record *arg)
{
	LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(source, index));
	LLVMValueRef offset;

	if (ir_byval_type(source, index))
		return ir_field(block, arg->offset);
	if (arg->kind != HALTER_ARG_LOCAL)
		return load_invariant(type, block, arg->offset);
	offset = load_invariant(ir.i64, block, arg->offset);
	return ir_offset(LLVMBuildAddrSpaceCast(ir.builder, own_param(PARAM_LOCAL), type, ""),
			 offset);
}

static void call_source_kernel(LLVMValueRef source)
{
	unsigned int count = LLVMCountParams(source);
	struct halter_arg_record *layout = zalloc(count, sizeof(*layout));
	LLVMValueRef *args = values_new(count);
	LLVMValueRef size = ir_const(ir.i64, lay_out_args(source, layout));
	LLVMValueRef align = ir_const(ir.i64, HALTER_KERNEL_ALIGN);
	LLVMValueRef block =
		load_invariant(ir.ptr, own_param(PARAM_DISPATCH), DISPATCH_FIELD(args));

	ir_set_metadata(block, ARGS_MARK, 0, NULL);
	/* With these, loads of arguments can leave the loop over work-groups from anywhere. */
	ir_set_metadata(block, "dereferenceable", 1, &size);
	ir_set_metadata(block, "align", 1, &align);
	for (unsigned int i = 0; i < count; i++)
		args[i] = fetch_arg(source, i, block, &layout[i]);
	ir_call(source, args);
	LLVMBuildRetVoid(ir.builder);
}

/* Returns whether @function has any call to inline. */
static bool mark_calls(LLVMValueRef function)
{
	bool found = false;

	for_each_inst_in(inst, function) {
		if (!ir_callee(inst) || LLVMIsDeclaration(ir_callee(inst)))
			continue;
		if (ir_has_metadata(inst, INLINE_MARK))
			die(HALTER_CC_BAD_PROGRAM, "'%s' cannot be inlined",
			    ir_source_name(ir_callee(inst)));
		ir_set_metadata(inst, INLINE_MARK, 0, NULL);
		ir_add_attribute(inst, LLVMAttributeFunctionIndex, "alwaysinline", 0);
		found = true;
	}
	return found;
}

void inline_item(struct kernel *kernel)
{
	LLVMValueRef source = kernel->function;
	struct local_layout locals = lay_out_locals(source);

	for_each_function(function, ir.module)
		if (!LLVMGetIntrinsicID(function))
			prepare_to_inline(function);
	kernel->function = kernel_new_function("halter.item");
	debug_begin(kernel);
	call_source_kernel(source);
	/* From the top down: in LLVM's own order, a chain of calls is copied once for each link. */
	while (mark_calls(kernel->function))
		target_run_passes("always-inline");
	place_locals(kernel, &locals);
	place_variables(kernel);
	target_run_passes("globaldce");
	for_each_variable(variable, ir.module)
		if (ir_space(variable) == SPACE_LOCAL)
			die(HALTER_CC_BAD_PROGRAM,
			    "the address of the local variable '%s' is used as a constant",
			    ir_name(variable));
}
