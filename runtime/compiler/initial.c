// SPDX-License-Identifier: MIT
/* The initial values of the variables that the runtime places, as bytes and addresses. */
#include "records.h"

#include <string.h>

#include "program.h"

struct image {
	LLVMValueRef variable;
	uint32_t number;
	struct halter_contents_record *contents;
	uint64_t used; /* all from here on is zeros */
};

static _Noreturn void unsupported(const struct image *image)
{
	die(HALTER_CC_BAD_PROGRAM, "the initial value of '%s' is not one that a device can compute",
	    ir_name(image->variable));
}

static uint64_t number_in(LLVMValueRef variable, const char *kind, unsigned int index)
{
	LLVMValueRef number = ir_global_metadata(variable, kind, index);

	return number ? LLVMConstIntGetZExtValue(number) : HALTER_NO_INPUT;
}

/* Returns the variable that @value points into, or NULL for a plain number. Adds to @addend. */
static LLVMValueRef evaluate(const struct image *image, LLVMValueRef value, uint64_t *addend)
{
	LLVMTypeRef type = NULL;
	LLVMOpcode opcode;

	if (LLVMIsAGlobalVariable(value))
		return value;
	if (LLVMIsAConstantInt(value))
		*addend += LLVMConstIntGetZExtValue(value);
	if (LLVMIsAConstantInt(value) || LLVMIsNull(value))
		return NULL;
	if (!LLVMIsAConstantExpr(value))
		unsupported(image);
	opcode = LLVMGetConstOpcode(value);
	for (int i = 1; i < LLVMGetNumOperands(value); i++) {
		LLVMValueRef operand = LLVMGetOperand(value, i);
		struct gep_step step = { .scale = opcode == LLVMSub ? -1 : 1 };

		if (!LLVMIsAConstantInt(operand) ||
		    (opcode != LLVMGetElementPtr && opcode != LLVMAdd && opcode != LLVMSub))
			unsupported(image);
		if (opcode == LLVMGetElementPtr)
			step = ir_gep_step(value, i, &type);
		*addend += (uint64_t)step.scale * LLVMConstIntGetSExtValue(operand) + step.offset;
	}
	return evaluate(image, LLVMGetOperand(value, 0), addend);
}

static void put_scalar(struct image *image, uint64_t offset, LLVMValueRef value)
{
	uint64_t size = ir_size(LLVMTypeOf(value)), bits = 0;
	LLVMValueRef target;

	if (LLVMIsAConstantFP(value))
		value = LLVMConstBitCast(value, LLVMIntTypeInContext(ir.context, 8 * size));
	target = evaluate(image, value, &bits);
	if (size > sizeof(bits) || (target && size != sizeof(bits)))
		unsupported(image);
	if (!target) {
		memcpy(image->contents->bytes + offset, &bits, size);
		image->used = MAX(image->used, offset + size);
	} else if (!LLVMIsDeclaration(target)) {
		struct halter_pointer_record record = {
			.variable = image->number,
			.target = number_in(target, VARIABLE_NUMBER, 0),
			.offset = offset,
			.addend = (int64_t)bits,
		};

		if (ir_space(target) == SPACE_LOCAL)
			unsupported(image);
		record_write(HALTER_RECORD_POINTER, &record, sizeof(record), NULL);
	}
}

static void put(struct image *image, uint64_t offset, LLVMValueRef value)
{
	LLVMTypeRef type = LLVMTypeOf(value);
	LLVMTypeKind kind = LLVMGetTypeKind(type);
	LLVMValueRef member;

	if (LLVMIsNull(value) || LLVMIsUndef(value))
		return;
	if (kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind) {
		put_scalar(image, offset, value);
		return;
	}
	for (unsigned int i = 0; (member = LLVMGetAggregateElement(value, i)); i++)
		put(image,
		    offset + (kind == LLVMStructTypeKind ?
				      LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir.module), type,
							  i) :
				      i * ir_size(LLVMTypeOf(member))),
		    member);
}

static void record_contents(LLVMValueRef variable, uint32_t number)
{
	LLVMValueRef value = LLVMGetInitializer(variable);
	struct image image = { .variable = variable, .number = number };

	if (LLVMIsNull(value))
		return;
	image.contents = zalloc(1, sizeof(*image.contents) + ir_size(LLVMTypeOf(value)));
	image.contents->variable = number;
	put(&image, 0, value);
	record_write(HALTER_RECORD_CONTENTS, image.contents, sizeof(*image.contents) + image.used,
		     NULL);
}

void record_variables(const struct list *variables)
{
	for (unsigned int i = 0; i < variables->count; i++) {
		LLVMValueRef variable = variables->item[i];
		struct halter_variable_record record = {
			.size = ir_size(LLVMGlobalGetValueType(variable)),
			.align = LLVMGetAlignment(variable),
			.is_global = ir_space(variable) == SPACE_GLOBAL,
			.input = number_in(variable, VARIABLE_ORIGIN, 0),
			.input_number = number_in(variable, VARIABLE_ORIGIN, 1),
		};

		record_write(HALTER_RECORD_VARIABLE, &record, sizeof(record),
			     (const char *[]){ ir_name(variable), NULL });
	}
	for (unsigned int i = 0; i < variables->count; i++)
		record_contents(variables->item[i], i);
}
