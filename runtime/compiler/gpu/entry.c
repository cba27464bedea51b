// SPDX-License-Identifier: MIT
/*
 * Afterwards the function is a kernel of the GPU's, and a block is a work-group. A sub-dispatch is a
 * box of blocks, which starts at its first group.
 */
#include "gpu.h"

#include "../target.h"

static LLVMValueRef field(size_t offset, unsigned int dimension)
{
	LLVMValueRef launch =
		LLVMGetParam(LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir.builder)), 0);

	return load_invariant(ir.i64, launch, offset + dimension * sizeof(uint64_t));
}

static LLVMValueRef declare_entry(size_t arg_bytes)
{
	LLVMValueRef entry = ir_declare(HALTER_GPU_SYMBOL, ir.none, 1, &ir.ptr);
	LLVMTypeRef launch = LLVMArrayType2(ir.i8, sizeof(struct halter_gpu_launch) + arg_bytes);

	LLVMSetFunctionCallConv(entry, LLVMPTXKernelCallConv);
	target_adopt(entry);
	ir_add_attribute(entry, LLVMAttributeFunctionIndex, "convergent", 0);
	ir_add_attribute(entry, LLVMAttributeFunctionIndex, "null_pointer_is_valid", 0);
	ir_add_attribute(entry, 1, "align", 16);
	LLVMAddAttributeAtIndex(entry, 1,
				LLVMCreateTypeAttribute(ir.context,
							LLVMGetEnumAttributeKindForName("byval", 5),
							launch));
	return entry;
}

static void find_group(LLVMValueRef *args)
{
	for (unsigned int i = 0; i < 3; i++) {
		LLVMValueRef block = LLVMBuildZExt(
			ir.builder, ptx_register(format("ctaid.%c", "xyz"[i])), ir.i64, "");

		args[PARAM_GROUP_X + i] =
			LLVMBuildAdd(ir.builder, field(LAUNCH_FIELD(first_group), i), block, "");
	}
}

/* Its size is given at the launch. */
static LLVMValueRef local_memory(void)
{
	LLVMValueRef memory = LLVMAddGlobalInAddressSpace(ir.module, LLVMArrayType2(ir.i8, 0),
							  "halter_local", SPACE_LOCAL);

	LLVMSetAlignment(memory, HALTER_KERNEL_ALIGN);
	return LLVMBuildAddrSpaceCast(ir.builder, ir_field(memory, HALTER_GPU_LOCAL_START), ir.ptr,
				      "");
}

/* The arguments lie in the parameter itself, behind no pointer. */
static void answer_the_item(LLVMValueRef function)
{
	struct list insts = ir_instructions(function);

	for (unsigned int i = 0; i < insts.count; i++) {
		LLVMValueRef inst = insts.item[i];

		ir_before(inst);
		if (ir_calls(inst, LOCAL_ID_PREFIX))
			ir_replace(inst, ptx_register(format("tid.%s",
							     after_prefix(ir_name(ir_callee(inst)),
									  LOCAL_ID_PREFIX))));
		else if (LLVMIsALoadInst(inst) && ir_has_metadata(inst, ARGS_MARK))
			ir_replace(inst, ir_field(own_param(PARAM_DISPATCH),
						  LAUNCH_FIELD(args) - LAUNCH_FIELD(dispatch)));
	}
}

void build_gpu_entry(struct kernel *kernel)
{
	LLVMValueRef entry = declare_entry(kernel->arg_bytes), args[PARAM_COUNT];

	answer_the_item(kernel->function);
	ir_at_end(LLVMAppendBasicBlockInContext(ir.context, entry, "entry"));
	for (unsigned int i = 0; i < PARAM_COUNT; i++)
		args[i] = LLVMConstNull(LLVMTypeOf(LLVMGetParam(kernel->function, i)));
	args[PARAM_DISPATCH] = ir_field(LLVMGetParam(entry, 0), LAUNCH_FIELD(dispatch));
	args[PARAM_LOCAL] = local_memory();
	find_group(args);
	ir_call(kernel->function, args);
	LLVMBuildRetVoid(ir.builder);

	LLVMSetLinkage(kernel->function, LLVMInternalLinkage);
	ir_add_attribute(kernel->function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
	kernel->function = entry;
}
