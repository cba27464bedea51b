// SPDX-License-Identifier: MIT
/* The front ends meet here: every input becomes the same kind of IR, and all are linked. */
#include "program.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>
#include <string.h>
#include <unistd.h>

#include "records.h"
#include "target.h"

static _Noreturn void malformed(void)
{
	die(HALTER_CC_FAILED, "the compiler's input is malformed");
}

static struct bytes take_record(struct bytes *stream, uint32_t *type)
{
	struct halter_record record;
	struct bytes payload;
	size_t size;

	if (stream->size < sizeof(record))
		malformed();
	memcpy(&record, stream->data, sizeof(record));
	size = sizeof(record) + round_up(record.size, 8);
	if (size > stream->size)
		malformed();
	*type = record.type;
	payload = (struct bytes){ stream->data + sizeof(record), record.size };
	*stream = (struct bytes){ stream->data + size, stream->size - size };
	return payload;
}

static void take_header(struct bytes payload, struct options *options)
{
	size_t skip = strnlen(payload.data, payload.size) + 1;

	if (skip > payload.size)
		malformed();
	embed_header(options, payload.data,
		     (struct bytes){ payload.data + skip, payload.size - skip });
}

static void load_input(uint32_t type, struct bytes payload, const struct options *options)
{
	if (type == HALTER_INPUT_SOURCE)
		payload = compile_source(payload, options);
	else if (type == HALTER_INPUT_SPIRV)
		payload = translate_spirv(payload);
	else if (type != HALTER_INPUT_IR && type != HALTER_INPUT_SHARED_IR)
		malformed();
	ir_load(payload);
	if (type == HALTER_INPUT_SPIRV && options->lines)
		target_run_passes("strip-nonlinetable-debuginfo");
	else if (type == HALTER_INPUT_SPIRV)
		LLVMStripModuleDebugInfo(ir.module);
	ir_verify(HALTER_CC_BAD_PROGRAM, "the program's IR is malformed");
	lower_opaque_types();
	if (type == HALTER_INPUT_SPIRV)
		define_id_variables();
}

static void keep_if_defined(LLVMValueRef own, LLVMValueRef earlier)
{
	if (earlier && !LLVMIsDeclaration(own) && !LLVMIsDeclaration(earlier) &&
	    LLVMGetLinkage(earlier) == LLVMExternalLinkage)
		LLVMSetLinkage(own, LLVMInternalLinkage);
}

static void keep_clashing_names(LLVMModuleRef whole)
{
	for_each_function(function, ir.module)
		keep_if_defined(function, LLVMGetNamedFunction(whole, ir_name(function)));
	for_each_variable(variable, ir.module)
		keep_if_defined(variable, LLVMGetNamedGlobal(whole, ir_name(variable)));
}

/* Each LLVM spells the target in its own way. */
static void link_into(LLVMModuleRef whole)
{
	LLVMSetTarget(ir.module, LLVMGetTarget(whole));
	LLVMSetDataLayout(ir.module, LLVMGetDataLayoutStr(whole));
	if (LLVMLinkModules2(whole, ir.module))
		die(HALTER_CC_BAD_PROGRAM, "the programs cannot be linked");
	ir.module = whole;
}

static _Noreturn void ask_for_path(void)
{
	record_write(HALTER_RECORD_WANTS_PATH, NULL, 0, NULL);
	_exit(HALTER_CC_OK);
}

void load_inputs(struct bytes stream, struct options *options)
{
	for (unsigned int count = 0; stream.size;) {
		LLVMModuleRef whole = ir.module;
		uint32_t type;
		struct bytes payload = take_record(&stream, &type);

		if (type == HALTER_INPUT_HEADER) {
			take_header(payload, options);
			continue;
		}
		if (type == HALTER_INPUT_PATH) {
			options->source_path = format("%.*s", (int)payload.size, payload.data);
			continue;
		}
		if (type == HALTER_INPUT_SOURCE && options->lines && !options->source_path)
			ask_for_path();
		load_input(type, payload, options);
		options->source_path = NULL;
		mark_variables(count++);
		if (whole && type == HALTER_INPUT_SHARED_IR)
			keep_clashing_names(whole);
		if (whole)
			link_into(whole);
	}
	if (!ir.module)
		malformed();
}

void load_source(struct bytes source, const struct options *options)
{
	load_input(HALTER_INPUT_SOURCE, source, options);
}
