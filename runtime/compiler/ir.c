// SPDX-License-Identifier: MIT
#include "ir.h"

#include <ctype.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

struct ir ir;

static void log_diagnostic(LLVMDiagnosticInfoRef info, void *unused)
{
	const char *text = LLVMGetDiagInfoDescription(info);

	/* target_adopt() asks for this warning. */
	if (LLVMGetDiagInfoSeverity(info) == LLVMDSError || strstr(text, "stack frame size"))
		die(HALTER_CC_BAD_PROGRAM, "%s", text);
}

void ir_verify(enum halter_cc_status status, const char *complaint)
{
	char *message;

	if (LLVMVerifyModule(ir.module, LLVMReturnStatusAction, &message))
		die(status, "%s: %s", complaint, message);
}

void ir_init(void)
{
	ir.context = LLVMContextCreate();
	LLVMContextSetDiagnosticHandler(ir.context, log_diagnostic, NULL);
	ir.builder = LLVMCreateBuilderInContext(ir.context);
	ir.none = LLVMVoidTypeInContext(ir.context);
	ir.i1 = LLVMInt1TypeInContext(ir.context);
	ir.i8 = LLVMInt8TypeInContext(ir.context);
	ir.i32 = LLVMInt32TypeInContext(ir.context);
	ir.i64 = LLVMInt64TypeInContext(ir.context);
	ir.ptr = LLVMPointerTypeInContext(ir.context, SPACE_PRIVATE);
}

void ir_load(struct bytes bitcode)
{
	LLVMMemoryBufferRef buffer;

	buffer = LLVMCreateMemoryBufferWithMemoryRange(bitcode.data, bitcode.size, "program", 0);
	if (LLVMParseBitcodeInContext2(ir.context, buffer, &ir.module))
		die(HALTER_CC_BAD_PROGRAM, "the program's IR cannot be read");
}

LLVMValueRef ir_first_from(LLVMBasicBlockRef block)
{
	while (block && !LLVMGetFirstInstruction(block))
		block = LLVMGetNextBasicBlock(block);
	return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef ir_next(LLVMValueRef inst)
{
	LLVMValueRef next = LLVMGetNextInstruction(inst);

	return next ?: ir_first_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(inst)));
}

struct list ir_instructions(LLVMValueRef function)
{
	struct list list = {};

	for_each_inst_in(inst, function)
		list_add(&list, inst);
	return list;
}

const char *ir_name(LLVMValueRef value)
{
	size_t length;
	const char *name = LLVMGetValueName2(value, &length);

	return length ? name : "";
}

const char *ir_source_name(LLVMValueRef value)
{
	const char *name = ir_name(value), *rest = after_prefix(name, KERNEL_BODY_PREFIX);
	char *end;
	int length;

	if (rest)
		return rest;
	rest = after_prefix(name, "_Z");
	if (!rest || !isdigit((unsigned char)*rest))
		return name;
	length = (int)strtol(rest, &end, 10);
	return format("%.*s", length, end);
}

uint64_t ir_size(LLVMTypeRef type)
{
	return LLVMABISizeOfType(LLVMGetModuleDataLayout(ir.module), type);
}

static unsigned int attribute_kind(const char *name)
{
	return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMTypeRef ir_byval_type(LLVMValueRef function, unsigned int param)
{
	LLVMAttributeRef byval =
		LLVMGetEnumAttributeAtIndex(function, param + 1, attribute_kind("byval"));

	return byval ? LLVMGetTypeAttributeValue(byval) : NULL;
}

unsigned int ir_metadata_kind(const char *name)
{
	return LLVMGetMDKindIDInContext(ir.context, name, strlen(name));
}

bool ir_has_metadata(LLVMValueRef inst, const char *kind)
{
	return LLVMGetMetadata(inst, ir_metadata_kind(kind));
}

LLVMValueRef ir_global_metadata(LLVMValueRef global, const char *kind, unsigned int index)
{
	size_t count;
	LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);

	for (size_t i = 0; i < count; i++) {
		LLVMValueRef node;

		if (LLVMValueMetadataEntriesGetKind(entries, i) != ir_metadata_kind(kind))
			continue;
		node = LLVMMetadataAsValue(ir.context,
					   LLVMValueMetadataEntriesGetMetadata(entries, i));
		return index < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, index) : NULL;
	}
	return NULL;
}

bool ir_is_division(LLVMValueRef inst)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);

	return opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem;
}

bool ir_is_atomic_update(LLVMValueRef inst)
{
	return LLVMIsAAtomicRMWInst(inst) || LLVMIsAAtomicCmpXchgInst(inst);
}

bool ir_is_invariant(LLVMValueRef inst)
{
	return ir_has_metadata(inst, "invariant.load");
}

bool ir_is_access(LLVMValueRef inst)
{
	return LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst);
}

bool ir_is_volatile_or_atomic(LLVMValueRef access)
{
	return LLVMGetVolatile(access) || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic;
}

LLVMValueRef ir_pointer_of(LLVMValueRef access)
{
	return LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
}

LLVMTypeRef ir_accessed_type(LLVMValueRef access)
{
	return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
}

struct gep_step ir_gep_step(LLVMValueRef gep, int operand, LLVMTypeRef *type)
{
	LLVMTypeRef outer = *type;
	unsigned int field;

	if (operand == 1 || LLVMGetTypeKind(outer) != LLVMStructTypeKind) {
		*type = operand == 1 ? LLVMGetGEPSourceElementType(gep) : LLVMGetElementType(outer);
		return (struct gep_step){ .scale = (int64_t)ir_size(*type) };
	}
	field = LLVMConstIntGetZExtValue(LLVMGetOperand(gep, operand));
	*type = LLVMStructGetTypeAtIndex(outer, field);
	return (struct gep_step){ .offset = (int64_t)LLVMOffsetOfElement(
					  LLVMGetModuleDataLayout(ir.module), outer, field) };
}

LLVMValueRef ir_callee(LLVMValueRef inst)
{
	return LLVMIsACallInst(inst) ? LLVMIsAFunction(LLVMGetCalledValue(inst)) : NULL;
}

bool ir_calls(LLVMValueRef inst, const char *prefix)
{
	LLVMValueRef callee = ir_callee(inst);

	return callee && after_prefix(ir_name(callee), prefix);
}

LLVMValueRef ir_const(LLVMTypeRef type, int64_t value)
{
	unsigned int count, unused_bits;
	LLVMValueRef *elements;

	if (!ir_is_vector(type)) {
		unused_bits = 64 - MIN(LLVMGetIntTypeWidth(type), 64);
		return LLVMConstInt(type, (uint64_t)value << unused_bits >> unused_bits,
				    !unused_bits);
	}
	count = LLVMGetVectorSize(type);
	elements = values_new(count);
	for (unsigned int i = 0; i < count; i++)
		elements[i] = ir_const(LLVMGetElementType(type), value);
	return LLVMConstVector(elements, count);
}

void ir_set_metadata(LLVMValueRef inst, const char *kind, unsigned int count,
		     const LLVMValueRef *values)
{
	LLVMMetadataRef *operands = zalloc(count, sizeof(LLVMMetadataRef)), node;

	for (unsigned int i = 0; i < count; i++)
		operands[i] = LLVMValueAsMetadata(values[i]);
	node = LLVMMDNodeInContext2(ir.context, operands, count);
	if (LLVMIsAInstruction(inst))
		LLVMSetMetadata(inst, ir_metadata_kind(kind),
				LLVMMetadataAsValue(ir.context, node));
	else
		LLVMGlobalSetMetadata(inst, ir_metadata_kind(kind), node);
}

void ir_add_attribute(LLVMValueRef function_or_call, LLVMAttributeIndex index, const char *name,
		      uint64_t value)
{
	LLVMAttributeRef attribute =
		LLVMCreateEnumAttribute(ir.context, attribute_kind(name), value);

	if (LLVMIsAFunction(function_or_call))
		LLVMAddAttributeAtIndex(function_or_call, index, attribute);
	else
		LLVMAddCallSiteAttribute(function_or_call, index, attribute);
}

void ir_remove_attribute(LLVMValueRef function_or_call, LLVMAttributeIndex index, const char *name)
{
	if (LLVMIsAFunction(function_or_call))
		LLVMRemoveEnumAttributeAtIndex(function_or_call, index, attribute_kind(name));
	else
		LLVMRemoveCallSiteEnumAttribute(function_or_call, index, attribute_kind(name));
}

LLVMValueRef ir_declare(const char *name, LLVMTypeRef result, unsigned int count,
			LLVMTypeRef *params)
{
	LLVMValueRef function = LLVMGetNamedFunction(ir.module, name);

	if (function)
		return function;
	function = LLVMAddFunction(ir.module, name, LLVMFunctionType(result, params, count, false));
	ir_add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
	return function;
}

LLVMValueRef ir_intrinsic(const char *name, unsigned int count, LLVMTypeRef *overloads)
{
	return LLVMGetIntrinsicDeclaration(ir.module, LLVMLookupIntrinsicID(name, strlen(name)),
					   overloads, count);
}

void ir_mark_pure(LLVMValueRef function)
{
	static const char *const names[] = { "memory", "willreturn", "nosync", "speculatable" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		ir_add_attribute(function, LLVMAttributeFunctionIndex, names[i], 0);
}

void ir_replace(LLVMValueRef inst, LLVMValueRef value)
{
	if (value)
		LLVMReplaceAllUsesWith(inst, value);
	LLVMInstructionEraseFromParent(inst);
}

void ir_hint_loop(LLVMValueRef branch, const char *name, LLVMValueRef value)
{
	LLVMMetadataRef hint[] = { LLVMMDStringInContext2(ir.context, name, strlen(name)),
				   value ? LLVMValueAsMetadata(value) : NULL };
	LLVMMetadataRef operands[] = { LLVMTemporaryMDNode(ir.context, NULL, 0),
				       LLVMMDNodeInContext2(ir.context, hint, value ? 2 : 1) };
	LLVMMetadataRef loop = LLVMMDNodeInContext2(ir.context, operands, ARRAY_SIZE(operands));

	/* It must refer to itself. */
	LLVMMetadataReplaceAllUsesWith(operands[0], loop);
	LLVMSetMetadata(branch, ir_metadata_kind("llvm.loop"),
			LLVMMetadataAsValue(ir.context, loop));
}

void ir_keep_loop(LLVMValueRef branch)
{
	ir_hint_loop(branch, "llvm.loop.disable_nonforced", NULL);
}
