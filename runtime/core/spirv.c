// SPDX-License-Identifier: MIT
#include "core/spirv.h"

#include <string.h>

#include <spirv/unified1/spirv.h>

#define WORD sizeof(uint32_t)
#define HEADER_WORDS 5

/* Compilers mark modules with newer versions than they need, so the translator gets to try those. */
#define NEWEST_MINOR 6

struct instruction {
	const char *module;
	size_t end; /* of the module, in words */
	size_t at, length;
	uint32_t opcode;
};

/* Word @index of the instruction, or 0 if it has none. No id is 0. */
static uint32_t word(const struct instruction *inst, size_t index)
{
	uint32_t value = 0;

	if (index < inst->length)
		memcpy(&value, inst->module + (inst->at + index) * WORD, WORD);
	return value;
}

/* The header, as if it were an instruction. */
static struct instruction start(const void *module, size_t size)
{
	return (struct instruction){ .module = module, .end = size / WORD, .length = HEADER_WORDS };
}

/* Returns false at the end, and at an instruction that is not whole. */
static bool advance(struct instruction *inst)
{
	inst->at += inst->length;
	if (inst->at == inst->end)
		return false;
	inst->opcode = word(inst, 0) & SpvOpCodeMask;
	inst->length = word(inst, 0) >> SpvWordCountShift;
	return inst->length && inst->length <= inst->end - inst->at;
}

bool core_is_spirv(const void *data, size_t size)
{
	struct instruction header = start(data, size);

	return size >= WORD && word(&header, 0) == SpvMagicNumber;
}

const char *core_spirv_check(const void *module, size_t size)
{
	struct instruction inst = start(module, size);
	uint32_t addressing = SpvAddressingModelLogical, model = SpvMemoryModelSimple;

	if (size < HEADER_WORDS * WORD || !core_is_spirv(module, size))
		return "it does not start as little-endian SPIR-V does";
	if (word(&inst, 1) >> 16 != 1 || (uint8_t)(word(&inst, 1) >> 8) > NEWEST_MINOR)
		return "it is of a newer version of SPIR-V than Halter reads";
	while (advance(&inst)) {
		if (inst.opcode == SpvOpMemoryModel) {
			addressing = word(&inst, 1);
			model = word(&inst, 2);
		}
	}
	if (size % WORD || inst.at != inst.end)
		return "it is cut short or damaged";
	if (model != SpvMemoryModelOpenCL)
		return "it is not for OpenCL's memory model";
	if (addressing != SpvAddressingModelPhysical64)
		return "its addresses do not have 64 bits";
	return NULL;
}

static bool is_boolean(const struct instruction *inst)
{
	return inst->opcode == SpvOpSpecConstantTrue || inst->opcode == SpvOpSpecConstantFalse;
}

/* Moves @decoration on to the next that gives @id to a constant, and finds that. */
static bool next_constant(struct instruction *decoration, uint32_t id, struct instruction *constant)
{
	while (advance(decoration) && decoration->opcode != SpvOpFunction) {
		if (decoration->opcode != SpvOpDecorate || decoration->length != 4 ||
		    word(decoration, 2) != SpvDecorationSpecId || word(decoration, 3) != id)
			continue;
		for (*constant = *decoration; advance(constant);) {
			if ((is_boolean(constant) || constant->opcode == SpvOpSpecConstant) &&
			    word(constant, 2) == word(decoration, 1))
				return true;
		}
	}
	return false;
}

/* Returns 0 if its type is not a number that its words hold. */
static size_t size_of(const struct instruction *constant, bool *is_signed)
{
	struct instruction type = start(constant->module, constant->end * WORD);

	*is_signed = false;
	if (is_boolean(constant))
		return 1;
	while (advance(&type)) {
		size_t size = word(&type, 2) / 8, length = 3 + (size + WORD - 1) / WORD;

		if ((type.opcode != SpvOpTypeInt && type.opcode != SpvOpTypeFloat) ||
		    word(&type, 1) != word(constant, 1))
			continue;
		*is_signed = type.opcode == SpvOpTypeInt && word(&type, 3);
		return size <= sizeof(uint64_t) && constant->length == length ? size : 0;
	}
	return 0;
}

size_t core_spirv_constant_size(const void *module, size_t size, uint32_t id)
{
	struct instruction decoration = start(module, size), constant;
	bool is_signed;

	return next_constant(&decoration, id, &constant) ? size_of(&constant, &is_signed) : 0;
}

static void set_value(char *words, const struct instruction *constant, const char *value,
		      size_t size)
{
	bool is_signed;

	if (size_of(constant, &is_signed) != size)
		return;
	if (is_boolean(constant)) {
		uint16_t opcode = *value ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse;

		memcpy(words, &opcode, sizeof(opcode));
		return;
	}
	memset(words + 3 * WORD, is_signed && value[size - 1] & 0x80 ? 0xff : 0, WORD);
	memcpy(words + 3 * WORD, value, size);
}

/* Several constants may have one id. */
void core_spirv_set_constant(void *module, size_t size, uint32_t id, const void *value)
{
	size_t value_size = core_spirv_constant_size(module, size, id);
	struct instruction decoration = start(module, size), constant;

	while (value_size && next_constant(&decoration, id, &constant))
		set_value((char *)module + constant.at * WORD, &constant, value, value_size);
}
