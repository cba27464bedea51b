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
 * Ids and sizes are vectors in built-in variables, and the translator knows only a few ways to read
 * one. DPC++ takes an element by casting the pointer. So the translator is shown plain variables, and
 * afterwards each function has a private copy of those, which it may read as it likes.
 */
#include "program.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

#define WORD sizeof(uint32_t)
#define HEADER_WORDS 5
#define DIMENSIONS 3

/* Of SPV_INTEL_global_variable_decorations, which Khronos's header lacks, and of its successor. */
#define HOST_ACCESS_FIRST 6147
#define HOST_ACCESS 6188

/* Followed by the name of the function that gives an element. */
#define INPUT_PREFIX "halter.input."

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
	each_instruction(&edit, module, rewrite);
	return (struct bytes){ (const char *)edit.words, edit.count * WORD };
}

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

void finish_adapting(void)
{
	struct list inputs = {};

	for_each_variable(variable, ir.module)
		if (after_prefix(ir_name(variable), INPUT_PREFIX))
			list_add(&inputs, variable);
	for (unsigned int i = 0; i < inputs.count; i++)
		replace_input(inputs.item[i]);
}
