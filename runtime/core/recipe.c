// SPDX-License-Identifier: MIT
#include "core/recipe.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/binary.h"
#include "core/compiler.h"
#include "core/record.h"
#include "core/spirv.h"

static const char *const kinds[] = {
	[HALTER_PROGRAM_EXECUTABLE] = "executable",
	[HALTER_PROGRAM_OBJECT] = "object",
	[HALTER_PROGRAM_LIBRARY] = "library",
};

static int add_header(struct core_blob *stream, const struct core_header *header)
{
	size_t name_size = strlen(header->name) + 1;
	char *payload = malloc(name_size + header->size);
	int err;

	if (!payload)
		return -ENOMEM;
	memcpy(mempcpy(payload, header->name, name_size), header->text, header->size);
	err = core_record_append(stream, HALTER_INPUT_HEADER, payload, name_size + header->size);
	free(payload);
	return err;
}

static int refuse(const char *what, const char *fault, char **log)
{
	*log = core_format("error: cannot use the %s: %s\n", what, fault);
	return -EBADMSG;
}

static int add_input(struct core_blob *stream, const struct core_input *input, bool is_shared,
		     char **log)
{
	struct core_binary parts;
	const char *fault;

	switch (input->format) {
	case CORE_PROGRAM_BINARY:
		fault = core_binary_unpack(input->data, input->size, &parts);
		return fault ? refuse("program binary", fault, log) :
			       core_record_append(
				       stream, is_shared ? HALTER_INPUT_SHARED_IR : HALTER_INPUT_IR,
				       parts.ir, parts.ir_size);
	case CORE_PROGRAM_SPIRV:
		fault = core_spirv_check(input->data, input->size);
		return fault ? refuse("SPIR-V module", fault, log) :
			       core_record_append(stream, HALTER_INPUT_SPIRV, input->data,
						  input->size);
	default:
		return core_record_append(stream, HALTER_INPUT_SOURCE, input->data, input->size);
	}
}

int core_recipe_compile(const struct core_recipe *recipe, struct core_blob *records, char **log)
{
	const char *make = recipe->may_import ? "either" : kinds[recipe->kind];
	struct core_blob stream = {};
	int err = 0;

	*log = NULL;
	for (unsigned int i = 0; !err && i < recipe->header_count; i++)
		err = add_header(&stream, &recipe->headers[i]);
	for (unsigned int i = 0; !err && i < recipe->input_count; i++)
		err = add_input(&stream, &recipe->inputs[i], recipe->origins, log);
	err = err ?: core_compile_program(&stream, make, recipe->options, records, log);
	free(stream.data);
	return err;
}
