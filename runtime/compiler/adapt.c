// SPDX-License-Identifier: MIT
/*
 * A module may be from a compiler that is years newer than the translator. This edits what the
 * translator would give up on, or lose.
 *
 * Non-semantic instructions, which hold debug information, are left out.
 *
 * A variable that the host may access, by a name of its own, is exported under that name.
 *
 * A barrier's memory scope, which in an unoptimised module is no constant, becomes its execution
 * scope. No scope asks more of a CPU than another.
 *
 * A composite that is made of values, a sum with its carry and a product with its high half are
 * spelled out in simpler instructions.
 *
 * The built-in variables of ids and sizes become imports, which ids.c defines.
 */
#include "program.h"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/OpenCL.std.h>
#include <spirv/unified1/spirv.h>
#include <string.h>

#define WORD sizeof(uint32_t)
#define HEADER_WORDS 5
#define BOUND_WORD 3
#define MAX_COMPONENTS 16

/* This has the header's inline function defined here. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): they are Khronos's */
extern void SpvHasResultAndType(SpvOp opcode, bool *has_result, bool *has_type);

/* Of SPV_INTEL_global_variable_decorations, which Khronos's header lacks, and of its successor. */
#define HOST_ACCESS_FIRST 6147
#define HOST_ACCESS 6188

static const char *const element_functions[] = {
	[SpvBuiltInNumWorkgroups] = "_Z14get_num_groupsj",
	[SpvBuiltInWorkgroupSize] = "_Z14get_local_sizej",
	[SpvBuiltInWorkgroupId] = "_Z12get_group_idj",
	[SpvBuiltInLocalInvocationId] = "_Z12get_local_idj",
	[SpvBuiltInGlobalInvocationId] = "_Z13get_global_idj",
	[SpvBuiltInGlobalSize] = "_Z15get_global_sizej",
	[SpvBuiltInEnqueuedWorkgroupSize] = "_Z23get_enqueued_local_sizej",
	[SpvBuiltInGlobalOffset] = "_Z17get_global_offsetj",
};

struct edit {
	/* Sets of ids. */
	struct map inputs, linked, ignored_sets;
	struct map definitions; /* from an id to its instruction */
	uint32_t library; /* the id of OpenCL's extended instructions, or 0 */
	uint32_t bound; /* the next free id */
	uint32_t *words;
	size_t count;
};

static uint32_t opcode_of(const uint32_t *inst)
{
	return *inst & SpvOpCodeMask;
}

static size_t length_of(const uint32_t *inst)
{
	return *inst >> SpvWordCountShift;
}

/* Word @index of @inst, or 0 if it has none. */
static uint32_t operand(const uint32_t *inst, size_t index)
{
	return index < length_of(inst) ? inst[index] : 0;
}

static bool string_starts(const uint32_t *inst, size_t index, const char *prefix)
{
	return index * WORD + strlen(prefix) <= length_of(inst) * WORD &&
	       !memcmp(inst + index, prefix, strlen(prefix));
}

static const void *key(uint32_t id)
{
	return (const void *)((uintptr_t)id + 1);
}

static bool decorates(const uint32_t *inst, uint32_t decoration)
{
	return opcode_of(inst) == SpvOpDecorate && operand(inst, 2) == decoration;
}

/* If @inst makes a variable one of the vectors, returns the function for its elements. */
static const char *element_function(const uint32_t *inst)
{
	if (!decorates(inst, SpvDecorationBuiltIn) ||
	    operand(inst, 3) >= ARRAY_SIZE(element_functions))
		return NULL;
	return element_functions[operand(inst, 3)];
}

static void survey(struct edit *edit, const uint32_t *inst)
{
	bool has_result, has_type;

	SpvHasResultAndType(opcode_of(inst), &has_result, &has_type);
	if (has_result)
		map_put(&edit->definitions, key(operand(inst, 1 + has_type)), (void *)inst);
	if (opcode_of(inst) == SpvOpExtInstImport && string_starts(inst, 2, "OpenCL.std"))
		edit->library = inst[1];
	if (element_function(inst))
		map_put(&edit->inputs, key(inst[1]), edit);
	else if (decorates(inst, SpvDecorationLinkageAttributes))
		map_put(&edit->linked, key(inst[1]), edit);
	else if (opcode_of(inst) == SpvOpExtInstImport && string_starts(inst, 2, "NonSemantic."))
		map_put(&edit->ignored_sets, key(inst[1]), edit);
}

static bool is_left_out(const struct edit *edit, const uint32_t *inst)
{
	switch (opcode_of(inst)) {
	case SpvOpExtension:
		return string_starts(inst, 1, "SPV_KHR_non_semantic_info");
	case SpvOpExtInstImport:
		return map_get(&edit->ignored_sets, key(operand(inst, 1)));
	case SpvOpExtInst:
		return map_get(&edit->ignored_sets, key(operand(inst, 3)));
	default:
		return decorates(inst, SpvDecorationLinkageAttributes) &&
		       map_get(&edit->inputs, key(inst[1]));
	}
}

/* Returns room for @count words, or NULL while the edit only counts them. */
static uint32_t *extend(struct edit *edit, size_t count)
{
	edit->count += count;
	return edit->words ? edit->words + edit->count - count : NULL;
}

static void copy(struct edit *edit, const uint32_t *words, size_t count)
{
	uint32_t *room = extend(edit, count);

	if (room)
		memcpy(room, words, count * WORD);
}

static void add_linkage(struct edit *edit, uint32_t id, const char *name, uint32_t type)
{
	size_t name_words = strlen(name) / WORD + 1;
	uint32_t start[] = { (name_words + 4) << SpvWordCountShift | SpvOpDecorate, id,
			     SpvDecorationLinkageAttributes };

	copy(edit, start, ARRAY_SIZE(start));
	copy(edit, memcpy(zalloc(name_words, WORD), name, strlen(name)), name_words);
	copy(edit, &type, 1);
}

static bool needs_export(const struct edit *edit, const uint32_t *inst)
{
	return (decorates(inst, HOST_ACCESS_FIRST) || decorates(inst, HOST_ACCESS)) &&
	       length_of(inst) > 4 && !map_get(&edit->linked, key(inst[1]));
}

/* Word @index of the instruction that defines @id, or 0. */
static uint32_t word_of(const struct edit *edit, uint32_t id, size_t index)
{
	const uint32_t *inst = map_get(&edit->definitions, key(id));

	return inst ? operand(inst, index) : 0;
}

static uint32_t add_value(struct edit *edit, const uint32_t *words, size_t count)
{
	copy(edit,
	     (uint32_t[]){ (count + 1) << SpvWordCountShift | words[0], words[1], edit->bound }, 3);
	copy(edit, words + 2, count - 2);
	return edit->bound++;
}

/* Adds an instruction, given its opcode, type and operands, and returns its new id. */
#define VALUE(edit, ...) \
	add_value(edit, (uint32_t[]){ __VA_ARGS__ }, ARRAY_SIZE(((uint32_t[]){ __VA_ARGS__ })))

/* Gives the result of @inst the value @id. */
static void finish_with(struct edit *edit, const uint32_t *inst, uint32_t id)
{
	copy(edit, (uint32_t[]){ 4 << SpvWordCountShift | SpvOpCopyObject, inst[1], inst[2], id },
	     4);
}

/* How many components @type has, or 0 if it is no vector. */
static uint32_t components(const struct edit *edit, uint32_t type)
{
	if ((word_of(edit, type, 0) & SpvOpCodeMask) != SpvOpTypeVector)
		return 0;
	return MIN(word_of(edit, type, 3), MAX_COMPONENTS);
}

/* A vector may be made of shorter vectors. */
static void spell_out_composite(struct edit *edit, const uint32_t *inst)
{
	uint32_t type = inst[1], whole = VALUE(edit, SpvOpUndef, type), place = 0;

	for (size_t i = 3; i < length_of(inst); i++) {
		uint32_t count =
			components(edit, type) ? components(edit, word_of(edit, inst[i], 1)) : 0;

		for (uint32_t k = 0; k < MAX(count, 1); k++) {
			uint32_t part = inst[i];

			if (count)
				part = VALUE(edit, SpvOpCompositeExtract, word_of(edit, type, 2),
					     part, k);
			whole = VALUE(edit, SpvOpCompositeInsert, type, part, whole, place++);
		}
	}
	finish_with(edit, inst, whole);
}

/* The carry out of @a + @b, whose sum is @sum. This needs no type or constant of its own. */
static uint32_t carry_of(struct edit *edit, uint32_t type, uint32_t a, uint32_t b, uint32_t sum)
{
	uint32_t both = VALUE(edit, SpvOpBitwiseAnd, type, a, b);
	uint32_t either = VALUE(edit, SpvOpBitwiseOr, type, a, b);
	uint32_t cleared = VALUE(edit, SpvOpNot, type, sum);
	uint32_t passed = VALUE(edit, SpvOpBitwiseAnd, type, either, cleared);
	uint32_t carries = VALUE(edit, SpvOpBitwiseOr, type, both, passed);
	uint32_t minus_one = VALUE(edit, SpvOpBitwiseOr, type, sum, cleared);
	uint32_t bits = VALUE(edit, SpvOpBitCount, type, minus_one);
	uint32_t top = VALUE(edit, SpvOpIAdd, type, bits, minus_one);

	return VALUE(edit, SpvOpShiftRightLogical, type, carries, top);
}

static bool has_two_halves(const struct edit *edit, const uint32_t *inst)
{
	uint32_t opcode = length_of(inst) == 5 ? opcode_of(inst) : SpvOpNop;

	return opcode == SpvOpIAddCarry || opcode == SpvOpISubBorrow ||
	       (edit->library && (opcode == SpvOpUMulExtended || opcode == SpvOpSMulExtended));
}

static void spell_out_halves(struct edit *edit, const uint32_t *inst)
{
	uint32_t type = word_of(edit, inst[1], 2), a = inst[3], b = inst[4], low, high, whole;

	if (opcode_of(inst) == SpvOpIAddCarry) {
		low = VALUE(edit, SpvOpIAdd, type, a, b);
		high = carry_of(edit, type, a, b, low);
	} else if (opcode_of(inst) == SpvOpISubBorrow) {
		low = VALUE(edit, SpvOpISub, type, a, b);
		high = carry_of(edit, type, low, b, a);
	} else {
		low = VALUE(edit, SpvOpIMul, type, a, b);
		high = VALUE(edit, SpvOpExtInst, type, edit->library,
			     opcode_of(inst) == SpvOpUMulExtended ? OpenCLstd_UMul_hi :
								    OpenCLstd_SMul_hi,
			     a, b);
	}
	whole = VALUE(edit, SpvOpUndef, inst[1]);
	whole = VALUE(edit, SpvOpCompositeInsert, inst[1], low, whole, 0);
	finish_with(edit, inst, VALUE(edit, SpvOpCompositeInsert, inst[1], high, whole, 1));
}

static void rewrite(struct edit *edit, const uint32_t *inst)
{
	if (element_function(inst))
		add_linkage(edit, inst[1],
			    format(INPUT_PREFIX "%s.%u", element_function(inst), inst[1]),
			    SpvLinkageTypeImport);
	else if (needs_export(edit, inst))
		add_linkage(edit, inst[1],
			    format("%.*s", (int)((length_of(inst) - 4) * WORD),
				   (const char *)(inst + 4)),
			    SpvLinkageTypeExport);
	else if (opcode_of(inst) == SpvOpControlBarrier && length_of(inst) == 4)
		copy(edit, (uint32_t[]){ inst[0], inst[1], inst[1], inst[3] }, 4);
	else if (opcode_of(inst) == SpvOpCompositeConstruct && length_of(inst) > 3)
		spell_out_composite(edit, inst);
	else if (has_two_halves(edit, inst))
		spell_out_halves(edit, inst);
	else if (!is_left_out(edit, inst))
		copy(edit, inst, length_of(inst));
}

static void each_instruction(struct edit *edit, struct bytes module,
			     void (*visit)(struct edit *edit, const uint32_t *inst))
{
	const uint32_t *words = (const uint32_t *)module.data;
	size_t end = module.size / WORD;

	for (size_t at = HEADER_WORDS; at != end; at += length_of(words + at)) {
		if (at > end || !length_of(words + at) || length_of(words + at) > end - at)
			die(HALTER_CC_BAD_PROGRAM, "the SPIR-V module is cut short or damaged");
		visit(edit, words + at);
	}
}

struct bytes adapt_spirv(struct bytes module)
{
	struct edit edit = { .count = HEADER_WORDS };

	each_instruction(&edit, module, survey);
	each_instruction(&edit, module, rewrite);
	edit.words = memcpy(zalloc(edit.count + 1, WORD), module.data, HEADER_WORDS * WORD);
	edit.count = HEADER_WORDS;
	edit.bound = edit.words[BOUND_WORD];
	each_instruction(&edit, module, rewrite);
	edit.words[BOUND_WORD] = edit.bound;
	return (struct bytes){ (const char *)edit.words, edit.count * WORD };
}
