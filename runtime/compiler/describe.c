// SPDX-License-Identifier: MIT
/* What the runtime knows of a kernel, from its signature and the metadata that SPIR gives it. */
#include "records.h"

#include <string.h>

#include "kernel.h"
#include "program.h"

static const char *metadata_string(LLVMValueRef kernel, const char *kind, unsigned int index)
{
	LLVMValueRef value = ir_global_metadata(kernel, kind, index);
	unsigned int length = 0;
	const char *text = value ? LLVMGetMDString(value, &length) : NULL;

	return text ? format("%.*s", length, text) : "";
}

static unsigned int metadata_number(LLVMValueRef kernel, const char *kind, unsigned int index)
{
	LLVMValueRef value = ir_global_metadata(kernel, kind, index);

	return value && LLVMIsAConstantInt(value) ? LLVMConstIntGetZExtValue(value) : 0;
}

unsigned int required_width(LLVMValueRef kernel)
{
	return metadata_number(kernel, "intel_reqd_sub_group_size", 0);
}

static enum halter_arg_kind arg_kind(LLVMTypeRef type, const char *name)
{
	if (LLVMGetTypeKind(type) != LLVMPointerTypeKind)
		return HALTER_ARG_VALUE;
	if (!strcmp(name, "sampler_t"))
		return HALTER_ARG_SAMPLER;
	if (after_prefix(name, "image") && !strchr(name, '*'))
		return HALTER_ARG_IMAGE;
	switch (LLVMGetPointerAddressSpace(type)) {
	case SPACE_LOCAL:
		return HALTER_ARG_LOCAL;
	case SPACE_CONSTANT:
		return HALTER_ARG_CONSTANT;
	default:
		return HALTER_ARG_GLOBAL;
	}
}

uint32_t lay_out_args(LLVMValueRef kernel, struct halter_arg_record *args)
{
	uint32_t size = 0;

	for (unsigned int i = 0; i < LLVMCountParams(kernel); i++) {
		LLVMTypeRef type = ir_byval_type(kernel, i);
		uint64_t align;

		if (!type)
			type = LLVMTypeOf(LLVMGetParam(kernel, i));
		/* A structure's own alignment attribute is not in its type, but shows in its size. */
		args[i].size = ir_size(type);
		align = args[i].size & -args[i].size;
		args[i].offset = round_up(size, align ? MIN(align, HALTER_KERNEL_ALIGN) : 1);
		args[i].kind = arg_kind(type, metadata_string(kernel, "kernel_arg_base_type", i));
		size = args[i].offset + args[i].size;
	}
	return size;
}

static const char *hinted_type(LLVMTypeRef type, bool is_signed)
{
	static const char *const integers[] = { "char", "short", "int", "long" };

	switch (LLVMGetTypeKind(type)) {
	case LLVMVectorTypeKind:
		return format("%s%u", hinted_type(LLVMGetElementType(type), is_signed),
			      LLVMGetVectorSize(type));
	case LLVMIntegerTypeKind:
		return format("%s%s", is_signed ? "" : "u",
			      integers[__builtin_ctzll(ir_size(type)) % ARRAY_SIZE(integers)]);
	default:
		return LLVMPrintTypeToString(type);
	}
}

static const char *attributes(LLVMValueRef kernel)
{
	static const char *const sizes[] = { "reqd_work_group_size", "work_group_size_hint" };
	LLVMValueRef hint = ir_global_metadata(kernel, "vec_type_hint", 0);
	const char *text = "";

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		if (ir_global_metadata(kernel, sizes[i], 0))
			text = format("%s %s(%u,%u,%u)", text, sizes[i],
				      metadata_number(kernel, sizes[i], 0),
				      metadata_number(kernel, sizes[i], 1),
				      metadata_number(kernel, sizes[i], 2));
	if (hint)
		text = format(
			"%s vec_type_hint(%s)", text,
			hinted_type(LLVMTypeOf(hint), metadata_number(kernel, "vec_type_hint", 1)));
	if (required_width(kernel))
		text = format("%s intel_reqd_sub_group_size(%u)", text, required_width(kernel));
	return *text ? text + 1 : text;
}

static uint64_t private_estimate(LLVMValueRef kernel)
{
	struct map reached = reachable_from(kernel);
	uint64_t bytes = 0;

	for_each_function(function, LLVMGetGlobalParent(kernel)) {
		if (!map_get(&reached, function) || LLVMIsDeclaration(function))
			continue;
		for_each_inst(inst, LLVMGetEntryBasicBlock(function))
			if (LLVMIsAAllocaInst(inst) &&
			    LLVMGetTypeKind(LLVMGetAllocatedType(inst)) == LLVMArrayTypeKind)
				bytes += ir_size(LLVMGetAllocatedType(inst));
	}
	return bytes;
}

static void record_arg(LLVMValueRef kernel, unsigned int index, struct halter_arg_record *arg)
{
	const char *qualifiers = metadata_string(kernel, "kernel_arg_type_qual", index);
	const char *access = metadata_string(kernel, "kernel_arg_access_qual", index);
	const char *type =
		arg->kind == HALTER_ARG_IMAGE ? "kernel_arg_base_type" : "kernel_arg_type";
	const char *const strings[] = { metadata_string(kernel, "kernel_arg_name", index),
					metadata_string(kernel, type, index), NULL };

	arg->qualifiers = (strstr(qualifiers, "const") ? HALTER_ARG_CONST : 0) |
			  (strstr(qualifiers, "restrict") ? HALTER_ARG_RESTRICT : 0) |
			  (strstr(qualifiers, "volatile") ? HALTER_ARG_VOLATILE : 0) |
			  (strstr(access, "read") ? HALTER_ARG_READS : 0) |
			  (strstr(access, "write") ? HALTER_ARG_WRITES : 0);
	record_write(HALTER_RECORD_ARG, arg, sizeof(*arg), strings);
}

/* Clang says "true" for OpenCL C 1.x, and at the option's bidding. SPIR-V says nothing. */
static bool may_be_ragged(LLVMValueRef kernel)
{
	static const char key[] = "uniform-work-group-size";
	LLVMAttributeRef uniform =
		LLVMGetStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, key, strlen(key));
	unsigned int length;

	return !uniform || after_prefix(LLVMGetStringAttributeValue(uniform, &length), "false");
}

void record_kernel(LLVMValueRef kernel, bool arg_info)
{
	const char *const strings[] = { ir_name(kernel), attributes(kernel), NULL };
	struct halter_arg_record *args = zalloc(LLVMCountParams(kernel), sizeof(*args));
	struct halter_kernel_record record = {
		.local_bytes = lay_out_locals(kernel).bytes,
		.private_bytes = private_estimate(kernel),
		.arg_count = LLVMCountParams(kernel),
		.arg_bytes = lay_out_args(kernel, args),
		.flags = (arg_info ? HALTER_KERNEL_ARG_INFO : 0) |
			 (may_be_ragged(kernel) ? HALTER_KERNEL_RAGGED : 0),
		.required_width = required_width(kernel),
	};

	for (unsigned int i = 0; i < 3; i++)
		record.required_size[i] = metadata_number(kernel, "reqd_work_group_size", i);
	record_write(HALTER_RECORD_KERNEL, &record, sizeof(record), strings);
	for (unsigned int i = 0; i < record.arg_count; i++)
		record_arg(kernel, i, &args[i]);
}
